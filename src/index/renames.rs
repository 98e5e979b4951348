//! Which new declaration took the place of an old one, told from the edit to their file.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Certainty, Facts};
use crate::git::TextDiff;
use crate::languages::{Declaration, Kind};
use crate::text::word::{is_in_word, pieces};
use crate::text::{Text, indentation, spelling};

/// How much of a long line is compared, on each side of the name.
const REACH: usize = 160;
/// A hunk of up to this many lines is compared line by line.
const SMALL_HUNK: usize = 3;
/// How much of a declaration's body is compared.
const BODY_REACH: usize = 640;
/// Two lines with a smaller share of tokens in common declare different things.
const ALIKE: f64 = 0.5;
/// So many words after a name, such as a flag's help, say more of it than a type or a number does.
const TELLING_WORDS: usize = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub name: String,
    pub certainty: Certainty,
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
    /// Those of them that are words, and how many words of its own line say something of it.
    words: FxHashSet<u64>,
    words_in_line: usize,
}

/// The declarations that an edit takes from its file, and those that it adds. Both are sorted by line.
pub struct Turnover {
    removed: Vec<Shape>,
    added: Vec<Shape>,
    /// The names of the types among them, which all read alike in another declaration.
    types: FxHashSet<String>,
}

impl Turnover {
    pub fn of<'a>(before: &'a Facts, after: &'a Facts, diff: &TextDiff) -> Self {
        let only_in = |facts: &'a Facts, other: &'a Facts| facts.all().iter().filter(move |it| !other.has(it));
        let changed = only_in(before, after).chain(only_in(after, before));
        let types: FxHashSet<_> = changed.filter(|it| it.kind == Kind::Type).map(|it| it.name.clone()).collect();
        let shapes = |facts, other, text: &Text| {
            let mut shapes: Vec<_> = only_in(facts, other).filter_map(|it| Shape::of(text, it, &types)).collect();
            shapes.sort_by_key(|shape| shape.declaration.line);
            shapes
        };
        Self { removed: shapes(before, after, &diff.old), added: shapes(after, before, &diff.new), types }
    }

    /// `uses_follow` tells whether the code that used the old name now uses a given one, if any did.
    pub fn rename_of(
        &self,
        old: &Declaration,
        diff: &TextDiff,
        uses_follow: impl Fn(&str) -> Option<bool>,
    ) -> Option<Rename> {
        let old = Shape::of(&diff.old, old, &self.types)?;
        let new = self.in_place_of(&old, diff)?;
        let (name, is_the_same) = (new.declaration.name.clone(), old.likeness(new) >= 1.0);
        let is_sure = is_the_same && !self.has_rival(&old, new, diff) && old.lives_on_in(new, || uses_follow(&name));
        Some(Rename { name, certainty: Certainty::of(is_the_same, is_sure) })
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
    fn of(text: &Text, declaration: &Declaration, types: &FxHashSet<String>) -> Option<Self> {
        let line = text.line_span(declaration.line as usize);
        let below = &text.body[line.end..text.body.floor_char_boundary(line.end + BODY_REACH)];
        // The span of a task or a key is only its name, and what is indented below that belongs to it.
        let is_inside =
            |next: &&str| next.trim().is_empty() || indentation(next) > indentation(&text.body[line.clone()]);
        let length = match declaration.span.end.saturating_sub(line.end) {
            0 if declaration.kind == Kind::Parameter => 0,
            0 => below.split_inclusive('\n').take_while(is_inside).map(str::len).sum(),
            length => below.floor_char_boundary(length),
        };
        let body = &below[..length];
        let read = |token: &str| hash(if types.contains(token) { "" } else { token });
        let around = surroundings(text, declaration)?;
        // Before a name stand only its modifiers, but before a string stands what it is for.
        let telling = if matches!(declaration.kind, Kind::Literal | Kind::String) { &around[..] } else { &around[1..] };
        Some(Self {
            declaration: declaration.clone(),
            name: hash(&declaration.name),
            body: tokens(body).take(BODY_REACH / 8).map(read).collect(),
            words: tokens(body).filter(|it| it.starts_with(is_in_word) && *it != declaration.name).map(read).collect(),
            words_in_line: telling.iter().flatten().filter(|token| token.starts_with(char::is_alphabetic)).count(),
            surroundings: around.map(|side| side.into_iter().map(read).collect()),
        })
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

    /// Whether more than the form of its line goes on in the new one, which could else be a stranger in its place.
    fn lives_on_in(&self, new: &Self, uses_follow: impl Fn() -> Option<bool>) -> bool {
        use Kind::{Feature, Function, Method, Task, Type};
        let shared = self.words.intersection(&new.words).count();
        // A parameter that no code uses is known by its place in a function that stays.
        let is_telling = || {
            self.declaration.kind == Kind::Parameter
                || self.shares_a_word_with(new)
                || self.words_in_line >= TELLING_WORDS
        };
        match self.words.len().min(new.words.len()) {
            // Such a line holds its body, if there is one.
            0 if matches!(self.declaration.kind, Function | Method | Type | Task | Feature) => true,
            0 => self.has_like_name(new) || uses_follow().unwrap_or_else(is_telling),
            fewest => shared as f64 >= ALIKE * fewest as f64 || uses_follow() == Some(true),
        }
    }

    fn shares_a_word_with(&self, new: &Self) -> bool {
        let words = pieces(&new.declaration.name);
        pieces(&self.declaration.name).iter().any(|word| words.contains(word))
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

fn surroundings<'a>(text: &'a Text, declaration: &Declaration) -> Option<[Vec<&'a str>; 2]> {
    let (line, end) = (text.line_span(declaration.line as usize), declaration.at + declaration.name.len());
    let before = text
        .body
        .get(text.body.floor_char_boundary(declaration.at.saturating_sub(REACH)).max(line.start)..declaration.at)?;
    let after = text.body.get(end..text.body.floor_char_boundary(end + REACH).min(line.end))?;
    // A word that the reach cuts short would differ for no reason.
    let mut before: Vec<_> = tokens(before).collect();
    before.reverse();
    before.truncate(REACH / 8);
    Some([before, tokens(after.trim_end().trim_end_matches(',')).take(REACH / 8).collect()])
}

/// For each line that used `old` and that a diff takes out, whether it is back with `new` in place of that.
pub(super) fn swapped_uses(diff: &TextDiff, old: &str, new: &str, declared_on: Option<usize>) -> Vec<bool> {
    let added = diff.added_texts().filter(|line| line.contains(new));
    let added: FxHashSet<Vec<_>> = added.map(|line| tokens(line).collect()).collect();
    let removed = diff.removed_lines().filter(|line| Some(diff.old.line_of(line.start)) != declared_on);
    let uses = removed.map(|line| &diff.old.body[line]).filter(|line| tokens(line).any(|token| token == old));
    let swapped = uses.map(|line| Vec::from_iter(tokens(line).map(|token| if token == old { new } else { token })));
    swapped.map(|line| added.contains(&line)).collect()
}

/// Words, with any hyphens in them, and single signs.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let first = rest.chars().next()?;
        let length =
            if is_in_word(first) { rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

fn hash(token: &str) -> u64 {
    FxBuildHasher.hash_one(token)
}
