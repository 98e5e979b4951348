//! The statements that descriptions make again and again, and that a diff can contradict: "Added tests".

mod api;
mod clause;
mod runs;
mod values;
mod writings;

use self::clause::Clauses;
use super::Voice;
use super::passages::Passage;
use super::vocabulary as english;
use super::words::Sentence;
use crate::text::Span;

/// In tokens. A longer one is pasted data, and the cost of reading a sentence grows faster than its length.
const LONGEST_SENTENCE: usize = 120;

#[derive(Clone, Debug, PartialEq)]
pub struct Stock {
    /// The words that say it.
    pub span: Span,
    pub said: Said,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    /// It was added to or updated.
    Wrote(Writing),
    /// A dependency, or the project itself, is now at this version.
    /// Unless the verb `is_plain`, the words only mean that if a manifest lists the name.
    Bumped { name: String, version: String, is_plain: bool },
    /// Something in the code now has this value. Unless the verb `is_plain`, only if the code gives that name one.
    Set { name: String, value: String, is_plain: bool },
    /// The API is as it was. Where it only says that nothing breaks, it does not tell that there is one.
    KeptApi { names_it: bool },
    /// A command was run on this file.
    Ran { path: String },
    /// Something was mended in this commit.
    FixedIn { commit: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Writing {
    Tests,
    Docs,
    Readme,
    Changelog,
}

pub fn of(words: &Sentence, passage: &Passage, voice: Voice) -> Vec<Stock> {
    if words.tokens.len() > LONGEST_SENTENCE {
        return Vec::new();
    }
    let mut found = Vec::from_iter(runs::fixed_in(words, passage));
    let Some(clauses) = Clauses::of(words, passage, voice) else { return found };
    found.extend(api::of(&clauses));
    if !english::has_proviso(&words.tokens, passage) {
        found.extend([writings::of, values::of, runs::of].into_iter().flat_map(|read| read(&clauses)));
    }
    found
}

pub fn of_fence(body: &str, passage: &Passage) -> Vec<Stock> {
    if passage.is_step { Vec::new() } else { runs::files_run(body, &passage.span) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{Reading, own_text};
    use super::*;
    use crate::text::Text;

    const WORDS: &str = "add added new tests docs README no API changes none breaking to from now is was the a with in \
        bump set `x_y` a.py 1.2.0 60 , : - ( ) | → fixed 0f3c9a1 ran `go` ``` [x] \n \n- \n\n #T é ` \" and version of";

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(3000))]

        #[test]
        fn their_words_in_any_order_are_read_without_a_panic(
            words in prop::collection::vec(prop::sample::select(Vec::from_iter(WORDS.split(' '))), 0..12),
        ) {
            let text = Text::new("message", words.join(" "));
            prop_assert!(own_text(&text, Some("#")).body.len() <= text.body.len());
            for voice in [Voice::Description, Voice::Reply] {
                for stock in Reading::of(&text, None, voice).sentences.into_iter().flat_map(|it| it.stock) {
                    prop_assert!(text.body.get(stock.span).is_some_and(|said| !said.is_empty()));
                }
            }
        }
    }
}
