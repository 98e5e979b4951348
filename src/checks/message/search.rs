//! Which of a message's words the repository holds. However many are asked for, no file is read twice.

use std::collections::BTreeSet;
use std::sync::Arc;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use crate::git::{File, Kind, Snapshot, Unreadable};
use crate::model::parallel;
use crate::text::decode;

/// How many files are read before looking whether the word has turned up.
const BATCH: usize = 256;
const PARALLEL_FROM: usize = 32;

pub struct Search {
    snapshot: Arc<Snapshot>,
    words: Vec<String>,
    finder: AhoCorasick,
    found: BTreeSet<String>,
    /// How many of the snapshot's files have had their turn.
    done: usize,
    /// How many of those may be text, and could not be read.
    pub unread: usize,
}

impl Search {
    pub fn new(snapshot: Arc<Snapshot>, words: Vec<String>) -> Self {
        let finder = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&words);
        let finder = finder.expect("a message of 16 MiB is far within the finder's limits");
        Self { snapshot, words, finder, found: BTreeSet::new(), done: 0, unread: 0 }
    }

    /// Whether some text file has `word`, which is one of the words. Reading stops once it is found.
    pub fn finds(&mut self, word: &str) -> bool {
        // Of the words that start at one place only the longest is reported, and the others are its beginnings.
        while !self.found.range(word.to_owned()..).next().is_some_and(|found| found.starts_with(word)) {
            let end = self.snapshot.files().len().min(self.done + BATCH);
            if end == self.done {
                return false;
            }
            let files: Vec<_> = (self.done..end).map(|position| self.snapshot.at(position)).collect();
            for held in parallel::map(&files, PARALLEL_FROM, |&file| self.words_in(file)) {
                match held {
                    Ok(held) => self.found.extend(held.into_iter().map(|word| self.words[word].clone())),
                    Err(Unreadable::Binary) => {}
                    Err(_) => self.unread += 1,
                }
            }
            self.done = end;
        }
        true
    }

    fn words_in(&self, file: File) -> Result<BTreeSet<usize>, Unreadable> {
        let mut bytes = if file.kind == Kind::File { self.snapshot.bytes_to_search(file)? } else { Vec::new() };
        if encoding_rs::Encoding::for_bom(&bytes).is_some() {
            bytes = decode(&bytes).into_bytes();
        }
        let from = |start: usize| self.finder.find(Input::new(&bytes).range(start..));
        let matches = std::iter::successors(from(0), |last| from(last.start() + 1));
        Ok(matches.map(|found| found.pattern().as_usize()).collect())
    }
}
