//! The signals that a code block gives of its own lines: by its title, its comments and its guards.

use super::{Signal, words};
use crate::documents::{Block, Document};
use crate::text::word::is_among;
use crate::text::{Span, indentation};

/// `code` is the block's contents, and `at` a place in them.
pub fn signals(document: &Document, block: &Block, code: &Span, at: usize) -> Vec<Signal> {
    let body = &document.text.body;
    let own = document.text.line_span(document.text.line_of(at));
    let reach = body.ceil_char_boundary(own.start.saturating_sub(words::CODE_REACH).max(code.start).min(own.start));
    let (line, above) = (&body[own.clone()], || body[reach..own.start].lines().rev());
    let title = &body[block.span.start.min(code.start)..code.start];
    // A heading of the lines below it, such as `# Before`, holds until the next one.
    let marks = comment(line).into_iter().chain(above().filter(|line| is_comment(line)));
    let way = marks.filter_map(way).next().or_else(|| way(title.trim_start().split_once(' ')?.1));
    let speaks_of_then =
        |said: &[String]| words::has(said, words::OTHER_TIME) || words::has(said, words::GONE_FROM_CODE);
    let paragraph = above().take_while(|line| !line.trim().is_empty()).filter(|line| is_comment(line));
    let said: Vec<_> =
        comment(line).into_iter().chain(paragraph.take(words::ABOUT)).chain([title]).flat_map(words::of).collect();
    let below = &body[own.end.min(code.end)
        ..body.floor_char_boundary(own.end + words::CODE_REACH).min(code.end).max(own.end.min(code.end))];
    let raised = [
        (way == Some(Way::Old) || line.contains("[!code --]"), Signal::Past),
        (way.is_none() && speaks_of_then(&said), Signal::NearPast),
        (words::has(&said, words::FAILS), Signal::Failing),
        (is_guarded(line, above(), below), Signal::Denied),
    ];
    raised.into_iter().filter_map(|(is_raised, signal)| is_raised.then_some(signal)).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Old,
    New,
}

/// Which way a short label says that its code shows, as "Before (v1):" does and "Before you start" does not.
pub fn way(label: &str) -> Option<Way> {
    let head = label.split([':', '(', ',', '—']).next().unwrap_or_default();
    let said: Vec<_> = words::of(head).filter(|word| !is_among(word, "title v the")).collect();
    let is_label =
        said.len() <= words::ABOUT && !said.iter().any(|word| is_among(word, "you we") || word.ends_with("ing"));
    match said.first().filter(|_| is_label) {
        _ if label.contains(['❌', '✗', '🚫']) => Some(Way::Old),
        _ if label.contains(['✅', '✓']) => Some(Way::New),
        Some(first) if is_among(first, words::OLD_WAY) => Some(Way::Old),
        Some(first) if is_among(first, words::NEW_WAY) => Some(Way::New),
        _ => None,
    }
}

fn is_comment(line: &str) -> bool {
    ["#", "//", "/*", "<!--"].iter().any(|start| line.trim_start().starts_with(start))
}

/// The comment at the end of a line.
fn comment(line: &str) -> Option<&str> {
    [" # ", " // "].iter().find_map(|start| line.rfind(start)).map(|at| &line[at..])
}

/// Whether the line is in a block that expects it to fail, or that first asks whether it would.
fn is_guarded<'a>(line: &str, above: impl Iterator<Item = &'a str>, below: &str) -> bool {
    let is_guard = |line: &str| words::GUARDS.split_ascii_whitespace().any(|guard| line.contains(guard));
    let mut level = indentation(line);
    let mut enclosing = above.filter(|line| !line.trim().is_empty()).filter(|line| {
        let is_outer = indentation(line) < level;
        level = level.min(indentation(line));
        is_outer
    });
    let is_caught = || below.lines().find(|line| line.trim_start().starts_with("except")).is_some_and(is_guard);
    enclosing.any(|outer| is_guard(outer) || outer.trim() == "try:" && is_caught())
}
