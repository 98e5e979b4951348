//! A working tree as plain data, which outlives the process and leaves git's own objects alone.

use std::sync::Arc;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::repo::{ObjectId, Repo, Unreadable};
use super::snapshot::{Edits, Snapshot};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Saved {
    /// What was checked out. `None` before the first commit.
    pub commit: Option<ObjectId>,
    edits: Edits,
    /// Those of the edits' blobs that git lacks. Of one that is no text, only the id is kept.
    blobs: Vec<(ObjectId, Option<Vec<u8>>)>,
}

impl Saved {
    /// `HEAD` as it is committed.
    pub fn clean(repo: &Repo) -> Result<Self> {
        Ok(Self { commit: repo.head()?, ..Self::default() })
    }

    pub fn of(snapshot: &Snapshot) -> Result<Self> {
        let (repo, clean) = (&snapshot.repo, Self::clean(&snapshot.repo)?);
        let edits = clean.restored(repo)?.edits_to(snapshot);
        let unstored = edits.values().flatten().filter(|(id, _)| !repo.with(|git| git.has_object(id.0)));
        let blobs = unstored.map(|&(id, _)| (id, repo.blob(id).ok())).collect();
        Ok(Self { edits, blobs, ..clean })
    }

    pub fn restored(&self, repo: &Arc<Repo>) -> Result<Snapshot> {
        self.blobs.iter().for_each(|(id, bytes)| repo.remember(*id, bytes.clone().ok_or(Unreadable::Binary)));
        let committed = self.commit.map_or_else(|| Ok(Snapshot::empty(repo)), |id| Snapshot::of_commit(repo, id))?;
        Ok(committed.edited(&self.edits))
    }

    /// With `paths` as they are committed.
    pub fn without(mut self, paths: &[String]) -> Self {
        self.edits.retain(|path, _| !paths.contains(path));
        self
    }

    /// Whether it is `commit` and nothing more.
    pub fn is(&self, commit: Option<ObjectId>) -> bool {
        self.commit == commit && self.edits.is_empty()
    }
}
