//! A change against one of its parents: what it takes away, and what the docs said before it.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::docs::{has_read_comments, has_read_navigation, is_doc};
use crate::checks::{Claim, Page};
use crate::decide::{self, Signal};
use crate::git::{Change, Kind};
use crate::index::{Earlier, Index, Losses};
use crate::model::settings::{CONFIG_PATH, Settings};

pub struct Side {
    whole: Arc<Change>,
    /// Which of the merged commits this is against, if not the first parent.
    merged: Option<usize>,
    pub losses: Losses,
    /// The settings before the change, where it alters them.
    pub settings: Option<Settings>,
    earlier: OnceLock<Earlier>,
    old_docs: OnceLock<OldDocs>,
}

/// The changed docs as they were.
#[derive(Default)]
struct OldDocs {
    /// Each with its path now, and why it was skipped, if it was.
    pages: Vec<(Page, String, Option<Signal>)>,
    /// The page and the claim of each text, by the path of its doc now. Under `""` is its first place in any doc.
    claims: FxHashMap<String, FxHashMap<String, Vec<(usize, usize)>>>,
}

/// Where a claim was made before the change.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub page: &'a Page,
    pub claim: &'a Claim,
    /// False where the same words stood in another doc, from which they may have been moved.
    pub is_same_doc: bool,
    pub skipped: Option<Signal>,
}

impl Side {
    /// One for each parent.
    pub fn all(whole: &Arc<Change>, index: &Index) -> Vec<Self> {
        let side = |merged: Option<usize>| {
            let change = merged.map_or(&**whole, |position| &whole.merged[position]);
            let settings = change.file(CONFIG_PATH).map(|config| {
                let body = config.old.as_ref().and_then(|old| change.head.repo.text(old.id).ok());
                body.and_then(|body| Settings::parse(&body).ok()).unwrap_or_default()
            });
            let (earlier, old_docs) = Default::default();
            Self { whole: Arc::clone(whole), merged, losses: Losses::of(change, index), settings, earlier, old_docs }
        };
        std::iter::once(None).chain((0..whole.merged.len()).map(Some)).map(side).collect()
    }

    pub fn change(&self) -> &Change {
        self.merged.map_or(&self.whole, |position| &self.whole.merged[position])
    }

    pub fn confirm_losses(&mut self, index: &Index, is_cited: impl Fn(u32) -> bool) {
        let change = self.merged.map_or(&*self.whole, |position| &self.whole.merged[position]);
        self.losses.confirm(change, index, is_cited);
    }

    pub fn earlier(&self, index: &Index) -> &Earlier {
        self.earlier.get_or_init(|| Earlier::of_change(index, self.change()))
    }

    /// Whether the file now at `path` was a doc that was read, as far as its path then tells.
    pub fn was_doc(&self, path: &str, settings: &Settings) -> bool {
        let then = self.change().file(path).map_or(Some(path), |file| file.old.as_ref().map(|old| old.path.as_str()));
        then.is_some_and(|then| is_doc(then, &self.settings.as_ref().unwrap_or(settings).docs))
    }

    /// Each place where the base made a claim that a changed doc makes now. If the doc's own earlier version has none,
    /// any other changed doc will do, since text moves between docs.
    pub fn origins<'a>(
        &'a self,
        doc: &'a str,
        text: &str,
        settings: &Settings,
    ) -> impl Iterator<Item = Origin<'a>> + use<'a> {
        let old = self.old_docs.get_or_init(|| OldDocs::of(self.change(), self.settings.as_ref().unwrap_or(settings)));
        let find = |doc: &str| old.claims.get(doc)?.get(text);
        let origin = move |&(page, claim): &(usize, usize)| {
            let (page, now, skipped) = &old.pages[page];
            Origin { page, claim: &page.claims[claim], is_same_doc: now == doc, skipped: *skipped }
        };
        find(doc).or_else(|| find("")).into_iter().flatten().map(origin)
    }
}

impl OldDocs {
    fn of(change: &Change, settings: &Settings) -> Self {
        let mut old = Self::default();
        for file in &change.files {
            let Some(version) = file.old.as_ref().filter(|version| version.kind == Kind::File) else { continue };
            // What a change newly takes for a doc is old, unless it was a record.
            let is_now_a_doc = || {
                is_doc(file.path(), &settings.docs) && decide::of_path(&version.path, &settings.docs, true).is_none()
            };
            let is_read = is_doc(&version.path, &settings.docs)
                || file.vacated().is_some() && is_now_a_doc()
                || decide::is_migration_guide(&version.path, &settings.docs)
                || has_read_navigation(&version.path, &settings.docs)
                || has_read_comments(&version.path, &settings.docs);
            let Some(Ok(text)) = is_read.then(|| change.head.text(version.file())) else { continue };
            let page = Page::of_file(text);
            let skipped = decide::of_document(&page.document, &settings.docs, false);
            for (position, claim) in page.claims.iter().enumerate() {
                let (text, place) = (page.document.slice(&claim.span), (old.pages.len(), position));
                let own = old.claims.entry(file.path().to_owned()).or_default().entry(text.to_owned()).or_default();
                own.push(place);
                // A comment's fault was a warning, and is no excuse for the same one in a doc.
                if own.len() == 1 && skipped != Some(Signal::Record) && !page.document.is_source {
                    old.claims.entry(String::new()).or_default().entry(text.to_owned()).or_insert_with(|| vec![place]);
                }
            }
            old.pages.push((page, file.path().to_owned(), skipped));
        }
        old
    }
}
