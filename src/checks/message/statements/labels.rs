//! Statements that have no verb: an entry of a list, a commit's scope, and a name that is called new.

use super::passages::{Form, Passage};
use super::subject::{Shape, Subject};
use super::vocabulary::{self as english, Section, Verb, Words};
use super::words::{Sentence, Token};
use super::{Action, Force, Statement, Voice, Wording};

/// What is said of the file or name at `at`, which opens its clause, as in "`a.rs`: add a cache".
pub fn of(words: &Sentence, at: usize, passage: &Passage, opens_item: bool, voice: Voice) -> Option<(Action, Wording)> {
    let is_set_off = at + 1 == words.tokens.len() || words.is_mark(at + 1, ":-|(");
    let is_file = words.tokens[at].subject().is_some_and(|subject| subject.shape == Shape::Path);
    let next = words.word(at + 2);
    // "`a.rs`: handles payments" says what the file does, and "`a.rs`: adds a cache" what the change did.
    let describes = matches!(english::verb(next), Some(Verb::Mend | Verb::Affect)) && next.ends_with('s');
    let tells = english::verb(next).is_some() && !describes && (voice == Voice::Description || english::is_past(next));
    match passage.section {
        // "`cap_refund()` has been added"
        _ if voice == Voice::Reply && matches!(words.word(at + 1), "has" | "have") && next == "been" => {
            let verb = english::verb(words.word(at + 3))
                .filter(|verb| matches!(verb, Verb::Add | Verb::Remove | Verb::Rename | Verb::Edit));
            Some((verb?.action(), Wording::Plain))
        }
        _ if !is_set_off => None,
        // Below "Removed", "`a.rs`: the old timer" may tell what went out of it.
        Section::List(Action::Remove) if opens_item && is_file && words.is_mark(at + 1, ":") => {
            Some((Action::Edit, Wording::Plain))
        }
        Section::New if opens_item => Some((Action::Add, Wording::New)),
        Section::List(action) if opens_item => Some((action, Wording::Plain)),
        _ if !is_file => None,
        _ if tells || next == "new" && voice == Voice::Description => Some((Action::Edit, Wording::Plain)),
        _ if opens_item
            && is_entry(passage, voice)
            && !words.tokens[at..].iter().filter_map(Token::word).any(says_unchanged) =>
        {
            Some((Action::Edit, Wording::Listed))
        }
        _ => None,
    }
}

/// Whether it is in a list of what was done. That is what a description's list is, unless something introduces it.
fn is_entry(passage: &Passage, voice: Voice) -> bool {
    match (passage.form, passage.section) {
        (Form::Ticked, section) => !section.is_for_the_reader(),
        (Form::Item, Section::Changes) => true,
        (Form::Item, Section::Plain) => voice == Voice::Description && !passage.is_introduced,
        _ => false,
    }
}

/// A percentage tells of its coverage.
fn says_unchanged(word: &str) -> bool {
    matches!(word, "unchanged" | "untouched" | "none" | "no" | "not" | "kept" | "stays" | "remains")
        || word.ends_with('%')
}

/// The file in `fix(gateway.ts): …`.
pub fn scope(words: &Sentence, passage: &Passage) -> Option<Statement> {
    let subject = words.tokens.get(2)?.subject().filter(|subject| subject.shape == Shape::Path)?.clone();
    let statement =
        Statement { action: Action::Edit, subject, force: Force::Firm, in_title: true, wording: Wording::Scope };
    (passage.form == Form::Title && words.after_prefix() == 5).then_some(statement)
}

/// What the words around the file or name at `at` say of it, where no verb that is known governs it.
pub fn without_a_verb(
    words: &Sentence,
    at: usize,
    subject: &Subject,
    passage: &Passage,
    voice: Voice,
) -> Option<(Action, Wording)> {
    // In a reply, only a summary's list is not a proposal.
    if passage.section == Section::Instructions || voice == Voice::Reply && passage.form != Form::Item {
        return None;
    }
    let listed = (subject.shape == Shape::Path && is_called_changed(words, at, passage, voice))
        .then_some((Action::Edit, Wording::Listed));
    called_new(words, at, subject).map(|action| (action, Wording::New)).or(listed)
}

/// As in "Changed: `a.rs`", and "[x] Applied the fix in `a.rs`".
fn is_called_changed(words: &Sentence, at: usize, passage: &Passage, voice: Voice) -> bool {
    const MAKES: Words = Words("apply applied made make land touch adapt port");
    let mut label = (0..at).map(|it| words.word(it)).filter(|word| !matches!(*word, "file" | "files" | ""));
    let is_labelled = at > 0
        && words.is_mark(at - 1, ":")
        && label
            .next()
            .is_some_and(|word| word == "touched" || english::is_past(word) && english::verb(word) == Some(Verb::Edit))
        && label.next().is_none();
    let is_place = matches!(words.word_before(at), "in" | "to")
        && (at == 1 || MAKES.has_form(words.word(0)) || matches!(words.word(0), "changes" | "edits"));
    let is_object = at == 1 && MAKES.has_form(words.word(0));
    let is_subject = at == 0 && english::is_past(words.word(1)) && english::verb(words.word(1)) == Some(Verb::Edit);
    is_labelled || is_entry(passage, voice) && (is_place || is_object || is_subject)
}

/// As in "New `format_version()` helper" and "through a new `Clock` trait", but not "opens a new `HttpClient`".
/// What is "the new" one may be from an earlier commit, so it need only exist.
fn called_new(words: &Sentence, at: usize, subject: &Subject) -> Option<Action> {
    let is_marked = subject.shape != Shape::Word || subject.in_backticks;
    let is_first = |start: usize| start <= words.after_prefix() || words.is_mark(start - 1, ":-|");
    let mut after = (at + 1..)
        .filter(|&it| !words.is_mark(it, "(:-"))
        .map(|it| words.word(it))
        .skip_while(|word| matches!(*word, "is" | "a"));
    if is_marked
        && is_first(at)
        && after.next() == Some("new")
        && (words.is_mark(at + 3, ")") || after.take(3).any(english::is_noun_of_kind))
    {
        return Some(Action::Add);
    }
    // Up to three words may say what kind of thing it is, as in "New CLI flag: `--dry-run`".
    let is_between = |between: usize| {
        let word = words.word(between);
        words.is_mark(between, ":-,(")
            || !word.is_empty()
                && !english::is_function_word(word)
                && (!english::is_past(word) || matches!(word, "called" | "named" | "shared"))
    };
    let new = (at.saturating_sub(4)..at).rev().take_while(|&it| is_between(it)).find(|&it| words.word(it) == "new")?;
    let noun = (new + 1..at).rev().map(|it| words.word(it)).find(|word| !matches!(*word, "" | "called" | "named"));
    let article = Some(words.word_before(new)).filter(|word| matches!(*word, "a" | "the" | "one"));
    let is_declared = subject.shape == Shape::Code
        || noun.is_some_and(|noun| english::CODE_NOUNS.has(noun))
        || english::is_noun_of_kind(words.word(at + 1)) && subject.shape != Shape::Path;
    match article {
        _ if !is_marked || noun.is_some_and(|noun| !english::is_noun_of_kind(noun)) => None,
        Some("the") => (is_declared
            && (is_first(new - 1)
                || english::CODE_NOUNS.has(words.word(at + 1)) && words.word(at + 2).is_empty()
                || words.word(at + 1) == "helper"))
            .then_some(Action::Cite),
        Some(_) => (is_declared || is_first(new - 1)).then_some(Action::Add),
        None => is_first(new).then_some(Action::Add),
    }
}
