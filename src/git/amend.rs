//! `git commit --amend`, of which git tells its hooks nothing: they see only what is staged on top of `HEAD`.

use std::sync::Arc;

use super::change::Change;
use super::log::Commit;

impl Change {
    /// If this uncommitted change may be amending `HEAD`, the whole of the commit that would result.
    /// `keeps_message` says whether the new message is `HEAD`'s own.
    pub fn amended(&self, keeps_message: impl FnOnce(&str) -> bool) -> Option<Self> {
        self.head.index.as_ref()?;
        let last = self.head.repo.commit(self.base_commit?).ok()?;
        let may_amend = self.head.repo.may_be_amending
            || self.files.is_empty()
            || keeps_message(&last.message)
            || self.keeps_author_date(&last);
        may_amend.then(|| Self::between(last.parents.first().copied(), Arc::clone(&self.head)).ok())?
    }

    /// Git gives its hooks the new commit's author date as `@SECONDS ZONE`, and an amend keeps the old one.
    fn keeps_author_date(&self, last: &Commit) -> bool {
        let authored = self.head.repo.with(|git| Some(git.find_commit(last.id.0).ok()?.author().ok()?.seconds()));
        let given = std::env::var("GIT_AUTHOR_DATE").unwrap_or_default();
        authored.is_some_and(|seconds| given.starts_with(&format!("@{seconds} ")))
    }
}
