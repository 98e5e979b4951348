//! Keys of configuration: in JSON, YAML and TOML blocks, and hyphenated names in code spans.

mod name;
mod setting;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::name::Key;
use self::setting::Setting;
use super::{Check, Claims, Passage, variable};
use crate::index::settings::Block;
use crate::languages::Family;
use crate::text::word::{is_compound, is_screaming};

pub const CHECK: Check = Check { kind: "key", rules: &[&name::MISSING_KEY, &setting::UNKNOWN_SETTING], extract };

/// A larger block is a dump, and no example of settings.
const MAX_KEYS: usize = 500;

fn extract(passage: &Passage, claims: &mut Claims) {
    let placed = in_block(passage, claims);
    let mut add = |key: &str| match passage.span_of(key) {
        span if !is_key(key) || placed.contains(&span.start) => {}
        span if is_screaming(key) => claims.add(span, variable::Variable(key.to_owned())),
        span if is_compound(key) => claims.add(span, Key(key.to_owned())),
        _ => {}
    };
    if passage.is_code_span() {
        add(passage.text.split([':', '=']).next().unwrap_or_default().trim_end().trim_matches('"'));
    }
    if passage.family() == Some(Family::Data) {
        for (key, _) in passage.text.lines().filter_map(|line| line.split_once([':', '='])) {
            add(key.trim_matches([' ', '\t', '"', '\'', '{', '-', '>']));
        }
    }
}

fn is_key(key: &str) -> bool {
    key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.ends_with(|c: char| c.is_ascii_alphanumeric())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-')
}

/// Claims each key of a block that parses, at its depth, and gives where those keys start.
fn in_block(passage: &Passage, claims: &mut Claims) -> FxHashSet<usize> {
    let mut placed = FxHashSet::default();
    let Some((listing, values)) = passage.data.as_ref().filter(|(_, values)| values.iter().count() <= MAX_KEYS) else {
        return placed;
    };
    let block = Arc::new(Block::of(values));
    for value in values.iter() {
        for (depth, (key, at)) in value.keys.iter().zip(&value.key_offsets).enumerate() {
            let span = at
                .filter(|&at| listing.text[at..].starts_with(key.as_str()))
                .map(|at| listing.place(&(at..at + key.len())));
            if let Some(span) = span.filter(|span| is_key(key) && !is_screaming(key) && placed.insert(span.start)) {
                let by_name = is_compound(key).then(|| Key(key.clone()));
                claims.add(span, Setting { block: Arc::clone(&block), keys: value.keys[..=depth].to_vec(), by_name });
            }
        }
    }
    placed
}
