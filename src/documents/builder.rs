//! Puts a [`Document`] together, block by block, for the reader of any format.

use super::{Anchor, AnchorKind, Block, BlockKind, Document, Heading, Label, Origin, Pointer, Style, Token, TokenKind};
use crate::text::{Span, span_in};

#[derive(Default)]
pub struct Builder<'a> {
    pub body: &'a str,
    pub document: Document,
    pub origin: Origin,
    /// Whether text still belongs to the last block.
    pub is_open: bool,
    /// The cell of the open row.
    pub column: usize,
    pub ignores_next_block: bool,
    /// The headings above this point, each with its level and its block.
    headings: Vec<(usize, usize)>,
    /// The lists and tables that are open, each with its first block and its lead-in.
    groups: Vec<(usize, Option<usize>)>,
}

impl<'a> Builder<'a> {
    pub fn of(body: &'a str) -> Self {
        Self { body, ..Self::default() }
    }

    /// Where a slice of the body lies in it.
    pub fn span_of(&self, slice: &str) -> Span {
        span_in(self.body, slice)
    }

    pub fn open(&mut self, kind: BlockKind, span: Span) {
        let (position, tokens) = (self.document.blocks.len(), self.document.tokens.len());
        let (group, lead_in) = match self.groups.last() {
            _ if kind == BlockKind::Code => (position, self.last_prose()),
            Some(&group) => group,
            None => (position, None),
        };
        let heading = self.headings.last().map(|&(_, block)| block).filter(|_| kind != BlockKind::Definition);
        let (origin, tokens) = (self.origin, tokens..tokens);
        self.document.blocks.push(Block { kind, span, origin, tokens, heading, lead_in, group, is_unticked: false });
        (self.is_open, self.column) = (true, 0);
    }

    /// Opens a block in a format whose lists and tables have no mark at their ends.
    pub fn start(&mut self, kind: BlockKind, span: Span) {
        let is_grouped = matches!(kind, BlockKind::Item | BlockKind::Row);
        if is_grouped == self.groups.is_empty() {
            if is_grouped { self.start_group() } else { self.end_group() }
        }
        self.apply_ignore(span.clone());
        self.open(kind, span);
    }

    pub fn start_group(&mut self) {
        self.groups.push((self.document.blocks.len(), self.last_prose()));
    }

    pub fn end_group(&mut self) {
        self.groups.pop();
    }

    fn last_prose(&self) -> Option<usize> {
        let last = self.document.blocks.len().checked_sub(1)?;
        matches!(self.document.blocks[last].kind, BlockKind::Paragraph | BlockKind::Item).then_some(last)
    }

    /// The text of a tight list's item comes with no paragraph around it.
    pub fn extend_block(&mut self, span: &Span) -> &mut Block {
        if !self.is_open {
            self.open(BlockKind::Item, span.clone());
        }
        let block = self.document.blocks.last_mut().expect("a block is open");
        block.span.end = block.span.end.max(span.end);
        block
    }

    /// Makes the last block the heading of those that follow.
    pub fn end_heading(&mut self, heading: Heading) {
        let Some(block) = self.document.blocks.len().checked_sub(1) else { return };
        self.headings.retain(|&(above, _)| above < heading.level);
        self.document.blocks[block].heading = self.headings.last().map(|&(_, above)| above);
        self.headings.push((heading.level, block));
        let (title, at) = (heading.title(), self.document.blocks[block].span.start);
        self.anchor(AnchorKind::Heading(heading), &title, at);
    }

    pub fn token(&mut self, kind: TokenKind, span: Span, style: Style) {
        let Some(block) = self.document.blocks.len().checked_sub(1) else { return };
        self.document.blocks[block].tokens.end += 1;
        self.document.tokens.push(Token { kind, span, block, style, column: self.column, value: None });
    }

    /// Running text, which joins the text just before it.
    pub fn text(&mut self, span: Span, style: Style) {
        let is_first = self.document.blocks.last().is_none_or(|block| block.tokens.is_empty());
        match self.document.tokens.last_mut().filter(|_| !is_first) {
            Some(last @ Token { kind: TokenKind::Text, .. })
                if last.style == style
                    && self.body.get(last.span.end..span.start).is_some_and(|gap| gap.trim().is_empty()) =>
            {
                last.span.end = span.end;
            }
            _ if span.is_empty() => {}
            _ => self.token(TokenKind::Text, span, style),
        }
    }

    pub fn code(&mut self, code: &str, style: Style) {
        self.token(TokenKind::Code, self.span_of(code.trim()), style);
    }

    pub fn fence(&mut self, label: Label, contents: Span) {
        self.start(BlockKind::Code, contents.clone());
        self.token(TokenKind::Fence(label), contents, Style::Plain);
    }

    /// A reference that means what it spells.
    pub fn target(&mut self, pointer: Pointer, written: &str) {
        self.target_as(pointer, written, written);
    }

    pub fn target_as(&mut self, pointer: Pointer, written: &str, value: &str) {
        if written.is_empty() || self.document.blocks.is_empty() {
            return;
        }
        self.token(TokenKind::Target(pointer), self.span_of(written), Style::Plain);
        if let Some(token) = self.document.tokens.last_mut().filter(|_| value != written) {
            token.value = Some(value.into());
        }
    }

    /// Opens a block for references that stand in no sentence.
    pub fn aside(&mut self, written: &str) {
        self.open(BlockKind::Definition, self.span_of(written));
        self.is_open = false;
    }

    pub fn anchor(&mut self, kind: AnchorKind, name: &str, at: usize) {
        self.document.anchors.push(Anchor { kind, name: name.to_owned(), at });
    }

    /// Acts on a comment that is addressed to skillweave.
    pub fn comment(&mut self, comment: &str) {
        let comment = comment.trim_start();
        let comment = comment[..comment.floor_char_boundary(40)].to_lowercase();
        let Some(rest) = comment.strip_prefix("skillweave") else { return };
        match rest.trim_start_matches([':', ' ', '-']).split([' ', ':', ',', '\r', '\n']).next() {
            Some("ignore") => self.ignores_next_block = true,
            Some("ignore-file") => self.document.is_ignored = true,
            _ => {}
        }
    }

    /// Ignores `span` if a comment has asked for that.
    pub fn apply_ignore(&mut self, span: Span) {
        if std::mem::take(&mut self.ignores_next_block) {
            self.ignore(span);
        }
    }

    /// Keeps the spans apart and in order.
    pub fn ignore(&mut self, span: Span) {
        match self.document.ignored.last_mut().filter(|last| span.start <= last.end) {
            Some(last) => last.end = last.end.max(span.end),
            None => self.document.ignored.push(span),
        }
    }

    pub fn finish(mut self) -> Document {
        self.document.anchors.sort_by_key(|anchor| anchor.at);
        for token in &mut self.document.tokens {
            if let TokenKind::Fence(label) = &mut token.kind {
                *label = label.corrected(&self.body[token.span.clone()]);
            }
        }
        self.document
    }
}
