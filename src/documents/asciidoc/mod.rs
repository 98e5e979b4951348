//! AsciiDoc, as Asciidoctor and Antora read it. Both branches of a conditional are read.

mod inline;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::lines::{self, Line};
use super::{AnchorKind, BlockKind, Heading, Include, Label, Piece, Pointer, Resource, html};

/// Attributes that are made of each other could otherwise grow without bound.
const MAX_SUBSTITUTED_BYTES: usize = 1024;

pub fn read(builder: &mut Builder) {
    let lines = lines::of(builder.body);
    let mut reader = Reader { builder, lines, at: 0, attributes: FxHashMap::default(), id: None, style: "" };
    while let Some(&line) = reader.lines.get(reader.at) {
        reader.at += 1;
        reader.block(line.text);
    }
}

/// `text` with the value of each `{attribute}` that has one.
pub(super) fn substituted<'a>(text: &str, value: impl Fn(&str) -> Option<&'a str>) -> String {
    let mut parts = text.split('{');
    let mut all = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once('}').and_then(|(name, after)| Some([value(name)?, after]));
        all.extend(known.filter(|[value, _]| all.len() + value.len() < MAX_SUBSTITUTED_BYTES).unwrap_or(["{", part]));
    }
    all
}

struct Reader<'a, 'b> {
    builder: &'b mut Builder<'a>,
    lines: Vec<Line<'a>>,
    /// The next line.
    at: usize,
    attributes: FxHashMap<&'a str, String>,
    /// The id, and the list of attributes, that are given to the next block.
    id: Option<&'a str>,
    style: &'a str,
}

impl<'a> Reader<'a, '_> {
    fn block(&mut self, line: &'a str) {
        if line.is_empty() || is_conditional(line) {
        } else if let Some(comment) = line.strip_prefix("//").filter(|_| delimiter(line).is_none()) {
            self.builder.comment(comment);
        } else if let Some((name, value)) = attribute_entry(line) {
            self.set(name, value);
        } else if let Some(list) = attribute_list(line) {
            let anchor = list.strip_prefix('[').and_then(|rest| rest.split([',', ']']).next());
            if let Some(id) = anchor.or_else(|| id_in(list)) {
                self.add_id();
                self.id = Some(id);
            }
            self.style = if anchor.is_some() { self.style } else { list };
        } else if let Some((level, title)) = heading(line) {
            self.heading(level, title);
        } else {
            self.add_id();
            self.content(line);
        }
    }

    fn add_id(&mut self) {
        self.id
            .take()
            .into_iter()
            .for_each(|id| self.builder.anchor(AnchorKind::Id, id, self.builder.span_of(id).start));
    }

    fn content(&mut self, line: &'a str) {
        // A block's title stands between its attributes and the block.
        let is_title = line.starts_with('.') && !line[1..].starts_with(['.', ' ']);
        let style = if is_title { "" } else { std::mem::take(&mut self.style) };
        let is_source = style.starts_with("source") || style.starts_with(',');
        let label =
            Label::of(style.split(',').nth(1).filter(|_| is_source).unwrap_or(line.strip_prefix("```").unwrap_or("")));
        match delimiter(line) {
            Some(mark @ (b'-' | b'.' | b'`' | b'+' | b'/')) if line != "--" || is_source => {
                let closing = if mark == b'`' { "```" } else { line };
                let from = self.at;
                self.at += self.lines[from..].iter().take_while(|line| line.text != closing).count();
                self.verbatim(from, mark, label);
                self.at += 1;
            }
            Some(_) => {}
            None if self.include(line, true) => {}
            None if is_source => {
                let from = self.at - 1;
                self.at += self.lines[self.at..].iter().take_while(|line| !line.text.is_empty()).count();
                self.verbatim(from, b'-', label);
            }
            None => self.paragraph(line, is_title),
        }
    }

    /// Adds the lines from `from` to the present one, which `mark` delimits.
    fn verbatim(&mut self, from: usize, mark: u8, label: Label) {
        let lines = self.lines[from..self.at].to_vec();
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
        let span = self.builder.span_of(first.text).start..self.builder.span_of(last.text).end;
        match mark {
            b'/' => return,
            b'+' => {
                self.builder.start(BlockKind::Html, span.clone());
                html::read(self.builder, span, &|_| false);
            }
            _ if lines.iter().all(|line| line.text.is_empty() || line.text.starts_with("include::")) => {
                self.builder.apply_ignore(span);
            }
            _ => self.builder.fence(label, span),
        }
        lines.iter().filter(|line| line.indentation == 0).for_each(|line| _ = self.include(line.text, false));
    }

    fn paragraph(&mut self, first: &'a str, is_title: bool) {
        let kind = match item(first) {
            _ if first.starts_with('|') => BlockKind::Row,
            Some(_) => BlockKind::Item,
            None => BlockKind::Paragraph,
        };
        let goes_on = |line: &&Line| {
            let text = line.text;
            let starts_another = item(text).is_some() || text.starts_with('|') || attribute_list(text).is_some();
            let is_directive = text.starts_with("//") || text.starts_with("include::") || is_conditional(text);
            !matches!(text, "" | "+") && !is_title && !starts_another && !is_directive && delimiter(text).is_none()
        };
        self.at += self.lines[self.at..].iter().take_while(goes_on).count();
        let start = self.builder.span_of(item(first).unwrap_or(first)).start;
        let span = start..self.builder.span_of(self.lines[self.at - 1].text).end;
        self.builder.start(kind, span.clone());
        self.inline(&self.builder.body[span]);
    }

    fn heading(&mut self, level: usize, title: &'a str) {
        // An anchor at the end of a title is the section's id.
        let anchored = title.strip_suffix("]]").and_then(|rest| rest.rsplit_once(" [["));
        let (title, own_id) = anchored.map_or((title, None), |(title, id)| (title, id.split(',').next()));
        self.builder.start(BlockKind::Heading, self.builder.span_of(title));
        let shown = self.inline(title).split(' ').map(plain_word).collect::<Vec<_>>().join(" ");
        let id = self.id.take().or(own_id).map(str::to_owned);
        // A cross reference may give the title instead of the id.
        self.builder.anchor(AnchorKind::Definition, &shown, self.builder.span_of(title).start);
        self.builder.end_heading(Heading { level, pieces: vec![(Piece::Text, shown)], id });
        self.style = "";
    }

    fn set(&mut self, name: &'a str, value: &'a str) {
        let (is_set, name) = (!name.contains('!'), name.trim_matches('!'));
        self.builder.anchor(
            AnchorKind::Attribute(is_set.then(|| value.to_owned())),
            name,
            self.builder.span_of(name).start,
        );
        self.attributes.insert(name, self.substituted(value));
    }

    fn substituted(&self, text: &str) -> String {
        substituted(text, |name| self.attributes.get(name).map(String::as_str))
    }

    fn refer(&mut self, pointer: Pointer, written: &'a str) {
        self.builder.target_as(pointer, written, &self.substituted(written));
    }

    fn image(&mut self, target: &'a str) {
        let folder = self.attributes.get("imagesdir").filter(|folder| !folder.is_empty() && !target.contains(':'));
        let value = folder.map_or_else(|| target.to_owned(), |folder| format!("{folder}/{target}"));
        let pointer = if value.contains("://") { Pointer::Url } else { Pointer::Resource(Resource::Image) };
        self.builder.target_as(pointer, target, &self.substituted(&value));
    }

    /// Adds the line if it is an include.
    fn include(&mut self, line: &'a str, is_prose: bool) -> bool {
        let parts = line.strip_prefix("include::").and_then(|rest| rest.strip_suffix(']')?.split_once('['));
        let Some((target, options)) = parts else { return false };
        self.builder.apply_ignore(self.builder.span_of(line));
        if !options.contains("optional") {
            self.builder.aside(target);
            self.refer(Pointer::Include(Include::AsciiDoc), target);
        }
        if is_prose {
            let part = |option| str::strip_prefix(option, "tag=").or(str::strip_prefix(option, "lines="));
            let name =
                format!("{}#{}", self.substituted(target), options.split(',').find_map(part).unwrap_or_default());
            let at = self.builder.span_of(target).start;
            // The included file's title then becomes a section's.
            if options.contains("leveloffset") {
                self.builder.anchor(AnchorKind::Attribute(Some("+1".to_owned())), "leveloffset", at);
            }
            self.builder.anchor(AnchorKind::Include(Include::AsciiDoc), &name, at);
        }
        true
    }
}

/// The mark of a line that opens or closes a block.
fn delimiter(line: &str) -> Option<u8> {
    let mark = *line.as_bytes().first()?;
    let is_run = line.len() >= 4 && b"-.+/=*_".contains(&mark) && line.bytes().all(|byte| byte == mark);
    let is_table = line.len() >= 4 && b"|!,".contains(&mark) && line[1..].bytes().all(|byte| byte == b'=');
    (is_run || is_table || line == "--" || line.starts_with("```")).then_some(mark)
}

fn is_conditional(line: &str) -> bool {
    ["ifdef::", "ifndef::", "ifeval::", "endif::"].iter().any(|start| line.starts_with(start))
}

pub(super) fn attribute_entry(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_!".contains(c));
    (is_name && !value.starts_with(|c: char| c != ' ')).then(|| (name, value.trim()))
}

fn attribute_list(line: &str) -> Option<&str> {
    let list = line.strip_prefix('[')?.strip_suffix(']')?;
    (list.matches(']').count() <= usize::from(list.ends_with(']'))).then_some(list)
}

/// The id in `#id.role` or `id=name`.
fn id_in(list: &str) -> Option<&str> {
    let short = list.split(',').next()?.split_once('#').and_then(|(_, rest)| rest.split(['.', '%']).next());
    let named = || list.split(',').find_map(|attribute| attribute.trim().strip_prefix("id="));
    short.or_else(named).map(|id| id.trim_matches(['"', '\'']))
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let (marks, title) = line.split_once(' ')?;
    let is_heading = marks.len() <= 6 && [b'=', b'#'].iter().any(|&mark| marks.bytes().all(|byte| byte == mark));
    is_heading.then(|| (marks.len(), title.trim_start()))
}

fn item(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let is_callout = marker.len() <= 4 && marker.starts_with('<') && marker.ends_with('>');
    let marker = marker.trim_start_matches(|c: char| c.is_ascii_digit());
    (is_callout || !marker.is_empty() && marker.bytes().all(|byte| b"*.-".contains(&byte))).then(|| text.trim_start())
}

/// Without the marks of emphasis, and without character references.
fn plain_word(word: &str) -> &str {
    if word.starts_with('&') && word.ends_with(';') { "" } else { word.trim_matches(['_', '*']) }
}
