//! Messages and SigMap's CONTEXT: which change each message describes, and the levels of what does not hold.

use std::sync::Arc;

use super::message_api;
use crate::checks::message::statements::{Reading, Voice};
use crate::checks::{Report, message};
use crate::decide::{self, Excuse};
use crate::git::{Change, Commit, Snapshot};
use crate::model::outcome::Outcome;
use crate::model::settings::Settings;
use crate::text::{Span, Text, covers};

/// How some messages came out.
#[derive(Default)]
pub struct Messages {
    pub outcome: Outcome,
    /// How many of their sentences had a statement that was decided.
    pub checked: usize,
    pub unchecked: Vec<Span>,
}

/// One message, against the change that it describes.
pub fn of_message(text: &Text, change: &Arc<Change>, voice: Voice, settings: &Settings) -> Messages {
    of_reading(text, message::read(text, change, voice), change, voice, None, settings)
}

/// `excuse` covers all of the message.
fn of_reading(
    text: &Text,
    reading: Reading,
    change: &Arc<Change>,
    voice: Voice,
    excuse: Option<Excuse>,
    settings: &Settings,
) -> Messages {
    let (report, mut decided) = message::check(text, &reading, change, voice, settings);
    let mut outcome = levelled(report, excuse, settings);
    // A reply that changed nothing may be a proposal, whose examples use what does not exist yet.
    let is_done = !reading.prose.is_empty() && (voice == Voice::Description || !message::is_idle(change));
    let may_name_api = is_done && text.body.contains('`');
    for (at, found) in if may_name_api { message_api::findings(text, change, settings) } else { Vec::new() } {
        // An example belongs to the sentence before it.
        let Some(sentence) = reading.sentences.iter().rposition(|it| it.span.start <= at) else { continue };
        let span = &reading.sentences[sentence].span;
        let is_told = outcome.findings.iter().any(|other| other.line == found.line && other.text.contains(&found.text));
        if covers(&reading.prose, span.start) && !is_told {
            decided[sentence] |= span.contains(&at);
            outcome.record(Some(decide::excused(found, excuse)));
        }
    }
    let sentences = reading.sentences.into_iter().zip(&decided);
    let unchecked: Vec<_> = sentences.filter(|(_, is_decided)| !**is_decided).map(|(it, _)| it.span).collect();
    Messages { outcome, checked: decided.len() - unchecked.len(), unchecked }
}

/// Each message of a range, head first, against its own commit's diff. `whole` is the range's change.
pub fn of_range(commits: &[Commit], whole: &Arc<Change>, settings: &Settings) -> Messages {
    let mut all = Messages::default();
    for (position, commit) in commits.iter().enumerate() {
        // A merge's message describes a branch, and a root commit's describes no change.
        let [parent] = commit.parents[..] else { continue };
        let text = text_of(commit);
        let reading = Reading::of(&text, None, Voice::Description);
        if !reading.says_anything() && !text.body.contains('`') {
            all.unchecked.extend(reading.sentences.into_iter().map(|sentence| sentence.span));
            continue;
        }
        let change = if whole.head.commit == Some(commit.id) && whole.base_commit == Some(parent) {
            Ok(Arc::clone(whole))
        } else {
            Snapshot::of_commit(&whole.head.repo, commit.id)
                .and_then(|head| Change::between(Some(parent), Arc::new(head)))
                .map(Arc::new)
        };
        match change {
            Ok(change) => {
                let excuse = (position > 0).then_some(Excuse::Published);
                let one = of_reading(&text, reading, &change, Voice::Description, excuse, settings);
                all.outcome += one.outcome;
                all.checked += one.checked;
                all.unchecked.extend(one.unchecked);
            }
            Err(cause) => {
                all.outcome.limits.push(format!("the message of {} was not checked: {cause}", commit.id.short()));
                all.unchecked.extend(reading.sentences.into_iter().map(|sentence| sentence.span));
            }
        }
    }
    all
}

pub fn text_of(commit: &Commit) -> Text {
    Text::new(format!("commit:{}", commit.id), &commit.message)
}

/// `excuse` covers all of the report. The config cannot raise what it lowers.
pub fn levelled(report: Report, excuse: Option<Excuse>, settings: &Settings) -> Outcome {
    let mut outcome = Outcome { limits: report.limits, ..Outcome::default() };
    (outcome.counts.grounded, outcome.counts.unverifiable) = (report.grounded, report.unverifiable);
    for (finding, is_proven) in report.faults {
        let finding = settings.levelled(decide::excused(finding, (!is_proven).then_some(Excuse::Unproven)));
        outcome.record(finding.map(|finding| decide::excused(finding, excuse)));
    }
    outcome
}
