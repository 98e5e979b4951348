//! What `cited-by` prints: one line a citation.

use super::Rendered;
use crate::text::{clipped, count, one_line};
use crate::workspace::Citation;

/// A call in an example can fill many lines.
const TEXT_BYTES: usize = 120;

pub fn render(citations: &[Citation]) -> Rendered {
    Rendered::plain(&citations.iter().map(line).collect::<String>())
}

/// For a model: as many as fit in `bytes`, with the first of each doc before the second of any.
pub fn within(citations: &[Citation], bytes: usize) -> String {
    let docs = || citations.chunk_by(|one, other| one.path == other.path);
    let mut ranked: Vec<_> = docs().flat_map(|of_doc| of_doc.iter().enumerate()).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut spent = 0;
    let fits = |citation: &&Citation| {
        spent += line(citation).len();
        spent <= bytes
    };
    let mut shown: Vec<_> = ranked.into_iter().map(|(_, citation)| citation).take_while(fits).collect();
    shown.sort_unstable();
    let all = format!("{} in {}", count(citations.len(), "citation"), count(docs().count(), "file"));
    let head = if shown.len() < citations.len() { format!("{all}, of which {} are shown", shown.len()) } else { all };
    format!("{head}:\n{}", shown.into_iter().map(line).collect::<String>())
}

fn line(Citation { path, line, column, text }: &Citation) -> String {
    format!("{path}:{line}:{column}: {}\n", clipped(&one_line(text), TEXT_BYTES))
}
