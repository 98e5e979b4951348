//! What a snapshot's `.gitignore` files ignore. The user's own excludes play no part, so every clone agrees.

use std::path::Path;

use gix::glob::pattern::Case;
use gix::ignore::Search;

use super::repo::Repo;
use super::snapshot::{File, Kind};
use crate::text::path::file_name;

pub struct Ignores(Search);

impl Ignores {
    pub fn of<'a>(repo: &Repo, files: impl Iterator<Item = File<'a>>) -> Self {
        let mut files: Vec<_> =
            files.filter(|file| file_name(file.path) == ".gitignore" && file.kind == Kind::File).collect();
        // Later lists win, and a deeper file overrides those above it.
        files.sort_by_key(|file| file.path.len());
        let mut search = Search::default();
        for file in files {
            // Git reads a list with NUL bytes in it too, as PowerShell leaves when it appends a line.
            if let Ok(patterns) = repo.blob(file.id) {
                // This fails only for a path that is not valid on this platform, which then ignores nothing.
                let _ = search.add_patterns_buffer(&patterns, file.path, Some(Path::new("")), Default::default());
            }
        }
        Self(search)
    }

    /// Whether `path`, or any folder above it, is ignored.
    pub fn covers(&self, path: &str, is_folder: bool) -> bool {
        let mut parts = path.match_indices('/').map(|(at, _)| (&path[..at], true)).chain([(path, is_folder)]);
        parts.any(|(part, is_folder)| {
            let found = self.0.pattern_matching_relative_path(part.into(), Some(is_folder), Case::Sensitive);
            found.is_some_and(|found| !found.pattern.is_negative())
        })
    }
}
