//! Which cards to hand over: scope, then phase → sensitivity → firewall → score → dedup → budget.

pub(super) mod duplicates;
mod firewall;
mod output;
mod recency;
mod stages;
#[cfg(test)]
mod tests;
pub(super) mod words;

use std::borrow::Cow;

use anyhow::Result;
use rustc_hash::FxHashSet;
use serde::Serialize;

use self::recency::Recency;
use super::card::{Agent, Card};
use super::load::Cards;
use crate::git::Change;
use crate::model::settings::cards::{CardSettings, Phase};

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// `None` for a bare query, which skips the scope's paths.
    pub paths: Option<Vec<String>>,
    pub text: Option<String>,
    /// Without a text, these rank the cards that the paths call up. They call up none themselves.
    pub hints: Vec<String>,
    pub tags: Vec<String>,
    pub task: Option<String>,
    pub phase: Option<Phase>,
    /// In tokens. The default is the phase's.
    pub budget: Option<usize>,
    /// Leaves out what this agent loads by itself.
    pub except: Option<Agent>,
    /// The ids of cards to leave out.
    pub without: FxHashSet<String>,
}

impl Query {
    pub fn of_change(change: &Change) -> Self {
        let versions = change.own_files().flat_map(|file| file.versions());
        let mut paths: Vec<String> = versions.map(|version| version.path.clone()).collect();
        paths.dedup();
        Self { hints: paths.clone(), paths: Some(paths), ..Self::default() }
    }

    fn budget(&self, settings: &CardSettings) -> usize {
        self.budget.unwrap_or_else(|| settings.budgets.of(self.phase.unwrap_or_default()))
    }
}

#[derive(Serialize)]
pub struct Selection<'a> {
    /// The `always` cards, then the best first.
    pub selected: Vec<Selected<'a>>,
    /// Sorted by id.
    pub dropped: Vec<Dropped<'a>>,
    pub budget: usize,
    #[serde(skip)]
    source: &'a Cards,
}

#[derive(Serialize)]
pub struct Selected<'a> {
    #[serde(skip)]
    pub card: &'a Card,
    pub id: &'a str,
    pub score: f64,
    pub similarity: f64,
    /// What it costs in a prompt, with its heading.
    pub tokens: usize,
    /// Safe to show: a summary of an oversized card, a marker for a confidential one.
    #[serde(skip)]
    pub text: Cow<'a, str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Dropped<'a> {
    pub id: &'a str,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Unreviewed,
    Scope,
    Phase,
    Sensitivity,
    Irrelevant,
    Duplicate,
    KindLimit,
    Budget,
}

impl Selection<'_> {
    /// How many cards apply, and were left out for want of room.
    pub fn over_budget(&self) -> usize {
        self.dropped.iter().filter(|dropped| matches!(dropped.reason, Reason::Budget | Reason::KindLimit)).count()
    }
}

impl Cards {
    /// Fails when the header, the footer and the `always` cards alone overflow the budget.
    pub fn select(&self, query: &Query) -> Result<Selection<'_>> {
        let (selected, dropped) = stages::run(&self.cards, &self.settings, query, || Recency::of(&self.snapshot))?;
        Ok(Selection { selected, dropped, budget: query.budget(&self.settings), source: self })
    }

    /// Orders positions in [`Self::all`] from the best for `query` to the worst, and reads no history.
    pub fn rank(&self, positions: &mut [usize], query: &Query) {
        stages::rank(&self.cards, positions, &self.settings, query);
    }

    /// What may be shown of a card: a summary of an oversized one, a marker for a confidential one.
    pub fn shown<'a>(&self, card: &'a Card) -> Cow<'a, str> {
        firewall::shown(card, &self.settings)
    }
}
