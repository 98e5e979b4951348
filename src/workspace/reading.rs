//! One page while it is checked.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::peers::Peers;
use super::removal::Removed;
use crate::checks::{Claim, Page, Resolution, Site};
use crate::decide::{self, Signal};
use crate::index::classify::Audience;
use crate::index::{Memo, Moment};

/// A page, with what is worked out once for all its claims.
pub struct Reading<'a> {
    pub page: &'a Page,
    /// Why none of it is checked.
    pub skipped: Option<Signal>,
    /// Whether it is a record whose examples are checked all the same.
    pub is_migration_guide: bool,
    /// What its place in the repository says of it.
    pub standing: OnceLock<Option<Signal>>,
    pub peers: Peers,
    /// A doc may repeat one reference very often.
    pub resolutions: Memo<(String, Site), Resolution>,
    pub removals: Memo<(String, Site, String, usize), Option<Removed>>,
    /// For each side and text, the signals that all its earlier places had.
    pub old_signals: Memo<(usize, String), Vec<Signal>>,
    /// Its text just before each moment of history.
    pub old_texts: Memo<Moment, Option<String>>,
    /// The references that it introduces as examples or as things to create.
    pub examples: OnceLock<FxHashSet<String>>,
}

impl<'a> Reading<'a> {
    pub fn of(workspace: &Workspace, page: &'a Page) -> Self {
        let is_named = workspace.named.binary_search_by(|named| named.as_str().cmp(page.path())).is_ok();
        let is_doc = page.audience != Audience::Asker;
        let skipped = is_doc.then(|| decide::of_document(&page.document, &workspace.settings.docs, is_named)).flatten();
        let (standing, peers, resolutions, removals, old_signals, old_texts, examples) = Default::default();
        let is_migration_guide =
            skipped == Some(Signal::Record) && decide::is_migration_guide(page.path(), &workspace.settings.docs);
        Self {
            page,
            skipped,
            is_migration_guide,
            standing,
            peers,
            resolutions,
            removals,
            old_signals,
            old_texts,
            examples,
        }
    }

    /// Whether a claim is passed over for the kind of doc that it is in.
    pub fn skips(&self, claim: &Claim) -> bool {
        let is_example = claim.site == Site::Fence && matches!(claim.kind, "symbol" | "argument" | "module");
        self.skipped.is_some() && !(self.is_migration_guide && is_example)
    }

    pub fn text(&self, claim: &Claim) -> &'a str {
        self.page.document.slice(&claim.span)
    }
}
