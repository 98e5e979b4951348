//! A named text and positions in it; edits, paths, globs, words, sentences and spelling.

pub mod edit;
pub mod glob;
pub mod path;
pub mod sentence;
pub mod spelling;
pub mod word;

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use crate::model::finding::Finding;
use crate::model::rule::Rule;

/// A range of bytes in a [`Text`].
pub type Span = Range<usize>;

/// Where `slice`, which must be a part of `whole`, lies in it.
pub fn span_in(whole: &str, slice: &str) -> Span {
    let start = slice.as_ptr().addr() - whole.as_ptr().addr();
    start..start + slice.len()
}

/// Whether one of `spans`, which are apart and in order, holds `at`.
pub fn covers(spans: &[Span], at: usize) -> bool {
    spans[..spans.partition_point(|span| span.start <= at)].last().is_some_and(|span| span.contains(&at))
}

/// The bytes of white space that a line starts with.
pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_ascii_start().len()
}

/// Each line with those that a backslash joins to it.
pub fn logical_lines(source: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    source.split_inclusive('\n').filter(|line| !line.trim_end().ends_with('\\')).map(move |line| {
        let end = span_in(source, line).end;
        &source[std::mem::replace(&mut start, end)..end]
    })
}

/// Where the line that holds `at` starts.
pub fn start_of_line(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |end| end + 1)
}

/// The largest doc, card or source file that is read.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

/// How much of a long line a finding keeps on each side of its text.
const EXCERPT_MARGIN: usize = 120;

/// Bytes as text: UTF-8, or UTF-16 behind its byte-order mark, which is dropped. Every line ends in a line feed.
pub fn decode(bytes: &[u8]) -> String {
    with_line_feeds(decode_verbatim(bytes))
}

/// The same, with the line endings as they are.
pub fn decode_verbatim(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Puts a line feed for each bare carriage return, which ends a line in Markdown, in YAML and for editors.
/// No offset moves, so a position in the result is also one in the file.
pub fn with_line_feeds(mut text: String) -> String {
    for at in bare_returns(text.as_bytes()).collect::<Vec<_>>() {
        text.replace_range(at..=at, "\n");
    }
    text
}

/// The offsets of the carriage returns that no line feed follows.
pub fn bare_returns(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n'))
}

/// The contents of a file or a message, under the name that findings give it.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub name: String,
    pub body: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Text {
    pub fn new(name: impl Into<String>, body: impl Into<String>) -> Self {
        Self { name: name.into(), body: with_line_feeds(body.into()), line_starts: OnceLock::new() }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let after_newlines = memchr::memchr_iter(b'\n', self.body.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(after_newlines).collect()
        })
    }

    /// The line that holds `offset`, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The lines that `span` is on. An empty one is on the line where it starts.
    pub fn lines_of(&self, span: &Span) -> RangeInclusive<usize> {
        self.line_of(span.start)..=self.line_of(span.end.saturating_sub(1).max(span.start))
    }

    /// The span of a line, counted from 1, without its ending. Past the end it is empty.
    pub fn line_span(&self, line: usize) -> Span {
        let starts = self.line_starts();
        let start = starts.get(line.saturating_sub(1)).copied().unwrap_or(self.body.len());
        let end = starts.get(line.max(1)).copied().unwrap_or(self.body.len());
        start..start + self.body[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// The line and the column of `offset`, in characters and counted from 1.
    pub fn position_of(&self, offset: usize) -> (u32, u32) {
        let line = self.line_of(offset);
        (line as u32, self.body[self.line_span(line).start..offset].chars().count() as u32 + 1)
    }

    /// The reverse of [`Self::position_of`]. A column past the end of its line is that end.
    pub fn offset_at(&self, (line, column): (u32, u32)) -> usize {
        let line = self.line_span(line as usize);
        let mut characters = self.body[line.clone()].char_indices();
        characters.nth(column.saturating_sub(1) as usize).map_or(line.end, |(at, _)| line.start + at)
    }

    /// A finding that points at `span`.
    pub fn finding(&self, rule: &Rule, span: Span, message: impl Into<String>) -> Finding {
        let (number, column) = self.position_of(span.start);
        let line = self.line_span(number as usize);
        let from = line.start.max(self.body.floor_char_boundary(span.start.saturating_sub(EXCERPT_MARGIN)));
        let to = line.end.min(self.body.ceil_char_boundary(span.end + EXCERPT_MARGIN));
        let finding = Finding::new(rule, &self.name, message).at((number, column), &self.body[span]);
        Finding { excerpt: Some(self.body[from..to.max(from)].to_owned()), ..finding }
    }
}

/// Whether a character could move a terminal's cursor or reorder what it shows.
pub fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Replaces the hidden characters, other than line breaks and tabs.
pub fn printable(text: &str) -> String {
    text.chars()
        .map(|c| match c {
            '\n' | '\t' => c,
            _ if is_hidden(c) => char::REPLACEMENT_CHARACTER,
            _ => c,
        })
        .collect()
}

/// The start of a user's text, in backticks and on one line, for a message to name it by.
pub fn quoted(text: &str) -> String {
    const MAX_BYTES: usize = 60;
    let line = one_line(text).replace('`', "");
    format!("`{}`", clipped(&line, MAX_BYTES))
}

/// At most about so many bytes, with an ellipsis where more followed.
pub fn clipped(text: &str, bytes: usize) -> String {
    let end = text.floor_char_boundary(bytes);
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}

/// With one space for each run of white space, and none at the ends.
pub fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// With a marker in place of each of these lines, which are counted from 1.
pub fn without_lines(text: &str, withheld: &BTreeSet<usize>) -> String {
    let lines = text.split_inclusive('\n').zip(1..);
    lines.map(|(line, number)| if withheld.contains(&number) { "[withheld]\n" } else { line }).collect()
}

/// In lower case, two digits a byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `1 claim`, `2 claims`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::finding::Severity;

    const RULE: Rule = Rule { id: "r", severity: Severity::Error, summary: "", before: "", after: "" };

    #[test]
    fn columns_count_characters_and_excerpts_drop_the_line_ending() {
        let text = Text::new("a.md", "one\r\ncafé `x`\r\n");
        let finding = text.finding(&RULE, 12..13, "gone");
        assert_eq!((finding.line, finding.column, finding.text.as_str()), (2, 7, "x"));
        assert_eq!(finding.excerpt.as_deref(), Some("café `x`"));
    }

    #[test]
    fn a_bare_carriage_return_ends_a_line_and_moves_no_offset() {
        assert_eq!(decode(b"a\r\rb\r\nc\n\r"), "a\n\nb\r\nc\n\n");
        assert_eq!(Text::new("a.md", "a\r\rb\r\nc").line_of(6), 4);
    }

    #[test]
    fn a_byte_order_mark_picks_the_encoding() {
        assert_eq!(decode(b"\xef\xbb\xbfhi"), "hi");
        assert_eq!(decode(b"\xff\xfeh\0i\0"), "hi");
    }

    #[test]
    fn escape_sequences_are_not_printable() {
        assert_eq!(printable("a\x1b[2Jb\n"), "a\u{fffd}[2Jb\n");
    }
}
