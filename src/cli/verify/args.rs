//! The flags that say what to verify, which `verify` and `run` share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ArgGroup;
use serde::{Deserialize, Serialize};

use crate::cli::judge::JudgeArgs;
use crate::model::settings::Share;
use crate::verify::{Mode, PolicyFrom, Request, Session, read_text};

// What to verify, and how strictly. A doc comment here would replace its command's summary in the help.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "What to verify")]
#[command(group(ArgGroup::new("mode").args(["staged", "worktree", "base", "all", "input"])))]
#[command(group(ArgGroup::new("change").args(["staged", "worktree", "base"])))]
#[command(group(ArgGroup::new("committed").args(["base", "all"]).multiple(true)))]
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

    /// `verify PATH…` is `verify --all PATH…`.
    pub(super) fn with_paths(mut self, paths: Vec<PathBuf>) -> Self {
        if !paths.is_empty() {
            self.all.get_or_insert_default().extend(paths);
        }
        self
    }

    pub(super) fn mode(&self) -> Mode {
        let (head, policy_from) = (self.head.clone(), self.policy_from.unwrap_or_default());
        match (self.base.clone(), self.all.clone()) {
            _ if self.staged => Mode::Staged,
            _ if self.worktree => Mode::Worktree,
            (Some(base), _) => Mode::Range { base, head, policy_from },
            (_, Some(paths)) => Mode::Audit { paths, head },
            _ => Mode::Text,
        }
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
        let mode = self.mode();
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
        crate::cli::open(request)
    }
}

pub fn waiver_from_environment() -> Option<String> {
    variable("SKILLWEAVE_WAIVE")
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
