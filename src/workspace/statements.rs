//! Messages and SigMap's CONTEXT: which change each message describes, and the levels of what does not hold.

use std::sync::Arc;

use crate::checks::Report;
use crate::checks::message::{self, statements::says_anything};
use crate::decide::{self, Excuse};
use crate::git::{Change, Commit, Snapshot};
use crate::model::outcome::Outcome;
use crate::model::settings::Settings;
use crate::text::Text;

/// Each message of a range, head first, against its own commit's diff. `whole` is the range's change.
pub fn of_range(commits: &[Commit], whole: &Arc<Change>, settings: &Settings) -> Outcome {
    let mut all = Outcome::default();
    for (position, commit) in commits.iter().enumerate() {
        // A merge's message describes a branch, and a root commit's describes no change.
        let [parent] = commit.parents[..] else { continue };
        let (text, is_head) = (text_of(commit), position == 0);
        if !says_anything(&text) {
            continue;
        }
        let change = if whole.head.commit == Some(commit.id) && whole.base_commit == Some(parent) {
            Ok(Arc::clone(whole))
        } else {
            Snapshot::of_commit(&whole.head.repo, commit.id)
                .and_then(|head| Change::between(Some(parent), Arc::new(head)))
                .map(Arc::new)
        };
        match change {
            Ok(change) => {
                all += levelled(
                    message::check(&text, &change, settings),
                    (!is_head).then_some(Excuse::Published),
                    settings,
                )
            }
            Err(cause) => all.limits.push(format!("the message of {} was not checked: {cause}", commit.id.short())),
        }
    }
    all
}

pub fn text_of(commit: &Commit) -> Text {
    Text::new(format!("commit:{}", commit.id), &commit.message)
}

/// `excuse` covers all of the report. The config cannot raise what it lowers.
pub fn levelled(report: Report, excuse: Option<Excuse>, settings: &Settings) -> Outcome {
    let mut outcome = Outcome { limits: report.limits, ..Outcome::default() };
    (outcome.counts.grounded, outcome.counts.unverifiable) = (report.grounded, report.unverifiable);
    for (finding, is_proven) in report.faults {
        let finding = settings.levelled(decide::excused(finding, (!is_proven).then_some(Excuse::Unproven)));
        outcome.record(finding.map(|finding| decide::excused(finding, excuse)));
    }
    outcome
}
