//! The difference between a commit and a later snapshot.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::diff::TextDiff;
use super::renames::pair_renames;
use super::repo::{ObjectId, Repo, Unreadable};
use super::snapshot::{File, Kind, Snapshot};
use super::tree::Visit;

/// A file on one side of a change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub path: String,
    pub id: ObjectId,
    pub kind: Kind,
}

impl Version {
    pub fn file(&self) -> File<'_> {
        File { path: &self.path, id: self.id, kind: self.kind }
    }
}

impl From<File<'_>> for Version {
    fn from(file: File) -> Self {
        Self { path: file.path.to_owned(), id: file.id, kind: file.kind }
    }
}

/// An addition has no `old`, a deletion no `new`, and a rename two paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub old: Option<Version>,
    pub new: Option<Version>,
}

impl FileChange {
    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        self.old.iter().chain(&self.new)
    }

    /// The path afterwards, or the one that was deleted.
    pub fn path(&self) -> &str {
        self.versions().last().map_or("", |version| &version.path)
    }

    /// The old path, where nothing is left at it.
    pub fn vacated(&self) -> Option<&str> {
        let old = self.old.as_ref()?;
        self.new.as_ref().is_none_or(|new| new.path != old.path).then_some(&old.path)
    }

    /// Both texts and the lines that differ. A side that is absent, a link or a submodule is empty.
    pub fn diff(&self, repo: &Repo) -> Result<TextDiff, Unreadable> {
        let text = |side: &Option<Version>| match side {
            Some(version) if version.kind == Kind::File => repo.text(version.id),
            _ => Ok(String::new()),
        };
        Ok(TextDiff::new(text(&self.old)?, text(&self.new)?))
    }
}

pub struct Change {
    /// `None` for a repository's first commit.
    pub base_commit: Option<ObjectId>,
    pub head: Arc<Snapshot>,
    /// Sorted by [`FileChange::path`].
    pub files: Vec<FileChange>,
    /// The same head against each state that is someone else's work, such as a commit that is being merged in.
    pub merged: Vec<Change>,
    /// Of a change that was made in several turns, the last alone.
    pub last_turn: Option<Arc<Change>>,
    /// Whether it only rewrites words, and leaves each line where it was.
    pub keeps_lines: bool,
    base: OnceLock<Arc<Snapshot>>,
}

impl Change {
    /// The index or the working tree against `HEAD`.
    pub fn uncommitted(head: Snapshot) -> Result<Self> {
        let head = Arc::new(head);
        let mut change = Self::between(head.repo.head()?, Arc::clone(&head))?;
        for parent in merge_heads(&head.repo) {
            change.merged.push(Self::between(Some(parent), Arc::clone(&head))?);
        }
        Ok(change)
    }

    pub fn between(base_commit: Option<ObjectId>, head: Arc<Snapshot>) -> Result<Self> {
        let repo = &head.repo;
        let mut in_base = vec![false; head.files().len()];
        let (mut files, mut deleted) = (Vec::new(), Vec::new());
        if let Some(commit) = base_commit {
            repo.walk_tree(repo.commit(commit)?.tree, "", &mut |visit| match visit {
                Visit::Folder(prefix, id) if head.trees.get(prefix) == Some(&id) => {
                    in_base[head.prefixed(prefix)].fill(true);
                    false
                }
                Visit::Folder(..) => true,
                Visit::File(old) => {
                    match head.position(old.path) {
                        None => deleted.push(Version::from(old)),
                        Some(position) => {
                            in_base[position] = true;
                            if head.at(position) != old {
                                files.push(FileChange { old: Some(old.into()), new: Some(head.at(position).into()) });
                            }
                        }
                    }
                    true
                }
            })?;
        }
        let added =
            in_base.iter().enumerate().filter(|(_, known)| !**known).map(|(position, _)| head.at(position).into());
        let added = added.collect();
        Ok(Self::of(base_commit, head, files, deleted, added))
    }

    /// From a snapshot that is `base_commit` with uncommitted work on top.
    pub(super) fn from_snapshot(base: &Snapshot, base_commit: Option<ObjectId>, head: Arc<Snapshot>) -> Self {
        let (mut files, mut deleted, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for path in base.edits_to(&head).into_keys() {
            match (base.get(&path).map(Version::from), head.get(&path).map(Version::from)) {
                (old, None) => deleted.extend(old),
                (None, new) => added.extend(new),
                (old, new) => files.push(FileChange { old, new }),
            }
        }
        Self::of(base_commit, head, files, deleted, added)
    }

    fn of(
        base_commit: Option<ObjectId>,
        head: Arc<Snapshot>,
        mut files: Vec<FileChange>,
        deleted: Vec<Version>,
        added: Vec<Version>,
    ) -> Self {
        let versions = files.iter().flat_map(FileChange::versions).chain(&deleted).chain(&added);
        head.repo.fetch_absent(versions.filter(|version| version.kind != Kind::Submodule).map(|version| version.id));
        files.extend(pair_renames(&head.repo, deleted, added));
        files.sort_by(|a, b| a.path().cmp(b.path()));
        Self {
            base_commit,
            head,
            files,
            merged: Vec::new(),
            last_turn: None,
            keeps_lines: false,
            base: OnceLock::new(),
        }
    }

    /// The same parents, with another head.
    pub fn with_head(&self, head: &Arc<Snapshot>) -> Result<Self> {
        let merged = self.merged.iter().map(|other| other.with_head(head)).collect::<Result<_>>()?;
        Ok(Self { merged, ..Self::between(self.base_commit, Arc::clone(head))? })
    }

    /// Between two snapshots of the same files, in some of which words were rewritten.
    pub fn of_rewrites(before: &Snapshot, head: &Arc<Snapshot>) -> Result<Self> {
        let differing = before.files().zip(head.files()).filter(|(old, new)| old != new);
        let files = differing.map(|(old, new)| FileChange { old: Some(old.into()), new: Some(new.into()) }).collect();
        let (base_commit, head) = (head.repo.head()?, Arc::clone(head));
        Ok(Self {
            base_commit,
            head,
            files,
            merged: Vec::new(),
            last_turn: None,
            keeps_lines: true,
            base: OnceLock::new(),
        })
    }

    /// The snapshot before the change. Most commits never need it, so it is made on first use.
    pub fn base(&self) -> &Arc<Snapshot> {
        self.base.get_or_init(|| {
            let added = self.files.iter().flat_map(|file| &file.new).map(|new| (new.path.clone(), None));
            let restored =
                self.files.iter().flat_map(|file| &file.old).map(|old| (old.path.clone(), Some((old.id, old.kind))));
            let mut edits: BTreeMap<_, _> = added.collect();
            edits.extend(restored);
            Arc::new(self.head.edited(&edits))
        })
    }

    /// The change to the file that is now at `path`, or was deleted there.
    pub fn file(&self, path: &str) -> Option<&FileChange> {
        self.files.binary_search_by(|file| file.path().cmp(path)).ok().map(|position| &self.files[position])
    }

    /// The files that the author changed: during a merge, only those that differ from every parent.
    pub fn own_files(&self) -> impl Iterator<Item = &FileChange> {
        self.files.iter().filter(|file| self.differs_from_merged(file.path()))
    }

    /// Whether the file at `path` is one of [`Self::own_files`].
    pub fn is_own(&self, path: &str) -> bool {
        self.file(path).is_some() && self.differs_from_merged(path)
    }

    fn differs_from_merged(&self, path: &str) -> bool {
        self.merged.iter().all(|other| other.file(path).is_some())
    }
}

pub(super) fn merge_heads(repo: &Repo) -> Vec<ObjectId> {
    match std::fs::read_to_string(repo.git_dir().join("MERGE_HEAD")) {
        Ok(listed) => listed.lines().filter_map(|line| line.to_owned().try_into().ok()).collect(),
        // `pre-merge-commit` runs before that file is written, but git names each head in a variable.
        Err(_) => std::env::vars_os()
            .filter_map(|(name, _)| name.to_str()?.strip_prefix("GITHEAD_")?.to_owned().try_into().ok())
            .filter(|&id| repo.commit(id).is_ok())
            .collect(),
    }
}
