//! Pairs deleted files with added ones. A blob that this clone lacks can still pair by id.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::change::{FileChange, Version};
use super::repo::Repo;
use super::snapshot::Kind;
use crate::text::path::file_name;

/// As in git: half of the larger file must be shared.
const MIN_SIMILARITY: usize = 50;
/// A file that keeps its name has a second sign of being the same file.
const MIN_SIMILARITY_OF_NAMESAKES: usize = 30;
/// A line in more added files than this, such as a licence header, tells nothing and would cost quadratic time.
const MAX_HOLDERS: usize = 32;

/// Every version comes back once: in a rename, or as a plain deletion or addition.
pub fn pair_renames(repo: &Repo, deleted: Vec<Version>, added: Vec<Version>) -> Vec<FileChange> {
    let mut deleted: Vec<_> = deleted.into_iter().map(Some).collect();
    let mut added: Vec<_> = added.into_iter().map(Some).collect();
    let mut changes = Vec::new();
    for find in [identical, similar] {
        if deleted.iter().all(Option::is_none) || added.iter().all(Option::is_none) {
            break;
        }
        let mut pairs = find(repo, &deleted, &added);
        pairs.sort_by_key(|pair| (Reverse(pair.similarity), Reverse(pair.shared_ending), pair.old, pair.new));
        for pair in pairs {
            if deleted[pair.old].is_some() && added[pair.new].is_some() {
                changes.push(FileChange { old: deleted[pair.old].take(), new: added[pair.new].take() });
            }
        }
    }
    changes.extend(deleted.into_iter().flatten().map(|old| FileChange { old: Some(old), new: None }));
    changes.extend(added.into_iter().flatten().map(|new| FileChange { old: None, new: Some(new) }));
    changes
}

struct Pair {
    old: usize,
    new: usize,
    similarity: usize,
    shared_ending: usize,
}

impl Pair {
    fn new((old, from): (usize, &Version), (new, to): (usize, &Version), similarity: usize) -> Self {
        let shared_ending = from.path.bytes().rev().zip(to.path.bytes().rev()).take_while(|(a, b)| a == b).count();
        Self { old, new, similarity, shared_ending }
    }
}

fn unpaired(versions: &[Option<Version>]) -> impl Iterator<Item = (usize, &Version)> {
    versions.iter().enumerate().filter_map(|(position, version)| Some((position, version.as_ref()?)))
}

fn identical(repo: &Repo, deleted: &[Option<Version>], added: &[Option<Version>]) -> Vec<Pair> {
    let empty = repo.with(|git| git.object_hash().empty_blob());
    let mut by_id = FxHashMap::<_, Vec<_>>::default();
    unpaired(added).for_each(|new| by_id.entry(new.1.id).or_default().push(new));
    let mut pairs = Vec::new();
    // Empty files are all alike, so their likeness says nothing.
    for old in unpaired(deleted).filter(|(_, old)| old.id.0 != empty) {
        let twins = by_id.get(&old.1.id).filter(|twins| twins.len() <= MAX_HOLDERS);
        pairs.extend(twins.into_iter().flatten().map(|&new| Pair::new(old, new, 100)));
    }
    pairs
}

fn similar(repo: &Repo, deleted: &[Option<Version>], added: &[Option<Version>]) -> Vec<Pair> {
    let mut holders = FxHashMap::<u64, Vec<(usize, &Version)>>::default();
    let mut sizes = vec![0; added.len()];
    for new in unpaired(added) {
        for (line, weight) in weighted_lines(repo, new.1) {
            holders.entry(line).or_default().push(new);
            sizes[new.0] += weight;
        }
    }
    let mut pairs = Vec::new();
    for old in unpaired(deleted) {
        let lines = weighted_lines(repo, old.1);
        let mut shared = FxHashMap::<usize, (&Version, usize)>::default();
        for (line, weight) in &lines {
            for &(position, new) in holders.get(line).filter(|all| all.len() <= MAX_HOLDERS).into_iter().flatten() {
                shared.entry(position).or_insert((new, 0)).1 += weight;
            }
        }
        let size: usize = lines.values().sum();
        for (position, (new, weight)) in shared {
            let similarity = 100 * weight / size.max(sizes[position]);
            let namesakes = file_name(&old.1.path) == file_name(&new.path);
            if similarity >= if namesakes { MIN_SIMILARITY_OF_NAMESAKES } else { MIN_SIMILARITY } {
                pairs.push(Pair::new(old, (position, new), similarity));
            }
        }
    }
    pairs
}

/// The hash and length of each distinct line, without its indentation.
fn weighted_lines(repo: &Repo, version: &Version) -> FxHashMap<u64, usize> {
    let text = if version.kind == Kind::File { repo.text(version.id).unwrap_or_default() } else { String::new() };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| (FxBuildHasher.hash_one(line), line.len())).collect()
}
