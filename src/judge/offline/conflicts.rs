//! The small edits that make a well-aligned sentence false: a number, a name, an opposite, a negation, a swap.

use super::{Alignment, is_in, is_same};
use crate::judge::reading::words::{Kind, Word};

/// How many telling words on each side make a word's context.
const CONTEXT_WORDS: usize = 4;
/// The agreement of contexts from which two words stand in the same place: one next neighbour, or several further off.
const SAME_PLACE: f64 = 1.0;
const NEGATING_PREFIXES: [&str; 7] = ["un", "in", "im", "il", "ir", "non", "dis"];

pub struct Conflict {
    pub reason: String,
    pub passage: Option<usize>,
}

/// A word of the evidence, and how well its context agrees with that of a word of the claim.
struct Place<'a> {
    passage: usize,
    words: &'a [Word<'a>],
    at: usize,
    fit: f64,
}

impl Alignment<'_> {
    pub fn conflict(&self) -> Option<Conflict> {
        let first = |check: fn(&Self, usize) -> Option<Conflict>| (0..self.claim.len()).find_map(|at| check(self, at));
        first(Self::replaced)
            .or_else(|| first(Self::invented))
            .or_else(|| first(Self::negated))
            .or_else(|| first(Self::reversed))
    }

    /// A number or a name that no source has.
    fn invented(&self, at: usize) -> Option<Conflict> {
        let word = &self.claim[at];
        // In "two plans, Basic and Team" the writer did the counting.
        let counts_a_list = || word.key.len() == 1 && self.claim[at..].iter().any(|later| later.key == "and");
        let what = match word.kind {
            Kind::Number if word.written.len() > 1 && counts_a_list() => return None,
            Kind::Number => "number",
            Kind::Name => "name",
            _ => return None,
        };
        (self.credit(at) == 0.0).then(|| Conflict {
            reason: format!("the {what} \"{}\" is not in the sources", word.written),
            passage: self.passages.first().map(|(number, _)| *number),
        })
    }

    /// In this word's place the evidence has one that excludes it, and nowhere does the word itself fit as well.
    fn replaced(&self, at: usize) -> Option<Conflict> {
        let word = &self.claim[at];
        let rival = self.best_place(at, |other| are_rivals(word, other)).filter(|rival| rival.fit >= SAME_PLACE)?;
        let other = &rival.words[rival.at];
        let is_displaced = if !self.is_near(word) {
            !is_in(other, self.claim)
        } else {
            // The evidence has both, so the words around them must side with the rival wherever this one stands.
            let theirs = self.shared_in_clause(at, &rival);
            let loses = |own: &Place| {
                let ours = self.shared_in_clause(at, own);
                own.fit < rival.fit && ours.len() < theirs.len() && ours.iter().all(|shared| theirs.contains(shared))
            };
            let own = self.places(at, |other| is_same(word, other));
            let is_beside = self.claim.iter().any(|ours| ours.clause == word.clause && is_same(ours, other));
            let is_firm = word.kind != Kind::Name || rival.fit >= 1.5 * SAME_PLACE;
            !own.is_empty() && own.iter().all(loses) && is_firm && !is_beside && !are_listed(rival.words, word, other)
        };
        (is_displaced && !self.restates_by_opposite(at)).then(|| Conflict {
            reason: format!("the source has \"{}\" where the sentence has \"{}\"", other.written, word.written),
            passage: Some(rival.passage),
        })
    }

    /// "Not required" restates "optional".
    pub(super) fn restates_by_opposite(&self, at: usize) -> bool {
        let word = &self.claim[at];
        let rival = self.best_place(at, |other| word.kind == Kind::Content && are_rivals(word, other));
        rival.is_some_and(|rival| rival.fit > 0.0 && is_negated(self.claim, at) != is_negated(rival.words, rival.at))
    }

    /// The other words of `claim[at]`'s clause that the clause of `place` has too.
    fn shared_in_clause(&self, at: usize, place: &Place) -> Vec<usize> {
        let clause = || place.words.iter().filter(|word| word.clause == place.words[place.at].clause);
        let is_shared = |word: &Word| {
            word.clause == self.claim[at].clause && word.is_telling() && clause().any(|other| is_same(word, other))
        };
        (0..self.claim.len()).filter(|&other| other != at && is_shared(&self.claim[other])).collect()
    }

    /// One side negates a word that the other affirms.
    fn negated(&self, at: usize) -> Option<Conflict> {
        let word = &self.claim[at];
        let place = self.best_place(at, |other| word.is_telling() && is_same(word, other))?;
        // A word such as "failed" restates no negation when both sides have it.
        let is_affirmed = |words: &[Word], at: usize, other_side: &[Word]| {
            let negates = |word: &Word| word.kind == Kind::Negator || (word.is_negative && !is_in(word, other_side));
            !words.iter().any(|word| word.clause.abs_diff(words[at].clause) <= 1 && negates(word))
        };
        let reason = if place.fit < SAME_PLACE {
            return None;
        } else if is_negated(self.claim, at) && is_affirmed(place.words, place.at, self.claim) {
            format!("it negates \"{}\", and the source does not", word.written)
        } else if is_negated(place.words, place.at) && is_affirmed(self.claim, at, place.words) {
            format!("the source negates \"{}\", and the sentence does not", word.written)
        } else {
            return None;
        };
        Some(Conflict { reason, passage: Some(place.passage) })
    }

    /// "A calls B" against "B calls A".
    fn reversed(&self, at: usize) -> Option<Conflict> {
        let (before, after) = names_around(self.claim, at)?;
        let place = self.best_place(at, |other| is_same(&self.claim[at], other))?;
        let (first, second) = names_around(place.words, place.at)?;
        (before.key != after.key && first.key == after.key && second.key == before.key).then(|| Conflict {
            reason: format!("the source has \"{}\" and \"{}\" the other way round", before.written, after.written),
            passage: Some(place.passage),
        })
    }

    /// The first of those places whose context is most like that of `claim[at]`.
    fn best_place(&self, at: usize, wanted: impl Fn(&Word) -> bool) -> Option<Place<'_>> {
        self.places(at, wanted).into_iter().rev().max_by(|a, b| a.fit.total_cmp(&b.fit))
    }

    fn places(&self, at: usize, wanted: impl Fn(&Word) -> bool) -> Vec<Place<'_>> {
        let ours = context(self.claim, at);
        let mut places = Vec::new();
        for (passage, words) in &self.passages {
            let found = (0..words.len()).filter(|&at| wanted(&words[at]));
            places.extend(found.map(|at| Place { passage: *passage, words, at, fit: fit(&ours, &context(words, at)) }));
        }
        places
    }
}

/// The telling words on both sides, each weighted by its closeness.
fn context<'a>(words: &'a [Word<'a>], at: usize) -> Vec<(&'a Word<'a>, f64)> {
    let side = |side: &mut dyn Iterator<Item = &'a Word<'a>>| -> Vec<_> {
        let telling = side.filter(|word| word.is_telling() && word.kind != Kind::Part).take(CONTEXT_WORDS);
        telling.zip(1..).map(|(word, distance)| (word, 1.0 / f64::from(distance))).collect()
    };
    [side(&mut words[..at].iter().rev()), side(&mut words[at + 1..].iter())].concat()
}

fn fit(ours: &[(&Word, f64)], theirs: &[(&Word, f64)]) -> f64 {
    let closeness = |word| theirs.iter().filter(|(other, _)| is_same(word, other)).map(|o| o.1).fold(0.0, f64::max);
    ours.iter().map(|&(word, weight)| (weight * closeness(word)).sqrt()).sum()
}

fn are_rivals(word: &Word, other: &Word) -> bool {
    let negates = |a: &Word, b: &Word| {
        b.key.len() > 3 && a.key.strip_suffix(&b.key).is_some_and(|prefix| NEGATING_PREFIXES.contains(&prefix))
    };
    let is_count = |word: &Word| word.kind == Kind::Number || word.key == "1";
    // At the start of a sentence a capital proves nothing, but the lexicon has the common words.
    let may_be_name = |word: &Word| {
        let is_inflected = ["ed", "ing", "ly"].iter().any(|ending| word.written.ends_with(ending));
        let is_capitalised = word.written.starts_with(char::is_uppercase) && word.written.len() > 2;
        word.kind == Kind::Name
            || (word.kind == Kind::Content && is_capitalised && word.subject.is_none() && !is_inflected)
    };
    !is_same(word, other)
        && ((word.kind == Kind::Number && is_count(other))
            || (may_be_name(word) && may_be_name(other))
            || (word.subject.is_some() && word.subject == other.subject)
            || negates(word, other)
            || negates(other, word))
}

/// Whether only "and", "or" and commas stand between the two.
fn are_listed(words: &[Word], a: &Word, b: &Word) -> bool {
    let members = words.split(|word| !(matches!(&*word.key, "and" | "or") || is_same(word, a) || are_rivals(a, word)));
    members.into_iter().any(|list| is_in(a, list) && is_in(b, list))
}

/// Whether this is the first word of substance after a negator in its clause.
fn is_negated(words: &[Word], at: usize) -> bool {
    let before = words[..at].iter().rev().take_while(|word| word.clause == words[at].clause);
    let mut reach = before.take_while(|word| matches!(word.kind, Kind::Function | Kind::Negator | Kind::Light));
    // "Not only" affirms.
    reach
        .find(|word| word.kind == Kind::Negator || matches!(&*word.key, "onli" | "just"))
        .is_some_and(|w| w.is_negative)
}

/// The names on both sides of a word, with nothing but articles between.
fn names_around<'a>(words: &'a [Word<'a>], at: usize) -> Option<(&'a Word<'a>, &'a Word<'a>)> {
    let counts = |word: &&Word| word.kind != Kind::Part && !matches!(&*word.key, "a" | "an" | "the");
    let is_name = |word: &&Word| word.kind == Kind::Name || word.written.starts_with(char::is_uppercase);
    let before = words[..at].iter().rev().find(counts).filter(is_name)?;
    let after = words[at + 1..].iter().find(counts).filter(is_name)?;
    matches!(words[at].kind, Kind::Content | Kind::Light).then_some((before, after))
}
