//! The one door to the checking core: which docs to read, and what becomes of each claim. It needs no pipeline.

mod assess;
mod blame;
mod cause;
mod citations;
mod cited;
mod comments;
mod docs;
mod explain;
mod fault;
mod filter;
mod finding;
mod layout;
mod message_api;
mod peers;
mod reading;
mod release;
mod removal;
mod rewrites;
mod rot;
mod side;
mod standing;
pub mod statements;
mod suppliers;
mod transient;
pub mod waivers;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::Result;

use self::assess::Assessment;
pub use self::cited::{Citation, Cited, Part};
pub use self::docs::{doc_status, is_audited, is_doc, is_unread, why_skipped};
pub use self::explain::{Explained, Explanation, Verdict};
use self::reading::Reading;
use self::release::Release;
use self::rot::Removals;
use self::side::Side;
use crate::checks::{Claim, Page, Reason};
use crate::git::{Change, Snapshot, Version};
use crate::index::{Fact, History, Index, site};
use crate::model::outcome::Outcome;
use crate::model::parallel;
use crate::model::settings::Settings;
use crate::model::verdict::{DocCounts, SkippedDoc};
use crate::text::count;

/// Below this many claims, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 64;

pub struct Workspace {
    index: Index,
    settings: Settings,
    past: Past,
    /// The docs to read, in order.
    docs: Vec<Version>,
    /// Those that their paths rule out.
    skipped: Vec<SkippedDoc>,
    /// The files that the user named, which are docs wherever they lie.
    named: Vec<String>,
    /// The latest tag, once a doc needs it.
    release: OnceLock<Option<Release>>,
    /// Every doc, and which of them cite what.
    citers: OnceLock<(Vec<String>, standing::Citers)>,
}

/// What came before the snapshot under test.
enum Past {
    /// A change, against each of its parents.
    Change(Vec<Side>),
    /// All of history.
    History(Box<Removals>),
    /// An answer has none.
    Unknown,
}

impl Workspace {
    /// For the docs that a change writes or may have broken.
    pub fn of_change(change: &Arc<Change>, settings: &Settings) -> Self {
        let index = Index::of(Arc::clone(&change.head)).withholding(settings.cards.sensitivity_floor);
        let mut sides = Side::all(change, &index);
        let (docs, skipped) = filter::affected(change, &index, &mut sides, settings);
        Self { docs, skipped, ..Self::new(index, settings, Past::Change(sides)) }
    }

    /// For an audit of the docs at and below `paths`, or of all where there are none.
    pub fn of_snapshot(snapshot: &Arc<Snapshot>, paths: &[String], settings: &Settings) -> Result<Self> {
        let workspace = Self::of_history(snapshot, settings);
        let (docs, skipped, named) = docs::at(&workspace.index, paths, &settings.docs)?;
        snapshot.repo.fetch_absent(docs.iter().map(|doc| doc.id));
        Ok(Self { docs, skipped, named, ..workspace })
    }

    /// For an audit of pages that the caller picks.
    pub fn of_history(snapshot: &Arc<Snapshot>, settings: &Settings) -> Self {
        Self::new(Index::of(Arc::clone(snapshot)), settings, Past::History(Box::default()))
    }

    /// For an audit of one doc as it stands in an editor, whatever the snapshot has at its path.
    pub fn of_unsaved(snapshot: &Snapshot, path: &str, text: &str, settings: &Settings) -> Result<Self> {
        Self::of_snapshot(&Arc::new(snapshot.with_texts([(path, text)])?), &[path.to_owned()], settings)
    }

    /// For answers about a snapshot.
    pub fn of_answers(snapshot: Arc<Snapshot>, settings: &Settings) -> Self {
        Self::new(Index::of(snapshot), settings, Past::Unknown)
    }

    fn new(index: Index, settings: &Settings, past: Past) -> Self {
        let (docs, skipped, named, release, citers) = Default::default();
        let index = index.withholding(settings.cards.sensitivity_floor);
        Self { index, settings: settings.clone(), past, docs, skipped, named, release, citers }
    }

    /// Lays an editor's text over one of the snapshot's docs.
    pub fn edit_doc(&mut self, path: &str, text: &str) -> Result<()> {
        // History ends with what is saved, whenever it is first asked.
        self.history();
        self.index.edit_doc(path, text)
    }

    /// The docs and cards to read and [check](Self::check).
    pub fn docs(&self) -> &[Version] {
        &self.docs
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        self.index.snapshot()
    }

    /// Holds the claims of `pages` against the snapshot. A change answers only for those that it wrote or broke.
    pub fn check<'a>(&self, pages: impl IntoIterator<Item = &'a Page>) -> (Outcome, DocCounts) {
        let pages: Vec<_> = pages.into_iter().collect();
        let readings = parallel::map(&pages, 16, |page| Reading::of(self, page));
        let claims = readings.iter().flat_map(|reading| reading.page.claims.iter().map(move |claim| (reading, claim)));
        let open: Vec<_> = claims.filter(|(reading, claim)| self.is_in_question(reading, claim)).collect();
        let mut outcome = Outcome::default();
        let mut assessments = self.assess_all(&open);
        self.confirm_rewrites(&open, &mut assessments);
        for assessment in assessments {
            match assessment {
                Assessment { is_old: true, .. } => {}
                _ if assessment.is_no_reference() => {}
                Assessment { reasons, .. } if reasons == [Reason::External.described()] => {}
                Assessment { finding: None, target: Some(_), .. } => outcome.counts.grounded += 1,
                Assessment { finding, .. } => outcome.record(finding),
            }
        }
        // A config that does not parse has no claim that would look for its site.
        if pages.iter().any(|page| page.claims.is_empty() && site::is_config(page.path())) {
            self.index.sites();
        }
        outcome.limits = self.limits();
        let skipped =
            readings.iter().filter_map(|reading| Some(SkippedDoc::new(reading.page.path(), reading.skipped?.id())));
        let mut skipped: Vec<_> = skipped.chain(self.skipped.iter().cloned()).collect();
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        let is_doc = |page: &Page| !page.document.is_source || !page.claims.is_empty();
        let checked = readings.iter().filter(|reading| reading.skipped.is_none() && is_doc(reading.page)).count();
        (outcome, DocCounts { checked, skipped })
    }

    fn assess_all(&self, claims: &[(&Reading, &Claim)]) -> Vec<Assessment> {
        let is_parallel = self.prepare(claims.iter().map(|&(_, claim)| claim));
        parallel::map(claims, if is_parallel { PARALLEL_FROM } else { usize::MAX }, |(reading, claim)| {
            self.assess(reading, claim)
        })
    }

    /// Reads the tree and its history once for all the names that the claims depend on, and says whether they may then be
    /// assessed in parallel. Where every word is not yet known, a claim may start a search, which needs the cores itself.
    fn prepare<'a>(&self, claims: impl Iterator<Item = &'a Claim>) -> bool {
        let facts: Vec<_> = claims.flat_map(|claim| claim.reference.depends_on()).collect();
        let names: Vec<_> =
            facts.iter().filter_map(|&fact| if let Fact::Name(name) = fact { Some(name) } else { None }).collect();
        let is_parallel = self.index.prepare(&names);
        // Any fact may need the log of commits, but only a name needs the words that each dropped.
        let history = if facts.is_empty() { None } else { self.history() };
        if let Some(history) = history.filter(|_| !names.is_empty()) {
            history.prepare();
        }
        is_parallel
    }

    fn history(&self) -> Option<&Arc<History>> {
        let Past::History(removals) = &self.past else { return None };
        Some(removals.history.get_or_init(|| Arc::new(History::of(&self.index))))
    }

    fn sides(&self) -> &[Side] {
        if let Past::Change(sides) = &self.past { sides } else { &[] }
    }

    /// Where work was cut short.
    fn limits(&self) -> Vec<String> {
        const NAMED: usize = 3;
        let mut unread = BTreeMap::<_, Vec<_>>::new();
        self.index.sources.unread().into_iter().for_each(|(path, why)| unread.entry(why).or_default().push(path));
        let describe = |(why, paths): (String, Vec<String>)| {
            let more = if paths.len() > NAMED { ", …" } else { "" };
            let named = paths[..paths.len().min(NAMED)].join(", ");
            format!("{} could not be searched ({named}{more}): {why}", count(paths.len(), "source file"))
        };
        let mut limits: Vec<_> = unread.into_iter().map(describe).collect();
        limits.extend(self.index.unread_sites().map(|site| {
            format!(
                "{} could not be read as {}'s config, so its routes and anchors are not all known",
                site.config,
                site.name()
            )
        }));
        if let Some(None) = self.release.get() {
            limits
                .push("no tag was found, so the docs in `docs.released` were checked for their links alone".to_owned());
        }
        if let Past::History(removals) = &self.past {
            limits.extend(removals.history.get().into_iter().flat_map(|history| history.limits()));
        }
        limits
    }
}
