//! Sentences to statements: which verb governs each file and name.
//!
//! A verb counts only where it opens a clause, as in "Add …" or "This PR adds …". In "the loader adds …" it tells what
//! the program does, and not what the change did.

use super::passages::Passage;
use super::subject::{Shape, Subject};
use super::vocabulary::{self as english, Section, Verb};
use super::words::{Token, sentences};
use super::{Action, Force, Statement};
use crate::text::word::is_placeholder;

pub fn statements(body: &str, passage: &Passage) -> Vec<Statement> {
    let mut found = Vec::new();
    let sentences = sentences(body, passage.span.clone());
    for (position, tokens) in sentences.iter().enumerate() {
        let names_something = tokens.iter().any(|token| token.subject().is_some());
        if !names_something {
            continue;
        }
        let is_aside = passage.is_step
            || has_any(tokens, &english::ELSEWHERE)
            || has_any(tokens, &english::PERMISSIONS)
            || tokens.last() == Some(&Token::Mark('?'));
        let reader = Reader {
            tokens,
            passage,
            opens_item: position == 0,
            it_is_the_change: position > 0 && is_about_the_change(&sentences[position - 1]),
            verb: None,
            slot: Slot::Opening,
            clause: Force::Firm,
            limit: if is_aside { Force::Aside } else { Force::Firm },
        };
        found.extend(reader.read());
    }
    found
}

/// What the next file or name would be to the clause.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    /// No verb has come yet.
    Opening,
    /// The verb's object. It is direct while only articles and the like have come between.
    Object {
        direct: bool,
    },
    /// The new name in a rename.
    NewName,
    /// After "in", "to" or "from". It is direct if it follows the object, with no other phrase between.
    Place {
        direct: bool,
    },
    Other,
}

struct Reader<'a> {
    tokens: &'a [Token],
    passage: &'a Passage,
    /// Whether this is the first sentence of its paragraph or list item.
    opens_item: bool,
    it_is_the_change: bool,
    verb: Option<Verb>,
    slot: Slot,
    /// How surely the open clause tells what the change did.
    clause: Force,
    /// The most that the rest of the sentence can assert.
    limit: Force,
}

impl Reader<'_> {
    fn read(mut self) -> Vec<Statement> {
        let mut found = Vec::new();
        for at in self.after_prefix()..self.tokens.len() {
            match &self.tokens[at] {
                Token::Word(word) if english::HEDGES.has(word) || word.ends_with("n't") => self.limit = Force::Aside,
                Token::Word(word) => self.word(word, at),
                Token::Mark(mark) => self.mark(*mark, at),
                Token::Pointer => self.slot = Slot::Other,
                Token::Subject(subject) => found.extend(self.subject(subject, at)),
            }
        }
        found
    }

    /// Skips `feat(scope):`, `area:` and `[area]`.
    fn after_prefix(&self) -> usize {
        match self.tokens {
            [Token::Word(_), Token::Mark('('), _, Token::Mark(')'), Token::Mark(':'), ..] => 5,
            [Token::Mark('['), _, Token::Mark(']'), ..] => 3,
            [Token::Word(_), Token::Mark(':'), ..] => 2,
            _ => 0,
        }
    }

    fn word_at(&self, at: usize) -> &str {
        self.tokens.get(at).and_then(Token::word).unwrap_or_default()
    }

    fn first_subject(&self, from: usize) -> Option<&Subject> {
        self.tokens[from..].iter().find_map(Token::subject)
    }

    fn word_before(&self, at: usize) -> &str {
        at.checked_sub(1).map_or("", |before| self.word_at(before))
    }

    fn word(&mut self, word: &str, at: usize) {
        let before = self.word_before(at);
        let after_conjunction = self.verb.is_some() && (before == "and" || self.tokens[at - 1] == Token::Mark(','));
        // In "this change adds", the first of the two verbs is a noun.
        let may_be_verb =
            (self.slot == Slot::Opening || after_conjunction) && !(before == "this" && english::LEAD_INS.has(word));
        if let Some(verb) = english::verb(word).filter(|_| may_be_verb) {
            return self.open_clause(verb, at);
        }
        let keeps_slot = word == "and" || english::DETERMINERS.has(word) || is_noun_of_kind(word);
        // In "to match the list in a.rs" and "the list declared in a.rs", the place is another verb's.
        let is_infinitive = before == "to" && !keeps_slot;
        let follows_participle =
            english::PLACES.has(word) && english::is_past(before) && self.slot != Slot::Object { direct: true };
        self.slot = match self.slot {
            Slot::Opening if english::LEAD_INS.has(word) => Slot::Opening,
            _ if is_infinitive
                || follows_participle
                || english::SUBORDINATORS.has(word)
                || english::CONDITIONS.has(word) =>
            {
                self.verb = None;
                Slot::Other
            }
            _ if self.verb.is_none() => Slot::Other,
            Slot::Object { .. } if word == "to" && self.verb == Some(Verb::Rename) => Slot::NewName,
            // What is added from a file comes out of it, and leaves it as it was.
            _ if word == "from" && self.verb != Some(Verb::Remove) => Slot::Other,
            slot if english::PLACES.has(word) => Slot::Place { direct: matches!(slot, Slot::Object { .. }) },
            _ if english::PREPOSITIONS.has(word)
                || word.ends_with("ing") && self.slot != (Slot::Object { direct: true }) =>
            {
                Slot::Other
            }
            slot if keeps_slot => slot,
            Slot::Object { .. } => Slot::Object { direct: false },
            _ => Slot::Other,
        };
    }

    fn open_clause(&mut self, verb: Verb, at: usize) {
        // A test plan tells the reader what to do, or what the author tried and threw away.
        let is_instruction = self.passage.section == Section::Instructions && self.word_at(at) != "added";
        // "Create `cache.json` when it is missing" is what the program does. It adds no functions as it runs.
        let adds_name = verb == Verb::Add
            && self
                .first_subject(at)
                .is_some_and(|subject| subject.shape != Shape::Path && subject.shape != Shape::Word);
        let is_conditional = !adds_name && has_any(&self.tokens[at..], &english::CONDITIONS);
        // "It" may be the change, or the function that the last sentence was about.
        let is_anonymous = self.word_before(at) == "it" && !self.it_is_the_change;
        self.clause = if is_instruction || is_conditional || is_anonymous { Force::Loose } else { Force::Firm };
        (self.verb, self.slot) = (Some(verb), Slot::Object { direct: true });
    }

    fn mark(&mut self, mark: char, at: usize) {
        let in_list = matches!(self.tokens.get(at + 1), Some(Token::Subject(_))) || self.word_at(at + 1) == "and";
        self.slot = match mark {
            ',' if self.slot == Slot::Opening || in_list => self.slot,
            '|' | '[' if at == 0 => Slot::Opening,
            // What follows a short label, like "Parser: add …", opens a clause of its own.
            ':' | '-' | '|' if self.verb.is_none() && at <= 4 && !self.tokens[..at].contains(&Token::Pointer) => {
                Slot::Opening
            }
            _ => Slot::Other,
        };
    }

    fn subject(&mut self, subject: &Subject, at: usize) -> Option<Statement> {
        let shape =
            if subject.shape != Shape::Path && self.is_called_code(subject, at) { Shape::Code } else { subject.shape };
        let governed =
            |action, is_plain| (action, if is_plain && self.ends_phrase(at + 1) { self.clause } else { Force::Loose });
        let (action, force) = match (self.slot, self.verb) {
            // "Django's `utils/text.py`" is not ours.
            _ if self.word_before(at).ends_with("'s") => (Action::Cite, Force::Aside),
            (Slot::Opening, _) => self.label(shape, at),
            // "Remove a.rs from the build" leaves the file.
            (Slot::Object { .. }, Some(Verb::Remove)) if shape == Shape::Path && self.word_at(at + 1) == "from" => {
                self.citation()
            }
            // "Drop `poll()` on Windows" leaves it for the rest.
            (Slot::Object { .. }, Some(Verb::Remove)) if matches!(self.word_at(at + 1), "for" | "on") => {
                (Action::Remove, Force::Loose)
            }
            (Slot::Object { direct }, Some(Verb::Mend)) if shape == Shape::Path => governed(Action::Locate, direct),
            (Slot::Object { direct }, Some(verb)) => governed(verb.action(), direct),
            (Slot::NewName, _) => governed(Action::Add, true),
            (Slot::Place { direct: true }, Some(verb)) => governed(verb.action_on_place(), true),
            (Slot::Place { .. }, _) => governed(Action::Locate, false),
            _ => self.citation(),
        };
        if matches!(self.slot, Slot::Opening | Slot::NewName) {
            self.slot = Slot::Other;
        }
        let force = if action == Action::Cite && is_placeholder(&subject.key) { Force::Aside } else { force };
        let statement = Statement {
            action,
            subject: Subject { shape, ..subject.clone() },
            force: force.min(self.limit),
            in_title: self.passage.is_title,
        };
        (shape != Shape::Word || action != Action::Cite).then_some(statement)
    }

    /// As in "the `Cache` class". Without backticks a plural is no sign: "TypeScript types".
    fn is_called_code(&self, subject: &Subject, at: usize) -> bool {
        let after = self.word_at(at + 1);
        let singular = after.strip_suffix('s').filter(|_| subject.in_backticks).unwrap_or_default();
        [self.word_before(at), after, singular].into_iter().any(|word| english::CODE_NOUNS.has(word))
    }

    /// A file or name that opens an item, as in "`a.rs`: add a cache" or below "Files changed".
    fn label(&self, shape: Shape, at: usize) -> (Action, Force) {
        let is_set_off = matches!(self.tokens.get(at + 1), None | Some(Token::Mark(':' | '-' | '|' | '(')));
        let next = self.word_at(at + 2);
        match self.passage.section {
            Section::List(action) if is_set_off && self.opens_item => (action, Force::Firm),
            _ if is_set_off && shape == Shape::Path && (english::verb(next).is_some() || next == "new") => {
                (Action::Edit, Force::Firm)
            }
            _ => self.citation(),
        }
    }

    /// A sentence in the past tense, or one that points to an issue or a commit, may cite what is long gone.
    fn citation(&self) -> (Action, Force) {
        let looks_back = has_any(self.tokens, &english::PAST) || self.tokens.contains(&Token::Pointer);
        (
            Action::Cite,
            if looks_back || self.passage.section == Section::Instructions { Force::Loose } else { Force::Firm },
        )
    }

    /// Whether the noun phrase ends at `at`. In "add `cache` tests" it goes on, and what is added is tests.
    fn ends_phrase(&self, at: usize) -> bool {
        // "The `Cart` methods" belong to it, while "the `add` and `total` methods" are them.
        let noun = self.word_at(at);
        let is_plural = noun.ends_with('s') && !english::CODE_NOUNS.has(noun) && is_noun_of_kind(noun);
        if is_plural && self.word_before(at - 1) != "and" {
            return false;
        }
        let mut rest = self.tokens[at..].iter().skip_while(|token| token.word().is_some_and(is_noun_of_kind));
        match rest.next() {
            Some(Token::Word(word)) => {
                let classes = [english::PLACES, english::PREPOSITIONS, english::SUBORDINATORS, english::CONDITIONS];
                word == "and" || classes.iter().any(|class| class.has(word))
            }
            Some(Token::Subject(_)) => false,
            _ => true,
        }
    }
}

fn is_about_the_change(sentence: &[Token]) -> bool {
    matches!(sentence, [Token::Word(this), Token::Word(noun), ..] if this == "this" && matches!(noun.as_str(), "pr" | "pull" | "commit" | "change"))
}

fn has_any(tokens: &[Token], class: &english::Words) -> bool {
    tokens.iter().filter_map(Token::word).any(|word| class.has(word))
}

fn is_noun_of_kind(word: &str) -> bool {
    let singular = [word, word.strip_suffix('s').unwrap_or(word)];
    singular.iter().any(|noun| english::CODE_NOUNS.has(noun) || english::PLAIN_NOUNS.has(noun))
}
