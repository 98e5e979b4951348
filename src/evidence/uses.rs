//! The words that one file uses, without a parser.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::languages::lexer::{self, Context, Syntax, Word};
use crate::text::path::extension;

/// Longer runs of letters are data.
pub(super) const MAX_WORD_BYTES: usize = 96;

/// Visits each word that could be a name, and tells whether a keyword such as `fn` introduces it.
pub fn each<'a>(path: &str, source: &'a str, mut visit: impl FnMut(Word<'a>, bool)) {
    let mut declares_at = usize::MAX;
    lexer::words(source, Syntax::named(extension(path)), |word| {
        if (2..=MAX_WORD_BYTES).contains(&word.text.len()) && !word.text.as_bytes()[0].is_ascii_digit() {
            visit(word, word.at == declares_at);
            if word.context == Context::Code && introduces_a_name(word.text) {
                declares_at = word.at + word.text.len() + 1;
            }
        }
    });
}

fn introduces_a_name(word: &str) -> bool {
    matches!(
        word,
        "fn" | "def" | "func" | "fun" | "function" | "class" | "struct" | "enum" | "trait" | "interface" | "type"
    )
}

/// `name(…) {`, as a method is written where no keyword introduces it.
fn opens_a_method(source: &str, word: &Word) -> bool {
    let Some(rest) = source.as_bytes()[word.at + word.text.len()..].strip_prefix(b"(") else { return false };
    let closing = rest.iter().take(200).position(|&byte| matches!(byte, b')' | b'('));
    let after = closing.and_then(|at| rest[at..].strip_prefix(b")")).unwrap_or_default().trim_ascii_start();
    !source[..word.at].ends_with('.')
        && (after.starts_with(b"{") || after.starts_with(b":") || after.starts_with(b"throws"))
}

/// How often a file declares each word that it has in code, and which words it has in strings.
#[derive(Default)]
pub struct Uses<'a>(FxHashMap<u64, (&'a str, u32)>);

impl<'a> Uses<'a> {
    pub fn of(path: &str, source: &'a str) -> Self {
        let mut uses = FxHashMap::with_capacity_and_hasher(source.len() / 40, FxBuildHasher);
        each(path, source, |word, is_declared| {
            if word.context != Context::Comment {
                let spelling = FxBuildHasher.hash_one((word.text, word.context == Context::Code));
                uses.entry(spelling).or_insert((word.text, 0)).1 +=
                    u32::from(is_declared || word.context == Context::Code && opens_a_method(source, &word));
            }
        });
        Self(uses)
    }

    /// The words that `later` no longer has, or declares less often.
    pub fn dropped_by(&self, later: &Self) -> impl Iterator<Item = &'a str> {
        let is_dropped = |spelling, declared| later.0.get(spelling).is_none_or(|&(_, still)| still < declared);
        self.0
            .iter()
            .filter(move |&(spelling, &(_, declared))| is_dropped(spelling, declared))
            .map(|(_, &(word, _))| word)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drops(old: &str, new: &str, word: &str) -> bool {
        Uses::of("a.rs", old).dropped_by(&Uses::of("a.rs", new)).any(|dropped| dropped == word)
    }

    #[test]
    fn a_word_is_dropped_with_its_declaration_or_its_last_use() {
        assert!(drops("fn pay() {} fn go() { pay() }", "fn go() { pay() }", "pay"));
        assert!(drops("const FEE: u8 = 1;", "// FEE", "FEE"));
        assert!(!drops("fn pay() {} fn go() { pay() }", "fn pay() {}", "pay"));
    }
}
