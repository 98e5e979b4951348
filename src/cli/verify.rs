//! `skillweave verify`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ArgGroup;
use serde::{Deserialize, Serialize};

use super::judge::JudgeArgs;
use super::{Exit, output, pipelines};
use crate::git::Repo;
use crate::model::settings::Share;
use crate::model::verdict::VerifyResult;
use crate::report::{self, Format};
use crate::text::count;
use crate::verify::{Mode, PolicyFrom, Request, Session, fix, read_text};

#[derive(clap::Args)]
pub struct Command {
    #[command(flatten)]
    what: Args,
    /// Apply the renames that are certain to the files on disk
    #[arg(long, help_heading = "Output")]
    fix: bool,
    #[command(flatten)]
    display: Display,
}

// What to verify, and how strictly. A doc comment here would replace its command's summary in the help.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "What to verify")]
#[command(group(ArgGroup::new("mode").args(["staged", "worktree", "base", "all", "input"])))]
#[command(group(ArgGroup::new("change").args(["staged", "worktree", "base"])))]
#[command(group(ArgGroup::new("committed").args(["base", "all"])))]
pub struct Args {
    /// The index against HEAD, as the pre-commit hook does
    #[arg(long)]
    staged: bool,
    /// Uncommitted and untracked files against HEAD
    #[arg(long)]
    worktree: bool,
    /// A branch against its merge base with REV, and each of its commits' messages
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Every doc and card, or those at each PATH
    #[arg(long, value_name = "PATH", num_args = 0..)]
    all: Option<Vec<PathBuf>>,
    /// The commit that --base or --all verifies; it need not be checked out
    #[arg(long, value_name = "REV", requires = "committed", conflicts_with_all = ["staged", "worktree", "input"])]
    head: Option<String>,
    /// Also a commit message or a pull request's description, against the change
    #[arg(long, value_name = "FILE", requires = "change", conflicts_with_all = ["all", "input"])]
    message: Option<PathBuf>,
    /// One text, such as an answer; `-` is the standard input
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// A file that the input's prose is held against; may be repeated
    #[arg(long = "source", value_name = "FILE", conflicts_with_all = ["change", "all"])]
    sources: Vec<PathBuf>,
    /// SigMap's CONTEXT folder [default: $SIGMAP_CONTEXT_DIR, or .context]
    #[arg(long, value_name = "DIR")]
    context: Option<PathBuf>,
    /// The share of references that must hold [default: 1]
    #[arg(long, value_name = "X", help_heading = "Strictness")]
    threshold: Option<Share>,
    /// The score that every sentence must reach against the sources [default: 0.8]
    #[arg(long, value_name = "X", help_heading = "Strictness")]
    prose_threshold: Option<Share>,
    /// With --base, the side whose settings, pipelines and card checks apply [default: base]
    #[arg(long, value_name = "SIDE", help_heading = "Strictness", requires = "base")]
    #[arg(conflicts_with_all = ["staged", "worktree", "all", "input"])]
    policy_from: Option<PolicyFrom>,
    #[command(flatten)]
    #[serde(skip)]
    judge: JudgeArgs,
}

impl Args {
    /// A checkpoint keeps every flag but the judge's, which the user must give again.
    pub fn with_judge_of(self, given: &Self) -> Self {
        Self { judge: given.judge.clone(), ..self }
    }

    pub fn open(self) -> Result<Session> {
        let named = || self.input.iter().chain(&self.message).chain(&self.sources);
        ensure!(named().filter(|path| *path == "-").count() < 2, "only one file can be the standard input");
        if let Some(input) = &self.input {
            let is_input = |source: &PathBuf| {
                source.canonicalize().is_ok_and(|source| input.canonicalize().is_ok_and(|input| input == source))
            };
            ensure!(!self.sources.iter().any(is_input), "{} cannot be a source for itself", input.display());
        }
        let mode = match (self.base, self.all) {
            _ if self.staged => Mode::Staged,
            _ if self.worktree => Mode::Worktree,
            (Some(base), _) => Mode::Range { base, head: self.head, policy_from: self.policy_from.unwrap_or_default() },
            (_, Some(paths)) => Mode::Audit { paths, head: self.head },
            _ => Mode::Text,
        };
        let context = self.context.or_else(|| variable("SIGMAP_CONTEXT_DIR").map(PathBuf::from));
        let request = Request {
            mode,
            input: self.input.as_deref().map(read_text).transpose()?,
            sources: self.sources.iter().map(|source| read_text(source)).collect::<Result<_>>()?,
            message: self.message.as_deref().map(read_text).transpose()?,
            context: context.map(std::path::absolute).transpose()?,
            threshold: self.threshold,
            prose_threshold: self.prose_threshold,
            waive: waiver_from_environment(),
            judge: self.judge.options()?,
            ..Request::default()
        };
        Session::open(Repo::from_environment()?, &Path::new(".").canonicalize()?, request)
    }
}

pub fn waiver_from_environment() -> Option<String> {
    variable("SKILLWEAVE_WAIVE")
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

// How a verdict is shown.
#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Display {
    /// How to print the verdict
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Leave out notices and progress, and print nothing for a pass with no findings
    #[arg(long, short)]
    pub quiet: bool,
}

impl Display {
    pub(super) fn show(self, result: &VerifyResult) -> Result<Exit> {
        // Annotations carry the notices, and a workflow's log would read commands out of bare ones.
        if !self.quiet && self.format != Format::Github {
            result.notices.iter().for_each(output::notice);
        }
        let is_silent = self.quiet && self.format == Format::Text && result.grounded && result.findings.is_empty();
        if !is_silent {
            output::rendered(&report::render(result, self.format)?)?;
        }
        Ok(Exit::passed_if(result.grounded))
    }
}

pub(super) fn run(Command { what, fix, display }: Command) -> Result<Exit> {
    let (progress, is_staged) = (output::Progress::start(display.quiet), what.staged);
    let session = what.open()?;
    let pipeline = session.pipeline()?;
    let mut result = session.result(&session.prepare(&pipeline).progress(progress.reporter()).start()?);
    drop(progress);
    result.notices.extend(pipelines::follow(&session, pipeline.name(), &result));
    let exit = display.show(&result)?;
    let fixable = result.findings.iter().filter(|finding| finding.fixable).count();
    if fix && !result.findings.is_empty() {
        report_fixes(&fix::apply(&session, &result.findings), &session, is_staged);
    } else if fixable > 0 && !display.quiet && display.format == Format::Text {
        output::notice(format_args!("--fix can rewrite {}", count(fixable, "reference")));
    }
    Ok(exit)
}

fn report_fixes(fixes: &[fix::Fix], session: &Session, is_staged: bool) {
    if fixes.is_empty() {
        return output::notice("nothing is certain enough to fix");
    }
    let mut mended = Vec::new();
    for fix::Fix { path, rewritten } in fixes {
        match rewritten {
            Ok(0) => output::notice(format_args!("{path} is already mended on disk")),
            Ok(number) => output::notice(format_args!("rewrote {} in {path}", count(*number, "reference"))),
            Err(cause) => output::notice(format_args!("left {path} alone: {cause:#}")),
        }
        mended.extend(rewritten.is_ok().then_some(*path));
    }
    let Some(snapshot) = session.host.head().filter(|_| !mended.is_empty()) else { return };
    let here = snapshot.repo.relative_path(Path::new(".")).unwrap_or_default();
    let paths: Vec<_> = mended.iter().map(|path| crate::text::path::relative_to(&here, path)).collect();
    let quoted = shlex::try_join(paths.iter().map(String::as_str)).unwrap_or_default();
    let then = if is_staged { ", then commit again" } else { "" };
    output::notice(format_args!("review the edits and stage them with `git add -- {quoted}`{then}"));
}
