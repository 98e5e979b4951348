//! A commit message or a pull request's description, held against its change.

mod diff;
mod names;
mod paths;
mod search;
mod slips;
pub mod statements;
mod unrelated;

use std::cell::LazyCell;
use std::sync::Arc;

use self::statements::{Action, Force, LONGEST_PASSAGE, Shape, Statement};
use super::Report;
use crate::git::Change;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::model::settings::Settings;
use crate::text::{Span, Text};
use diff::Diff;

pub const RULES: &[&Rule] = &[&NOT_CHANGED, &NOT_ADDED, &NOT_REMOVED, &UNKNOWN_REFERENCE, &unrelated::RULE];

const NOT_CHANGED: Rule = Rule {
    id: "not-changed",
    severity: Severity::Error,
    summary: "A message says that a file or a name was changed, and the change leaves it as it was.",
    before: "Update src/refund.rs to round to cents",
    after: "Update src/pay.rs to round to cents",
};

const NOT_ADDED: Rule = Rule {
    id: "not-added",
    severity: Severity::Error,
    summary: "A message says that a file or a name was added, and the change does not add it.",
    before: "Add `round_to_cents()` and `validate_amount()`",
    after: "Add `round_to_cents()`",
};

const NOT_REMOVED: Rule = Rule {
    id: "not-removed",
    severity: Severity::Error,
    summary: "A message says that a file or a name was removed or renamed, and the change does not remove it.",
    before: "Remove `legacy_charge()`",
    after: "Stop calling `legacy_charge()`",
};

const UNKNOWN_REFERENCE: Rule = Rule {
    id: "unknown-reference",
    severity: Severity::Error,
    summary: "A message cites a file or a name that exists neither before the change nor after it.",
    before: "Fix the rounding in src/billing/cents.rs",
    after: "Fix the rounding in src/billing/pay.rs",
};

enum Standing {
    Holds,
    Unverifiable,
    Fails(Fault),
}

struct Fault {
    rule: &'static Rule,
    /// The message, with `{}` for the subject.
    reason: &'static str,
    /// Whether the evidence leaves no other reading.
    certain: bool,
    /// What a slip of the pen has made into the subject.
    meant: Option<String>,
}

impl Standing {
    fn fails(rule: &'static Rule, reason: &'static str, certain: bool) -> Self {
        Self::Fails(Fault { rule, reason, certain, meant: None })
    }

    /// A misspelt message still tells the truth about its change.
    fn unless_slip(self, meant: impl FnOnce() -> Option<String>) -> Self {
        let Self::Fails(fault) = self else { return self };
        let meant = meant();
        Self::Fails(Fault { certain: fault.certain && meant.is_none(), meant, ..fault })
    }
}

pub fn check(text: &Text, change: &Arc<Change>, settings: &Settings) -> Report {
    let mut report = Report::default();
    if !change.merged.is_empty() {
        return report;
    }
    let mut statements = statements::statements(text, change.comment_prefix().as_deref());
    statements.retain(|statement| {
        !settings.ignore.iter().any(|ignored| ignored.matches(&text.body[statement.subject.span.clone()]))
    });

    let diff = Diff::of(Arc::clone(change), &statements);
    let amended = LazyCell::new(|| amended(text, change).map(|whole| Diff::of(Arc::new(whole), &statements)));
    for statement in &statements {
        let mut verdict = judge(statement, &diff);
        if matches!(verdict, Standing::Fails(_))
            && let Some(whole) = amended.as_ref().filter(|whole| can_vouch(&whole.change, statement))
        {
            verdict = judge(statement, whole);
        }
        match verdict {
            Standing::Holds => report.grounded += 1,
            Standing::Unverifiable => report.unverifiable += 1,
            Standing::Fails(Fault { rule, reason, certain, meant }) => {
                let is_proven = certain && statement.force == Force::Firm && !diff.is_partial();
                let span = statement.subject.span.clone();
                let finding =
                    text.finding(rule, span.clone(), reason.replace("{}", &format!("`{}`", &text.body[span])));
                report.faults.push((finding.with_suggestion(meant), is_proven));
            }
        }
    }
    let misses = |diff: &Diff| unrelated::misses(&statements, diff);
    if report.faults.is_empty() && misses(&diff) && amended.as_ref().is_none_or(misses) {
        report.faults.push((unrelated::finding(text, &statements), true));
    }
    report.limits.extend(diff.notices().iter().map(|notice| format!("{}: {notice}", text.name)));
    for passage in statements::too_long(text, change.comment_prefix().as_deref()) {
        let (name, line) = (&text.name, text.line_of(passage.start));
        report.unverifiable += 1;
        report.limits.push(format!("{name}:{line}: a paragraph of over {LONGEST_PASSAGE} bytes is not checked"));
    }
    report
}

/// The passages in which the author describes the change. A merge has none, since its diff is other people's.
pub fn prose(text: &Text, change: &Change) -> Vec<Span> {
    if change.merged.is_empty() { statements::prose(text, change.comment_prefix().as_deref()) } else { Vec::new() }
}

/// The whole of the commit that the message describes, where the change may only be amending it.
pub fn amended(text: &Text, change: &Change) -> Option<Change> {
    change.amended(|last| {
        statements::title(last, None) == statements::title(&text.body, change.comment_prefix().as_deref())
    })
}

fn judge(statement: &Statement, diff: &Diff) -> Standing {
    match statement.subject.shape {
        _ if statement.force == Force::Aside => Standing::Unverifiable,
        Shape::Path => paths::judge(statement, diff),
        _ => names::judge(statement, diff),
    }
}

/// A first commit touches every file, so it would bear out any edit; but all that it can do is add.
fn can_vouch(whole: &Change, statement: &Statement) -> bool {
    whole.base_commit.is_some() || statement.action != Action::Edit
}
