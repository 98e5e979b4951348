//! What `verify` asks of cards: that the change obeys them, and that none stops binding unseen.

mod allow;
mod blame;
mod changed;
mod enforce;
mod expression;
mod files;
mod finder;
mod findings;
mod forbid;
mod kinds;
pub mod rules;
mod standing;
mod tree;
pub mod watch;

pub use expression::why_never_matched;
pub use finder::Finder;
pub use kinds::{Ban, Check, Pattern, Test, Watch};
pub use standing::DELETED;
pub use tree::check_tree;

use super::formats::is_card;
use super::lint;
use super::load::Cards;
use crate::git::Change;
use crate::model::finding::Finding;
use crate::model::settings::Exemptions;

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Where work was cut short, or left out.
    pub notices: Vec<String>,
    /// How many cards were judged.
    pub checked: usize,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// Otherwise `require_change` only warns.
    pub is_whole_branch: bool,
    /// Whether a comment may allow a line.
    pub exemptions: Exemptions,
}

/// Runs the checks of the `policy` cards on the change, and looks at what became of the cards in its `head`.
pub fn check(policy: &Cards, head: &Cards, change: &Change, options: Options) -> Report {
    let former = standing::former_cards(change);
    let mut report = enforce::run(policy, head, change, &former, options);
    report.findings.extend(standing::after(head, change, &former));
    report.checked += change.own_files().filter(|file| is_card(file.path())).count();
    report
}

/// What keeps the cards at the paths that `is_wanted` from binding, without a change to blame.
pub fn audit(cards: &Cards, is_wanted: impl Fn(&str) -> bool) -> Report {
    let mut report = lint::decay(cards, &is_wanted);
    report.findings.extend(broken(cards).filter(|finding| is_wanted(&finding.path)));
    report
}

/// The cards that cannot be read, as errors where checks lapse with them.
pub fn broken(cards: &Cards) -> impl Iterator<Item = Finding> {
    cards.broken.iter().map(|broken| standing::fault(cards, broken, false))
}
