//! Walking git's trees, and reading the kinds and the names of their entries.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use gix::bstr::ByteSlice;
use gix::objs::tree::EntryKind;

use super::repo::{ObjectId, Repo};
use super::snapshot::{File, Kind};

/// Git's own default for `core.maxTreeDepth`.
const MAX_TREE_DEPTH: usize = 2048;

pub(super) enum Visit<'a> {
    /// A folder with its final `/`, and its tree.
    Folder(&'a str, ObjectId),
    File(File<'a>),
}

impl Repo {
    /// Visits a tree in git's order. A folder is entered only when `visit` returns true for it.
    pub(super) fn walk_tree(&self, tree: ObjectId, prefix: &str, visit: &mut dyn FnMut(Visit) -> bool) -> Result<()> {
        self.fetch_absent([tree]);
        self.with(|git| walk(git, tree, &mut prefix.to_owned(), 0, visit))
    }
}

fn walk(
    git: &gix::Repository,
    id: ObjectId,
    path: &mut String,
    depth: usize,
    visit: &mut dyn FnMut(Visit) -> bool,
) -> Result<()> {
    ensure!(depth < MAX_TREE_DEPTH, "folders are nested more than {MAX_TREE_DEPTH} deep");
    if !visit(Visit::Folder(path, id)) {
        return Ok(());
    }
    let tree = git.find_tree(id.0).with_context(|| format!("cannot read the folder `{path}` ({})", id.short()))?;
    let length = path.len();
    for entry in tree.iter() {
        let entry = entry?;
        let id = ObjectId(entry.object_id());
        path.push_str(&escaped(entry.filename()));
        match kind_of(entry.mode().kind()) {
            Some(kind) => drop(visit(Visit::File(File { path, id, kind }))),
            None => {
                path.push('/');
                walk(git, id, path, depth + 1, visit)?;
            }
        }
        path.truncate(length);
    }
    Ok(())
}

/// `None` for a folder.
pub(super) fn kind_of(kind: EntryKind) -> Option<Kind> {
    match kind {
        EntryKind::Tree => None,
        EntryKind::Blob | EntryKind::BlobExecutable => Some(Kind::File),
        EntryKind::Link => Some(Kind::Symlink),
        EntryKind::Commit => Some(Kind::Submodule),
    }
}

/// A name as text. Escaping keeps two names apart that a lossy conversion would merge.
pub(super) fn escaped(name: &[u8]) -> Cow<'_, str> {
    name.to_str().map_or_else(|_| Cow::Owned(name.escape_bytes().to_string()), Cow::Borrowed)
}
