//! Keys of configuration: in JSON, YAML and TOML blocks, and hyphenated names in code spans.

use super::{Found, Passage, Subject};
use crate::text::word::{is_compound, is_screaming};

pub fn find(passage: &Passage, found: &mut Found) {
    let mut add = |key: &str| {
        let is_key = key.starts_with(|c: char| c.is_ascii_alphabetic())
            && key.ends_with(|c: char| c.is_ascii_alphanumeric())
            && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
        if is_key && is_compound(key) {
            let subject = if is_screaming(key) { Subject::Variable } else { Subject::Key };
            found.add(passage.span_of(key), subject(key.to_owned()));
        }
    };
    if passage.is_code_span() {
        add(passage.text.split([':', '=']).next().unwrap_or_default().trim_end().trim_matches('"'));
    }
    if matches!(passage.language(), Some("json" | "jsonc" | "json5" | "yaml" | "yml" | "toml" | "ini")) {
        for (key, _) in passage.text.lines().filter_map(|line| line.split_once([':', '='])) {
            add(key.trim_matches([' ', '\t', '"', '\'', '{', '-', '>']));
        }
    }
}
