//! The working tree as a snapshot: the index, overlaid with what `git status` would list.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use gix::bstr::BString;
use gix::status::UntrackedFiles;
use gix::worktree::IndexPersistedOrInMemory;

use super::repo::{ObjectId, Repo, Unreadable};
use super::snapshot::{Kind, Snapshot};
use super::tree::escaped;
use crate::text::MAX_TEXT_BYTES;

impl Snapshot {
    /// The working tree, or `HEAD` where nothing is checked out.
    pub fn current(repo: &Arc<Repo>) -> Result<Self> {
        match repo.head()? {
            Some(head) if repo.root().is_none() || !repo.git_dir().join("index").exists() => {
                Self::of_commit(repo, head)
            }
            _ => Self::of_worktree(repo),
        }
    }

    /// Tracked and untracked files as they are on disk. Ignored files are left out.
    pub fn of_worktree(repo: &Arc<Repo>) -> Result<Self> {
        let root = repo.root().context("a bare repository has no working tree; name a commit with --head")?;
        let staged = Self::of_merged_entries(repo)?;
        let mut edits = BTreeMap::new();
        for (name, is_gone) in differing_paths(&staged).context("cannot compare the working tree with the index")? {
            let contents = if is_gone { None } else { load(repo, &root.join(gix::path::from_bstr(&name)?))? };
            edits.insert(escaped(&name).into_owned(), contents);
        }
        Ok(staged.edited(&edits))
    }
}

/// Each path that differs from the index, and whether it is gone.
fn differing_paths(staged: &Snapshot) -> Result<Vec<(BString, bool)>> {
    use gix::status::index_worktree::iter::Summary;

    if staged.repo.uses_reftable() {
        return staged.repo.status();
    }
    staged.repo.with(|git| {
        let mut index = match &staged.index {
            Some(index) => gix::index::File::clone(index),
            None => gix::index::File::from_state(gix::index::State::new(git.object_hash()), git.index_path()),
        };
        // gix refuses a sparse index, and a folder outside the checkout cannot differ.
        if index.is_sparse() {
            index = without_sparse_folders(&index);
        }
        let status = git.status(gix::progress::Discard)?.index(IndexPersistedOrInMemory::InMemory(index));
        let status =
            status.untracked_files(UntrackedFiles::Files).index_worktree_submodules(None).index_worktree_rewrites(None);
        let mut paths = Vec::new();
        // `:/` is the whole tree; no pattern would mean the current directory.
        for item in status.into_index_worktree_iter([BString::from(":/")])? {
            let item = item?;
            if let Some(summary) = item.summary() {
                paths.push((item.rela_path().to_owned(), summary == Summary::Removed));
            }
        }
        Ok(paths)
    })
}

fn without_sparse_folders(index: &gix::index::File) -> gix::index::File {
    let mut state = gix::index::State::new(index.object_hash());
    state.set_timestamp(index.timestamp());
    for entry in index.entries().iter().filter(|entry| !entry.mode.is_sparse()) {
        state.dangerously_push_entry(entry.stat, entry.id, entry.flags, entry.mode, entry.path(index));
    }
    gix::index::File::from_state(state, index.path())
}

/// Reads one file, without following a link, and keeps its contents under their blob id.
pub(super) fn load(repo: &Repo, path: &Path) -> Result<Option<(ObjectId, Kind)>> {
    let failed = |cause: std::io::Error| Unreadable::Failed(cause.to_string());
    let (contents, kind) = match path.symlink_metadata() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
        Err(cause) => (Err(failed(cause)), Kind::File),
        Ok(found) if found.is_symlink() => {
            (path.read_link().map(|target| target.into_os_string().into_encoded_bytes()).map_err(failed), Kind::Symlink)
        }
        Ok(found) if !found.is_file() => return Ok(None),
        Ok(found) if found.len() > MAX_TEXT_BYTES as u64 => (Err(Unreadable::TooLarge), Kind::File),
        Ok(_) => (std::fs::read(path).map_err(failed), Kind::File),
    };
    // What cannot be read still needs an id of its own, and one that no real blob has.
    let (object_kind, identity) = match &contents {
        Ok(bytes) => (gix::objs::Kind::Blob, bytes.as_slice()),
        Err(_) => (gix::objs::Kind::Tag, path.as_os_str().as_encoded_bytes()),
    };
    let id = ObjectId(gix::objs::compute_hash(repo.with(gix::Repository::object_hash), object_kind, identity)?);
    repo.remember(id, contents);
    Ok(Some((id, kind)))
}
