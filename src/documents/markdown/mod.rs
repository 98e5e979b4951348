//! Markdown, with what MDX, MyST and the generators of sites add to it.

mod attributes;
mod directives;
mod layout;
mod links;
mod myst;

use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::sphinx::{self, Scope};
use super::{
    AnchorKind, BlockKind, Heading, Label, Origin, Piece, Style, Token, TokenKind, front_matter, generated, html,
};
use crate::text::Span;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_TASKLISTS);

pub fn read(builder: &mut Builder, is_named_mdx: bool) {
    let body = builder.body;
    // Docusaurus reads `.md` as MDX too.
    let imports = |line: &str| directives::imported(line).is_some();
    let start = front_matter::end(body);
    let is_mdx = is_named_mdx || body[start..].split("```").next().unwrap_or_default().lines().any(imports);
    let (source, components) =
        if is_mdx { layout::without_components(body, start) } else { (layout::admonitions_as_items(body), Vec::new()) };
    let mut reader =
        Reader { builder, source: &source, is_mdx, state: State::default(), scope: Scope::default(), depth: 0 };
    for (part, origin) in generated::parts(body).into_iter().filter(|(part, _)| !part.is_empty()) {
        reader.builder.origin = origin;
        reader.parse(part.clone());
        let [code_spans, fences] = [&mut reader.state.code_spans, &mut reader.state.fences].map(std::mem::take);
        let imported = FxHashSet::from_iter(directives::read(reader.builder, part.clone(), &code_spans, &fences));
        let components = &components[components.partition_point(|tag| tag.start < part.start)..];
        for tag in components.iter().take_while(|tag| tag.start < part.end) {
            reader.builder.aside(&body[tag.clone()]);
            html::read(reader.builder, tag.clone(), &|name| imported.contains(name));
        }
    }
}

struct Reader<'a, 'b> {
    builder: &'b mut Builder<'a>,
    /// The doc as it is laid out for the parser.
    source: &'b str,
    is_mdx: bool,
    state: State,
    scope: Scope,
    /// How many of MyST's directives are open.
    depth: usize,
}

#[derive(Default)]
struct State {
    /// The heading that is being read.
    heading: Option<Heading>,
    /// The title of the last heading that stands in no tab, admonition or list.
    section: String,
    /// The styles that are open, each with its end.
    styles: Vec<(Style, usize)>,
    /// Whether each open list is one in the source, and not an admonition.
    lists: Vec<bool>,
    /// The end of what is no prose, such as an MDX comment.
    hidden_end: usize,
    image_end: usize,
    footnotes: usize,
    code_spans: Vec<Span>,
    fences: Vec<Span>,
    /// Each link that goes by a label, and whether that is defined.
    labelled: Vec<(Span, LinkType, bool)>,
}

impl Reader<'_, '_> {
    fn parse(&mut self, part: Span) {
        let (body, source) = (self.builder.body, self.source);
        let shifted = |span: &Span| span.start + part.start..span.end + part.start;
        let mut undefined = Vec::new();
        let note = |link: BrokenLink| {
            undefined.push((shifted(&link.span), link.link_type, false));
            None
        };
        let mut events =
            Parser::new_with_broken_link_callback(&source[part.clone()], OPTIONS, Some(note)).into_offset_iter();
        while let Some((event, span)) = events.next() {
            let span = shifted(&span);
            let first_line = || body[span.clone()].lines().next().unwrap_or_default();
            if matches!(event, Event::Start(Tag::CodeBlock(_))) && myst::opening(first_line()).is_some() {
                events.by_ref().find(|(event, _)| *event == Event::End(TagEnd::CodeBlock));
                self.builder.apply_ignore(span.clone());
                self.directive(span);
            } else {
                self.take(event, span);
            }
        }
        let mut definitions: Vec<_> = events.reference_definitions().iter().collect();
        definitions.sort_by_key(|(_, definition)| definition.span.start);
        for (label, definition) in definitions {
            let span = shifted(&definition.span);
            self.builder.aside(&body[span.clone()]);
            self.builder.anchor(AnchorKind::Definition, label, span.start);
            links::destination(self.builder, &body[span], &definition.dest);
        }
        drop(events);
        // The parser tries the second half of `[text][label]` again by itself.
        undefined.dedup_by(|(again, ..), (first, ..)| again.end == first.end);
        for (span, form, is_defined) in std::mem::take(&mut self.state.labelled).into_iter().chain(undefined) {
            links::label(self.builder, &body[span], form, is_defined);
        }
        self.builder.is_open = false;
    }

    fn take(&mut self, event: Event, span: Span) {
        let written = &self.builder.body[span.clone()];
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(TagEnd::Heading(_)) => self.end_heading(span),
            Event::End(TagEnd::List(_) | TagEnd::Table) => self.end_list(),
            Event::End(TagEnd::CodeBlock | TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow | TagEnd::TableHead) => {
                self.builder.is_open = false;
            }
            Event::Text(text) if written.starts_with('&') && written.ends_with(';') && *text != *written => {
                self.add_to_heading(Piece::Character, &text);
                self.add_to_heading(Piece::Markup, written);
                self.text(span);
            }
            Event::Text(text) => {
                self.add_to_heading(if span.start < self.state.image_end { Piece::Alt } else { Piece::Text }, &text);
                self.text(span);
            }
            Event::SoftBreak | Event::HardBreak => {
                self.add_to_heading(Piece::Text, " ");
                self.text(span);
            }
            Event::Code(text) => {
                self.add_to_heading(Piece::Code, &text);
                self.code(span);
            }
            Event::FootnoteReference(name) => {
                self.state.footnotes += 1;
                self.add_to_heading(Piece::Footnote, &self.state.footnotes.to_string());
                self.add_to_heading(Piece::Markup, written);
                self.builder.anchor(AnchorKind::Named, &name, span.start);
            }
            Event::TaskListMarker(is_ticked) => self.builder.extend_block(&span).is_unticked = !is_ticked,
            Event::InlineHtml(_) => self.inline_html(span),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, span: Span) {
        let written = &self.builder.body[span.clone()];
        let kind = match tag {
            Tag::Link { link_type, ref dest_url, .. } | Tag::Image { link_type, ref dest_url, .. } => {
                self.builder.extend_block(&span);
                match link_type {
                    LinkType::Inline | LinkType::Autolink => links::destination(self.builder, written, dest_url),
                    LinkType::Email => {}
                    form => self.state.labelled.push((span.clone(), form, true)),
                }
                if matches!(tag, Tag::Image { .. }) {
                    self.state.image_end = span.end;
                }
                if dest_url.contains("://") {
                    self.state.styles.push((Style::ExternalLabel, span.end));
                    self.builder.document.addresses.push((span, dest_url.to_string()));
                }
                return;
            }
            Tag::Strikethrough => return self.style(Style::Struck, &span),
            Tag::Strong => return self.style(Style::Bold, &span),
            Tag::Emphasis => {
                self.builder.extend_block(&span);
                return;
            }
            Tag::TableCell => return self.builder.column += 1,
            Tag::Heading { .. } => Some(BlockKind::Heading),
            Tag::Paragraph => Some(BlockKind::Paragraph),
            Tag::TableHead | Tag::TableRow => Some(BlockKind::Row),
            Tag::CodeBlock(_) => Some(BlockKind::Code),
            Tag::HtmlBlock if !html::is_one_comment(written) => Some(BlockKind::Html),
            _ => None,
        };
        self.builder.is_open = false;
        let is_comment = tag == Tag::HtmlBlock && kind.is_none();
        if !is_comment {
            self.builder.apply_ignore(span.clone());
        }
        kind.into_iter().for_each(|kind| self.builder.open(kind, span.clone()));
        match tag {
            Tag::Heading { level, .. } => {
                self.state.heading = Some(Heading { level: level as usize, ..Heading::default() })
            }
            Tag::List(_) | Tag::Table(_) => {
                let is_real = !written.trim_start().starts_with(['!', '?', '=']);
                self.state.lists.push(is_real);
                if is_real {
                    self.builder.start_group();
                }
            }
            Tag::Item if written.trim_start().starts_with("===") => {
                let title = written.lines().next().and_then(|line| line.split('"').nth(1));
                let kind = AnchorKind::Tab { section: self.state.section.clone() };
                self.builder.anchor(kind, title.unwrap_or_default(), span.start);
            }
            Tag::CodeBlock(fence) => {
                let label = if let CodeBlockKind::Fenced(info) = &fence { Label::of(info) } else { Label::None };
                self.builder.token(TokenKind::Fence(label), span.end..span.end, Style::Plain);
                self.state.fences.push(span);
            }
            Tag::HtmlBlock => {
                html::read(self.builder, span.clone(), &|_| false);
                self.builder.is_open = false;
                if !is_comment && self.builder.ignores_next_block {
                    self.builder.ignore(span);
                }
            }
            Tag::Paragraph => self.paragraph(span),
            _ => {}
        }
    }

    /// What is a paragraph to CommonMark, and something else to a site.
    fn paragraph(&mut self, span: Span) {
        let written = &self.builder.body[span.clone()];
        let first = written.lines().next().unwrap_or_default().trim_end();
        if let Some(label) = first.strip_prefix('(').and_then(|rest| rest.strip_suffix(")=")) {
            self.builder.anchor(AnchorKind::Label, label, span.start);
        } else if let Some((comment, rest)) = written.strip_prefix("{/*").and_then(|all| all.split_once("*/}")) {
            self.state.hidden_end = self.builder.span_of(comment).end;
            self.builder.comment(comment);
            if !rest.trim().is_empty() {
                self.builder.apply_ignore(span);
            }
        } else if self.is_mdx && (first.starts_with("import ") || first.starts_with("export ")) {
            self.state.hidden_end = span.end;
        } else if myst::opening(first).is_some() {
            self.directive(span.clone());
            self.builder.open(BlockKind::Paragraph, span);
        } else if written.lines().nth(1).is_some_and(|second| second.starts_with(": ")) {
            self.builder.anchor(AnchorKind::Term, first, span.start);
        }
    }

    fn end_list(&mut self) {
        if self.state.lists.pop() == Some(true) {
            self.builder.end_group();
        }
    }

    fn style(&mut self, style: Style, span: &Span) {
        self.builder.extend_block(span);
        // Bold inside a struck passage or a link's label is still that.
        if self.style_at(span.start) == Style::Plain || style != Style::Bold {
            self.state.styles.push((style, span.end));
        }
    }

    fn style_at(&mut self, at: usize) -> Style {
        while self.state.styles.pop_if(|(_, end)| *end <= at).is_some() {}
        self.state.styles.last().map_or(Style::Plain, |&(style, _)| style)
    }

    fn add_to_heading(&mut self, piece: Piece, text: &str) {
        self.state.heading.iter_mut().for_each(|heading| heading.add(piece, text));
    }

    fn text(&mut self, span: Span) {
        let is_first = self.builder.extend_block(&span).tokens.is_empty();
        let (body, style) = (self.builder.body, self.style_at(span.start));
        match self.builder.document.tokens.last_mut().filter(|_| !is_first) {
            Some(Token { kind: TokenKind::Fence(_), span: contents, .. }) => {
                *contents = contents.start.min(span.start)..span.end;
            }
            _ if span.start < self.state.hidden_end => {}
            _ => {
                let is_prose = self.state.heading.is_none();
                let lists = body[span.clone()].match_indices('{').filter(|_| is_prose);
                for at in lists.map(|(at, _)| span.start + at).filter(|&at| !body[..at].ends_with(['{', '$'])) {
                    attributes::id(&body[at..]).into_iter().for_each(|id| self.set_id(id, at));
                }
                self.builder.text(span, style);
            }
        }
    }

    /// For Kramdown, a list of attributes on the line below a heading is the heading's.
    fn set_id(&mut self, id: &str, at: usize) {
        let document = &mut self.builder.document;
        let above = document.blocks.iter().nth_back(1).filter(|block| block.kind == BlockKind::Heading);
        match document.anchors.last_mut().map(|anchor| &mut anchor.kind) {
            Some(AnchorKind::Heading(heading)) if above.is_some_and(|block| block.span.end == at) => {
                heading.id = Some(id.to_owned());
            }
            _ => self.builder.anchor(AnchorKind::Id, id, at),
        }
    }

    fn code(&mut self, span: Span) {
        let body = self.builder.body;
        let (contents, style) = (body[span.clone()].trim_matches('`').trim(), self.style_at(span.start));
        self.builder.extend_block(&span);
        match myst::role(&body[..span.start]) {
            _ if span.start < self.state.hidden_end => {}
            Some(role) => sphinx::role(self.builder, role, contents),
            None => self.builder.code(contents, style),
        }
        self.state.code_spans.push(span);
    }

    fn inline_html(&mut self, span: Span) {
        let body = self.builder.body;
        let (tag, block) = (&body[span.clone()], self.builder.extend_block(&span).span.clone());
        self.add_to_heading(Piece::Tag, "");
        // Docusaurus takes a heading's id from a comment.
        let id = tag.strip_prefix("<!--").and_then(|it| it.strip_suffix("-->")?.trim().strip_prefix('#'));
        if let Some((heading, id)) = self.state.heading.as_mut().zip(id) {
            heading.id = Some(id.to_owned());
        }
        html::read(self.builder, span.clone(), &|_| false);
        if self.builder.ignores_next_block {
            let rest = &body[block.end..];
            self.builder.apply_ignore(block.start..block.end + rest.find('\n').unwrap_or(rest.len()));
        }
    }

    fn end_heading(&mut self, span: Span) {
        self.builder.is_open = false;
        // The closing line of front matter makes a heading of what is above it.
        if let Some(mut heading) = self.state.heading.take().filter(|_| self.builder.origin != Origin::FrontMatter) {
            attributes::split_off(&mut heading, &self.builder.body[span]);
            if self.state.lists.is_empty() {
                self.state.section = heading.title();
            }
            self.builder.end_heading(heading);
        }
    }
}
