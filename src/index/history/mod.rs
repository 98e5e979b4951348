//! The past of a snapshot: which commits took away a file or a declaration.

mod dropped;
mod log;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use self::dropped::{Dropped, Stretch};
use self::log::{Log, MAX_COMMITS};
use super::names::Names;
use super::{Fact, Index, Memo, Sources};
use crate::git::{Change, FileChange, Kind, ObjectId, Snapshot, Version, pair_renames};
use crate::languages::{self, Declaration};
use crate::text::count;
use crate::text::path::is_within;

/// The position of a commit among the first parents, oldest first. What is not yet committed comes after the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment(usize);

/// Each version that one path has had, oldest first.
struct Timeline {
    path: String,
    versions: Vec<Step>,
}

struct Step {
    order: Moment,
    blob: Option<ObjectId>,
}

impl Timeline {
    fn version(&self, at: usize) -> Option<Version> {
        Some(Version { path: self.path.clone(), id: self.versions[at].blob?, kind: Kind::File })
    }

    /// The change that led to the version at `at`.
    fn change(&self, at: usize) -> (Moment, FileChange) {
        let old = at.checked_sub(1).and_then(|before| self.version(before));
        (self.versions[at].order, FileChange { old, new: self.version(at) })
    }
}

pub struct History {
    sources: Arc<Sources>,
    commits: Vec<ObjectId>,
    /// Sorted by path.
    timelines: Vec<Timeline>,
    /// The timelines of the paths that are gone, and their names.
    removed: (Vec<usize>, Names),
    /// The timelines that start or end at each moment.
    turnover: FxHashMap<Moment, Vec<(usize, usize)>>,
    is_whole: bool,
    dropped: OnceLock<Dropped>,
    renames: Memo<Moment, FxHashMap<String, String>>,
}

impl History {
    pub fn of(index: &Index) -> Self {
        let (snapshot, repo) = (index.snapshot(), &index.sources.repo);
        let head = snapshot.commit.or_else(|| repo.head().ok()?);
        let Log { entries, is_whole } = Log::up_to(repo, head);
        let commits: Vec<_> = entries.iter().map(|entry| entry.commit).collect();
        let edits = entries.into_iter().map(|entry| entry.edits).chain([uncommitted(head, snapshot)]);
        let mut versions = FxHashMap::<String, Vec<Step>>::default();
        for (order, edits) in (0..).map(Moment).zip(edits) {
            edits.into_iter().for_each(|(path, blob)| versions.entry(path).or_default().push(Step { order, blob }));
        }
        let mut timelines: Vec<_> = versions.into_iter().map(|(path, versions)| Timeline { path, versions }).collect();
        timelines.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let mut turnover = FxHashMap::<Moment, Vec<_>>::default();
        for (timeline, Timeline { versions, .. }) in timelines.iter().enumerate() {
            let turns = (0..versions.len())
                .filter(|&at| at == 0 || versions[at - 1].blob.is_none() || versions[at].blob.is_none());
            turns.for_each(|at| turnover.entry(versions[at].order).or_default().push((timeline, at)));
        }
        let is_removed = |&at: &usize| timelines[at].versions.last().is_some_and(|last| last.blob.is_none());
        let removed: Vec<_> = (0..timelines.len()).filter(is_removed).collect();
        let names = Names::of(removed.iter().map(|&at| timelines[at].path.as_str()));
        let (sources, dropped, renames) = (Arc::clone(&index.sources), OnceLock::new(), Memo::default());
        Self { sources, commits, timelines, removed: (removed, names), turnover, is_whole, dropped, renames }
    }

    /// Readies the search for lost names, on every core.
    pub fn prepare(&self) {
        self.dropped();
    }

    fn dropped(&self) -> &Dropped {
        self.dropped.get_or_init(|| Dropped::of(&self.sources.repo, &self.timelines))
    }

    /// The changes that took a fact away, by commit, latest first.
    pub fn losses(&self, fact: Fact) -> Vec<(Moment, Vec<FileChange>)> {
        let changes: Vec<_> = match fact {
            Fact::Name(name) | Fact::Task(name) => {
                self.dropped().stretches(name).filter_map(|stretch| self.loss(stretch, name)).collect()
            }
            Fact::File(name) => {
                self.removals(name).map(|timeline| timeline.change(timeline.versions.len() - 1)).collect()
            }
            _ => Vec::new(),
        };
        let mut by_moment = BTreeMap::<_, Vec<_>>::new();
        changes.into_iter().for_each(|(moment, change)| by_moment.entry(Reverse(moment)).or_default().push(change));
        by_moment.into_iter().map(|(Reverse(moment), changes)| (moment, changes)).collect()
    }

    /// The removed files of this name, and those in a folder of this name.
    fn removals(&self, name: &str) -> impl Iterator<Item = &Timeline> {
        let (removed, names) = &self.removed;
        names.find(name).flat_map(move |(first, length)| {
            let place = &self.timelines[removed[first]].path[..length];
            removed[first..]
                .iter()
                .map(|&at| &self.timelines[at])
                .take_while(move |timeline| is_within(&timeline.path, place))
        })
    }

    /// The one edit of a stretch at which its file stopped declaring `name`, if it ever did declare it.
    fn loss(&self, stretch: Stretch, name: &str) -> Option<(Moment, FileChange)> {
        let timeline = &self.timelines[stretch.timeline];
        let facts =
            |at: usize| timeline.version(at).map(|version| self.sources.facts(version.file())).unwrap_or_default();
        // A version that lacks the word is not worth parsing.
        let facts_if_named = |at: usize, name: &str| {
            let source = timeline.version(at).and_then(|version| self.sources.repo.source(version.id).ok());
            source.is_some_and(|source| source.contains(name)).then(|| facts(at))
        };
        let first = facts(stretch.from);
        let is_declared = |found: &&Declaration| {
            !matches!(found.kind, languages::Kind::Import | languages::Kind::Base | languages::Kind::Constructor)
        };
        let lost = first
            .named(name)
            .iter()
            .filter(is_declared)
            .filter(|found| facts_if_named(stretch.to, &found.name).is_none_or(|last| !last.has(found)))
            .min_by_key(|found| found.name != name)?;
        let between: Vec<usize> = (stretch.from + 1..stretch.to).collect();
        let holds = |&at: &usize| {
            let is_it = |found: &Declaration| (&found.name, found.kind) == (&lost.name, lost.kind);
            facts_if_named(at, &lost.name).is_some_and(|facts| facts.named(name).iter().any(is_it))
        };
        Some(timeline.change(stretch.from + 1 + between.partition_point(holds)))
    }

    /// For each commit before `moment`, from the latest, whether it deleted a file at or below `path`.
    pub fn deletions_before(&self, path: &str, moment: Moment) -> impl Iterator<Item = bool> {
        let is_deletion = move |&(timeline, at): &(usize, usize)| {
            self.timelines[timeline].versions[at].blob.is_none() && is_within(&self.timelines[timeline].path, path)
        };
        (0..moment.0).rev().map(move |at| self.turnover.get(&Moment(at)).into_iter().flatten().any(is_deletion))
    }

    /// The commit at a moment, unless that is what is not yet committed.
    pub fn commit(&self, moment: Moment) -> Option<ObjectId> {
        self.commits.get(moment.0).copied()
    }

    /// How many days lie between a moment and the last commit.
    pub fn days_since(&self, moment: Moment) -> Option<i64> {
        let time = |commit| self.sources.repo.commit(commit).ok().map(|read| read.time);
        Some((time(*self.commits.last()?)? - time(self.commit(moment)?)?) / (24 * 60 * 60))
    }

    /// Where the file is now that left `path` at `moment`, through any later moves.
    pub fn moved(&self, path: &str, mut moment: Moment) -> Option<String> {
        let mut path = path.to_owned();
        loop {
            path = self.renames_at(moment).get(&path)?.clone();
            match self.timeline(&path)?.versions.last().filter(|last| last.blob.is_none()) {
                Some(removal) if removal.order > moment => moment = removal.order,
                _ => return Some(path),
            }
        }
    }

    /// The text that the file now at `path` had just before `moment`, through any moves since.
    pub fn text_before(&self, path: &str, moment: Moment) -> Option<String> {
        let (mut path, mut until) = (path.to_owned(), Moment(usize::MAX));
        loop {
            let versions = &self.timeline(&path)?.versions;
            let step = &versions[versions.partition_point(|step| step.order < moment).saturating_sub(1)];
            if step.order <= moment {
                return self.sources.repo.text(step.blob?).ok();
            }
            until = Some(step.order).filter(|&arrival| arrival < until)?;
            path = self.renames_at(until).iter().find(|(_, new)| **new == path)?.0.clone();
        }
    }

    /// What this clone cannot tell, or was not read.
    pub fn limits(&self) -> Vec<String> {
        let mut limits = Vec::new();
        let read = count(self.commits.len(), "commit");
        if self.commits.len() == MAX_COMMITS {
            limits.push(format!("only the last {read} were read, so older removals are unknown"));
        } else if self.sources.repo.is_shallow() {
            limits.push(format!(
                "this clone is shallow ({read}), so older removals are unknown; `git fetch --unshallow` brings them"
            ));
        } else if !self.is_whole {
            limits.push("part of the history is not in this clone, so some removals are unknown".to_owned());
        }
        if let Some(Dropped { interval, unread, .. }) = self.dropped.get() {
            let sampled = format!(
                "one in {interval} of the sources' earlier versions was read, so a name that lived briefly is unknown"
            );
            limits.extend((*interval > 1).then_some(sampled));
            let versions = count(*unread, "earlier file version");
            limits.extend(
                (*unread > 0).then(|| format!("this clone lacks {versions}, so some removed names are unknown")),
            );
        }
        limits
    }

    fn timeline(&self, path: &str) -> Option<&Timeline> {
        self.timelines.binary_search_by(|timeline| timeline.path.as_str().cmp(path)).ok().map(|at| &self.timelines[at])
    }

    fn renames_at(&self, moment: Moment) -> Arc<FxHashMap<String, String>> {
        self.renames.get(moment, || {
            let (mut deleted, mut added) = (Vec::new(), Vec::new());
            for &(timeline, at) in self.turnover.get(&moment).into_iter().flatten() {
                let (_, change) = self.timelines[timeline].change(at);
                deleted.extend(change.old);
                added.extend(change.new);
            }
            let pairs = pair_renames(&self.sources.repo, deleted, added).into_iter();
            pairs.filter_map(|pair| Some((pair.old?.path, pair.new?.path))).collect()
        })
    }
}

fn uncommitted(head: Option<ObjectId>, snapshot: &Arc<Snapshot>) -> Vec<(String, Option<ObjectId>)> {
    let change = snapshot.commit.is_none().then(|| Change::between(head, Arc::clone(snapshot)).ok()).flatten();
    let mut edits = Vec::new();
    for file in change.iter().flat_map(|change| &change.files) {
        edits.extend(file.vacated().map(|path| (path.to_owned(), None)));
        edits.extend(file.new.iter().map(|new| (new.path.clone(), Some(new.id))));
    }
    edits
}
