//! Which new declaration took the place of an old one, told from the edit to their file.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Facts;
use crate::git::TextDiff;
use crate::languages::Declaration;
use crate::text::{Text, spelling};

/// How much of a long line is compared, on each side of the name.
const REACH: usize = 160;
/// A hunk of up to this many lines is compared line by line.
const SMALL_HUNK: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub name: String,
    /// The declaration is the same but for its name, and no other could be meant.
    pub is_certain: bool,
}

/// The tokens of a declaration's line before its name, nearest first, and those after it. Each is a hash.
type Surroundings = [Vec<u64>; 2];

/// The declarations that an edit adds to its file, by line.
pub struct Added(Vec<(Declaration, u64, Surroundings)>);

impl Added {
    pub fn of(before: &Facts, after: &Facts, diff: &TextDiff) -> Self {
        let added = after.all().iter().filter(|new| !before.has(new));
        let read = |new: &Declaration| Some((new.clone(), hash(&new.name), surroundings(&diff.new, new)?));
        let mut added: Vec<_> = added.filter_map(read).collect();
        added.sort_by_key(|(new, ..)| new.line);
        Self(added)
    }
}

pub fn find(old: &Declaration, Added(added): &Added, diff: &TextDiff) -> Option<Rename> {
    let line = old.line as usize;
    let hunk = diff
        .hunks
        .get(diff.hunks.partition_point(|hunk| hunk.old.end <= line))
        .filter(|hunk| hunk.old.contains(&line))?;
    let [first, end] =
        [hunk.new.start, hunk.new.end].map(|line| added.partition_point(|(new, ..)| (new.line as usize) < line));
    let (was, old_name) = (surroundings(&diff.old, old)?, hash(&old.name));
    let in_hunk = added[first..end].iter().filter(|(new, name, _)| new.kind == old.kind && *name != old_name);
    let mut candidates: Vec<_> = in_hunk.map(|(new, name, is)| (likeness(&was, is, old_name, *name), new)).collect();
    let best = candidates.iter().map(|&(likeness, _)| likeness).reduce(f64::max).filter(|&best| best >= 0.5)?;
    candidates.retain(|&(likeness, _)| likeness == best);
    // Lines as alike as `X = 1` or `fn x() {` are told apart only by their places, or by a like name.
    let faces_it = |new: &Declaration| {
        hunk.old.len() == hunk.new.len()
            && hunk.old.len() <= SMALL_HUNK
            && new.line as usize - hunk.new.start == old.line as usize - hunk.old.start
    };
    let is_alone = candidates.windows(2).all(|pair| pair[0].1.name == pair[1].1.name);
    let facing = candidates.iter().find(|(_, new)| faces_it(new));
    let (_, new) =
        facing.or(candidates.first().filter(|(_, new)| is_alone && spelling::are_alike(&old.name, &new.name)))?;
    Some(Rename { name: new.name.clone(), is_certain: best >= 1.0 })
}

fn surroundings(text: &Text, declaration: &Declaration) -> Option<Surroundings> {
    let (line, end) = (text.line_span(declaration.line as usize), declaration.at + declaration.name.len());
    let before = text
        .body
        .get(text.body.floor_char_boundary(declaration.at.saturating_sub(REACH)).max(line.start)..declaration.at)?;
    let after = text.body.get(end..text.body.floor_char_boundary(end + REACH).min(line.end))?;
    // A word that the reach cuts short would differ for no reason.
    let (mut before, mut after) = (tokens(before), tokens(after.trim_end().trim_end_matches(',')));
    before.reverse();
    before.truncate(REACH / 8);
    after.truncate(REACH / 8);
    Some([before, after])
}

/// The share of the tokens that stay in their places, where the old name may have become the new.
fn likeness(was: &Surroundings, is: &Surroundings, old: u64, new: u64) -> f64 {
    let sides = was.iter().zip(is);
    let stays = |(was, is): &(&u64, &u64)| was == is || (**was, **is) == (old, new);
    let same: usize = sides.clone().map(|(was, is)| was.iter().zip(is).filter(stays).count()).sum();
    (1 + same) as f64 / (1 + sides.map(|(was, is)| was.len().max(is.len())).sum::<usize>()) as f64
}

/// Words, with any hyphens in them, and single signs.
fn tokens(line: &str) -> Vec<u64> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let mut found = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        found.push(hash(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    found
}

fn hash(token: &str) -> u64 {
    FxBuildHasher.hash_one(token)
}
