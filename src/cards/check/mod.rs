//! What `verify` asks of cards: that the change obeys them, and that none stops binding unseen.

mod enforce;
mod expression;
mod standing;

pub use enforce::{CHANGE_REQUIRED, FORBIDDEN, NOT_KEPT, too_large_to_compile};
pub use standing::DELETED;

use super::formats::is_card;
use super::lint;
use super::load::Cards;
use crate::git::Change;
use crate::model::finding::Finding;

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// What could not be read.
    pub notices: Vec<String>,
    /// How many cards were judged.
    pub checked: usize,
}

/// Runs the checks of the `policy` cards on the change, and looks at what became of the cards in its `head`.
/// `require_change` only warns unless the change is a `whole_branch`.
pub fn check(policy: &Cards, head: &Cards, change: &Change, whole_branch: bool) -> Report {
    let mut report = enforce::run(policy, head, change, whole_branch);
    report.findings.extend(standing::after(head, change));
    report.checked += change.own_files().filter(|file| is_card(file.path())).count();
    report
}

/// What keeps the cards at the paths that `is_wanted` from binding, without a change to blame.
pub fn audit(cards: &Cards, is_wanted: impl Fn(&str) -> bool) -> Report {
    let mut report = lint::decay(cards, &is_wanted);
    let broken = cards.broken.iter().filter(|broken| is_wanted(&broken.finding.path));
    report.findings.extend(broken.map(|broken| standing::fault(cards, broken, false)));
    report
}
