//! "Bump left-pad to 1.3.0", "Raise `timeout` from 30 to 60", "`retries` now defaults to 5".
//!
//! The wordings are many, so this goes by parts: a cue that something moved, the value that it moved to, and a name.

use std::ops::Range;

use super::super::Voice;
use super::super::subject::Shape;
use super::super::vocabulary::{self as english, Words};
use super::super::words::{Sentence, Token};
use super::clause::Clauses;
use super::{Said, Stock};

const OF_VERSIONS: Words = Words("bump upgrade downgrade pin");
const MOVES: Words = Words("bump upgrade downgrade pin update change set raise increase lower reduce decrease default");
/// These have other uses.
const MAY_MOVE: Words = Words(
    "move switch migrate use pull require adopt bring brought take pick go went cap limit adjust tune drop cut make",
);

/// These stand around a name, and are no part of it.
const FILLERS: Words = Words(
    "default version dependency dep crate library lib action value minimum dev limit its our now is are was has have \
     been at on in up down back of for defaults depend depends",
);

/// No more words than this stand between a cue and its value.
const REACH: usize = 9;

/// What says that something moved.
struct Cue {
    /// Where its clause starts.
    first: usize,
    at: usize,
    is_plain: bool,
}

pub fn of(clauses: &Clauses) -> Vec<Stock> {
    let active = |verbs, is_plain| clauses.active(verbs).into_iter().map(move |at| Cue { first: at, at, is_plain });
    let starts = clauses.starts.iter().filter(|_| !clauses.passage.section.is_for_the_reader());
    let cues = active(MOVES, true)
        .chain(active(MAY_MOVE, false))
        .chain(starts.filter_map(|&first| after_the_name(clauses, first)));
    let mut found: Vec<Stock> = Vec::new();
    for stock in cues.filter_map(|cue| said(clauses, &cue)) {
        if found.iter().all(|other| other.span.end != stock.span.end) {
            found.push(stock);
        }
    }
    found
}

/// The cue in a clause that opens with the name.
fn after_the_name(clauses: &Clauses, first: usize) -> Option<Cue> {
    let (words, is_described) = (clauses.words, clauses.voice == Voice::Description);
    let is_same_clause = |&at: &usize| !english::SUBORDINATORS.has(words.word(at)) || FILLERS.has(words.word(at));
    // In "the merge changed `name`", the verb is not passive.
    let is_passive = |at: usize, verbs| {
        let has_no_object = Words("to from at up down back").has(words.word(at + 1)) || words.is_mark(at + 1, ":(");
        at > first && has_no_object && clauses.passive(at, verbs) == Some(at)
    };
    let (at, is_plain) =
        (first..clauses.hedge.min(first + REACH)).take_while(is_same_clause).find_map(|at| match words.word(at) {
            "now" => Some((at, matches!(words.word(at + 1), "defaults" | "set"))),
            "bump" if words.is_mark(at + 1, ":") => Some((at, false)),
            "is" if (first..at).any(|it| words.word(it) == "new") => Some((at, false)),
            "goes" | "moves" | "went" | "becomes" if is_described => Some((at, false)),
            // An arrow.
            "to" if words.written(at) != "to" && is_described => Some((at.saturating_sub(1), false)),
            // "chalk 5.1.0 (was 5.0.0)"
            _ if words.is_mark(at + 1, "(") && words.word(at + 2) == "was" && at > first => Some((at - 1, false)),
            _ if is_passive(at, &MOVES) => Some((at, true)),
            _ => is_passive(at, &MAY_MOVE).then_some((at, false)),
        })?;
    Some(Cue { first, at, is_plain })
}

fn said(clauses: &Clauses, cue: &Cue) -> Option<Stock> {
    let words = clauses.words;
    let is_same_clause = |&at: &usize| {
        let word = words.word(at);
        at == cue.at
            || !english::SUBORDINATORS.has(word) && !matches!(word, "and" | "with" | "by") && !words.is_mark(at, ",")
    };
    let is_new = |&at: &usize| {
        let is_old = matches!(words.word_before(at), "from" | "than" | "over")
            || words.word(at + 1) == "to" && value_at(words, at + 2).is_some();
        value_at(words, at).is_some() && !is_old
    };
    let values = || (cue.at + 1..clauses.hedge.min(cue.at + REACH)).take_while(is_same_clause).filter(is_new);
    let follows_to = |&at: &usize| words.word_before(at - usize::from(words.word_before(at) == "version")) == "to";
    // In "update the imports for sdk 3.4.2", it is only the occasion.
    let is_object = |&at: &usize| (cue.at..at).all(|it| words.word(it) != "for");
    let at = values().find(follows_to).or_else(|| values().find(is_object))?;
    let value = value_at(words, at)?;
    // "Set `retries` to 0 to turn it off" tells the reader how, and "… when it is missing" what the program does.
    let is_how = words.word(cue.at) == "set"
        && words.word(at + 1) == "to"
        && matches!(&*value.to_lowercase(), "0" | "1" | "true" | "false");
    // An address, and the subject of "7.0.1 -> 7.1.1 breaks the build".
    let is_other = value.contains(':')
        || !cue.is_plain
            && words.written(at - 1) != "to"
            && words.word_before(at) == "to"
            && !clauses.ends_phrase(at + 1)
            && is_version(&value);
    if is_how || is_other || english::CONDITIONS.is_in(&words.tokens[at..]) {
        return None;
    }
    let is_plain = cue.is_plain && follows_to(&at);
    let around = [cue.first..at, at + 1..clauses.hedge.min(at + 3)];
    let said = if is_surely_version(&value) || is_version(&value) && OF_VERSIONS.has_form(words.word(cue.at)) {
        let joined = words.written(at).rsplit_once(['@', '=']).map(|(name, _)| name.trim_end_matches(['=', '>', '~']));
        let name = joined
            .filter(|name| !name.is_empty())
            .or_else(|| around.into_iter().find_map(|range| plain_name(words, range)));
        let version = value.trim_start_matches('v').split('/').next()?.to_owned();
        Said::Bumped { name: name.unwrap_or_default().to_owned(), version, is_plain }
    } else {
        let joined = words.written(at).split_once('=').map(|(name, _)| name.trim());
        let name = joined.or_else(|| around.into_iter().find_map(|range| marked_name(words, range)))?;
        // A text is as often what a function returns or prints.
        let is_plain = is_plain && !words.written(at).starts_with('"');
        Said::Set { name: name.to_owned(), value, is_plain }
    };
    Some(Stock { span: words.span(cue.first, at), said })
}

/// The last word in `range` that may be a package's name.
fn plain_name<'a>(words: &Sentence<'a>, range: Range<usize>) -> Option<&'a str> {
    let is_name = |&at: &usize| {
        let word = words.word(at);
        let is_common = FILLERS.has(word)
            || english::DETERMINERS.has(word)
            || english::is_function_word(word)
            || english::is_noun_of_kind(word);
        let is_verb = word == "goes" || MOVES.has_form(word) || MAY_MOVE.has_form(word);
        !matches!(words.tokens[at], Token::Mark(_)) && !is_common && !is_verb && value_at(words, at).is_none()
    };
    range.rev().find(is_name).map(|at| words.written(at))
}

/// The last name in `range` that is set apart as one in the code.
fn marked_name<'a>(words: &'a Sentence, range: Range<usize>) -> Option<&'a str> {
    let names = words.tokens.get(range)?.iter().filter_map(Token::subject);
    let mut marked = names.filter(|it| it.shape != Shape::Path && (it.in_backticks || it.shape != Shape::Word));
    marked.rfind(|it| !matches!(&*it.key.to_lowercase(), "true" | "false")).map(|it| it.key.as_str())
}

/// The number, version, truth value or quoted text at `at`, which may follow a name as in `left-pad@1.3.0`.
fn value_at(words: &Sentence, at: usize) -> Option<String> {
    let written = words.written(at);
    let bare = written.rsplit(['@', '=']).next()?.trim_start_matches(['^', '~', '>', ' ']);
    let is_text = bare.len() > 2 && bare.starts_with(['"', '\'']) && (words.word_before(at) == "to" || bare != written);
    let mut value = bare.trim_matches(['"', '\'']).to_owned();
    // The commas of 10,000 cut it into tokens.
    let is_group = |&at: &usize| {
        words.is_mark(at - 1, ",")
            && words.written(at).bytes().take_while(u8::is_ascii_digit).count() == 3
            && words.spans[at - 1].end == words.spans[at].start
    };
    (at + 2..).step_by(2).take_while(is_group).for_each(|at| value += words.written(at));
    let is_number =
        value.starts_with(|c: char| c.is_ascii_digit()) && !value.contains(' ') && words.tokens[at] != Token::Pointer
            || value.parse::<u64>().is_ok();
    (is_number || is_text || is_version(&value) || matches!(&*value.to_lowercase(), "true" | "false")).then_some(value)
}

fn is_version(word: &str) -> bool {
    let is_numbered = word.trim_start_matches('v').split_once('.').is_some_and(|(major, rest)| {
        major.parse::<u32>().is_ok() && rest.starts_with(|c: char| c.is_ascii_digit() || c == 'x')
    });
    is_numbered || word.strip_prefix('v').is_some_and(|major| major.parse::<u32>().is_ok())
}

/// As opposed to 0.5, which may be any number.
fn is_surely_version(word: &str) -> bool {
    is_version(word) && (word.starts_with('v') || word.matches('.').count() > 1)
}
