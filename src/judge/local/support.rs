//! Holding each sentence against its nearest passages with the entailment model.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};

use super::entailment::{self, Entailment, Pair};
use super::files::{self, WEIGHTS};
use crate::judge::cache::{Cache, Entry};
use crate::judge::offline::Alignment;
use crate::judge::reading::index::Index;
use crate::judge::reading::words::{Word, words_of_each};
use crate::judge::ruling::{Passage, Ruling, SUPPORTED, calibrated};
use crate::runtime::Step;
use crate::text::{Span, Text, one_line};

/// A sentence of a summary draws on many passages.
const PREMISE_PASSAGES: usize = 20;
/// About what fits the model's 512 tokens beside a sentence.
const PREMISE_BYTES: usize = 1800;
const LIKELIER_THAN_NOT: f64 = 0.5;
/// The model overlooks small edits and additions, so it must be this sure to pass what the offline judge fails.
const SURE: f64 = 0.95;

pub fn judge(
    step: &Step,
    (model, cache): (&str, &Cache),
    text: &Text,
    sentences: &[Span],
    sources: &[Text],
) -> Result<Vec<Ruling>> {
    let claims = words_of_each(&text.body, sentences);
    let index = Index::new(sources, &claims);
    let chosen: Vec<Vec<usize>> = claims.iter().map(|claim| choose(&index, claim)).collect();
    if chosen.iter().any(|passages| passages.len() < index.len()) {
        step.notice("the sources are too long for the local model; it read the passages nearest to each sentence");
    }
    let pair = |(span, passages): (&Span, &Vec<usize>)| Pair {
        passages: passages.iter().map(|&passage| (passage, one_line(index.text(passage)))).collect(),
        hypothesis: one_line(&text.body[span.clone()]),
    };
    let pairs: Vec<Pair> = sentences.iter().zip(&chosen).map(pair).collect();
    let folder = files::folder(step, model)?;
    let answers = weigh(step, &folder, cache, &pairs).with_context(|| format!("the model in {}", folder.display()))?;
    let ruling = |at: usize| {
        let by_words = Alignment::new(&claims[at], &index).ruling(sentences[at].clone());
        let opening = chosen[at].first().map(|&passage| Passage::new(index.locate(passage)));
        let (score, reason) = match answers[at] {
            _ if opening.is_none() => (0.0, "the sources are empty".to_owned()),
            None => (0.0, "it is too long for the model; split it".to_owned()),
            Some(answer) => decide(answer, &by_words),
        };
        Ruling { span: by_words.span, score, reason, nearest: by_words.nearest.or(opening) }
    };
    Ok((0..sentences.len()).map(ruling).collect())
}

fn decide(answer: Entailment, by_words: &Ruling) -> (f64, String) {
    let doubt = (!by_words.holds(SUPPORTED)).then_some(&by_words.reason);
    let cut = if doubt.is_some() { SURE } else { LIKELIER_THAN_NOT };
    let finding = match answer {
        _ if answer.entails >= cut => {
            return (calibrated(answer.entails, cut), "it follows from the sources".to_owned());
        }
        _ if answer.entails >= LIKELIER_THAN_NOT => "the model is not sure of it",
        _ if answer.contradicts >= LIKELIER_THAN_NOT => "the sources contradict it",
        _ => "it does not follow from the sources",
    };
    (calibrated(answer.entails, cut), doubt.map_or(finding.to_owned(), |doubt| format!("{finding}: {doubt}")))
}

/// The nearest passages first. Where few share a word with the claim, their neighbours and the opening fill up.
fn choose(index: &Index, claim: &[Word]) -> Vec<usize> {
    let nearest = index.nearest(claim, PREMISE_PASSAGES);
    let neighbours = nearest.iter().flat_map(|&passage| index.around(passage));
    let (mut chosen, mut bytes) = (Vec::new(), 0);
    for passage in nearest.iter().copied().chain(neighbours).chain(0..index.len().min(PREMISE_PASSAGES)) {
        let fits = chosen.len() < PREMISE_PASSAGES && bytes + index.text(passage).len() <= PREMISE_BYTES;
        if chosen.is_empty() || (fits && !chosen.contains(&passage)) {
            bytes += index.text(passage).len();
            chosen.push(passage);
        }
    }
    chosen
}

/// The model is loaded only if the cache lacks a pair.
fn weigh(step: &Step, folder: &Path, cache: &Cache, pairs: &[Pair]) -> Result<Vec<Option<Entailment>>> {
    let weights = folder.join(WEIGHTS).canonicalize()?;
    let identity = format!("local {} {:?}", weights.display(), weights.metadata()?.modified()?);
    let entry = |pair: &Pair| cache.entry(&[&identity, &pair.premise(PREMISE_PASSAGES), &pair.hypothesis]);
    let entries: Vec<Entry> = pairs.iter().map(entry).collect();
    let mut answers: Vec<Option<Entailment>> = entries.iter().map(Entry::read).collect();
    let missing: Vec<usize> = (0..pairs.len()).filter(|&at| answers[at].is_none()).collect();
    if missing.is_empty() {
        return Ok(answers);
    }
    let asked: Vec<&Pair> = missing.iter().map(|&at| &pairs[at]).collect();
    let done = AtomicUsize::new(0);
    let on_batch = |size| step.progress("sentences", done.fetch_add(size, Ordering::Relaxed) + size, asked.len());
    on_batch(0);
    for (at, answer) in missing.into_iter().zip(entailment::weigh(folder, &asked, on_batch)?) {
        answers[at] = answer.inspect(|answer| entries[at].write(answer));
    }
    Ok(answers)
}
