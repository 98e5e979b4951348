//! reStructuredText, with Sphinx's roles and directives.
//!
//! It is read line by line. Nesting matters to no claim, so what is indented is read where it stands.

mod inline;

use super::builder::Builder;
use super::lines::{self, Line};
use super::slug::sphinx_id;
use super::sphinx::{Contents, Directive, Scope};
use super::{AnchorKind, BlockKind, Heading, Label, Piece, Pointer, html};
use crate::text::Span;

pub fn read(builder: &mut Builder, span: Span) {
    let lines = lines::of(&builder.body[span]);
    let mut reader = Reader { builder, lines, at: 0, adornments: Vec::new(), scope: Scope::default() };
    while let Some(&line) = reader.lines.get(reader.at) {
        reader.block(line);
    }
    reader.builder.end_group();
}

struct Reader<'a, 'b> {
    builder: &'b mut Builder<'a>,
    lines: Vec<Line<'a>>,
    /// The next line.
    at: usize,
    /// The styles of heading in the order of their first use, which gives their levels.
    adornments: Vec<(u8, bool)>,
    scope: Scope,
}

impl<'a> Reader<'a, '_> {
    fn text(&self, ahead: usize) -> &'a str {
        self.lines.get(self.at + ahead).map_or("", |line| line.text)
    }

    /// From the start of `first` to the end of the last line that was taken.
    fn through(&self, first: &str) -> &'a str {
        let last = self.lines[..self.at].iter().rfind(|line| !line.text.is_empty()).map_or(first, |line| line.text);
        let start = self.builder.span_of(first).start;
        &self.builder.body[start..self.builder.span_of(last).end.max(start)]
    }

    /// Takes the lines that are indented by more than `indentation`.
    fn take_indented(&mut self, indentation: usize) -> Vec<Line<'a>> {
        let rest =
            self.lines[self.at..].iter().take_while(|line| line.text.is_empty() || line.indentation > indentation);
        let taken: Vec<_> = rest.copied().collect();
        self.at += taken.len();
        taken.into_iter().filter(|line| !line.text.is_empty()).collect()
    }

    /// From the start of the first line, with its indentation, to the end of the last.
    fn span_of(&self, lines: &[Line]) -> Option<Span> {
        let start = self.builder.span_of(lines.first()?.text).start;
        Some(
            self.builder.body[..start].trim_end_matches([' ', '\t']).len()
                ..self.builder.span_of(lines.last()?.text).end,
        )
    }

    fn block(&mut self, line: Line<'a>) {
        let underlines = |title: &str, under: &str| {
            !title.is_empty() && is_adornment(under) && under.len() >= title.chars().count().min(4)
        };
        if is_adornment(line.text) && self.text(2) == line.text && underlines(self.text(1), line.text) {
            self.heading(self.text(1), (line.text.as_bytes()[0], true), 3);
        } else if line.text.is_empty() || line.text.len() > 3 && line.text.bytes().all(|byte| b"+-=| ".contains(&byte))
        {
            self.at += 1;
        } else if let Some(markup) =
            line.text.strip_prefix("..").filter(|rest| rest.is_empty() || rest.starts_with(' '))
        {
            self.at += 1;
            self.explicit_markup(markup.trim_start(), line);
        } else if underlines(line.text, self.text(1)) && self.lines[self.at + 1].indentation == line.indentation {
            self.heading(line.text, (self.text(1).as_bytes()[0], false), 2);
        } else if let Some(text) =
            std::iter::successors(item(line.text), |text| item(text)).last().filter(|it| it.starts_with(".. "))
        {
            // An item may start with any block.
            self.lines[self.at] = Line { indentation: line.indentation + line.text.len() - text.len(), text };
        } else if line.text.starts_with(">>>") {
            self.at += self.lines[self.at..].iter().take_while(|line| !line.text.is_empty()).count();
            self.builder.fence(Label::of("python"), self.builder.span_of(self.through(line.text)));
        } else {
            self.paragraph(line);
        }
    }

    fn heading(&mut self, title: &'a str, adornment: (u8, bool), lines: usize) {
        self.at += lines;
        if !self.adornments.contains(&adornment) {
            self.adornments.push(adornment);
        }
        let level = 1 + self.adornments.iter().take_while(|&&other| other != adornment).count();
        self.builder.start(BlockKind::Heading, self.builder.span_of(title));
        let shown = inline::read(self.builder, title);
        self.builder.end_heading(Heading { level, pieces: vec![(Piece::Text, shown.clone())], id: None });
        self.builder.anchor(AnchorKind::Definition, &shown, self.builder.span_of(title).start);
    }

    fn paragraph(&mut self, first: Line<'a>) {
        let item = item(first.text);
        let kind = match item {
            _ if first.text.starts_with('|') && first.text.ends_with('|') => BlockKind::Row,
            Some(_) => BlockKind::Item,
            None => BlockKind::Paragraph,
        };
        self.at += 1;
        let goes_on = |line: &&Line| {
            let is_new =
                kind != BlockKind::Paragraph && self::item(line.text).is_some() || line.text.starts_with(".. ");
            !line.text.is_empty() && kind != BlockKind::Row && !is_new
        };
        self.at += self.lines[self.at..].iter().take_while(goes_on).count();
        let text = self.through(item.unwrap_or(first.text));
        self.builder.start(kind, self.builder.span_of(text));
        inline::read(self.builder, text);
        if text.ends_with("::") {
            let last = self.lines[self.at - 1];
            let marker = item.filter(|_| !text.contains('\n')).map_or(0, |item| first.text.len() - item.len());
            let literal = self.take_indented(last.indentation + marker);
            let starts = [">>>", "import ", "from ", "def ", "class ", "@"];
            let is_python = literal.iter().take(2).any(|line| starts.iter().any(|start| line.text.starts_with(start)));
            let label = Label::of(if is_python { "python" } else { "" });
            self.span_of(&literal).into_iter().for_each(|span| self.builder.fence(label, span));
        }
    }

    /// What follows two dots: a target, a footnote, a directive or a comment.
    fn explicit_markup(&mut self, markup: &'a str, line: Line<'a>) {
        let substituted = markup.strip_prefix('|').and_then(|rest| rest.split_once("| "));
        let directive = substituted.map_or(markup, |(_, directive)| directive.trim_start()).split_once("::");
        if let Some(target) = markup.strip_prefix('_') {
            self.target(target, line);
        } else if let Some((name, text)) = markup.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            self.builder.anchor(AnchorKind::Named, name, self.builder.span_of(name).start);
            self.builder.start(BlockKind::Paragraph, self.builder.span_of(text));
            inline::read(self.builder, text);
        } else if let Some((name, argument)) = directive.filter(|(name, _)| !name.trim_end().contains(' ')) {
            if let Some((name, _)) = substituted {
                self.builder.anchor(AnchorKind::Definition, name, self.builder.span_of(name).start);
            }
            self.directive(name.trim_end(), argument.trim(), line);
        } else {
            self.builder.comment(markup);
            // Two dots alone end what is above them, and hide nothing.
            if !markup.is_empty() || !self.text(0).is_empty() {
                self.take_indented(line.indentation);
            }
        }
    }

    fn target(&mut self, target: &'a str, line: Line<'a>) {
        let parts = match target.strip_prefix('`') {
            Some(quoted) => quoted.split_once("`:"),
            None => target.split_once(": ").or(target.strip_suffix(':').map(|name| (name, ""))),
        };
        let Some((name, address)) = parts else { return };
        let below =
            self.lines.get(self.at).filter(|below| !below.text.is_empty() && below.indentation > line.indentation);
        match Some(address.trim()).filter(|address| !address.is_empty()).or(below.map(|below| below.text)) {
            None => inline::define(self.builder, name),
            Some(address) => {
                self.builder.anchor(AnchorKind::Definition, name, self.builder.span_of(name).start);
                if !address.ends_with('_') {
                    self.builder.aside(address);
                    self.builder.target(Pointer::Url, address);
                }
                self.at += usize::from(self.text(0) == address);
            }
        }
    }

    fn directive(&mut self, name: &'a str, argument: &'a str, line: Line<'a>) {
        let is_inside = |other: &&Line| !other.text.is_empty() && other.indentation > line.indentation;
        let option = |line: &Line<'a>| {
            let (name, value) = line.text.strip_prefix(':')?.split_once(':')?;
            (!value.starts_with(|c: char| c != ' ')).then(|| (name, value.trim()))
        };
        let mut options = Vec::new();
        while let Some(first) = self.lines.get(self.at).filter(is_inside)
            && let Some(found) = option(first)
        {
            options.push(found);
            // A value goes on over the lines that are indented further.
            let goes_on = |next: &&Line| !next.text.is_empty() && next.indentation > first.indentation;
            self.at += 1 + self.lines[self.at + 1..].iter().take_while(goes_on).count();
        }
        let has_contents = self.lines[self.at..].iter().find(|line| !line.text.is_empty()).filter(is_inside).is_some();
        if self.builder.ignores_next_block {
            let from = self.at;
            self.take_indented(line.indentation);
            self.builder.apply_ignore(self.builder.span_of(self.through(line.text)));
            self.at = from;
        }
        let directive = Directive { name, argument, options, indentation: line.indentation, has_contents };
        let contents = self.scope.directive(self.builder, &directive);
        if matches!(contents, Contents::Prose | Contents::ReStructuredText) {
            // An admonition's text may start on its first line.
            if matches!(name, "note" | "warning" | "seealso" | "tip" | "important") && !argument.is_empty() {
                self.builder.start(BlockKind::Paragraph, self.builder.span_of(argument));
                inline::read(self.builder, argument);
            }
            return;
        }
        let lines = self.take_indented(line.indentation);
        let Some(span) = self.span_of(&lines) else { return };
        match contents {
            Contents::Code(label) => self.builder.fence(label, span),
            Contents::Pages | Contents::Objects => {
                lines.iter().for_each(|line| self.scope.entry(self.builder, &contents, line.text));
            }
            Contents::Glossary => {
                self.builder.start(BlockKind::Paragraph, span.clone());
                inline::read(self.builder, &self.builder.body[span]);
                for term in lines.iter().filter(|line| line.indentation == lines[0].indentation) {
                    let id = format!("term-{}", sphinx_id(term.text));
                    self.builder.anchor(
                        AnchorKind::Id,
                        id.trim_end_matches("term-"),
                        self.builder.span_of(term.text).start,
                    );
                }
            }
            Contents::Html => {
                self.builder.start(BlockKind::Html, span.clone());
                html::read(self.builder, span, &|_| false);
            }
            _ => {}
        }
    }
}

fn is_adornment(line: &str) -> bool {
    line.bytes().next().is_some_and(|first| first.is_ascii_punctuation() && line.bytes().all(|byte| byte == first))
        && !matches!(line, ".." | "::")
}

/// The text of a list's item or of a field, without its marker.
fn item(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(' ')?;
    let is_number =
        |number: &str| number == "#" || !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    let is_field = marker.len() > 2 && marker.starts_with(':') && marker.ends_with(':');
    (matches!(marker, "-" | "*" | "+") || marker.strip_suffix(['.', ')']).is_some_and(is_number) || is_field)
        .then(|| text.trim_start())
}
