//! The files that the editor has open, and the repositories that they lie in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gen_lsp_types::Uri;

use super::place::{Place, locate, outside};
use super::positions::Shown;
use crate::git::{Repo, Stamp, Unreadable};
use crate::model::finding::Finding;
use crate::text::MAX_TEXT_BYTES;
use crate::verify::{Editing, verify_message};

/// Other programs write files too, and tell no one. While the user is at work, the disk is read again this often.
const TRUSTED_FOR: Duration = Duration::from_secs(2);
/// Every name that is typed is remembered with what it resolves to, so after this many edits all is read afresh.
const MOST_EDITS: usize = 1000;

#[derive(Default)]
pub struct Files {
    pub open: BTreeMap<Uri, Buffer>,
    /// By their roots.
    trees: BTreeMap<PathBuf, Tree>,
}

pub struct Buffer {
    /// Under its path in the repository.
    pub shown: Shown,
    pub version: i32,
    pub place: Place,
    /// Those that were last published.
    pub findings: Vec<Finding>,
    /// Of two buffers on one file, as through a link, the later one's text counts.
    pub edited_at: Instant,
}

struct Tree {
    git_dir: PathBuf,
    stamp: Stamp,
    read_at: Instant,
    editing: Result<Editing, String>,
    edits: usize,
}

impl Buffer {
    pub fn new(text: &str, version: i32) -> Self {
        let (shown, place) = (Shown::new("", text), Place::Nowhere(None));
        Self { shown, version, place, findings: Vec::new(), edited_at: Instant::now() }
    }

    pub fn root(&self) -> Option<&Path> {
        if let Place::Tree { root, .. } = &self.place { Some(root) } else { None }
    }
}

impl Files {
    /// Finds out where a file lies, when it is opened or saved. Gives the files whose findings may have changed.
    pub fn place(&mut self, uri: &Uri) -> Vec<Uri> {
        let Some(buffer) = self.open.get_mut(uri) else { return self.reread() };
        if !matches!(buffer.place, Place::Message { .. }) {
            let nowhere = |cause| (Place::Nowhere(Some(format!("{cause:#}"))), String::new());
            (buffer.place, buffer.shown.text.name) = locate(uri, &buffer.shown.text.body).unwrap_or_else(nowhere);
        }
        let mut due = buffer.root().map(Path::to_owned).map(|root| self.read(&root)).unwrap_or_default();
        self.edit(uri);
        due.push(uri.clone());
        due
    }

    /// Tells a file's working tree of its new text.
    pub fn edit(&mut self, uri: &Uri) {
        let Some(buffer) = self.open.get_mut(uri) else { return };
        buffer.edited_at = Instant::now();
        if let Some(tree) = buffer.root().and_then(|root| self.trees.get_mut(root)) {
            tree.edits += 1;
            tree.apply(|editing| editing.edit(&buffer.shown.text.name, &buffer.shown.text.body));
        }
    }

    pub fn close(&mut self, uri: &Uri) -> Vec<Uri> {
        let Some(Buffer { place: Place::Tree { root, is_new, .. }, shown, .. }) = self.open.remove(uri) else {
            return Vec::new();
        };
        if self.within(&root).next().is_none() {
            self.trees.remove(&root);
        } else if is_new {
            self.read(&root);
        } else if let Some(tree) = self.trees.get_mut(&root) {
            tree.apply(|editing| editing.revert(&shown.text.name));
            tree.lay_over(
                self.open.values().filter(|it| it.root() == Some(&root) && it.shown.text.name == shown.text.name),
            );
        }
        self.within(&root).map(|(uri, _)| uri.clone()).collect()
    }

    /// Reads again the working trees that git has changed and, while the user `is_at_work`, those not read lately.
    pub fn refresh(&mut self, is_at_work: bool) -> Vec<Uri> {
        let is_old = |tree: &Tree| is_at_work && tree.read_at.elapsed() > TRUSTED_FOR;
        let mut due = self.read_all(|tree| tree.stamp != Stamp::of(&tree.git_dir) || is_old(tree));
        for (uri, buffer) in &mut self.open {
            if let Place::Message { git_dir, stamp, .. } = &mut buffer.place {
                due.extend((std::mem::replace(stamp, Stamp::of(git_dir)) != *stamp).then(|| uri.clone()));
            }
        }
        due
    }

    /// The same for those that have had too many edits.
    pub fn tidy(&mut self) -> Vec<Uri> {
        self.read_all(|tree| tree.edits >= MOST_EDITS)
    }

    /// The same for all.
    pub fn reread(&mut self) -> Vec<Uri> {
        self.read_all(|_| true)
    }

    /// For a pause in the typing. Gives the open files of each working tree in which a doc was edited.
    pub fn settle(&mut self) -> Vec<Uri> {
        let settle = |(root, tree): (&PathBuf, &mut Tree)| {
            tree.editing.as_mut().is_ok_and(Editing::settle).then(|| root.clone())
        };
        let roots: Vec<_> = self.trees.iter_mut().filter_map(settle).collect();
        roots.iter().flat_map(|root| self.within(root)).map(|(uri, _)| uri.clone()).collect()
    }

    fn read_all(&mut self, is_due: impl Fn(&Tree) -> bool) -> Vec<Uri> {
        let roots: Vec<_> = self.trees.iter().filter(|(_, tree)| is_due(tree)).map(|(root, _)| root.clone()).collect();
        roots.iter().flat_map(|root| self.read(root)).collect()
    }

    /// Reads a working tree from disk, and gives its open files if anything in it has changed.
    fn read(&mut self, root: &Path) -> Vec<Uri> {
        for Buffer { place, shown, .. } in self.open.values_mut().filter(|buffer| buffer.root() == Some(root)) {
            if let Place::Tree { is_new, .. } = place {
                *is_new = *is_new && !root.join(&shown.text.name).exists();
            }
        }
        let old = self.trees.remove(root);
        let is_new = |buffer: &&Buffer| matches!(buffer.place, Place::Tree { is_new: true, .. });
        let mut tree = Tree::read(root, self.within(root).map(|(_, buffer)| buffer).filter(is_new));
        let due = match (old, &tree.editing) {
            (Some(Tree { editing: Ok(old), edits, .. }), Ok(new)) if edits < MOST_EDITS && old.is_same(new) => {
                (tree.editing, tree.edits) = (Ok(old), edits);
                Vec::new()
            }
            (old, _) => {
                drop(old);
                tree.lay_over(self.within(root).map(|(_, buffer)| buffer));
                self.within(root).map(|(uri, _)| uri.clone()).collect()
            }
        };
        self.trees.insert(root.to_owned(), tree);
        due
    }

    pub fn within<'a>(&'a self, root: &'a Path) -> impl Iterator<Item = (&'a Uri, &'a Buffer)> {
        self.open.iter().filter(move |(_, buffer)| buffer.root() == Some(root))
    }

    /// An open file with its working tree, if that could be read.
    pub fn in_tree(&self, uri: &Uri) -> Option<(&Buffer, &Editing)> {
        let buffer = self.open.get(uri)?;
        Some((buffer, self.trees.get(buffer.root()?)?.editing.as_ref().ok()?))
    }

    /// The findings of an open file, and anything that the user should know of them.
    pub fn check(&self, buffer: &Buffer) -> Result<(Vec<Finding>, Option<String>)> {
        let text = &buffer.shown.text;
        match &buffer.place {
            Place::Nowhere(why) => Ok((Vec::new(), why.clone())),
            Place::Message { git_dir, template, .. } => Ok((verify_message(git_dir, template, text.clone())?, None)),
            Place::Tree { root, is_new, .. } => {
                let tree = self.trees.get(root).context("the working tree could not be read")?;
                let editing = tree.editing.as_ref().map_err(|cause| anyhow::anyhow!("{cause}"))?;
                let is_deleted = !is_new && !editing.has(&text.name) && !root.join(&text.name).exists();
                ensure!(!is_deleted, "{} was deleted, and is not checked until it is saved", text.name);
                ensure!(text.body.len() <= MAX_TEXT_BYTES, "{} is not checked: {}", text.name, Unreadable::TooLarge);
                Ok((editing.findings(text)?, editing.unfinished_merge()))
            }
        }
    }
}

impl Tree {
    fn read<'a>(root: &Path, new: impl Iterator<Item = &'a Buffer>) -> Self {
        let repo = Repo::containing(root).and_then(|repo| repo.with_context(|| outside(root)));
        let git_dir = repo.as_ref().map_or_else(|_| root.join(".git"), |repo| repo.git_dir().to_owned());
        // Taken first, so that what git does meanwhile is noticed.
        let stamp = Stamp::of(&git_dir);
        let editing = repo.and_then(|repo| Editing::open(repo, new.map(|buffer| buffer.shown.text.name.as_str())));
        Self {
            git_dir,
            stamp,
            read_at: Instant::now(),
            editing: editing.map_err(|cause| format!("{cause:#}")),
            edits: 0,
        }
    }

    fn lay_over<'a>(&mut self, buffers: impl Iterator<Item = &'a Buffer>) {
        let mut buffers = Vec::from_iter(buffers);
        buffers.sort_by_key(|buffer| buffer.edited_at);
        for Buffer { shown, .. } in buffers {
            self.apply(|editing| editing.edit(&shown.text.name, &shown.text.body));
        }
    }

    fn apply(&mut self, edit: impl FnOnce(&mut Editing) -> Result<()>) {
        if let Ok(Err(cause)) = self.editing.as_mut().map(edit) {
            self.editing = Err(format!("{cause:#}"));
        }
    }
}
