//! One claim, with all that its check may consult.

use std::sync::OnceLock;

use super::anchors::Anchors;
use super::past::Past;
use crate::claims::{Claim, Doc, Genre, Stance, Subject};
use crate::evidence::Evidence;
use crate::text::path::{ancestors, parent};
use crate::text::word::{Key, is_compound};

/// Enough to tell what a doc is about, and it keeps a huge one from costing quadratic time.
const MAX_TALLIED: usize = 2000;

/// A doc, as read at one place in the tree.
pub struct Reading<'a> {
    pub doc: &'a Doc,
    pub claims: &'a [Claim],
    /// Where its relative paths start from. For the base of a change this is where the doc was then.
    pub path: &'a str,
    pub genre: Genre,
    /// Whether most of its paths are this repository's, once a check has needed to know.
    pub is_about_the_tree: OnceLock<bool>,
    /// The same for its names.
    is_about_the_source: OnceLock<bool>,
}

impl<'a> Reading<'a> {
    pub fn new(doc: &'a Doc, claims: &'a [Claim], path: &'a str, genre: Genre) -> Self {
        Self { doc, claims, path, genre, is_about_the_tree: OnceLock::new(), is_about_the_source: OnceLock::new() }
    }
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub claim: &'a Claim,
    pub reading: &'a Reading<'a>,
    pub evidence: &'a Evidence,
    pub past: Past<'a>,
    pub anchors: &'a Anchors,
}

impl<'a> Case<'a> {
    /// The reference as written.
    pub fn text(&self) -> &'a str {
        &self.reading.doc.text.body[self.claim.span.clone()]
    }

    pub fn genre(&self) -> Genre {
        self.reading.genre
    }

    pub fn folder(&self) -> &'a str {
        parent(self.reading.path)
    }

    /// The doc's folder and those above it, from which a reader would try a relative path.
    pub fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        ancestors(self.reading.path)
    }

    pub fn is_in_change(&self) -> bool {
        matches!(self.past, Past::Change(_))
    }

    /// Of the words that `pick` finds in the doc's claims, how many the source has and how many it lacks.
    pub fn tally(&self, pick: impl Fn(&'a Subject) -> Option<&'a str>) -> (usize, usize) {
        let mut words: Vec<_> = self
            .reading
            .claims
            .iter()
            .take(MAX_TALLIED)
            .filter_map(|claim| pick(&claim.subject))
            .map(Key::of)
            .collect();
        words.sort_unstable();
        words.dedup();
        let known = words.iter().filter(|&&word| !self.evidence.vocabulary.usages(word).is_empty()).count();
        (known, words.len() - known)
    }

    /// A doc most of whose names are not here describes something else, so a match with it is chance.
    pub fn is_about_the_source(&self) -> bool {
        *self.reading.is_about_the_source.get_or_init(|| {
            let is_name = |subject: &&Subject| matches!(subject, Subject::Symbol(_) | Subject::Key(_));
            let (known, unknown) =
                self.tally(|subject| Some(subject).filter(is_name)?.word().filter(|word| is_compound(word)));
            self.genre() == Genre::Answer || !self.evidence.vocabulary.is_whole() || unknown <= known + 8
        })
    }

    pub fn is_asserted(&self) -> bool {
        self.claim.stance == Stance::Asserted
    }

    /// Whether the text is for people who have this repository before them, so that an unknown name is a mistake.
    pub fn is_for_insiders(&self) -> bool {
        self.genre() >= Genre::Handbook
    }

    /// The reference with its last `old` replaced.
    pub fn rewritten(&self, old: &str, new: &str) -> Option<String> {
        let (before, after) = self.text().rsplit_once(old)?;
        Some(format!("{before}{new}{after}"))
    }
}
