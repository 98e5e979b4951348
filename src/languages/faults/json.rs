//! JSON, which docs write with comments, in fragments and several values at a time.

use std::sync::LazyLock;

use jsonc_parser::ParseOptions;
use regex::Regex;
use serde::de::IgnoredAny;

use super::{Fault, PLACEHOLDER, overwrite};
use crate::text::{Span, indentation};

/// A string, which is left alone, or else what a repair may replace: a comment, an elision, alternatives, or a bare word.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let (string, comment) = (r#""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"#, r"//.*|#.*|/\*(?s:.*?)\*/|<--.*|←.*");
    let (elision, word) = (r#"(?:\.\.\.?|…)[^,\]}"\n]*"#, r"-?[\w$][\w$.:/+-]*(?:\[\])?\??");
    let pattern = format!(
        r"{string}|{comment}|{elision}|(?:\||\bor )(?:\([^)\n]*\)|[^,\n])*|\([^)\n]*\)|{}|{word}",
        PLACEHOLDER.as_str()
    );
    Regex::new(&pattern).expect("it is a valid expression")
});

pub fn fault(example: &str) -> Option<Fault> {
    if serde_json::Deserializer::from_str(example).into_iter::<IgnoredAny>().all(|value| value.is_ok()) {
        return None;
    }
    let Repaired { text, has_comment, has_gap } = repaired(example);
    let options = ParseOptions {
        allow_trailing_commas: has_comment || has_gap,
        allow_missing_commas: has_gap,
        ..ParseOptions::default()
    };
    let parse = |text: &str| jsonc_parser::parse_to_serde_value::<IgnoredAny>(text, &options);
    let fragment = text.trim_end().trim_end_matches([',', ';']);
    let is_fragment =
        || [["{", "}"], ["[", "]"]].iter().any(|[open, close]| parse(&format!("{open}{fragment}\n{close}")).is_ok());
    let error = values(&text).into_iter().find_map(|value| Some((value.start, parse(&text[value]).err()?)));
    let (start, error) = error.filter(|_| !is_fragment())?;
    let message = error.kind().to_string().to_lowercase();
    // It is cut short, or is output with words around its values.
    let is_excused =
        (has_gap || stops_midway(&text)) && message.starts_with("unterminated") || message.contains("more than one");
    (!is_excused).then(|| Fault { at: start + error.range().start, message })
}

/// Whether the last line is still indented. A value that only lacks a bracket somewhere ends at the left edge.
fn stops_midway(text: &str) -> bool {
    let mut indentations = text.lines().filter(|line| !line.trim().is_empty()).map(indentation);
    indentations.next().zip(indentations.next_back()).is_some_and(|(first, last)| last > first)
}

/// Whether a text is one object of data, with quotes around its keys.
pub fn is_object(example: &str) -> bool {
    let mut lines = example.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//"));
    lines.next() == Some("{") && lines.next().is_some_and(|line| line.starts_with('"')) && !example.contains('(')
}

struct Repaired {
    text: String,
    has_comment: bool,
    /// Whether something is left out, so that the commas around it may be wrong.
    has_gap: bool,
}

fn repaired(example: &str) -> Repaired {
    let (mut text, mut has_comment, mut has_gap) = (example.to_owned(), false, false);
    for piece in PIECE.find_iter(example) {
        let (written, span) = (piece.as_str(), piece.range());
        let is_value = text[..span.start].trim_end().ends_with(':');
        let is_key = written.ends_with(':') || example[span.end..].trim_start_matches(' ').starts_with(':');
        if written.starts_with(['/', '#', '←', '(']) || written.starts_with("<--") {
            has_comment = true;
            // It stands between two ways to write one entry.
            has_gap |= written.trim_matches(['/', '#', '*', ' ']).eq_ignore_ascii_case("or");
            overwrite(&mut text, span, "", ' ');
        } else if written.starts_with(['.', '…', '|']) || written.starts_with("or ") {
            has_gap = true;
            let comma = example[span.end..].starts_with(',') && !is_value && written.starts_with(['.', '…']);
            overwrite(&mut text, span.start..span.end + usize::from(comma), if is_value { "0" } else { "" }, ' ');
        } else if !(written.starts_with(['"', '\'']) || is_key && written.starts_with(char::is_alphanumeric)) {
            // A placeholder that stands alone may be for whole entries.
            let is_entry = written.starts_with(['<', '{', '$']) && !is_value && !is_key;
            let goes_on =
                written.starts_with(char::is_alphabetic) && text[..span.start].trim_end_matches(' ').ends_with('0');
            has_gap |= is_entry;
            overwrite(&mut text, span, if is_entry || goes_on { "" } else { "0" }, ' ');
        }
    }
    Repaired { text, has_comment, has_gap }
}

/// Each value that starts at the left edge. What stands before the first, such as a request's line, is no JSON.
fn values(text: &str) -> Vec<Span> {
    let mut starts = Vec::new();
    let (mut at, mut is_between) = (0, true);
    for line in text.split_inclusive('\n') {
        starts.extend((is_between && line.starts_with(['{', '['])).then_some(at));
        let is_closed = line.trim_end().ends_with(['}', ']']) && !line.starts_with([' ', '\t']);
        is_between = is_closed || is_between && (starts.is_empty() && !line.contains('"') || line.trim().is_empty());
        at += line.len();
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let values: Vec<_> = starts.iter().zip(ends).map(|(&start, end)| start..end).collect();
    if values.is_empty() { std::iter::once(0..text.len()).collect() } else { values }
}
