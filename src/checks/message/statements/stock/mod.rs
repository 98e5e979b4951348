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
    Bumped { name: String, version: String },
    /// Something in the code now has this value.
    Set { name: String, value: String },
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
    let mut found = Vec::from_iter(runs::fixed_in(words, passage));
    if !english::is_aside(words, passage) {
        let clauses = Clauses::of(words, passage, voice);
        found.extend(writings::of(&clauses));
        found.extend(values::of(&clauses));
        found.extend(api::of(&clauses));
        found.extend(runs::of(&clauses));
    }
    found
}

pub fn of_fence(body: &str, passage: &Passage) -> Vec<Stock> {
    if passage.is_step { Vec::new() } else { runs::files_run(body, &passage.span) }
}
