//! "No API changes", "The public API is unchanged", "This is backward compatible".
//!
//! A sentence is boiled down to a few terms, and those are compared with the ways in which the promise is made.

use super::super::vocabulary::{Section, Words};
use super::super::words::Sentence;
use super::clause::Clauses;
use super::{Said, Stock};

const PROMISES: [&str; 16] = [
    "no api change",
    "no breaking api change",
    "no change api",
    "no breaking change api",
    "no breaking change",
    "no breaking api",
    "api no change",
    "api change no",
    "api no",
    "api same",
    "breaking change no",
    "breaking no",
    "keep api same",
    "keep api",
    "keep backward compatible",
    "non-breaking change",
];

/// Each term, with the words that it stands for.
const TERMS: [(&str, Words); 8] = [
    ("no", Words("no not zero none nothing without doesn't don't didn't n/a")),
    ("api", Words("api apis")),
    (
        "change",
        Words(
            "change changes changed changing impact alter altered altering affect affected affecting touch touched \
             touching modify modified modifying",
        ),
    ),
    ("breaking", Words("breaking break breaks breakage broken")),
    ("same", Words("same unchanged untouched intact unaffected stable identical as")),
    ("keep", Words("keep keeps kept leave leaves preserve preserves preserved maintains maintained")),
    ("backward", Words("backward backwards")),
    ("compatible", Words("compatible compatibility")),
];

/// These leave the promise as it is. Any other word, as in "no REST API changes", makes it one about something else.
const FILLERS: Words = Words(
    "the a any our its it this pr there is are was were has been does do did makes made introduce introduces \
     introduced contains remain remains stay stays left full fully all completely exactly here public external \
     exported existing user-facing surface or removed renamed behavior behaviour functional to in on about for users \
     callers consumers",
);

const QUALIFIERS: Words = Words("except besides beyond other otherwise apart but if unless");

pub fn of(clauses: &Clauses) -> Option<Stock> {
    let words = clauses.words;
    if QUALIFIERS.is_in(&words.tokens) {
        return None;
    }
    let ends_part = |at: usize| {
        words.is_mark(at, ",().;!")
            || matches!(words.word(at), "with" | "so" | "and") && !words.word_before(at).contains("compatib")
    };
    let follows = (1..words.tokens.len())
        .filter(|&at| ends_part(at - 1) || words.is_mark(at - 1, ":-") || words.word(at) == "without");
    std::iter::once(0).chain(follows).filter(|&start| start <= clauses.hedge).find_map(|start| {
        let end = (start..words.tokens.len())
            .find(|&at| ends_part(at) || words.is_mark(at, "-") && words.word(at + 1) != "none");
        let terms: Vec<_> =
            (start..end.unwrap_or(words.tokens.len())).filter_map(|at| Some((at, term(words, at)?))).collect();
        let said = Vec::from_iter(terms.iter().map(|&(_, term)| term)).join(" ");
        let is_promise = match &*said {
            // Compatibility is mostly said of one feature, unless the change is the subject or there is none.
            "backward compatible" | "backward-compatible" | "backwards-compatible" => {
                start == 0 && words.word(0) != "it"
            }
            "no" => start == 0 && clauses.passage.section == Section::Breaking,
            said => PROMISES.contains(&said),
        };
        let span = words.span(terms.first()?.0, terms.last()?.0);
        is_promise.then(|| Stock { span, said: Said::KeptApi { names_it: said.contains("api") } })
    })
}

/// `None` for a word that does not matter.
fn term<'a>(words: &'a Sentence, at: usize) -> Option<&'a str> {
    match (words.word_before(at), words.word(at)) {
        ("this" | "these" | "all", "change" | "changes") => None,
        ("public", "interface" | "interfaces" | "signatures") => Some("api"),
        (_, word) if FILLERS.has(word) || words.is_mark(at, ":-|") => None,
        (_, word) => Some(TERMS.iter().find(|(_, class)| class.has(word)).map_or(word, |&(term, _)| term)),
    }
}
