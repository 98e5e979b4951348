//! What a caller asks to have verified, and the snapshots that this names.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::git::{Change, Repo, Since, Snapshot, Unreadable, only_text};
use crate::judge;
use crate::model::settings::Share;
use crate::runtime::Policy;
use crate::skills::Subject;
use crate::text::{MAX_TEXT_BYTES, Text, decode};

#[derive(Default)]
pub struct Request {
    pub mode: Mode,
    pub input: Option<Text>,
    pub sources: Vec<Text>,
    pub message: Option<Text>,
    /// Leaves the files alone, because an earlier hook has judged them.
    pub message_only: bool,
    /// SigMap's CONTEXT folder, as an absolute path.
    pub context: Option<PathBuf>,
    pub threshold: Option<Share>,
    pub prose_threshold: Option<Share>,
    /// The value of `SKILLWEAVE_WAIVE`.
    pub waive: Option<String>,
    pub judge: judge::Options,
    /// Stands in for the default policy.
    pub policy: Option<Policy>,
}

#[derive(Clone, Debug, Default)]
pub enum Mode {
    /// The index against `HEAD`.
    Staged,
    /// The working tree against `HEAD`.
    Worktree,
    /// `head`, by default `HEAD`, against its merge base with `base`.
    Range { base: String, head: Option<String>, policy_from: PolicyFrom },
    /// All that an agent has done in a conversation. The message is its reply.
    Conversation(Box<Since>),
    /// Every doc, or those named, in the working tree or at `head`.
    Audit { paths: Vec<PathBuf>, head: Option<String> },
    /// The input, or else SigMap's CONTEXT.
    #[default]
    Text,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum PolicyFrom {
    /// A change cannot loosen its own gate
    #[default]
    Base,
    /// Trust the change's own settings
    Head,
}

impl Mode {
    /// What is verified, and the snapshot whose settings apply. For a text, those on disk do.
    pub(super) fn resolve(&self, repo: Option<&Arc<Repo>>) -> Result<(Subject, Option<Arc<Snapshot>>)> {
        let repo = || repo.context("this is not inside a git repository; only --input and --context work outside one");
        let uncommitted = |head: Snapshot| -> Result<_> {
            let change = Arc::new(Change::uncommitted(head)?);
            let policy = Arc::clone(&change.head);
            Ok((Subject::Change { change, committed: false, commits: Vec::new() }, Some(policy)))
        };
        match self {
            Self::Staged => uncommitted(Snapshot::of_index(repo()?)?),
            Self::Worktree => uncommitted(Snapshot::of_worktree(repo()?)?),
            Self::Range { base, head, policy_from } => {
                range(repo()?, base, head.as_deref().unwrap_or("HEAD"), *policy_from)
            }
            Self::Conversation(since) => {
                let (change, commits) = since.change(repo()?)?;
                let policy = Arc::clone(&change.head);
                Ok((Subject::Change { change: Arc::new(change), committed: true, commits }, Some(policy)))
            }
            Self::Audit { paths, head } => {
                let repo = repo()?;
                let snapshot = Arc::new(match head {
                    Some(head) => Snapshot::of_commit(repo, repo.resolve(head)?)?,
                    None => Snapshot::current(repo)?,
                });
                let paths = paths.iter().map(|path| repo.relative_path(path)).collect::<Result<_>>()?;
                Ok((Subject::Audit { snapshot: Arc::clone(&snapshot), paths }, Some(snapshot)))
            }
            Self::Text => Ok((Subject::Text, None)),
        }
    }
}

fn range(repo: &Arc<Repo>, base: &str, head: &str, from: PolicyFrom) -> Result<(Subject, Option<Arc<Snapshot>>)> {
    ensure!(
        !base.contains("..") || repo.find_commit(base)?.is_some(),
        "--base takes one revision; for `A..B` write `--base A --head B`"
    );
    let (base, head) = (repo.resolve(base)?, repo.resolve(head)?);
    let fork = repo.merge_base(base, head)?;
    let change = Arc::new(Change::between(Some(fork), Arc::new(Snapshot::of_commit(repo, head)?))?);
    let policy = match from {
        PolicyFrom::Head => Arc::clone(&change.head),
        PolicyFrom::Base if fork == base => Arc::clone(change.base()),
        // The base as it is now, so that branching from before a rule was made does not escape it.
        PolicyFrom::Base => Arc::new(Snapshot::of_commit(repo, base)?),
    };
    let mut commits = repo.commits_between(base, head)?;
    commits.sort_by_key(|commit| commit.id != head);
    Ok((Subject::Change { change, committed: true, commits }, Some(policy)))
}

/// A file that the caller names, under the name as given. `-` is the standard input.
pub fn read_text(path: &Path) -> Result<Text> {
    let read = || -> Result<Vec<u8>> {
        let reader: Box<dyn Read> =
            if path == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
        let mut bytes = Vec::new();
        reader.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() <= MAX_TEXT_BYTES, Unreadable::TooLarge);
        Ok(only_text(bytes)?)
    };
    let bytes = read().with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Text::new(path.to_string_lossy(), decode(&bytes)))
}
