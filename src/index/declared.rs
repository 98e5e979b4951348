//! The declarations and the uses of a name, across an index.

use std::ops::Deref;
use std::sync::Arc;

use super::classify::{Area, Content};
use super::words::Seen;
use super::{Facts, Index};
use crate::git::File;
use crate::languages::{Declaration, Ecosystem, Kind};
use crate::model::parallel;
use crate::text::spelling::{self, Slip};
use crate::text::word::{Key, pieces};

/// Below this many files, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 4;

/// A declaration, and the file that it is in.
#[derive(Clone)]
pub struct Declared {
    pub path: String,
    pub facts: Arc<Facts>,
    position: usize,
}

impl Declared {
    pub(super) fn new(path: &str, facts: &Arc<Facts>, position: usize) -> Self {
        Self { path: path.to_owned(), facts: Arc::clone(facts), position }
    }

    /// Each of a file's declarations that `is_wanted`.
    pub(super) fn all(path: &str, facts: &Arc<Facts>, is_wanted: impl Fn(&Declaration) -> bool) -> Vec<Self> {
        (0..facts.all().len()).filter(|&at| is_wanted(&facts.all()[at])).map(|at| Self::new(path, facts, at)).collect()
    }

    pub fn ecosystem(&self) -> Ecosystem {
        Ecosystem::of(&self.path)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.position == other.position && self.path == other.path
    }
}

impl Deref for Declared {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.facts.all()[self.position]
    }
}

/// One file that holds one spelling of a word.
pub struct Use<'a> {
    pub file: File<'a>,
    /// Whether it is spelt as the word that was asked for.
    pub is_exact: bool,
    pub seen: Seen,
}

impl Use<'_> {
    /// Whether it is in the code of a program, outside strings and comments.
    pub fn is_in_code(&self) -> bool {
        self.seen.in_code && self.seen.is_program
    }

    /// Whether a string of the product has this very word.
    pub fn is_in_product_string(&self) -> bool {
        self.is_exact && self.seen.in_string && self.seen.area == Area::Product
    }
}

impl Index {
    /// Readies the look-up of all these words with one pass over the tree. Says whether every word is now known.
    pub fn prepare(&self, words: &[&str]) -> bool {
        self.layers[0].words.prepare(words);
        self.layers[0].words.is_whole()
    }

    /// The files that hold `word`, in any convention of case and separators.
    pub fn uses(&self, word: &str) -> Vec<Use<'_>> {
        let found = self.visible(|layer| {
            let spellings = layer.words.spellings(word);
            let files = spellings.iter().flat_map(|spelling| {
                spelling.files(&layer.snapshot).map(|(file, seen)| (file, (*spelling.text == *word, seen)))
            });
            files.collect::<Vec<_>>()
        });
        found.map(|(file, (is_exact, seen))| Use { file, is_exact, seen }).collect()
    }

    /// The declarations of `name`, in any convention, in the files that `is_wanted`. Files are parsed only as they are
    /// reached, the likeliest first.
    pub fn declarations<'a>(
        &'a self,
        name: &str,
        is_wanted: impl Fn(&Use) -> bool,
    ) -> impl Iterator<Item = Declared> + 'a {
        let mut uses = self.uses(name);
        uses.retain(|found| !found.seen.is_only_in_comments() && is_wanted(found));
        uses.sort_by_key(|found| (found.file.path, !found.is_exact, !found.seen.after_keyword));
        uses.dedup_by_key(|found| found.file.path);
        uses.sort_by_key(|found| (found.seen.area, !found.is_exact, !found.seen.after_keyword));
        let (key, mut read) = (Key::of(name), 0);
        // Each batch is twice the last, so that an early find wastes little and a long search uses every core.
        let batches = std::iter::from_fn(move || {
            let batch = uses.get(read..uses.len().min(2 * read + 1)).filter(|batch| !batch.is_empty())?;
            read += batch.len();
            Some(parallel::map(batch, PARALLEL_FROM, |found| self.declarations_by_key(found.file, key)))
        });
        batches.flatten().flatten()
    }

    /// The declarations of `name` in one file, in any convention.
    pub fn declarations_in(&self, file: File, name: &str) -> Vec<Declared> {
        self.declarations_by_key(file, Key::of(name))
    }

    /// One file's declarations of one kind.
    pub fn offered(&self, file: File, kind: Kind) -> Vec<Declared> {
        Declared::all(file.path, &self.facts(file), |it| it.kind == kind)
    }

    fn declarations_by_key(&self, file: File, key: Key) -> Vec<Declared> {
        let facts = self.facts(file);
        facts.positions(key).map(|position| Declared::new(file.path, &facts, position)).collect()
    }

    /// Each way in which the code of the snapshot spells `word`.
    pub fn spellings_in_code(&self, word: &str) -> Vec<String> {
        let layer = &self.layers[0];
        let spellings = layer.words.spellings(word);
        let in_code = spellings.iter().filter(|spelling| spelling.files(&layer.snapshot).any(|(_, seen)| seen.in_code));
        in_code.map(|spelling| spelling.text.to_string()).collect()
    }

    /// The word of the product's own source that `word` is one slip away from, of those that `is_fit`.
    pub fn near_miss(&self, word: &str, is_fit: impl Fn(&str, Seen) -> bool) -> Option<Slip> {
        let layer = &self.layers[0];
        let find = |key| {
            let is_real = |file: File, seen: Seen| seen.area.is_own() && Content::of(file.path).language().is_some();
            let spellings = layer.words.with_key(key);
            let spellings = spellings.iter().filter(|spelling| {
                let mut files = spelling.files(&layer.snapshot);
                files.any(|(file, seen)| {
                    !seen.is_only_in_comments() && is_fit(&spelling.text, seen) && is_real(file, seen)
                })
            });
            spelling::closest(word, spellings.map(|spelling| &*spelling.text)).map(str::to_owned)
        };
        let meant = layer.words.slips_of(word).iter().copied().find_map(find)?;
        let is_word = |piece: &str| {
            let spellings = layer.words.spellings(piece);
            let mut files = spellings.iter().flat_map(|found| found.files(&layer.snapshot));
            files.any(|(_, seen)| (seen.in_code || !seen.in_string) && seen.area.is_own())
        };
        Some(Slip { is_misspelling: spelling::is_misspelling(&pieces(word), &pieces(&meant), is_word), meant })
    }
}
