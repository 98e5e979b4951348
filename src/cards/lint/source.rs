//! A `provenance.source` that names a file or a heading which is not there.

use rustc_hash::FxHashMap;

use super::history::{Departure, History};
use crate::cards::card::Card;
use crate::cards::formats::locate;
use crate::cards::load::Cards;
use crate::documents::{Document, is_readable};
use crate::git::{Change, FileChange, Snapshot};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::{path, quoted};

pub const DEAD_SOURCE: Rule = Rule {
    id: "card-dead-source",
    severity: Severity::Error,
    summary: "A card's `provenance.source` names a file or a heading that is not in the repository.",
    before: "source: AGENTS.md#money",
    after: "source: docs/billing.md#money",
};

#[derive(PartialEq)]
enum Lack {
    File,
    Heading,
}

/// What `snapshot` lacks of the card's source.
fn lack(snapshot: &Snapshot, card: &Card) -> Option<Lack> {
    let fragment = card.source.as_deref()?.split_once('#').map_or("", |(_, fragment)| fragment);
    let mut lack = None;
    for path in card.source_paths() {
        // What lies outside the repository, or in a submodule, cannot be seen.
        let real = snapshot.follow(&path).filter(|real| !snapshot.is_folder(real))?;
        let Some(file) = snapshot.get(&real) else {
            lack.get_or_insert(Lack::File);
            continue;
        };
        let text = (is_readable(&real) && !fragment.is_empty()).then(|| snapshot.text(file).ok())??;
        if Document::parse(text).has_anchor(fragment) {
            return None;
        }
        lack = Some(Lack::Heading);
    }
    lack
}

pub fn dead_source(cards: &Cards, card: &Card, history: &History) -> Option<Finding> {
    let lack = lack(&cards.snapshot, card)?;
    let departure = || card.source_paths().find_map(|named| history.departure(&|path| path == named));
    let departure = (lack == Lack::File && !written_path(card).contains(':')).then(departure).flatten();
    let is_claim = lack == Lack::Heading || departure.is_some() || looks_like_file(&cards.snapshot, written_path(card));
    is_claim.then(|| finding(cards, card, &lack, departure.as_ref()))
}

/// The sources that held before `change` and no longer do, and the dead ones that it writes.
pub fn lost_sources(cards: &Cards, change: &Change) -> Vec<Finding> {
    let citing: Vec<&Card> = cards.all().iter().filter(|card| card.source.is_some()).collect();
    if citing.is_empty() {
        return Vec::new();
    }
    let edited: FxHashMap<&str, &FileChange> =
        change.own_files().filter_map(|file| Some((file.old.as_ref()?.path.as_str(), file))).collect();
    let lost = |card: &Card| {
        let cited = card.source_paths().find_map(|path| edited.get(path.as_str()).copied());
        let is_written = change.file(&card.path).is_some_and(|file| !cited_before(change, file, card));
        let lacking = (is_written || cited.is_some()).then(|| lack(&cards.snapshot, card))??;
        let is_lost = cited.is_some() && lack(change.base(), card).is_none();
        let is_claim = lacking == Lack::Heading || looks_like_file(&cards.snapshot, written_path(card));
        let departure = Departure::among(cited, &|_| true);
        let mut finding =
            (is_lost || (is_written && is_claim)).then(|| finding(cards, card, &lacking, departure.as_ref()))?;
        finding.fixable = finding.suggestion.is_some();
        Some(card.own(finding, &cards.settings))
    };
    citing.into_iter().filter_map(lost).collect()
}

fn cited_before(change: &Change, file: &FileChange, card: &Card) -> bool {
    let before = file.old.as_ref().and_then(|old| change.head.repo.text(old.id).ok());
    before.zip(card.source.as_ref()).is_some_and(|(text, source)| text[locate(&text, "source", source)] == **source)
}

fn written_path(card: &Card) -> &str {
    card.source.as_deref().and_then(|source| source.split('#').next()).unwrap_or_default()
}

/// The key is free-form: a URL, a ticket or a sentence is no claim about a file.
fn looks_like_file(snapshot: &Snapshot, written: &str) -> bool {
    let top = written.split_once('/').map(|(top, _)| top);
    let has_file_name = path::extension(written).starts_with(char::is_alphabetic);
    let is_host = top.is_some_and(|top| !path::extension(top).is_empty());
    !written.contains([':', ' ']) && (top.is_some_and(|top| snapshot.is_folder(top)) || (has_file_name && !is_host))
}

fn finding(cards: &Cards, card: &Card, lack: &Lack, departure: Option<&Departure>) -> Finding {
    let (text, source) = (cards.text_of(card), card.source.as_deref().unwrap_or_default());
    let span = locate(&text.body, "source", source);
    let fault = if *lack == Lack::File { "does not exist" } else { "names a heading that its file does not have" };
    let message = format!("the card's source, {}, {fault}", quoted(&text.body[span.clone()]));
    let mut finding = text.finding(&DEAD_SOURCE, span, message);
    finding.note = departure.map(ToString::to_string);
    let moved = departure.and_then(|departure| departure.to.clone()).filter(|_| finding.text == source);
    finding.with_suggestion(moved.map(|path| path + &source[written_path(card).len()..]))
}
