//! A document with its claims.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::passage::{Claims, Passage, Shown};
use super::{CHECKS, Claim};
use crate::documents::snippet::{Bindings, Snippet};
use crate::documents::{BlockKind, Document, Label, Origin, Token, TokenKind};
use crate::index::classify::Audience;
use crate::languages::Family;
use crate::languages::lexer::{self, Syntax};
use crate::text::word::Key;

pub struct Page {
    pub document: Arc<Document>,
    pub audience: Audience,
    /// In reading order.
    pub claims: Vec<Claim>,
    pub(super) shown: Shown,
    names: OnceLock<FxHashSet<Key>>,
}

impl Page {
    /// A doc of the repository.
    pub fn of_doc(document: Arc<Document>) -> Self {
        let audience = Audience::of(&document.text.name);
        Self::read(document, audience)
    }

    /// An answer about the repository, which is no part of it.
    pub fn of_answer(document: Arc<Document>) -> Self {
        Self::read(document, Audience::Asker)
    }

    fn read(document: Arc<Document>, audience: Audience) -> Self {
        let mut bindings = Bindings::default();
        let mut read_snippet = |token: &Token| match token.kind {
            TokenKind::Fence(Label::Language(language)) if language.family == Family::Program => {
                Some(Snippet::read(&document.text.body, &token.span, language.syntax, &mut bindings))
            }
            _ => None,
        };
        let snippets: Vec<_> = document.tokens.iter().map(&mut read_snippet).collect();
        let mut found = Claims::default();
        for (position, snippet) in snippets.iter().enumerate() {
            let passage = Passage::of(&document, position, snippet.as_ref(), &bindings);
            for check in CHECKS {
                found.start(check.kind, &passage);
                (check.extract)(&passage, &mut found);
            }
        }
        let (mut claims, shown) = found.finish();
        claims.retain(|claim| !document.slice(&claim.span).trim().is_empty());
        claims.sort_by_key(|claim| claim.span.start);
        Self { document, audience, claims, shown, names: OnceLock::new() }
    }

    /// Where it lies in the repository. An answer is read from the root.
    pub fn path(&self) -> &str {
        if self.audience == Audience::Asker { "" } else { &self.document.text.name }
    }

    /// The claims that its author makes, as opposed to a generator.
    pub fn authored_claims(&self) -> impl Iterator<Item = &Claim> {
        let origin = |claim: &Claim| self.document.blocks[self.document.tokens[claim.token].block].origin;
        self.claims.iter().filter(move |claim| origin(claim) == Origin::Author)
    }

    /// Whether its code or its headings have this name, in any convention.
    pub(super) fn names(&self, name: &str) -> bool {
        let read = || {
            let is_name = |token: &&Token| match token.kind {
                TokenKind::Text => self.document.blocks[token.block].kind == BlockKind::Heading,
                kind => !matches!(kind, TokenKind::Target),
            };
            let texts = self.document.tokens.iter().filter(is_name).map(|token| &token.span);
            let mut names = FxHashSet::default();
            for span in texts.chain(self.claims.iter().map(|claim| &claim.span)) {
                lexer::words(self.document.slice(span), Syntax::Plain, |word| _ = names.insert(Key::of(word.text)));
            }
            names
        };
        self.names.get_or_init(read).contains(&Key::of(name))
    }
}
