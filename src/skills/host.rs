//! The services that the built-in skills get from whoever starts a run.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::cards::censor::{self, Censor};
use crate::checks::message::statements::Voice;
use crate::git::{Change, Commit, Repo, Snapshot};
use crate::judge::Judge;
use crate::model::settings::Settings;

pub struct Host {
    pub settings: Settings,
    pub judge: Arc<Judge>,
    pub censor: Arc<Censor>,
    pub repo: Option<Arc<Repo>>,
    /// The top of the working tree, or the caller's folder outside a repository.
    pub root: PathBuf,
    /// Where settings and card checks come from: the base of a range, otherwise the snapshot that is verified.
    pub policy: Option<Arc<Snapshot>>,
    pub subject: Subject,
    /// SigMap's CONTEXT folder, where the caller names one.
    pub context: Option<PathBuf>,
    /// The caller's own waivers, for a change that has no message yet.
    pub waive: Option<String>,
    /// Leaves the files alone, because an earlier hook has judged them.
    pub message_only: bool,
    /// That of the message which the caller gives.
    pub voice: Voice,
}

/// What a run is about.
pub enum Subject {
    Change {
        change: Arc<Change>,
        /// False for the index and the working tree, which cannot see the rest of their branch.
        committed: bool,
        /// The commits of a range, its head first.
        commits: Vec<Commit>,
    },
    /// The docs of a snapshot: all of them, or those at and below `paths`.
    Audit { snapshot: Arc<Snapshot>, paths: Vec<String> },
    /// The caller's input, or SigMap's CONTEXT.
    Text,
}

impl Subject {
    /// The same, with `head` in place of the snapshot that is verified.
    pub fn with_head(&self, head: &Arc<Snapshot>) -> Result<Self> {
        Ok(match self {
            Self::Change { change, committed, commits } => Self::Change {
                change: Arc::new(change.with_head(head)?),
                committed: *committed,
                commits: commits.clone(),
            },
            Self::Audit { paths, .. } => Self::Audit { snapshot: Arc::clone(head), paths: paths.clone() },
            Self::Text => Self::Text,
        })
    }

    pub fn censor(&self, repo: Option<&Arc<Repo>>, policy: Option<&Arc<Snapshot>>, settings: &Settings) -> Arc<Censor> {
        let subject = match self {
            Self::Change { change, .. } => censor::Subject::Change(Arc::clone(change), policy.cloned()),
            Self::Audit { snapshot, .. } => censor::Subject::Snapshot(Arc::clone(snapshot)),
            Self::Text => censor::Subject::Repository(repo.cloned()),
        };
        Arc::new(Censor::new(subject, &settings.cards))
    }

    /// The snapshot that is verified.
    pub fn head(&self) -> Option<&Arc<Snapshot>> {
        match self {
            Self::Change { change, .. } => Some(&change.head),
            Self::Audit { snapshot, .. } => Some(snapshot),
            Self::Text => None,
        }
    }
}

impl Host {
    pub fn change(&self) -> Option<&Arc<Change>> {
        match &self.subject {
            Subject::Change { change, .. } => Some(change),
            _ => None,
        }
    }

    /// The snapshot that is verified.
    pub fn head(&self) -> Option<&Arc<Snapshot>> {
        self.subject.head()
    }

    /// What to tell the user, where the working tree is verified in the middle of a merge.
    pub fn unfinished_merge(&self) -> Option<String> {
        let path = self.head()?.conflict()?;
        Some(format!("`{path}` has an unresolved conflict, so findings may change once the merge is finished"))
    }

    pub fn commits(&self) -> &[Commit] {
        match &self.subject {
            Subject::Change { commits, .. } => commits,
            _ => &[],
        }
    }
}
