//! Waivers: `Skillweave-Waive: ID reason` in a message, or `ID reason` from the environment.

use crate::checks::message::statements::trailers;
use crate::decide::{self, Excuse};
use crate::model::finding::Finding;
use crate::model::settings::Exemptions;
use crate::text::Text;

const TRAILER: &str = "Skillweave-Waive";

#[derive(Debug, PartialEq)]
struct Waiver {
    /// A rule's id or a card's.
    id: String,
    reason: String,
    /// Where it was given.
    origin: String,
}

#[derive(Default)]
pub struct Waivers {
    given: Vec<Waiver>,
    /// Why a waiver was not taken.
    pub notices: Vec<String>,
}

impl Waivers {
    pub fn read_message(&mut self, message: &Text) {
        for trailer in trailers(message).iter().filter(|trailer| trailer.key.eq_ignore_ascii_case(TRAILER)) {
            let Some((ids, reason)) = split(&trailer.value) else { continue };
            if reason.is_empty() {
                self.notices.push(format!("{}: a waiver needs a reason: `{TRAILER}: {ids} REASON`", message.name));
            } else {
                self.add(ids, reason, &message.name);
            }
        }
    }

    /// Takes one waiver from each line. No record keeps these, so the reason may be left out.
    pub fn read_variable(&mut self, value: &str) {
        for (ids, reason) in value.lines().filter_map(split) {
            self.add(ids, reason, "SKILLWEAVE_WAIVE");
        }
    }

    fn add(&mut self, ids: &str, reason: &str, origin: &str) {
        let waiver = |id: &str| Waiver { id: id.to_owned(), reason: reason.to_owned(), origin: origin.to_owned() };
        self.given.extend(ids.split(',').filter(|id| !id.is_empty()).map(waiver));
    }

    /// Turns a waived error into a warning that says so, unless the config refuses.
    pub fn apply(&self, finding: &mut Finding, exemptions: Exemptions) {
        let covers = |waiver: &&Waiver| waiver.id == finding.rule || finding.card.as_ref() == Some(&waiver.id);
        let Some(Waiver { reason, origin, .. }) = self.given.iter().find(covers).filter(|_| finding.is_error()) else {
            return;
        };
        finding.message += &match exemptions {
            Exemptions::Refuse => " (the config refuses waivers)".to_owned(),
            Exemptions::Allow if reason.is_empty() => format!(" (waived in {origin})"),
            Exemptions::Allow => format!(" (waived in {origin}: {reason})"),
        };
        if exemptions == Exemptions::Allow {
            *finding = decide::excused(finding.clone(), Some(Excuse::Waived));
        }
    }

    /// The ids that no finding has, which are often misspelt.
    pub fn unused<'a>(&'a self, findings: &'a [Finding]) -> impl Iterator<Item = &'a str> {
        let is_used = |id: &&str| findings.iter().any(|found| found.rule == *id || found.card.as_deref() == Some(id));
        self.given.iter().map(|waiver| waiver.id.as_str()).filter(move |id| !is_used(id))
    }
}

fn split(value: &str) -> Option<(&str, &str)> {
    let value = value.trim();
    let (ids, reason) = value.split_once(char::is_whitespace).unwrap_or((value, ""));
    (!ids.is_empty()).then(|| (ids, reason.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(message: &str) -> Vec<String> {
        let mut waivers = Waivers::default();
        waivers.read_message(&Text::new("message", message));
        waivers.given.into_iter().map(|waiver| waiver.id).collect()
    }

    #[test]
    fn a_trailer_may_name_several_ids_in_any_case_of_its_key() {
        assert_eq!(
            ids("Move\r\n\r\nskillweave-waive: missing-path,skill:cents docs follow\r\n"),
            ["missing-path", "skill:cents"]
        );
    }

    #[test]
    fn a_quoted_commented_or_unexplained_trailer_waives_nothing() {
        let message = "```\nSkillweave-Waive: a why\n```\n# Skillweave-Waive: b why\n Skillweave-Waive: c why\nSkillweave-Waive: d\n";
        assert_eq!(ids(message), [""; 0]);
    }
}
