//! The past of a snapshot: which commit removed a file or a word, and what took its place.

mod dropped;
mod log;

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use self::dropped::{Dropped, Stretch, key_of_flag};
use self::log::{Log, MAX_COMMITS};
use super::{Memo, Removal, Removals, uses};
use crate::git::{Change, FileChange, Kind, ObjectId, Repo, Snapshot, Version, pair_renames};
use crate::languages::lexer::Context;
use crate::text::count;
use crate::text::word::Key;

/// The latest drops of a word are enough to tell what it was.
const MAX_DROPS: usize = 4;

/// An edit, its commit, and that commit's order.
type Drop = (FileChange, Option<ObjectId>, usize);

/// Each version that one path has had, oldest first.
struct Timeline {
    path: String,
    versions: Vec<Step>,
}

struct Step {
    /// The position of its commit in [`History::commits`].
    order: usize,
    blob: Option<ObjectId>,
}

pub struct History {
    repo: Arc<Repo>,
    /// Oldest first. What is not yet committed comes after the last.
    commits: Vec<ObjectId>,
    /// Sorted by path.
    timelines: Vec<Timeline>,
    pub removals: Removals,
    is_whole: bool,
    dropped: OnceLock<Dropped>,
    narrowed: Memo<(Stretch, String), Option<Drop>>,
    renames: Memo<usize, FxHashMap<String, String>>,
}

impl History {
    pub fn of(snapshot: &Arc<Snapshot>) -> Self {
        let repo = Arc::clone(&snapshot.repo);
        let head = snapshot.commit.or_else(|| repo.head().ok()?);
        let Log { entries, is_whole } = Log::up_to(&repo, head);
        let commits: Vec<_> = entries.iter().map(|entry| entry.commit).collect();
        let edits = entries.into_iter().map(|entry| entry.edits).chain([uncommitted(head, snapshot)]);
        let mut versions = FxHashMap::<String, Vec<Step>>::default();
        for (order, edits) in edits.enumerate() {
            edits.into_iter().for_each(|(path, blob)| versions.entry(path).or_default().push(Step { order, blob }));
        }
        let mut timelines: Vec<_> = versions.into_iter().map(|(path, versions)| Timeline { path, versions }).collect();
        timelines.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        let removed = timelines.iter().filter_map(|Timeline { path, versions }| {
            let &Step { order, .. } = versions.last().filter(|last| last.blob.is_none())?;
            Some(Removal { path: path.clone(), commit: commits.get(order).copied(), order })
        });
        let removals = Removals::new(removed.collect());
        Self {
            repo,
            commits,
            timelines,
            removals,
            is_whole,
            dropped: OnceLock::new(),
            narrowed: Memo::default(),
            renames: Memo::default(),
        }
    }

    /// Readies [`Self::drops`]. It spreads over threads, so it is asked for before the work that does.
    pub fn learn_words(&self) {
        self.dropped.get_or_init(|| Dropped::of(&self.repo, &self.timelines));
    }

    /// The latest edits that took `word` out of a wanted file, each with its commit and that commit's order.
    pub fn drops(&self, word: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Drop> {
        let Some(dropped) = self.dropped.get() else { return Vec::new() };
        let key = if self.dropped_flag(word) { key_of_flag(word) } else { Key::of(word) };
        let mut stretches: Vec<_> =
            dropped.stretches(key).filter(|stretch| is_wanted(&self.timelines[stretch.timeline].path)).collect();
        stretches.sort_by_key(|stretch| Reverse(self.timelines[stretch.timeline].versions[stretch.to].order));
        let narrow =
            |stretch| Option::clone(&self.narrowed.get((stretch, word.to_owned()), || self.narrow(stretch, word)));
        stretches.into_iter().take(MAX_DROPS).filter_map(narrow).collect()
    }

    /// Whether a file ever dropped this flag, dashes and all.
    pub fn dropped_flag(&self, flag: &str) -> bool {
        flag.starts_with("--")
            && self.dropped.get().is_some_and(|dropped| dropped.stretches(key_of_flag(flag)).next().is_some())
    }

    /// The path to which the commit at `order` moved a file.
    pub fn renamed(&self, path: &str, order: usize) -> Option<String> {
        self.renames.get(order, || self.renames_at(order)).get(path).cloned()
    }

    /// The blob that was at `path` just before the commit at `order`, or if the path is younger, its first.
    pub fn blob_before(&self, path: &str, order: usize) -> Option<(ObjectId, usize)> {
        let versions = self.versions(path)?;
        let step = &versions[versions.partition_point(|step| step.order < order).saturating_sub(1)];
        Some((step.blob?, step.order))
    }

    /// How many days lie between a commit and the last one.
    pub fn days_since(&self, commit: ObjectId) -> Option<i64> {
        let time = |commit| self.repo.commit(commit).ok().map(|read| read.time);
        Some((time(*self.commits.last()?)? - time(commit)?) / (24 * 60 * 60))
    }

    /// The path from which the commit at `order` moved a file.
    pub fn renamed_from(&self, path: &str, order: usize) -> Option<String> {
        let renames = self.renames.get(order, || self.renames_at(order));
        renames.iter().find(|(_, new)| *new == path).map(|(old, _)| old.clone())
    }

    /// What this clone cannot tell.
    pub fn limits(&self) -> Vec<String> {
        let mut limits = Vec::new();
        let read = count(self.commits.len(), "commit");
        if self.commits.len() == MAX_COMMITS {
            limits.push(format!("only the last {read} were read, so older removals are unknown"));
        } else if self.repo.is_shallow() {
            limits.push(format!(
                "this clone is shallow ({read}), so older removals are unknown; `git fetch --unshallow` brings them"
            ));
        } else if !self.is_whole {
            limits.push("part of the history is not in this clone, so some removals are unknown".to_owned());
        }
        // A few blobs that were left out for their size are not worth a line on every run.
        if let Some(dropped) = self.dropped.get().filter(|dropped| dropped.unread * 20 > dropped.total()) {
            let versions = count(dropped.unread, "earlier file version");
            limits.push(format!("this clone is partial and lacks {versions}, so some removed names are unknown"));
        }
        limits
    }

    fn versions(&self, path: &str) -> Option<&[Step]> {
        let found = self.timelines.binary_search_by(|timeline| timeline.path.as_str().cmp(path)).ok()?;
        Some(&self.timelines[found].versions)
    }

    /// The one edit of a stretch at which the word went.
    fn narrow(&self, stretch: Stretch, word: &str) -> Option<Drop> {
        let Timeline { path, versions } = &self.timelines[stretch.timeline];
        let source = |step: &Step| step.blob.and_then(|blob| self.repo.text(blob).ok()).unwrap_or_default();
        let first = source(&versions[stretch.from]);
        let mut spelling = None;
        uses::each(path, &first, |found, _| {
            let is_alike = found.text == word || spelling.is_none() && Key::of(found.text) == Key::of(word);
            if is_alike && found.context != Context::Comment {
                spelling = Some(found.text);
            }
        });
        let spelling = spelling?;
        let holds = |step: &Step| {
            let (source, mut holds) = (source(step), false);
            if source.contains(spelling) {
                uses::each(path, &source, |found, _| {
                    holds |= found.text == spelling && found.context != Context::Comment
                });
            }
            holds
        };
        let at = stretch.from + 1 + versions[stretch.from + 1..stretch.to].partition_point(holds);
        let version = |step: &Step| Some(Version { path: path.clone(), id: step.blob?, kind: Kind::File });
        let order = versions[at].order;
        Some((
            FileChange { old: version(&versions[at - 1]), new: version(&versions[at]) },
            self.commits.get(order).copied(),
            order,
        ))
    }

    fn renames_at(&self, order: usize) -> FxHashMap<String, String> {
        let (mut deleted, mut added) = (Vec::new(), Vec::new());
        for Timeline { path, versions } in &self.timelines {
            let Ok(at) = versions.binary_search_by_key(&order, |step| step.order) else { continue };
            let version = |id| Version { path: path.clone(), id, kind: Kind::File };
            match (at.checked_sub(1).and_then(|before| versions[before].blob), versions[at].blob) {
                (Some(old), None) => deleted.push(version(old)),
                (None, Some(new)) => added.push(version(new)),
                _ => {}
            }
        }
        pair_renames(&self.repo, deleted, added)
            .into_iter()
            .filter_map(|pair| Some((pair.old?.path, pair.new?.path)))
            .collect()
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
