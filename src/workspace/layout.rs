//! Where a rewrite changes more than its words: in a title, and in a table that is drawn to size.

use unicode_width::UnicodeWidthStr;

use crate::checks::Claim;
use crate::documents::anchor::key;
use crate::documents::{AnchorKind, BlockKind, Document, Format};
use crate::model::finding::{Edit, Finding};

/// Why a claim cannot be rewritten in place. `after` is its doc with every rewrite, on the same lines.
pub fn hindrance(before: &Document, after: &Document, claim: &Claim, finding: &Finding) -> Option<&'static str> {
    let line = finding.line as usize;
    let changes_width = finding.suggestion.as_ref().is_some_and(|new| new.width() != finding.text.width());
    match before.block_of(claim.token).kind {
        BlockKind::Heading => {
            (namesakes(after, line) > namesakes(before, line)).then_some("its heading would take the anchor of another")
        }
        _ => (is_restructured(before) && changes_width && is_in_drawn_table(before, line))
            .then_some("its table would have to be drawn again"),
    }
}

/// In reStructuredText, the lines below and above a title must be as long as it is.
pub fn underlines(before: &Document, after: &Document, claim: &Claim) -> Vec<Edit> {
    let block = before.block_of(claim.token);
    if block.kind != BlockKind::Heading || !is_restructured(before) {
        return Vec::new();
    }
    let title = before.text.line_of(block.span.start);
    let [old, new] = [before, after].map(|document| text_of(document, title).trim_end().width());
    let under = text_of(before, title + 1).trim_end();
    let Some(sign) = under.chars().next().filter(|it| it.is_ascii_punctuation()) else { return Vec::new() };
    let resized = sign.to_string().repeat(if under.len() == old { new } else { under.len().max(new) });
    let lines = [title - 1, title + 1].into_iter().filter(|&it| it > 0 && text_of(before, it).trim_end() == under);
    lines.map(|line| Edit { line: line as u32, column: 1, old: under.to_owned(), new: resized.clone() }).collect()
}

fn is_restructured(document: &Document) -> bool {
    Format::of(&document.text.name) == Some(Format::ReStructuredText)
}

fn text_of(document: &Document, line: usize) -> &str {
    document.slice(&document.text.line_span(line))
}

/// How many headings have the title of the one on `line`.
fn namesakes(document: &Document, line: usize) -> usize {
    let titles = document.anchors.iter().filter_map(|anchor| match &anchor.kind {
        AnchorKind::Heading(heading) => Some((document.text.line_of(anchor.at), key(&heading.title()))),
        _ => None,
    });
    let titles: Vec<_> = titles.collect();
    titles.iter().find(|(at, _)| *at == line).map_or(0, |(_, own)| titles.iter().filter(|(_, it)| it == own).count())
}

/// A simple table opens with a rule for each column, and ends with one that a blank line follows.
fn is_in_drawn_table(document: &Document, line: usize) -> bool {
    let text = |line| text_of(document, line).trim();
    let is_rule = |line: &usize| text(*line).contains("= ") && text(*line).chars().all(|c| matches!(c, '=' | ' '));
    let is_grid = text(line).starts_with('|') && text(line).ends_with('|');
    is_grid || (1..line).rev().find(is_rule).is_some_and(|rule| !text(rule + 1).is_empty())
}
