//! Names that stand for whatever the reader has.

use crate::text::word::{is_among, pieces};

const ANYWHERE: &str = "foo bar baz qux xxx xx xyz yyyy nnn nnnn yourname";
const AT_THE_START: &str = "my your some username myapp myproject mypackage mymodule";

/// Whether a name, or any part of a path, is a placeholder.
pub fn is_placeholder(text: &str) -> bool {
    let is_one = |part: &str| {
        let words = pieces(part);
        words.first().is_some_and(|first| is_among(first, AT_THE_START) || is_among(first, ANYWHERE))
            || words.iter().any(|word| is_among(word, ANYWHERE) && !word.eq_ignore_ascii_case("bar"))
    };
    text.contains("...") || text.contains("path/to") || text.split('/').any(is_one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_word_that_looks_like_one_is_kept() {
        assert!(["src/my-plugin.ts", "path/to/file", "MyAgent", "test_foo.py"].into_iter().all(is_placeholder));
        assert!(!["src/path.rs", "progress_bar", "mypy.ini"].into_iter().any(is_placeholder));
    }
}
