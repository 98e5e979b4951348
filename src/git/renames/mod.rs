//! Pairs deleted files with added ones: what `git diff -M` pairs, then files that moved and were also re-indented or
//! largely rewritten. A blob that this clone lacks can still pair by id.

mod fingerprint;
mod similar;

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use self::fingerprint::{Fingerprint, Fingerprints};
use self::similar::Candidate;
use super::change::{FileChange, Version};
use super::repo::Repo;
use crate::text::path::file_name;

/// As in git: half of the larger file must be shared.
const MIN_SIMILARITY: u64 = 50;
/// A file that keeps its name has a second sign of being the same file.
const MIN_SIMILARITY_WITH_SAME_NAME: u64 = 30;

/// Every version comes back once: in a rename, or as a plain deletion or addition.
pub fn pair_renames(repo: &Repo, deleted: Vec<Version>, added: Vec<Version>) -> Vec<FileChange> {
    let sides = [deleted, added].map(|side| side.into_iter().map(Some).collect());
    let mut files = Pairing { sides, renames: Vec::new() };
    files.pair_identical();
    if files.is_open() {
        files.pair_edited(repo);
    }
    let Pairing { sides: [deleted, added], renames: mut changes } = files;
    changes.extend(deleted.into_iter().flatten().map(|old| FileChange { old: Some(old), new: None }));
    changes.extend(added.into_iter().flatten().map(|new| FileChange { old: None, new: Some(new) }));
    changes
}

const OLD: usize = 0;
const NEW: usize = 1;

struct Pairing {
    /// The deleted files and the added ones. One that is paired leaves a gap, so that positions hold.
    sides: [Vec<Option<Version>>; 2],
    renames: Vec<FileChange>,
}

impl Pairing {
    fn unpaired(&self, side: usize) -> impl Iterator<Item = (usize, &Version)> {
        self.sides[side].iter().enumerate().filter_map(|(position, version)| Some((position, version.as_ref()?)))
    }

    fn is_open(&self) -> bool {
        [OLD, NEW].into_iter().all(|side| self.unpaired(side).next().is_some())
    }

    fn pair(&mut self, pairs: Vec<(usize, usize)>) {
        for (old, new) in pairs {
            self.renames.push(FileChange { old: self.sides[OLD][old].take(), new: self.sides[NEW][new].take() });
        }
    }

    /// Among copies, those whose paths end alike for longest pair first, and the rest in order.
    fn pair_identical(&mut self) {
        let added: FxHashSet<_> = self.unpaired(NEW).map(|(_, new)| new.id).collect();
        let moved = self.unpaired(OLD).filter(|(_, old)| added.contains(&old.id));
        let Some(deepest) = moved.map(|(_, old)| old.path.split('/').count()).max() else { return };
        for components in (0..=deepest).rev() {
            let mut copies = FxHashMap::<_, VecDeque<usize>>::default();
            for (position, new) in self.unpaired(NEW) {
                let Some(ending) = ending(&new.path, components) else { continue };
                copies.entry((new.id, new.kind as u8, ending)).or_default().push_back(position);
            }
            let pairs = self.unpaired(OLD).filter_map(|(position, old)| {
                let copies = copies.get_mut(&(old.id, old.kind as u8, ending(&old.path, components)?))?;
                Some((position, copies.pop_front()?))
            });
            self.pair(pairs.collect());
        }
    }

    fn pair_edited(&mut self, repo: &Repo) {
        let prints = [(OLD, NEW), (NEW, OLD)].map(|(side, other)| {
            let sizes = || self.unpaired(other).filter_map(|(_, version)| fingerprint::size(repo, version));
            let largest_other = std::cell::LazyCell::new(|| sizes().max().unwrap_or(0));
            // A file of more than twice that size cannot share half, and may be too large to read for nothing.
            let is_worth_reading = |size: u64| size * MIN_SIMILARITY <= *largest_other * 100;
            let read = |version| Fingerprints::read(repo, version, is_worth_reading);
            self.sides[side].iter().map(|version| version.as_ref().map(read).unwrap_or_default()).collect()
        });
        self.pair_similar(&prints, MIN_SIMILARITY, |prints, _| prints.chunks.clone());
        self.pair_similar(&prints, MIN_SIMILARITY, |prints, _| prints.lines.clone());
        self.pair_similar(&prints, MIN_SIMILARITY_WITH_SAME_NAME, |prints, path| prints.lines.within(file_name(path)));
    }

    fn pair_similar(
        &mut self,
        prints: &[Vec<Fingerprints>; 2],
        percent: u64,
        measure: fn(&Fingerprints, &str) -> Fingerprint,
    ) {
        if !self.is_open() {
            return;
        }
        let [deleted, added] = [OLD, NEW].map(|side| {
            let files = self.unpaired(side).map(|(position, Version { path, .. })| Candidate {
                position,
                path,
                print: measure(&prints[side][position], path),
            });
            files.collect()
        });
        self.pair(similar::pairs(deleted, added, percent));
    }
}

/// The last `components` of a path, if it has that many.
fn ending(path: &str, components: usize) -> Option<&str> {
    let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    std::iter::once(path.len()).chain(starts).nth(components).map(|start| &path[start..])
}
