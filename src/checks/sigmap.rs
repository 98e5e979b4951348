//! SigMap's CONTEXT: checked against the project, and used as the only evidence where there is no repository.

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;

use super::Report;
use crate::git::{Change, FileChange};
use crate::index::sigmap::{Listing, SigMapContext, is_absence, is_word_character, name_in};
use crate::languages::{self, Kind};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::{Span, Text, decode, path};

pub const RULES: &[&Rule] = &[&STALE_CONTEXT, &NOT_IN_CONTEXT];

const STALE_CONTEXT: Rule = Rule {
    id: "stale-context",
    severity: Severity::Error,
    summary: "SigMap's CONTEXT lists a file or a name that is gone; run `sigmap` again. A change that removes one \
              gets a single warning.",
    before: "## src/pay.rs",
    after: "## src/billing/pay.rs",
};

const NOT_IN_CONTEXT: Rule = Rule {
    id: "not-in-context",
    severity: Severity::Warning,
    summary: "Outside a repository, a text cites a file or a name that SigMap's CONTEXT does not list. SigMap cuts \
              its lists short, so this is never an error.",
    before: "Call `refund_everything()`.",
    after: "Call `issue_refund()`.",
};

/// Whether each file and name that `query` lists still exists. `read` gives a file of the project.
pub fn listings(query: &Text, listings: &[Listing], in_repo: bool, read: impl Fn(&str) -> Result<Vec<u8>>) -> Report {
    let mut report = Report::default();
    let path_of = |listing: &Listing| &query.body[listing.path.clone()];
    let inside =
        |path: &str| path::join("", path).filter(|_| !path.starts_with('/')).context("it lies outside the project");
    let files: Vec<_> = listings.iter().map(|listing| read(&inside(path_of(listing))?)).collect();
    if !in_repo && files.iter().all(Result::is_err) {
        report.unverifiable = listings.len();
        report.limits.push(format!("the project that {} lists is not here", query.name));
        return report;
    }
    for (listing, file) in listings.iter().zip(files) {
        match file {
            Ok(bytes) => {
                report.grounded += 1;
                names(query, listing, &decode(&bytes), &mut report);
            }
            Err(cause) if is_absence(&cause) => {
                let message = format!("SigMap's CONTEXT lists `{}`, which no longer exists", path_of(listing));
                report.faults.push((query.finding(&STALE_CONTEXT, listing.path.clone(), message), true));
            }
            Err(cause) => {
                report.unverifiable += 1;
                report.limits.push(format!("{} was not read: {cause:#}", path_of(listing)));
            }
        }
    }
    report
}

fn names(query: &Text, listing: &Listing, source: &str, report: &mut Report) {
    let path = &query.body[listing.path.clone()];
    // For other kinds of file SigMap writes a digest, whose words need not be in the file.
    let Some(defined) = languages::parse(path, source) else { return };
    let defined: FxHashSet<&str> = defined
        .iter()
        .filter(|it| !matches!(it.kind, Kind::Base | Kind::Wildcard))
        .flat_map(|it| it.owner.iter().chain([&it.name]))
        .map(String::as_str)
        .collect();
    for line in &listing.lines {
        let Some(name) = name_in(&query.body[line.clone()]) else { continue };
        let span = line.start + name.start..line.start + name.end;
        let name = &query.body[span.clone()];
        if defined.contains(name) {
            report.grounded += 1;
        } else if words(source).any(|word| word == name) {
            report.unverifiable += 1;
        } else {
            let message = format!("SigMap's CONTEXT lists `{name}`, which `{path}` no longer declares");
            report.faults.push((query.finding(&STALE_CONTEXT, span, message), true));
        }
    }
}

/// One finding, at the first thing that the CONTEXT lists and the change removes.
pub fn outdated_by(change: &Change, context: &SigMapContext, folder: &str) -> Option<Finding> {
    let removed = |file: &FileChange| {
        let old = file.old.as_ref().filter(|old| context.lists(&old.path))?;
        if file.vacated().is_some() {
            return Some(old.path.clone());
        }
        let diff = file.diff(&change.head.repo).ok()?;
        let (before, after): (FxHashSet<_>, FxHashSet<_>) =
            (words(&diff.old.body).collect(), words(&diff.new.body).collect());
        context.names(&old.path).find(|name| before.contains(name) && !after.contains(name)).map(str::to_owned)
    };
    let text = change.own_files().find_map(removed)?;
    let message = format!("SigMap's CONTEXT lists `{text}`, which this change removes; run `sigmap` again");
    Some(Finding::new(&STALE_CONTEXT, folder, message).at((1, 1), text))
}

/// Holds the paths and names that a text cites against what the CONTEXT lists.
pub fn references(text: &Text, spans: impl Iterator<Item = Span>, context: &SigMapContext) -> Report {
    let mut report = Report::default();
    let lines = context.files().flat_map(|file| context.signatures(file));
    let known: FxHashSet<&str> = lines.flat_map(|line| words(line)).collect();
    let extensions: FxHashSet<&str> = context.files().map(path::extension).collect();
    for span in spans {
        let cited = &text.body[span.clone()];
        let file = cited.split([':', '#']).next().unwrap_or_default().trim_start_matches("./").trim_end_matches('/');
        let name = cited.split('(').next().and_then(|callee| words(callee).last()).unwrap_or_default();
        let is_file = extensions.contains(path::extension(file));
        let is_name = !is_file && !cited.contains(['/', ' ', '-']);
        let listed = |listed: &str| path::ends_with(listed, file) || path::is_within(listed, file);
        if !file.is_empty() && context.files().any(listed) || is_name && known.contains(name) {
            report.grounded += 1;
            continue;
        }
        if is_file || is_name {
            let message = format!("SigMap's CONTEXT does not list `{cited}`");
            report.faults.push((text.finding(&NOT_IN_CONTEXT, span, message), true));
        } else {
            report.unverifiable += 1;
        }
    }
    report
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}
