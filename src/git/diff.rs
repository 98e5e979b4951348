//! The lines that differ between two texts.

use std::ops::Range;

use gix::diff::blob::{Algorithm, Diff, InternedInput};

use crate::text::{Span, Text};

/// Lines that were replaced, and the lines that replace them, counted from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct TextDiff {
    pub old: Text,
    pub new: Text,
    pub hunks: Vec<Hunk>,
}

impl TextDiff {
    /// A line whose ending alone changed is the same line.
    pub fn new(old: String, new: String) -> Self {
        let mut input = InternedInput::default();
        input.update_before(old.lines());
        input.update_after(new.lines());
        let lines = |range: Range<u32>| range.start as usize + 1..range.end as usize + 1;
        let diff = Diff::compute(Algorithm::Histogram, &input);
        let hunks = diff.hunks().map(|hunk| Hunk { old: lines(hunk.before), new: lines(hunk.after) }).collect();
        Self { old: Text::new("", old), new: Text::new("", new), hunks }
    }

    /// Where a line of `old` is in `new`, unless it was changed.
    pub fn kept_line(&self, line: usize) -> Option<usize> {
        match self.hunks[..self.hunks.partition_point(|hunk| hunk.old.start <= line)].last() {
            Some(hunk) => Some(line.checked_sub(hunk.old.end)? + hunk.new.end),
            None => Some(line),
        }
    }

    /// The span in `new` of each added line.
    pub fn added_lines(&self) -> impl Iterator<Item = Span> {
        self.hunks.iter().flat_map(|hunk| hunk.new.clone()).map(|line| self.new.line_span(line))
    }

    pub fn added_texts(&self) -> impl Iterator<Item = &str> {
        self.added_lines().map(|span| &self.new.body[span])
    }

    pub fn removed_texts(&self) -> impl Iterator<Item = &str> {
        self.removed_lines().map(|span| &self.old.body[span])
    }

    /// The span in `old` of each removed line.
    pub fn removed_lines(&self) -> impl Iterator<Item = Span> {
        self.hunks.iter().flat_map(|hunk| hunk.old.clone()).map(|line| self.old.line_span(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kept_line_moves_with_what_is_added_and_removed_above_it() {
        let diff = TextDiff::new("a\nb\nc\nd\ne\n".to_owned(), "a\nx\ny\nb\nd\nE\n".to_owned());
        assert_eq!([1, 2, 3, 4, 5].map(|line| diff.kept_line(line)), [Some(1), Some(4), None, Some(5), None]);
    }

    #[test]
    fn line_endings_are_no_change() {
        let diff = TextDiff::new("a\nb\nc".to_owned(), "a\r\nB\r\nc\r\n".to_owned());
        assert_eq!(diff.hunks, [Hunk { old: 2..3, new: 2..3 }]);
        assert_eq!(diff.added_lines().map(|span| &diff.new.body[span]).collect::<Vec<_>>(), ["B"]);
    }
}
