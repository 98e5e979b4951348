//! What a check reads claims from, and where it puts them.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Claim, Reference, Site};
use crate::documents::commands::{self, Command};
use crate::documents::snippet::{Names, Snippet};
use crate::documents::{Block, Document, Label, Listing, Style, TokenKind};
use crate::languages::{Family, Language, Values};
use crate::text::word::prose_words;
use crate::text::{Span, span_in};

/// One token of a document, read once for every check.
pub struct Passage<'a> {
    pub document: &'a Document,
    pub position: usize,
    pub kind: TokenKind,
    pub style: Style,
    pub span: Span,
    pub text: &'a str,
    pub commands: Vec<Command<'a>>,
    /// A block of JSON, YAML or TOML that parses.
    pub data: Option<(Listing, Values)>,
    pub snippet: Option<&'a Snippet<'a>>,
    pub names: &'a Names<'a>,
    /// The words of running prose that have a sign inside, and so may be more than English.
    pub words: Vec<&'a str>,
}

impl<'a> Passage<'a> {
    pub fn of(document: &'a Document, position: usize, snippet: Option<&'a Snippet>, names: &'a Names) -> Self {
        let token = &document.tokens[position];
        let (body, text) = (&document.text.body, document.slice(&token.span));
        let data = token.language().filter(|language| language.family == Family::Data).and_then(|language| {
            let listing = Listing::of(body, &token.span, Some(language));
            language.values(&listing.text).map(|values| (listing, values))
        });
        let holds_commands = match token.kind {
            TokenKind::Code => text.contains(' '),
            TokenKind::Fence(Label::Language(language)) => language.has_commands(),
            kind => matches!(kind, TokenKind::Fence(Label::None)),
        };
        let commands =
            if holds_commands { commands::commands(body, &token.span, token.language()) } else { Vec::new() };
        let prose = if matches!(token.kind, TokenKind::Text) { text } else { "" };
        let words = prose_words(prose).filter(|word| word.contains(['.', '/', '('])).collect();
        let (kind, style, span) = (token.kind, token.style, token.span.clone());
        Self { document, position, kind, style, span, text, commands, data, snippet, names, words }
    }

    /// What it means, which for a target may not be what it spells.
    pub fn value(&self) -> &'a str {
        self.document.value(&self.document.tokens[self.position])
    }

    pub fn block(&self) -> &'a Block {
        self.document.block_of(self.position)
    }

    pub fn leads_entry(&self) -> bool {
        self.document.leads_entry(self.position)
    }

    pub fn is_code_span(&self) -> bool {
        matches!(self.kind, TokenKind::Code)
    }

    /// A block that does not say what it holds may be output, or even prose.
    pub fn is_unlabelled(&self) -> bool {
        matches!(self.kind, TokenKind::Fence(Label::None))
    }

    pub fn family(&self) -> Option<Family> {
        self.language().map(|language| language.family)
    }

    pub fn language(&self) -> Option<&'static Language> {
        self.document.tokens[self.position].language()
    }

    /// The place in the doc of a slice of its text.
    pub fn span_of(&self, slice: &str) -> Span {
        span_in(&self.document.text.body, slice)
    }

    /// The running text `steps` tokens away, or nothing where that is something else.
    pub fn prose_at(&self, steps: isize) -> &'a str {
        let token = self.document.beside(self.position, steps).filter(|token| matches!(token.kind, TokenKind::Text));
        token.map_or("", |token| self.document.slice(&token.span))
    }

    /// The word of prose just before it, and the one just after it.
    pub fn neighbours(&self) -> [&'a str; 2] {
        let is_boundary = |c: char| !c.is_alphabetic();
        let before = self.prose_at(-1).trim_end().rsplit(is_boundary).next();
        [before, self.prose_at(1).trim_start().split(is_boundary).next()].map(Option::unwrap_or_default)
    }
}

/// The claims of one document. A check's own may nest, as a call's and its keywords' do, but may not overlap those of an
/// earlier check.
#[derive(Default)]
pub struct Claims {
    all: Vec<Claim>,
    /// The check that is running, its token and that token's site.
    current: Option<(&'static str, usize, Site)>,
    /// The end of what the earlier checks took of this token, by its start.
    taken: BTreeMap<usize, usize>,
    /// How many claims there were when the present check began.
    settled: usize,
    pub shown: Shown,
}

/// What a doc shows of the reader's own project.
#[derive(Default)]
pub struct Shown {
    /// The files that it has the reader make, and every ending of their paths.
    pub paths: FxHashSet<String>,
    /// The keys of its task files and other data.
    pub keys: FxHashSet<String>,
    /// The names that its snippets define, and those of them that they add to other people's types.
    pub names: FxHashSet<String>,
    pub members: FxHashSet<String>,
    /// Whether a command so far makes a new project.
    pub has_scaffold: bool,
}

impl Shown {
    pub fn add_path(&mut self, path: &str) {
        let path = path.trim_end_matches('/');
        let starts = path.match_indices('/').map(|(at, _)| at + 1).chain([0]);
        self.paths.extend(starts.map(|start| path[start..].to_owned()));
    }
}

impl Claims {
    pub(super) fn start(&mut self, kind: &'static str, passage: &Passage) {
        if self.current.is_some_and(|(_, token, _)| token == passage.position) {
            self.taken.extend(self.all[self.settled..].iter().map(|claim| (claim.span.start, claim.span.end)));
        } else {
            self.taken.clear();
        }
        let site = match passage.kind {
            TokenKind::Code | TokenKind::Target(_) => Site::Span,
            TokenKind::Fence(_) => Site::Fence,
            TokenKind::Text => Site::Prose,
        };
        (self.current, self.settled) = (Some((kind, passage.position, site)), self.all.len());
    }

    pub fn add(&mut self, span: Span, reference: impl Reference + 'static) {
        if !overlaps(&self.taken, &span) {
            self.add_over(span, reference);
        }
    }

    /// The same for a claim about text that other claims are part of.
    pub fn add_over(&mut self, span: Span, reference: impl Reference + 'static) {
        if let Some((kind, token, site)) = self.current {
            self.all.push(Claim { kind, span, token, site, reference: Box::new(reference) });
        }
    }

    pub(super) fn finish(self) -> (Vec<Claim>, Shown) {
        (self.all, self.shown)
    }
}

/// Whether `span` meets one of the `taken` spans, which are given as their ends by their starts.
pub fn overlaps(taken: &BTreeMap<usize, usize>, span: &Span) -> bool {
    taken.range(..span.end).next_back().is_some_and(|(_, &end)| end > span.start)
}
