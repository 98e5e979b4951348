//! Which matches a change adds. Each match after it is paired with one before it, if it can be: the same lines
//! anywhere, then the lines that it replaces, then like lines elsewhere. Those that are left are new.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finder::Finder;
use crate::git::{Hunk, TextDiff};
use crate::text::word::identifiers;
use crate::text::{Span, Text};

/// How much of a long line on each side of a match tells it from another.
const CONTEXT_BYTES: usize = 200;
/// How many earlier matches are compared with one, so that no change costs quadratic time.
const MAX_COMPARED: usize = 200;
/// The shares of their words that two lines must have more than in common.
const ALIKE: f64 = 0.5;
const NEARLY_THE_SAME: f64 = 0.75;

/// The matches in one changed file, before and after, each with whether a comment allows it.
pub struct Matches<'a> {
    pub diff: &'a TextDiff,
    pub old: Vec<(Span, bool)>,
    pub new: Vec<(Span, bool)>,
    /// Whether the change moves the file into the scope.
    pub was_outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// The scope had it before.
    Old,
    /// It came along with its file.
    MovedIn,
    New,
}

/// For each file, the origin of each of its `new` matches.
pub fn origins(files: &[Matches], finder: &Finder) -> Vec<Vec<Origin>> {
    let places = |is_new| {
        let of_file = |(file, matches): (usize, &'_ Matches)| {
            (0..if is_new { &matches.new } else { &matches.old }.len()).map(move |at| (file, at))
        };
        let mut all: Vec<_> =
            files.iter().enumerate().flat_map(of_file).map(|(file, at)| Place::of(files, file, at, is_new)).collect();
        // Of two equal lines, the one that the change wrote is the one to blame.
        all.sort_by_key(|place| place.is_touched);
        all
    };
    let origins = files.iter().map(|file| vec![Origin::New; file.new.len()]).collect();
    let mut pairing = Pairing { files, old: places(false), new: places(true), origins };
    let movable = |place: &Place, is_new: bool| is_new || !files[place.file].was_outside;
    pairing.by_key(|place, _| Some((place.file, without_spaces(place.context))));
    pairing.by_key(|place, is_new| movable(place, is_new).then(|| (0, without_spaces(place.context))));

    let is_like =
        |least: f64| move |new: &Place, old: &Place| new.is_same_kind(old, finder) && new.likeness(old, finder) > least;
    let is_edit = |new: &Place, old: &Place| new.is_same_kind(old, finder) && new.may_be_edit_of(old, finder);
    pairing.by_test(|new, old| new.replaces(old), is_like(NEARLY_THE_SAME));
    pairing.by_test(|new, old| new.replaces(old), is_like(ALIKE));
    pairing.by_test(|new, old| new.replaces(old), is_edit);
    pairing.by_test(|new, old| new.file == old.file || movable(old, false), is_like(ALIKE));
    pairing.origins
}

struct Place<'a> {
    file: usize,
    at: usize,
    is_allowed: bool,
    found: &'a str,
    /// Its lines.
    context: &'a str,
    /// The lines of the old text that it is on, or that its own lines replace.
    old_lines: Range<usize>,
    is_touched: bool,
    /// Whether the change writes more lines around it than it takes out.
    has_grown: bool,
    /// The words of its context that the pattern does not spell.
    words: OnceCell<FxHashSet<String>>,
}

impl<'a> Place<'a> {
    fn of(files: &[Matches<'a>], file: usize, at: usize, is_new: bool) -> Self {
        let Matches { diff, old, new, .. } = &files[file];
        let (text, (span, is_allowed)) = if is_new { (&diff.new, &new[at]) } else { (&diff.old, &old[at]) };
        let lines = lines_of(text, span);
        let from = text
            .line_span(lines.start)
            .start
            .max(text.body.floor_char_boundary(span.start.saturating_sub(CONTEXT_BYTES)));
        let to = text.line_span(lines.end - 1).end.min(text.body.ceil_char_boundary(span.end + CONTEXT_BYTES));
        let hunk = diff.hunks.get(diff.hunks.partition_point(|hunk| hunk.new.end <= lines.start));
        Self {
            file,
            at,
            is_allowed: *is_allowed,
            found: &text.body[span.clone()],
            context: &text.body[from..to.max(span.end)],
            is_touched: touches(&diff.hunks, &lines, |hunk| if is_new { &hunk.new } else { &hunk.old }),
            has_grown: hunk.is_some_and(|hunk| hunk.new.len() > hunk.old.len()),
            old_lines: if is_new { replaced(&diff.hunks, &lines) } else { lines },
            words: OnceCell::new(),
        }
    }

    fn replaces(&self, old: &Self) -> bool {
        self.file == old.file
            && self.old_lines.start.max(old.old_lines.start) < self.old_lines.end.min(old.old_lines.end)
    }

    /// To trade one forbidden word for another is to add it.
    fn is_same_kind(&self, old: &Self, finder: &Finder) -> bool {
        let had: FxHashSet<&str> = identifiers(old.found).collect();
        let (kept, added): (Vec<_>, Vec<_>) = identifiers(self.found).partition(|word| had.contains(word));
        !added.iter().any(|word| finder.spells(word))
            && (finder.is_structural() || !kept.is_empty() || added.is_empty())
    }

    /// The share of their words that they have in common. It is whole where the code that matches is the same, and in
    /// one file where a line only gains or loses words.
    fn likeness(&self, old: &Self, finder: &Finder) -> f64 {
        let (own, other) = (self.words(finder), old.words(finder));
        let shared = own.intersection(other).count();
        let is_same_code = finder.is_structural()
            && identifiers(self.found).eq(identifiers(old.found))
            && identifiers(self.found).any(|it| !finder.spells(it));
        let is_part = self.file == old.file && shared > 2 && shared == own.len().min(other.len());
        if is_same_code || is_part { 1.0 } else { shared as f64 / own.union(other).count().max(1) as f64 }
    }

    /// Where several lines are replaced by more that have no word in common with them, nothing was edited.
    fn may_be_edit_of(&self, old: &Self, finder: &Finder) -> bool {
        let (own, other) = (self.words(finder), old.words(finder));
        !self.has_grown
            || self.old_lines == old.old_lines
            || own.is_empty()
            || other.is_empty()
            || !own.is_disjoint(other)
    }

    fn words(&self, finder: &Finder) -> &FxHashSet<String> {
        self.words
            .get_or_init(|| identifiers(self.context).filter(|word| !finder.spells(word)).map(str::to_owned).collect())
    }
}

/// The matches that have no partner yet.
struct Pairing<'a> {
    files: &'a [Matches<'a>],
    old: Vec<Place<'a>>,
    new: Vec<Place<'a>>,
    origins: Vec<Vec<Origin>>,
}

impl Pairing<'_> {
    /// `key` is also told whether a match is one of the new.
    fn by_key(&mut self, key: impl Fn(&Place, bool) -> Option<(usize, String)>) {
        let mut waiting = FxHashMap::<_, VecDeque<usize>>::default();
        for (position, old) in self.old.iter().enumerate() {
            key(old, false)
                .into_iter()
                .for_each(|key| waiting.entry((key, old.is_allowed)).or_default().push_back(position));
        }
        self.pair(|new, _, _| waiting.get_mut(&(key(new, true)?, new.is_allowed))?.pop_front());
    }

    /// `is_near` is quick, and picks those that `is_partner` is asked of.
    fn by_test(&mut self, is_near: impl Fn(&Place, &Place) -> bool, is_partner: impl Fn(&Place, &Place) -> bool) {
        self.pair(|new, old, is_taken| {
            let near = (0..old.len())
                .filter(|&at| !is_taken[at] && old[at].is_allowed == new.is_allowed && is_near(new, &old[at]));
            near.take(MAX_COMPARED).find(|&at| is_partner(new, &old[at]))
        });
    }

    fn pair(&mut self, mut partner: impl FnMut(&Place, &[Place], &[bool]) -> Option<usize>) {
        let mut is_taken = vec![false; self.old.len()];
        self.new.retain(|new| {
            let Some(old) = partner(new, &self.old, &is_taken) else { return true };
            is_taken[old] = true;
            let was_outside = self.files[self.old[old].file].was_outside;
            self.origins[new.file][new.at] = if was_outside { Origin::MovedIn } else { Origin::Old };
            false
        });
        let mut is_taken = is_taken.into_iter();
        self.old.retain(|_| is_taken.next() == Some(false));
    }
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

fn lines_of(text: &Text, span: &Span) -> Range<usize> {
    let (first, last) = text.lines_of(span).into_inner();
    first..last + 1
}

/// Whether the change writes some of these lines of the new text, or takes out some between them.
pub fn is_edited(diff: &TextDiff, span: &Span) -> bool {
    touches(&diff.hunks, &lines_of(&diff.new, span), |hunk| &hunk.new)
}

/// Where a span of the new text was in the old one, if the change leaves its lines alone.
pub fn before(diff: &TextDiff, span: &Span) -> Option<Span> {
    let lines = lines_of(&diff.new, span);
    let column = span.start - diff.new.line_span(lines.start).start;
    let start = diff.old.line_span(replaced(&diff.hunks, &lines).start).start + column;
    let is_there = diff.old.body.get(start..start + span.len()) == Some(&diff.new.body[span.clone()]);
    (is_there && !is_edited(diff, span)).then_some(start..start + span.len())
}

fn touches(hunks: &[Hunk], lines: &Range<usize>, side: impl Fn(&Hunk) -> &Range<usize>) -> bool {
    hunks
        .get(hunks.partition_point(|hunk| side(hunk).end <= lines.start))
        .is_some_and(|hunk| side(hunk).start < lines.end)
}

/// The lines of the old text that stood where these of the new one do.
fn replaced(hunks: &[Hunk], lines: &Range<usize>) -> Range<usize> {
    let of_line = |line: usize| match hunks[..hunks.partition_point(|hunk| hunk.new.start <= line)].last() {
        Some(hunk) if hunk.new.contains(&line) => hunk.old.clone(),
        Some(hunk) => hunk.old.end + line - hunk.new.end..hunk.old.end + line - hunk.new.end + 1,
        None => line..line + 1,
    };
    of_line(lines.start).start..of_line(lines.end - 1).end
}
