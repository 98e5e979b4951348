//! Which new declaration took the place of an old one, told from the edit to their file.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Facts;
use crate::git::TextDiff;
use crate::languages::Declaration;
use crate::text::word::pieces;
use crate::text::{Text, spelling};

/// How much of a long line is compared, on each side of the name.
const REACH: usize = 160;
/// A hunk of up to this many lines is compared line by line.
const SMALL_HUNK: usize = 3;
/// How much of a declaration's body is compared.
const BODY_REACH: usize = 640;
/// Two lines with a smaller share of tokens in common declare different things.
const ALIKE: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub name: String,
    pub certainty: Certainty,
}

/// How surely something is the successor of what went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It is only like it.
    Guess,
    /// It is the same but for its name or its place, yet another would do as well.
    Choice,
    /// It is the same but for its name or its place, and no other could be meant.
    Sure,
}

impl Certainty {
    pub fn of(is_the_same: bool, is_alone: bool) -> Self {
        match (is_the_same, is_alone) {
            (false, _) => Self::Guess,
            (true, false) => Self::Choice,
            (true, true) => Self::Sure,
        }
    }

    pub fn is_sure(self) -> bool {
        self == Self::Sure
    }

    /// Whether what went has a new name or place, whichever that is.
    pub fn is_rename(self) -> bool {
        self >= Self::Choice
    }
}

/// The tokens of a declaration's line before its name, nearest first, and those after it. Each is a hash.
type Surroundings = [Vec<u64>; 2];

/// A declaration, as it is compared with others.
struct Shape {
    declaration: Declaration,
    name: u64,
    surroundings: Surroundings,
    /// The first tokens of the lines after its own.
    body: Vec<u64>,
}

/// The declarations that an edit takes from its file, and those that it adds. Both are sorted by line.
pub struct Turnover {
    removed: Vec<Shape>,
    added: Vec<Shape>,
}

impl Turnover {
    pub fn of(before: &Facts, after: &Facts, diff: &TextDiff) -> Self {
        let only_in = |facts: &Facts, other: &Facts, text: &Text| {
            let mut shapes: Vec<_> =
                facts.all().iter().filter(|it| !other.has(it)).filter_map(|it| Shape::of(text, it)).collect();
            shapes.sort_by_key(|shape| shape.declaration.line);
            shapes
        };
        Self { removed: only_in(before, after, &diff.old), added: only_in(after, before, &diff.new) }
    }

    pub fn rename_of(&self, old: &Declaration, diff: &TextDiff) -> Option<Rename> {
        let old = Shape::of(&diff.old, old)?;
        let new = self.in_place_of(&old, diff)?;
        let certainty = Certainty::of(old.likeness(new) >= 1.0, !self.has_rival(&old, new, diff));
        Some(Rename { name: new.declaration.name.clone(), certainty })
    }

    /// The likeliest of the declarations in the lines that replace the old one's.
    fn in_place_of(&self, old: &Shape, diff: &TextDiff) -> Option<&Shape> {
        let line = old.line();
        let hunk = diff
            .hunks
            .get(diff.hunks.partition_point(|hunk| hunk.old.end <= line))
            .filter(|hunk| hunk.old.contains(&line))?;
        let [first, end] =
            [hunk.new.start, hunk.new.end].map(|line| self.added.partition_point(|new| new.line() < line));
        let in_hunk = self.added[first..end].iter().filter(|new| new.declaration.kind == old.declaration.kind);
        let mut candidates: Vec<_> =
            in_hunk.filter(|new| new.name != old.name).map(|new| (old.likeness(new), new)).collect();
        let best = candidates.iter().map(|&(likeness, _)| likeness).reduce(f64::max).filter(|&best| best >= ALIKE)?;
        candidates.retain(|&(likeness, _)| likeness == best);
        // Lines as alike as `X = 1` or `fn x() {` are told apart only by their places, or by a like name.
        let faces_it = |new: &Shape| {
            hunk.old.len() == hunk.new.len()
                && hunk.old.len() <= SMALL_HUNK
                && new.line() - hunk.new.start == line - hunk.old.start
        };
        let is_alone = candidates.windows(2).all(|pair| pair[0].1.name == pair[1].1.name);
        let facing = candidates.iter().find(|(_, new)| faces_it(new));
        facing.or(candidates.first().filter(|(_, new)| is_alone && old.has_like_name(new))).map(|&(_, new)| new)
    }

    /// Whether some other new declaration, anywhere in the file, could as well be the old one.
    fn has_rival(&self, old: &Shape, chosen: &Shape, diff: &TextDiff) -> bool {
        let could_be_it = |other: &&Shape| match (old.has_body_of(chosen), old.has_body_of(other)) {
            // It was split, and each part is named after it.
            _ if old.lends_its_name_to(chosen) && old.lends_its_name_to(other) => true,
            (_, true) => old.likeness(other) >= 1.0 || old.has_like_name(other),
            (true, false) => false,
            (false, false) => old.likeness(other) >= ALIKE && old.has_like_name(other),
        };
        let succeeds = |other: &Shape, removed: &Shape| {
            removed.name == other.name || self.in_place_of(removed, diff).is_some_and(|new| new.name == other.name)
        };
        let (kind, owner) = (old.declaration.kind, &chosen.declaration.owner);
        let peers = self.added.iter().filter(|it| it.declaration.kind == kind && it.declaration.owner == *owner);
        let mut rivals = peers.filter(|other| other.name != chosen.name && other.name != old.name).filter(could_be_it);
        rivals.any(|other| !self.removed.iter().any(|removed| removed.name != old.name && succeeds(other, removed)))
    }
}

impl Shape {
    fn of(text: &Text, declaration: &Declaration) -> Option<Self> {
        let start = text.line_span(declaration.line as usize).end;
        let end = text.body.floor_char_boundary(declaration.span.end.min(start + BODY_REACH));
        let mut body = tokens(text.body.get(start..end).unwrap_or_default());
        body.truncate(BODY_REACH / 8);
        let (name, surroundings) = (hash(&declaration.name), surroundings(text, declaration)?);
        Some(Self { declaration: declaration.clone(), name, surroundings, body })
    }

    fn line(&self) -> usize {
        self.declaration.line as usize
    }

    /// The share of its line's tokens that stay in their places, where its name may have become the new one.
    fn likeness(&self, new: &Self) -> f64 {
        let sides = self.surroundings.iter().zip(&new.surroundings);
        let same: usize = sides.clone().map(|(was, is)| self.staying(new, was, is)).sum();
        (1 + same) as f64 / (1 + sides.map(|(was, is)| was.len().max(is.len())).sum::<usize>()) as f64
    }

    fn has_body_of(&self, new: &Self) -> bool {
        !self.body.is_empty() && self.staying(new, &self.body, &new.body) == self.body.len().max(new.body.len())
    }

    fn staying(&self, new: &Self, was: &[u64], is: &[u64]) -> usize {
        was.iter().zip(is).filter(|&(&was, &is)| was == is || (was, is) == (self.name, new.name)).count()
    }

    fn has_like_name(&self, new: &Self) -> bool {
        spelling::are_alike(&self.declaration.name, &new.declaration.name)
    }

    /// As `load_json` and `load_yaml` each have of `load`.
    fn lends_its_name_to(&self, new: &Self) -> bool {
        let (old, new) = (pieces(&self.declaration.name), pieces(&new.declaration.name));
        !old.is_empty() && new.windows(old.len()).any(|run| run == old)
    }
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
