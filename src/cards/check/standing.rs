//! What a change does to the cards themselves. A card that falls out of force takes its checks with it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Check;
use crate::cards::card::{Card, Review};
use crate::cards::export;
use crate::cards::formats::{Broken, Format, Place};
use crate::cards::lint::{self, REVIEW_LAPSED};
use crate::cards::load::{Cards, read};
use crate::cards::touched::Touched;
use crate::decide::{Excuse, excused};
use crate::git::{Change, FileChange, Kind};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;

pub const DELETED: Rule = Rule {
    id: "card-deleted",
    severity: Severity::Warning,
    summary: "The change deletes a reviewed card, and its checks with it.",
    before: "git rm cards/money.card.md",
    after: "git mv cards/money.card.md cards/cents.card.md",
};

/// The cards that a change edits, moves or deletes, as they were, by the path that the change leaves them at.
pub type Former<'a> = FxHashMap<&'a str, Card>;

pub fn after(head: &Cards, change: &Change, former: &Former) -> Vec<Finding> {
    let by_id: FxHashMap<&str, &Card> = former.values().map(|card| (card.id.as_str(), card)).collect();
    let is_written = |card: &Card| change.is_own(&card.path);
    let touched = Touched::by(change);
    let mut findings = Vec::new();

    for broken in &head.broken {
        let was_in_force = former.get(broken.finding.path.as_str()).is_some_and(Card::is_in_force);
        findings.push(fault(head, broken, was_in_force));
    }
    for card in head.all().iter().filter(|card| card.is_native() && card.review != Review::Sealed) {
        let moved = || by_id.get(card.id.as_str()).copied().filter(|_| is_written(card));
        let before = former.get(card.path.as_str()).or_else(moved);
        let (excuse, state) = match (before.map(|card| card.review), card.review) {
            (Some(Review::Sealed | Review::Unsealed), Review::Lapsed | Review::Missing) => {
                (None, "is edited by this change, so its review no longer counts")
            }
            (Some(Review::Sealed), Review::Unsealed) => {
                (Some(Excuse::Advisory), "loses its digest in this change, so edits to it will go unnoticed")
            }
            (None, Review::Lapsed) if is_written(card) => (None, "does not match the digest of its review"),
            (_, Review::Lapsed) if is_written(card) || touched.calls_up(card) => {
                (Some(Excuse::Inherited), "was edited after its review, so it is not enforced")
            }
            _ => continue,
        };
        findings.push(excused(lint::about_review(head, card, &REVIEW_LAPSED, state), excuse));
    }
    findings.extend(head.all().iter().filter(|card| is_written(card)).flat_map(|card| export::leftovers(head, card)));
    // A check that cannot work would otherwise pass every later change.
    let mut linter = lint::Checks::of(head);
    for card in head.all().iter().filter(|card| card.is_in_force() && is_written(card)) {
        let is_new = |check: &&Check| former.get(card.path.as_str()).is_none_or(|old| !old.checks.contains(check));
        findings.extend(card.checks.iter().filter(is_new).flat_map(|check| linter.faults(card, check)));
    }
    let takes_id = |card: &Card| is_written(card) && former.get(card.path.as_str()).is_none_or(|old| old.id != card.id);
    if head.all().iter().any(takes_id) {
        findings.extend(lint::duplicate_ids(head, takes_id));
    }
    if !former.is_empty() {
        findings.extend(deleted(head, former));
    }
    findings.extend(lint::emptied_scopes(head, change));
    findings.extend(lint::lost_sources(head, change));
    findings
}

/// A broken card fails a run only where checks would lapse with it.
pub fn fault(cards: &Cards, broken: &Broken, was_in_force: bool) -> Finding {
    let finding = broken.shown(&cards.settings);
    excused(finding, (!broken.reviewed && !was_in_force).then_some(Excuse::Advisory))
}

pub fn former_cards(change: &Change) -> Former<'_> {
    let card_before = |file: &FileChange| {
        let old = file.old.as_ref().filter(|old| old.kind == Kind::File)?;
        let place = Place::of(&old.path).filter(|place| place.format == Format::Card)?;
        read(&change.head.repo, place, old.file()).ok()?
    };
    change.own_files().filter_map(|file| Some((file.path(), card_before(file)?))).collect()
}

fn deleted(head: &Cards, former: &Former) -> Vec<Finding> {
    let ids: FxHashSet<&str> = head.all().iter().map(|card| card.id.as_str()).collect();
    let is_broken = |path: &str| head.broken.iter().any(|broken| broken.finding.path == path);
    let gone = former.iter().filter(|(path, card)| card.is_in_force() && !ids.contains(&*card.id) && !is_broken(path));
    let finding =
        |card: &Card| Finding::new(&DELETED, &card.path, format!("this change deletes the card `{}`", card.id));
    gone.map(|(_, card)| card.own(finding(card), &head.settings)).collect()
}
