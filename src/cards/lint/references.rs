//! The references in the cards' text, held against the repository like those of any doc.

use std::sync::Arc;

use crate::cards::card::Card;
use crate::cards::censor::conceal;
use crate::cards::load::Cards;
use crate::checks::Page;
use crate::documents::Document;
use crate::model::outcome::Outcome;
use crate::model::parallel;
use crate::model::settings::Settings;
use crate::workspace::{Workspace, is_doc};

/// For the cards at the paths that `is_wanted`. Of one that is written for other repositories, only the links count.
pub fn dead_references(cards: &Cards, is_wanted: impl Fn(&str) -> bool, settings: &Settings) -> Outcome {
    let is_checked = |card: &&Card| is_wanted(&card.path) && is_doc(&card.path, &settings.docs);
    let mut checked: Vec<&Card> = cards.all().iter().filter(is_checked).collect();
    checked.dedup_by_key(|card| &card.path);
    let read = |card: &&Card| {
        let mut page = Page::of_doc(Arc::new(Document::parse(cards.text_of(card))));
        page.claims.retain(|claim| card.is_installed() || claim.reference.is_followed());
        page
    };
    let pages: Vec<_> = parallel::map(&checked, 2, read);
    let (mut outcome, _) = Workspace::of_history(&cards.snapshot, settings).check(&pages);
    let hidden: rustc_hash::FxHashSet<&str> = cards.confidential_paths().collect();
    outcome.findings.iter_mut().filter(|finding| hidden.contains(finding.path.as_str())).for_each(conceal);
    outcome
}
