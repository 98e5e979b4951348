//! What a snapshot's `.gitignore` files ignore. The user's own excludes play no part, so every clone agrees.

use std::path::Path;

use gix::glob::pattern::Case;
use gix::ignore::Search;

use super::snapshot::{Kind, Snapshot};
use crate::text::path::file_name;

pub struct Ignores(Search);

impl Ignores {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut files: Vec<_> =
            snapshot.files().filter(|file| file_name(file.path) == ".gitignore" && file.kind == Kind::File).collect();
        // Later lists win, and a deeper file overrides those above it.
        files.sort_by_key(|file| file.path.len());
        let mut search = Search::default();
        for file in files {
            if let Ok(patterns) = snapshot.repo.bytes(file.id) {
                // This fails only for a path that is not valid on this platform, which then ignores nothing.
                let _ = search.add_patterns_buffer(&patterns, file.path, Some(Path::new("")), Default::default());
            }
        }
        Self(search)
    }

    /// Whether `path`, as a file or as a folder, or any folder above it, is ignored.
    pub fn covers(&self, path: &str) -> bool {
        let mut parts = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
        parts.any(|part| {
            let found = self.0.pattern_matching_relative_path(part.into(), Some(true), Case::Sensitive);
            found.is_some_and(|found| !found.pattern.is_negative())
        })
    }
}
