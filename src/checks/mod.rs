//! One folder for each kind of claim. A check finds its claims in a document, says which facts each depends on, and
//! resolves each against an index. It answers with facts, and never with a severity.

mod api;
mod argument;
mod claim;
mod command;
mod comment;
mod commit;
mod feature;
mod key;
mod link;
pub mod message;
mod module;
mod names;
mod page;
mod passage;
mod path;
mod report;
mod resolution;
mod script;
pub mod sigmap;
mod symbol;
mod syntax;
mod value;
mod variable;

pub use self::claim::{Claim, Context, Reference, Site};
pub use self::page::Page;
use self::passage::{Claims, Passage};
pub use self::report::Report;
pub use self::resolution::{Binding, Fit, Problem, Reason, Resolution, Successor, Supplier, Target};
use crate::model::finding::Finding;
use crate::model::rule::Rule;

pub struct Check {
    /// What `explain` calls its claims.
    pub kind: &'static str,
    rules: &'static [&'static Rule],
    extract: fn(&Passage, &mut Claims),
}

/// In this order: where two checks claim the same text, the first keeps it.
const CHECKS: &[Check] = &[
    link::CHECK,
    comment::CHECK,
    script::CHECK,
    feature::CHECK,
    command::CHECK,
    module::CHECK,
    commit::CHECK,
    path::CHECK,
    variable::CHECK,
    argument::CHECK,
    symbol::CHECK,
    key::CHECK,
    command::PROGRAMS,
    value::CHECK,
    symbol::MENTIONS,
    syntax::CHECK,
];

/// Whether a finding is one that `explain` tells of, and that an ignore comment covers.
pub fn is_about_a_reference(finding: &Finding) -> bool {
    !finding.text.is_empty() && CHECKS.iter().flat_map(|check| check.rules).any(|rule| rule.id == finding.rule)
}

/// The rules whose findings are claims that do not hold.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    CHECKS.iter().map(|check| check.rules).chain([sigmap::RULES, message::RULES]).flatten().copied()
}
