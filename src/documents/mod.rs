//! Each format turns a text into one [`Document`], with no I/O. Nothing later knows the format's syntax.

pub mod anchor;
pub mod commands;
mod generated;
mod html;
mod markdown;
pub mod snippet;

use std::ops::Range;

pub use self::generated::authored_parts;
use crate::languages::Language;
use crate::text::{Span, Text};

pub struct Format {
    /// How its files' names end, in any case.
    endings: &'static [&'static str],
    /// `None` for a format that is known to be prose, but is not read.
    read: Option<fn(&mut Document)>,
}

const FORMATS: &[Format] = &[
    Format {
        endings: &[".md", ".mdx", ".mdc", ".markdown", ".cursorrules", ".windsurfrules", ".clinerules"],
        read: Some(markdown::read),
    },
    Format { endings: &[".rst", ".adoc", ".asciidoc"], read: None },
];

impl Format {
    pub fn of(path: &str) -> Option<&'static Self> {
        // This runs on every path of the tree, so it looks at the ending alone.
        let path = path.as_bytes();
        let ends_with =
            |end: &&str| path.len() >= end.len() && path[path.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes());
        FORMATS.iter().find(|format| format.endings.iter().any(ends_with))
    }

    pub fn is_read(&self) -> bool {
        self.read.is_some()
    }
}

/// Whether `path` is in a format that is read.
pub fn is_readable(path: &str) -> bool {
    Format::of(path).is_some_and(Format::is_read)
}

#[derive(Clone, Default)]
pub struct Document {
    pub text: Text,
    /// In reading order, without comments.
    pub blocks: Vec<Block>,
    /// Block by block.
    pub tokens: Vec<Token>,
    pub anchors: Vec<Anchor>,
    /// Whether a site's generator adds headings that the source does not show.
    pub has_hidden_anchors: bool,
    /// What the `skillweave: ignore` comments cover.
    pub ignored: Vec<Span>,
    /// Whether a `skillweave: ignore-file` comment covers all of it.
    pub is_ignored: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub kind: BlockKind,
    pub span: Span,
    pub origin: Origin,
    /// Its positions in [`Document::tokens`].
    pub tokens: Range<usize>,
    /// The heading above it. For a heading, that is the nearest one of a higher level.
    pub heading: Option<usize>,
    /// The paragraph or item that introduces it, if it is in a list or a table or is code.
    pub lead_in: Option<usize>,
    /// The first block of its list or table, or else itself.
    pub group: usize,
    /// An item of a task list that is not done.
    pub is_unticked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Heading,
    Paragraph,
    /// The text of a list item, without the lists inside it.
    Item,
    /// A row of a table.
    Row,
    Code,
    Html,
    /// Where a link's label is given its target.
    Definition,
}

/// Who wrote a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Author,
    FrontMatter,
    Generator,
}

#[derive(Clone)]
pub struct Token {
    pub kind: TokenKind,
    /// Its contents, without the marks around them.
    pub span: Span,
    pub block: usize,
    pub style: Style,
}

#[derive(Clone, Copy)]
pub enum TokenKind {
    Text,
    Code,
    /// The contents of a code block.
    Fence(Label),
    /// Where a link or an image points.
    Target,
}

/// What a code block says that it holds.
#[derive(Clone, Copy)]
pub enum Label {
    None,
    Language(&'static Language),
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    Bold,
    Struck,
    /// In the label of a link to another site.
    ExternalLabel,
}

/// A place that a link can point to.
#[derive(Clone, Debug)]
pub struct Anchor {
    /// A heading's text, or an id that the doc sets itself.
    pub title: String,
    pub at: usize,
}

impl Document {
    /// A text in no known format, such as an answer, is read as Markdown.
    pub fn parse(text: Text) -> Self {
        let read = Format::of(&text.name).and_then(|format| format.read).unwrap_or(markdown::read);
        let mut document = Self { text, ..Self::default() };
        read(&mut document);
        document
    }

    pub fn slice(&self, span: &Span) -> &str {
        &self.text.body[span.clone()]
    }

    /// The blocks in which the author says something: not headings, and not what a tool wrote.
    pub fn body(&self) -> impl Iterator<Item = &Block> {
        let says_something = |block: &&Block| !matches!(block.kind, BlockKind::Heading | BlockKind::Definition);
        self.blocks.iter().filter(|block| block.origin == Origin::Author).filter(says_something)
    }

    /// The headings that `block` stands under, nearest first. A heading stands under itself.
    pub fn headings_of(&self, block: usize) -> impl Iterator<Item = usize> {
        let nearest =
            if self.blocks[block].kind == BlockKind::Heading { Some(block) } else { self.blocks[block].heading };
        std::iter::successors(nearest, |&heading| self.blocks[heading].heading)
    }

    /// The token `steps` away from the one at `position`, if it is in the same block.
    pub fn beside(&self, position: usize, steps: isize) -> Option<&Token> {
        let other = self.tokens.get(position.checked_add_signed(steps)?)?;
        (other.block == self.tokens[position].block).then_some(other)
    }

    pub fn ignores(&self, at: usize) -> bool {
        let before = self.ignored.partition_point(|span| span.start <= at);
        self.is_ignored || self.ignored[..before].last().is_some_and(|span| span.contains(&at))
    }
}
