//! "Added tests", "Docs updated", "Covered by a new regression test".

use super::super::Voice;
use super::super::passages::Form;
use super::super::subject::Shape;
use super::super::vocabulary::{self as english, Section, Words};
use super::super::words::Token;
use super::clause::Clauses;
use super::{Said, Stock, Writing};

const WRITES: Words = Words(
    "add create introduce implement write wrote written include extend expand update revise refresh rewrite rewrote \
     rewritten improve clarify adjust amend reword tweak polish sync align bring brought backfill made",
);

/// Their object is what was written about.
const TELLS: Words = Words("document mention note describe explain");

/// What tests and docs do.
const SHOWS: Words = Words(
    "accompany cover exercise verify check assert explain describe mention document reflect list show include note \
     say state match",
);

/// As in "a couple of tests".
const AMOUNTS: Words =
    Words("couple handful number set suite pair series bunch batch lots part parts section sections");

/// These only say in which form, as in "test cases" and "a changelog entry".
const FORMS: Words =
    Words("case cases coverage suite file files entry entries section page pages note notes update updates changes");

/// A noun phrase has no more words than this.
const LONGEST_PHRASE: usize = 6;

/// The first and the last of the words that say it, and what was written.
type Found = (usize, (usize, Writing));

pub fn of(clauses: &Clauses) -> Vec<Stock> {
    let mut found: Vec<_> =
        [as_object, as_place, as_subject, as_new].into_iter().flat_map(|read| read(clauses)).collect();
    found.sort_by_key(|&(first, (_, writing))| (writing as u8, first));
    found.dedup_by_key(|&mut (_, (_, writing))| writing);
    let stock =
        |(first, (last, writing)): Found| Stock { span: clauses.words.span(first, last), said: Said::Wrote(writing) };
    found.into_iter().map(stock).collect()
}

/// "Add tests", "Add a cache with tests", "Comes with tests"
fn as_object(clauses: &Clauses) -> Vec<Found> {
    let (words, mut found) = (clauses.words, Vec::new());
    for verb in clauses.active(WRITES) {
        let (objects, end) = objects(clauses, verb + 1);
        // "Add the docs to `mkdocs.yml`" is a statement about that file.
        let target =
            words.tokens.get(end + 1).and_then(Token::subject).filter(|_| matches!(words.word(end), "to" | "in"));
        if target.is_none_or(|it| it.shape != Shape::Path) {
            let attached =
                (words.word(verb).starts_with("add") && words.word(end) == "with").then(|| head(clauses, end + 1));
            let attached = attached.flatten().filter(|&(_, writing)| writing == Writing::Tests);
            found.extend(objects.into_iter().chain(attached).map(|object| (verb, object)));
        }
    }
    for verb in clauses.active(Words("come ship cover")) {
        let with = (verb + 1..clauses.hedge).find(|&at| words.word(at) == "with");
        found.extend(with.into_iter().flat_map(|at| objects(clauses, at + 1).0).map(|object| (verb, object)));
    }
    found
}

/// "Explain it in the README", "Document the option"
fn as_place(clauses: &Clauses) -> Vec<Found> {
    let words = clauses.words;
    let of_telling = clauses.active(TELLS).into_iter().filter_map(|verb| {
        // "Document parsing is faster" has a noun.
        let next = words.word(verb + 1);
        let has_object = english::DETERMINERS.has(next) || matches!(next, "that" | "how" | "why");
        let is_verb = has_object || english::is_past(words.word(verb));
        let documents = words.word(verb).starts_with("document") && (has_object || words.is_in_backticks(verb + 1));
        Some((verb, place_after(clauses, verb).or(documents.then_some((verb, Writing::Docs))).filter(|_| is_verb)?))
    });
    let of_writing = clauses.active(WRITES).into_iter().filter_map(|verb| Some((verb, place_after(clauses, verb)?)));
    of_telling.chain(of_writing).collect()
}

/// "Tests were added", "The docs now explain it", "Docs: describe the option"
fn as_subject(clauses: &Clauses) -> Vec<Found> {
    let (words, mut found) = (clauses.words, Vec::new());
    for &start in clauses.starts.iter().filter(|_| clauses.passage.section != Section::Instructions) {
        let (subjects, end) = objects(clauses, start);
        let after_topic = (end..clauses.hedge).find(|&at| matches!(words.word(at), "was" | "were" | "has" | "have"));
        let end = after_topic.filter(|_| matches!(words.word(end), "for" | "covering")).unwrap_or(end);
        let verb = match (words.word(end), words.word(end + 1)) {
            ("is" | "are", "included" | "updated" | "added") => Some(end + 1),
            ("now", verb) if SHOWS.has_form(verb) && end < clauses.hedge => Some(end + 1),
            ("reflect" | "reflects" | "accompany" | "accompanies", _) => Some(end),
            // A title's `docs:` is only its type.
            _ if words.is_mark(end, ":") && clauses.passage.form == Form::Title => None,
            _ if words.is_mark(end, ":") && is_labelled(clauses, end + 1) => Some(end + 1),
            _ => clauses.passive(end, &WRITES),
        };
        found.extend(subjects.into_iter().filter_map(|(_, writing)| Some((start, (verb?, writing)))));
    }
    found
}

/// "New tests cover it", "It is now documented"
fn as_new(clauses: &Clauses) -> Vec<Found> {
    let words = clauses.words;
    let read = |at: usize| match (words.word(at), words.word(at + 1), words.word(at + 2)) {
        ("new", ..) if is_offered(clauses, at) => head(clauses, at).filter(|&(_, writing)| writing == Writing::Tests),
        ("now", "documented", _) => place(clauses, at + 2).or(Some((at + 1, Writing::Docs))),
        ("now", "covered", "by") => head(clauses, at + 3),
        _ => None,
    };
    (0..clauses.hedge).filter_map(|at| Some((at, read(at)?))).collect()
}

/// Whether what follows a label such as "Tests:" at `at` says that some were written.
fn is_labelled(clauses: &Clauses, at: usize) -> bool {
    let words = clauses.words;
    let is_new = words.word(at + usize::from(words.word(at).parse::<u32>().is_ok())) == "new";
    is_new && at < clauses.hedge || [WRITES, TELLS].into_iter().any(|verbs| clauses.active(verbs).contains(&at))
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
    let amount = (start..start + 4).find(|&at| AMOUNTS.has(words.word(at)) && words.word(at + 1) == "of");
    let start = amount.map_or(start, |at| at + 2);
    let is_inside = |&at: &usize| {
        at < clauses.hedge
            && matches!(words.tokens[at], Token::Word(_) | Token::Subject(_))
            && !english::is_function_word(words.word(at))
    };
    (start..start + LONGEST_PHRASE).take_while(is_inside).find_map(|at| {
        let last = at + usize::from(FORMS.has(words.word(at + 1)));
        let next = words.word(last + 1);
        let is_subject = english::is_past(next)
            || SHOWS.has_form(next) && !english::is_noun_of_kind(next)
            || matches!(next, "has" | "have" | "now" | "pass" | "passes" | "up");
        let word = if words.written(at) == "README" { "readme" } else { words.word(at).trim_end_matches("'s") };
        let is_link = words.is_mark(last + 1, ":") && words.tokens.get(last + 2) == Some(&Token::Pointer);
        let is_coverage =
            word == "coverage" && words.word(at + 1) == "for" && (start..at).all(|it| is_modifier(clauses, it));
        let writing = writing(word).or(is_coverage.then_some(Writing::Tests)).filter(|_| !is_link)?;
        // Any part of a README is the README, while "the docs site" and "a test helper" are other things.
        let is_whole =
            writing == Writing::Readme && last == at || words.word(start) == "new" && words.word(last).ends_with('s');
        (is_subject || is_whole || clauses.ends_phrase(last + 1)).then_some((last, writing))
    })
}

/// The doc in which the clause of `verb` says that something was written.
fn place_after(clauses: &Clauses, verb: usize) -> Option<(usize, Writing)> {
    let words = clauses.words;
    let is_same_clause =
        |&at: &usize| (!english::SUBORDINATORS.has(words.word(at)) || at == verb + 1) && !words.is_mark(at, ",(:-");
    let first = (verb + 1..clauses.hedge)
        .take_while(is_same_clause)
        .find(|&at| matches!(words.word(at), "in" | "to" | "from"))?;
    place(clauses, first)
        .filter(|_| words.word(first) != "from" && !(verb..first).any(|at| words.word(at).starts_with("link")))
}

/// The doc after the preposition at `at`.
fn place(clauses: &Clauses, at: usize) -> Option<(usize, Writing)> {
    let is_whole = |&(last, writing): &(usize, Writing)| {
        writing != Writing::Tests
            && (at + 1..last).all(|it| is_modifier(clauses, it))
            && (writing == Writing::Readme || !clauses.words.word(last + 1).ends_with("ing"))
    };
    head(clauses, at + 1).filter(is_whole)
}

/// Whether the "new" at `at` presents something: "New tests cover …", "covered by two new tests".
fn is_offered(clauses: &Clauses, at: usize) -> bool {
    let words = clauses.words;
    let counted = words.word_before(at);
    let start = at - usize::from(matches!(counted, "a" | "the" | "two" | "three") || counted.parse::<u32>().is_ok());
    let is_first = start <= words.after_prefix() || words.is_mark(start - 1, ":-|") && clauses.starts.contains(&start);
    let opens = is_first && (clauses.voice == Voice::Description || clauses.passage.form == Form::Item);
    let is_means = matches!(words.word_before(start), "by" | "with" | "there's")
        || matches!(words.word_before(start), "is" | "are") && words.word(0) == "there";
    (opens || is_means)
        && clauses.passage.section != Section::Instructions
        && clauses.is_unconditional(at)
        && clauses.hedge == words.tokens.len()
}

fn writing(word: &str) -> Option<Writing> {
    match word {
        "test" | "tests" | "testcase" | "testcases" | "unittests" | "unit-tests" => Some(Writing::Tests),
        "doc" | "docs" | "documentation" | "docstring" | "docstrings" => Some(Writing::Docs),
        "readme" => Some(Writing::Readme),
        "changelog" => Some(Writing::Changelog),
        _ => None,
    }
}
