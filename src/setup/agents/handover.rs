//! The cards that an agent is owed. Each one handed over is an empty file, so that hooks running at once agree.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{Call, MAX_ANSWER_BYTES, records};
use crate::cards::{Agent, Card, Cards, Excerpts, Query, export};
use crate::git::{Repo, Snapshot};
use crate::model::settings::cards::CardSettings;
use crate::text::path;

/// What a prompt puts around a card's id and text.
const HEADING_BYTES: usize = 8;

/// What one context window holds. Where nothing can be stored, the agent is told again, which only costs tokens.
pub struct Handover<'a> {
    call: &'a Call,
    folder: PathBuf,
}

impl<'a> Handover<'a> {
    pub fn of(repo: &Repo, call: &'a Call) -> Self {
        Self { call, folder: records::folder(repo, [call.conversation()].into_iter().chain(call.subagent())) }
    }

    /// The cards of `paths` that the agent has neither loaded by itself nor been handed, as a prompt. Of a long one, it
    /// gets the sections that concern them. What does not fit stays owed, and comes with the next file in its scope.
    pub fn prompt(&self, paths: Vec<String>, snapshot: &Arc<Snapshot>, settings: &CardSettings) -> Result<String> {
        let cards = Cards::load(snapshot, settings);
        let is_handed = |card: &Card| !card.is_abridged(settings) && self.has(card, &card.body);
        let is_exported = |card: &Card| {
            paths.iter().any(|path| card.scope.covers(path)) && export::reaches(&cards, card, self.call.agent)
        };
        let known = cards
            .all()
            .iter()
            .filter(|card| is_handed(card) || is_exported(card) || self.reads_for_want_of_its_own(card, snapshot));
        let without = known.map(|card| card.id.clone()).collect();
        let (hints, except) = (paths.clone(), Some(self.call.agent));
        let mut selection =
            cards.select(&Query { hints, paths: Some(paths.clone()), except, without, ..Query::default() })?;
        let (most, mut used) = (MAX_ANSWER_BYTES.min(4 * selection.budget), 0);
        selection.selected.retain_mut(|selected| {
            let (card, frame) = (selected.card, selected.id.len() + HEADING_BYTES);
            let excerpts = card.is_abridged(settings).then(|| Excerpts::of(card, &paths, snapshot));
            let is_handed = match excerpts.filter(|excerpts| !excerpts.is_empty() || !card.is_native()) {
                Some(excerpts) => {
                    let text = excerpts.text(most.saturating_sub(used + frame), |part| self.add(card, part));
                    text.map(|text| selected.text = text.into()).is_some()
                }
                None => (used == 0 || used + frame + selected.text.len() <= most) && self.add(card, &card.body),
            };
            used += if is_handed { frame + selected.text.len() } else { 0 };
            is_handed
        });
        selection.prompt()
    }

    /// Claude Code reads an `AGENTS.md` unless that folder or the root has a file of its own, which git often ignores.
    fn reads_for_want_of_its_own(&self, card: &Card, snapshot: &Snapshot) -> bool {
        const OWN: [&str; 3] = ["CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md"];
        let has_own = |root: &Path| {
            ["", &card.scope.folder].iter().any(|folder| OWN.iter().any(|own| root.join(folder).join(own).exists()))
        };
        self.call.agent == Agent::Claude
            && !card.is_native()
            && path::file_name(&card.id) == "AGENTS.md"
            && snapshot.repo.root().is_some_and(|root| !has_own(root))
    }

    pub fn forget(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    fn has(&self, card: &Card, text: &str) -> bool {
        self.record(card, text).exists()
    }

    /// Records some text of `card`, and returns whether this is the first time.
    fn add(&self, card: &Card, text: &str) -> bool {
        records::create(&self.folder);
        !File::create_new(self.record(card, text)).is_err_and(|cause| cause.kind() == ErrorKind::AlreadyExists)
    }

    /// It goes by the text too, so that a card which has changed is new.
    fn record(&self, card: &Card, text: &str) -> PathBuf {
        self.folder.join(format!("card-{}", records::file_name([&card.id, text])))
    }
}
