//! Where a word occurs in a change. Files are read one by one, and only until it is found.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use super::search::Search;
use crate::checks::message::statements::{Action, Statement, Voice};
use crate::git::{Change, FileChange, Kind, TextDiff, Unreadable};
use crate::text::{Span, Text, count};

/// In a repository with more files, a passing mention is not worth the reading of them all.
const FILES_WORTH_A_SEARCH: usize = 1000;

pub struct Diff {
    pub change: Arc<Change>,
    pub voice: Voice,
    contents: Vec<OnceCell<Result<Contents, Unreadable>>>,
    /// Every file and name that the message speaks of.
    words: Vec<String>,
    search: RefCell<Option<Search>>,
    /// The words that were not looked up in the head.
    unsearched: RefCell<BTreeSet<String>>,
}

/// One changed file. All but `texts` is [`folded`].
pub struct Contents {
    pub texts: TextDiff,
    pub added: String,
    pub removed: String,
    pub after: String,
}

impl Diff {
    pub fn of(change: Arc<Change>, statements: &[Statement], voice: Voice) -> Self {
        let contents = change.files.iter().map(|_| OnceCell::new()).collect();
        let words = statements.iter().map(|statement| statement.subject.key.clone()).collect();
        Self { change, voice, contents, words, search: RefCell::default(), unsearched: RefCell::default() }
    }

    /// The changed files that are text.
    pub fn files(&self) -> impl Iterator<Item = (&FileChange, &Contents)> {
        let read = |file: &FileChange| file.diff(&self.change.head.repo).map(Contents::of);
        let files = self.change.files.iter().zip(&self.contents);
        files.filter_map(move |(file, contents)| Some((file, contents.get_or_init(|| read(file)).as_ref().ok()?)))
    }

    /// The paths of which `action` is true.
    pub fn paths(&self, action: Action) -> impl Iterator<Item = &str> {
        let paths = self.change.files.iter().flat_map(move |file| match action {
            Action::Add => [arrived(file), None],
            Action::Remove => [file.vacated(), None],
            _ => [Some(file.path()), file.vacated()],
        });
        paths.flatten()
    }

    pub fn adds(&self, name: &str) -> bool {
        self.is_in_paths(name, Action::Add) || self.finds(name, |file| &file.added)
    }

    pub fn removes(&self, name: &str) -> bool {
        self.is_in_paths(name, Action::Remove) || self.finds(name, |file| &file.removed)
    }

    /// Whether a changed file has the name on either side, in its path or its text.
    pub fn surrounds(&self, name: &str) -> bool {
        self.is_in_paths(name, Action::Edit) || self.is_in_texts(name)
    }

    pub fn is_in_texts(&self, word: &str) -> bool {
        self.finds(word, |file| &file.after) || self.finds(word, |file| &file.removed)
    }

    pub fn is_in_changed_lines(&self, word: &str) -> bool {
        self.finds(word, |file| &file.added) || self.finds(word, |file| &file.removed)
    }

    /// A module, a tool or a rule is often named by its file alone.
    pub fn is_in_paths(&self, name: &str, action: Action) -> bool {
        let name = folded(name);
        self.paths(action).any(|path| folded(path).contains(&name))
    }

    fn finds(&self, word: &str, part: impl Fn(&Contents) -> &String) -> bool {
        let word = folded(word);
        let finder = memchr::memmem::Finder::new(&word);
        self.files().any(|(_, contents)| finder.find(part(contents).as_bytes()).is_some())
    }

    /// Whether no file of the head has `word`, a statement's subject, in its path or its text.
    pub fn head_lacks(&self, word: &str) -> bool {
        let head = &self.change.head;
        if head.files().any(|file| file.path.contains(word)) {
            return false;
        }
        let mut search = self.search.borrow_mut();
        !search.get_or_insert_with(|| Search::new(Arc::clone(head), self.words.clone())).finds(word)
    }

    /// Whether to look up a word that the message only mentions. One that is passed over is named in a notice.
    pub fn is_worth_a_search(&self, word: &str) -> bool {
        let is_small = self.change.head.files().len() <= FILES_WORTH_A_SEARCH;
        if !is_small {
            self.unsearched.borrow_mut().insert(format!("`{word}`"));
        }
        is_small
    }

    /// What was left undone so far.
    pub fn notices(&self) -> Vec<String> {
        let failures = self.change.files.iter().zip(&self.contents).filter_map(|(file, contents)| {
            let why = contents.get()?.as_ref().err().filter(|why| **why != Unreadable::Binary)?;
            Some(format!("it was not checked against {}: {why}", file.path()))
        });
        let mut notices: Vec<_> = failures.collect();
        if let Some(search) = self.search.borrow().as_ref().filter(|search| search.unread > 0) {
            notices.push(format!("{} could not be searched for what it names", count(search.unread, "file")));
        }
        let unsearched = Vec::from_iter(self.unsearched.borrow().iter().cloned()).join(", ");
        if !unsearched.is_empty() {
            notices.push(format!(
                "with over {FILES_WORTH_A_SEARCH} files, names that it only mentions are not looked up: {unsearched}"
            ));
        }
        notices
    }

    /// A commit without a changed file may change permissions, or only mark a moment. An agent has then done nothing.
    pub fn seems_empty(&self) -> bool {
        self.change.files.is_empty() && self.voice == Voice::Description
    }

    /// Whether some of the change cannot be seen, and so may be what the message speaks of.
    pub fn is_partial(&self) -> bool {
        let mut failures = self.contents.iter().filter_map(|contents| contents.get()?.as_ref().err());
        failures.any(|why| *why != Unreadable::Binary)
            || self.change.files.iter().flat_map(FileChange::versions).any(|version| version.kind == Kind::Submodule)
    }
}

impl Contents {
    fn of(texts: TextDiff) -> Self {
        let lines = |text: &Text, spans: &mut dyn Iterator<Item = Span>| -> String {
            spans.map(|span| folded(&text.body[span]) + "\n").collect()
        };
        let added = lines(&texts.new, &mut texts.added_lines());
        let removed = lines(&texts.old, &mut texts.removed_lines());
        Self { added, removed, after: folded(&texts.new.body), texts }
    }
}

/// The new path, where nothing was at it before.
fn arrived(file: &FileChange) -> Option<&str> {
    file.new.as_ref().filter(|_| file.old.is_none() || file.vacated().is_some()).map(|new| new.path.as_str())
}

/// Without case and separators, since `--dry-run`, `dry_run` and `DryRun` are one name to an author.
pub fn folded(text: &str) -> String {
    let mut folded = text.to_ascii_lowercase();
    folded.retain(|c| c != '_' && c != '-');
    folded
}
