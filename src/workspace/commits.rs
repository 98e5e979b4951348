//! Which change each commit message describes.

use std::sync::Arc;

use crate::checks::message;
use crate::checks::message::statements::says_anything;
use crate::git::{Change, Commit, Snapshot};
use crate::ground::Outcome;
use crate::model::finding::Severity;
use crate::model::settings::Settings;
use crate::text::Text;

/// Each message of a range, head first, against its own commit's diff. `whole` is the range's change.
pub fn range(commits: &[Commit], whole: &Arc<Change>, settings: &Settings) -> Outcome {
    let mut all = Outcome::default();
    for (position, commit) in commits.iter().enumerate() {
        // A merge's message describes a branch, and a root commit's describes no change.
        let [parent] = commit.parents[..] else { continue };
        let (text, is_head) = (text_of(commit), position == 0);
        if !says_anything(&text) {
            continue;
        }
        let change = if is_head && whole.base_commit == Some(parent) {
            Ok(Arc::clone(whole))
        } else {
            Snapshot::of_commit(&whole.head.repo, commit.id)
                .and_then(|head| Change::between(Some(parent), Arc::new(head)))
                .map(Arc::new)
        };
        match change {
            Ok(change) => {
                let mut outcome = message::check(&text, &change, settings);
                if !is_head {
                    only_warn(&mut outcome);
                }
                all += outcome;
            }
            Err(cause) => all.notices.push(format!("the message of {} was not checked: {cause}", commit.id.short())),
        }
    }
    all
}

pub fn text_of(commit: &Commit) -> Text {
    Text::new(format!("commit:{}", commit.id), &commit.message)
}

/// Mending an earlier message means rewriting history, which is too much to demand.
fn only_warn(outcome: &mut Outcome) {
    outcome.findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    outcome.counts.unverifiable += std::mem::take(&mut outcome.counts.ungrounded);
}
