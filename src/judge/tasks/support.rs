//! Asking whether evidence bears out each claim, and checking the quotes that come back.

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::evidence::Evidence;
use super::{Task, batches, in_range, lines_of};
use crate::judge::caller::Caller;
use crate::judge::reading::index::Index;
use crate::judge::reading::words::words_of_each;
use crate::judge::ruling::{Passage, Ruling};
use crate::text::{Span, Text, one_line};

const TEMPLATE: &str = include_str!("prompts/support.jinja");
pub(super) const ANCHORS: &str = include_str!("prompts/support.anchors.yaml");

const CLAIMS_A_CALL: usize = 16;
/// How many claims of the call before are repeated, so that "it" still has a meaning.
const EARLIER_CLAIMS: usize = 2;
/// A claim that the model does not call supported scores no more, whatever number it gives.
const UNSUPPORTED_CEILING: f64 = 0.4;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Reply {
    verdicts: Vec<Answer>,
}

// The reason and the quotes come first, so that the model has written them when it decides.
#[derive(Deserialize, JsonSchema)]
struct Answer {
    id: usize,
    reason: String,
    quotes: Vec<String>,
    verdict: Verdict,
    score: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Supported,
    Contradicted,
    Unsupported,
    Unverifiable,
}

/// A verdict after its quotes were checked.
pub(super) struct Decision {
    pub verdict: Verdict,
    pub ruling: Ruling,
    /// Whether the model saw all the evidence, so that its silence means something.
    pub saw_everything: bool,
}

pub fn against_sources(caller: &Caller, text: &Text, claims: &[Span], sources: &[Text]) -> Result<Vec<Ruling>> {
    let decisions = decide(&Task::new(caller, TEMPLATE, ANCHORS)?, text, claims, sources)?;
    if decisions.iter().any(|decision| !decision.saw_everything) {
        caller.step.notice("the sources are too long for the model; it read the passages nearest to each claim");
    }
    Ok(decisions.into_iter().map(|decision| decision.ruling).collect())
}

pub(super) fn decide(task: &Task<Reply>, text: &Text, claims: &[Span], sources: &[Text]) -> Result<Vec<Decision>> {
    let worded = words_of_each(&text.body, claims);
    let index = Index::new(sources, &worded);
    let mut decisions = Vec::new();
    for batch in batches(task.caller, claims, CLAIMS_A_CALL) {
        let done = decisions.len();
        task.caller.step.progress("claims", done, claims.len());
        let worded = &worded[done..done + batch.len()];
        let numbered = lines_of(text, batch).into_iter().zip(1..).map(|(claim, id)| json!({"id": id, "claim": claim}));
        let mut input = json!({
            "evidence": [],
            "earlier": lines_of(text, &claims[done.saturating_sub(EARLIER_CLAIMS)..done]),
            "claims": numbered.collect::<Vec<_>>(),
        });
        let room = task.room(&input)?;
        let whole = Evidence::whole(sources, room);
        let saw_everything = whole.is_some();
        let evidence = whole.unwrap_or_else(|| Evidence::nearest(&index, worded, room));
        input["evidence"] = evidence.to_json();

        let mut asked = task.ask(&input)?;
        let answers = &mut asked.reply.verdicts;
        answers.sort_by_key(|answer| answer.id);
        let is_complete = answers.iter().map(|answer| answer.id).eq(1..=batch.len());
        ensure!(is_complete, "the reply is malformed: it does not have exactly one verdict for each claim");
        let mut is_sound = true;
        for ((answer, span), claim) in answers.iter().zip(batch).zip(worded) {
            let (verdict, ruling) = answer.checked(span.clone(), &evidence)?;
            is_sound &= verdict == answer.verdict;
            let by_words = || index.nearest(claim, 1).pop().map(|passage| Passage::new(index.locate(passage)));
            let ruling = Ruling { nearest: ruling.nearest.or_else(by_words), ..ruling };
            decisions.push(Decision { verdict, ruling, saw_everything });
        }
        if is_sound {
            asked.keep();
        }
    }
    Ok(decisions)
}

impl Answer {
    /// A verdict that needs evidence and quotes none that is real counts as "unsupported".
    fn checked(&self, span: Span, evidence: &Evidence) -> Result<(Verdict, Ruling)> {
        let score = in_range(self.score)?;
        let (quoted, reason) = (evidence.check(&self.quotes), one_line(&self.reason));
        let (verdict, score, reason) = match (self.verdict, &quoted) {
            (Verdict::Supported, Ok(_)) => (Verdict::Supported, score, reason),
            (Verdict::Supported, Err(fault)) => {
                (Verdict::Unsupported, 0.0, format!("the model calls it supported, but {fault}"))
            }
            (Verdict::Contradicted, Err(_)) => (Verdict::Unsupported, score.min(UNSUPPORTED_CEILING), reason),
            (verdict, _) => (verdict, score.min(UNSUPPORTED_CEILING), reason),
        };
        Ok((verdict, Ruling { span, score, reason, nearest: quoted.ok() }))
    }
}
