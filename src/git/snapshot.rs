//! Every file of a commit, the index or the working tree, sorted by path.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::change::Version;
use super::repo::{ObjectId, Repo, Unreadable};
use super::tree::Visit;
use crate::text::{Text, path};

/// Linux's own limit, past which it takes a chain for a loop.
const MAX_LINK_HOPS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    File,
    Symlink,
    Submodule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct File<'a> {
    /// Relative to the root, with `/`. Bytes that are not UTF-8 are written as `\xFF`.
    pub path: &'a str,
    pub id: ObjectId,
    pub kind: Kind,
}

/// Each path with the blob that it is to hold, or with nothing.
pub(super) type Edits = BTreeMap<String, Option<(ObjectId, Kind)>>;

struct Entry {
    path: Range<u32>,
    id: ObjectId,
    kind: Kind,
}

pub struct Snapshot {
    pub repo: Arc<Repo>,
    /// `None` for the index and the working tree.
    pub commit: Option<ObjectId>,
    /// All paths end to end, which spares a large repository an allocation for each.
    paths: String,
    entries: Vec<Entry>,
    /// The tree ids that are known, by folder with its final `/`. A diff skips a folder whose id is unchanged.
    pub(super) trees: FxHashMap<String, ObjectId>,
    /// The index that this came from, whose file times tell where the disk still equals a blob.
    pub(super) index: Option<Arc<gix::index::File>>,
    /// Keeps alive the texts that are saved nowhere, by path.
    pub(super) unsaved: BTreeMap<String, Arc<String>>,
}

impl Snapshot {
    pub fn empty(repo: &Arc<Repo>) -> Self {
        Self {
            repo: Arc::clone(repo),
            commit: None,
            paths: String::new(),
            entries: Vec::new(),
            trees: FxHashMap::default(),
            index: None,
            unsaved: BTreeMap::new(),
        }
    }

    pub fn of_commit(repo: &Arc<Repo>, commit: ObjectId) -> Result<Self> {
        let mut snapshot = Self { commit: Some(commit), ..Self::empty(repo) };
        snapshot.push_tree(repo.commit(commit)?.tree, "")?;
        snapshot.sort();
        Ok(snapshot)
    }

    /// Only these files.
    pub fn of_files<'a>(repo: &Arc<Repo>, files: impl Iterator<Item = &'a Version>) -> Self {
        Self::empty(repo).edited(&files.map(|file| (file.path.clone(), Some((file.id, file.kind)))).collect())
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = File<'_>> + Clone {
        self.entries.iter().map(|entry| self.file(entry))
    }

    /// The file at a position in [`Self::files`].
    pub fn at(&self, position: usize) -> File<'_> {
        self.file(&self.entries[position])
    }

    /// False only for the snapshot of a commit other than `HEAD`.
    pub fn is_checked_out(&self) -> Result<bool> {
        Ok(self.commit.is_none() || self.commit == self.repo.head()?)
    }

    pub fn get(&self, path: &str) -> Option<File<'_>> {
        self.position(path).map(|position| self.at(position))
    }

    /// The files in `folder` and below it. The root is `""`.
    pub fn under(&self, folder: &str) -> impl ExactSizeIterator<Item = File<'_>> + Clone + use<'_> {
        let range = if folder.is_empty() { 0..self.entries.len() } else { self.prefixed(&format!("{folder}/")) };
        self.entries[range].iter().map(|entry| self.file(entry))
    }

    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || self.under(path).len() > 0
    }

    pub fn text(&self, file: File) -> Result<Text, Unreadable> {
        Ok(Text::new(file.path, self.repo.text(file.id)?))
    }

    /// Where `path` leads once the snapshot's own symlinks are followed, whether or not anything is there.
    /// `None` where it leaves the repository, enters a submodule or loops.
    pub fn follow(&self, path: &str) -> Option<String> {
        follow_links(&self.repo, path, |path| self.get(path))
    }

    /// The edits that make `other` of this.
    pub(super) fn edits_to(&self, other: &Self) -> Edits {
        let gone = self.files().filter(|file| other.get(file.path).is_none()).map(|file| (file.path, None));
        let new = other.files().filter(|&file| self.get(file.path) != Some(file));
        let edits = gone.chain(new.map(|file| (file.path, Some((file.id, file.kind)))));
        edits.map(|(path, contents)| (path.to_owned(), contents)).collect()
    }

    pub(super) fn edited(&self, edits: &Edits) -> Self {
        let (trees, index, unsaved) = (self.trees.clone(), self.index.clone(), self.unsaved.clone());
        let mut copy = Self { trees, index, unsaved, ..Self::empty(&self.repo) };
        copy.reserve(self.entries.len() + edits.len(), self.paths.len());
        let mut unedited = self.files().peekable();
        for (path, contents) in edits {
            while let Some(file) = unedited.next_if(|file| file.path <= path.as_str()) {
                if file.path != path {
                    copy.push(file);
                }
            }
            if let &Some((id, kind)) = contents {
                copy.push(File { path, id, kind });
            }
            for end in path.match_indices('/').map(|(at, _)| at + 1).chain([0]) {
                copy.trees.remove(&path[..end]);
            }
        }
        unedited.for_each(|file| copy.push(file));
        copy
    }

    pub(super) fn reserve(&mut self, files: usize, path_bytes: usize) {
        self.entries.reserve(files);
        self.paths.reserve(path_bytes);
    }

    pub(super) fn push(&mut self, file: File) {
        let start = self.paths.len() as u32;
        self.paths.push_str(file.path);
        self.entries.push(Entry { path: start..self.paths.len() as u32, id: file.id, kind: file.kind });
    }

    pub(super) fn push_tree(&mut self, tree: ObjectId, prefix: &str) -> Result<()> {
        Arc::clone(&self.repo).walk_tree(tree, prefix, &mut |visit| {
            match visit {
                Visit::Folder(prefix, id) => drop(self.trees.insert(prefix.to_owned(), id)),
                Visit::File(file) => self.push(file),
            }
            true
        })
    }

    /// Git's order is ours already, unless a name had to be escaped.
    pub(super) fn sort(&mut self) {
        if self.paths.contains('\\') {
            self.entries.sort_by_key(|entry| &self.paths[entry.path.start as usize..entry.path.end as usize]);
        }
    }

    pub(super) fn position(&self, path: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| self.file(entry).path.cmp(path)).ok()
    }

    pub(super) fn prefixed(&self, prefix: &str) -> Range<usize> {
        let start = self.entries.partition_point(|entry| self.file(entry).path < prefix);
        start..start + self.entries[start..].partition_point(|entry| self.file(entry).path.starts_with(prefix))
    }

    fn file(&self, entry: &Entry) -> File<'_> {
        File { path: &self.paths[entry.path.start as usize..entry.path.end as usize], id: entry.id, kind: entry.kind }
    }
}

/// [`Snapshot::follow`] among the files that `get` gives.
pub fn follow_links<'a>(repo: &Repo, path: &str, get: impl Fn(&str) -> Option<File<'a>>) -> Option<String> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_LINK_HOPS {
        let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
        let special = ends.filter_map(|end| get(&path[..end])).find(|file| file.kind != Kind::File);
        match special {
            Some(link) if link.kind == Kind::Symlink => {
                let target = repo.text(link.id).ok().filter(|target| !target.starts_with('/'))?;
                path = path::join(path::parent(link.path), &format!("{target}{}", &path[link.path.len()..]))?;
            }
            Some(submodule) if submodule.path != path => return None,
            _ => return Some(path),
        }
    }
    None
}
