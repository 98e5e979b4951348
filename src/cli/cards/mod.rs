//! The `cards` commands.

mod check;
mod export;
mod findings;
mod import;
mod lint;
mod list;
mod new;
mod review;
mod select;

use std::sync::Arc;

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;

use super::{Exit, output};
use crate::cards::{Card, Cards};
use crate::git::{Repo, Snapshot};
use crate::text::spelling::did_you_mean;
use crate::verify::settings_of;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Select, check, review, import and export guidance cards
    #[command(subcommand)]
    Cards(Action),
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Action {
    /// Show the cards that apply to a change, to paths or to a question
    Select(select::Args),
    /// Find broken, stale and repeated cards and rule files
    Lint(lint::Args),
    /// Run the cards' checks on all the code that is there
    Check(check::Args),
    /// List every card and rule file, and those that wait for review
    List(list::Args),
    /// Start a card in cards/
    New(new::Args),
    /// Record your review of cards, which puts them in force
    Review(review::Args),
    /// Split an AGENTS.md or a contributing guide into draft cards
    Import(import::Args),
    /// Write the reviewed cards as another tool's rule files
    Export(export::Args),
}

pub(super) fn run(Command::Cards(action): Command) -> Result<Exit> {
    match action {
        Action::Select(args) => select::run(args),
        Action::Lint(args) => lint::run(&args),
        Action::Check(args) => check::run(&args),
        Action::List(args) => list::run(&args),
        Action::New(args) => new::run(&args),
        Action::Review(args) => review::run(&args),
        Action::Import(args) => import::run(&args),
        Action::Export(args) => export::run(&args),
    }
}

fn worktree() -> Result<Arc<Snapshot>> {
    Snapshot::of_worktree(&super::repo()?).map(Arc::new)
}

fn load(snapshot: &Arc<Snapshot>) -> Result<Cards> {
    let cards = Cards::load(snapshot, &settings_of(snapshot)?.cards);
    name_faults(&cards);
    Ok(cards)
}

/// A card that cannot be read is never passed over in silence.
fn name_faults(cards: &Cards) {
    for fault in cards.faults() {
        output::notice(format_args!("{}:{} is left out: {}", fault.path, fault.line, fault.message));
    }
}

/// The cards with these ids or at these paths, each once.
fn named<'a>(cards: &'a Cards, repo: &Repo, ids: &[String]) -> Result<Vec<&'a Card>> {
    let mut by_name = FxHashMap::<&str, Vec<&Card>>::default();
    for card in cards.all() {
        by_name.entry(&card.id).or_default().push(card);
        if card.id != card.path {
            by_name.entry(&card.path).or_default().push(card);
        }
    }
    let find = |id: &String| {
        let named = by_name.get(id.as_str()).or_else(|| by_name.get(repo.relative_path(id.as_ref()).ok()?.as_str()));
        match named.map(Vec::as_slice) {
            Some(&[card]) => Ok(card),
            Some(_) => bail!("several cards have the id `{id}`; name the file"),
            None => bail!("no card has the id `{id}`{}", did_you_mean(id, cards.all().iter().map(|card| &*card.id))),
        }
    };
    let mut found = ids.iter().map(find).collect::<Result<Vec<_>>>()?;
    found.sort_by_key(|card| &card.path);
    found.dedup_by_key(|card| &card.path);
    Ok(found)
}
