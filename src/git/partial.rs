//! Part of the working tree as a snapshot, for a caller that cannot wait for all that `git status` looks at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use gix::index::entry::{Flags, Mode};
use gix::worktree::stack::state::ignore::Source;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::repo::Repo;
use super::snapshot::{File, Kind, Snapshot};
use super::worktree::load;
use crate::text::path;

impl Snapshot {
    /// The index, with these as they are on disk: the tracked files that `is_wanted`, and every file that is not
    /// ignored at or below the `searched` paths.
    pub fn of_worktree_part(repo: &Arc<Repo>, searched: &[String], is_wanted: impl Fn(File) -> bool) -> Result<Self> {
        let staged = Self::of_merged_entries(repo)?;
        let (Some(root), Some(index)) = (repo.root(), &staged.index) else { return Self::of_worktree(repo) };
        let mut folders = RealFolders { root, known: FxHashMap::default() };

        let below = searched.iter().flat_map(|path| staged.get(path).into_iter().chain(staged.under(path)));
        let mut tracked: Vec<File> = staged.files().filter(|&file| is_wanted(file)).chain(below).collect();
        tracked.sort_by_key(|file| file.path);
        tracked.dedup();
        let mut edits = BTreeMap::new();
        for file in tracked.into_iter().filter(|file| file.kind != Kind::Submodule) {
            let Some(entry) = index.entry_by_path(file.path.into()) else { continue };
            if entry.flags.intersects(Flags::SKIP_WORKTREE | Flags::ASSUME_VALID) {
                continue;
            } else if !folders.lead_to(file.path) {
                edits.insert(file.path.to_owned(), None);
            } else if staged.size_if_unchanged(entry, &root.join(file.path)).is_none() {
                edits.insert(file.path.to_owned(), load(repo, &root.join(file.path))?);
            }
        }

        let reachable = searched.iter().filter(|path| folders.lead_to(path));
        for path in untracked(&staged, index, root, reachable).context("cannot look for new files")? {
            let contents = load(repo, &root.join(&path))?;
            edits.insert(path, contents);
        }
        Ok(if edits.is_empty() { staged } else { staged.edited(&edits) })
    }
}

/// As for git, what lies behind a linked folder is no part of the working tree.
struct RealFolders<'a> {
    root: &'a Path,
    known: FxHashMap<&'a str, bool>,
}

impl<'a> RealFolders<'a> {
    fn lead_to(&mut self, path: &'a str) -> bool {
        let folder = path::parent(path);
        if folder.is_empty() {
            return true;
        }
        if let Some(&known) = self.known.get(folder) {
            return known;
        }
        let is_real = self.lead_to(folder) && self.root.join(folder).symlink_metadata().is_ok_and(|it| it.is_dir());
        self.known.insert(folder, is_real);
        is_real
    }
}

fn untracked<'a>(
    staged: &Snapshot,
    index: &gix::index::File,
    root: &Path,
    searched: impl Iterator<Item = &'a String>,
) -> Result<BTreeSet<String>> {
    staged.repo.with(|git| {
        let (mut found, mut excludes) = (BTreeSet::new(), None);
        for start in searched {
            let mut walk = WalkDir::new(root.join(start)).follow_root_links(false).into_iter();
            while let Some(entry) = walk.next() {
                // Most of the places that are searched do not exist.
                let Ok(entry) = entry else { continue };
                let Some(name) = entry.path().strip_prefix(root)?.to_str() else { continue };
                let (name, is_folder) = (name.replace(std::path::MAIN_SEPARATOR, "/"), entry.file_type().is_dir());
                let is_tracked = if is_folder { staged.is_folder(&name) } else { staged.get(&name).is_some() };
                if is_tracked {
                    continue;
                }
                let excludes = match &mut excludes {
                    Some(excludes) => excludes,
                    None => excludes.insert(git.excludes(index, None, Source::WorktreeThenIdMappingIfNotSkipped)?),
                };
                let is_foreign = name.split('/').any(|part| part == ".git") || entry.path().join(".git").exists();
                let mode = if is_folder { Mode::DIR } else { Mode::FILE };
                match (is_foreign || excludes.at_path(&name, Some(mode))?.is_excluded(), is_folder) {
                    (true, true) => walk.skip_current_dir(),
                    (false, false) => drop(found.insert(name)),
                    _ => {}
                }
            }
        }
        Ok(found)
    })
}
