//! A working tree that is being edited. What is saved is read once, and the texts of docs are laid over it as they are typed.

mod findings;
mod navigation;

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

pub use self::findings::verify_message;
pub use self::navigation::Referent;
use super::{Mode, Request, Session, fix};
use crate::cards::{self, censor::Censor};
use crate::checks::Page;
use crate::documents::Document;
use crate::git::{Change, Kind, Repo, Snapshot};
use crate::languages::example::RecentExamples;
use crate::model::finding::Finding;
use crate::model::settings::Settings;
use crate::text::Text;
use crate::workspace::{self, Workspace};

pub struct Editing {
    /// Of the uncommitted change, as it is saved.
    session: Session,
    /// The working tree, with an empty file for each doc that was never saved.
    saved: Arc<Snapshot>,
    workspace: Workspace,
    /// What `verify --worktree` finds if the docs are saved as they were at the last pause, and that snapshot.
    in_change: OnceCell<(Vec<Finding>, Arc<Snapshot>)>,
    /// Those of each open doc.
    examples: RefCell<FxHashMap<String, RecentExamples>>,
}

impl Editing {
    /// `new` are the paths of the files that are open and were never saved.
    pub fn open<'a>(repo: Arc<Repo>, new: impl Iterator<Item = &'a str>) -> Result<Self> {
        let root = repo.root().context("a bare repository has no working tree")?.to_owned();
        let session = Session::open(Some(repo), &root, Request { mode: Mode::Worktree, ..Request::default() })?;
        let disk = &change_of(&session).head;
        let new = new.filter(|path| disk.get(path).is_none() && !disk.is_folder(path));
        let new = new.filter(|path| counts_unsaved(path, &session.host.settings));
        let saved = Arc::new(disk.with_texts(new.map(|path| (path, "")))?);
        let workspace = Workspace::of_history(&saved, &session.host.settings);
        Ok(Self { session, saved, workspace, in_change: OnceCell::new(), examples: RefCell::default() })
    }

    /// Whether both have read the same files on the same commits, so that the older one's work still counts.
    pub fn is_same(&self, other: &Self) -> bool {
        let parents = |editing: &Self| {
            let change = change_of(&editing.session);
            Vec::from_iter(change.merged.iter().chain([&**change]).map(|side| side.base_commit))
        };
        parents(self) == parents(other)
            && self.saved.files().eq(other.saved.files())
            && self.unfinished_merge() == other.unfinished_merge()
    }

    pub fn unfinished_merge(&self) -> Option<String> {
        self.session.host.unfinished_merge()
    }

    /// False for a file that is deleted, or that git ignores.
    pub fn has(&self, path: &str) -> bool {
        self.saved.get(path).is_some_and(|file| file.kind == Kind::File)
    }

    fn counts_unsaved(&self, path: &str) -> bool {
        counts_unsaved(path, self.settings())
    }

    pub fn edit(&mut self, path: &str, text: &str) -> Result<()> {
        if self.has(path) && self.counts_unsaved(path) { self.workspace.edit_doc(path, text) } else { Ok(()) }
    }

    /// For a file that is closed.
    pub fn revert(&mut self, path: &str) -> Result<()> {
        self.examples.get_mut().remove(path);
        text_in(&self.saved, path).map_or(Ok(()), |saved| self.edit(path, &saved.body))
    }

    /// For a pause in the typing. The whole change is verified again when next needed, which is too slow for a keystroke.
    /// Says whether any doc was edited since it last was.
    pub fn settle(&mut self) -> bool {
        let Some((_, then)) = self.in_change.get_mut() else { return false };
        let now = self.workspace.snapshot();
        // An idle server asks at every pause, so the files are compared only once for each snapshot.
        if Arc::ptr_eq(then, now) || then.files().eq(now.files()) {
            *then = Arc::clone(now);
            return false;
        }
        self.in_change.take();
        true
    }

    /// What `--fix` would do about these findings of a text alone: each file that it rewrites, and its new text.
    pub fn fix(&self, typed: &Text, findings: &[Finding]) -> Result<Vec<(Text, String)>> {
        let snapshot = self.workspace.snapshot().with_texts([(typed.name.as_str(), typed.body.as_str())])?;
        fix::in_memory(&self.session, &Arc::new(snapshot), findings)
    }

    /// The text that positions in a file refer to.
    pub fn text(&self, path: &str) -> Option<Text> {
        text_in(self.workspace.snapshot(), path)
    }

    fn page(&self, text: Text) -> Page {
        let mut all = self.examples.borrow_mut();
        let recent = all.entry(text.name.clone()).or_default();
        recent.turn();
        Page::of_edited(Arc::new(Document::of_file(text)), Some(recent))
    }

    fn settings(&self) -> &Settings {
        &self.session.host.settings
    }

    fn censor(&self) -> Censor {
        self.session.host.censor.for_unsaved(self.workspace.snapshot())
    }
}

/// Source counts once it is saved, since half-typed code would take declarations away.
fn counts_unsaved(path: &str, settings: &Settings) -> bool {
    cards::is_card(path) || workspace::doc_status(path, &settings.docs).is_some()
}

fn change_of(session: &Session) -> &Arc<Change> {
    session.host.change().expect("the working tree is a change")
}

fn text_in(snapshot: &Snapshot, path: &str) -> Option<Text> {
    snapshot.text(snapshot.get(path).filter(|file| file.kind == Kind::File)?).ok()
}
