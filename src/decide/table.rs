//! The one table that gives a finding its level.

use super::Signal;
use crate::model::finding::Finding;
use crate::model::finding::Severity::{self, Error, Warning};
use crate::model::rule::Rule;
use crate::model::settings::Exemptions;

/// What makes a claim this repository's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tie {
    /// Its syntax says so.
    Bound,
    /// It resolved before the change or, in an audit, when its line was written.
    Held,
    /// It is a misspelling of one of the repository's own names.
    Spelling,
    /// The text is about this repository by its nature.
    Purpose,
    /// Most of its peers in the same table, list or block resolve in one scope.
    Siblings,
}

/// How a claim fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It held, and the change under test breaks it.
    Broken { is_supplied: bool },
    /// It held, and a commit in history broke it.
    Rotten { is_supplied: bool },
    /// It never held, and everything in its scope is known.
    Absent,
    /// It never held and its scope is open, but it is one slip from something there.
    NearMiss,
    /// It never held, and its scope is open.
    Unlisted,
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub rule: &'a Rule,
    pub failure: Failure,
    pub tie: Option<Tie>,
    /// An answer has no reason to show old code or another project's.
    pub is_answer: bool,
    pub signals: &'a [Signal],
}

/// `None` for a claim that is only unverifiable.
pub fn level(case: Case) -> Option<Severity> {
    let (level, column) = match (case.failure, case.tie?) {
        (Failure::Broken { is_supplied: false }, _) => (Error, 0),
        (Failure::Broken { is_supplied: true }, _) => (Warning, 0),
        (Failure::Rotten { is_supplied: false }, _) => (Error, 1),
        (Failure::NearMiss | Failure::Absent, Tie::Spelling) => (case.rule.severity, 1),
        (Failure::Absent, _) if case.is_answer => (Error, 2),
        (Failure::Absent, Tie::Siblings) => (Warning, 2),
        (Failure::Absent, _) => (case.rule.severity, 2),
        (Failure::NearMiss, _) => (Warning, 2),
        (Failure::Rotten { is_supplied: true } | Failure::Unlisted, _) => return None,
    };
    let caps = case.signals.iter().map(|signal| signal.entry().caps[column]);
    caps.chain([Some(level)]).min().flatten()
}

/// Why a finding about a message, a card or SigMap's CONTEXT stays below its rule's level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excuse {
    /// The evidence allows another reading.
    Unproven,
    /// It is in an earlier commit's message, which only rewriting history could mend.
    Published,
    /// It was so before, or the change only brings it into view.
    Inherited,
    /// Nothing that binds depends on it.
    Advisory,
    /// The change's author waives it.
    Waived,
}

/// A finding at its rule's level, or with an excuse as a warning.
pub fn excused(finding: Finding, excuse: Option<Excuse>) -> Finding {
    Finding { severity: if excuse.is_some() { Warning } else { finding.severity }, ..finding }
}

/// The level of a line that goes against a card's prose, which the card can make binding.
pub fn against_card(rule: &Rule, is_binding: bool) -> Severity {
    if is_binding { Error } else { rule.severity }
}

/// Whether a finding is sure enough for `--fix` to act on, whatever level the config gives its rule. That it is in a
/// comment makes it matter less, but no less sure.
pub fn is_certain(case: Case) -> bool {
    let signals: Vec<_> = case.signals.iter().copied().filter(|&signal| signal != Signal::Comment).collect();
    level(Case { signals: &signals, ..case }) == Some(Error)
}

/// The level of an error that the change itself lowers, by exempting or waiving it.
pub fn self_exempted(before: Option<Severity>, after: Option<Severity>, exemptions: Exemptions) -> Option<Severity> {
    (before == Some(Error) && after != Some(Error)).then_some(if exemptions == Exemptions::Allow {
        Warning
    } else {
        Error
    })
}

impl Tie {
    /// Its id, and what that means.
    pub fn described(self) -> (&'static str, &'static str) {
        match self {
            Self::Bound => ("bound", "its syntax ties it to this repository"),
            Self::Held => ("held", "it resolved here before"),
            Self::Spelling => ("spelling", "it is a misspelling of one of the repository's names"),
            Self::Purpose => ("purpose", "the text is about this repository"),
            Self::Siblings => ("siblings", "most of the references beside it resolve"),
        }
    }
}
