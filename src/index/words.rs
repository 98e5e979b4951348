//! Which files hold each word. This only says which files to parse, so it errs towards more.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classify::{Area, Content};
use super::sources::Sources;
use crate::git::{File, Kind, Snapshot};
use crate::languages::lexer::{self, Context, Syntax};
use crate::languages::{Language, introduces_a_name};
use crate::model::parallel;
use crate::text::decode;
use crate::text::word::Key;

/// Up to this many words are searched for at once. For more, reading every word is as quick.
const MAX_SEARCHED: usize = 32;
/// After this many searches, every word is read.
const MAX_SEARCHES: usize = 3;
/// So few files are read whole at once.
const FEW_FILES: usize = 64;

/// One spelling of a word, and the files that hold it.
#[derive(Debug)]
pub struct Spelling {
    pub text: Box<str>,
    /// Each file's position in the snapshot, in order.
    files: Vec<(u32, Seen)>,
}

/// Where a word stands: in which part of the repository, and where in its file.
#[derive(Clone, Copy, Debug)]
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

type Spellings = FxHashMap<Key, Arc<Vec<Spelling>>>;

pub struct Words {
    snapshot: Arc<Snapshot>,
    sources: Arc<Sources>,
    searched: Mutex<Spellings>,
    searches: AtomicUsize,
    whole: OnceLock<Spellings>,
}

impl Words {
    pub fn of(snapshot: &Arc<Snapshot>, sources: &Arc<Sources>) -> Self {
        let (snapshot, sources) = (Arc::clone(snapshot), Arc::clone(sources));
        Self { snapshot, sources, searched: Mutex::default(), searches: AtomicUsize::new(0), whole: OnceLock::new() }
    }

    /// Looks for all these words in one pass over the tree, where asking for them one by one would take a pass each.
    pub fn prepare(&self, words: &[&str]) {
        if self.is_whole() {
            return;
        }
        let mut searched = self.searched.lock().unwrap_or_else(PoisonError::into_inner);
        let wanted: FxHashMap<Key, &str> = words.iter().map(|&word| (Key::of(word), word)).collect();
        if wanted.keys().all(|key| searched.contains_key(key)) {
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
        let mut found = self.read(Some((&sieve, &keys)));
        searched.extend(keys.into_iter().map(|key| (key, found.remove(&key).unwrap_or_default())));
    }

    pub fn is_whole(&self) -> bool {
        self.whole.get().is_some()
    }

    /// Each spelling of `word`, in any convention of case and separators.
    pub fn spellings(&self, word: &str) -> Arc<Vec<Spelling>> {
        self.prepare(&[word]);
        let find = |spellings: &Spellings| spellings.get(&Key::of(word)).cloned().unwrap_or_default();
        self.whole.get().map_or_else(|| find(&self.searched.lock().unwrap_or_else(PoisonError::into_inner)), find)
    }

    /// The same by its key, for which every word must be read.
    pub fn with_key(&self, key: Key) -> &[Spelling] {
        self.whole().get(&key).map_or(&[], |spellings| spellings)
    }

    fn whole(&self) -> &Spellings {
        self.whole.get_or_init(|| self.read(None))
    }

    fn read(&self, wanted: Option<(&Regex, &FxHashSet<Key>)>) -> Spellings {
        self.snapshot.fetch_absent(|path| Content::of(path).is_searched());
        let positions: Vec<u32> = (0..self.snapshot.files().len() as u32).collect();
        let shares: Vec<_> = positions.chunks(positions.len().div_ceil(32).max(FEW_FILES)).collect();
        let mut all = FxHashMap::<Key, Vec<Spelling>>::default();
        for (text, files) in parallel::map(&shares, 2, |share| self.read_share(share, wanted)).into_iter().flatten() {
            let spellings = all.entry(Key::of(&text)).or_default();
            match spellings.binary_search_by(|spelling| spelling.text.cmp(&text)) {
                Ok(known) => spellings[known].files.extend(files),
                Err(place) => {
                    spellings.reserve_exact(1);
                    spellings.insert(place, Spelling { text, files });
                }
            }
        }
        all.into_iter().map(|(key, spellings)| (key, Arc::new(spellings))).collect()
    }

    fn read_share(
        &self,
        positions: &[u32],
        wanted: Option<(&Regex, &FxHashSet<Key>)>,
    ) -> FxHashMap<Box<str>, Vec<(u32, Seen)>> {
        let mut found = FxHashMap::<Box<str>, Vec<(u32, Seen)>>::default();
        for &position in positions {
            let file = self.snapshot.at(position as usize);
            let Some((source, syntax)) = self.source(file, wanted.map(|(sieve, _)| sieve)) else { continue };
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
        found
    }

    fn source(&self, file: File, sieve: Option<&Regex>) -> Option<(String, Syntax)> {
        let content =
            Some(Content::of(file.path)).filter(|content| content.is_searched() && file.kind == Kind::File)?;
        let bytes =
            self.snapshot.bytes_to_search(file).map_err(|why| self.sources.note_unread(file.path, Some(why))).ok()?;
        let is_utf16 = matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let syntax = content.language().map_or(Syntax::Plain, |language| language.syntax);
        sieve.is_none_or(|sieve| is_utf16 || sieve.is_match(&bytes)).then(|| (decode(&bytes), syntax))
    }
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
