//! `skillweave verify`.

mod args;
mod display;
mod fix;
mod steps;

use std::path::PathBuf;

use anyhow::{Result, bail};

pub use self::args::{Args, waiver_from_environment};
pub use self::display::Display;
pub use self::steps::Steps;
use super::{Exit, output, pipelines};
use crate::model::finding::Finding;
use crate::model::verdict::VerifyResult;
use crate::report::Format;
use crate::skills;
use crate::text::count;
use crate::text::spelling::did_you_mean;
use crate::verify::fix::Plan;
use crate::verify::{Session, rules};

#[derive(clap::Args)]
#[command(override_usage = "skillweave verify [OPTIONS] [MODE | PATH...]")]
pub struct Command {
    /// Docs or folders to audit, as with --all; a source file stands for its comments
    #[arg(value_name = "PATH", group = "committed", help_heading = "What to verify")]
    #[arg(conflicts_with_all = ["staged", "worktree", "base", "input", "message", "sources", "policy_from"])]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    what: Args,
    /// Rewrite the references whose successor is certain, in the files on disk
    #[arg(long, help_heading = "Fixing")]
    fix: bool,
    /// Print the edits of --fix as a diff, and make none
    #[arg(long, help_heading = "Fixing", conflicts_with = "format")]
    diff: bool,
    #[command(flatten)]
    display: Display,
    /// Show and fix only this rule's findings; may be repeated. The verdict still counts all
    #[arg(long = "rule", value_name = "ID", value_delimiter = ',', help_heading = "Output")]
    rules: Vec<String>,
}

pub(super) fn run(Command { paths, what, fix, diff, display, rules }: Command) -> Result<Exit> {
    let (progress, what) = (output::Progress::start(display.quiet), what.with_paths(paths));
    let (mode, session) = (what.mode(), what.open()?);
    refuse_unknown(&rules, &session)?;
    let pipeline = session.pipeline()?;
    let mut result = session.result(&session.prepare(&pipeline).progress(progress.reporter()).start()?);
    let is_wanted = |finding: &Finding| rules.is_empty() || rules.contains(&finding.rule);
    let wants_fixes = diff || fix && !result.findings.is_empty();
    let plan = wants_fixes.then(|| Plan::new(&session, &result, is_wanted)).transpose()?;
    drop(progress);
    result.notices.extend(pipelines::follow(&session, pipeline.name(), &result));
    let (exit, steps) = (Exit::passed_if(result.grounded), Steps::new(&mode, &session));
    match plan {
        Some(plan) if diff => fix::show_diff(&plan, &session.host.censor),
        Some(mut plan) => {
            plan.write();
            let left = only(plan.left.clone(), is_wanted).findings;
            fix::show(&plan, &only(result, is_wanted), &left, display, &steps)
        }
        None if let (Format::Text, Some(lack)) = (display.format, skills::lacks_a_subject(&result)) => {
            steps::show_modes(lack)
        }
        None => display.show_with(&only(result, is_wanted), &steps),
    }?;
    Ok(exit)
}

/// A misspelt id would show nothing. The repository's own skills may raise any.
fn refuse_unknown(wanted: &[String], session: &Session) -> Result<()> {
    let ids = || rules::all().map(|rule| rule.id);
    let Some(unknown) = wanted.iter().find(|&id| ids().all(|known| known != id)) else { return Ok(()) };
    if session.registry.skill_names()? == skills::registry().skill_names()? {
        bail!("there is no rule `{unknown}`{}", did_you_mean(unknown, ids()));
    }
    Ok(())
}

/// The same verdict with only some of its findings, and a notice of the rest.
fn only(mut result: VerifyResult, is_wanted: impl Fn(&Finding) -> bool) -> VerifyResult {
    let hidden = result.findings.extract_if(.., |finding| !is_wanted(finding)).count();
    if hidden > 0 && result.findings.is_empty() && !result.grounded {
        result.reason = Some("its findings are all of other rules".to_owned());
    }
    result.notices.extend((hidden > 0).then(|| format!("--rule hides {} of other rules", count(hidden, "finding"))));
    result
}
