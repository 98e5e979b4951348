//! Which words the source of a snapshot holds, and where. Docs are left out: they vouch for nothing.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::uses;
use crate::git::{File, Kind, Snapshot, Unreadable};
use crate::languages::lexer::Context;
use crate::model::role::{Role, is_code_extension};
use crate::text::decode;
use crate::text::path::extension;
use crate::text::word::{Key, pieces};

/// Up to this many words are searched for. For more, reading every word is as quick.
const MAX_SEARCHED: usize = 32;
/// A word in more files than this is too common for anyone to need the list.
const MAX_FILES: usize = 12;

#[derive(Clone, Copy)]
pub enum Seen {
    InCode = 1,
    InString = 2,
    /// In tests or examples.
    InSupport = 4,
    InComment = 8,
    /// After a keyword such as `class`, in the product.
    Declared = 16,
    DeclaredInSupport = 32,
}

/// One spelling of a word.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub spelling: Box<str>,
    seen: u8,
    /// The positions of the first product files that use it.
    files: Vec<u32>,
}

impl Usage {
    pub fn is(&self, seen: Seen) -> bool {
        self.seen & seen as u8 != 0
    }

    pub fn is_in_product(&self) -> bool {
        !self.files.is_empty()
    }

    /// The product files that use it, unless they are many.
    pub fn files<'a>(&self, snapshot: &'a Snapshot) -> Option<Vec<File<'a>>> {
        (self.files.len() <= MAX_FILES).then(|| self.files.iter().map(|&at| snapshot.at(at as usize)).collect())
    }

    fn add_file(&mut self, position: u32) {
        if self.files.len() <= MAX_FILES && self.files.last() != Some(&position) {
            self.files.push(position);
        }
    }
}

type Words = FxHashMap<Key, Vec<Usage>>;

/// Reading the tree spreads over threads, so it is asked for before the work that looks words up.
pub struct Vocabulary {
    snapshot: Arc<Snapshot>,
    searched: OnceLock<Words>,
    whole: OnceLock<Words>,
    unread: AtomicUsize,
}

impl Vocabulary {
    pub(super) fn new(snapshot: Arc<Snapshot>) -> Self {
        Self { snapshot, searched: OnceLock::new(), whole: OnceLock::new(), unread: AtomicUsize::new(0) }
    }

    /// Makes [`Self::usages`] right for these words, in one pass over the tree.
    pub fn learn(&self, words: &[&str]) {
        let is_known = |word: &&str| self.searched.get().is_some_and(|known| known.contains_key(&Key::of(word)));
        if self.whole.get().is_some() || words.iter().all(is_known) {
            return;
        }
        let keys: FxHashSet<Key> = words.iter().map(|word| Key::of(word)).collect();
        let is_few = keys.len() <= MAX_SEARCHED && self.searched.get().is_none();
        let Some(sieve) = is_few.then(|| sieve(words)).flatten() else { return self.learn_all() };
        self.searched.get_or_init(|| {
            let mut found = self.read(Some((&sieve, &keys)));
            for &key in &keys {
                found.entry(key).or_default();
            }
            found
        });
    }

    pub fn learn_all(&self) {
        self.whole.get_or_init(|| self.read(None));
    }

    pub fn is_whole(&self) -> bool {
        self.whole.get().is_some()
    }

    /// Each spelling of a word that has been learnt.
    pub fn usages(&self, key: Key) -> &[Usage] {
        self.whole.get().or(self.searched.get()).and_then(|words| words.get(&key)).map_or(&[], Vec::as_slice)
    }

    pub fn exactly(&self, word: &str) -> Option<&Usage> {
        self.usages(Key::of(word)).iter().find(|usage| *usage.spelling == *word)
    }

    /// How many source files were too large to read, or are not in this clone.
    pub fn unread(&self) -> usize {
        self.unread.load(Ordering::Relaxed)
    }

    fn read(&self, wanted: Option<(&Regex, &FxHashSet<Key>)>) -> Words {
        self.unread.store(0, Ordering::Relaxed);
        let positions: Vec<u32> = (0..self.snapshot.files().len() as u32).collect();
        let share = positions.len().div_ceil(8 * rayon::current_num_threads()).max(64);
        let parts: Vec<_> = positions.par_chunks(share).map(|part| self.read_part(part, wanted)).collect();
        let mut words = Words::default();
        for (spelling, found) in parts.into_iter().flatten() {
            let usages = words.entry(Key::of(&spelling)).or_default();
            match usages.binary_search_by(|usage| usage.spelling.cmp(&spelling)) {
                Ok(known) => {
                    usages[known].seen |= found.seen;
                    found.files.into_iter().for_each(|file| usages[known].add_file(file));
                }
                Err(place) => {
                    usages.reserve_exact(1);
                    usages.insert(place, Usage { spelling, ..found });
                }
            }
        }
        words
    }

    fn read_part(&self, positions: &[u32], wanted: Option<(&Regex, &FxHashSet<Key>)>) -> FxHashMap<Box<str>, Usage> {
        let mut found = FxHashMap::<Box<str>, Usage>::default();
        for &position in positions {
            let file = self.snapshot.at(position as usize);
            let role = Role::of(file.path);
            let Some(source) = self.source(file, role, wanted.map(|(sieve, _)| sieve)) else { continue };
            // Only a word that the sieve touches is worth hashing.
            let hits: Vec<_> = wanted
                .iter()
                .flat_map(|(sieve, _)| sieve.find_iter(source.as_bytes()))
                .map(|hit| hit.range())
                .collect();
            let mut ahead = hits.as_slice();
            uses::each(file.path, &source, |word, is_declared| {
                if let Some((_, keys)) = wanted {
                    while ahead.first().is_some_and(|hit| hit.end + uses::MAX_WORD_BYTES <= word.at) {
                        ahead = &ahead[1..];
                    }
                    if ahead.first().is_none_or(|hit| hit.start >= word.at + word.text.len())
                        || !keys.contains(&Key::of(word.text))
                    {
                        return;
                    }
                }
                let usage = match found.get_mut(word.text) {
                    Some(usage) => usage,
                    None => found.entry(word.text.into()).or_default(),
                };
                let seen = match (word.context, role) {
                    (Context::Comment, _) => Seen::InComment,
                    (Context::Code, Role::Product) => Seen::InCode,
                    (Context::String, Role::Product) => Seen::InString,
                    _ => Seen::InSupport,
                };
                usage.seen |= seen as u8;
                if matches!(seen, Seen::InCode | Seen::InString) {
                    usage.seen |= if is_declared { Seen::Declared as u8 } else { 0 };
                    usage.add_file(position);
                } else if is_declared && matches!(seen, Seen::InSupport) {
                    usage.seen |= Seen::DeclaredInSupport as u8;
                }
            });
        }
        found
    }

    fn source(&self, file: File, role: Role, sieve: Option<&Regex>) -> Option<String> {
        if file.kind != Kind::File || role == Role::Mute {
            return None;
        }
        let bytes = self.snapshot.bytes_to_search(file).inspect_err(|why| {
            self.unread.fetch_add(
                usize::from(
                    *why != Unreadable::Binary && role == Role::Product && is_code_extension(extension(file.path)),
                ),
                Ordering::Relaxed,
            );
        });
        let is_utf16 = |bytes: &[u8]| matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        bytes
            .ok()
            .filter(|bytes| sieve.is_none_or(|sieve| is_utf16(bytes) || sieve.is_match(bytes)))
            .map(|bytes| decode(&bytes))
    }
}

/// Matches a file that may hold one of the words, in any convention.
fn sieve(words: &[&str]) -> Option<Regex> {
    let spellings: Vec<_> = words.iter().map(|word| pieces(word).join("[-_:]*")).collect();
    RegexBuilder::new(&spellings.join("|")).unicode(false).case_insensitive(true).build().ok()
}
