//! The cards of a snapshot.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::cache::{self, Cache, Record};
use super::card::{Card, Review};
use super::check::watch::Watchables;
use super::formats::{Broken, Format, INVALID, Place, is_card};
use super::review::is_sealed_verbatim;
use super::touched::Touched;
use super::{censor, links};
use crate::git::{Change, File, FileChange, Kind, Repo, Snapshot, Unreadable};
use crate::index::sensitivity;
use crate::model::finding::Finding;
use crate::model::parallel;
use crate::model::settings::cards::{CardSettings, Sensitivity};
use crate::text::path;
use crate::text::{Text, decode_verbatim};

/// With fewer files than this, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 64;

pub struct Cards {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) settings: CardSettings,
    /// Sorted by path.
    pub(super) cards: Vec<Card>,
    pub(super) broken: Vec<Broken>,
    pub(super) watched: Watchables,
    committed: OnceLock<Option<Arc<Snapshot>>>,
}

/// What one file turned out to be.
pub(super) type Reading = Result<Option<Card>, Box<Broken>>;

/// How much of a snapshot's cards a caller needs.
enum Need<'a> {
    All,
    /// All, with their remarks, and the rule files in these files and folders too.
    Lint(&'a [String]),
    /// At least those whose reach holds one of these paths.
    Reaching(FxHashSet<&'a str>),
    /// At least the confidential ones.
    Confidential,
}

impl Cards {
    /// A broken card does not stop the others from loading.
    pub fn load(snapshot: &Arc<Snapshot>, settings: &CardSettings) -> Self {
        Self::gather(snapshot, settings, &Need::All)
    }

    pub fn none(snapshot: &Arc<Snapshot>, settings: &CardSettings) -> Self {
        let (cards, broken, watched, committed) = Default::default();
        Self { snapshot: Arc::clone(snapshot), settings: settings.clone(), cards, broken, watched, committed }
    }

    /// Also reads the rule files in the `named` files and folders, though no tool would look there.
    pub fn load_to_lint(snapshot: &Arc<Snapshot>, settings: &CardSettings, named: &[String]) -> Self {
        Self::gather(snapshot, settings, &Need::Lint(named))
    }

    /// The broken cards, and at least those that `change` bears on. Where it edits one, that is all of them.
    pub fn load_for(change: &Change, snapshot: &Arc<Snapshot>, settings: &CardSettings) -> Self {
        let versions = || change.files.iter().flat_map(FileChange::versions);
        if versions().any(|version| is_card(&version.path)) {
            return Self::load(snapshot, settings);
        }
        let paths = versions().flat_map(|version| path::with_ancestors(&version.path));
        Self::gather(snapshot, settings, &Need::Reaching(paths.collect()))
    }

    pub(super) fn load_confidential(snapshot: &Arc<Snapshot>, settings: &CardSettings) -> Self {
        Self::gather(snapshot, settings, &Need::Confidential)
    }

    /// The repository's last commit, if it has one.
    pub(super) fn committed(&self) -> Option<&Arc<Snapshot>> {
        let repo = &self.snapshot.repo;
        self.committed.get_or_init(|| Snapshot::of_commit(repo, repo.head().ok()??).ok().map(Arc::new)).as_ref()
    }

    fn gather(snapshot: &Arc<Snapshot>, settings: &CardSettings, need: &Need) -> Self {
        let named = if let Need::Lint(named) = need { *named } else { &[] };
        let (mut files, mut symlinks) = (Vec::new(), Vec::new());
        for file in snapshot.files() {
            let is_named = named.iter().any(|named| path::is_within(file.path, named));
            match file.kind {
                Kind::File if is_named => files.extend(Place::of_named(file.path).map(|place| (place, file))),
                Kind::File => files.extend(Place::of(file.path).map(|place| (place, file))),
                Kind::Symlink => symlinks.push(file.path),
                Kind::Submodule => {}
            }
        }
        let linked = links::behind(snapshot, &symlinks);
        files.extend(linked.iter().filter_map(|(path, file)| Some((Place::of(path)?, *file))));
        let is_excluded = |path| settings.exclude.iter().any(|pattern| pattern.matches(path));
        files.retain(|(place, _)| place.format == Format::Card || !is_excluded(place.path));

        // Names for one file are merged, so all of them must be there.
        let aliased: FxHashSet<&str> = linked.iter().map(|(_, file)| file.path).collect();
        let readings = match need {
            Need::Lint(_) => read_all(&snapshot.repo, &files),
            Need::All => recall(&snapshot.repo, &files, |_, _| true),
            Need::Confidential => {
                recall(&snapshot.repo, &files, |_, record| record.sensitivity >= settings.sensitivity_floor)
            }
            Need::Reaching(paths) => {
                let rule_files = files.iter().filter(|(place, _)| place.format != Format::Card);
                let of_rules: FxHashSet<&str> =
                    rule_files.flat_map(|(_, file)| path::with_ancestors(file.path)).collect();
                recall(&snapshot.repo, &files, |path, record| {
                    let is_near = paths.contains(path) || record.reach().any(|path| paths.contains(path));
                    let is_confidential = record.sensitivity >= settings.sensitivity_floor;
                    is_near
                        || aliased.contains(path)
                        // It may forbid a line of a rule file.
                        || is_confidential && record.reach().any(|path| of_rules.contains(path))
                        // A watched file that has moved may be any of the change's.
                        || record.watched().any(|path| snapshot.get(path).is_none())
                })
            }
        };
        let (mut cards, mut broken) = (Vec::with_capacity(readings.len()), Vec::new());
        for reading in readings {
            match reading {
                Ok(card) => cards.extend(card),
                Err(fault) => broken.push(*fault),
            }
        }
        let has_expired = |card: &&mut Card| card.expires.is_some_and(|at| at <= jiff::Timestamp::now().as_second());
        cards
            .iter_mut()
            .filter(has_expired)
            .filter(|card| card.is_in_force())
            .for_each(|card| card.review = Review::Lapsed);
        if !matches!(need, Need::Lint(_)) {
            links::apply_overrides(&mut cards);
        }
        if !linked.is_empty() {
            links::merge_aliases(&mut cards);
        }
        links::resolve_imports(&mut cards, snapshot);
        censor::withhold_lines(&mut cards, settings);
        Self { cards, broken, ..Self::none(snapshot, settings) }
    }

    pub fn all(&self) -> &[Card] {
        &self.cards
    }

    /// A card's scope in words. That of a confidential card may tell of its subject, so it is withheld.
    pub fn scope_of(&self, card: &Card) -> String {
        if card.is_confidential(&self.settings) { "withheld".to_owned() } else { card.scope.to_string() }
    }

    /// The fault of each file that could not be read as a card.
    pub fn faults(&self) -> impl Iterator<Item = Finding> {
        self.broken.iter().map(|broken| broken.shown(&self.settings))
    }

    /// The positions in [`Self::all`] of the cards in force whose scope holds a path on either side of the change.
    pub fn applying(&self, change: &Change) -> Vec<usize> {
        let touched = Touched::by(change);
        (0..self.cards.len()).filter(|&at| self.cards[at].is_in_force() && touched.calls_up(&self.cards[at])).collect()
    }

    /// The files whose text must not be shown.
    pub fn confidential_paths(&self) -> impl Iterator<Item = &str> {
        let cards = self.cards.iter().filter(|card| card.is_confidential(&self.settings));
        let broken = self.broken.iter().filter(|broken| broken.is_confidential(&self.settings));
        cards.map(|card| card.path.as_str()).chain(broken.map(|broken| broken.finding.path.as_str()))
    }

    /// A card's whole file, for pointing into it.
    pub(super) fn text_of(&self, card: &Card) -> Text {
        let text = self.snapshot.get(&card.path).and_then(|file| self.snapshot.text(file).ok());
        text.unwrap_or_else(|| Text::new(&card.path, ""))
    }
}

/// The readings of `files`, in their order, less those in the cache that are not `wanted`.
fn recall(repo: &Repo, files: &[(Place, File)], wanted: impl Fn(&str, &Record) -> bool) -> Vec<Reading> {
    let bytes = if files.is_empty() { Vec::new() } else { Cache::read(repo) };
    let cache = Cache::decode(&bytes);
    let (mut used, mut missed, mut slots) = (Vec::with_capacity(files.len()), Vec::new(), Vec::new());
    for &(place, file) in files {
        let record = cache.get(place.path, file.id);
        if record.is_some_and(|record| !wanted(file.path, record)) {
            used.extend(record);
        // A link may have come to name another file with the same contents.
        } else if let Some(card) =
            record.and_then(Record::card).filter(|card| card.iter().all(|card| card.path == file.path))
        {
            used.extend(record);
            slots.push(Some(Ok(card)));
        } else {
            missed.push((place, file));
            slots.push(None);
        }
    }
    let afresh = read_all(repo, &missed);
    // A fault may pass, as when a partial clone gets the blob, so none is kept.
    let sound = missed
        .iter()
        .zip(&afresh)
        .filter_map(|((place, file), reading)| Some((place.path, file.id, reading.as_ref().ok()?.as_ref())));
    cache::renew(repo, &used, sound);
    let mut afresh = afresh.into_iter();
    slots.into_iter().filter_map(|slot| slot.or_else(|| afresh.next())).collect()
}

fn read_all(repo: &Repo, files: &[(Place, File)]) -> Vec<Reading> {
    if !files.is_empty() {
        repo.fetch_absent(files.iter().map(|(_, file)| file.id));
    }
    let read = |&(place, file): &(Place, File)| read(repo, place, file);
    parallel::map(files, PARALLEL_FROM, read)
}

pub(super) fn read(repo: &Repo, place: Place, file: File) -> Reading {
    match repo.bytes(file.id).map(|bytes| decode_verbatim(&bytes)) {
        Ok(body) => {
            let mut card = place.read(&Text::new(file.path, &body))?;
            let lapsed = card.as_mut().filter(|card| card.is_native() && card.review == Review::Lapsed);
            if let Some(card) = lapsed.filter(|_| is_sealed_verbatim(&body)) {
                card.review = Review::Sealed;
            }
            Ok(card)
        }
        Err(Unreadable::Binary | Unreadable::TooLarge) if place.format == Format::SkillCard => Ok(None),
        Err(cause) => Err(Box::new(Broken {
            finding: Finding::new(&INVALID, file.path, format!("the card cannot be read: {cause}")),
            reviewed: place.format == Format::Card,
            sensitivity: Sensitivity::Restricted,
        })),
    }
}

/// Whether `text` is a card that must not be shown. Under a name that tells nothing, its own words do.
pub fn is_sensitive(text: &Text, settings: &CardSettings) -> bool {
    let says_so = || sensitivity::of(text) >= settings.sensitivity_floor.max(Sensitivity::Internal);
    Place::of_named(&text.name).map_or_else(says_so, |place| is_confidential(&place.read(text), settings))
}

/// Both paths of each changed file that is a confidential card before the change or after it.
pub fn confidential_paths_in(change: &Change, settings: &CardSettings) -> BTreeSet<String> {
    let hides = |file: File| {
        Place::of_named(file.path).is_some_and(|place| is_confidential(&read(&change.head.repo, place, file), settings))
    };
    let files = change.files.iter().filter(|file| file.versions().any(|version| hides(version.file())));
    files.flat_map(|file| file.versions()).map(|version| version.path.clone()).collect()
}

fn is_confidential(reading: &Reading, settings: &CardSettings) -> bool {
    match reading {
        Ok(card) => card.as_ref().is_some_and(|card| card.is_confidential(settings)),
        Err(broken) => broken.is_confidential(settings),
    }
}
