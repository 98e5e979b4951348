//! The English that messages use for what they did. Every word is in lower case.

use super::Action;
use super::passages::{Form, Passage};
use super::words::Token;
use crate::text::word::is_listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Add,
    /// Adds its object, unless that is an interface.
    Implement,
    Remove,
    /// Removes its object and adds what follows "to".
    Rename,
    /// Alters its object.
    Edit,
    /// Its object is often a fault, and the place is where that was.
    Mend,
    /// Concerns its object, which may stay as it is.
    Affect,
}

impl Verb {
    pub fn action(self) -> Action {
        match self {
            Self::Add | Self::Implement => Action::Add,
            Self::Remove | Self::Rename => Action::Remove,
            Self::Edit => Action::Edit,
            Self::Mend | Self::Affect => Action::Affect,
        }
    }

    /// What it does to the file or name after "in" or "to".
    pub fn action_on_place(self) -> Action {
        match self {
            Self::Add | Self::Implement | Self::Remove | Self::Rename | Self::Edit => Action::Edit,
            Self::Mend => Action::Locate,
            Self::Affect => Action::Affect,
        }
    }
}

const VERBS: [(Verb, &str); 7] = [
    (Verb::Add, "add create introduce"),
    (Verb::Implement, "implement"),
    (Verb::Remove, "remove delete drop"),
    (Verb::Rename, "rename"),
    (
        Verb::Edit,
        "update modify edit change rewrite rewrote rewritten refactor rework revise tweak amend simplify restructure \
         reorganize reorganise reword reformat bump",
    ),
    (Verb::Mend, "fix correct improve adjust optimize optimise harden enhance tighten handle"),
    (
        Verb::Affect,
        "extend move extract replace split clean patch document wire expose migrate convert write wrote use call \
         clarify deprecate restore expand register export",
    ),
];

/// The verb of which `word` is a form.
pub fn verb(word: &str) -> Option<Verb> {
    VERBS.iter().find(|(_, bases)| Words(bases).has_form(word)).map(|(verb, _)| *verb)
}

pub fn is_past(verb: &str) -> bool {
    verb.ends_with("ed") || verb.ends_with("wrote") || verb.ends_with("written")
}

/// A class of words, separated by spaces.
pub struct Words(pub &'static str);

impl Words {
    pub fn has(&self, word: &str) -> bool {
        is_listed(word, self.0)
    }

    /// Whether `word` is the imperative, the third person or the past of one of these verbs.
    pub fn has_form(&self, word: &str) -> bool {
        self.0.split_whitespace().any(|base| match word.strip_prefix(base) {
            Some(ending) => matches!(ending, "" | "s" | "es" | "d" | "ed" | "ped" | "ned"),
            None => base
                .strip_suffix('y')
                .and_then(|stem| word.strip_prefix(stem))
                .is_some_and(|end| matches!(end, "ies" | "ied")),
        })
    }

    pub fn is_in(&self, tokens: &[Token]) -> bool {
        tokens.iter().filter_map(Token::word).any(|word| self.has(word))
    }
}

/// What may stand before the verb when the change itself is the one who acts.
pub const LEAD_INS: Words = Words(
    "this pr pull request commit change patch changeset mr i we i've we've have has also additionally finally it and \
     then just successfully went ahead",
);

pub const FIRST_PERSON: Words = Words("i i've");

/// Nouns that make a name one of the program's own.
pub const CODE_NOUNS: Words = Words(
    "function method helper class struct enum trait interface type constant macro component hook utility util \
     middleware decorator fn func",
);

/// Other nouns that only say what a file or name is, so that it stays the verb's object.
pub const PLAIN_NOUNS: Words = Words(
    "file module script folder directory package workflow page field option flag parameter param argument property \
     variable setting variant attribute",
);

/// What may stand between a verb and its object.
pub const DETERMINERS: Words = Words(
    "a an the new old unused dead deprecated legacy obsolete stale redundant missing small simple public private \
     internal shared dedicated existing now-unused two three both async static generic reusable test unit called \
     named empty duplicate unreferenced unneeded unnecessary outdated basic custom",
);

pub const PLACES: Words = Words("in to from into inside within under at");

pub const PREPOSITIONS: Words =
    Words("for of on with by via as over per about around across through against between using");

/// These start a clause that has its own verb, so what follows is no longer what the change did.
pub const SUBORDINATORS: Words =
    Words("that which so because since where while but whose what how why is are was were matching mirroring");

/// These make the action something that the program does as it runs.
pub const CONDITIONS: Words = Words("when whenever if unless before after once until during automatically");

/// What follows these need not exist.
pub const HEDGES: Words = Words(
    "not no never nor without instead rather than e.g eg i.e like such example say would could should will might may \
     can cannot if when unless nonexistent non-existent nonexisting see cf",
);

/// These tell of how things were.
pub const PAST: Words = Words("was were had did been used old former removed deleted renamed moved gone longer");

/// A sentence with one of these is about another time.
pub const OTHER_TIMES: Words =
    Words("ago previously originally formerly earlier already revert reverts reverted tried considered");

pub const PLANS: Words = Words("later future follow-up followup todo eventually pending");

pub const OTHER_PROJECTS: Words = Words("upstream downstream repo repository");

/// A change does not show a file's permissions, so what is said of them is taken on trust.
pub const PERMISSIONS: Words = Words("executable execution execute permission permissions chmod");

/// What a heading makes of the text below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Plain,
    /// Its items were added, removed or changed.
    List(Action),
    /// Its items are called new.
    New,
    /// It tells what the change consists of.
    Changes,
    /// Its imperatives are for the reader.
    Instructions,
    /// The same, and its commands were run.
    Testing,
    /// It lists what the change breaks.
    Breaking,
    /// It is about what the change does not do.
    Elsewhere,
}

impl Section {
    pub fn is_for_the_reader(self) -> bool {
        matches!(self, Self::Instructions | Self::Testing)
    }
}

pub fn section(heading: &str) -> Section {
    const NOT_DONE: Words = Words(
        "future follow followup todo next later not non out alternative alternatives considered checklist related \
         references deferred remaining upstream conflicts",
    );
    const TESTING: Words = Words("test tests testing tested verify verification verified validation run ran");
    const INSTRUCTIONS: Words = Words(
        "reproduce reproduction repro steps usage example examples migration migrating upgrade upgrading before \
         problem background context motivation",
    );
    let heading = heading.to_lowercase();
    let words: Vec<_> = heading.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let listed = match words[..] {
        ["new", "files"] => Some(Verb::Add),
        [word] | [word, "files"] | ["files", word] if is_past(word) => verb(word),
        _ => None,
    };
    match listed {
        Some(verb @ (Verb::Add | Verb::Implement | Verb::Remove | Verb::Edit)) => Section::List(verb.action()),
        _ if matches!(words[..], ["new", kind] if is_noun_of_kind(kind)) => Section::New,
        _ if words.iter().any(|word| NOT_DONE.has(word)) => Section::Elsewhere,
        _ if words.iter().any(|word| INSTRUCTIONS.has(word)) => Section::Instructions,
        _ if words.iter().any(|word| TESTING.has(word)) => Section::Testing,
        _ if matches!(words[..], ["breaking" | "api", "change" | "changes"] | ["public", "api", "changes"]) => {
            Section::Breaking
        }
        _ if words.iter().any(|word| matches!(*word, "changes" | "changed" | "touched" | "summary"))
            || matches!(words[..], ["files"] | ["affected", "files"] | ["files", "affected"]) =>
        {
            Section::Changes
        }
        _ => Section::Plain,
    }
}

pub fn is_noun_of_kind(word: &str) -> bool {
    let singular = [word, word.strip_suffix('s').unwrap_or(word)];
    singular.iter().any(|noun| CODE_NOUNS.has(noun) || PLAIN_NOUNS.has(noun))
}

pub fn is_hedge(word: &str) -> bool {
    HEDGES.has(word) || word.ends_with("n't")
}

/// Whether these words of a sentence keep it from asserting anything of the change.
pub fn is_aside(tokens: &[Token], passage: &Passage) -> bool {
    passage.is_step
        || [OTHER_TIMES, PLANS, OTHER_PROJECTS].iter().any(|class| class.is_in(tokens))
        || tokens.last() == Some(&Token::Mark('?'))
}

/// Whether a box is ticked whether or not there was anything to do.
pub fn has_proviso(tokens: &[Token], passage: &Passage) -> bool {
    const PROVISOS: Words =
        Words("if where when any applicable necessary needed required appropriate relevant n/a na none no not");
    passage.form == Form::Ticked && PROVISOS.is_in(tokens)
}

/// Whether a noun phrase ends before this word.
pub fn is_function_word(word: &str) -> bool {
    word == "and" || [PLACES, PREPOSITIONS, SUBORDINATORS, CONDITIONS].iter().any(|class| class.has(word))
}
