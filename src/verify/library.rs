//! The entry points for a program that verifies in process.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::request::{Mode, PolicyFrom, Request, read_text};
use super::session::Session;
use crate::git::Repo;
use crate::model::verdict::VerifyResult;
use crate::runtime::{Pipeline, Policy};
use crate::skills;
use crate::text::Text;

/// What to verify. Start from [`VerifyOptions::default`] and set the fields that you need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The text under test, which findings call `input`. Without it, SigMap's `query-context.md` is verified.
    /// For a change, it is the commit message or the pull request's description.
    pub input: Option<String>,
    /// The files that the input's prose is held against, relative to `root`.
    pub sources: Vec<PathBuf>,
    /// SigMap's CONTEXT folder, relative to `root`. By default it is `.context` at the top of the repository.
    pub context: Option<PathBuf>,
    /// Leaves the notices out of the result. The library prints nothing either way.
    pub quiet: bool,
    /// What skills may do. By default they may read the repository and the CONTEXT, and write under `.skillweave/`.
    pub policy: Option<Policy>,
    /// A folder of the project, by default the current one. It need not be in a repository.
    pub root: Option<PathBuf>,
}

/// What [`run_repo_verify`] checks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// The index against `HEAD`, as `--staged`.
    Staged,
    /// Uncommitted and untracked files against `HEAD`, as `--worktree`.
    Worktree,
    /// A branch against its merge base, and each of its commits' messages, as `--base` and `--head`.
    Range {
        /// The revision whose settings and card checks apply.
        base: String,
        /// It need not be checked out.
        head: String,
    },
    /// The docs and cards at these paths, which are relative to `root`, or else all of them, as `--all`.
    Audit(Vec<PathBuf>),
}

/// Verifies a change or audits the docs, as `skillweave verify` does with the offline judge.
///
/// ```no_run
/// use skillweave::{Subject, VerifyOptions, run_repo_verify};
///
/// let mut options = VerifyOptions::default();
/// options.input = Some("Rename `issue_refund` to `send_refund`".into());
/// for finding in run_repo_verify(Subject::Staged, options)?.findings {
///     println!("{}:{}: {}", finding.path, finding.line, finding.message);
/// }
/// # Ok::<(), anyhow::Error>(())
/// ```
pub fn run_repo_verify(subject: Subject, options: VerifyOptions) -> Result<VerifyResult> {
    ensure!(
        options.sources.is_empty(),
        "`sources` are for a text; a change or an audit is held against the repository"
    );
    let mode = match subject {
        Subject::Staged => Mode::Staged,
        Subject::Worktree => Mode::Worktree,
        Subject::Range { base, head } => Mode::Range { base, head: Some(head), policy_from: PolicyFrom::Base },
        Subject::Audit(paths) => {
            ensure!(options.input.is_none(), "an audit has no change for `input` to describe");
            let root = options.root()?;
            Mode::Audit { paths: paths.iter().map(|path| root.join(path)).collect(), head: None }
        }
    };
    run(mode, options, Session::verify)
}

/// Holds a text against a repository and its sources, as `skillweave verify --input` does with the offline judge.
///
/// A false claim or a halt is a result. An error means that no verdict could be given, as for a missing source.
///
/// ```
/// use skillweave::{VerifyOptions, run_sigmap_verify};
///
/// let project = tempfile::tempdir()?;
/// std::fs::write(project.path().join("terms.md"), "Refunds expire after 30 days.")?;
///
/// let mut options = VerifyOptions::default();
/// options.root = Some(project.path().into());
/// options.sources = vec!["terms.md".into()];
/// options.input = Some("Refunds expire after 60 days.".into());
/// let result = run_sigmap_verify(options)?;
///
/// assert!(!result.grounded);
/// assert_eq!(result.findings[0].rule, "unsupported-sentence");
/// # Ok::<(), anyhow::Error>(())
/// ```
pub fn run_sigmap_verify(options: VerifyOptions) -> Result<VerifyResult> {
    run(Mode::Text, options, Session::verify)
}

/// The shipped `sigmap-verify` pipeline.
pub fn sigmap_verify_pipeline() -> Pipeline {
    skills::registry().pipeline(skills::SIGMAP_VERIFY).expect("the shipped pipelines are valid")
}

/// Runs any pipeline of a [`Registry`](crate::Registry) on the same options.
pub fn run_pipeline(pipeline: &Pipeline, options: VerifyOptions) -> Result<VerifyResult> {
    run(Mode::Text, options, |session| Ok(session.result(&session.prepare(pipeline).start()?)))
}

impl VerifyOptions {
    fn root(&self) -> Result<PathBuf> {
        Ok(std::path::absolute(self.root.as_deref().unwrap_or(".".as_ref()))?)
    }
}

fn run(
    mode: Mode,
    options: VerifyOptions,
    start: impl FnOnce(&Session) -> Result<VerifyResult>,
) -> Result<VerifyResult> {
    let (root, text) = (options.root()?, options.input.map(|body| Text::new("input", body)));
    let (input, message) = if matches!(mode, Mode::Text) { (text, None) } else { (None, text) };
    let request = Request {
        mode,
        input,
        message,
        sources: options.sources.iter().map(|source| read_text(&root.join(source))).collect::<Result<_>>()?,
        context: options.context.map(|folder| root.join(folder)),
        policy: options.policy,
        ..Request::default()
    };
    let mut result = start(&Session::open(Repo::containing(&root)?, &root, request)?)?;
    if options.quiet {
        result.notices.clear();
    }
    Ok(result)
}
