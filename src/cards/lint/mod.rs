//! What is wrong with the cards as they stand, whatever the change.

mod checks;
mod history;
mod references;
mod scope;
mod source;

use rustc_hash::FxHashMap;

pub use self::checks::{Checks, FAILED_EXAMPLE, too_large_to_compile};
pub use self::references::dead_references;
pub use self::scope::{DEAD_SCOPE, emptied_scopes};
pub use self::source::{DEAD_SOURCE, lost_sources};

use super::card::{Card, Review, tokens};
use super::check::rules::WATCHED_CHANGED;
use super::check::{Report, watch};
use super::export;
use super::formats::{CARD_SUFFIX, Format, IGNORED_KEY, Place, locate, rule_folders};
use super::load::Cards;
use super::select::duplicates;
use super::select::words::Words;
use crate::decide::{Excuse, excused};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::path;

pub const UNREVIEWED: Rule = Rule {
    id: "card-unreviewed",
    severity: Severity::Warning,
    summary: "A card names no reviewer, so it is neither selected nor enforced.",
    before: "id: skill:money-is-cents",
    after: "id: skill:money-is-cents\nprovenance:\n  reviewed_by: maintainers",
};

pub const REVIEW_LAPSED: Rule = Rule {
    id: "card-review-lapsed",
    severity: Severity::Error,
    summary: "A card's body, scope or checks no longer match its digest, or a change removes its reviewer. \
              It is neither selected nor enforced until it is reviewed again.",
    before: "echo 'Round once.' >> cards/money.card.md",
    after: "echo 'Round once.' >> cards/money.card.md\nskillweave cards review skill:money-is-cents",
};

pub const DUPLICATE_ID: Rule = Rule {
    id: "card-duplicate-id",
    severity: Severity::Error,
    summary: "Two cards have the same id, so a waiver or a review of one cannot be told from the other's.",
    before: "# cards/tax.card.md\nid: skill:money-is-cents",
    after: "# cards/tax.card.md\nid: skill:tax-is-rounded-once",
};

pub const NEAR_DUPLICATE: Rule = Rule {
    id: "card-near-duplicate",
    severity: Severity::Warning,
    summary: "Two cards use nearly the same words. A selection keeps only one, and they will drift apart.",
    before: "skillweave cards new money --text 'Amounts are integer cents.'\n\
             skillweave cards new cents --text 'The amounts are in integer cents.'",
    after: "skillweave cards new money --text 'Amounts are integer cents.'",
};

pub const TOO_LARGE: Rule = Rule {
    id: "card-too-large",
    severity: Severity::Warning,
    summary: "A card has more tokens than the largest budget, so no selection can hold its whole text.",
    before: "skillweave cards new everything --text \"$(cat docs/*.md)\"",
    after: "skillweave cards new money --text \"$(cat docs/money.md)\"\n\
            skillweave cards new errors --text \"$(cat docs/errors.md)\"",
};

/// Everything but the references in the cards' text, for the cards at the paths that `is_wanted`.
pub fn lint(cards: &Cards, is_wanted: impl Fn(&str) -> bool) -> Report {
    let mut report = decay(cards, &is_wanted);
    let findings = &mut report.findings;
    for card in cards.all().iter().filter(|card| is_wanted(&card.path)) {
        let remarks = card.remarks.iter().cloned().chain(too_large(cards, card));
        findings.extend(remarks.map(|finding| card.own(finding, &cards.settings)));
        if card.is_native() && card.review == Review::Missing {
            findings.push(about_review(cards, card, &UNREVIEWED, "has not been reviewed, so it is not in force"));
        }
    }
    findings.extend(cards.faults().chain(near_duplicates(cards)).chain(unread_files(cards)));
    findings.retain(|finding| is_wanted(&finding.path));
    report
}

/// What a reviewer should know before vouching for the cards at the paths that `is_wanted`.
pub fn before_review(cards: &Cards, is_wanted: impl Fn(&str) -> bool) -> Vec<Finding> {
    let mut findings = decay(cards, &is_wanted).findings;
    findings.retain(|finding| ![REVIEW_LAPSED.id, WATCHED_CHANGED.id].contains(&finding.rule.as_str()));
    for card in cards.all().iter().filter(|card| is_wanted(&card.path)) {
        findings.extend(card.remarks.iter().map(|remark| card.own(remark.clone(), &cards.settings)));
    }
    findings
}

/// The ways in which a card that loads has stopped working.
pub fn decay(cards: &Cards, is_wanted: &impl Fn(&str) -> bool) -> Report {
    let mut checks = Checks::of(cards);
    let mut findings = duplicate_ids(cards, |card| is_wanted(&card.path));
    for card in cards.all().iter().filter(|card| is_wanted(&card.path)) {
        let mut own = if card.is_installed() { scope::dead_parts(cards, card, &checks.history) } else { Vec::new() };
        own.extend(source::dead_source(cards, card, &checks.history));
        findings.extend(own.into_iter().map(|finding| card.own(finding, &cards.settings)));
        findings.extend(card.checks.iter().flat_map(|check| checks.faults(card, check)));
        findings.extend(card.watches().filter_map(|(check, watched)| watch::outdated(cards, card, check, watched)));
        findings.extend(export::leftovers(cards, card));
        findings.extend((card.review == Review::Lapsed).then(|| lapsed(cards, card)));
    }
    let checked = cards.all().iter().filter(|card| is_wanted(&card.path)).count();
    Report { findings, notices: Vec::from_iter(checks.history.notice()), checked }
}

fn lapsed(cards: &Cards, card: &Card) -> Finding {
    if card.is_native() {
        return about_review(cards, card, &REVIEW_LAPSED, "was edited after its review, so it is not enforced");
    }
    let text = cards.text_of(card);
    let finding = text.finding(
        &REVIEW_LAPSED,
        locate(&text.body, "expires_at", ""),
        format!("the card `{}` has expired", card.id),
    );
    card.own(excused(finding, Some(Excuse::Advisory)), &cards.settings)
}

/// Points at the digest, or else at the id, and says how to review. `state` is what is said of the card.
pub fn about_review(cards: &Cards, card: &Card, rule: &Rule, state: &str) -> Finding {
    let text = cards.text_of(card);
    let (key, value) = if card.review == Review::Lapsed { ("digest", "") } else { ("id", card.id.as_str()) };
    let finding = text.finding(rule, locate(&text.body, key, value), format!("the card `{}` {state}", card.id));
    card.own(finding, &cards.settings).with_note(card.how_to_review())
}

/// One finding for each card beyond the first with its id, where the cards that are not `blamed` come first.
pub fn duplicate_ids(cards: &Cards, blamed: impl Fn(&Card) -> bool) -> Vec<Finding> {
    let (blamed, others): (Vec<&Card>, Vec<&Card>) = cards.all().iter().partition(|card| blamed(card));
    let mut holders: FxHashMap<&str, &str> = others.iter().map(|card| (card.id.as_str(), card.path.as_str())).collect();
    let repeated = |card: &&'_ Card, first: &str| {
        let text = cards.text_of(card);
        let message = format!("the card in {first} already has the id `{}`", card.id);
        card.own(text.finding(&DUPLICATE_ID, locate(&text.body, "id", &card.id), message), &cards.settings)
    };
    let mut findings = Vec::new();
    for card in blamed {
        let first = *holders.entry(&card.id).or_insert(&card.path);
        findings.extend((first != card.path).then(|| repeated(&card, first)));
    }
    findings
}

/// Rule files that govern different folders may well say the same. To compare a confidential card would tell of it.
fn near_duplicates(cards: &Cards) -> Vec<Finding> {
    let mut compared: Vec<&Card> = cards.all().iter().filter(|card| !card.is_confidential(&cards.settings)).collect();
    compared.sort_by_key(|card| &card.scope.folder);
    let mut findings = Vec::new();
    for group in compared.chunk_by(|one, other| one.scope.folder == other.scope.folder) {
        let words: Vec<Words> = group.iter().map(|card| Words::of([card.body.as_str()])).collect();
        let originals = duplicates::originals(&words.iter().collect::<Vec<_>>(), cards.settings.duplicate_threshold.0);
        for (repeat, original) in originals.into_iter().enumerate().filter_map(|(at, original)| Some((at, original?))) {
            let share = (100.0 * words[repeat].jaccard(&words[original])).floor();
            let message =
                format!("the card `{}` shares {share}% of its words with {}", group[repeat].id, group[original].path);
            findings.push(group[repeat].own(at_body(cards, group[repeat], &NEAR_DUPLICATE, message), &cards.settings));
        }
    }
    findings
}

fn too_large(cards: &Cards, card: &Card) -> Option<Finding> {
    let (size, budget) = (tokens(card.body.len()), cards.settings.budgets.largest());
    let message = || format!("the card `{}` has about {size} tokens, more than any budget ({budget})", card.id);
    (size > budget).then(|| at_body(cards, card, &TOO_LARGE, message()))
}

fn at_body(cards: &Cards, card: &Card, rule: &Rule, message: String) -> Finding {
    let text = cards.text_of(card);
    let first_line = card.body.lines().next().unwrap_or_default();
    let start = text.body.find(&format!("\n{first_line}")).map_or(0, |newline| newline + 1);
    text.finding(rule, start..start, message)
}

/// Markdown in a tool's folder of rules under a name that the tool passes over, and cards outside their folders.
fn unread_files(cards: &Cards) -> Vec<Finding> {
    let markdown = cards.snapshot.files().filter(|file| matches!(path::extension(file.path), "md" | "mdc"));
    let unread = markdown.filter(|file| Place::of(file.path).is_none() && !file.path.ends_with("/README.md"));
    let finding = |path: &str| {
        if path.ends_with(CARD_SUFFIX) {
            return Some(Finding::new(
                &IGNORED_KEY,
                path,
                "this card is not read, as it is outside cards/ and .skillweave/cards/",
            ));
        }
        let (ending, format, _) = rule_folders(path).find(|(_, format, _)| *format != Format::Cline)?;
        Some(Finding::new(
            &IGNORED_KEY,
            path,
            format!("{} ignores this file, as its name does not end in {ending}", format.tool()),
        ))
    };
    let is_excluded = |path: &str| cards.settings.exclude.iter().any(|pattern| pattern.matches(path));
    unread.filter(|file| !is_excluded(file.path)).filter_map(|file| finding(file.path)).collect()
}
