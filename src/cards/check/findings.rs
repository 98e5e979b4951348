//! What the checks find, in the words of their cards.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::kinds::{Check, Test};
use super::rules::{ALLOWED, FORBIDDEN, PATH_FORBIDDEN, UNCHECKED};
use crate::cards::card::{Card, unquoted};
use crate::cards::load::Cards;
use crate::decide::{Excuse, excused};
use crate::languages::structure::Match;
use crate::model::finding::Finding;
use crate::model::settings::Exemptions;
use crate::text::{Text, clipped, count, one_line, quoted};

/// How much of a card a finding quotes.
const MAX_QUOTE_BYTES: usize = 600;
/// And how much of a message that a card or a comment supplies.
const MAX_MESSAGE_BYTES: usize = 300;

pub struct Findings<'a> {
    /// The paths of the confidential cards.
    hidden: BTreeSet<&'a str>,
    found: Vec<Finding>,
    /// For a file and a reason, the ids of the cards that could not check it.
    unchecked: BTreeMap<(String, String), BTreeSet<String>>,
}

/// How a finding departs from what its check usually says.
#[derive(Default)]
pub struct Aside {
    pub words: &'static str,
    pub excuse: Option<Excuse>,
}

impl<'a> Findings<'a> {
    pub fn new(cards: impl IntoIterator<Item = &'a Cards>) -> Self {
        let hidden = cards.into_iter().flat_map(Cards::confidential_paths).collect();
        Self { hidden, found: Vec::new(), unchecked: BTreeMap::new() }
    }

    pub fn add(&mut self, card: &Card, check: &Check, finding: Finding) {
        self.add_with(card, check, finding, Aside::default());
    }

    /// Gives a finding the check's level and message, and the card's text as its note, unless that is confidential.
    pub fn add_with(&mut self, card: &Card, check: &Check, mut finding: Finding, aside: Aside) {
        finding.severity = check.severity.unwrap_or(finding.severity);
        if let Some(message) = check.message.as_ref().filter(|_| !self.is_hidden(card)) {
            finding.message = brief(message);
        }
        finding.message += aside.words;
        self.cite(card, check, excused(finding, aside.excuse));
    }

    pub fn add_match(&mut self, (card, check): (&Card, &Check), text: &Text, found: &Match, aside: Aside) {
        let usual = || format!("the card `{}` forbids {}", card.id, quoted(&text.body[found.span.clone()]));
        let own = found.message.as_ref().filter(|_| !self.is_hidden(card));
        let finding = text.finding(&FORBIDDEN, found.span.clone(), own.map_or_else(usual, |own| brief(own)));
        self.add_with(card, check, finding.with_suggestion(found.fix.clone().filter(|fix| !fix.is_empty())), aside);
    }

    pub fn add_allowed(&mut self, (card, check): (&Card, &Check), text: &Text, found: &Match, reason: &str) {
        let reason = if self.is_hidden(card) { String::new() } else { format!(": {}", brief(reason)) };
        let message = format!("a comment allows what the card `{}` forbids{reason}", card.id);
        self.cite(card, check, text.finding(&ALLOWED, found.span.clone(), message));
    }

    pub fn add_path(&mut self, card: &Card, check: &Check, path: &str) {
        let message = format!("the card `{}` forbids a file at {}", card.id, quoted(path));
        self.add(card, check, Finding::new(&PATH_FORBIDDEN, path, message).at((1, 1), path));
    }

    /// For a finding in the card's own file.
    pub fn add_own(&mut self, cards: &Cards, card: &Card, finding: Finding) {
        self.found.push(card.own(finding, &cards.settings));
    }

    pub fn add_unchecked(&mut self, card: &Card, path: &str, why: impl Display) {
        self.unchecked.entry((path.to_owned(), why.to_string())).or_default().insert(card.id.clone());
    }

    fn is_hidden(&self, card: &Card) -> bool {
        self.hidden.contains(card.path.as_str())
    }

    fn cite(&mut self, card: &Card, check: &Check, finding: Finding) {
        let finding = Finding { card: Some(card.id.clone()), ..finding };
        let mut note = if self.is_hidden(card) {
            format!("the card is confidential; read it in {}", card.path)
        } else {
            format!("{}\n({}, {}: {})", clipped(&card.body, MAX_QUOTE_BYTES), card.path, check.key(), check.value())
        };
        if matches!(check.test, Test::Watch(_)) {
            note += &format!("\n{}", card.how_to_review());
        }
        let is_withheld = self.is_hidden(card) || self.hidden.contains(finding.path.as_str());
        self.found.push(if is_withheld { unquoted(finding) } else { finding }.with_note(note));
    }

    pub fn finish(mut self) -> Vec<Finding> {
        for ((path, why), ids) in self.unchecked {
            let cards = match Vec::from_iter(&ids)[..] {
                [only] => format!("the card `{only}`"),
                _ => count(ids.len(), "card"),
            };
            self.found.push(Finding::new(
                &UNCHECKED,
                &path,
                format!("`{path}` was not fully checked against {cards}: {why}"),
            ));
        }
        self.found
    }
}

impl Aside {
    /// For a match on a line whose comment tries to allow it and does not. `reason` is what that gives.
    pub fn of_refusal(reason: Option<&str>, exemptions: Exemptions) -> Self {
        let words = match (reason, exemptions) {
            (None, _) => "",
            (_, Exemptions::Refuse) => " (the config refuses comments that allow a line)",
            (_, Exemptions::Allow) => " (a comment that allows a line must give a reason)",
        };
        Self { words, excuse: None }
    }
}

fn brief(text: &str) -> String {
    clipped(&one_line(text), MAX_MESSAGE_BYTES)
}
