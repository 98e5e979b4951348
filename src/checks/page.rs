//! A document with its claims.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::passage::{Claims, Passage, Shown, overlaps};
use super::{CHECKS, Claim, symbol};
use crate::documents::snippet::{Names, Snippet};
use crate::documents::{BlockKind, Document, Origin, Pointer, Style, Token, TokenKind};
use crate::index::Fact;
use crate::index::classify::{Area, Audience};
use crate::languages::Family;
use crate::languages::example::RecentExamples;
use crate::languages::lexer::{self, Syntax};
use crate::text::Text;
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
        Self::of_edited(document, None)
    }

    /// The same from a file's text, be that a doc or source with comments.
    pub fn of_file(text: Text) -> Self {
        Self::of_doc(Arc::new(Document::of_file(text)))
    }

    /// The same for one that is read again and again.
    pub fn of_edited(document: Arc<Document>, recent: Option<&mut RecentExamples>) -> Self {
        let audience = if document.is_source { Audience::Contributors } else { Audience::of(&document.text.name) };
        Self::read_with(document, audience, recent)
    }

    /// An answer about the repository, which is no part of it.
    pub fn of_answer(document: Arc<Document>) -> Self {
        Self::read(document, Audience::Asker)
    }

    pub fn read(document: Arc<Document>, audience: Audience) -> Self {
        Self::read_with(document, audience, None)
    }

    fn read_with(document: Arc<Document>, audience: Audience, mut recent: Option<&mut RecentExamples>) -> Self {
        let (mut names, body) = (Names::default(), &document.text.body);
        let mut read_snippet = |token: &Token| match (token.kind, token.language()) {
            (_, Some(language)) if language.family == Family::Program => {
                Some(Snippet::of_fence(body, &token.span, language, &mut names, recent.as_deref_mut()))
            }
            (TokenKind::Code, _) if body[token.span.clone()].contains(['.', '(']) => {
                Some(Snippet::of_span(body, &token.span, &names))
            }
            _ => None,
        };
        let snippets: Vec<_> = document.tokens.iter().map(&mut read_snippet).collect();
        let mut found = Claims::default();
        let is_read = |token: &Token| !document.is_source || matches!(token.kind, TokenKind::Target(_));
        for (position, snippet) in
            snippets.iter().enumerate().filter(|&(position, _)| is_read(&document.tokens[position]))
        {
            let passage = Passage::of(&document, position, snippet.as_ref(), &names);
            // The label of a link to another site mostly names something there.
            for check in if passage.style == Style::ExternalLabel { &[symbol::MENTIONS] } else { CHECKS } {
                found.start(check.kind, &passage);
                (check.extract)(&passage, &mut found);
            }
        }
        found.shown.names = names.defined.iter().map(|&name| name.to_owned()).collect();
        found.shown.members = names.members.iter().map(|&name| name.to_owned()).collect();
        let (mut claims, shown) = found.finish();
        claims.retain(|claim| !document.slice(&claim.span).trim().is_empty());
        drop_rereadings(&document, &mut claims);
        claims.sort_by_key(|claim| claim.span.start);
        Self { document, audience, claims, shown, names: OnceLock::new() }
    }

    /// Where it lies in the repository. An answer is read from the root.
    pub fn path(&self) -> &str {
        if self.audience == Audience::Asker { "" } else { &self.document.text.name }
    }

    /// The claims that its author makes, as opposed to a generator.
    pub fn authored_claims(&self) -> impl Iterator<Item = &Claim> {
        let origin = |claim: &Claim| self.document.block_of(claim.token).origin;
        self.claims.iter().filter(move |claim| origin(claim) == Origin::Author)
    }

    /// The keys of the facts that its claims depend on.
    pub fn cited_keys(&self, with_generated: bool) -> Vec<u32> {
        let claims: Vec<_> =
            if with_generated { self.claims.iter().collect() } else { self.authored_claims().collect() };
        let mut keys: Vec<_> = claims.iter().flat_map(|claim| self.keys_of(claim)).collect();
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The same for one claim. A guide never means a name of the tests, and links to a file among them only by its path.
    pub fn keys_of<'a>(&self, claim: &'a Claim) -> impl Iterator<Item = u32> + use<'a> {
        let is_guide = self.audience == Audience::Users && Area::of(self.path()) <= Area::Site;
        let is_name = matches!(claim.kind, "symbol" | "argument" | "mention" | "key" | "variable" | "value" | "module");
        let target = self.document.slice(&claim.span).split(['#', '?']).next().unwrap_or_default();
        let leads_elsewhere = claim.kind == "link" && Area::of(target).max(Area::of_folder(target)) < Area::Tests;
        let sees_tests = move |fact| !is_guide || !(is_name || leads_elsewhere && matches!(fact, Fact::File(_)));
        claim.reference.depends_on().into_iter().map(move |fact| fact.cited(sees_tests(fact)))
    }

    /// Whether one of its snippets defines this name for itself.
    pub(super) fn defines(&self, name: &str) -> bool {
        self.shown.names.contains(name)
    }

    /// Whether one of its snippets gives some type a member of this name.
    pub(super) fn adds_member(&self, name: &str) -> bool {
        self.shown.members.contains(name)
    }

    /// Whether its code or its headings have this name, in any convention.
    pub(super) fn names(&self, name: &str) -> bool {
        let read = || {
            let is_name = |token: &&Token| match token.kind {
                TokenKind::Text => self.document.blocks[token.block].kind == BlockKind::Heading,
                kind => !matches!(kind, TokenKind::Target(_)),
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

/// A directive is also text or code to Markdown. What was read in it as that is dropped.
fn drop_rereadings(document: &Document, claims: &mut Vec<Claim>) {
    let is_directive = |claim: &Claim| {
        let token = &document.tokens[claim.token];
        document.blocks[token.block].kind == BlockKind::Definition
            && !matches!(token.kind, TokenKind::Target(Pointer::Definition { .. }))
    };
    let taken: BTreeMap<_, _> =
        claims.iter().filter(|claim| is_directive(claim)).map(|it| (it.span.start, it.span.end)).collect();
    claims.retain(|claim| is_directive(claim) || !overlaps(&taken, &claim.span));
}
