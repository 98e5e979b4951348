//! Scripts, targets and recipes.

use crate::claims::Genre;
use crate::evidence::scripts::{Manifest, runner_of};
use crate::ground::case::Case;
use crate::ground::past::Moment;
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::model::runner::Runner;
use crate::text::path::{file_name, is_within};
use crate::text::spelling::nearest;

pub const MISSING_SCRIPT: Rule = Rule {
    id: "missing-script",
    severity: Severity::Error,
    summary: "No `package.json`, Makefile, justfile or Taskfile has the script that a command runs.",
    before: "Run `npm run lint-all`.",
    after: "Run `npm run lint`.",
};

/// After one of these, commands run in the reader's new project.
const SCAFFOLDS: &[&str] =
    &["npm init ", "npm create ", "pnpm create ", "yarn create ", "bun create ", "npx create-", "npx degit "];

pub fn check(case: &Case, runner: Runner, name: &str, is_certain: bool, runs_elsewhere: bool) -> Verdict {
    let manifests = case.evidence.scripts().for_runner(runner);
    let is_in_reach =
        |manifest: &Manifest| runs_elsewhere || runner != Runner::Node || is_within(case.folder(), manifest.folder());
    let mut offering = manifests.clone().filter(|manifest| manifest.names.contains(name)).peekable();
    let is_offered = offering.peek().is_some();
    if offering.any(is_in_reach) {
        return Verdict::Grounded;
    }
    // The doc may be showing the reader what to put in a manifest of their own.
    let is_shown = case.reading.doc.text.body.contains(&format!("\"{name}\":"));
    let is_program = !is_certain && runner == Runner::Node && case.evidence.project().depends_on(name);
    if is_shown && !case.is_for_insiders() || is_program {
        return Verdict::Unverifiable;
    }
    let is_meant = |manifest: &Manifest| !is_offered || is_in_reach(manifest);
    if let Some((moment, renamed)) = lost(case, runner, name, is_meant) {
        let is_ours = case.genre() > Genre::Guide || case.is_asserted();
        let certainty = if case.was_cited(moment) { Certainty::when(is_ours) } else { Certainty::Hunch };
        if certainty > Certainty::Hunch {
            return case.loss(&MISSING_SCRIPT, certainty, moment, renamed).into();
        }
    }
    if is_offered {
        return Verdict::Grounded;
    }
    let near: Vec<_> = manifests.filter(|manifest| is_in_reach(manifest)).collect();
    let is_file = runner == Runner::Make && case.evidence.ending_in(name).next().is_some();
    let Some(nearest_manifest) =
        near.iter().max_by_key(|manifest| (is_within(case.folder(), manifest.folder()), manifest.folder().len()))
    else {
        return Verdict::Unverifiable;
    };
    let is_closed = !near.iter().any(|manifest| manifest.is_open) && !is_file;
    let before = &case.reading.doc.text.body[..case.claim.span.start];
    let follows_a_scaffold = || !case.is_for_insiders() && SCAFFOLDS.iter().any(|command| before.contains(command));
    let certainty = match case.genre() {
        _ if follows_a_scaffold() => Certainty::Hunch,
        _ if !is_closed || !case.is_asserted() || crate::claims::is_placeholder(name) => Certainty::Hunch,
        Genre::Guide => Certainty::when(is_certain).weaker(),
        _ => Certainty::when(is_certain),
    };
    let known = near.iter().flat_map(|manifest| &manifest.names).map(String::as_str);
    let message = format!("{} has no such {}", file_name(&nearest_manifest.path), noun(runner));
    Fault::new(&MISSING_SCRIPT, certainty, message).suggesting(nearest(name, known).map(str::to_owned)).into()
}

/// When a manifest lost the script, and the name that now has its body.
fn lost(
    case: &Case,
    runner: Runner,
    name: &str,
    is_meant: impl Fn(&Manifest) -> bool,
) -> Option<(Moment, Option<String>)> {
    case.past.drops(name, |path| runner_of(path) == Some(runner)).into_iter().find_map(|(edit, moment)| {
        let path = &edit.old.as_ref()?.path;

        let diff = edit.diff(&case.evidence.snapshot.repo).ok()?;
        let (before, after) = (Manifest::read(path, &diff.old.body)?, Manifest::read(path, &diff.new.body)?);
        if !before.names.contains(name) || after.names.contains(name) || !is_meant(&before) {
            return None;
        }
        let is_rename = |new: &&String| {
            let renamed = |line| diff.old.body[line as std::ops::Range<usize>].replacen(name, new, 1);
            let is_same = |old: &str, line: std::ops::Range<usize>| {
                old.trim_end_matches(',') == diff.new.body[line].trim_end_matches(',')
            };
            diff.removed_lines()
                .map(renamed)
                .filter(|old| old.contains(new.as_str()))
                .any(|old| diff.added_lines().any(|line| is_same(&old, line)))
        };
        let mut successors = after.names.difference(&before.names).take(8).filter(is_rename);
        let is_current = |new: &&String| {
            case.evidence.scripts().for_runner(before.runner).any(|manifest| manifest.names.contains(*new))
        };
        Some((moment, successors.next().filter(|_| successors.next().is_none()).filter(is_current).cloned()))
    })
}

fn noun(runner: Runner) -> &'static str {
    match runner {
        Runner::Node => "script",
        Runner::Make => "target",
        Runner::Just => "recipe",
        Runner::Task => "task",
    }
}
