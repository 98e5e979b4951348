//! The checks that a card can declare.

use serde::{Deserialize, Serialize};

use crate::cards::card::Card;
use crate::cards::formats::locate_nth;
use crate::cards::load::Cards;
use crate::languages::structure::{CodeRule, Part};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::glob::Globs;
use crate::text::{Span, clipped};

/// How much of a pattern a finding quotes.
const MAX_PATTERN_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub test: Test,
    /// In place of its rule's.
    pub severity: Option<Severity>,
    pub message: Option<String>,
    /// The `files` and `ignores` of an ast-grep rule, which narrow the card's scope.
    pub files: Option<Globs>,
    /// How many of the card's entries before it have the same key.
    pub nth: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Test {
    Forbid(Ban),
    ForbidPath(Globs),
    /// Text that must stay somewhere in the scope.
    Keep(String),
    /// One of `paths` must change along with the scope, or with those of its lines that match `when`.
    RequireChange {
        paths: Globs,
        when: Option<String>,
    },
    Watch(Watch),
}

/// Text or code that a change may not add.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ban {
    pub pattern: Pattern,
    pub skip: Vec<Part>,
    /// Examples that it must match, and ones that it must not.
    pub bad: Vec<String>,
    pub good: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Pattern {
    /// A regular expression, which sees one line at a time.
    Text(String),
    Code(CodeRule),
}

/// The declaration or the file that a card describes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    pub written: String,
    pub path: String,
    pub name: Option<String>,
    /// The fingerprint that the last review recorded.
    pub reviewed: Option<String>,
}

impl Check {
    pub fn key(&self) -> &'static str {
        match &self.test {
            Test::Forbid(Ban { pattern: Pattern::Text(_), .. }) => "forbid",
            Test::Forbid(Ban { pattern: Pattern::Code(_), .. }) => "forbid_code",
            Test::ForbidPath(_) => "forbid_path",
            Test::Keep(_) => "keep",
            Test::RequireChange { .. } => "require_change",
            Test::Watch(_) => "watch",
        }
    }

    /// Its value on one line, for a finding to quote.
    pub fn value(&self) -> String {
        match &self.test {
            Test::Forbid(Ban { pattern: Pattern::Text(expression), .. }) => expression.clone(),
            Test::Forbid(Ban { pattern: Pattern::Code(rule), .. }) => clipped(&rule.name(), MAX_PATTERN_BYTES),
            Test::ForbidPath(paths) | Test::RequireChange { paths, .. } => paths.written().join(", "),
            Test::Keep(kept) => kept.trim_end().to_owned(),
            Test::Watch(watch) => watch.written.clone(),
        }
    }

    /// Where `value` stands in the card's file, in this check or after it; else where the check does.
    pub fn locate(&self, file: &str, value: &str) -> Span {
        locate_nth(file, self.key(), self.nth, value)
    }

    /// A finding in the card's own file, at `value`.
    pub fn finding(&self, cards: &Cards, card: &Card, rule: &Rule, value: &str, message: String) -> Finding {
        let text = cards.text_of(card);
        text.finding(rule, self.locate(&text.body, value), message)
    }

    pub fn covers(&self, card: &Card, path: &str) -> bool {
        card.scope.covers(path) && self.files.as_ref().is_none_or(|files| files.matches(path))
    }
}
