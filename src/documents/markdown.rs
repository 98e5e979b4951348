//! Markdown and MDX.

use std::borrow::Cow;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

use super::{Anchor, Block, BlockKind, Document, Label, Origin, Style, Token, TokenKind, generated, html};
use crate::languages::Language;
use crate::text::Span;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS);

/// Signs that a site's generator adds headings which the source does not show.
const INCLUDES: &[&str] = &["@include", "--8<--", "{% include", "{{#include", "{{<", "<script setup"];

pub fn read(document: &mut Document) {
    let body = document.text.body.as_str();
    let is_mdx = document.text.name.ends_with(".mdx");
    let (source, mut components) = if is_mdx { without_components(body) } else { (Cow::Borrowed(body), Vec::new()) };
    components.reverse();
    let mut reader = Reader { body, components, ..Reader::default() };
    for (part, origin) in generated::parts(body).into_iter().filter(|(part, _)| !part.is_empty()) {
        reader.read(&source[part.clone()], part.start, origin);
    }
    // A line of prose after `:::` is a callout's; a dotted name is an API's.
    let names_an_api = |rest: &str| rest.split_whitespace().next().is_some_and(|word| word.contains(['.', '_']));
    let has_hidden_anchors = INCLUDES.iter().any(|sign| body.contains(sign))
        || body.split("\n::: ").skip(1).any(names_an_api)
        || is_mdx && body.contains("\nimport ");
    let read = reader.document;
    *document = Document { text: std::mem::take(&mut document.text), has_hidden_anchors, ..read };
}

/// MDX reads what stands between a component's tags as Markdown, where CommonMark would see one block of HTML.
/// So a tag that has a line to itself is blanked for the parser, and read apart.
fn without_components(body: &str) -> (Cow<'_, str>, Vec<Span>) {
    let (mut source, mut tags) = (String::with_capacity(body.len()), Vec::new());
    for line in body.split_inclusive('\n') {
        let tag = line.trim_end();
        let name = tag.trim_start().strip_prefix('<').unwrap_or_default().trim_start_matches('/');
        if name.starts_with(char::is_uppercase) && name.find('>') == Some(name.len() - 1) {
            tags.push(source.len()..source.len() + tag.len());
            source.extend(std::iter::repeat_n(' ', tag.len()));
            source.push_str(&line[tag.len()..]);
        } else {
            source.push_str(line);
        }
    }
    (Cow::Owned(source), tags)
}

#[derive(Default)]
struct Reader<'a> {
    body: &'a str,
    document: Document,
    origin: Origin,
    /// The tags of MDX's components that are still to come, last first.
    components: Vec<Span>,
    /// Whether text still belongs to the last block.
    is_open: bool,
    ignores_next_block: bool,
    /// The headings above this point, each with its block.
    headings: Vec<(HeadingLevel, usize)>,
    /// The text of the heading that is being read.
    title: Option<String>,
    /// The lists and tables that are open, each with its first block and its lead-in.
    groups: Vec<(usize, Option<usize>)>,
    /// The styles that are open, each with its end.
    styles: Vec<(Style, usize)>,
    /// The end of an MDX comment.
    comment_end: usize,
}

impl Reader<'_> {
    fn read(&mut self, source: &str, offset: usize, origin: Origin) {
        self.origin = origin;
        let shifted = |span: &Span| span.start + offset..span.end + offset;
        let mut events = Parser::new_ext(source, OPTIONS).into_offset_iter();
        for (event, span) in events.by_ref() {
            self.take(event, shifted(&span));
        }
        self.read_components(offset + source.len());
        let mut definitions: Vec<_> = events.reference_definitions().iter().map(|(_, definition)| definition).collect();
        definitions.sort_by_key(|definition| definition.span.start);
        for definition in definitions {
            self.open(BlockKind::Definition, shifted(&definition.span));
            self.target(&definition.dest, shifted(&definition.span));
        }
        self.is_open = false;
    }

    fn take(&mut self, event: Event, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(TagEnd::Heading(level)) => self.end_heading(level, span.start),
            Event::End(TagEnd::List(_) | TagEnd::Table) => drop(self.groups.pop()),
            Event::End(TagEnd::CodeBlock) => {
                // What looks like a component in a fence is part of the code. MDX has no indented code.
                let is_fenced = self.body[span.clone()].starts_with(['`', '~']);
                while self.components.pop_if(|tag| is_fenced && tag.start < span.end).is_some() {}
                self.is_open = false;
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) => self.is_open = false,
            Event::Text(text) => self.inline(TokenKind::Text, span, &text),
            Event::Code(text) => {
                let written = &self.body[span.clone()];
                let inner = written.trim_matches('`').trim();
                let start = span.start + written.find(inner).unwrap_or(0);
                self.extend_block(&span);
                self.inline(TokenKind::Code, start..start + inner.len(), &text);
            }
            Event::SoftBreak => self.inline(TokenKind::Text, span, " "),
            Event::TaskListMarker(is_ticked) => self.extend_block(&span).is_unticked = !is_ticked,
            Event::InlineHtml(_) => {
                let block = self.extend_block(&span).span.clone();
                self.html(span);
                if std::mem::take(&mut self.ignores_next_block) {
                    let rest = &self.body[block.end..];
                    self.ignore(block.start..block.end + rest.find('\n').unwrap_or(rest.len()));
                }
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, span: Span) {
        let kind = match tag {
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. } => {
                self.extend_block(&span);
                if matches!(link_type, LinkType::Inline | LinkType::Autolink) {
                    self.target(&dest_url, span.clone());
                }
                return self.styles.extend(dest_url.contains("://").then_some((Style::ExternalLabel, span.end)));
            }
            Tag::Strikethrough => return self.style(Style::Struck, &span),
            Tag::Strong => return self.style(Style::Bold, &span),
            Tag::Emphasis => {
                self.extend_block(&span);
                return;
            }
            Tag::TableCell => return,
            Tag::Heading { .. } => Some(BlockKind::Heading),
            Tag::Paragraph => Some(BlockKind::Paragraph),
            Tag::TableHead | Tag::TableRow => Some(BlockKind::Row),
            Tag::CodeBlock(_) => Some(BlockKind::Code),
            Tag::HtmlBlock if !html::is_one_comment(&self.body[span.clone()]) => Some(BlockKind::Html),
            _ => None,
        };
        self.read_components(span.start);
        self.is_open = false;
        let is_comment = tag == Tag::HtmlBlock && kind.is_none();
        if !is_comment && std::mem::take(&mut self.ignores_next_block) {
            self.ignore(span.clone());
        }
        if let Some(kind) = kind {
            self.open(kind, span.clone());
        }
        match tag {
            Tag::Heading { .. } => self.title = Some(String::new()),
            Tag::List(_) | Tag::Table(_) => self.groups.push((self.document.blocks.len(), self.last_prose())),
            Tag::CodeBlock(fence) => self.token(TokenKind::Fence(label(&fence)), span.end..span.end),
            Tag::HtmlBlock => {
                self.html(span.clone());
                self.is_open = false;
                if !is_comment && self.ignores_next_block {
                    self.ignore(span);
                }
            }
            Tag::Paragraph => {
                // MyST sets a target with `(name)=` on a line of its own.
                let name =
                    self.body[span.clone()].trim_end().strip_prefix('(').and_then(|rest| rest.strip_suffix(")="));
                name.into_iter().for_each(|name| self.anchor(name, span.start));
                self.mdx_comment(span);
            }
            _ => {}
        }
    }

    fn last_prose(&self) -> Option<usize> {
        let last = self.document.blocks.len().checked_sub(1)?;
        matches!(self.document.blocks[last].kind, BlockKind::Paragraph | BlockKind::Item).then_some(last)
    }

    fn open(&mut self, kind: BlockKind, span: Span) {
        let (position, tokens) = (self.document.blocks.len(), self.document.tokens.len());
        let (group, lead_in) = match self.groups.last() {
            _ if kind == BlockKind::Code => (position, self.last_prose()),
            Some(&group) => group,
            None => (position, None),
        };
        let heading = self.headings.last().map(|&(_, block)| block).filter(|_| kind != BlockKind::Definition);
        let (origin, tokens) = (self.origin, tokens..tokens);
        self.document.blocks.push(Block { kind, span, origin, tokens, heading, lead_in, group, is_unticked: false });
        self.is_open = true;
    }

    /// The text of a tight list's item comes with no paragraph around it.
    fn extend_block(&mut self, span: &Span) -> &mut Block {
        if !self.is_open {
            self.open(BlockKind::Item, span.clone());
        }
        let block = self.document.blocks.last_mut().expect("a block is open");
        block.span.end = block.span.end.max(span.end);
        block
    }

    fn style(&mut self, style: Style, span: &Span) {
        self.extend_block(span);
        // Bold inside a struck passage or a link's label is still that.
        if self.style_at(span.start) == Style::Plain || style != Style::Bold {
            self.styles.push((style, span.end));
        }
    }

    fn style_at(&mut self, at: usize) -> Style {
        while self.styles.pop_if(|(_, end)| *end <= at).is_some() {}
        self.styles.last().map_or(Style::Plain, |&(style, _)| style)
    }

    fn inline(&mut self, kind: TokenKind, span: Span, text: &str) {
        let is_first = self.extend_block(&span).tokens.is_empty();
        self.title.iter_mut().for_each(|title| title.push_str(text));
        let style = self.style_at(span.start);
        match (self.document.tokens.last_mut().filter(|_| !is_first), kind) {
            (Some(Token { kind: TokenKind::Fence(_), span: contents, .. }), _) => {
                *contents = contents.start.min(span.start)..span.end;
            }
            _ if span.start < self.comment_end => {}
            (Some(last @ Token { kind: TokenKind::Text, .. }), TokenKind::Text)
                if last.style == style
                    && self.body.get(last.span.end..span.start).is_some_and(|gap| gap.trim().is_empty()) =>
            {
                last.span.end = span.end;
            }
            _ => self.token(kind, span),
        }
    }

    fn token(&mut self, kind: TokenKind, span: Span) {
        let style =
            if matches!(kind, TokenKind::Text | TokenKind::Code) { self.style_at(span.start) } else { Style::Plain };
        let Some(block) = self.document.blocks.len().checked_sub(1) else { return };
        self.document.blocks[block].tokens.end += 1;
        self.document.tokens.push(Token { kind, span, block, style });
    }

    fn target(&mut self, target: &str, within: Span) {
        let written = &self.body[within.clone()];
        // The label before it, and the title after it, may repeat the target.
        let from = written.rfind("](").or_else(|| written.find("]:")).unwrap_or(0);
        if let Some(at) = written[from..].find(target).filter(|_| !target.is_empty()) {
            let start = within.start + from + at;
            self.token(TokenKind::Target, start..start + target.len());
        }
    }

    fn end_heading(&mut self, level: HeadingLevel, at: usize) {
        let title = self.title.take().unwrap_or_default();
        self.is_open = false;
        // The closing line of front matter makes a heading of what is above it.
        let Some(block) = self.document.blocks.len().checked_sub(1).filter(|_| self.origin != Origin::FrontMatter)
        else {
            return;
        };
        self.headings.retain(|&(above, _)| above < level);
        self.document.blocks[block].heading = self.headings.last().map(|&(_, above)| above);
        self.headings.push((level, block));
        // To some sites the braces set an id, and to GitHub they are more of the title.
        if let Some((before, id)) = title.split_once('{') {
            self.anchor(id.trim_matches(['#', ':', '}', ' ', '/', '*']), at);
            self.anchor(before, at);
        }
        self.anchor(&title, at);
    }

    fn anchor(&mut self, title: &str, at: usize) {
        self.document.anchors.push(Anchor { title: title.to_owned(), at });
    }

    fn read_components(&mut self, before: usize) {
        while let Some(tag) = self.components.pop_if(|tag| tag.start < before) {
            if !html::parts(&self.body[tag.clone()]).is_empty() {
                self.open(BlockKind::Html, tag.clone());
                self.html(tag);
            }
        }
    }

    fn html(&mut self, span: Span) {
        for (part, inner) in html::parts(&self.body[span.clone()]) {
            let inner = inner.start + span.start..inner.end + span.start;
            match part {
                html::Part::Comment => self.directive(inner),
                html::Part::Target => self.token(TokenKind::Target, inner),
                html::Part::Code => self.token(TokenKind::Code, inner),
                html::Part::Id => self.anchor(&self.body[inner.clone()], inner.start),
            }
        }
    }

    /// MDX has no HTML comments, only `{/* … */}`.
    fn mdx_comment(&mut self, span: Span) {
        let Some((comment, rest)) = self.body[span.clone()].strip_prefix("{/*").and_then(|all| all.split_once("*/}"))
        else {
            return;
        };
        let inner = span.start + 3..span.start + 3 + comment.len();
        self.comment_end = inner.end;
        self.directive(inner);
        if !rest.trim().is_empty() && std::mem::take(&mut self.ignores_next_block) {
            self.ignore(span);
        }
    }

    fn directive(&mut self, comment: Span) {
        let comment = self.body[comment].to_lowercase();
        let Some(rest) = comment.trim_start().strip_prefix("skillweave") else { return };
        match rest.trim_start_matches([':', ' ', '-']).split([' ', ':', ',', '\r', '\n']).next() {
            Some("ignore") => self.ignores_next_block = true,
            Some("ignore-file") => self.document.is_ignored = true,
            _ => {}
        }
    }

    /// Keeps the spans apart and in order.
    fn ignore(&mut self, span: Span) {
        match self.document.ignored.last_mut().filter(|last| span.start <= last.end) {
            Some(last) => last.end = last.end.max(span.end),
            None => self.document.ignored.push(span),
        }
    }
}

fn label(fence: &CodeBlockKind) -> Label {
    let info = if let CodeBlockKind::Fenced(info) = fence { info } else { "" };
    match info.split(|c: char| !c.is_alphanumeric() && c != '+').find(|word| !word.is_empty()) {
        None => Label::None,
        Some(word) => Language::of_fence(&word.to_lowercase()).map_or(Label::Unknown, Label::Language),
    }
}
