//! The protocol counts lines from 0 and columns in UTF-16. Findings count both from 1, and columns in characters.

use gen_lsp_types::{Position, Range, TextEdit};

use crate::git::TextDiff;
use crate::text::{Span, Text, edit};

/// A text as the editor has it.
#[derive(Clone)]
pub struct Shown {
    pub text: Text,
    /// Whether the editor's text starts with a byte-order mark, which `text` never does.
    has_mark: bool,
}

impl Shown {
    pub fn new(name: &str, body: &str) -> Self {
        let unmarked = body.strip_prefix('\u{feff}');
        Self { text: Text::new(name, unmarked.unwrap_or(body)), has_mark: unmarked.is_some() }
    }

    /// With `new` in place of a range.
    pub fn edited(&self, range: Range, new: &str) -> Self {
        let (start, mut body) = (self.offset(range.start), self.text.body.clone());
        body.replace_range(start..self.offset(range.end).max(start), new);
        Self { text: Text::new(&self.text.name, body), has_mark: self.has_mark }
    }

    fn margin(&self, line: u32) -> u32 {
        u32::from(self.has_mark && line == 0)
    }

    /// A position past the end of its line is that end.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let (span, mut units) = (self.text.line_span(line as usize + 1), self.margin(line));
        let mut is_past = |&(_, c): &(usize, char)| {
            units += c.len_utf16() as u32;
            units > character
        };
        self.text.body[span.clone()].char_indices().find(&mut is_past).map_or(span.end, |(at, _)| span.start + at)
    }

    pub fn line_and_column(&self, position: Position) -> (u32, u32) {
        self.text.position_of(self.offset(position))
    }

    fn position(&self, offset: usize) -> Position {
        let number = self.text.line_of(offset);
        let (line, before) = (number as u32 - 1, &self.text.body[self.text.line_span(number).start..offset]);
        Position { line, character: self.margin(line) + before.encode_utf16().count() as u32 }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// From one line and column to another.
    pub fn between(&self, [start, end]: [(u32, u32); 2]) -> Range {
        self.range(self.text.offset_at(start)..self.text.offset_at(end.max(start)))
    }

    /// The edits that make `new` of this, each as narrow as whole words allow.
    pub fn edits_to(&self, new: String) -> Vec<TextEdit> {
        let diff = TextDiff::new(self.text.body.clone(), new);
        let lines = |text: &Text, lines: &std::ops::Range<usize>| {
            text.line_span(lines.start).start..text.line_span(lines.end).start
        };
        let edit = |hunk: &crate::git::Hunk| {
            let (old, new) = (lines(&diff.old, &hunk.old), &diff.new.body[lines(&diff.new, &hunk.new)]);
            let [before, after] = edit::difference(&diff.old.body[old.clone()], new);
            TextEdit {
                range: self.range(old.start + before.start..old.start + before.end),
                new_text: new[after].to_owned(),
            }
        };
        diff.hunks.iter().map(edit).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_counts_utf16_units_and_a_byte_order_mark() {
        let shown = Shown::new("a.md", "\u{feff}é🎉 a\r\n🎉 b\rc");
        for (letter, line, character) in [('a', 0, 5), ('b', 1, 3), ('c', 2, 0)] {
            let (offset, position) = (shown.text.body.find(letter).unwrap(), Position { line, character });
            assert_eq!((shown.position(offset), shown.offset(position)), (position, offset));
        }
    }

    #[test]
    fn a_position_inside_an_emoji_or_past_an_end_is_the_nearest_one() {
        let shown = Shown::new("a.md", "🎉\r\nb");
        let offsets =
            [(0, 1), (0, 99), (u32::MAX, u32::MAX)].map(|(line, character)| shown.offset(Position { line, character }));
        assert_eq!(offsets, [0, 4, 7]);
    }
}
