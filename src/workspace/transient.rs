//! Whether a file that went is one that comes and goes, as the notes for the next release do.

use super::Workspace;
use super::removal::Removed;
use crate::decide;
use crate::text::path::is_within;

impl Workspace {
    /// A pattern's target is its folder, which stays when its files go.
    pub(super) fn is_transient(&self, removed: &Removed) -> bool {
        let path = removed.target.path.as_str();
        let is_emptied = removed.rule.id == "empty-glob" && self.index.is_folder(path);
        if !removed.is_deleted && !is_emptied {
            return removed.held_only_records;
        }
        if let Some((history, moment)) = self.history().zip(removed.moment) {
            return decide::is_transient(history.deletions_before(path, moment));
        }
        let base = self.sides().first().and_then(|side| side.change().base_commit);
        let commits = base.into_iter().flat_map(|base| self.index.sources.repo.first_parent_edits(base));
        let edits = commits.map_while(Result::ok).map(|(_, edits)| edits);
        decide::is_transient(edits.map(|edits| edits.iter().any(|it| it.new.is_none() && is_within(&it.path, path))))
    }
}
