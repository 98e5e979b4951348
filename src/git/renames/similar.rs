//! Finds the files that share enough of their pieces, without comparing every file with every other.
//!
//! With pieces ranked from the rarest, two files that share enough must share one that is early in both. So only
//! early pieces are indexed, and a licence header in every file leads to no comparison. This is the prefix filter of
//! set similarity joins, and it loses no pair.

use std::cmp::{Ordering, Reverse};

use rustc_hash::{FxHashMap, FxHashSet};

use super::fingerprint::{Fingerprint, Piece};

/// Among how many of the likeliest files the best match is chosen. Past them, any match is taken.
const SHORTLIST: usize = 32;

pub struct Candidate<'a> {
    pub position: usize,
    pub path: &'a str,
    pub print: Fingerprint,
}

/// The positions of files that share at least `percent` of the larger one. No two that are left over do.
pub fn pairs(deleted: Vec<Candidate>, added: Vec<Candidate>, percent: u64) -> Vec<(usize, usize)> {
    let ranks = ranks(&deleted, &added);
    let [deleted, added] = [deleted, added].map(|side| {
        let mut side: Vec<_> = side.into_iter().map(|file| Ranked::new(file, &ranks, percent)).collect();
        side.sort_by(|one, other| by_ending(one.path, other.path));
        side
    });
    let mut holders = vec![Vec::new(); ranks.len()];
    for (new, file) in added.iter().enumerate() {
        file.early().for_each(|rank| holders[rank].push(new));
    }

    let mut scored = Vec::new();
    for (old, file) in deleted.iter().enumerate() {
        for new in shortlist(file, &holders, &added) {
            let similarity = file.similarity(&added[new]);
            if similarity >= percent {
                scored.push((Reverse((similarity, shared_ending(file.path, added[new].path))), old, new));
            }
        }
    }
    scored.sort_unstable();
    let (mut partners, mut is_taken) = (vec![None; deleted.len()], vec![false; added.len()]);
    for (_, old, new) in scored {
        if partners[old].is_none() && !is_taken[new] {
            (partners[old], is_taken[new]) = (Some(new), true);
        }
    }

    // Where many files are alike, all on a shortlist may have gone to others.
    for (file, partner) in deleted.iter().zip(&mut partners).rev().filter(|(_, partner)| partner.is_none()) {
        let mut tried = FxHashSet::default();
        *partner = file.early().find_map(|rank| {
            let holders = &mut holders[rank];
            while holders.pop_if(|new| is_taken[*new]).is_some() {}
            let mut free = holders.iter().copied().rev().filter(|&new| !is_taken[new] && tried.insert(new));
            free.find(|&new| file.similarity(&added[new]) >= percent)
        });
        partner.iter().for_each(|&new| is_taken[new] = true);
    }
    deleted.iter().zip(partners).filter_map(|(old, new)| Some((old.position, added[new?].position))).collect()
}

/// The rank of each piece that both sides have, from the rarest.
fn ranks(deleted: &[Candidate], added: &[Candidate]) -> FxHashMap<u64, u64> {
    let mut counts = FxHashMap::<u64, (u64, u64)>::default();
    for piece in deleted.iter().flat_map(|file| &file.print.0) {
        counts.entry(piece.id).or_default().0 += 1;
    }
    for piece in added.iter().flat_map(|file| &file.print.0) {
        counts.entry(piece.id).and_modify(|count| count.1 += 1);
    }
    let shared = counts.into_iter().filter(|(_, (_, new))| *new > 0);
    let mut shared: Vec<_> = shared.map(|(id, (old, new))| (old * new, id)).collect();
    shared.sort_unstable();
    shared.into_iter().map(|(_, id)| id).zip(0..).collect()
}

struct Ranked<'a> {
    position: usize,
    path: &'a str,
    size: u64,
    /// Those that the other side has too, in order, with their ranks for ids.
    pieces: Vec<Piece>,
    /// How many of them are early: the rest are too little for a match.
    early: usize,
}

impl<'a> Ranked<'a> {
    fn new(Candidate { position, path, print }: Candidate<'a>, ranks: &FxHashMap<u64, u64>, percent: u64) -> Self {
        let size = print.0.iter().map(|piece| piece.bytes).sum();
        let ranked = print.0.into_iter().filter_map(|piece| Some(Piece { id: *ranks.get(&piece.id)?, ..piece }));
        let mut pieces: Vec<_> = ranked.collect();
        pieces.sort_unstable();
        let mut late_bytes = 0;
        let late = pieces.iter().rev().take_while(|piece| {
            late_bytes += piece.bytes;
            100 * late_bytes < percent * size
        });
        Self { position, path, size, early: pieces.len() - late.count(), pieces }
    }

    fn early(&self) -> impl Iterator<Item = usize> {
        self.pieces[..self.early].iter().map(|piece| piece.id as usize)
    }

    /// The percentage of the larger file that both have.
    fn similarity(&self, other: &Self) -> u64 {
        let (mut shared, mut theirs) = (0, other.pieces.iter().peekable());
        for piece in &self.pieces {
            while theirs.next_if(|their| their.id < piece.id).is_some() {}
            shared += theirs.next_if(|their| their.id == piece.id).map_or(0, |their| their.bytes.min(piece.bytes));
        }
        100 * shared / self.size.max(other.size)
    }
}

/// The holders of a file's rarest pieces. Of a piece with many, those whose paths end most like the file's.
fn shortlist(file: &Ranked, holders: &[Vec<usize>], added: &[Ranked]) -> FxHashSet<usize> {
    let mut listed = FxHashSet::default();
    let place = added.partition_point(|new| by_ending(new.path, file.path).is_lt());
    for holders in file.early().map(|rank| &holders[rank]) {
        let first = holders.partition_point(|&new| new < place).saturating_sub(SHORTLIST / 2);
        listed.extend(holders[first.min(holders.len().saturating_sub(SHORTLIST))..].iter().take(SHORTLIST));
        if listed.len() >= SHORTLIST {
            break;
        }
    }
    listed
}

fn by_ending(one: &str, other: &str) -> Ordering {
    one.bytes().rev().cmp(other.bytes().rev())
}

fn shared_ending(one: &str, other: &str) -> usize {
    one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::collection::{btree_map, vec};

    use super::*;

    /// The bytes of each piece.
    type File = BTreeMap<u64, u64>;

    fn candidates(files: &[File]) -> Vec<Candidate<'static>> {
        let print = |file: &File| Fingerprint(file.iter().map(|(&id, &bytes)| Piece { id, bytes }).collect());
        files.iter().enumerate().map(|(position, file)| Candidate { position, path: "", print: print(file) }).collect()
    }

    fn share_half(one: &File, other: &File) -> bool {
        let shared: u64 = one.iter().filter_map(|(id, bytes)| Some(other.get(id)?.min(bytes))).sum();
        2 * shared >= one.values().sum::<u64>().max(other.values().sum())
    }

    proptest::proptest! {
        #[test]
        fn every_pair_is_similar_and_no_similar_files_are_left_over(
            deleted in vec(btree_map(0..6_u64, 1..9_u64, 1..4), 0..150),
            added in vec(btree_map(0..6_u64, 1..9_u64, 1..4), 0..150),
        ) {
            let found = pairs(candidates(&deleted), candidates(&added), 50);
            let [mut deleted, mut added] = [deleted, added].map(|side| side.into_iter().map(Some).collect::<Vec<_>>());
            for (old, new) in found {
                assert!(share_half(&deleted[old].take().unwrap(), &added[new].take().unwrap()));
            }
            assert!(!deleted.iter().flatten().any(|old| added.iter().flatten().any(|new| share_half(old, new))));
        }
    }

    /// Comparing each with each would take 2.5 billion steps.
    #[test]
    fn files_that_are_all_alike_or_share_only_a_header_are_not_each_compared() {
        const FILES: u64 = 50_000;
        let side = |first: u64, header: u64| -> Vec<File> {
            (first..first + FILES).map(|own| File::from([(0, header), (own, 100 - header)])).collect()
        };
        for (header, expected) in [(90, FILES as usize), (49, 0)] {
            assert_eq!(pairs(candidates(&side(1, header)), candidates(&side(1 + FILES, header)), 50).len(), expected);
        }
    }
}
