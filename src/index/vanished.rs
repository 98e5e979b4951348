//! Whether an edit takes away a name that a comment elsewhere could link to. It is told from the text, since it decides
//! whether a commit looks beyond its own files at all.

use rustc_hash::FxHashSet;

use super::Fact;
use super::classify::Content;
use crate::languages::introduces_a_name;
use crate::languages::lexer::{self, Context, Syntax, has_word};
use crate::text::indentation;

/// Whether one of the `suspected` names stood outside any function, and is now gone or no longer follows its keyword.
pub fn drops_a_name(path: &str, before: &str, after: &str, suspected: &[u32]) -> bool {
    let Some(language) = Content::of(path).language().filter(|language| language.is_code()) else { return false };
    let bodies = function_bodies(before);
    let is_outer = |at: usize| bodies.partition_point(|&edge| edge <= at) % 2 == 0;
    let lost = names(before, language.syntax, suspected, is_outer);
    !lost.is_empty() && !lost.is_subset(&names(after, language.syntax, suspected, |_| true))
}

/// The suspected words at the wanted places, each with whether a keyword such as `fn` comes before it.
fn names<'a>(
    source: &'a str,
    syntax: Syntax,
    suspected: &[u32],
    is_wanted: impl Fn(usize) -> bool,
) -> FxHashSet<(&'a str, bool)> {
    let (mut found, mut previous) = (FxHashSet::default(), "");
    lexer::words(source, syntax, |word| {
        if word.context == Context::Code
            && is_wanted(word.at)
            && suspected.binary_search(&Fact::Name(word.text).key()).is_ok()
        {
            found.extend([(word.text, false), (word.text, introduces_a_name(previous))]);
        }
        previous = word.text;
    });
    found
}

/// Where each starts and ends, by turns. A body is what is indented below a line with parentheses that opens no type.
fn function_bodies(source: &str) -> Vec<usize> {
    let (mut edges, mut header, mut at) = (Vec::new(), None, 0);
    for line in source.split_inclusive('\n') {
        let text = line.trim_ascii();
        let indentation = indentation(line);
        if !text.is_empty() && header.is_none_or(|header| indentation <= header) {
            edges.extend(header.map(|_| at));
            let opens_a_type =
                || ["class", "struct", "enum", "record", "trait", "mod"].iter().any(|word| has_word(text, word));
            // Go groups constants and variables in parentheses.
            let is_header =
                text.contains(['(', ')']) && !matches!(text, "const (" | "var (" | "type (") && !opens_a_type();
            header = is_header.then_some(indentation);
            edges.extend(header.map(|_| at + line.len()));
        }
        at += line.len();
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_local_variable_is_no_name_to_link_to() {
        let source = "class Kiln(Oven):\n    shelf = 1\n    def fire(self):\n        heat = 1\n\n    def cool(self):\n        self.fire()\n";
        let drops =
            |old: &str, name| drops_a_name("a.py", source, &source.replace(old, "other"), &[Fact::Name(name).key()]);
        assert!(drops("shelf", "shelf") && drops("cool", "cool") && drops("def fire", "fire"));
        assert!(!drops("heat", "heat"));
    }
}
