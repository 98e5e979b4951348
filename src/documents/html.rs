//! The parts of raw HTML, and of MDX's tags, that matter to a claim.

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Comment,
    /// The value of `href` or `src`.
    Target,
    /// The value of `id` or `name`.
    Id,
    /// The contents of `<code>`.
    Code,
}

const OPENINGS: &[(&str, Part)] =
    &[("href=", Part::Target), ("src=", Part::Target), ("id=", Part::Id), ("name=", Part::Id)];

pub fn is_one_comment(html: &str) -> bool {
    let html = html.trim();
    html.starts_with("<!--") && html.find("-->").is_none_or(|end| end + 3 == html.len())
}

/// Each part and the span of its contents.
pub fn parts(html: &str) -> Vec<(Part, Span)> {
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(next) = html[at..].find(['<', ' ', '\t', '\n']) {
        at += next + 1;
        let Some((part, opening, closing)) = opening(&html[at - 1..]) else { continue };
        let start = at - 1 + opening;
        let Some(length) = html[start..].find(closing) else { break };
        found.push((part, start..start + length));
        at = start + length;
    }
    found
}

/// The part that `rest` opens, the length of its opening, and what closes it.
fn opening(rest: &str) -> Option<(Part, usize, &'static str)> {
    if rest.starts_with("<!--") {
        return Some((Part::Comment, 4, "-->"));
    }
    if rest.starts_with("<code>") {
        return Some((Part::Code, 6, "</code>"));
    }
    let attribute = rest.strip_prefix([' ', '\t', '\n'])?;
    let is_named = |name: &str| attribute.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    let &(name, part) = OPENINGS.iter().find(|(name, _)| is_named(name))?;
    match attribute.as_bytes().get(name.len())? {
        b'"' => Some((part, name.len() + 2, "\"")),
        b'\'' => Some((part, name.len() + 2, "'")),
        _ => Some((part, name.len() + 1, ">")).filter(|_| part == Part::Id),
    }
}
