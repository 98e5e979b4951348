//! The entry points for a program that verifies in process.

use std::path::PathBuf;

use anyhow::Result;

use super::request::{Request, read_text};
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
    run(options, Session::verify)
}

/// The shipped `sigmap-verify` pipeline.
pub fn sigmap_verify_pipeline() -> Pipeline {
    skills::registry().pipeline(skills::SIGMAP_VERIFY).expect("the shipped pipelines are valid")
}

/// Runs any pipeline of a [`Registry`](crate::Registry) on the same options.
pub fn run_pipeline(pipeline: &Pipeline, options: VerifyOptions) -> Result<VerifyResult> {
    run(options, |session| Ok(session.result(&session.prepare(pipeline).start()?)))
}

fn run(options: VerifyOptions, start: impl FnOnce(&Session) -> Result<VerifyResult>) -> Result<VerifyResult> {
    let root = std::path::absolute(options.root.unwrap_or_else(|| ".".into()))?;
    let request = Request {
        input: options.input.map(|body| Text::new("input", body)),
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
