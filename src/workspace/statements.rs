//! Messages and SigMap's CONTEXT: which change each message describes, and the levels of what does not hold.

use std::sync::Arc;

use super::Workspace;
use crate::checks::message::statements::{Reading, Voice, own_text};
use crate::checks::{Page, Report, Site, message};
use crate::decide::{self, Excuse};
use crate::documents::{Document, Format};
use crate::git::{Change, Commit, Snapshot};
use crate::model::finding::Finding;
use crate::model::outcome::Outcome;
use crate::model::settings::Settings;
use crate::text::{Span, Text};

/// How some messages came out.
#[derive(Default)]
pub struct Messages {
    pub outcome: Outcome,
    /// How many of their sentences had a statement that was decided.
    pub checked: usize,
    pub unchecked: Vec<Span>,
}

/// One message, against the change that it describes. `excuse` covers all of it.
pub fn of_message(
    text: &Text,
    change: &Arc<Change>,
    voice: Voice,
    excuse: Option<Excuse>,
    settings: &Settings,
) -> Messages {
    let reading = message::read(text, change, voice);
    let (report, mut decided) = message::check(text, &reading, change, voice, settings);
    let mut outcome = levelled(report, excuse, settings);
    // A reply that changed nothing may be a proposal, whose examples use what does not exist yet.
    let is_done = !reading.prose.is_empty() && (voice == Voice::Description || change.own_files().next().is_some());
    for found in if is_done { against_the_api(text, change, settings) } else { Vec::new() } {
        if !outcome.findings.iter().any(|other| other.line == found.line && other.text.contains(&found.text)) {
            let place = (found.line, found.column);
            let sentence = reading
                .sentences
                .iter()
                .position(|it| (text.position_of(it.span.start)..text.position_of(it.span.end)).contains(&place));
            sentence.into_iter().for_each(|at| decided[at] = true);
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
                let one = of_message(
                    &text,
                    &change,
                    Voice::Description,
                    (position > 0).then_some(Excuse::Published),
                    settings,
                );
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

/// What a doc would be told of the same examples and names. A message also shows the old way, so only what holds on
/// neither side of the change is false.
fn against_the_api(text: &Text, change: &Change, settings: &Settings) -> Vec<Finding> {
    if !text.body.contains('`') {
        return Vec::new();
    }
    let own = own_text(text, change.comment_prefix().as_deref());
    let mut page = Page::of_doc(Arc::new(Document::parse_as(Text::new("", own.body), Format::Markdown)));
    let Page { document, claims, .. } = &mut page;
    // A bare name is the business of the statement that it stands in.
    claims.retain(|claim| match claim.kind {
        "symbol" => {
            claim.site == Site::Fence || document.slice(&document.tokens[claim.token].span).contains(['.', ':'])
        }
        kind => matches!(kind, "argument" | "module"),
    });
    let findings =
        |snapshot: &Arc<Snapshot>| Workspace::of_answers(Arc::clone(snapshot), settings).check([&page]).0.findings;
    let mut found = if page.claims.is_empty() { Vec::new() } else { findings(&change.head) };
    if !found.is_empty() {
        let before = Workspace::of_answers(Arc::clone(change.base()), settings);
        found.retain(|finding| !before.resolves(&page, finding));
    }
    found.into_iter().map(|finding| Finding { path: text.name.clone(), fixable: false, ..finding }).collect()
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
