//! Sentences to statements: which verb governs each file and name.
//!
//! A verb counts only where it opens a clause, as in "Add …" or "This PR adds …". In "the loader adds …" it tells what
//! the program does, and not what the change did.

use super::passages::{Form, Passage};
use super::subject::{Shape, Subject};
use super::vocabulary::{self as english, Verb};
use super::words::{Sentence, Token};
use super::{Action, Force, Statement, Voice, Wording, labels};
use crate::text::path;
use crate::text::word::is_placeholder;

/// `earlier` is the sentence before it in its passage.
pub fn statements(words: &Sentence, earlier: Option<&Sentence>, passage: &Passage, voice: Voice) -> Vec<Statement> {
    if words.tokens.iter().all(|token| token.subject().is_none()) {
        return Vec::new();
    }
    let is_aside = english::is_aside(&words.tokens, passage)
        || english::has_proviso(&words.tokens, passage)
        || english::PERMISSIONS.is_in(&words.tokens);
    let reader = Reader {
        words,
        tokens: &words.tokens,
        passage,
        voice,
        opens_item: earlier.is_none(),
        it_is_the_change: earlier.is_some_and(|earlier| is_about_the_change(&earlier.tokens)),
        verb: None,
        is_past: false,
        slot: Slot::Opening,
        clause: Force::Firm,
        limit: if is_aside { Force::Aside } else { Force::Firm },
    };
    labels::scope(words, passage).into_iter().chain(reader.read()).collect()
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
    words: &'a Sentence<'a>,
    tokens: &'a [Token],
    passage: &'a Passage,
    voice: Voice,
    /// Whether this is the first sentence of its paragraph or list item.
    opens_item: bool,
    it_is_the_change: bool,
    verb: Option<Verb>,
    /// Whether the open clause is in the past tense.
    is_past: bool,
    slot: Slot,
    /// How surely the open clause tells what the change did.
    clause: Force,
    /// The most that the rest of the sentence can assert.
    limit: Force,
}

impl Reader<'_> {
    fn read(mut self) -> Vec<Statement> {
        let mut found = Vec::new();
        for at in self.words.after_prefix()..self.tokens.len() {
            match &self.tokens[at] {
                Token::Word(word) if english::is_hedge(word) => self.limit = Force::Aside,
                Token::Word(word) => self.word(word, at),
                Token::Mark(mark) => self.mark(*mark, at),
                Token::Pointer => self.slot = Slot::Other,
                Token::Subject(subject) => found.extend(self.subject(subject, at)),
            }
        }
        found
    }

    fn first_subject(&self, from: usize) -> Option<&Subject> {
        self.tokens[from..].iter().find_map(Token::subject)
    }

    fn word(&mut self, word: &str, at: usize) {
        if self.voice == Voice::Reply && english::FIRST_PERSON.has(word) {
            (self.verb, self.slot) = (None, Slot::Opening);
        }
        let before = self.words.word_before(at);
        let after_conjunction = self.verb.is_some() && (before == "and" || self.tokens[at - 1] == Token::Mark(','));
        // In "this change adds", the first of the two verbs is a noun.
        let may_be_verb =
            (self.slot == Slot::Opening || after_conjunction) && !(before == "this" && english::LEAD_INS.has(word));
        if let Some(verb) = english::verb(word).filter(|_| may_be_verb) {
            return self.open_clause(verb, at);
        }
        let keeps_slot = word == "and" || english::DETERMINERS.has(word) || english::is_noun_of_kind(word);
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
        let is_instruction = self.passage.section.is_for_the_reader() && self.words.word(at) != "added";
        // "Create `cache.json` when it is missing" is what the program does. It adds no functions as it runs.
        let adds_name = verb.action() == Action::Add
            && self
                .first_subject(at)
                .is_some_and(|subject| subject.shape != Shape::Path && subject.shape != Shape::Word);
        let is_conditional = !adds_name && english::CONDITIONS.is_in(&self.tokens[at..]);
        // "It" may be the change, or the function that the last sentence was about.
        let is_anonymous = self.words.word_before(at) == "it" && !self.it_is_the_change;
        self.clause = if is_instruction || is_conditional || is_anonymous { Force::Loose } else { Force::Firm };
        (self.verb, self.slot) = (Some(verb), Slot::Object { direct: true });
        self.is_past = english::is_past(self.words.word(at));
    }

    fn mark(&mut self, mark: char, at: usize) {
        let in_list = matches!(self.tokens.get(at + 1), Some(Token::Subject(_))) || self.words.word(at + 1) == "and";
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
        let is_first = self.slot == Slot::Opening && self.opens_item;
        let label = (self.slot == Slot::Opening)
            .then(|| labels::of(self.words, at, self.passage, is_first, self.voice))
            .flatten();
        let (action, force) = match (self.slot, self.verb) {
            // "Django's `utils/text.py`" is not ours.
            _ if self.words.word_before(at).ends_with("'s") => (Action::Cite, Force::Aside),
            (Slot::Opening, _) => label.map_or_else(|| self.citation(), |(action, _)| (action, Force::Firm)),
            // The label of a link to a page, and the noun in "the `Cart` TypedDict".
            _ if self.words.is_mark(at + 1, "]") && self.tokens.get(at + 3) == Some(&Token::Pointer) => {
                (Action::Cite, Force::Aside)
            }
            _ if shape == Shape::Word && !subject.in_backticks && self.words.is_in_backticks(at.wrapping_sub(1)) => {
                (Action::Cite, Force::Aside)
            }
            // To implement an interface is not to add it.
            (Slot::Object { .. }, Some(Verb::Implement))
                if shape != Shape::Path
                    && subject.key.starts_with(char::is_uppercase)
                    && matches!(self.words.word(at + 1), "for" | "on" | "to" | "in" | "interface" | "trait") =>
            {
                (Action::Affect, Force::Aside)
            }
            // "Remove a.rs from the build" leaves the file.
            (Slot::Object { .. }, Some(Verb::Remove)) if shape == Shape::Path && self.words.word(at + 1) == "from" => {
                self.citation()
            }
            // An agent that "added a.rs to the index" made no file.
            (Slot::Object { .. }, Some(Verb::Add))
                if shape == Shape::Path && self.voice == Voice::Reply && self.words.word(at + 1) == "to" =>
            {
                self.citation()
            }
            // "Drop `poll()` on Windows" leaves it for the rest.
            (Slot::Object { .. }, Some(Verb::Remove)) if matches!(self.words.word(at + 1), "for" | "on") => {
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
        let subject = Subject { shape, ..subject.clone() };
        let is_open = action == Action::Cite || force == Force::Loose;
        let unspoken =
            is_open.then(|| labels::without_a_verb(self.words, at, &subject, self.passage, self.voice)).flatten();
        let (action, force, wording) = match label {
            _ if let Some((action, wording)) = unspoken => (action, Force::Firm, wording),
            _ if action == Action::Cite && is_placeholder(&subject.key) || stands_for_many(&subject) => {
                (action, Force::Aside, Wording::Plain)
            }
            None if self.voice == Voice::Reply && (action == Action::Cite || !self.is_past) => {
                (action, Force::Aside, Wording::Plain)
            }
            // A template's box cites whatever the template likes.
            _ if self.passage.form == Form::Ticked => {
                (action, if action == Action::Cite { Force::Aside } else { force }, Wording::Listed)
            }
            _ if action == Action::Cite && self.is_background(&subject, at) => {
                (action, force.min(Force::Loose), Wording::Plain)
            }
            label => (action, force, label.map_or(Wording::Plain, |(_, wording)| wording)),
        };
        let in_title = self.passage.form == Form::Title && self.voice == Voice::Description;
        let statement = Statement { action, subject, force: force.min(self.limit), in_title, wording };
        (shape != Shape::Word || action != Action::Cite).then_some(statement)
    }

    /// As in "the `Cache` class". Without backticks a plural is no sign: "TypeScript types".
    fn is_called_code(&self, subject: &Subject, at: usize) -> bool {
        let after = self.words.word(at + 1);
        let singular = after.strip_suffix('s').filter(|_| subject.in_backticks).unwrap_or_default();
        [self.words.word_before(at), after, singular].into_iter().any(|word| english::CODE_NOUNS.has(word))
    }

    /// A body also gives the background, where a name is as often a dependency's. A bare call is the project's, unless
    /// it has an owner, and so is a name in an item that tells what the change did.
    fn is_background(&self, subject: &Subject, at: usize) -> bool {
        let written = &self.words.body[subject.span.clone()];
        let is_owned =
            (0..at).any(|it| self.words.written(it).ends_with("'s") || matches!(self.words.word(it), "its" | "their"));
        let is_bare_call = written.strip_prefix(&subject.key).is_some_and(|it| it.starts_with('(')) && !is_owned;
        let is_done = self.passage.form == Form::Item && english::verb(self.words.word(0)).is_some();
        self.passage.form != Form::Title && subject.shape != Shape::Path && !is_bare_call && !is_done
    }

    /// A sentence in the past tense, or one that points to an issue or a commit, may cite what is long gone.
    fn citation(&self) -> (Action, Force) {
        let looks_back = english::PAST.is_in(self.tokens) || self.tokens.contains(&Token::Pointer);
        (Action::Cite, if looks_back || self.passage.section.is_for_the_reader() { Force::Loose } else { Force::Firm })
    }

    /// Whether the noun phrase ends at `at`. In "add `cache` tests" it goes on, and what is added is tests.
    fn ends_phrase(&self, at: usize) -> bool {
        // "The `Cart` methods" belong to it, while "the `add` and `total` methods" are them.
        let nouns = (at..).map(|it| self.words.word(it)).take_while(|word| english::is_noun_of_kind(word));
        let noun = nouns.last().unwrap_or_default();
        let is_plural = noun.ends_with('s') && !english::CODE_NOUNS.has(noun);
        if is_plural && self.words.word_before(at - 1) != "and" {
            return false;
        }
        let mut rest = self.tokens[at..].iter().skip_while(|token| token.word().is_some_and(english::is_noun_of_kind));
        match rest.next() {
            Some(Token::Word(word)) => english::is_function_word(word),
            Some(Token::Subject(_)) => false,
            _ => true,
        }
    }
}

fn is_about_the_change(sentence: &[Token]) -> bool {
    matches!(sentence, [Token::Word(this), Token::Word(noun), ..] if this == "this" && matches!(noun.as_str(), "pr" | "pull" | "commit" | "change"))
}

/// As a file called X or step-N does.
fn stands_for_many(subject: &Subject) -> bool {
    subject.shape == Shape::Path
        && path::stem(&subject.key).split(['-', '_']).any(|piece| matches!(piece, "X" | "N" | "XX" | "NN"))
}
