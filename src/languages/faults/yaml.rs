//! YAML, which docs write in pieces and as templates.

use serde::de::IgnoredAny;

use super::{Fault, PLACEHOLDER, is_elision, line_start, overwrite, with_lines_blanked};
use crate::model::yaml;
use crate::text::indentation;

pub fn fault(example: &str) -> Option<Fault> {
    let first = |text: &str| pieces(text).find_map(|(start, piece)| Some((start, parse(piece)?)));
    // `[ key: <type> ]` is a notation for what may be left out, and `"a" | "b"` one for a choice.
    let is_notation =
        |line: &str| line.trim_start().starts_with("[ ") && line.contains('<') || line.contains("\" | \"");
    first(example).filter(|_| !example.lines().any(is_notation))?;
    let is_alone = |line: &str| PLACEHOLDER.find(line).is_some_and(|found| found.range() == (0..line.len()));
    let mut text =
        with_lines_blanked(example, |line| is_alone(line) || line.starts_with("//") || line.contains("[!code --]"));
    // Where a template makes the YAML, its tags may stand anywhere. Elsewhere they are text, and must be valid as that.
    let is_template = ["{%", "{{-", ".Values", "<%"].iter().any(|sign| example.contains(sign))
        || PLACEHOLDER.find_iter(example).any(|tag| tag.as_str().starts_with("{{") && tag.as_str().contains(" \""));
    for found in PLACEHOLDER.find_iter(example).filter(|it| is_template || it.as_str().starts_with(['<', '$'])) {
        if !text[found.range()].trim().is_empty() {
            overwrite(&mut text, found.range(), "", '_');
        }
    }
    // The marks of a diff.
    let text: String = text
        .split_inclusive('\n')
        .map(|it| it.strip_prefix('+').map_or(it.to_owned(), |rest| format!(" {rest}")))
        .collect();
    let (start, error) = first(&text)?;
    // Front matter is followed by a page.
    let opening = example.lines().find(|line| !line.starts_with('#'));
    let is_page = opening.is_some_and(|line| line.starts_with("---")) && text[..start].matches("---\n").count() >= 2;
    let message = error.message.split(", while ").next().unwrap_or_default().to_owned();
    (!is_page).then(|| Fault { at: start + line_start(&text[start..], error.line), message })
}

fn parse(piece: &str) -> Option<yaml::YamlError> {
    let error = yaml::parse::<IgnoredAny>("", piece).err()?;
    // The anchor may be in a part that is not shown, lines without a key are no YAML at all, and a limit is our own.
    let is_excused = ["unknown anchor", "more than one document", "limit"].iter().any(|it| error.message.contains(it));
    (!is_excused).then_some(error)
}

/// The documents, and the runs of lines between elisions, each with its offset.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut pieces, mut start, mut at) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        if line.starts_with("---") || is_elision(line.trim()) {
            pieces.push((start, &text[start..at]));
            start = at + line.len();
        }
        at += line.len();
    }
    pieces.push((start, &text[start..]));
    // After an elision, a piece may start deep inside what is left out.
    pieces.into_iter().filter(move |(_, piece)| {
        let mut lines = piece.lines().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
        let first = lines.next().map_or(0, indentation);
        lines.all(|line| indentation(line) >= first)
    })
}
