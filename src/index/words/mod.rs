//! Which files hold each word. This only says which files to parse, so it errs towards more.

mod table;

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use self::table::Table;
use super::Memo;
use super::classify::{Area, Content};
use super::sources::Sources;
use crate::git::{File, Kind, Snapshot, Unreadable};
use crate::languages::lexer::{self, Context, Syntax};
use crate::languages::{Language, introduces_a_name};
use crate::model::parallel;
use crate::text::word::Key;
use crate::text::{decode, spelling};

/// Up to this many words are searched for at once. For more, reading every word is as quick.
const MAX_SEARCHED: usize = 32;
/// After this many searches, every word is read.
const MAX_SEARCHES: usize = 3;
/// So few files are read whole at once.
const FEW_FILES: usize = 64;
const CACHE: &str = "words";
/// The stored table is made again once more than one file in so many is newer.
const FILES_PER_NEWER_FILE: usize = 16;

/// One spelling of a word, and the files that hold it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Spelling {
    pub text: Box<str>,
    files: Holders,
}

/// Each file's position in the snapshot, in order.
type Holders = Vec<(u32, Seen)>;

/// Where a word stands: in which part of the repository, and where in its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Seen {
    pub area: Area,
    /// Whether a program could be written in its file's language.
    pub is_program: bool,
    pub in_code: bool,
    pub in_string: bool,
    /// After a keyword such as `class`, so that the file probably declares it.
    pub after_keyword: bool,
}

impl Seen {
    pub fn is_only_in_comments(self) -> bool {
        !self.in_code && !self.in_string
    }
}

impl Spelling {
    pub fn files<'a>(&self, snapshot: &'a Snapshot) -> impl Iterator<Item = (File<'a>, Seen)> {
        self.files.iter().map(|&(position, seen)| (snapshot.at(position as usize), seen))
    }
}

type Spellings = FxHashMap<Key, Vec<Spelling>>;

pub struct Words {
    snapshot: Arc<Snapshot>,
    sources: Arc<Sources>,
    /// Whether this is a whole tree, whose words are worth keeping for the next run.
    is_kept: bool,
    known: Mutex<FxHashMap<Key, Arc<Vec<Spelling>>>>,
    slips: Memo<String, Vec<Key>>,
    searches: AtomicUsize,
    stored: OnceLock<Option<Whole>>,
    whole: OnceLock<Whole>,
}

/// A table of much the same files, and the words of the others.
struct Whole {
    table: Table,
    /// Where each of the table's files is in the snapshot, if it still is.
    positions: Vec<Option<u32>>,
    newer: Spellings,
}

impl Words {
    pub fn of(snapshot: &Arc<Snapshot>, sources: &Arc<Sources>, is_whole_tree: bool) -> Self {
        let is_kept = is_whole_tree && snapshot.files().len() > FEW_FILES;
        let (known, slips, searches, stored, whole) = Default::default();
        Self {
            snapshot: Arc::clone(snapshot),
            sources: Arc::clone(sources),
            is_kept,
            known,
            slips,
            searches,
            stored,
            whole,
        }
    }

    /// Looks for all these words in one pass over the tree, where asking for them one by one would take a pass each.
    pub fn prepare(&self, words: &[&str]) {
        if words.is_empty() || self.is_whole() || self.stored().is_some() {
            return;
        }
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted: FxHashMap<Key, &str> = words.iter().map(|&word| (Key::of(word), word)).collect();
        if wanted.keys().all(|key| known.contains_key(key)) {
            return;
        }
        let is_quicker = wanted.len() <= MAX_SEARCHED
            && self.snapshot.files().len() > FEW_FILES
            && self.searches.fetch_add(1, Ordering::Relaxed) < MAX_SEARCHES;
        let Some(sieve) = is_quicker.then(|| sieve(wanted.values().copied())).flatten() else {
            self.whole();
            return;
        };
        let keys: FxHashSet<Key> = wanted.into_keys().collect();
        let (mut found, _) = self.read(&self.searched_files(), Some((&sieve, &keys)));
        known.extend(keys.into_iter().map(|key| (key, Arc::new(found.remove(&key).unwrap_or_default()))));
    }

    pub fn is_whole(&self) -> bool {
        self.whole.get().is_some() || self.stored.get().is_some_and(Option::is_some)
    }

    /// Each spelling of `word`, in any convention of case and separators.
    pub fn spellings(&self, word: &str) -> Arc<Vec<Spelling>> {
        self.prepare(&[word]);
        let (key, known) = (Key::of(word), || self.known.lock().unwrap_or_else(PoisonError::into_inner));
        let found = known().get(&key).cloned();
        found.unwrap_or_else(|| {
            let spellings = Arc::new(self.with_key(key));
            known().insert(key, Arc::clone(&spellings));
            spellings
        })
    }

    /// The same by its key, for which every word must be read.
    pub fn with_key(&self, key: Key) -> Vec<Spelling> {
        let Whole { table, positions, newer } = self.whole();
        let mut spellings = table.get(key);
        for spelling in &mut spellings {
            let moved = |(position, seen): (u32, Seen)| Some(((*positions.get(position as usize)?)?, seen));
            spelling.files = spelling.files.drain(..).filter_map(moved).collect();
        }
        spellings.retain(|spelling| !spelling.files.is_empty());
        for Spelling { text, files } in newer.get(&key).into_iter().flatten() {
            add(&mut spellings, text.clone(), files.clone()).files.sort_unstable_by_key(|&(position, _)| position);
        }
        spellings
    }

    /// The keys of the words that are one slip away from `word`.
    pub fn slips_of(&self, word: &str) -> Arc<Vec<Key>> {
        let exists = |&key: &Key| !self.with_key(key).is_empty();
        self.slips.get(word.to_owned(), || spelling::variants(word).into_iter().filter(exists).collect())
    }

    fn whole(&self) -> &Whole {
        self.stored().unwrap_or_else(|| {
            self.whole.get_or_init(|| {
                let (words, unread) = self.read(&self.searched_files(), None);
                let mut files: Vec<_> = self.snapshot.files().map(identity).collect();
                // The next run must try these again, and say that it could not read them.
                unread.into_iter().for_each(|position| files[position as usize] = 0);
                let positions = (0..files.len() as u32).map(Some).collect();
                let table = Table::of(files, words);
                if self.is_kept {
                    self.sources.repo.write_cache(CACHE, &table.to_bytes());
                }
                Whole { table, positions, newer: Spellings::default() }
            })
        })
    }

    /// What an earlier run read, unless too much has changed since.
    fn stored(&self) -> Option<&Whole> {
        let load = || {
            let table = Table::from_bytes(self.is_kept.then(|| self.sources.repo.read_cache(CACHE))??)?;
            let mut now: FxHashMap<u64, u32> = self.snapshot.files().map(identity).zip(0..).collect();
            let positions = table.files().iter().map(|file| now.remove(file)).collect();
            let mut newer: Vec<_> = now.into_values().filter(|&position| self.is_searched(position)).collect();
            newer.sort_unstable();
            (newer.len() * FILES_PER_NEWER_FILE <= self.snapshot.files().len()).then(|| Whole {
                table,
                positions,
                newer: self.read(&newer, None).0,
            })
        };
        self.stored.get_or_init(load).as_ref()
    }

    fn is_searched(&self, position: u32) -> bool {
        let file = self.snapshot.at(position as usize);
        file.kind == Kind::File && Content::of(file.path).is_searched()
    }

    fn searched_files(&self) -> Vec<u32> {
        (0..self.snapshot.files().len() as u32).filter(|&position| self.is_searched(position)).collect()
    }

    /// The words of the files at these positions, and the positions of those that could not be read.
    fn read(&self, positions: &[u32], wanted: Option<(&Regex, &FxHashSet<Key>)>) -> (Spellings, Vec<u32>) {
        self.snapshot.fetch_absent(|path| Content::of(path).is_searched());
        let shares: Vec<_> = positions.chunks(positions.len().div_ceil(32).max(FEW_FILES / 4)).collect();
        let (mut all, mut unread) = (Spellings::default(), Vec::new());
        for (found, failed) in parallel::map(&shares, 3, |share| self.read_share(share, wanted)) {
            found.into_iter().for_each(|(text, files)| _ = add(all.entry(Key::of(&text)).or_default(), text, files));
            unread.extend(failed);
        }
        (all, unread)
    }

    fn read_share(
        &self,
        positions: &[u32],
        wanted: Option<(&Regex, &FxHashSet<Key>)>,
    ) -> (FxHashMap<Box<str>, Holders>, Vec<u32>) {
        let (mut found, mut unread) = (FxHashMap::<Box<str>, Holders>::default(), Vec::new());
        for &position in positions {
            let file = self.snapshot.at(position as usize);
            let source = self.source(file, wanted.map(|(sieve, _)| sieve));
            if let Err(why) = &source {
                self.sources.note_unread(file.path, Some(why.clone()));
                unread.extend((*why != Unreadable::Binary).then_some(position));
            }
            let Ok(Some((source, syntax))) = source else { continue };
            let is_program = Content::of(file.path).language().is_some_and(Language::is_code);
            let unseen =
                Seen { area: Area::of(file.path), is_program, in_code: false, in_string: false, after_keyword: false };
            let mut declares_at = usize::MAX;
            lexer::words(&source, syntax, |word| {
                let after_keyword = word.at == declares_at;
                if word.context == Context::Code && introduces_a_name(word.text) {
                    declares_at = word.at + word.text.len() + 1;
                }
                if word.text.as_bytes()[0].is_ascii_digit()
                    || wanted.is_some_and(|(_, keys)| !keys.contains(&Key::of(word.text)))
                {
                    return;
                }
                let files = match found.get_mut(word.text) {
                    Some(files) => files,
                    None => found.entry(word.text.into()).or_default(),
                };
                if files.last().is_none_or(|&(last, _)| last != position) {
                    files.push((position, unseen));
                }
                if let Some((_, seen)) = files.last_mut() {
                    seen.in_code |= word.context == Context::Code;
                    seen.in_string |= word.context == Context::String;
                    seen.after_keyword |= after_keyword;
                }
            });
        }
        (found, unread)
    }

    /// `None` where the sieve rules it out.
    fn source(&self, file: File, sieve: Option<&Regex>) -> Result<Option<(String, Syntax)>, Unreadable> {
        let bytes = self.snapshot.bytes_to_search(file)?;
        let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let syntax = Content::of(file.path).language().map_or(Syntax::Plain, |language| language.syntax);
        Ok(sieve.is_none_or(|sieve| is_utf16 || sieve.is_match(&bytes)).then(|| (decode(&bytes), syntax)))
    }
}

fn identity(file: File) -> u64 {
    FxBuildHasher.hash_one((file.path, file.id, file.kind == Kind::File))
}

/// Adds files to one of a word's spellings, which stay sorted.
fn add(spellings: &mut Vec<Spelling>, text: Box<str>, files: Holders) -> &mut Spelling {
    let place = spellings.binary_search_by(|spelling| spelling.text.cmp(&text));
    match place {
        Ok(known) => spellings[known].files.extend(files),
        Err(place) => {
            spellings.reserve_exact(1);
            spellings.insert(place, Spelling { text, files });
        }
    }
    &mut spellings[place.unwrap_or_else(|place| place)]
}

/// Matches every text that holds a word with the key of one of `words`.
fn sieve<'a>(words: impl Iterator<Item = &'a str>) -> Option<Regex> {
    let pattern = |word: &str| {
        let letters = word.chars().filter(|c| c.is_ascii_alphanumeric() || !c.is_ascii());
        letters.map(String::from).collect::<Vec<_>>().join("[-_:]*")
    };
    RegexBuilder::new(&words.map(pattern).collect::<Vec<_>>().join("|"))
        .unicode(false)
        .case_insensitive(true)
        .build()
        .ok()
}
