//! The index as a snapshot.

use std::io::Read;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use gix::index::entry::{Flags, Stage, Stat, stat};

use super::repo::{ObjectId, Repo, Unreadable, only_source};
use super::snapshot::{File, Kind, Snapshot};
use super::tree::{escaped, kind_of};
use crate::text::MAX_TEXT_BYTES;

impl Snapshot {
    /// What `git commit` would record now.
    pub fn of_index(repo: &Arc<Repo>) -> Result<Self> {
        ensure!(repo.root().is_some(), "a bare repository has nothing staged; name commits with --base and --head");
        let snapshot = Self::of_merged_entries(repo)?;
        if let Some(path) = snapshot.conflict() {
            bail!("`{path}` has an unresolved conflict; resolve it and stage the result");
        }
        Ok(snapshot)
    }

    /// The first path that a merge has left unresolved.
    pub fn conflict(&self) -> Option<String> {
        let index = self.index.as_ref()?;
        let unmerged = index.entries().iter().find(|entry| entry.stage() != Stage::Unconflicted)?;
        Some(unmerged.path(index).to_string())
    }

    /// The index without the paths that are in conflict, or only announced.
    pub fn of_merged_entries(repo: &Arc<Repo>) -> Result<Self> {
        let mut snapshot = Self::empty(repo);
        let Some(index) = read_index(repo)? else { return Ok(snapshot) };
        snapshot.reserve(index.entries().len(), index.path_backing().len());
        for entry in index.entries() {
            if entry.stage() != Stage::Unconflicted || entry.flags.contains(Flags::INTENT_TO_ADD) {
                continue;
            }
            let (path, id) = (escaped(entry.path(&index)), ObjectId(entry.id));
            match entry.mode.to_tree_entry_mode().and_then(|mode| kind_of(mode.kind())) {
                Some(kind) => snapshot.push(File { path: &path, id, kind }),
                // A sparse index keeps a folder outside the checkout as one entry.
                None => snapshot.push_tree(id, &path)?,
            }
        }
        snapshot.sort();
        let mut folders: Vec<_> = index.tree().map(|tree| (String::new(), tree)).into_iter().collect();
        while let Some((prefix, tree)) = folders.pop() {
            folders.extend(tree.children.iter().map(|child| (format!("{prefix}{}/", escaped(&child.name)), child)));
            if tree.num_entries.is_some() {
                snapshot.trees.insert(prefix, ObjectId(tree.id));
            }
        }
        snapshot.index = Some(Arc::new(index));
        Ok(snapshot)
    }

    /// In a partial clone, fetches the wanted files that were never checked out, unless that is a download too large
    /// to start unasked.
    pub fn fetch_absent(&self, is_wanted: impl Fn(&str) -> bool) {
        const MAX_FILES: usize = 20_000;
        let is_whole = |index: &Arc<gix::index::File>| {
            index.entries().iter().all(|entry| !entry.flags.contains(Flags::SKIP_WORKTREE))
        };
        if self.repo.promisor().is_none() || self.index.as_ref().is_some_and(is_whole) {
            return;
        }
        let wanted = self.files().filter(|file| file.kind != Kind::Submodule && is_wanted(file.path));
        let absent = wanted.map(|file| file.id).filter(|&id| self.repo.probe(id) == Err(Unreadable::Missing));
        let absent: Vec<_> = absent.take(MAX_FILES + 1).collect();
        if absent.len() <= MAX_FILES {
            self.repo.fetch_absent(absent);
        }
    }

    /// A file's bytes, good only for telling whether it holds a word: line endings may differ from the blob's.
    /// Like `git diff`, this reads the disk where the index proves it unchanged, which saves inflating the blob.
    pub fn bytes_to_search(&self, file: File) -> Result<Vec<u8>, Unreadable> {
        only_source(self.unchanged_on_disk(file).map_or_else(|| self.repo.blob(file.id), Ok)?)
    }

    /// The size of the regular file at `path`, where its recorded times prove that it is still what `entry` holds.
    pub(super) fn size_if_unchanged(&self, entry: &gix::index::Entry, path: &std::path::Path) -> Option<usize> {
        const EXACT: stat::Options =
            stat::Options { trust_ctime: true, check_stat: true, use_nsec: true, use_stdev: false };
        let written = self.index.as_ref()?.timestamp();
        let on_disk = gix::index::fs::Metadata::from_path_no_follow(path).ok().filter(|found| found.is_file())?;
        let unchanged =
            entry.stat.matches(&Stat::from_fs(&on_disk).ok()?, EXACT) && !entry.stat.is_racy(written, EXACT);
        unchanged.then_some(on_disk.len() as usize)
    }

    fn unchanged_on_disk(&self, file: File) -> Option<Vec<u8>> {
        let index = self.index.as_ref()?;
        let entry =
            index.entry_by_path(file.path.into()).filter(|entry| entry.id == file.id.0 && file.kind == Kind::File)?;
        let path = self.repo.root()?.join(file.path);
        let size = self.size_if_unchanged(entry, &path).filter(|&size| size <= MAX_TEXT_BYTES)?;
        let mut bytes = vec![0; size];
        std::fs::File::open(path).ok()?.read_exact(&mut bytes).ok()?;
        Some(bytes)
    }
}

/// `None` before the first `git add`, and in a clone that was never checked out.
fn read_index(repo: &Repo) -> Result<Option<gix::index::File>> {
    let path = repo.named_index.clone().unwrap_or_else(|| repo.git_dir().join("index"));
    if !path.exists() {
        let named_by_mistake = repo.named_index.is_some() && repo.head()?.is_some();
        ensure!(!named_by_mistake, "GIT_INDEX_FILE names {}, which does not exist", path.display());
        return Ok(None);
    }
    // Git does not check the index's hash on reading either, and it would be most of a hook's time.
    let options = gix::index::decode::Options { thread_limit: Some(1), ..Default::default() };
    let index = gix::index::File::at(&path, repo.with(gix::Repository::object_hash), true, options);
    index.map(Some).with_context(|| format!("cannot read the index at {}", path.display()))
}
