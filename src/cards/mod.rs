//! Reviewed guidance: reading cards and other tools' rule files, then selecting, enforcing and linting them.

mod cache;
mod card;
pub mod censor;
mod check;
mod excerpts;
pub mod export;
mod formats;
pub mod import;
mod links;
mod lint;
mod load;
mod nearby;
mod relocate;
mod review;
mod scope;
mod select;
mod touched;

pub use card::{Agent, Card, CardKind, Review, tokens};
pub use check::rules::FORBIDDEN;
pub use check::watch::{citing, fingerprints};
pub use check::{Options, Report, audit, broken, check, check_tree};
pub use excerpts::Excerpts;
#[cfg(test)]
pub use formats::Place;
pub use formats::{CARD_FOLDERS, CARD_SUFFIX, FrontMatter, check_new, is_card, is_exported};
pub use lint::{before_review, dead_references, lint};
pub use load::{Cards, confidential_paths_in, is_sensitive};
pub use nearby::worktree_near;
pub use review::{Stamp, renew_digest, why_waiting};
pub use select::{Query, Selection};

use crate::model::rule::Rule;

pub const RULES: &[&Rule] = &[
    &check::rules::FORBIDDEN,
    &check::rules::ALLOWED,
    &check::rules::PATH_FORBIDDEN,
    &check::rules::NOT_KEPT,
    &check::rules::CHANGE_REQUIRED,
    &check::rules::WATCHED_CHANGED,
    &check::rules::DEAD_WATCH,
    &check::rules::UNCHECKED,
    &check::DELETED,
    &export::EXPORTED,
    &formats::INVALID,
    &formats::IGNORED_KEY,
    &lint::FAILED_EXAMPLE,
    &lint::UNREVIEWED,
    &lint::REVIEW_LAPSED,
    &lint::DUPLICATE_ID,
    &lint::DEAD_SCOPE,
    &lint::DEAD_SOURCE,
    &lint::NEAR_DUPLICATE,
    &lint::TOO_LARGE,
];
