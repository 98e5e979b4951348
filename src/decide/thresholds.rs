//! The counts and ages at which a tie or a signal holds.

use super::words;

/// Whether the references of one list, table or block vouch for each other, when so many of them resolve in one scope.
pub fn are_siblings(together: usize, all: usize) -> bool {
    together >= words::SIBLINGS && 2 * together > all
}

/// Whether a doc is about other code, when so many of its references resolve and so many do not.
pub fn are_strangers(found: usize, absent: usize) -> bool {
    absent > found + words::STRANGERS
}

pub fn is_long_standing(days: i64) -> bool {
    days > words::DAYS_TO_NOTICE
}

/// Whether a repository links to its docs, given for each whether something does.
pub fn links_its_docs(linked: impl Iterator<Item = bool>) -> bool {
    linked.filter(|&is_linked| is_linked).nth(words::LINKED_DOCS - 1).is_some()
}

pub fn is_given_up(dead_paths: usize) -> bool {
    dead_paths >= words::DEAD_PATHS
}

/// Whether a path comes and goes, given for each commit from the latest whether it deleted a file there.
pub fn is_transient(deletions: impl Iterator<Item = bool>) -> bool {
    deletions.take(words::RECENT_COMMITS).filter(|&is_deleted| is_deleted).nth(words::TURNOVER - 1).is_some()
}
