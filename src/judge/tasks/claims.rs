//! Asking a model which claims a text makes.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Task, batches, in_range, lines_of};
use crate::judge::caller::Caller;
use crate::judge::reading::quote;
use crate::judge::reading::words::words;
use crate::runtime::Band;
use crate::text::{Span, Text, one_line};

const TEMPLATE: &str = include_str!("prompts/claims.jinja");
pub(super) const ANCHORS: &str = include_str!("prompts/claims.anchors.yaml");

const SENTENCES_A_CALL: usize = 60;
/// Words that may fall between two claims of a sentence without a loss.
const JOINING_WORDS: [&str; 6] = ["also", "and", "but", "plus", "then", "while"];

#[derive(Deserialize, JsonSchema)]
pub(super) struct Reply {
    claims: Vec<String>,
    confidence: f64,
}

pub struct Picks {
    /// The claims that the text really makes.
    found: Vec<Span>,
    /// Those that it does not, in the model's words.
    pub invented: Vec<String>,
    pub confidence: f64,
}

/// On a retry the model is shown what was rejected, and why.
pub fn pick(caller: &Caller, text: &Text, sentences: &[Span]) -> Result<Picks> {
    let task = Task::<Reply>::new(caller, TEMPLATE, ANCHORS)?;
    let mut picks = Picks { found: Vec::new(), invented: Vec::new(), confidence: 1.0 };
    for batch in batches(caller, sentences, SENTENCES_A_CALL) {
        let mut input = json!({"sentences": lines_of(text, batch)});
        if let Some(rejection) = caller.step.rejection() {
            input["rejected_because"] = rejection.reason.as_str().into();
        }
        let asked = task.ask(&input)?;
        let confidence = in_range(asked.reply.confidence)?;
        let (invented_before, mut cursor) = (picks.invented.len(), 0);
        for claim in &asked.reply.claims {
            // Claims come in reading order, so a phrase that recurs is looked for onwards first.
            let mut onwards = (cursor..batch.len()).chain(0..cursor);
            match onwards.find_map(|at| Some((at, quote::find(&text.body, batch[at].clone(), claim)?))) {
                Some((at, span)) => {
                    cursor = at;
                    picks.found.push(span);
                }
                None => picks.invented.push(one_line(claim)),
            }
        }
        if picks.invented.len() == invented_before && Band::of(confidence) != Band::Low {
            asked.keep();
        }
        picks.confidence = picks.confidence.min(confidence);
    }
    picks.found.sort_by_key(|span| (span.start, span.end));
    picks.found.dedup();
    Ok(picks)
}

impl Picks {
    /// What to judge. A model can split a sentence, and add one that the rules took for no statement, but drop nothing.
    pub fn refine(&self, body: &str, sentences: &[Span], statements: &[Span]) -> Vec<Span> {
        let mut claims = Vec::new();
        for sentence in sentences {
            let from = |offset| self.found.partition_point(|pick| pick.start < offset);
            let own = &self.found[from(sentence.start)..from(sentence.end)];
            let is_statement = statements.binary_search_by_key(&sentence.start, |span| span.start).is_ok();
            if own.len() > 1 && leave_nothing_out(body, sentence, own) {
                claims.extend_from_slice(own);
            } else if is_statement || !own.is_empty() {
                claims.push(sentence.clone());
            }
        }
        claims
    }
}

fn leave_nothing_out(body: &str, sentence: &Span, picks: &[Span]) -> bool {
    let starts = std::iter::once(sentence.start).chain(picks.iter().map(|pick| pick.end));
    let ends = picks.iter().map(|pick| pick.start).chain([sentence.end]);
    let only_joins = |gap: &str| words(gap).iter().all(|word| JOINING_WORDS.contains(&&*word.written.to_lowercase()));
    starts.zip(ends).all(|(start, end)| body.get(start..end).is_some_and(only_joins))
}
