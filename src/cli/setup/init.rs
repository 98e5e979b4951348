//! `init`.

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::{hooks, survey};
use crate::cards::{Agent, Card, Cards};
use crate::cli::{Exit, output, repo};
use crate::git::Kind;
use crate::setup::agents::{AgentSettings, name_of};
use crate::text::count;
use crate::text::path::parent;
use crate::workspace::{is_doc, is_unread};

const NAMES_SHOWN: usize = 5;

pub(super) fn run() -> Result<Exit> {
    let repo = repo()?;
    // First, so that a faulty config installs no hook that it would make refuse every commit.
    let host = survey(&repo)?.host;
    hooks::install(&repo)?;

    let snapshot = host.head().context("there is no working tree")?;
    let cards = Cards::load(snapshot, &host.settings.cards);
    let (native, rules): (Vec<_>, Vec<_>) = cards.all().iter().partition(|card| card.is_native());
    let files = snapshot.files().filter(|file| file.kind == Kind::File).map(|file| file.path);
    let docs = files.clone().filter(|path| is_doc(path, &host.settings.docs));
    let docs = docs.filter(|&path| cards.all().iter().all(|card| card.path != path)).collect();
    let found = [listed("doc", docs), listed("rule file", paths(&rules)), listed("card", paths(&native))];
    output::print(format_args!("\nFound:\n  {}", found.join("\n  ")))?;
    let unread: Vec<_> = files.filter(|path| is_unread(path, &host.settings.docs)).collect();
    if !unread.is_empty() {
        output::print(format_args!("\nSkipped, in a format that is not read:\n  {}", listed("doc", unread)))?;
    }

    output::print("\nA commit is refused only for what it breaks. Next:")?;
    output::print(format_args!("  {:41}what is untrue already", "skillweave verify --all"))?;
    for &agent in Agent::value_variants() {
        let Ok(settings) = AgentSettings::open(&repo, agent) else { continue };
        if snapshot.is_folder(parent(settings.name)) && !settings.wired().any(|is_wired| is_wired) {
            let command = format!("skillweave hooks install --agent {}", name_of(agent));
            output::print(format_args!("  {command:41}hand that agent its cards, and check its work"))?;
        }
    }
    Ok(Exit::Passed)
}

fn paths<'a>(cards: &[&'a Card]) -> Vec<&'a str> {
    cards.iter().map(|card| card.path.as_str()).collect()
}

/// How many there are, and those nearest the root.
fn listed(noun: &str, mut paths: Vec<&str>) -> String {
    let total = count(paths.len(), noun);
    paths.sort_by_key(|&path| (path.matches('/').count(), path));
    match paths.len() {
        0 => format!("no {noun}s"),
        1..=NAMES_SHOWN => format!("{total}: {}", paths.join(", ")),
        all => format!("{total}: {} and {} more", paths[..NAMES_SHOWN].join(", "), all - NAMES_SHOWN),
    }
}
