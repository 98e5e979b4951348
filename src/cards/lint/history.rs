//! Where files went, for a scope or a source that names what is gone.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::git::{Change, Edit, FileChange, Kind, ObjectId, Snapshot, Version, pair_renames};

/// How far back to look, along first parents.
const MAX_COMMITS: usize = 2000;

/// The last that was seen of a file.
pub struct Departure {
    /// `None` where it is not committed yet.
    pub commit: Option<ObjectId>,
    pub from: String,
    /// `None` where it was deleted.
    pub to: Option<String>,
}

impl Departure {
    /// The first of `files` to leave a path that `matches`. A move tells more than a deletion.
    pub fn among<'a>(files: impl IntoIterator<Item = &'a FileChange>, matches: &dyn Fn(&str) -> bool) -> Option<Self> {
        let left = files.into_iter().filter(|file| file.vacated().is_some_and(matches));
        let file = left.min_by_key(|file| file.new.is_none())?;
        Some(Self { commit: None, from: file.vacated()?.to_owned(), to: file.new.as_ref().map(|new| new.path.clone()) })
    }
}

impl std::fmt::Display for Departure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let when = self.commit.map_or_else(|| "this change".to_owned(), |commit| format!("commit {}", commit.short()));
        match &self.to {
            Some(to) => write!(formatter, "{} was moved to {to} in {when}", self.from),
            None => write!(formatter, "{} was removed in {when}", self.from),
        }
    }
}

/// Read on first use, since most runs have nothing to look up.
pub struct History<'a> {
    snapshot: &'a Arc<Snapshot>,
    past: OnceCell<Past>,
    /// Whether something was looked up in vain.
    has_missed: Cell<bool>,
}

#[derive(Default)]
struct Past {
    uncommitted: Vec<FileChange>,
    /// The commits that took a path away, latest first, with the paths that each took and added.
    commits: Vec<(ObjectId, Vec<Version>, Vec<Version>)>,
    /// Why older commits were not read.
    cut_short: Option<String>,
}

impl<'a> History<'a> {
    pub fn new(snapshot: &'a Arc<Snapshot>) -> Self {
        Self { snapshot, past: OnceCell::new(), has_missed: Cell::new(false) }
    }

    /// Says so where an answer may lie in commits that were not read.
    pub fn notice(&self) -> Option<String> {
        let why = self.past.get()?.cut_short.as_ref().filter(|_| self.has_missed.get())?;
        Some(format!("the search for where the cards' files went stopped early: {why}"))
    }

    pub fn departure(&self, matches: &dyn Fn(&str) -> bool) -> Option<Departure> {
        let past = self.past.get_or_init(|| {
            let mut past = Past::default();
            // Where history ends early, as in a shallow clone, what was read still counts.
            past.cut_short = past.read(self.snapshot).err().map(|why| why.to_string());
            past
        });
        let departure = Departure::among(&past.uncommitted, matches).or_else(|| {
            let (commit, gone, added) =
                past.commits.iter().find(|(_, gone, _)| gone.iter().any(|version| matches(&version.path)))?;
            let gone = gone.iter().filter(|version| matches(&version.path)).cloned().collect();
            let files = pair_renames(&self.snapshot.repo, gone, added.clone());
            Some(Departure { commit: Some(*commit), ..Departure::among(&files, matches)? })
        });
        self.has_missed.set(self.has_missed.get() || departure.is_none());
        departure
    }
}

impl Past {
    fn read(&mut self, snapshot: &Arc<Snapshot>) -> Result<()> {
        let repo = &snapshot.repo;
        let Some(head) = repo.head()? else { return Ok(()) };
        self.uncommitted = Change::between(Some(head), Arc::clone(snapshot))?.files;
        for (read, step) in repo.first_parent_edits(head).enumerate() {
            ensure!(read < MAX_COMMITS, "it reads at most {MAX_COMMITS} commits");
            let (commit, edits) = step?;
            let only = |side: fn(&Edit) -> Option<ObjectId>| {
                let one_sided = edits.iter().filter(|edit| edit.old.is_none() || edit.new.is_none());
                let version =
                    |edit: &Edit| Some(Version { path: edit.path.clone(), id: side(edit)?, kind: Kind::File });
                one_sided.filter_map(version).collect::<Vec<_>>()
            };
            let gone = only(|edit| edit.old);
            if !gone.is_empty() {
                self.commits.push((commit, gone, only(|edit| edit.new)));
            }
        }
        Ok(())
    }
}
