//! The keys of the facts that each doc's claims depend on, kept between runs.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::checks::Page;
use crate::git::{Change, File};
use crate::index::{Cache, Index};
use crate::text::{Text, decode};

/// Below this many docs, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 16;

pub struct Citations<'a> {
    index: &'a Index,
    cache: Cache,
    change: Option<&'a Change>,
}

impl<'a> Citations<'a> {
    pub fn open(index: &'a Index, change: Option<&'a Change>) -> Self {
        Self { index, cache: Cache::open(&index.sources.repo, "citations", 1), change }
    }

    /// `None` for a doc that no run has read yet.
    pub fn stored(&self, docs: &[File]) -> Vec<Option<Vec<u32>>> {
        docs.iter().map(|file| self.cache.get(self.key(file), || None)).collect()
    }

    /// `None` for a doc that cannot be read.
    pub fn of(&self, docs: &[File]) -> Vec<Option<Vec<u32>>> {
        self.cache.get_all(docs, PARALLEL_FROM, |file| self.key(file), |file| self.read(file))
    }

    fn is_changed(&self, file: &File) -> bool {
        self.change.is_some_and(|change| change.file(file.path).is_some())
    }

    fn key(&self, file: &File) -> u64 {
        FxBuildHasher.hash_one((file.path, file.id, self.is_changed(file)))
    }

    fn read(&self, file: &File) -> Option<Vec<u32>> {
        let (snapshot, repo) = (self.index.snapshot(), &self.index.sources.repo);
        let bytes = snapshot.bytes_to_search(*file).or_else(|_| {
            repo.fetch_absent([file.id]);
            repo.bytes(file.id)
        });
        let page = Page::of_file(Text::new(file.path, decode(&bytes.ok()?)));
        // A change may have only now marked the text as a generator's.
        Some(page.cited_keys(self.is_changed(file)))
    }
}
