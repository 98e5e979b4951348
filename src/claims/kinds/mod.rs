//! One file for each kind of reference, and the list that runs them over a doc.

mod commit;
mod flag;
mod import;
mod include;
mod key;
mod link;
mod path;
mod script;
mod symbol;
mod tree;
mod variable;

use super::claim::{Claim, Site, Subject};
use super::code::{self, Scope, Snippet};
use super::doc::{BlockKind, Doc, Mark, MarkKind};
use super::shell::{self, Command};
use super::stance::Stance;
use crate::text::Span;

/// In this order: where two kinds claim the same text, the first keeps it.
const KINDS: &[fn(&Passage, &mut Found)] = &[
    link::find,
    include::find,
    script::find,
    flag::find,
    import::find,
    tree::find,
    commit::find,
    path::find,
    variable::find,
    symbol::find,
    key::find,
];

/// A code span, a fence, a link's target or a run of prose, read once for every kind.
struct Passage<'a> {
    doc: &'a Doc,
    body: &'a str,
    kind: &'a MarkKind,
    span: Span,
    text: &'a str,
    commands: Vec<Command<'a>>,
    snippet: Option<&'a Snippet<'a>>,
    scope: &'a Scope<'a>,
}

impl Passage<'_> {
    fn language(&self) -> Option<&str> {
        if let MarkKind::Fence(language) = self.kind { Some(language) } else { None }
    }

    fn is_code_span(&self) -> bool {
        *self.kind == MarkKind::Code
    }

    /// The place in the doc of a slice of its body.
    fn span_of(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr() - self.body.as_ptr().addr();
        start..start + slice.len()
    }

    /// The words of running prose that hold `sign`, without the punctuation around them.
    fn prose_words(&self, sign: char) -> impl Iterator<Item = &str> {
        let prose = if *self.kind == MarkKind::Prose && self.text.contains(sign) { self.text } else { "" };
        let words = prose.split_whitespace().filter(move |word| word.contains(sign));
        words.map(|word| word.trim_start_matches(['(', '"', '\'']).trim_end_matches(['.', ',', ':', ';', '"', '\'']))
    }

    /// The word of prose before a code span, and the one after it.
    fn neighbours(&self) -> [&str; 2] {
        let is_filler = |c: char| matches!(c, '`' | '*' | ' ' | '\n' | '\r' | '[');
        let is_boundary = |c: char| !c.is_alphabetic();
        // The bound keeps an endless run of backticks from costing quadratic time.
        let from = self.body.floor_char_boundary(self.span.start.saturating_sub(64));
        let to = self.body.floor_char_boundary(self.span.end + 64);
        let before = self.body[from..self.span.start].trim_end_matches(is_filler).rsplit(is_boundary).next();
        let after = self.body[self.span.end..to].trim_start_matches(is_filler).split(is_boundary).next();
        [before, after].map(Option::unwrap_or_default)
    }
}

/// The claims of one passage.
#[derive(Default)]
struct Found {
    claims: std::collections::BTreeMap<usize, (Span, Subject, Stance)>,
}

impl Found {
    fn add(&mut self, span: Span, subject: Subject) {
        self.add_as(Stance::Asserted, span, subject);
    }

    fn add_as(&mut self, stance: Stance, span: Span, subject: Subject) {
        let is_taken = self.claims.range(..span.end).next_back().is_some_and(|(_, (taken, ..))| taken.end > span.start);
        if !is_taken && !span.is_empty() {
            self.claims.insert(span.start, (span, subject, stance));
        }
    }
}

/// Every reference in a doc, in reading order.
pub fn references(doc: &Doc) -> Vec<Claim> {
    let mut claims = Vec::new();
    each_passage(doc, |mark, found| {
        let site = match mark.kind {
            MarkKind::Code | MarkKind::Target => Site::Span,
            MarkKind::Fence(_) => Site::Fence,
            MarkKind::Prose => Site::Prose,
        };
        for (span, subject, own_stance) in found.claims.into_values() {
            let stance = own_stance.max(stance_around(doc, mark, &span));
            claims.push(Claim { exempt: doc.is_exempt(span.start), span, subject, site, stance });
        }
    });
    claims.sort_by_key(|claim| claim.span.start);
    claims
}

/// What a doc refers to, whatever it says of it. This spares reading the sentences.
pub fn subjects(doc: &Doc) -> Vec<Subject> {
    let mut subjects = Vec::new();
    each_passage(doc, |_, found| subjects.extend(found.claims.into_values().map(|(_, subject, _)| subject)));
    subjects
}

fn each_passage(doc: &Doc, mut visit: impl FnMut(&Mark, Found)) {
    let body = doc.text.body.as_str();
    let mut scope = Scope::default();
    let mut read_snippet = |mark: &Mark| match &mark.kind {
        MarkKind::Fence(language) => Some(Snippet::read(body, &mark.span, code::syntax_of(language)?, &mut scope)),
        _ => None,
    };
    let snippets: Vec<_> = doc.marks.iter().map(&mut read_snippet).collect();
    for (mark, snippet) in doc.marks.iter().zip(&snippets) {
        let text = &body[mark.span.clone()];
        let holds_commands = match &mark.kind {
            MarkKind::Code => text.contains(' '),
            MarkKind::Fence(language) => is_shell(language) || language.is_empty(),
            _ => false,
        };
        let commands = if holds_commands { shell::commands(body, &mark.span) } else { Vec::new() };
        let (kind, span, snippet) = (&mark.kind, mark.span.clone(), snippet.as_ref());
        let passage = Passage { doc, body, kind, span, text, commands, snippet, scope: &scope };
        let mut found = Found::default();
        KINDS.iter().for_each(|find| find(&passage, &mut found));
        found.claims.retain(|_, (span, ..)| !body[span.clone()].trim().is_empty());
        visit(mark, found);
    }
}

fn is_shell(language: &str) -> bool {
    matches!(language, "sh" | "bash" | "shell" | "zsh" | "fish" | "console" | "terminal" | "shellsession")
}

fn stance_around(doc: &Doc, mark: &Mark, span: &Span) -> Stance {
    let Some(position) = mark.block else { return Stance::Asserted };
    let (body, block) = (&doc.text.body, &doc.blocks[position]);
    let own = if block.kind == BlockKind::Code { Stance::Asserted } else { Stance::of(body, &block.span, span) };
    let earlier = doc.blocks[..position].iter().rev();
    let lead_in = match block.kind {
        BlockKind::Code => earlier.clone().next().filter(|above| above.kind != BlockKind::Code),
        BlockKind::Item | BlockKind::Row => earlier.take(64).find(|above| above.kind != block.kind),
        _ => None,
    };
    let introduced = lead_in
        .map(|above| &body[above.span.clone()])
        .filter(|text| block.kind == BlockKind::Code || text.trim_end_matches(['*', '\n', '\r']).ends_with(':'))
        .map_or(Stance::Asserted, Stance::of_lead_in);
    own.max(introduced).max(block.section)
}
