//! The files of the working tree that one use of a tool names.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::git::{Repo, Snapshot};
use crate::setup::files;
use crate::text::glob::Glob;
use crate::text::path;

/// A glob that matches more is a search, and says nothing of where the agent works.
const MOST_MATCHES: usize = 200;

pub struct Touched<'a> {
    repo: &'a Arc<Repo>,
    tracked: OnceCell<Option<Snapshot>>,
    pub paths: BTreeSet<String>,
    /// Whether it reaches into another working tree.
    pub has_strayed: bool,
}

impl<'a> Touched<'a> {
    pub fn new(repo: &'a Arc<Repo>) -> Self {
        Self { repo, tracked: OnceCell::new(), paths: BTreeSet::new(), has_strayed: false }
    }

    /// One that lies outside the working tree is left out.
    pub fn add(&mut self, file: &Path) {
        self.visit(file);
        self.paths.extend(self.inside(file));
    }

    /// Notes a file or a folder that the tool goes to.
    pub fn visit(&mut self, place: &Path) {
        let place = files::real(place);
        let root = place.ancestors().find(|folder| folder.join(".git").exists());
        self.has_strayed |= root.is_some() && root != self.repo.root();
    }

    /// Adds the file that `word` names from `folder`, or the tracked ones that it matches. Returns whether there is any.
    pub fn add_existing(&mut self, folder: &Path, word: &str) -> bool {
        if folder.join(word).is_file() {
            self.add(&folder.join(word));
            return true;
        }
        let matches = self.matches(folder, word).filter(|all| all.len() <= MOST_MATCHES).unwrap_or_default();
        let is_found = !matches.is_empty();
        self.paths.extend(matches);
        is_found
    }

    pub fn is_inside(&self, folder: &Path) -> bool {
        self.inside(folder).is_some()
    }

    fn matches(&self, folder: &Path, word: &str) -> Option<Vec<String>> {
        let (fixed, pattern) =
            word.split_at(word[..word.find(['*', '?', '[', '{'])?].rfind('/').map_or(0, |at| at + 1));
        let (start, glob) = (self.inside(&folder.join(fixed))?, Glob::strict(pattern).ok()?);
        let tracked = self.tracked.get_or_init(|| Snapshot::of_merged_entries(self.repo).ok()).as_ref()?;
        let below = tracked.under(&start).filter(|file| glob.matches(&path::relative_to(&start, file.path)));
        Some(below.map(|file| file.path.to_owned()).collect())
    }

    fn inside(&self, path: &Path) -> Option<String> {
        self.repo.relative_path(&files::real(path)).ok()
    }
}
