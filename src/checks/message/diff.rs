//! Where a word occurs in a change. Files are read one by one, and only until it is found.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use crate::checks::message::statements::Action;
use crate::evidence::Evidence;
use crate::git::{Change, FileChange, Kind, TextDiff, Unreadable};
use crate::text::{Span, Text};

/// How often one message may have every file of the repository read.
const SEARCHES: usize = 8;

pub struct Diff {
    pub change: Arc<Change>,
    contents: Vec<OnceCell<Result<Contents, Unreadable>>>,
    searches: Cell<usize>,
}

/// One changed file. All but `texts` is [`folded`].
pub struct Contents {
    pub texts: TextDiff,
    pub added: String,
    pub removed: String,
    pub after: String,
}

impl Diff {
    pub fn of(change: Arc<Change>) -> Self {
        Self { contents: change.files.iter().map(|_| OnceCell::new()).collect(), searches: Cell::new(0), change }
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
    fn is_in_paths(&self, name: &str, action: Action) -> bool {
        let name = folded(name);
        self.paths(action).any(|path| folded(path).contains(&name))
    }

    fn finds(&self, word: &str, part: impl Fn(&Contents) -> &String) -> bool {
        let word = folded(word);
        let finder = memchr::memmem::Finder::new(&word);
        self.files().any(|(_, contents)| finder.find(part(contents).as_bytes()).is_some())
    }

    /// Whether no file of the head has `word`, in its path or its text. Once the searches are spent, the answer is no.
    pub fn head_lacks(&self, word: &str) -> bool {
        let head = &self.change.head;
        !head.files().any(|file| file.path.contains(word))
            && self.searches.replace(self.searches.get() + 1) < SEARCHES
            && !Evidence::new(Arc::clone(head)).has_token(word)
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
