//! What one author has done in a working tree since some moment, committed or not, while others work in it too.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::change::{Change, merge_heads};
use super::log::Commit;
use super::reflog::Mark;
use super::repo::{ObjectId, Repo};
use super::saved::Saved;
use super::snapshot::Snapshot;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Since {
    /// `HEAD` at the start. `None` before the first commit.
    pub start: Option<ObjectId>,
    /// The working tree at the start, with what others have edited during pauses.
    others: Saved,
    /// The working tree when the author last set to work.
    resumed: Saved,
    /// The author's commits up to the last pause.
    made: Vec<ObjectId>,
    /// Where the reflog stood when the author last set to work.
    mark: Mark,
    /// The working tree as the author left it, during a pause.
    paused: Option<Saved>,
}

impl Since {
    /// From now on. Whatever is uncommitted is others' work, but for the files in `own`.
    pub fn now(repo: &Arc<Repo>, own: &[String]) -> Result<Self> {
        Ok(Self::of(repo, Saved::of(&Snapshot::of_worktree(repo)?)?.without(own)))
    }

    /// From the last commit on.
    pub fn head(repo: &Repo) -> Result<Self> {
        Ok(Self::of(repo, Saved::clean(repo)?))
    }

    fn of(repo: &Repo, others: Saved) -> Self {
        Self {
            start: others.commit,
            resumed: others.clone(),
            others,
            made: Vec::new(),
            mark: repo.reflog_mark(),
            paused: None,
        }
    }

    /// The author stops, and leaves the working tree as in `snapshot`.
    pub fn pause(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.made = self.all_made(&snapshot.repo)?;
        (self.mark, self.paused) = (snapshot.repo.reflog_mark(), Some(Saved::of(snapshot)?));
        Ok(())
    }

    /// The author goes on. Each file that was edited during the pause counts as others' work, as it now stands.
    pub fn resume(&mut self, repo: &Arc<Repo>) -> Result<()> {
        let Some(paused) = self.paused.take() else { return Ok(()) };
        let now = Snapshot::of_worktree(repo)?;
        let meanwhile = paused.restored(repo)?.edits_to(&now);
        if !meanwhile.is_empty() {
            self.others = Saved::of(&self.others.restored(repo)?.edited(&meanwhile))?;
        }
        (self.mark, self.resumed) = (repo.reflog_mark(), Saved::of(&now)?);
        Ok(())
    }

    /// The working tree against the start, with others' work as merged in; and the author's commits, `HEAD` first.
    pub fn change(&self, repo: &Arc<Repo>) -> Result<(Change, Vec<Commit>)> {
        let head = Arc::new(Snapshot::of_worktree(repo)?);
        let mut change = Change::between(self.start, Arc::clone(&head))?;
        let from = |saved: &Saved| -> Result<_> {
            let base = (!saved.is(self.start)).then(|| saved.restored(repo)).transpose()?;
            Ok(base.map(|base| Change::from_snapshot(&base, saved.commit, Arc::clone(&head))))
        };
        change.merged.extend(from(&self.others)?);
        change.last_turn = from(&self.resumed)?.map(Arc::new);
        let (made, mut commits, mut seen) = (self.all_made(repo)?, Vec::new(), FxHashSet::from_iter(self.start));
        let mut pending: Vec<_> = merge_heads(repo).into_iter().chain(repo.head()?).collect();
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            } else if made.contains(&id) {
                let commit = repo.commit(id)?;
                pending.extend(&commit.parents);
                commits.push(commit);
            } else {
                change.merged.push(Change::between(Some(id), Arc::clone(&head))?);
            }
        }
        Ok((change, commits))
    }

    /// Whether the author has committed since setting to work, and `HEAD` is no longer at one of those commits.
    pub fn has_left_its_commits(&self, repo: &Repo) -> Result<bool> {
        let made = self.lately_made(repo)?;
        Ok(!made.is_empty() && repo.head()?.is_none_or(|head| !made.contains(&head)))
    }

    fn all_made(&self, repo: &Repo) -> Result<Vec<ObjectId>> {
        Ok([self.lately_made(repo)?, self.made.clone()].concat())
    }

    fn lately_made(&self, repo: &Repo) -> Result<Vec<ObjectId>> {
        let Some(head) = repo.head()? else { return Ok(Vec::new()) };
        Ok(match (repo.commits_made_after(&self.mark), self.start) {
            (Some(logged), _) => logged,
            // Without a reflog, nothing says that a commit came from elsewhere.
            (None, Some(start)) if self.mark.is_empty() => {
                repo.commits_between(start, head)?.into_iter().map(|commit| commit.id).collect()
            }
            (None, _) => Vec::new(),
        })
    }
}
