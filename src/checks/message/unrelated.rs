//! A message that may be true, but of some other change.

use std::collections::BTreeSet;

use super::diff::Diff;
use super::rules::UNRELATED;
use crate::checks::message::statements::{Action, Force, Shape, Statement};
use crate::model::finding::Finding;
use crate::text::Text;
use crate::text::path;

/// Fewer than this may all be background.
const SEVERAL: usize = 3;

pub fn misses(statements: &[Statement], diff: &Diff) -> bool {
    let named: BTreeSet<_> = asserted(statements).map(|statement| &statement.subject.key).collect();
    let is_in_change = |statement: &Statement| diff.surrounds(path::stem(&statement.subject.key));
    // A body that only mentions things may be all background.
    named.len() >= SEVERAL
        && asserted(statements)
            .any(|it| it.in_title || matches!(it.action, Action::Add | Action::Remove | Action::Edit))
        && !statements.iter().any(is_in_change)
        && diff.files().next().is_some()
        && !diff.is_partial()
}

pub fn finding(text: &Text, statements: &[Statement]) -> Finding {
    let first = asserted(statements).next().map(|statement| statement.subject.span.clone()).unwrap_or_default();
    let message =
        format!("no changed file has `{}`, or anything else that the message names", &text.body[first.clone()]);
    text.finding(&UNRELATED, first, message)
}

fn asserted(statements: &[Statement]) -> impl Iterator<Item = &Statement> {
    statements.iter().filter(|statement| statement.force > Force::Aside && statement.subject.shape != Shape::Word)
}
