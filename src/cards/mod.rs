//! Reviewed guidance: reading cards and other tools' rule files, then selecting, enforcing and linting them.

mod cache;
mod card;
mod check;
mod excerpts;
mod formats;
mod links;
mod lint;
mod load;
mod nearby;
mod review;
mod scope;
mod select;
mod touched;

pub use card::{Agent, Card, CardKind, Review, tokens};
pub use check::{Report, audit, check};
pub use excerpts::Excerpts;
#[cfg(test)]
pub use formats::Place;
pub use formats::{CARD_FOLDERS, CARD_SUFFIX, FrontMatter, check_new, is_card};
pub use lint::{before_review, dead_references, lint};
pub use load::{Cards, confidential_paths_in, is_sensitive};
pub use nearby::worktree_near;
pub use review::{Stamp, renew_digest, yaml_string};
pub use select::{Query, Selection};

use crate::model::rule::Rule;

pub const RULES: &[&Rule] = &[
    &check::FORBIDDEN,
    &check::NOT_KEPT,
    &check::CHANGE_REQUIRED,
    &check::DELETED,
    &formats::INVALID,
    &formats::IGNORED_KEY,
    &lint::UNREVIEWED,
    &lint::REVIEW_LAPSED,
    &lint::DUPLICATE_ID,
    &lint::DEAD_SCOPE,
    &lint::DEAD_SOURCE,
    &lint::NEAR_DUPLICATE,
    &lint::TOO_LARGE,
];
