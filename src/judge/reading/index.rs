//! Finding the passages of the sources that are nearest to a sentence.

use rustc_hash::FxHashMap;

use super::words::{Kind, Word, words};
use crate::text::sentence::sentences;
use crate::text::{Span, Text};

/// The sources, cut into passages of one sentence and numbered in reading order.
pub struct Index<'a> {
    sources: &'a [Text],
    /// For each source, its first passage's number and the spans of its passages.
    passages: Vec<(usize, Vec<Span>)>,
    /// The passages that hold each word. Only the claims' words are kept, so memory stays near the sources' size.
    holders: FxHashMap<String, Vec<u32>>,
    len: usize,
}

impl<'a> Index<'a> {
    pub fn new(sources: &'a [Text], claims: &[Vec<Word>]) -> Self {
        let mut holders: FxHashMap<String, Vec<u32>> =
            claims.iter().flatten().map(|word| (word.key.clone(), Vec::new())).collect();
        let (mut passages, mut len) = (Vec::new(), 0);
        for source in sources {
            let spans = sentences(&source.body, 0..source.body.len());
            // An answer may name the file that it quotes.
            let name = spans.first().map(|_| (len, source.name.as_str()));
            for (passage, text) in name.into_iter().chain((len..).zip(spans.iter().map(|s| &source.body[s.clone()]))) {
                for word in words(text).iter().filter(|word| word.is_telling()) {
                    if let Some(list) = holders.get_mut(&word.key).filter(|list| list.last() != Some(&(passage as u32)))
                    {
                        list.push(passage as u32);
                    }
                }
            }
            let first = len;
            len += spans.len();
            passages.push((first, spans));
        }
        Self { sources, passages, holders, len }
    }

    #[cfg(feature = "local-judge")]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether any passage holds this word of a claim.
    pub fn holds(&self, word: &Word) -> bool {
        self.holders.get(&word.key).is_some_and(|list| !list.is_empty())
    }

    /// Up to `limit` passages that share words with the claim, nearest first.
    ///
    /// A word counts for less once a chosen passage has it, so a claim that joins two passages gets both.
    pub fn nearest(&self, claim: &[Word], limit: usize) -> Vec<usize> {
        let mut terms: Vec<(&str, &[u32], f32)> = Vec::new();
        for word in claim.iter().filter(|word| word.is_telling()) {
            if let Some(list) = self.holders.get(&word.key).filter(|_| terms.iter().all(|term| term.0 != word.key)) {
                let rarity = (1.0 + self.len as f32 / list.len().max(1) as f32).ln();
                let weight = if matches!(word.kind, Kind::Light | Kind::Part) { 0.5 } else { 1.0 };
                terms.push((&word.key, list, rarity * weight));
            }
        }
        let mut scores = vec![0.0_f32; self.len];
        for (_, list, weight) in &terms {
            list.iter().for_each(|&passage| scores[passage as usize] += weight);
        }
        let mut chosen = Vec::new();
        while chosen.len() < limit {
            let best = scores.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1));
            let Some((best, _)) = best.filter(|(_, score)| **score > 0.0) else { break };
            chosen.push(best);
            scores[best] = f32::NEG_INFINITY;
            for (_, list, weight) in terms.iter_mut().filter(|term| term.1.binary_search(&(best as u32)).is_ok()) {
                *weight /= 2.0;
                list.iter().for_each(|&passage| scores[passage as usize] -= *weight);
            }
        }
        chosen
    }

    /// The passage with those before and after it in its source.
    pub fn around(&self, passage: usize) -> Span {
        let (first, spans) = &self.passages[self.source_of(passage)];
        passage.saturating_sub(1).max(*first)..(passage + 2).min(first + spans.len())
    }

    pub fn locate(&self, passage: usize) -> (&'a Text, Span) {
        let source = self.source_of(passage);
        let (first, spans) = &self.passages[source];
        (&self.sources[source], spans[passage - first].clone())
    }

    pub fn text(&self, passage: usize) -> &'a str {
        let (source, span) = self.locate(passage);
        &source.body[span]
    }

    fn source_of(&self, passage: usize) -> usize {
        self.passages.partition_point(|(first, _)| *first <= passage) - 1
    }
}
