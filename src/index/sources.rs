//! What each source file declares, cached by its blob and its language.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::Cache;
use super::classify::{Area, Content};
use super::memo::Memo;
use crate::git::{File, Kind as FileKind, ObjectId, Repo, Unreadable};
use crate::languages::command_line::CommandLine;
use crate::languages::{Declaration, Kind, Language, Outline, Parser, Runner, is_code};
use crate::text::word::Key;

const CACHE_FILES: usize = 32;

/// One file's declarations.
#[derive(Default)]
pub struct Facts {
    /// Sorted by the keys of their names.
    declarations: Vec<Declaration>,
    keys: Vec<Key>,
    pub parser: Option<Parser>,
    pub command_line: CommandLine,
    /// False where the file could not be read, or could not be parsed in time.
    pub is_complete: bool,
}

impl Facts {
    fn of(Outline { mut declarations, parser, command_line, is_complete }: Outline) -> Self {
        declarations.sort_by_cached_key(|declaration| Key::of(&declaration.name));
        Self {
            keys: declarations.iter().map(|found| Key::of(&found.name)).collect(),
            declarations,
            parser,
            command_line,
            is_complete,
        }
    }

    pub fn all(&self) -> &[Declaration] {
        &self.declarations
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Declaration> {
        self.declarations.iter().filter(move |found| found.kind == kind)
    }

    /// The declarations of a name, in any convention of case and separators.
    pub fn named(&self, name: &str) -> &[Declaration] {
        &self.declarations[self.positions(Key::of(name))]
    }

    pub(super) fn positions(&self, key: Key) -> std::ops::Range<usize> {
        self.keys.partition_point(|&found| found < key)..self.keys.partition_point(|&found| found <= key)
    }

    /// Whether this file declares the same thing, wherever in it.
    pub fn has(&self, other: &Declaration) -> bool {
        let is_same = |own: &Declaration| (&own.name, own.kind, &own.owner) == (&other.name, other.kind, &other.owner);
        self.named(&other.name).iter().any(is_same)
    }
}

/// The facts of any version of any file of one repository.
pub struct Sources {
    pub repo: Arc<Repo>,
    facts: Memo<(ObjectId, Option<&'static str>, Option<Runner>), Facts>,
    /// Whether a file spells out a path.
    pub spelt_paths: Memo<(ObjectId, String), bool>,
    cache: Cache,
    /// The project's own source files that could not be read in full, each with the reason.
    unread: Mutex<BTreeSet<(String, String)>>,
}

impl Sources {
    pub fn of(repo: &Arc<Repo>) -> Arc<Self> {
        let cache = Cache::open(repo, "declarations", CACHE_FILES);
        let (facts, spelt_paths, unread) = Default::default();
        Arc::new(Self { repo: Arc::clone(repo), facts, spelt_paths, cache, unread })
    }

    /// Nothing is declared by a file that is not source.
    pub fn facts(&self, file: File) -> Arc<Facts> {
        self.facts_for(file, Runner::of(file.path))
    }

    /// The same, with what it offers to a runner that is told to read it.
    pub fn facts_for(&self, file: File, runner: Option<Runner>) -> Arc<Facts> {
        let language = Content::of(file.path).language();
        if file.kind != FileKind::File || language.is_none() && runner.is_none() {
            return Arc::new(Facts { is_complete: true, ..Facts::default() });
        }
        let key = (file.id, language.map(|language| language.name), runner);
        let outline = || Some(outline(language, runner, &self.text(file)?));
        let facts = self.facts.get(key, || self.cache.get(key, outline).map(Facts::of).unwrap_or_default());
        if !facts.is_complete {
            self.note_unread(file.path, self.repo.probe(file.id).err());
        }
        facts
    }

    /// A binary file is empty. `None` where the file cannot be read.
    pub fn text(&self, file: File) -> Option<String> {
        match self.repo.source(file.id) {
            Ok(source) => Some(source),
            Err(Unreadable::Binary) => Some(String::new()),
            Err(why) => {
                self.note_unread(file.path, Some(why));
                None
            }
        }
    }

    /// Without a reason, the file was read but not parsed.
    pub(super) fn note_unread(&self, path: &str, why: Option<Unreadable>) {
        if is_code(path) && Area::of(path).is_own() && why != Some(Unreadable::Binary) {
            let why = why.map_or_else(|| "it takes too long to parse".to_owned(), |why| why.to_string());
            self.unread.lock().unwrap_or_else(PoisonError::into_inner).insert((path.to_owned(), why));
        }
    }

    /// Each source file that this run needed and could not read in full, with the reason.
    pub fn unread(&self) -> Vec<(String, String)> {
        self.unread.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }
}

/// What a text would declare as the file at `path`.
pub fn declarations_of(path: &str, source: &str) -> Vec<Declaration> {
    outline(Content::of(path).language(), Runner::of(path), source).declarations
}

fn outline(language: Option<&Language>, runner: Option<Runner>, source: &str) -> Outline {
    let mut outline = language.map_or(Outline { is_complete: true, ..Outline::default() }, |it| it.outline(source));
    outline.declarations.extend(runner.into_iter().flat_map(|runner| runner.read(source)));
    outline
}
