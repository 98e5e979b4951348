//! How a heading and a link to it are matched.

use super::Document;
use crate::text::word::Key;

impl Document {
    pub fn has_anchor(&self, anchor: &str) -> bool {
        let wanted = keys(anchor);
        self.anchors.iter().any(|found| wanted.contains(&key(&found.title)))
    }
}

/// Sites disagree on how a title becomes an anchor, but all keep its letters and digits.
pub fn key(title: &str) -> Key {
    Key::of(&title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>())
}

/// The keys of the titles that an anchor may stand for.
pub fn keys(anchor: &str) -> Vec<Key> {
    let anchor = anchor.trim_start_matches("user-content-");
    // A number tells repeated titles apart.
    let unnumbered =
        Some(anchor.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.ends_with(['-', '_']));
    // A site that keeps capitals may put the titles of the sections above before a heading's own.
    let is_nested = anchor.len() < 200 && anchor.contains(char::is_uppercase);
    let endings = anchor.match_indices('-').filter(|_| is_nested).map(|(at, _)| &anchor[at..]);
    std::iter::once(anchor).chain(unnumbered).chain(endings).map(key).collect()
}

/// A title's anchor, as GitHub makes it.
pub fn slug(title: &str) -> String {
    let kept = title.trim().chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }).collect()
}
