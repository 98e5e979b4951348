//! Statements about functions, types and other names.

use super::diff::{Contents, Diff};
use super::rules::{NOT_ADDED, NOT_CHANGED, NOT_REMOVED, UNKNOWN_REFERENCE};
use super::{Standing, slips};
use crate::checks::message::statements::{Action, Force, Shape, Statement, Subject, Wording};
use crate::languages::{self, Declaration};
use crate::text::Text;
use crate::text::word::is_screaming;

pub fn judge(statement: &Statement, diff: &Diff) -> Standing {
    let Statement { action, force, ref subject, .. } = *statement;
    let name = subject.key.as_str();
    let verdict = match action {
        Action::Add if diff.adds(name) => Standing::Holds,
        Action::Add if force == Force::Firm => not_added(subject, diff),
        // Taking out a call is also called removing the function.
        Action::Remove if diff.removes(name) => Standing::Holds,
        Action::Remove if force == Force::Firm => not_removed(subject, diff),
        Action::Add | Action::Remove if diff.surrounds(name) => Standing::Unverifiable,
        _ if diff.surrounds(name) => Standing::Holds,
        _ => outside_the_change(statement, diff),
    };
    if diff.surrounds(name) { verdict } else { verdict.unless_slip(|| slips::of_name(statement, diff)) }
}

fn not_added(subject: &Subject, diff: &Diff) -> Standing {
    let name = subject.key.as_str();
    if !diff.surrounds(name) {
        return Standing::fails(
            &NOT_ADDED,
            "the change does not add {}: no added line has that name",
            is_meant_exactly(subject, diff),
        );
    }
    // Filling in a stub, or extending a type, is also called adding it.
    let is_left_alone = |contents: &Contents, item: &Declaration| {
        let (first, last) = (contents.texts.new.line_of(item.span.start), contents.texts.new.line_of(item.span.end));
        !contents.texts.hunks.iter().any(|hunk| hunk.new.start <= last && first < hunk.new.end)
    };
    let items = diff.files().flat_map(|(file, contents)| {
        items_named(name, file.path(), &contents.texts.new).into_iter().map(move |item| is_left_alone(contents, &item))
    });
    match items.reduce(|all, one| all && one) {
        Some(true) if !diff.removes(name) => {
            Standing::fails(&NOT_ADDED, "the change does not add {}: it was declared before", is_marked(subject))
        }
        _ => Standing::Unverifiable,
    }
}

fn not_removed(subject: &Subject, diff: &Diff) -> Standing {
    let name = subject.key.as_str();
    if !diff.surrounds(name) {
        return Standing::fails(
            &NOT_REMOVED,
            "the change does not remove {}: no removed line has that name",
            is_meant_exactly(subject, diff),
        );
    }
    if diff.files().any(|(file, contents)| !items_named(name, file.path(), &contents.texts.new).is_empty()) {
        return Standing::fails(
            &NOT_REMOVED,
            "the change does not remove {}: it is still declared",
            is_marked(subject),
        );
    }
    Standing::Unverifiable
}

/// A name that no changed file has.
fn outside_the_change(statement: &Statement, diff: &Diff) -> Standing {
    let Statement { action, force, ref subject, in_title, .. } = *statement;
    let is_acted_on = force == Force::Firm && action != Action::Cite;
    let is_checked = if is_acted_on || in_title || statement.wording == Wording::New {
        is_marked(subject)
    } else {
        // Variables like `HTTP_PROXY` are read by libraries.
        is_marked(subject)
            && !is_screaming(&subject.key)
            && (force == Force::Firm || action != Action::Cite)
            && diff.is_worth_a_search(&subject.key)
    };
    if !is_checked {
        return Standing::Unverifiable;
    }
    if diff.head_lacks(&subject.key) {
        // "Fix `TimeoutError`" names a symptom, which the repository need not spell out.
        let certain = is_acted_on && (action != Action::Affect || subject.shape == Shape::Code);
        return Standing::fails(&UNKNOWN_REFERENCE, "{} is in no file, before or after the change", certain);
    }
    if is_acted_on && action == Action::Edit {
        return Standing::fails(&NOT_CHANGED, "the change touches no file that has {}", false);
    }
    Standing::Unverifiable
}

/// Whether the author set the word apart as a name in the code.
fn is_marked(subject: &Subject) -> bool {
    subject.shape == Shape::Code || subject.shape == Shape::Identifier && subject.in_backticks
}

/// An unmarked name that the repository has may stand for a feature, as in "add dryRun to the website".
fn is_meant_exactly(subject: &Subject, diff: &Diff) -> bool {
    is_marked(subject) || subject.shape == Shape::Identifier && diff.head_lacks(&subject.key)
}

fn items_named(name: &str, path: &str, text: &Text) -> Vec<Declaration> {
    let mut items = text.body.contains(name).then(|| languages::parse(path, &text.body)).flatten().unwrap_or_default();
    items.retain(|item| item.name == name && item.kind.is_item());
    items
}
