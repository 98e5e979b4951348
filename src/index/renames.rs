//! Which new declaration took the place of an old one, told from the edit to their file.

use rustc_hash::FxHashSet;

use super::Facts;
use crate::git::TextDiff;
use crate::languages::Declaration;
use crate::text::{Text, spelling};

/// How much of a long line is compared, on each side of the name.
const REACH: usize = 160;
/// A hunk of up to this many lines is compared line by line.
const SMALL_HUNK: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub name: String,
    /// The declaration is the same but for its name, and no other could be meant.
    pub is_certain: bool,
}

pub fn find(old: &Declaration, before: &Facts, after: &Facts, diff: &TextDiff) -> Option<Rename> {
    let hunk = diff.hunks.iter().find(|hunk| hunk.old.contains(&(old.line as usize)))?;
    let is_new = |new: &&Declaration| {
        new.kind == old.kind && new.name != old.name && hunk.new.contains(&(new.line as usize)) && !before.has(new)
    };
    let was = surroundings(&diff.old, old)?;
    let compared = |new: &'_ Declaration| Some(likeness(&was, &surroundings(&diff.new, new)?, &old.name, &new.name));
    let mut candidates: Vec<_> =
        after.all().iter().filter(is_new).filter_map(|new| Some((compared(new)?, new))).collect();
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let &(best, _) = candidates.first().filter(|(likeness, _)| *likeness >= 0.5)?;
    candidates.retain(|&(likeness, _)| likeness == best);
    // Lines as alike as `X = 1` or `fn x() {` are told apart only by their places, or by a like name.
    let faces_it = |new: &Declaration| {
        hunk.old.len() == hunk.new.len()
            && hunk.old.len() <= SMALL_HUNK
            && new.line as usize - hunk.new.start == old.line as usize - hunk.old.start
    };
    let is_alone = candidates.iter().map(|(_, new)| &new.name).collect::<FxHashSet<_>>().len() == 1;
    let facing = candidates.iter().find(|(_, new)| faces_it(new));
    let (_, new) =
        facing.or(candidates.first().filter(|(_, new)| is_alone && spelling::are_alike(&old.name, &new.name)))?;
    Some(Rename { name: new.name.clone(), is_certain: best >= 1.0 })
}

/// The tokens of a declaration's line before its name, nearest first, and those after it.
fn surroundings<'a>(text: &'a Text, declaration: &Declaration) -> Option<[Vec<&'a str>; 2]> {
    let (line, end) = (text.line_span(declaration.line as usize), declaration.at + declaration.name.len());
    let before = text
        .body
        .get(text.body.floor_char_boundary(declaration.at.saturating_sub(REACH)).max(line.start)..declaration.at)?;
    let after = text.body.get(end..text.body.floor_char_boundary(end + REACH).min(line.end))?;
    // A word that the reach cuts short would differ for no reason.
    let (mut before, mut after) = (tokens(before), tokens(after.trim_end().trim_end_matches(',')));
    before.reverse();
    before.truncate(REACH / 8);
    after.truncate(REACH / 8);
    Some([before, after])
}

/// The share of the tokens that stay in their places, where the old name may have become the new.
fn likeness(was: &[Vec<&str>; 2], is: &[Vec<&str>; 2], old: &str, new: &str) -> f64 {
    let sides = was.iter().zip(is);
    let stays = |(was, is): &(&&str, &&str)| was == is || (**was, **is) == (old, new);
    let same: usize = sides.clone().map(|(was, is)| was.iter().zip(is).filter(stays).count()).sum();
    (1 + same) as f64 / (1 + sides.map(|(was, is)| was.len().max(is.len())).sum::<usize>()) as f64
}

/// Words, with any hyphens in them, and single signs.
fn tokens(line: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-');
    let mut found = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
        found.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    found
}
