//! `select-cards`: the cards whose scope a change touches.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::host::{Host, Subject};
use super::load_context::signatures;
use crate::cards::{Card, Cards, Query};
use crate::git::Change;
use crate::runtime::{Capability, Class, Contract, Field, Skill, Step, Value, halt};
use crate::text::count;

pub const CARDS: Field<SelectedCards> = Field::new("cards");

pub struct SelectedCards {
    /// The cards that bind: those of a range's base, and otherwise the head's.
    pub policy: Arc<Cards>,
    pub head: Arc<Cards>,
    /// Positions in `policy`, the best first. `None` where no change is judged.
    applying: Option<Vec<usize>>,
}

impl SelectedCards {
    /// Confidential cards are among them.
    pub fn applying(&self) -> impl Iterator<Item = &Card> {
        self.applying.iter().flatten().map(|&position| &self.policy.all()[position])
    }

    pub fn ids(&self) -> Option<Vec<String>> {
        self.applying.is_some().then(|| self.applying().map(|card| card.id.clone()).collect())
    }
}

impl Value for SelectedCards {
    fn to_json(&self) -> Json {
        let describe = |card: &Card| json!({ "id": card.id, "path": card.path, "kind": card.kind, "text": self.policy.shown(card) });
        self.applying().map(describe).collect()
    }

    fn checkpoint(&self) -> Json {
        self.applying().map(|card| card.path.as_str()).collect()
    }
}

pub struct SelectCards;

impl Skill for SelectCards {
    fn contract(&self) -> Contract {
        Contract::new("select-cards", Class::Deterministic)
            .does("finds the reviewed cards and the rule files whose scope holds a changed path")
            .does_not("run their checks, or give out the text of a confidential card")
            .writes(CARDS)
            .needs(Capability::FsRead)
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let host = step.service::<Host>()?;
        let settings = &host.settings.cards;
        let unselected = |cards: Cards| {
            let cards = Arc::new(cards);
            SelectedCards { policy: Arc::clone(&cards), head: cards, applying: None }
        };
        let selected = match &host.subject {
            Subject::Change { change, .. } if host.message_only => unselected(Cards::none(&change.head, settings)),
            Subject::Change { change, .. } => for_change(step, change)?,
            Subject::Audit { snapshot, .. } => unselected(Cards::load(snapshot, settings)),
            Subject::Text => {
                return Err(halt("there is no change; name one with --staged, --worktree, --base or --all"));
            }
        };
        step.summary(match &selected.applying {
            Some(applying) => format!("{} in scope", count(applying.len(), "card")),
            None => format!("{} read", count(selected.head.all().len(), "card")),
        });
        step.set(CARDS, selected)
    }
}

fn for_change(step: &Step, change: &Change) -> Result<SelectedCards> {
    let host = step.service::<Host>()?;
    let load = |snapshot| Arc::new(Cards::load_for(change, snapshot, &host.settings.cards));
    let head = load(&change.head);
    let other = host.policy.as_ref().filter(|policy| !Arc::ptr_eq(policy, &change.head));
    let policy = other.map_or_else(|| Arc::clone(&head), load);
    let mut applying = policy.applying(change);
    if applying.len() > 1 {
        let mut query = Query::of_change(change);
        query.hints.extend(signatures(step)?);
        policy.rank(&mut applying, &query);
    }
    Ok(SelectedCards { policy, head, applying: Some(applying) })
}
