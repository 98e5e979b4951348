//! `gate`: every finding in one list, the waivers, and the thresholds.

use anyhow::{Result, ensure};
use serde_json::{Value as Json, json};

use super::check_cards::CARDS_CHECKED;
use super::ground_claims::{GROUNDING, Grounding};
use super::host::Host;
use super::select_cards::CARDS;
use super::state::MESSAGE;
use crate::checks;
use crate::checks::message::statements::Voice;
use crate::model::finding::{self, Finding};
use crate::model::verdict::{Checked, ClaimCounts};
use crate::runtime::{Class, Conclusion, Contract, Field, Skill, Step, Value};
use crate::text::count;
use crate::workspace::statements;
use crate::workspace::waivers::Waivers;

pub const VERDICT: Field<Verdict> = Field::new("verdict");

/// The grounding once waivers are applied, and the errors that no score can outweigh.
pub struct Verdict {
    pub grounding: Grounding,
    other_errors: usize,
}

impl Value for Verdict {
    fn to_json(&self) -> Json {
        json!({ "grounding": self.grounding, "other_errors": self.other_errors })
    }
}

pub struct Gate;

impl Skill for Gate {
    fn contract(&self) -> Contract {
        Contract::new("gate", Class::Deterministic)
            .does("merges the findings of every check, applies waivers, and holds the scores to their thresholds")
            .does_not("check anything itself, or hide a finding that is waived")
            .may_read(GROUNDING)
            .may_read(CARDS)
            .may_read(CARDS_CHECKED)
            .may_read(MESSAGE)
            .merges_findings()
            .writes(VERDICT)
            .asserts("the reference score reaches its threshold", |step| {
                let threshold = step.service::<Host>()?.settings.threshold.references.0;
                let references = step.get(VERDICT)?.grounding.references;
                let (score, false_claims) = (references.score().unwrap_or(1.0), references.ungrounded);
                ensure!(
                    score >= threshold,
                    "{} did not hold, and the threshold is {threshold}",
                    count(false_claims, "claim")
                );
                Ok(())
            })
            .asserts("no sentence, card or tool has an error", |step| {
                let errors = step.get(VERDICT)?.other_errors;
                ensure!(errors == 0, "{} from prose, cards or tools", count(errors, "error"));
                Ok(())
            })
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let mut findings = step.findings()?;
        let mut grounding = step.find(GROUNDING)?.as_deref().cloned().unwrap_or_default();
        grounding.checked.extend(step.find(CARDS_CHECKED)?.filter(|checked| **checked).map(|_| Checked::Cards));
        waive(step, &mut findings, &mut grounding.references)?;
        finding::sort(&mut findings);
        let errors = || findings.iter().filter(|finding| finding.is_error());
        let other_errors = errors().filter(|error| !is_scored(error)).count();
        // A tool may raise a built-in rule too, and that must count.
        let scored_errors = errors().count() - other_errors;
        grounding.references.ungrounded = grounding.references.ungrounded.max(scored_errors);
        let score = grounding.references.score().into_iter().chain(grounding.prose_score).reduce(f64::min);
        step.summary(format!(
            "{}, {}",
            count(errors().count(), "error"),
            count(findings.len() - errors().count(), "warning")
        ));
        let cards = step.find(CARDS)?.and_then(|selected| selected.ids());
        step.conclude(Conclusion { findings, score, cards });
        step.set(VERDICT, Verdict { grounding, other_errors })
    }
}

/// Whether a finding is one of the claims behind the reference score.
fn is_scored(finding: &Finding) -> bool {
    finding.card.is_none() && checks::rules().any(|rule| rule.id == finding.rule)
}

fn waive(step: &Step, findings: &mut [Finding], references: &mut ClaimCounts) -> Result<()> {
    let host = step.service::<Host>()?;
    if host.change().is_none() || !findings.iter().any(Finding::is_error) {
        return Ok(());
    }
    let mut waivers = Waivers::default();
    // A reply is kept nowhere, so a waiver in it would go unseen.
    step.find(MESSAGE)?
        .iter()
        .filter(|_| host.voice == Voice::Description)
        .for_each(|message| waivers.read_message(message));
    host.commits().iter().for_each(|commit| waivers.read_message(&statements::text_of(commit)));
    host.waive.iter().for_each(|value| waivers.read_variable(value));
    for finding in findings.iter_mut().filter(|finding| finding.is_error()) {
        waivers.apply(finding, host.settings.exemptions);
        if !finding.is_error() && is_scored(finding) {
            references.ungrounded = references.ungrounded.saturating_sub(1);
            references.unverifiable += 1;
        }
    }
    waivers.notices.iter().for_each(|notice| step.notice(notice));
    if findings.iter().any(Finding::is_error) {
        waivers.unused(findings).for_each(|id| step.notice(format!("the waiver of `{id}` matches no finding")));
    }
    Ok(())
}
