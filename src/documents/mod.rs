//! Each format turns a text into one [`Document`], with no I/O. Nothing later knows the format's syntax.

pub mod anchor;
mod asciidoc;
mod builder;
pub mod commands;
pub mod comments;
mod fence;
pub mod front_matter;
mod generated;
mod html;
pub mod ids;
pub mod imports;
mod lines;
mod link_text;
mod listing;
mod markdown;
pub mod navigation;
mod pointer;
mod rst;
pub mod slug;
pub mod snippet;
mod sphinx;

use std::ops::Range;

pub use self::anchor::{Anchor, AnchorKind, Heading, Piece};
use self::builder::Builder;
pub use self::fence::Label;
pub use self::generated::authored_parts;
pub use self::listing::Listing;
pub use self::pointer::{Include, Pointer, Resource};
use crate::languages::Language;
use crate::text::{Span, Text, covers};

/// A format of prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Markdown,
    Mdx,
    ReStructuredText,
    AsciiDoc,
    /// It is known to be prose, but is not read.
    Unread,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        // This runs on every path of the tree, so it looks at the ending alone.
        let ending = &path.as_bytes()[path.bytes().rposition(|byte| byte == b'.')? + 1..];
        let mut buffer = [0; 16];
        let lower = buffer.get_mut(..ending.len())?;
        lower.copy_from_slice(ending);
        lower.make_ascii_lowercase();
        match &*lower {
            b"md" | b"mdc" | b"markdown" | b"cursorrules" | b"windsurfrules" | b"clinerules" => Some(Self::Markdown),
            b"mdx" => Some(Self::Mdx),
            b"rst" => Some(Self::ReStructuredText),
            b"adoc" | b"asciidoc" => Some(Self::AsciiDoc),
            b"org" | b"textile" | b"rdoc" | b"pod" | b"texi" | b"mediawiki" | b"qmd" | b"rmd" | b"mdoc" | b"ipynb" => {
                Some(Self::Unread)
            }
            _ => None,
        }
    }
}

/// Whether `path` is in a format that is read.
pub fn is_readable(path: &str) -> bool {
    Format::of(path).is_some_and(|format| format != Format::Unread)
}

#[derive(Clone, Default)]
pub struct Document {
    pub text: Text,
    /// In reading order, except that a Markdown doc's definitions and directives follow its other blocks.
    pub blocks: Vec<Block>,
    /// Block by block.
    pub tokens: Vec<Token>,
    /// In reading order.
    pub anchors: Vec<Anchor>,
    /// Each link to another site, in reading order.
    addresses: Vec<(Span, String)>,
    /// Whether a site's generator adds headings that the source does not show.
    pub has_hidden_anchors: bool,
    /// What the `skillweave: ignore` comments cover.
    pub ignored: Vec<Span>,
    /// Whether a `skillweave: ignore-file` comment covers all of it.
    pub is_ignored: bool,
    /// Whether it is a source file or a config, of which only the targets are claims.
    pub is_source: bool,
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
    /// A comment of a source file.
    Comment,
    /// References that stand in no sentence, such as a link's definition or an include.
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
    /// In a row of a Markdown table, its cell, counted from 1.
    pub column: usize,
    /// What a target means, where that is not what it spells.
    value: Option<Box<str>>,
}

#[derive(Clone, Copy)]
pub enum TokenKind {
    Text,
    Code,
    /// The contents of a code block.
    Fence(Label),
    /// A deliberate reference, such as a link's.
    Target(Pointer),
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

impl Token {
    /// That of a fence which says what it holds.
    pub fn language(&self) -> Option<&'static Language> {
        if let TokenKind::Fence(Label::Language(language)) = self.kind { Some(language) } else { None }
    }
}

impl Document {
    /// A text in no known format, such as an answer, is read as Markdown.
    pub fn parse(text: Text) -> Self {
        let format = Format::of(&text.name).unwrap_or(Format::Markdown);
        Self::parse_as(text, format)
    }

    pub fn parse_as(text: Text, format: Format) -> Self {
        let mut builder = Builder::of(&text.body);
        match format {
            Format::ReStructuredText => rst::read(&mut builder, 0..text.body.len()),
            Format::AsciiDoc => asciidoc::read(&mut builder),
            _ => markdown::read(&mut builder, format == Format::Mdx),
        }
        let document = builder.finish();
        Self { text, ..document }
    }

    /// A file of the repository: a doc, the navigation in a site's config, or the comments of a source file.
    pub fn of_file(text: Text) -> Self {
        let mut builder = Builder::of(&text.body);
        match comments::language(&text.name) {
            _ if navigation::is_in(&text.name) => navigation::read(&mut builder, &text.name),
            Some(language) => comments::read(&mut builder, language),
            None => return Self::parse(text),
        }
        let document = builder.finish();
        Self { text, is_source: true, ..document }
    }

    /// What a token means: a target without its escapes, or a name with its module.
    pub fn value<'a>(&'a self, token: &'a Token) -> &'a str {
        token.value.as_deref().unwrap_or_else(|| self.slice(&token.span))
    }

    /// The block that holds the token at this position.
    pub fn block_of(&self, token: usize) -> &Block {
        &self.blocks[self.tokens[token].block]
    }

    pub fn slice(&self, span: &Span) -> &str {
        &self.text.body[span.clone()]
    }

    /// The blocks in which the author says something: not headings, and not what a tool wrote.
    pub fn body(&self) -> impl Iterator<Item = &Block> {
        let says_something =
            |block: &&Block| !matches!(block.kind, BlockKind::Heading | BlockKind::Comment | BlockKind::Definition);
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

    /// Whether a token is what a row, an item or a heading is about: nothing but code stands before it there.
    pub fn leads_entry(&self, position: usize) -> bool {
        let block = self.block_of(position);
        let is_prose =
            |it: &Token| matches!(it.kind, TokenKind::Text) && self.slice(&it.span).contains(char::is_alphabetic);
        matches!(block.kind, BlockKind::Row | BlockKind::Item | BlockKind::Heading)
            && !self.tokens[block.tokens.start..position].iter().take(8).any(is_prose)
    }

    /// The address of the link to another site whose label is at this place.
    pub fn address_at(&self, at: usize) -> Option<&str> {
        let (span, address) = self.addresses[..self.addresses.partition_point(|(span, _)| span.start <= at)].last()?;
        span.contains(&at).then_some(address)
    }

    pub fn ignores(&self, at: usize) -> bool {
        self.is_ignored || covers(&self.ignored, at)
    }
}
