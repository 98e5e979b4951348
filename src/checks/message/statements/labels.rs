//! Statements that have no verb: an entry of a list, a commit's scope, and a name that is called new.

use super::passages::{Form, Passage};
use super::subject::{Shape, Subject};
use super::vocabulary::{self as english, Section};
use super::words::{Sentence, Token};
use super::{Action, Force, Statement, Voice, Wording};

/// What is said of the file or name at `at`, which opens its clause, as in "`a.rs`: add a cache".
pub fn of(words: &Sentence, at: usize, passage: &Passage, opens_item: bool, voice: Voice) -> Option<(Action, Wording)> {
    let is_set_off = at + 1 == words.tokens.len() || words.is_mark(at + 1, ":-|(");
    let is_file = words.tokens[at].subject().is_some_and(|subject| subject.shape == Shape::Path);
    let next = words.word(at + 2);
    let tells = english::verb(next).is_some() && (voice == Voice::Description || english::is_past(next));
    let is_entry = passage.form == Form::Item && passage.section == Section::Changes
        || passage.form == Form::Ticked && !passage.section.is_for_the_reader();
    match passage.section {
        _ if !is_set_off => None,
        Section::List(action) if opens_item => Some((action, Wording::Plain)),
        _ if !is_file => None,
        _ if tells || next == "new" => Some((Action::Edit, Wording::Plain)),
        _ if opens_item && is_entry && !words.tokens[at..].iter().filter_map(Token::word).any(says_unchanged) => {
            Some((Action::Edit, Wording::Listed))
        }
        _ => None,
    }
}

fn says_unchanged(word: &str) -> bool {
    matches!(word, "unchanged" | "untouched" | "none" | "no" | "not" | "kept" | "stays" | "remains")
}

/// The file in `fix(gateway.ts): …`.
pub fn scope(words: &Sentence, passage: &Passage) -> Option<Statement> {
    let subject = words.tokens.get(2)?.subject().filter(|subject| subject.shape == Shape::Path)?.clone();
    let statement =
        Statement { action: Action::Edit, subject, force: Force::Firm, in_title: true, wording: Wording::Scope };
    (passage.form == Form::Title && words.after_prefix() == 5).then_some(statement)
}

/// As in "New `format_version()` helper" and "through a new `Clock` trait", but not "opens a new `HttpClient`".
pub fn is_called_new(words: &Sentence, at: usize, subject: &Subject, passage: &Passage) -> bool {
    let is_marked = matches!(subject.shape, Shape::Code | Shape::Path) || subject.in_backticks;
    // Up to three words may say what kind of thing it is, as in "New CLI flag: `--dry-run`".
    let is_between = |between: usize| {
        let word = words.word(between);
        words.is_mark(between, ":-") || !word.is_empty() && !english::is_function_word(word) && !english::is_past(word)
    };
    let mut before = (at.saturating_sub(4)..at).rev().take_while(|&it| words.word(it) == "new" || is_between(it));
    let Some(new) = before.find(|&it| words.word(it) == "new") else { return false };
    let last = if words.is_mark(at - 1, ":-") { at - 1 } else { at };
    let is_named = last == new + 1 || english::is_noun_of_kind(words.word_before(last));
    let has_article = words.word_before(new) == "a";
    let start = new - usize::from(has_article);
    let opens = start <= words.after_prefix() || words.is_mark(start - 1, ":-|");
    let is_declared =
        subject.shape == Shape::Code || english::is_noun_of_kind(words.word(at + 1)) && subject.shape != Shape::Path;
    is_marked && is_named && passage.section != Section::Instructions && (opens || has_article && is_declared)
}
