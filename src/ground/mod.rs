//! Deciding whether claims hold.

mod anchors;
mod case;
mod citations;
mod impact;
mod kinds;
mod lost_word;
mod near_miss;
mod past;
mod references;
mod verdict;

pub use self::impact::Impact;
pub use self::references::{Against, references};
use crate::checks::{context, message};
use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::model::settings::Settings;
use crate::model::verdict::ClaimCounts;

#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub counts: ClaimCounts,
    /// What could not be known, for the user to read.
    pub notices: Vec<String>,
}

impl Outcome {
    /// The findings at the severities that the config gives their rules.
    pub fn levelled(mut self, settings: &Settings) -> Self {
        for finding in std::mem::take(&mut self.findings) {
            *(if finding.is_error() { &mut self.counts.ungrounded } else { &mut self.counts.unverifiable }) -= 1;
            self.record(settings.levelled(finding));
        }
        self
    }
}

impl std::ops::AddAssign for Outcome {
    fn add_assign(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.counts += other.counts;
        self.notices.extend(other.notices);
    }
}

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    [kinds::RULES, context::RULES, message::RULES].into_iter().flatten().copied()
}
