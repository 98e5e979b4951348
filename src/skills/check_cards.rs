//! `check-cards`: the cards' checks, and whether each card still binds.

use std::cell::LazyCell;

use anyhow::Result;

use super::host::{Host, Subject};
use super::prose;
use super::select_cards::{CARDS, SelectedCards};
use crate::cards::{self, Report};
use crate::git::Change;
use crate::judge::Guidance;
use crate::model::finding::Finding;
use crate::runtime::{Class, Contract, Field, Skill, Step};
use crate::text::count;
use crate::text::path;

pub const CARDS_CHECKED: Field<bool> = Field::new("cards_checked");
const CARD_FINDINGS: Field<Vec<Finding>> = Field::new("card_findings");

/// Each card is a call to a provider. Those that are binding are judged however many they are.
const MOST_ADVISORY_CARDS: usize = 20;

pub struct CheckCards;

impl Skill for CheckCards {
    fn contract(&self) -> Contract {
        Contract::new("check-cards", Class::Deterministic)
            .does("runs the cards' checks on the change, and finds the cards that are broken or have lost their review")
            .does_not("enforce an unreviewed card, or quote a confidential one")
            .reads(CARDS)
            .writes(CARDS_CHECKED)
            .writes_findings(CARD_FINDINGS)
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let (host, selected) = (step.service::<Host>()?, step.get(CARDS)?);
        let report = match &host.subject {
            Subject::Change { change, committed, .. } if !host.message_only => {
                let options = cards::Options { is_whole_branch: *committed, exemptions: host.settings.exemptions };
                let mut report = cards::check(&selected.policy, &selected.head, change, options);
                if host.judge.has_provider() {
                    judge_prose(step, &selected, change, &mut report)?;
                }
                report
            }
            Subject::Audit { paths, .. } => cards::audit(&selected.head, |card| {
                paths.is_empty() || paths.iter().any(|named| path::is_within(card, named))
            }),
            _ => Report::default(),
        };
        report.notices.iter().for_each(|notice| step.notice(notice));
        let mut findings: Vec<_> =
            report.findings.into_iter().filter_map(|found| host.settings.levelled(found)).collect();
        host.censor.apply(&mut findings);
        step.summary(format!("{} checked, {}", count(report.checked, "card"), count(findings.len(), "finding")));
        step.set(CARDS_CHECKED, report.checked > 0 || !findings.is_empty())?;
        step.set(CARD_FINDINGS, findings)
    }
}

/// Has a provider hold the change against the prose of the cards that apply.
fn judge_prose(step: &Step, selected: &SelectedCards, change: &Change, report: &mut Report) -> Result<()> {
    let host @ Host { judge, settings, .. } = step.service()?;
    let (withheld, open): (Vec<_>, Vec<_>) =
        selected.applying().partition(|card| card.is_confidential(&settings.cards));
    let (mut cards, advisory): (Vec<_>, Vec<_>) = open.into_iter().partition(|card| card.binding);
    if !withheld.is_empty() {
        step.notice(format!("the prose of {} was not judged", count(withheld.len(), "confidential card")));
    }
    if advisory.len() > MOST_ADVISORY_CARDS {
        let all = advisory.len();
        step.notice(format!("of {all} cards that are not binding, the model read the best {MOST_ADVISORY_CARDS}"));
    }
    cards.extend(advisory.into_iter().take(MOST_ADVISORY_CARDS));
    let patch = LazyCell::new(|| prose::patch(change, host));
    for (done, card) in cards.iter().enumerate() {
        step.progress("cards", done, cards.len());
        let covers = &|path: &str| path != card.path && card.scope.covers(path);
        let guidance = Guidance { id: &card.id, text: &card.body, is_binding: card.binding, covers };
        let Some(breaches) = judge.review_change(step, &guidance, &patch)? else { break };
        report.findings.extend(breaches);
        report.checked += usize::from(card.checks.is_empty());
    }
    Ok(())
}
