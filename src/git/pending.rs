//! What git is doing, as a process sees it that git did not start.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;

use super::repo::Repo;

/// Where git has a commit's message edited, in its own directory.
pub const MESSAGE_FILES: [&str; 2] = ["COMMIT_EDITMSG", "MERGE_MSG"];

/// It changes with every checkout, commit, merge and stash, and costs nearly nothing to read.
#[derive(Clone, PartialEq)]
pub struct Stamp([Option<SystemTime>; 4]);

impl Stamp {
    pub fn of(git_dir: &Path) -> Self {
        Self(["HEAD", "index", "logs/HEAD", "reftable/tables.list"].map(|name| written(&git_dir.join(name))))
    }
}

impl Repo {
    /// The repository of a git directory, with the index of the commit that is being written. `git commit -a` keeps that
    /// in the index's lock. `git commit PATH` holds the lock too, and keeps it in `next-index-PID.lock`.
    ///
    /// An amend, a reword and a squash all begin their message with that of `HEAD`, which is then in `template`.
    pub fn committing(git_dir: &Path, template: &str) -> Result<Option<Arc<Self>>> {
        let Some(mut repo) = Self::discover(git_dir)? else { return Ok(None) };
        let lock = repo.git_dir().join("index.lock");
        if let Some(locked) = written(&lock) {
            let is_partial = |file: &std::fs::DirEntry| file.file_name().to_string_lossy().starts_with("next-index-");
            let mut partial = repo.git_dir().read_dir()?.flatten().filter(is_partial).map(|file| file.path());
            repo.named_index = partial.find(|file| written(file) >= Some(locked)).or(Some(lock));
        }
        let last = repo.head()?.map(|head| repo.commit(head)).transpose()?;
        let title =
            last.iter().flat_map(|it| it.message.lines()).find(|line| !line.is_empty() && !line.starts_with('#'));
        repo.may_be_amending = title.is_some_and(|title| template.lines().any(|line| line == title));
        Ok(Some(Arc::new(repo)))
    }
}

/// When a file that holds anything was last written.
fn written(file: &Path) -> Option<SystemTime> {
    file.metadata().ok().filter(|found| found.len() > 0)?.modified().ok()
}
