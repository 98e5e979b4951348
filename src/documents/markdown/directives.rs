//! What generators read in a page before Markdown is parsed: includes, template tags and mkdocstrings' lines.

use crate::documents::builder::Builder;
use crate::documents::{AnchorKind, Include, Pointer, is_readable};
use crate::text::word::{is_among, is_identifier};
use crate::text::{Span, covers};

/// A tag that is not closed within this is text.
const MAX_TAG_BYTES: usize = 600;
/// Template tags that bring no heading of their own.
const PLAIN_TAGS: &str = "if else elif elsif endif unless endunless comment endcomment highlight endhighlight capture \
    endcapture assign set hint endhint tab tabs endtab endtabs note warning tip alert callout details figure";

struct Scan<'a, 'b> {
    builder: &'b mut Builder<'a>,
    code_spans: &'b [Span],
    fences: &'b [Span],
    /// The names under which other docs are imported.
    imported: Vec<&'a str>,
}

/// Adds the directives of `part`, and gives the components that stand for other docs.
pub fn read<'a>(builder: &mut Builder<'a>, part: Span, code_spans: &[Span], fences: &[Span]) -> Vec<&'a str> {
    let text = &builder.body[part];
    let mut scan = Scan { builder, code_spans, fences, imported: Vec::new() };
    scan.lines(text);
    scan.tags(text);
    scan.imported
}

impl<'a> Scan<'a, '_> {
    fn is_within(&self, spans: &[Span], slice: &str) -> bool {
        covers(spans, self.builder.span_of(slice).start)
    }

    fn refer(&mut self, pointer: Pointer, written: &'a str) {
        if !self.is_within(self.code_spans, written) {
            self.builder.aside(written);
            self.builder.target(pointer, written);
        }
    }

    /// A part of the file may follow one of the `separators`.
    fn include(&mut self, syntax: Include, written: &'a str, separators: &[char]) {
        let written = written.trim().trim_matches(['"', '\'']);
        let (path, part) = written.split_once(separators).filter(|_| !written.contains("://")).unwrap_or((written, ""));
        self.refer(Pointer::Include(syntax), path);
        if !self.is_within(self.fences, path) && !self.is_within(self.code_spans, path) {
            let at = self.builder.span_of(path).start;
            self.builder.anchor(AnchorKind::Include(syntax), &format!("{path}#{part}"), at);
        }
    }

    fn hide_anchors(&mut self, at: &str) {
        self.builder.document.has_hidden_anchors |=
            !self.is_within(self.fences, at) && !self.is_within(self.code_spans, at);
    }

    fn lines(&mut self, text: &'a str) {
        // A container is closed by a line of colons, and a line for mkdocstrings is not.
        let has_containers = std::cell::LazyCell::new(|| text.lines().any(|line| line.trim() == ":::"));
        let mut lists_snippets = false;
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if let Some(rest) = line.strip_prefix('-').and_then(|it| it.trim_start_matches('-').strip_prefix("8<-")) {
                match rest.trim_start_matches('-').trim() {
                    "" => lists_snippets = !lists_snippets,
                    quoted if quoted.starts_with(['"', '\'']) => self.include(Include::Snippet, quoted, &[':']),
                    _ => {}
                }
            } else if lists_snippets {
                if !line.starts_with(';') && !line.contains(' ') {
                    self.include(Include::Snippet, line, &[':']);
                }
            } else if !line.starts_with([':', '<', 'i']) || self.is_within(self.fences, line) {
                continue;
            } else if let Some(rest) = line.strip_prefix("<<< ") {
                let path = rest.trim_start().split(['#', '{', '[', ' ']).next().unwrap_or(rest);
                self.refer(Pointer::Include(Include::VitePress), path);
            } else if let Some(path) = line.strip_prefix("::include{").and_then(|rest| rest.split_once("file=")) {
                self.include(Include::Directive, path.1.split(['}', ' ']).next().unwrap_or(line), &['#']);
            } else if let Some(name) = line.strip_prefix("::: ").map(str::trim) {
                if name.split('.').all(is_identifier) && (name.contains('.') || !*has_containers) {
                    self.refer(Pointer::Object { is_needed: true }, name);
                    self.hide_anchors(name);
                } else if !*has_containers {
                    self.hide_anchors(name);
                }
            } else if let Some((name, module)) = imported(line).filter(|(_, module)| is_readable(module)) {
                self.imported.push(name);
                self.include(Include::Module, module, &[]);
            } else if let Some(path) = included_by_comment(line) {
                self.include(Include::Directive, path, &['#']);
            } else if line.starts_with("<script setup") {
                self.hide_anchors(line);
            }
        }
    }

    fn tags(&mut self, text: &'a str) {
        let mut is_raw = false;
        for at in memchr::memchr2_iter(b'{', b'@', text.as_bytes()).filter(|&at| !text[..at].ends_with(['\\', '$'])) {
            let rest = &text[at..text.floor_char_boundary(at + MAX_TAG_BYTES)];
            let inside = |opening: &str, closing: &str| Some(rest.strip_prefix(opening)?.split_once(closing)?.0.trim());
            if let Some(path) =
                inside("@include:", "-->").filter(|_| text[..at].trim_end_matches(' ').ends_with("<!--"))
            {
                if !self.is_within(self.fences, path) {
                    self.include(Include::VitePress, path, &['#', '{']);
                }
            } else if let Some(path) = inside("{!", "!}").filter(|path| !path.contains('\n')) {
                self.include(Include::Snippet, path.trim_start_matches(['>', ' ']), &['!', ' ']);
            } else if let Some(tag) = inside("{{", "}}").filter(|_| !is_raw) {
                let is_alone = text[..at].ends_with('\n');
                self.expression(tag, is_alone);
            } else if let Some(tag) = inside("{%", "%}").filter(|_| !text[..at].ends_with('{')) {
                let mut words = tag.trim_matches('-').split_whitespace();
                match (words.next().unwrap_or(tag), words.next()) {
                    (name @ ("raw" | "endraw"), _) => is_raw = name == "raw",
                    _ if is_raw => {}
                    ("include" | "include_relative" | "include-markdown", Some(path)) => {
                        self.include(Include::Template, path, &[]);
                    }
                    ("link", Some(path)) if !self.is_within(self.fences, path) => self.refer(Pointer::Source, path),
                    (name, _) if !is_among(name, PLAIN_TAGS) => self.hide_anchors(name),
                    _ => {}
                }
            }
        }
    }

    /// What stands in `{{ }}`: one of mdBook's links, one of Hugo's shortcodes, or a variable.
    fn expression(&mut self, tag: &'a str, is_alone: bool) {
        let mut words = tag.trim_matches(['<', '>', '%']).split_whitespace();
        match (words.next().unwrap_or(tag), words.next()) {
            ("#include" | "#rustdoc_include" | "#playground", Some(path)) => {
                self.include(Include::MdBook, path, &[':'])
            }
            ("ref" | "relref", Some(path)) if !path.contains('=') && !self.is_within(self.fences, path) => {
                self.refer(Pointer::Source, path.trim_matches('"'))
            }
            (name, _) if name.starts_with('/') || is_among(name, PLAIN_TAGS) => {}
            (name, _) if is_alone || tag.starts_with(['<', '%']) => self.hide_anchors(name),
            _ => {}
        }
    }
}

/// The doc in `<!-- include: path -->`, which a project's own hook or script pastes there.
fn included_by_comment(line: &str) -> Option<&str> {
    let (verb, path) = line.strip_prefix("<!--")?.strip_suffix("-->")?.trim().split_once(' ')?;
    (is_among(verb.trim_end_matches(':'), "include") && is_readable(path.trim())).then_some(path)
}

/// The name and the module of `import Name from "module"`.
pub fn imported(line: &str) -> Option<(&str, &str)> {
    let (name, module) = line.strip_prefix("import ")?.split_once(" from ")?;
    let module = module.trim().trim_end_matches(';').strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    Some((name.split(',').next()?.trim(), module))
}
