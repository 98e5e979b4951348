//! A commit message, a pull request's description or an agent's reply, held against its change.

mod diff;
mod names;
mod paths;
mod rules;
mod search;
mod slips;
mod standing;
pub mod statements;
mod stock;
mod unrelated;

use std::cell::LazyCell;
use std::sync::Arc;

use self::diff::Diff;
pub use self::rules::RULES;
use self::rules::{LISTED_NOT_CHANGED, NOT_NEW, WRONG_SCOPE};
use self::standing::{Fault, Standing};
use self::statements::{Action, Force, LONGEST_PASSAGE, Reading, Sentence, Shape, Statement, Voice, Wording};
use super::Report;
use crate::git::Change;
use crate::model::settings::Settings;
use crate::text::{Span, Text, path};

/// What came of a message's statements, and for each of its sentences whether one was decided.
pub fn check(
    text: &Text,
    reading: &Reading,
    change: &Arc<Change>,
    voice: Voice,
    settings: &Settings,
) -> (Report, Vec<bool>) {
    let is_heeded = |span: &Span| !settings.ignore.iter().any(|ignored| ignored.matches(&text.body[span.clone()]));
    let statements: Vec<_> = reading.statements().filter(|it| is_heeded(&it.subject.span)).cloned().collect();
    let diff = Diff::of(Arc::clone(change), &statements, voice);
    // The other change that the message may be describing.
    let other = LazyCell::new(|| {
        let change = if voice == Voice::Reply { change.last_turn.clone() } else { amended(text, change).map(Arc::new) };
        Some(Diff::of(change?, &statements, voice))
    });
    // A first commit touches every file, so it would bear out any edit; but all that it can do is add.
    let weigh = |is_edit: bool, judge: &dyn Fn(&Diff) -> Standing| match judge(&diff) {
        standing if standing.is_false() => {
            other.as_ref().filter(|whole| whole.change.base_commit.is_some() || !is_edit).map_or(standing, judge)
        }
        standing => standing,
    };

    let (mut report, mut decided) = (Report::default(), Vec::new());
    let commands = Sentence { stock: reading.commands.clone(), ..Sentence::default() };
    for sentence in reading.sentences.iter().chain([&commands]) {
        let stock = sentence.stock.iter().filter(|it| is_heeded(&it.span));
        let mut standings: Vec<_> =
            stock.map(|it| (&it.span, weigh(true, &|diff| stock::judge(&it.said, diff)))).collect();
        let mut is_decided = standings.iter().any(|(_, standing)| !matches!(standing, Standing::Unverifiable));
        for statement in sentence.statements.iter().filter(|it| is_heeded(&it.subject.span)) {
            let (span, standing) =
                (&statement.subject.span, weigh(statement.action == Action::Edit, &|diff| judge(statement, diff)));
            let standing = standing.doubted(statement.force != Force::Firm).about(&text.body[span.clone()]);
            // That a name exists says nothing of what the sentence claims about it.
            is_decided |=
                standing.is_false() || matches!(standing, Standing::Holds) && statement.action != Action::Cite;
            let is_told = standings.iter().any(|(whole, other)| other.is_false() && whole.contains(&span.start));
            if !is_told || !matches!(standing, Standing::Fails(Fault { certain: false, .. })) {
                standings.push((span, standing));
            }
        }
        for (span, standing) in standings {
            match standing {
                Standing::Holds => report.grounded += 1,
                Standing::Unverifiable => report.unverifiable += 1,
                Standing::Fails(Fault { rule, reason, certain, meant }) => {
                    let finding = text.finding(rule, span.clone(), reason).with_suggestion(meant);
                    report.faults.push((finding, certain && !diff.is_partial()));
                }
            }
        }
        decided.push(is_decided);
    }
    decided.truncate(reading.sentences.len());

    let misses = |diff: &Diff| unrelated::misses(&statements, diff);
    if report.faults.is_empty() && misses(&diff) && other.as_ref().is_none_or(misses) {
        report.faults.push((unrelated::finding(text, &statements), true));
    }
    report.limits.extend(diff.notices().iter().map(|notice| format!("{}: {notice}", text.name)));
    for passage in &reading.too_long {
        let (name, line) = (&text.name, text.line_of(passage.start));
        report.unverifiable += 1;
        report.limits.push(format!("{name}:{line}: a paragraph of over {LONGEST_PASSAGE} bytes is not checked"));
    }
    (report, decided)
}

/// A message as it describes `change`. That of a merge is only counted, since its diff is other people's.
pub fn read(text: &Text, change: &Change, voice: Voice) -> Reading {
    match voice {
        Voice::Reply if is_idle(change) => Reading::of(text, None, voice).without_reports(&text.body),
        Voice::Reply => Reading::of(text, None, voice),
        Voice::Description if change.merged.is_empty() => Reading::of(text, change.comment_prefix().as_deref(), voice),
        Voice::Description => Reading::of(text, change.comment_prefix().as_deref(), voice).unread(),
    }
}

/// Whether an agent has changed nothing in its last turn.
pub fn is_idle(change: &Change) -> bool {
    change.own_files().next().is_none() || change.last_turn.as_ref().is_some_and(|turn| turn.files.is_empty())
}

/// The whole of the commit that the message describes, where the change may only be amending it.
pub fn amended(text: &Text, change: &Change) -> Option<Change> {
    change.amended(|last| {
        statements::title(last, None) == statements::title(&text.body, change.comment_prefix().as_deref())
    })
}

fn judge(statement: &Statement, diff: &Diff) -> Standing {
    let standing = match statement.subject.shape {
        _ if statement.force == Force::Aside => Standing::Unverifiable,
        Shape::Path => paths::judge(statement, diff),
        _ => names::judge(statement, diff),
    };
    match statement.wording {
        // An agent also removes what it made a moment ago, which no snapshot has.
        _ if standing.is_false()
            && statement.action == Action::Remove
            && diff.voice == Voice::Reply
            && diff.head_lacks(&statement.subject.key) =>
        {
            Standing::Unverifiable
        }
        Wording::Plain => standing,
        Wording::New => standing.under(&NOT_NEW),
        Wording::Listed => standing.under(&LISTED_NOT_CHANGED),
        // A scope also covers the file's tests and docs.
        Wording::Scope if diff.is_in_paths(path::stem(&statement.subject.key), Action::Edit) => Standing::Holds,
        Wording::Scope => standing.under(&WRONG_SCOPE),
    }
}
