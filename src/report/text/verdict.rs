//! The one line that says how a run came out.

use annotate_snippets::renderer::{AnsiColor, Style};
use rustc_hash::FxHashSet;

use crate::model::finding::{Finding, Severity};
use crate::model::verdict::{Checked, ClaimCounts, SentenceCounts, VerifyResult};
use crate::report::Rendered;
use crate::text::{count, printable};

/// `work` says what a pipeline did, where that is not to check claims.
pub fn verdict(result: &VerifyResult, pipeline: Option<&str>, work: Option<&str>) -> Rendered {
    let style: Style = if result.grounded { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
    let subject = pipeline.map(|name| printable(name) + " ").unwrap_or_default();
    let summary = printable(&summary_or(result, work));
    Rendered(format!("skillweave: {subject}{style}{}{style:#}: {summary}\n", word(result)))
}

pub fn word(result: &VerifyResult) -> &'static str {
    if result.grounded { "passed" } else { "failed" }
}

/// What was found, and what was not looked at, in a few plain words.
pub fn summary(result: &VerifyResult) -> String {
    summary_or(result, None)
}

pub fn summary_or(result: &VerifyResult, work: Option<&str>) -> String {
    let files = result.findings.iter().map(|finding| &finding.path).collect::<FxHashSet<_>>().len();
    let spread = if files > 1 { format!(" in {files} files") } else { String::new() };
    let found = tally(&result.findings).map(|tally| tally + &spread);
    let mut parts = Vec::from_iter(found);
    match (&result.halted_at, &result.reason) {
        (Some(skill), Some(reason)) if skill != "gate" => parts.push(format!("halted at {skill}: {reason}")),
        _ => {
            parts.extend(claims(result.claims).filter(|_| result.grounded && result.findings.is_empty()));
            parts.extend(parts.is_empty().then(|| nothing_found(result, work)));
            parts.extend(result.sentences.and_then(sentences));
            parts.extend(left_out(result));
        }
    }
    parts.join("; ")
}

/// "2 errors and 1 warning", where there are any.
pub fn tally<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Option<String> {
    let severities: Vec<_> = findings.into_iter().map(|finding| finding.severity).collect();
    let of = |severity: Severity| {
        let found = severities.iter().filter(|&&it| it == severity).count();
        (found > 0).then(|| count(found, severity.as_str()))
    };
    [Severity::Error, Severity::Warning]
        .into_iter()
        .filter_map(of)
        .reduce(|errors, rest| format!("{errors} and {rest}"))
}

fn claims(ClaimCounts { grounded, unverifiable, .. }: ClaimCounts) -> Option<String> {
    let holding = format!("{} {}", count(grounded, "claim"), if grounded == 1 { "holds" } else { "hold" });
    match (grounded, unverifiable) {
        (0, 0) => None,
        (0, _) => Some(format!("{} could not be checked", count(unverifiable, "claim"))),
        (_, 0) => Some(holding),
        _ => Some(format!("{holding}, {unverifiable} could not be checked")),
    }
}

/// So that "passed" is never read as "all true".
fn sentences(SentenceCounts { checked, unchecked }: SentenceCounts) -> Option<String> {
    match (checked, unchecked) {
        (0, 0) => None,
        _ => Some(format!("{} checked, {unchecked} not", count(checked, "sentence"))),
    }
}

fn nothing_found(result: &VerifyResult, work: Option<&str>) -> String {
    match (&result.checked[..], &result.reason) {
        (_, Some(reason)) => reason,
        ([], _) => work.unwrap_or("nothing to check"),
        ([Checked::Message], _) => "the message has no claim to check",
        (checked, _) if checked.contains(&Checked::Cards) => "the cards' checks hold",
        _ if result.docs.checked == 0 => "no doc is affected",
        _ => "no claim to check",
    }
    .to_owned()
}

fn left_out(result: &VerifyResult) -> impl Iterator<Item = String> {
    let skipped = result.docs.skipped.len();
    let not_judged = result.not_judged.iter().map(|&kind| match kind {
        Checked::Prose => "prose not judged without --source".to_owned(),
        _ => "references not judged outside a repository".to_owned(),
    });
    (skipped > 0).then(|| format!("{} skipped", count(skipped, "doc"))).into_iter().chain(not_judged)
}
