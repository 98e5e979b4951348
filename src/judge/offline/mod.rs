//! The judge that needs no model: it aligns a sentence with its evidence, and looks for what was added or changed.

mod conflicts;
#[cfg(test)]
mod tests;

use super::reading::index::Index;
use super::reading::words::{Kind, Word, words, words_of_each};
use super::ruling::{Passage, Ruling, calibrated};
use crate::text::{Span, Text};

/// How many passages a sentence may draw on.
const NEAREST: usize = 5;
/// The share of a sentence's content that the evidence must have. The rest is left to paraphrase.
const ENOUGH_SHARED: f64 = 0.7;
/// What a word earns when the sources have it, but away from the rest of the sentence.
const ELSEWHERE_CREDIT: f64 = 0.6;
/// So many new words in a row are a new statement, however long the sentence around them.
const NEW_STATEMENT_WORDS: usize = 4;
/// The part of its score that a sentence keeps when it conflicts with its evidence.
const CONFLICT_FACTOR: f64 = 0.3;

pub fn judge(text: &Text, sentences: &[Span], sources: &[Text]) -> Vec<Ruling> {
    let claims = words_of_each(&text.body, sentences);
    let index = Index::new(sources, &claims);
    sentences.iter().zip(&claims).map(|(span, claim)| Alignment::new(claim, &index).ruling(span.clone())).collect()
}

/// A sentence beside the passages that it most likely restates.
pub struct Alignment<'a> {
    claim: &'a [Word<'a>],
    index: &'a Index<'a>,
    /// The nearest passages, best first, and then their neighbours.
    passages: Vec<(usize, Vec<Word<'a>>)>,
}

impl<'a> Alignment<'a> {
    pub fn new(claim: &'a [Word<'a>], index: &'a Index<'a>) -> Self {
        let mut numbers = index.nearest(claim, NEAREST);
        for neighbour in numbers.clone().into_iter().flat_map(|passage| index.around(passage)) {
            if !numbers.contains(&neighbour) {
                numbers.push(neighbour);
            }
        }
        Self { claim, index, passages: numbers.into_iter().map(|number| (number, words(index.text(number)))).collect() }
    }

    pub fn ruling(&self, span: Span) -> Ruling {
        let credits: Vec<(&Word, f64)> = self
            .claim
            .iter()
            .zip(0..)
            .filter(|(word, _)| weight(word) > 0.0)
            .map(|(w, at)| (w, self.credit(at)))
            .collect();
        let total: f64 = credits.iter().map(|(word, _)| weight(word)).sum();
        let earned: f64 = credits.iter().map(|(word, credit)| weight(word) * credit).sum();
        let mut shared = if total > 0.0 { earned / total } else { 0.0 };
        let content: Vec<_> = credits.iter().filter(|(word, _)| word.kind != Kind::Light).collect();
        if content.split(|(_, credit)| *credit > 0.0).any(|run| run.len() >= NEW_STATEMENT_WORDS) {
            shared = shared.min(ENOUGH_SHARED * 0.9);
        }
        let score = calibrated(shared, ENOUGH_SHARED);
        let nearest = self.passages.first().map(|(number, _)| *number);
        // A sentence that is mostly new has no counterpart to conflict with.
        let (score, reason, nearest) = match self.conflict().filter(|_| shared >= ENOUGH_SHARED / 2.0) {
            Some(conflict) => (calibrated(shared * CONFLICT_FACTOR, ENOUGH_SHARED), conflict.reason, conflict.passage),
            None => (score, explain(&credits), nearest),
        };
        Ruling { span, score, reason, nearest: nearest.map(|number| Passage::new(self.index.locate(number))) }
    }

    fn is_near(&self, word: &Word) -> bool {
        self.passages.iter().any(|(_, passage)| is_in(word, passage))
    }

    fn credit(&self, at: usize) -> f64 {
        let word = &self.claim[at];
        if self.is_near(word) || self.restates_by_opposite(at) {
            1.0
        } else if self.index.holds(word) {
            ELSEWHERE_CREDIT
        } else {
            0.0
        }
    }
}

fn weight(word: &Word) -> f64 {
    match word.kind {
        Kind::Function | Kind::Negator | Kind::Part => 0.0,
        Kind::Light => 0.25,
        // What writers say of themselves is not in a source that never says "I".
        Kind::Content if word.key == "i" => 2.0,
        Kind::Content | Kind::Number | Kind::Name => 1.0,
    }
}

/// Whether the passage has the word, a word of its family, its halves or the words that it abbreviates.
fn is_in(word: &Word, passage: &[Word]) -> bool {
    let joined = |pair: &[Word]| word.written.eq_ignore_ascii_case(&[pair[0].written, pair[1].written].concat());
    let spells_out = |run: &[Word]| {
        run.iter().zip(word.written.chars()).all(|(long, c)| long.written.starts_with([c, c.to_ascii_lowercase()]))
    };
    let is_acronym = word.written.len() > 1 && word.written.bytes().all(|byte| byte.is_ascii_uppercase());
    passage.iter().any(|other| is_same(word, other))
        || (word.kind != Kind::Number && passage.windows(2).any(joined))
        || (is_acronym && passage.windows(word.written.len()).any(spells_out))
}

/// Stemming leaves `Canada` and `Canadian` apart; they differ only at the end.
fn is_same(a: &Word, b: &Word) -> bool {
    let is_plain = |word: &Word| word.written.chars().skip(1).all(char::is_lowercase) && word.kind != Kind::Number;
    let common = a.key.bytes().zip(b.key.bytes()).take_while(|(a, b)| a == b).count();
    let is_kin = common >= 5.max(a.key.len().min(b.key.len()).saturating_sub(1)) && is_plain(a) && is_plain(b);
    a.key == b.key || (is_kin && (a.subject.is_none() || a.subject != b.subject))
}

fn explain(credits: &[(&Word, f64)]) -> String {
    let listed = |credit: f64| {
        let mut found: Vec<String> = Vec::new();
        for (word, _) in credits.iter().filter(|(word, earned)| *earned == credit && word.kind != Kind::Light) {
            let quoted = format!("\"{}\"", word.written);
            if !found.contains(&quoted) && found.len() < 6 {
                found.push(quoted);
            }
        }
        Some(found.join(", ")).filter(|list| !list.is_empty())
    };
    match (listed(0.0), listed(ELSEWHERE_CREDIT)) {
        (Some(new), _) => format!("the sources say nothing of {new}"),
        (None, Some(far)) => format!("the sources mention {far} only in another context"),
        _ if credits.is_empty() || credits.iter().any(|(_, credit)| *credit == 0.0) => {
            "the sources do not say so".to_owned()
        }
        _ => "the sources say so".to_owned(),
    }
}
