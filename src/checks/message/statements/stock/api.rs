//! "No API changes", "The public API is unchanged", "This is backward compatible".

use super::super::vocabulary::{Section, Words};
use super::clause::Clauses;
use super::{Said, Stock};

/// These leave "API" and "changes" meaning what the project offers. "No REST API changes" is about something else.
const MODIFIERS: Words = Words(
    "the any our its public external exported existing user-facing breaking surface or behavior behaviour functional",
);
const CHANGES: Words = Words("change changes break breaks breakage impact");
const ALTERS: Words =
    Words("change changing alter altering affect affecting break breaking touch touching modify modifying");
const ALTERED: Words = Words("changed modified affected altered touched broken");
const LINKS: Words =
    Words("this pr change changes it there is are was were has makes introduces contains remains stays fully all a");

pub fn of(clauses: &Clauses) -> Option<Stock> {
    let words = clauses.words;
    let skip = |from: usize, class: &Words| (from..).find(|&at| !class.has(words.word(at))).unwrap_or(from);
    let api_at = |from: usize| {
        let at = skip(from, &MODIFIERS);
        (matches!(words.word(at), "api" | "apis")
            || words.word_before(at) == "public" && matches!(words.word(at), "interface" | "interfaces" | "signatures"))
        .then(|| at + usize::from(words.word(at + 1) == "surface"))
    };
    let state_at = |from: usize| {
        let at = skip(from, &Words("is are was remains remain stays stay left completely exactly the as it"));
        let is_as_is = matches!(words.word_before(at), "is" | "was") && (from..at).any(|it| words.word(it) == "as");
        let is_same = matches!(
            words.word(at),
            "unchanged" | "untouched" | "same" | "intact" | "unaffected" | "stable" | "identical"
        );
        if words.word(at) == "not" && ALTERED.has(words.word(at + 1)) {
            return Some(at + 1);
        }
        (is_same || is_as_is).then(|| at - usize::from(is_as_is))
    };
    let breaking_at = |from: usize| {
        let noun = skip(api_at(from).map_or(from, |api| api + 1), &MODIFIERS);
        let names_it = api_at(from).is_some();
        (CHANGES.has(words.word(noun)) && (names_it || words.word_before(noun) == "breaking"))
            .then_some((noun, names_it))
    };
    // The last word of the statement that starts at `at`, and whether it names the API.
    let read = |at: usize| match (words.word(at), words.word(at + 1)) {
        ("non-breaking", "change") => Some((at + 1, false)),
        ("not", "a") if words.word(at + 2) == "breaking" => {
            Some((at + 3, false)).filter(|&(noun, _)| CHANGES.has(words.word(noun)))
        }
        ("doesn't", "introduce") => breaking_at(at + 2),
        ("does", "not") if words.word(at + 2) == "introduce" => breaking_at(at + 3),
        ("no" | "zero", _)
            if let Some(verb) =
                api_at(at + 1).map(|api| skip(api + 1, &LINKS)).filter(|&it| ALTERED.has(words.word(it))) =>
        {
            Some((verb, true))
        }
        ("no" | "zero", _) => {
            let noun = skip(at + 1, &MODIFIERS);
            let has_target = CHANGES.has(words.word(noun)) && matches!(words.word(noun + 1), "to" | "in" | "on");
            has_target.then(|| api_at(noun + 2)).flatten().map(|api| (api, true)).or_else(|| breaking_at(at + 1))
        }
        ("does" | "do" | "did", "not") if ALTERS.has(words.word(at + 2)) => Some((api_at(at + 3)?, true)),
        ("doesn't" | "don't" | "didn't" | "without", verb) if ALTERS.has(verb) => Some((api_at(at + 2)?, true)),
        ("keep" | "keeps" | "kept" | "leave" | "leaves" | "left", _) => Some((state_at(api_at(at + 1)? + 1)?, true)),
        ("preserve" | "preserves" | "preserved" | "maintains" | "maintained", _) => {
            let whole = skip(at + 1, &Words("full backward backwards"));
            api_at(at + 1).map(|api| (api, true)).or((words.word(whole) == "compatibility").then_some((whole, false)))
        }
        ("nothing", "changes") => Some((api_at(at + 3)?, true)),
        ("nothing", "in" | "about") => {
            Some((api_at(at + 2)? + 1, true)).filter(|&(verb, _)| words.word(verb).starts_with("change"))
        }
        ("none" | "n/a", _) if at == 0 && clauses.passage.section == Section::Breaking => Some((at, false)),
        ("backward" | "backwards", "compatible") => Some((at + 1, false)),
        ("backward-compatible" | "backwards-compatible", _) => Some((at, false)),
        _ => {
            // "Breaking changes: none"
            let (api, noun) = (api_at(at), skip(api_at(at).map_or(at, |api| api + 1), &MODIFIERS));
            let colon = noun + usize::from(CHANGES.has(words.word(noun)));
            let is_labelled = api.is_some() || words.word(at) == "breaking";
            if is_labelled && words.is_mark(colon, ":-|") && matches!(words.word(colon + 1), "none" | "no") {
                return Some((colon + 1, api.is_some()));
            }
            Some((state_at(api? + 1 + usize::from(words.is_mark(api? + 1, ":")))?, true))
        }
    };
    let is_everyone =
        |at: usize| matches!(words.word(at), "users" | "callers" | "consumers") && words.word(at + 1).is_empty();
    let after_marks = (1..words.tokens.len())
        .filter(|&at| words.is_mark(at - 1, ",-(") || matches!(words.word(at - 1), "with" | "so" | "and"));
    let starts = clauses.starts.iter().copied().chain(after_marks).map(|start| (start, skip(start, &LINKS)));
    let without = (0..words.tokens.len()).filter(|&at| words.word(at) == "without").map(|at| (at, at));
    starts.chain(without).find_map(|(start, at)| {
        let (last, names_it) = read(at)?;
        // "No breaking changes in v5" and "… for callers of `pay()`" promise less, or speak of a dependency.
        let next = words.word(last + 1);
        let is_whole = (next.is_empty() && clauses.ends_phrase(last + 1) && !words.is_mark(last + 1, ":"))
            || matches!(next, "and" | "here" | "were" | "are" | "introduced" | "made")
            || words.word(last + 2) == "this"
            || matches!(next, "for" | "to") && is_everyone(skip(last + 2, &MODIFIERS));
        let is_qualified = Words("except besides beyond other otherwise apart but if or unless").is_in(&words.tokens);
        // Compatibility is mostly said of one feature, unless the change is the subject or there is none.
        let is_about_all =
            words.word(at).starts_with("backward") <= (start == 0 && !matches!(words.word(0), "it" | "is" | "remains"));
        (is_whole && is_about_all && !is_qualified && clauses.hedge >= at)
            .then(|| Stock { span: words.span(at, last), said: Said::KeptApi { names_it } })
    })
}
