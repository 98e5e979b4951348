//! "Bump left-pad to 1.3.0", "Raise `timeout` from 30 to 60", "`retries` now defaults to 5".

use super::super::Voice;
use super::super::subject::{Shape, Subject};
use super::super::vocabulary::{self as english, Words};
use super::super::words::{Sentence, Token};
use super::clause::Clauses;
use super::{Said, Stock};

const MOVES: Words = Words("bump upgrade downgrade pin update change set raise increase lower reduce decrease default");
const OF_VERSIONS: Words = Words("bump upgrade downgrade pin");

/// These say what kind of thing is named, and are no part of its name.
const KINDS: Words = Words("default version dependency dep crate action value minimum dev limit");

/// No more words than this stand between the verb and its "to".
const LONGEST_NAME: usize = 6;

pub fn of(clauses: &Clauses) -> Vec<Stock> {
    let words = clauses.words;
    let active = clauses.active(MOVES).into_iter().filter_map(|verb| {
        let end = (verb + 1..=verb + LONGEST_NAME)
            .find(|&at| clauses.ends_phrase(at) && words.word(at) != "of" || is_version(words.written(at)))?;
        said(clauses, verb, verb + 1..end, end, words.word(verb))
    });
    let named_first = clauses.starts.iter().filter_map(|&start| {
        let name =
            (start..start + 3).find(|&at| !english::DETERMINERS.has(words.word(at)) && !KINDS.has(words.word(at)))?;
        let end =
            (name + 1..name + 4).find(|&at| !KINDS.has(words.word(at)) && !english::is_noun_of_kind(words.word(at)))?;
        let (verb, rest) = match (words.word(end), words.word(end + 1), words.word(end + 2)) {
            ("is", "now", "set") => ("set", end + 3),
            ("is", "now", _) => return said_at(clauses, start, name..end, end + 2, "set"),
            ("now", "defaults", _) => ("default", end + 2),
            // "left-pad 1.2.0 -> 1.3.0"
            _ if is_surely_version(words.written(end)) && clauses.voice == Voice::Description => ("bump", end),
            _ => clauses.passive(end, &MOVES).map(|verb| (words.word(verb), verb + 1))?,
        };
        said(clauses, start, name..end, rest, verb).filter(|_| !clauses.passage.section.is_for_the_reader())
    });
    let mut found: Vec<_> = active.chain(named_first).collect();
    found.dedup_by_key(|stock| stock.span.end);
    found
}

/// `rest` is where "from 1 to 2" or "to 2" starts.
fn said(clauses: &Clauses, first: usize, name: std::ops::Range<usize>, rest: usize, verb: &str) -> Option<Stock> {
    let words = clauses.words;
    let has_old = words.word(rest) == "from" || is_version(words.written(rest));
    let to = (rest..rest + if has_old { 4 } else { 1 }).find(|&at| words.word(at) == "to")?;
    said_at(clauses, first, name, to + 1 + usize::from(words.word(to + 1) == "version"), verb)
}

fn said_at(clauses: &Clauses, first: usize, name: std::ops::Range<usize>, at: usize, verb: &str) -> Option<Stock> {
    let words = clauses.words;
    // "Set `retries` to 0 to turn it off" tells the reader how, and "… when it is missing" what the program does.
    let is_plain = at < clauses.hedge && words.word(at + 1) != "to" && !english::CONDITIONS.is_in(&words.tokens[at..]);
    let (value, span) = is_plain.then(|| (value_at(words, at), words.span(first, at)))?;
    let marked = words.tokens[name.clone()].iter().filter_map(Token::subject).rfind(|it| it.shape != Shape::Path);
    let is_bump = is_surely_version(&value) || is_version(&value) && OF_VERSIONS.has_form(verb);
    let said = match marked {
        _ if is_bump => {
            let is_name = |&at: &usize| {
                !KINDS.has(words.word(at))
                    && !english::DETERMINERS.has(words.word(at))
                    && !english::is_noun_of_kind(words.word(at))
            };
            let name = name.rev().find(is_name).map_or("", |at| words.written(at));
            Said::Bumped { name: name.to_owned(), version: value.trim_start_matches('v').split('/').next()?.to_owned() }
        }
        Some(Subject { key, shape, in_backticks, .. }) if *in_backticks || *shape != Shape::Word => {
            Said::Set { name: key.clone(), value: Some(value).filter(|value| is_literal(value, words, at))? }
        }
        _ => return None,
    };
    Some(Stock { span, said })
}

/// Without quotes, a range's sign, and the commas of a large number.
fn value_at(words: &Sentence, at: usize) -> String {
    let mut value = words.written(at).trim_matches(['"', '\'']).trim_start_matches(['^', '~', '>', '=']).to_owned();
    let is_group = |at: &usize| {
        words.is_mark(at - 1, ",") && words.written(*at).len() >= 3 && words.spans[at - 1].end == words.spans[*at].start
    };
    (at + 2..).step_by(2).take_while(is_group).for_each(|at| value += words.written(at));
    value
}

fn is_version(word: &str) -> bool {
    let number = word.trim_start_matches(['^', '~', '>', '=', 'v']);
    let is_numbered = number.split_once('.').is_some_and(|(major, rest)| {
        major.parse::<u32>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit() || c == 'x')
    });
    is_numbered || word.strip_prefix('v').is_some_and(|major| major.parse::<u32>().is_ok())
}

/// As opposed to 0.5, which may be any number.
fn is_surely_version(word: &str) -> bool {
    is_version(word) && (word.starts_with('v') || word.matches('.').count() > 1)
}

fn is_literal(value: &str, words: &Sentence, at: usize) -> bool {
    let is_quoted = words.body[words.spans[at].clone()].trim_start_matches('`').starts_with(['"', '\'']);
    value.starts_with(|c: char| c.is_ascii_digit())
        || matches!(&*value.to_lowercase(), "true" | "false")
        || is_quoted && !value.is_empty()
}
