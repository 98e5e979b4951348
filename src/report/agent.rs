//! What a coding agent is told when it asks or is sent back, and what its user is told.

use super::{Layout, REPLY, text};
use crate::model::finding::Finding;
use crate::model::verdict::VerifyResult;
use crate::text::{clipped, printable};

const LINES_SHOWN: usize = 5;

/// As many errors as fit in `bytes`. `start` is the commit that the agent began at, if it has committed since.
pub fn reason(result: &VerifyResult, start: Option<String>, bytes: usize) -> String {
    let errors: Vec<_> = result.findings.iter().filter(|finding| finding.is_error()).collect();
    let is_in_files = errors.is_empty() || errors.iter().any(|error| error.path != REPLY);
    let subject = match &start {
        _ if !is_in_files => "your final message".to_owned(),
        Some(start) => format!("the changes since {start}"),
        None => "the uncommitted changes".to_owned(),
    };
    let mut reason = format!("skillweave does not pass {subject}: {}.\n\n", text::summary(result));
    add_diagnostics(&mut reason, &errors, bytes);
    let of_commits = |start| {
        format!("For what you have committed, write `--base {start}` for `--worktree`; that reads commits only.")
    };
    let advice = [
        errors
            .iter()
            .any(|error| error.fixable)
            .then(|| "`skillweave verify --worktree --fix` applies the renames.".to_owned()),
        is_in_files.then(|| {
            "Make the text and the code agree. `skillweave verify --worktree --format short` lists every finding."
                .to_owned()
        }),
        start.filter(|_| is_in_files).map(of_commits),
        errors
            .iter()
            .any(|error| error.path == REPLY)
            .then(|| "Do what your final message says, or tell the user what you did instead.".to_owned()),
    ];
    reason + &Vec::from_iter(advice.into_iter().flatten()).join(" ")
}

/// The answer to a tool call: the verdict, and as many findings as fit in `bytes`, the errors first.
pub fn verdict(result: &VerifyResult, bytes: usize) -> String {
    const NOTICES_SHOWN: usize = 3;
    const NOTICE_BYTES: usize = 300;
    let mut reply = format!("{}: {}\n", text::word(result), text::summary(result));
    let notices = result.notices.iter().take(NOTICES_SHOWN);
    reply.extend(notices.map(|notice| format!("note: {}\n", clipped(notice, NOTICE_BYTES))));
    reply.push('\n');
    let (errors, warnings): (Vec<_>, Vec<_>) = result.findings.iter().partition(|finding| finding.is_error());
    if !(add_diagnostics(&mut reply, &errors, bytes) && add_diagnostics(&mut reply, &warnings, bytes)) {
        reply += "More findings follow. Mend these, and ask again.";
    }
    reply
}

/// Says whether all of them fit.
fn add_diagnostics(text: &mut String, findings: &[&Finding], bytes: usize) -> bool {
    let layout = Layout::default();
    text::diagnostics(findings, layout).iter().all(|diagnostic| {
        let shown = anstream::adapter::strip_str(diagnostic.render(layout).as_str()).to_string();
        // One that quotes a whole call in an example must not keep out all the others.
        let shown = if shown.len() > bytes / 2 { clipped(&shown, bytes / 4) + "\n\n" } else { shown };
        let fits = text.len() + shown.len() <= bytes;
        *text += if fits { &shown } else { "" };
        fits
    })
}

pub fn line(finding: &Finding) -> String {
    let Finding { path, line, text, message, .. } = finding;
    match finding.note.as_deref().and_then(|note| note.lines().last()).filter(|_| !finding.is_error()) {
        _ if path == REPLY => format!("the reply says \"{text}\", but {message}"),
        Some(note) => format!("{path}:{line}: {message} ({note})"),
        None => format!("{path}:{line}: {message}"),
    }
}

pub fn for_the_user(lines: &[String]) -> String {
    let more = (lines.len() > LINES_SHOWN).then(|| format!("and {} more", lines.len() - LINES_SHOWN));
    let shown = lines.iter().take(LINES_SHOWN).chain(&more);
    Vec::from_iter(shown.map(|line| format!("skillweave: {}", printable(line)))).join("\n")
}
