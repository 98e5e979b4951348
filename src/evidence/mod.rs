//! What a snapshot knows. Each part is worked out on first use, since most commits need none.

mod history;
pub mod key_lists;
mod names;
mod project;
mod removals;
pub mod scripts;
pub mod uses;
mod vocabulary;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use aho_corasick::AhoCorasick;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::history::History;
use self::names::Names;
pub use self::project::Project;
pub use self::removals::{Removal, Removals};
use self::scripts::Scripts;
pub use self::vocabulary::{Seen, Usage, Vocabulary};
use crate::git::{File, Ignores, Kind, ObjectId, Snapshot};
use crate::languages::lexer::is_word_byte;
use crate::languages::{self, Definition};
use crate::model::role::Role;
use crate::text::path;

pub struct Evidence {
    pub snapshot: Arc<Snapshot>,
    pub vocabulary: Vocabulary,
    names: OnceLock<Names>,
    ignores: OnceLock<Ignores>,
    project: OnceLock<Project>,
    scripts: OnceLock<Scripts>,
    definitions: Memo<ObjectId, Option<Vec<Definition>>>,
}

impl Evidence {
    pub fn new(snapshot: Arc<Snapshot>) -> Self {
        Self {
            vocabulary: Vocabulary::new(Arc::clone(&snapshot)),
            snapshot,
            names: OnceLock::new(),
            ignores: OnceLock::new(),
            project: OnceLock::new(),
            scripts: OnceLock::new(),
            definitions: Memo::default(),
        }
    }

    /// Whether a file or a folder is at `path`, by way of any symlinks. `None` where that cannot be seen from here.
    pub fn has_path(&self, path: &str) -> Option<bool> {
        let is_there = |path: &str| self.snapshot.get(path).is_some() || self.snapshot.is_folder(path);
        if is_there(path) { Some(true) } else { self.snapshot.follow(path).map(|target| is_there(&target)) }
    }

    /// The files and folders whose name is `name`, in any case and with any separators.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &str> {
        let names = self.names.get_or_init(|| Names::of(self.snapshot.files().map(|file| file.path)));
        names.find(name).map(|(position, length)| &self.snapshot.at(position).path[..length])
    }

    /// The files and folders whose path ends in `suffix`.
    pub fn ending_in(&self, suffix: &str) -> impl Iterator<Item = &str> {
        self.named(path::file_name(suffix)).filter(move |found| path::ends_with(found, suffix))
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        self.ignores.get_or_init(|| Ignores::of(&self.snapshot)).covers(path)
    }

    pub fn project(&self) -> &Project {
        self.project.get_or_init(|| Project::of(&self.snapshot))
    }

    pub fn scripts(&self) -> &Scripts {
        self.scripts.get_or_init(|| Scripts::of(&self.snapshot))
    }

    /// What a file of this or any other commit defines. `None` where no grammar reads it.
    pub fn definitions(&self, file: File) -> Arc<Option<Vec<Definition>>> {
        self.definitions.get(file.id, || {
            let is_readable = languages::has_grammar(file.path);
            languages::of(file.path, &is_readable.then(|| self.snapshot.repo.text(file.id).ok())??)
        })
    }

    /// Those of `texts` that the product's own files hold, in one pass over them.
    pub fn mentioned<'a>(&self, texts: &[&'a str]) -> FxHashSet<&'a str> {
        let Some(finder) = (!texts.is_empty()).then(|| AhoCorasick::new(texts).ok()).flatten() else {
            return FxHashSet::default();
        };
        let held = |bytes: Vec<u8>| -> FxHashSet<_> {
            let is_whole = |found: &aho_corasick::Match| found.start() == 0 || !is_word_byte(bytes[found.start() - 1]);
            finder.find_overlapping_iter(&bytes).filter(is_whole).map(|found| texts[found.pattern()]).collect()
        };
        self.contents(|path| Role::of(path) == Role::Product).flat_map_iter(held).collect()
    }

    fn contents(&self, is_wanted: fn(&str) -> bool) -> impl ParallelIterator<Item = Vec<u8>> {
        let files = (0..self.snapshot.files().len()).into_par_iter().map(|position| self.snapshot.at(position));
        let files = files.filter(move |file| file.kind == Kind::File && is_wanted(file.path));
        files.filter_map(|file| self.snapshot.bytes_to_search(file).ok())
    }
}

/// Values that are costly to make, shared between threads. Making one must not itself spread over threads.
pub struct Memo<K, V>(Mutex<FxHashMap<K, Arc<OnceLock<Arc<V>>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: std::hash::Hash + Eq, V> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        Arc::clone(slot.get_or_init(|| Arc::new(make())))
    }
}
