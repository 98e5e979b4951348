//! "Added tests", "Docs updated", "Covered by a new regression test".

use super::super::Voice;
use super::super::subject::Shape;
use super::super::vocabulary::{self as english, Section, Words};
use super::super::words::Token;
use super::clause::Clauses;
use super::{Said, Stock, Writing};

const WRITES: Words = Words(
    "add create introduce implement write wrote written include extend expand update revise refresh rewrite rewrote \
     rewritten improve clarify adjust amend",
);

/// Their object is what was written about.
const TELLS: Words = Words("document mention note describe explain");

/// These only say in which form, as in "test cases" and "a changelog entry".
const FORMS: Words = Words("case cases coverage suite file files entry entries section page pages note notes");

/// A noun phrase has no more words than this.
const LONGEST_PHRASE: usize = 6;

pub fn of(clauses: &Clauses) -> Vec<Stock> {
    let (words, mut found) = (clauses.words, Vec::new());
    let mut add =
        |first, (last, writing)| found.push(Stock { span: words.span(first, last), said: Said::Wrote(writing) });
    for verb in clauses.active(WRITES) {
        let (objects, end) = objects(clauses, verb + 1);
        // "Add the docs to `mkdocs.yml`" is a statement about that file.
        let target = words.tokens.get(end + 1).and_then(Token::subject);
        if matches!(words.word(end), "to" | "in") && target.is_some_and(|it| it.shape == Shape::Path) {
            continue;
        }
        let is_add = words.word(verb).starts_with("add");
        let attached = match words.word(end) {
            "with" if is_add => head(clauses, end + 1).filter(|&(_, writing)| writing == Writing::Tests),
            "to" | "in" => place(clauses, end),
            _ => None,
        };
        objects.into_iter().chain(attached).for_each(|object| add(verb, object));
    }
    for verb in clauses.active(TELLS) {
        let named = (verb + 1..clauses.hedge).filter(|&at| words.word(at) == "in").find_map(|at| place(clauses, at));
        // "Document parsing is faster" has a noun.
        let has_object =
            english::DETERMINERS.has(words.word(verb + 1)) || matches!(words.word(verb + 1), "that" | "how" | "why");
        let is_verb = has_object
            || english::is_past(words.word(verb))
                && !clauses.ends_phrase(verb + 1)
                && verb + 1 < words.tokens.len()
                && words.tokens[verb + 1].subject().is_some();
        let documents = (is_verb && words.word(verb).starts_with("document")).then_some((verb, Writing::Docs));
        named
            .filter(|_| is_verb || english::is_past(words.word(verb)))
            .or(documents)
            .into_iter()
            .for_each(|object| add(verb, object));
    }
    for &start in &clauses.starts {
        let (subjects, end) = objects(clauses, start);
        // "Tests for the parser were added"
        let after_topic = (end..clauses.hedge).find(|&at| matches!(words.word(at), "was" | "were" | "has" | "have"));
        let end = after_topic.filter(|_| matches!(words.word(end), "for" | "covering")).unwrap_or(end);
        let is_included = matches!((words.word(end), words.word(end + 1)), ("is" | "are", "included"));
        let verb = clauses
            .passive(end + usize::from(is_included), &WRITES)
            .filter(|_| clauses.passage.section != Section::Instructions);
        subjects
            .into_iter()
            .zip(std::iter::repeat(verb))
            .filter_map(|((_, writing), verb)| Some((verb?, writing)))
            .for_each(|it| add(start, it));
    }
    for new in (0..clauses.hedge).filter(|&at| words.word(at) == "new" && is_offered(clauses, at)) {
        head(clauses, new).filter(|&(_, writing)| writing == Writing::Tests).into_iter().for_each(|it| add(new, it));
    }
    found.sort_by_key(|stock| stock.span.start);
    found.dedup_by(|one, other| one.said == other.said);
    found
}

/// The writings in a list of noun phrases that starts at `start`, and where the list ends.
fn objects(clauses: &Clauses, start: usize) -> (Vec<(usize, Writing)>, usize) {
    let (words, mut found, mut at) = (clauses.words, Vec::new(), start);
    loop {
        let writing = head(clauses, at);
        found.extend(writing);
        let end = writing.map_or_else(|| phrase_end(clauses, at), |(last, _)| last + 1);
        let next =
            (end..words.tokens.len()).find(|&it| words.word(it) != "and" && !words.is_mark(it, ",")).unwrap_or(end);
        // "Add a cache and run tests" goes on with another verb, which may be one that is not known.
        let opens_clause =
            || head(clauses, next).is_some_and(|(last, _)| (next..last).any(|it| !is_modifier(clauses, it)));
        if next == end || end == at || opens_clause() {
            return (found, end);
        }
        at = next;
    }
}

fn is_modifier(clauses: &Clauses, at: usize) -> bool {
    const KINDS: Words =
        Words("its their related corresponding comprehensive integration regression e2e end-to-end more user api");
    let word = clauses.words.word(at);
    english::DETERMINERS.has(word) || KINDS.has(word) || writing(word).is_some() || word.parse::<u32>().is_ok()
}

fn phrase_end(clauses: &Clauses, start: usize) -> usize {
    let ends = |&at: &usize| clauses.ends_phrase(at) && !(at == start && clauses.words.word(at).ends_with("ing"));
    (start..).find(ends).unwrap_or(start)
}

/// The last word of the noun phrase at `start`, if that is a kind of writing.
fn head(clauses: &Clauses, start: usize) -> Option<(usize, Writing)> {
    let words = clauses.words;
    let is_inside = |&at: &usize| {
        at < clauses.hedge
            && matches!(words.tokens[at], Token::Word(_) | Token::Subject(_))
            && !english::is_function_word(words.word(at))
    };
    (start..start + LONGEST_PHRASE).take_while(is_inside).find_map(|at| {
        let last = at + usize::from(FORMS.has(words.word(at + 1)));
        let next = words.word(last + 1);
        let is_subject = english::is_past(next)
            || matches!(next, "has" | "have" | "cover" | "covers" | "verify" | "verifies" | "pass" | "passes");
        Some((last, writing(words.word(at))?)).filter(|_| is_subject || clauses.ends_phrase(last + 1))
    })
}

/// The doc after the preposition at `at`.
fn place(clauses: &Clauses, at: usize) -> Option<(usize, Writing)> {
    let is_whole = |&(last, writing): &(usize, Writing)| {
        writing != Writing::Tests
            && (at + 1..last).all(|it| is_modifier(clauses, it))
            && !clauses.words.word(last + 1).ends_with("ing")
    };
    head(clauses, at + 1).filter(is_whole)
}

/// Whether the "new" at `at` presents something: "New tests cover …", "covered by two new tests".
fn is_offered(clauses: &Clauses, at: usize) -> bool {
    let words = clauses.words;
    let counted = words.word_before(at);
    let start = at - usize::from(matches!(counted, "a" | "two" | "three") || counted.parse::<u32>().is_ok());
    let opens = clauses.starts.contains(&start) && (clauses.voice == Voice::Description || start == 0);
    let is_means = matches!(words.word_before(start), "by" | "with");
    (opens || is_means)
        && clauses.passage.section != Section::Instructions
        && clauses.is_unconditional(at)
        && clauses.hedge == words.tokens.len()
}

fn writing(word: &str) -> Option<Writing> {
    match word {
        "test" | "tests" | "testcase" | "testcases" | "unittests" | "unit-tests" => Some(Writing::Tests),
        "docs" | "documentation" | "docstring" | "docstrings" => Some(Writing::Docs),
        "readme" => Some(Writing::Readme),
        "changelog" => Some(Writing::Changelog),
        _ => None,
    }
}
