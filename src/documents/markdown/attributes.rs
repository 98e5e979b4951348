//! Lists of attributes, such as `{#id .class}`, with which most sites let a doc set an id.

use crate::documents::{Heading, Piece};

/// Longer braces are prose or code.
const MAX_BYTES: usize = 300;

/// The id in the list of attributes that `text` starts with.
pub fn id(text: &str) -> Option<&str> {
    let (list, _) = text[..text.floor_char_boundary(MAX_BYTES)].strip_prefix('{')?.split_once('}')?;
    let id = |word| str::strip_prefix(word, '#').or_else(|| str::strip_prefix(word, "id="));
    let id = words(list).find_map(id)?.trim_matches(['"', '\'']).trim_end_matches('\\');
    Some(id).filter(|id| !id.is_empty() && !id.ends_with('#'))
}

/// MDX writes them as a comment.
fn words(list: &str) -> impl Iterator<Item = &str> {
    list.trim_matches([':', '/', '*']).split_whitespace()
}

/// Sets apart the braces that a heading ends with. `written` is its source.
pub fn split_off(heading: &mut Heading, written: &str) {
    let line = written.lines().next().unwrap_or_default().trim_end_matches([' ', '\t', '#']);
    let Some(braces) = line.rfind('{').map(|at| &line[at..]).filter(|braces| braces.ends_with('}')) else { return };
    let is_opening = |(piece, text): &(Piece, String)| *piece == Piece::Text && text.contains('{');
    let Some(position) = heading.pieces.iter().rposition(is_opening) else { return };
    let is_attribute = |word: &str| word.starts_with(['#', '.']) || word.contains('=');
    let is_list = words(&braces[1..]).next().is_some_and(is_attribute);
    if !is_list && braces.ends_with("\\}") {
        return;
    }
    heading.pieces.truncate(position + 1);
    let before = &mut heading.pieces[position].1;
    let (title, _) = before.rsplit_once('{').unwrap_or_default();
    let kept = if is_list { title.trim_end() } else { title }.len();
    let list = format!("{}{braces}", &title[kept..]);
    before.truncate(kept);
    heading.pieces.push((if is_list { Piece::Attributes } else { Piece::Braces }, list));
    heading.id = id(braces).map(str::to_owned);
}
