//! "No API changes", "The public API is unchanged", "This is backward compatible".

use super::super::vocabulary::Words;
use super::clause::Clauses;
use super::{Said, Stock};

/// These leave "API" and "changes" meaning what the project offers. "No REST API changes" is about something else.
const MODIFIERS: Words = Words(
    "the any our its public external exported existing user-facing breaking surface or behavior behaviour functional",
);
const CHANGES: Words = Words("change changes break breaks breakage impact");
const ALTERS: Words =
    Words("change changing alter altering affect affecting break breaking touch touching modify modifying");
const LINKS: Words = Words(
    "this pr change changes it there is are was were has makes introduces contains remains stays fully all should",
);

pub fn of(clauses: &Clauses) -> Option<Stock> {
    let words = clauses.words;
    let skip = |from: usize, class: &Words| (from..).find(|&at| !class.has(words.word(at))).unwrap_or(from);
    let api_at = |from: usize| {
        let at = skip(from, &MODIFIERS);
        matches!(words.word(at), "api" | "apis").then(|| at + usize::from(words.word(at + 1) == "surface"))
    };
    // The last word of the statement that starts at `at`, and whether it names the API.
    let read = |at: usize| match (words.word(at), words.word(at + 1)) {
        ("no", _) => {
            let (api, noun) = (api_at(at + 1), skip(api_at(at + 1).map_or(at + 1, |api| api + 1), &MODIFIERS));
            let target = matches!(words.word(noun + 1), "to" | "in" | "on").then(|| api_at(noun + 2)).flatten();
            let is_breaking = words.word_before(noun) == "breaking";
            let names_it = api.or(target).is_some();
            (CHANGES.has(words.word(noun)) && (names_it || is_breaking)).then(|| (target.unwrap_or(noun), names_it))
        }
        ("does" | "do" | "did", "not") if ALTERS.has(words.word(at + 2)) => Some((api_at(at + 3)?, true)),
        ("doesn't" | "don't" | "didn't" | "without", verb) if ALTERS.has(verb) => Some((api_at(at + 2)?, true)),
        ("backward" | "backwards", "compatible") => Some((at + 1, false)),
        ("backward-compatible" | "backwards-compatible", _) => Some((at, false)),
        ("breaking", "changes") if words.is_mark(at + 2, ":") && words.word(at + 3) == "none" => Some((at + 3, false)),
        _ => {
            let state = skip(api_at(at)? + 1, &Words("is are was remains remain stays stay left completely the"));
            matches!(words.word(state), "unchanged" | "untouched" | "same" | "intact" | "unaffected")
                .then_some((state, true))
        }
    };
    let after_marks =
        (1..words.tokens.len()).filter(|&at| words.is_mark(at - 1, ",-(") || words.word(at - 1) == "with");
    let starts = clauses.starts.iter().copied().chain(after_marks).map(|start| (start, skip(start, &LINKS)));
    let without = (0..words.tokens.len()).filter(|&at| words.word(at) == "without").map(|at| (at, at));
    starts.chain(without).find_map(|(start, at)| {
        let (last, names_it) = read(at)?;
        // "No breaking changes in v5" and "… for callers of `pay()`" promise less, or speak of a dependency.
        let next = words.word(last + 1);
        let is_whole = (next.is_empty() && clauses.ends_phrase(last + 1) && !words.is_mark(last + 1, ":"))
            || matches!(next, "and" | "here" | "were" | "are" | "introduced" | "made")
            || words.word(last + 2) == "this";
        let is_qualified = Words("except besides beyond other otherwise apart but").is_in(&words.tokens);
        // Compatibility is mostly said of one feature, unless the change is the subject or there is none.
        let is_about_all =
            words.word(at).starts_with("backward") <= (start == 0 && !matches!(words.word(0), "it" | "is" | "remains"));
        (is_whole && is_about_all && !is_qualified && clauses.hedge >= at)
            .then(|| Stock { span: words.span(at, last), said: Said::KeptApi { names_it } })
    })
}
