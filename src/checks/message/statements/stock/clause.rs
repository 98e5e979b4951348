//! Where in a sentence the change itself may be the one who acts.

use super::super::Voice;
use super::super::passages::{Form, Passage};
use super::super::vocabulary::{self as english, Section, Words};
use super::super::words::{Sentence, Token};

/// A sentence that opens with one of these has a subject of its own.
const SUBJECTS: Words = Words("the a an each every all any these those that there they you users one some its our");

const AUXILIARIES: Words = Words("was were has have been also now both all");

/// A label is no longer than this, as in "Unit tests: added …".
const LONGEST_LABEL: usize = 4;

pub struct Clauses<'a> {
    pub words: &'a Sentence<'a>,
    pub passage: &'a Passage,
    pub voice: Voice,
    /// Where a clause may start.
    pub starts: Vec<usize>,
    /// Where the first hedge stands, after which nothing is asserted.
    pub hedge: usize,
}

impl<'a> Clauses<'a> {
    /// `None` for a sentence that asserts nothing.
    pub fn of(words: &'a Sentence<'a>, passage: &'a Passage, voice: Voice) -> Option<Self> {
        const REASONS: Words = Words("for so that which because since covering");
        let (tokens, first) = (&words.tokens, words.after_prefix());
        // "… to pick up the upstream fix" is a reason, and the rest is still about the change.
        let is_reason = |&at: &usize| {
            REASONS.has(words.word(at))
                || words.is_mark(at, "(")
                || words.word(at) == "to"
                    && words.word(at + 1).starts_with(char::is_alphabetic)
                    && !english::DETERMINERS.has(words.word(at + 1))
        };
        let reason = (first + 2..tokens.len()).rfind(|at| is_reason(at) && !english::is_aside(&tokens[..*at], passage));
        let is_open = english::PLANS.is_in(tokens) || tokens.last() == Some(&Token::Mark('?'));
        let end = if english::is_aside(tokens, passage) { reason.filter(|_| !is_open)? } else { tokens.len() };
        let hedge = tokens[..end].iter().position(|token| token.word().is_some_and(english::is_hedge)).unwrap_or(end);
        let has_subject = SUBJECTS.has(words.word(first)) || tokens.get(first).is_some_and(|it| it.subject().is_some());
        let mut starts = vec![0, first];
        for at in first..tokens.len() {
            let word = words.word(at);
            // What follows these is another verb's.
            if english::SUBORDINATORS.has(word) && !AUXILIARIES.has(word) || english::CONDITIONS.has(word) {
                break;
            }
            let is_joint = word == "and" || word == "plus" || words.is_mark(at, ",(");
            let is_label = words.is_mark(at, ":-|") && at <= first + LONGEST_LABEL;
            let tells_on = !has_subject || english::is_past(words.word(at + 1));
            starts.extend((is_label || is_joint && tells_on).then_some(at + 1));
        }
        starts.extend((first..hedge).filter(|&at| voice == Voice::Reply && english::FIRST_PERSON.has(words.word(at))));
        starts.sort_unstable();
        starts.dedup();
        Some(Self { words, passage, voice, starts, hedge })
    }

    /// Where each clause has one of `verbs` with the change as its subject.
    pub fn active(&self, verbs: Words) -> Vec<usize> {
        let words = self.words;
        let is_lead_in = |at: usize| {
            english::LEAD_INS.has(words.word(at)) && (!verbs.has(words.word(at)) || words.word_before(at) == "this")
        };
        let mut found: Vec<_> =
            self.starts.iter().filter_map(|&start| (start..self.hedge).find(|&at| !is_lead_in(at))).collect();
        found.dedup();
        let has_more = self.hedge < words.tokens.len() || Words("is are was were").is_in(&words.tokens);
        // "Adding tests" is a sentence of its own unless another verb follows.
        let is_gerund = |at: usize| {
            let stem = words.word(at).strip_suffix("ing").filter(|_| at <= words.after_prefix() && !has_more);
            stem.is_some_and(|stem| {
                [stem, &format!("{stem}e"), stem.strip_suffix('t').unwrap_or(stem)].iter().any(|it| verbs.has(it))
            })
        };
        found.retain(|&at| {
            (words.word(at).split('/').all(|word| verbs.has_form(word)) || is_gerund(at)) && self.tells(at)
        });
        found
    }

    /// Where the noun phrase that ends before `at` is followed by the participle of one of `verbs`.
    pub fn passive(&self, at: usize, verbs: &Words) -> Option<usize> {
        let at = (at..self.hedge).find(|&at| !AUXILIARIES.has(self.words.word(at)) && !self.words.is_mark(at, ":"))?;
        let is_done = self.words.word(at).split('/').all(|word| is_participle(word) && verbs.has_form(word));
        (is_done && self.is_unconditional(at)).then_some(at)
    }

    /// Whether the verb at `at` tells what was done, and not what to do or what the program does.
    fn tells(&self, at: usize) -> bool {
        let is_past = self.words.word(at).split('/').all(english::is_past)
            || is_participle(self.words.word(at)) && self.words.word_before(at).starts_with(['i', 'h']);
        let is_instruction = self.passage.section == Section::Instructions
            || self.passage.section == Section::Testing
                && self.passage.form != Form::Ticked
                && !self.words.word(at).starts_with("add");
        (is_past || self.voice == Voice::Description && !is_instruction && self.words.word_before(at) != "it")
            && self.is_unconditional(at)
    }

    /// As opposed to "… where needed" and "… in #12".
    pub fn is_unconditional(&self, at: usize) -> bool {
        const PROVISOS: Words = Words("applicable necessary needed appropriate separately separate automatically");
        let (words, rest) = (self.words, &self.words.tokens[at..]);
        let is_elsewhere = |at: usize| {
            matches!(words.word(at), "in" | "by")
                && (at + 1..at + 3).any(|it| words.tokens.get(it) == Some(&Token::Pointer))
        };
        !PROVISOS.is_in(rest) && !(at..words.tokens.len()).any(is_elsewhere)
    }

    /// Whether a noun phrase ends before the token at `at`.
    pub fn ends_phrase(&self, at: usize) -> bool {
        const ADVERBS: Words = Words("accordingly too also here");
        match self.words.tokens.get(at) {
            Some(Token::Word(word)) => english::is_function_word(word) || ADVERBS.has(word) || word.ends_with("ing"),
            Some(Token::Subject(_)) => false,
            _ => true,
        }
    }
}

fn is_participle(word: &str) -> bool {
    english::is_past(word) || matches!(word, "set" | "brought" | "cut")
}
