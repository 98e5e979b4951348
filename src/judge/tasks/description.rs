//! A commit message or a pull request's description, against its diff.

use anyhow::Result;

use super::Task;
use super::support::{Decision, Verdict, decide};
use crate::judge::caller::Caller;
use crate::judge::patch::Patch;
use crate::judge::ruling::Ruling;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::{Span, Text};

pub const UNSUPPORTED_DESCRIPTION: Rule = Rule {
    id: "unsupported-description",
    severity: Severity::Error,
    summary: "A provider's model finds that the diff does not do what a sentence of `--message` says. \
              It is a warning where the model saw only part of the diff and nothing in it contradicts the sentence.",
    before: "Retry failed refunds, and email the customer.",
    after: "Retry failed refunds.",
};

const TEMPLATE: &str = include_str!("prompts/description.jinja");
pub(super) const ANCHORS: &str = include_str!("prompts/description.anchors.yaml");

#[derive(Default)]
pub struct Review {
    /// What the diff bears out, contradicts, or shows no sign of though the model read all of it.
    pub decided: Vec<Ruling>,
    /// What the model found no sign of in the part that it read.
    pub doubted: Vec<Ruling>,
    /// How many sentences no diff could decide, such as the reason for the change.
    pub unverifiable: usize,
}

pub fn review(caller: &Caller, text: &Text, claims: &[Span], patch: &Patch) -> Result<Review> {
    let decisions = decide(&Task::new(caller, TEMPLATE, ANCHORS)?, text, claims, &patch.diffs)?;
    if decisions.iter().any(|decision| !decision.saw_everything) {
        caller.step.notice("the diff is too long for the model; it read the lines nearest to each claim");
    }
    let mut review = Review::default();
    for Decision { verdict, mut ruling, saw_everything } in decisions {
        if let Some(nearest) = &mut ruling.nearest {
            nearest.line = patch.line_in_file(&nearest.source, nearest.line);
        }
        match verdict {
            Verdict::Unverifiable => review.unverifiable += 1,
            Verdict::Unsupported if !saw_everything || !patch.unseen.is_empty() => review.doubted.push(ruling),
            _ => review.decided.push(ruling),
        }
    }
    Ok(review)
}
