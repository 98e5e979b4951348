//! What the sentence around a reference says of it.

use super::{Signal, words};
use crate::documents::{Block, Document, TokenKind};
use crate::text::Span;
use crate::text::sentence::sentences;
use crate::text::word::is_among;

/// The words of prose in one sentence, on each side of a reference. Other references are left out, so what is said of
/// one in a list is said of all.
#[derive(Default)]
pub struct Sentence {
    pub before: Vec<String>,
    after: Vec<String>,
    is_quoted: bool,
    /// Whether it names a version, a year or a commit, other than as the start of the present.
    names_a_time: bool,
}

impl Sentence {
    pub fn around(document: &Document, block: &Block, reference: &Span) -> Self {
        let body = &document.text.body;
        let window = reference.start.saturating_sub(words::REACH)..reference.end + words::REACH;
        let tokens = &document.tokens[block.tokens.clone()];
        let near = tokens[tokens.partition_point(|token| token.span.end < window.start)..].iter();
        let prose = near
            .filter(|token| matches!(token.kind, TokenKind::Text))
            .take_while(|token| token.span.start < window.end);
        let prose: Vec<Span> = prose.map(|token| clipped(body, &token.span, &window)).collect();
        let (Some(first), Some(last)) = (prose.first(), prose.last()) else { return Self::default() };
        let start = if block.span.start >= window.start { block.span.start } else { first.start };
        let all = sentences(body, start.min(reference.start)..last.end.max(reference.end));
        let own = all.into_iter().find(|sentence| sentence.end > reference.start).unwrap_or(reference.clone());
        let texts = |within: Span| prose.iter().map(move |span| &body[clipped(body, span, &within)]);
        // A semicolon ends a cue's reach, as a full stop does.
        let before = texts(own.start..reference.start).collect::<Vec<_>>().join(" ");
        let after = texts(reference.end..own.end).collect::<Vec<_>>().join(" ");
        let read =
            |text: Option<&str>| words::of(text.unwrap_or_default()).filter(|word| !is_among(word, "and or")).collect();
        let is_quoted = before.matches(['"', '“', '”']).count() % 2 == 1;
        let (before, after) = (before.rsplit(';').next(), after.split(';').next());
        let names_a_time = before.into_iter().chain(after).any(names_a_time);
        Self { before: read(before), after: read(after), is_quoted, names_a_time }
    }

    fn just_before(&self, count: usize) -> &[String] {
        &self.before[self.before.len().saturating_sub(count)..]
    }

    fn just_after(&self, count: usize) -> &[String] {
        &self.after[..self.after.len().min(count)]
    }

    pub fn vouches(&self) -> bool {
        words::has(self.just_before(1), words::VOUCHES)
    }

    pub fn signals(&self, is_foreign: &dyn Fn(&str) -> bool) -> impl Iterator<Item = Signal> {
        let near = self.just_after(2 * words::ABOUT + 2);
        let is_other_time =
            words::has(&self.before, words::OTHER_TIME) && !self.vouches() || words::has(near, words::OTHER_TIME);
        let is_example = self.is_quoted
            || words::has(&self.before, words::EXAMPLE_BEFORE)
            || words::has(self.just_before(words::ABOUT), words::EXAMPLE_JUST_BEFORE)
            || words::has(near, words::EXAMPLE_AFTER);
        let beside = [self.just_before(words::ABOUT), self.just_after(words::ABOUT + 1)];
        let is_others = beside.iter().any(|side| {
            words::has(side, words::OTHER_PROJECT) || side.iter().any(|word| is_foreign(word.trim_end_matches("'s")))
        });
        let raised = [
            (self.says_it_is_gone(), Signal::Past),
            (is_other_time, Signal::NearPast),
            (!is_other_time && (self.is_in_the_past_tense() || self.looks_back()), Signal::LooksBack),
            (self.denies_it() || words::has(near, words::DENIALS_AFTER), Signal::Denied),
            (is_example, Signal::Example),
            (is_others, Signal::OtherProject),
        ];
        raised.into_iter().filter_map(|(is_raised, signal)| is_raised.then_some(signal))
    }

    /// "Removed the old `x`", "the `x` option was removed", or "`x` (removed in 2.0)".
    fn says_it_is_gone(&self) -> bool {
        let opens_with_it = self.before.first().is_some_and(|first| is_among(first, words::GONE));
        let is_former = opens_with_it || words::has(self.just_before(words::ABOUT), words::FORMER);
        let is_predicate = |at: usize| match at.checked_sub(1) {
            None => self.after.get(1).is_none_or(|next| is_among(next, words::DATES_IT)),
            // One noun may stand between the reference and its verb.
            Some(_) => self.after[..at].iter().skip(usize::from(at > 1)).all(|word| is_among(word, words::LINKS)),
        };
        let verb = self.just_after(words::ABOUT + 2).iter().position(|word| is_among(word, words::GONE));
        is_former && !self.vouches()
            || verb.is_some_and(is_predicate)
            || words::has(self.just_after(words::ABOUT + 1), "no_longer_exists")
    }

    /// "`x` was slow", but not "if `x` was set" or "the `x` that was meant".
    fn is_in_the_past_tense(&self) -> bool {
        self.just_after(2).iter().any(|word| is_among(word, words::PAST_VERBS))
            && !self.after.first().is_some_and(|word| is_among(word, words::OPENS_A_CLAUSE))
            && !self.vouches()
            && !words::has(&self.before, words::OPENS_A_CLAUSE)
    }

    /// "In v1, use `x`", "two years ago" or "it started out as `x`".
    fn looks_back(&self) -> bool {
        let is_told = |start: &[String]| is_among(&start[0], words::SUBJECTS) && is_past_verb(&start[1]);
        self.names_a_time
            || [&self.before, &self.after].iter().any(|side| words::has(side, words::LOOKS_BACK))
            || self.before.get(..2).is_some_and(is_told)
    }

    fn denies_it(&self) -> bool {
        let near = self.just_before(words::DENIAL_REACH);
        let is_denial = |at: usize| {
            is_among(&near[at], words::DENIALS) && near.get(at + 1).is_none_or(|verb| !is_among(verb, words::PRESUMES))
        };
        // "Instead, use `x`" denies something else.
        (0..near.len())
            .any(|at| is_denial(at) && (near[at] != "instead" || near.get(at + 1).is_some_and(|next| next == "of")))
    }
}

fn is_past_verb(word: &str) -> bool {
    word.ends_with("ed") && !word.ends_with("eed") || is_among(word, words::PAST_VERBS)
}

/// "Until 2.0", "version 1", "the 2021 outage" or "commit abc1234", but not "since 2.0", "Python 3.9" or "in 3 steps".
fn names_a_time(text: &str) -> bool {
    let said = text.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let said: Vec<_> = said.filter(|word| !word.is_empty()).collect();
    let is_year = |word: &str| word.parse().is_ok_and(|year: u32| words::YEARS.contains(&year));
    let is_time = |at: usize| match said[at..] {
        [noun, id, ..] if is_among(noun, "commit") => id.len() >= 7 && id.chars().all(|c| c.is_ascii_hexdigit()),
        // A bare number is as often a value, or another product's version.
        [number, ..] if number.starts_with(|c: char| c.is_ascii_digit()) => {
            is_year(number)
                || at > 0 && is_among(said[at - 1], words::DATES_A_SENTENCE) && starts_with_a_version(&said[at..])
        }
        _ => starts_with_a_version(&said[at..]),
    };
    !said.iter().any(|word| is_among(word, words::LASTS)) && (0..said.len()).any(is_time)
}

fn starts_with_a_version(said: &[&str]) -> bool {
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    match said {
        [noun, number, ..] if is_among(noun, "version versions release releases") => is_number(number),
        [word, ..] => word.strip_prefix('v').is_some_and(is_number) || is_number(word) && word.contains('.'),
        [] => false,
    }
}

/// The part of `span` that lies within `window`, on whole characters.
fn clipped(body: &str, span: &Span, window: &Span) -> Span {
    let start = body.ceil_char_boundary(span.start.max(window.start)).min(span.end);
    start..body.floor_char_boundary(span.end.min(window.end)).max(start)
}
