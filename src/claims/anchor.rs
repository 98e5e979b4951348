//! How a heading and a link to it are matched.

use super::Doc;
use crate::text::word::Key;

impl Doc {
    pub fn has_anchor(&self, anchor: &str) -> bool {
        let wanted = keys(anchor);
        self.anchors.iter().any(|title| wanted.contains(&key(title)))
    }
}

/// Sites disagree on how a title becomes an anchor, but all keep its letters and digits.
pub fn key(title: &str) -> Key {
    Key::of(&title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>())
}

/// An anchor as it is, and without the number that tells repeated titles apart.
pub fn keys(anchor: &str) -> [Key; 2] {
    let anchor = anchor.trim_start_matches("user-content-");
    let unnumbered = anchor.trim_end_matches(|c: char| c.is_ascii_digit());
    [key(anchor), key(if unnumbered.ends_with(['-', '_']) { unnumbered } else { anchor })]
}
