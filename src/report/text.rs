//! Findings as a compiler shows them, then one line that gives the verdict.

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::Rendered;
use crate::model::finding::{Finding, Severity};
use crate::model::verdict::{Checked, ClaimCounts, VerifyResult};
use crate::text::{Span, count, is_hidden, printable};

const NO_WORK: &str = "nothing to check";
/// Further along a line than this, a finding is shown without its source.
const MAX_PADDING: usize = 10_000;

pub fn render(result: &VerifyResult) -> Rendered {
    Rendered(findings(&result.findings).0 + &verdict(result, None, NO_WORK).0)
}

/// The last line. `work` says what was done where no claim was checked.
pub fn verdict(result: &VerifyResult, pipeline: Option<&str>, work: &str) -> Rendered {
    let style: Style = if result.grounded { AnsiColor::Green } else { AnsiColor::Red }.on_default().bold();
    let subject = pipeline.map(|name| printable(name) + " ").unwrap_or_default();
    Rendered(format!(
        "skillweave: {subject}{style}{}{style:#}: {}\n",
        word(result),
        printable(&summary_or(result, work))
    ))
}

pub fn word(result: &VerifyResult) -> &'static str {
    if result.grounded { "passed" } else { "failed" }
}

/// Each finding, with a blank line after it.
pub fn findings<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Rendered {
    Rendered(findings.into_iter().map(|finding| diagnostic(finding) + "\n\n").collect())
}

/// What was checked and how it came out, in a few plain words.
pub fn summary(result: &VerifyResult) -> String {
    summary_or(result, NO_WORK)
}

pub fn summary_or(result: &VerifyResult, work: &str) -> String {
    let tally = |severity: Severity| {
        let found = result.findings.iter().filter(|finding| finding.severity == severity).count();
        (found > 0).then(|| count(found, severity.as_str()))
    };
    let tallies: Vec<_> = [Severity::Error, Severity::Warning].into_iter().filter_map(tally).collect();
    let mut parts: Vec<String> = (!tallies.is_empty()).then(|| tallies.join(" and ")).into_iter().collect();
    match (&result.halted_at, &result.reason) {
        (Some(skill), Some(reason)) if skill != "gate" => parts.push(format!("halted at {skill}: {reason}")),
        _ => parts.extend(what_was_checked(result, work)),
    }
    parts.join("; ")
}

fn what_was_checked(result: &VerifyResult, work: &str) -> impl Iterator<Item = String> {
    let names = |kinds: &[Checked]| listed(&kinds.iter().copied().map(name_of).collect::<Vec<_>>());
    let checked = names(&result.checked).map_or(work.to_owned(), |names| format!("checked {names}"));
    let not_judged = result.not_judged.iter().map(|&kind| {
        let lacking = if kind == Checked::Prose { "without --source" } else { "outside a repository" };
        format!("{} not judged {lacking}", name_of(kind))
    });
    [Some(checked), claims(result.claims)]
        .into_iter()
        .flatten()
        .chain(skipped(result))
        .chain(not_judged)
        .chain(cards(&result.cards))
}

fn skipped(VerifyResult { docs, .. }: &VerifyResult) -> Option<String> {
    let paths = first_few(docs.skipped.iter().map(|doc| doc.path.as_str()))?.replace(is_hidden, "\u{fffd}");
    Some(format!("{} skipped ({paths})", count(docs.skipped.len(), "doc")))
}

fn claims(ClaimCounts { grounded, ungrounded, unverifiable }: ClaimCounts) -> Option<String> {
    let decided = match (grounded, ungrounded) {
        (0, 0) => return (unverifiable > 0).then(|| count(unverifiable, "unverifiable claim")),
        (1, 0) => "1 claim holds".to_owned(),
        (_, 0) => format!("{grounded} claims hold"),
        _ => format!("{ungrounded} of {} false", count(grounded + ungrounded, "claim")),
    };
    Some(if unverifiable == 0 { decided } else { format!("{decided}, {unverifiable} unverifiable") })
}

fn cards(ids: &[String]) -> Option<String> {
    let shown = first_few(ids.iter().map(String::as_str))?;
    Some(format!("{shown} {}", if ids.len() == 1 { "applies" } else { "apply" }))
}

fn first_few<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Option<String> {
    const SHOWN: usize = 3;
    let more = (names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN));
    let mut shown: Vec<&str> = names.take(SHOWN).collect();
    shown.extend(more.as_deref());
    listed(&shown)
}

fn listed(items: &[&str]) -> Option<String> {
    let (last, most) = items.split_last()?;
    Some(if most.is_empty() { (*last).to_owned() } else { format!("{} and {last}", most.join(", ")) })
}

fn name_of(checked: Checked) -> &'static str {
    match checked {
        Checked::References => "references",
        Checked::Message => "the message",
        Checked::Prose => "prose",
        Checked::Cards => "cards",
    }
}

fn diagnostic(finding: &Finding) -> String {
    let level = if finding.is_error() { Level::ERROR } else { Level::WARNING };
    let (path, message, rule) = (printable(&finding.path), printable(&finding.message), printable(&finding.rule));
    let (line, column) = (finding.line as usize, finding.column as usize);
    let mut group = Group::with_title(level.primary_title(&message).id(&rule));
    let help = finding.suggestion.as_ref().map(|suggestion| printable(&format!("write `{suggestion}`")));
    let source = marked(finding);
    if let Some((source, span)) = &source {
        let mark = AnnotationKind::Primary.span(span.clone()).label(help.map(|help| format!("help: {help}")));
        group = group.element(Snippet::source(source).path(&path).line_start(line).annotation(mark));
    } else {
        group = group.element(Origin::path(&path).line(line).char_column(column));
        group = group.elements(help.map(|help| Level::HELP.message(help)));
    }
    if let Some(note) = &finding.note {
        group = group.element(Level::NOTE.message(printable(note.trim_end())));
    }
    Renderer::styled().render(&[group])
}

/// The source line, and where the finding's text stands in it. The renderer takes the column from that, so an excerpt
/// of a long line is padded to its place.
fn marked(finding: &Finding) -> Option<(String, Span)> {
    let excerpt = printable(finding.excerpt.as_deref()?);
    let text = printable(finding.text.lines().next().unwrap_or_default());
    let before = (finding.column as usize).saturating_sub(1);
    let at_column = excerpt.char_indices().nth(before).map(|(at, _)| at);
    let start = at_column.filter(|&at| excerpt[at..].starts_with(&text)).or_else(|| excerpt.find(&text))?;
    let padding = before.checked_sub(excerpt[..start].chars().count()).filter(|&padding| padding <= MAX_PADDING)?;
    Some((" ".repeat(padding) + &excerpt, padding + start..padding + start + text.len()))
}
