//! Which words an edit may have stopped declaring, told from the text alone.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Fact;
use crate::languages::Language;
use crate::languages::lexer::{self, Context};
use crate::text::indentation;

/// The keys of the words that `after` no longer has in the same surroundings: on the same line, under the same less
/// indented lines, and inside as many brackets. Only such a word can have stopped being declared.
pub fn disturbed(before: &str, after: &str, language: &Language) -> Vec<u32> {
    let mut kept = FxHashMap::<u64, u32>::with_capacity_and_hasher(after.len() / 16, FxBuildHasher);
    in_surroundings(after, language, |_, place, _| *kept.entry(place).or_default() += 1);
    let mut keys = Vec::new();
    in_surroundings(before, language, |word, place, line| match kept.get_mut(&place).filter(|left| **left > 0) {
        Some(left) => *left -= 1,
        None => {
            keys.push(Fact::Name(word).key());
            keys.extend((!after.is_empty() && may_inherit(word, line)).then(|| Fact::Inheritance.key()));
        }
    });
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Whether a word may be part of a type's list of bases, or of an import of all of a module.
fn may_inherit(word: &str, line: &str) -> bool {
    let is_listed_alone = word.starts_with(char::is_uppercase) && !line.trim().contains([' ', '(', ':', '=']);
    is_listed_alone
        || matches!(
            word,
            "class" | "struct" | "trait" | "interface" | "impl" | "extends" | "implements" | "include" | "serde"
        )
        || word == "type" && line.contains(" = ")
        || matches!(word, "import" | "export" | "use") && line.contains('*')
}

/// Visits each word outside comments with a hash of it and its surroundings, and with the start of its line.
fn in_surroundings<'a>(source: &'a str, language: &Language, mut visit: impl FnMut(&'a str, u64, &'a str)) {
    let mut enclosing = vec![(0, FxBuildHasher.hash_one(language.parser(source)))];
    let (mut lines, mut line, mut line_end, mut depth, mut place) = (source.split_inclusive('\n'), "", 0, 0_isize, 0);
    lexer::words(source, language.syntax, |word| {
        if word.context == Context::Comment {
            return;
        }
        if word.at >= line_end {
            while word.at >= line_end {
                depth += line
                    .bytes()
                    .map(|byte| isize::from(matches!(byte, b'{' | b'(')) - isize::from(matches!(byte, b'}' | b')')))
                    .sum::<isize>();
                line = lines.next().unwrap_or(source);
                line_end += line.len();
            }
            let level = 1 + indentation(line);
            while enclosing.pop_if(|(above, _)| *above >= level).is_some() {}
            place = FxBuildHasher.hash_one((enclosing.last(), line.trim_ascii(), depth));
            enclosing.push((level, place));
        }
        visit(
            word.text,
            FxBuildHasher.hash_one((place, word.text, word.context)),
            &line[..line.floor_char_boundary(200)],
        );
    });
}
