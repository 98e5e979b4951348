//! `cards export`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::cards::export::{self, Tool};
use crate::cards::{self, is_exported};
use crate::cli::{Exit, output};
use crate::setup::files;
use crate::text::{count, decode, path};

#[derive(clap::Args)]
pub struct Args {
    /// The tool whose rule files to write
    #[arg(long, value_enum, value_name = "TOOL", ignore_case = true)]
    to: Tool,
    /// Write nothing, and fail if the files are out of date
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let snapshot = super::worktree()?;
    let (cards, root) = (super::load(&snapshot)?, snapshot.repo.root().context("there is no working tree")?);
    let broken = cards::broken(&cards).find(|fault| fault.is_error()).map(|fault| fault.path);
    ensure!(broken.is_none(), "{} cannot be read, and its rule would be lost", broken.unwrap_or_default());
    let (folder, ending) = args.to.folder_and_ending();
    // Tools often share their folders through links.
    let real = snapshot.follow(folder).filter(|real| !real.split('/').any(|name| name.eq_ignore_ascii_case(".git")));
    let real = files::unlinked(root, &real.with_context(|| format!("{folder} leads out of the repository"))?)?;
    let place_of = |path: &str| real.join(path::file_name(path));
    let (wanted, mut present) = (export::files(&cards, args.to), exported(&real, folder, ending)?);

    // Nothing is written until every file is known to be ours.
    let mut due = Vec::new();
    for (path, text) in &wanted {
        let old = present.remove(path);
        ensure!(
            old.is_some() || place_of(path).symlink_metadata().is_err(),
            "{path} was not exported from a card; move it, or rename the card"
        );
        // Git may convert line endings on checkout.
        if !old.as_ref().is_some_and(|old| old.lines().eq(text.lines())) {
            due.push((path, Some(text), if old.is_some() { "out of date" } else { "missing" }));
        }
    }
    due.extend(present.keys().map(|path| (path, None, "exported from no card in force")));
    for (path, text, state) in &due {
        match text {
            _ if args.check => {}
            Some(text) => files::write(&place_of(path), text.as_bytes(), 0o666)?,
            None => std::fs::remove_file(place_of(path)).with_context(|| format!("cannot remove {path}"))?,
        }
        let done = if text.is_some() { "written" } else { "removed" };
        output::print(format_args!("{path}: {}", if args.check { state } else { done }))?;
    }
    for card in cards.all().iter().filter(|card| card.is_native()) {
        let why = if card.is_in_force() {
            export::is_withheld(&cards, card).then_some("confidential")
        } else {
            Some("waiting for review")
        };
        why.into_iter().for_each(|why| output::notice(format_args!("{} is left out, as it is {why}", card.path)));
    }
    if args.check && !due.is_empty() {
        let tool =
            clap::ValueEnum::to_possible_value(&args.to).map(|tool| tool.get_name().to_owned()).unwrap_or_default();
        output::print(format_args!("skillweave: failed: run `skillweave cards export --to {tool}`"))?;
        return Ok(Exit::Failed);
    }
    output::print(format_args!("skillweave: {} up to date", count(wanted.len(), "rule file")))?;
    Ok(Exit::Passed)
}

/// The marked files in the tool's folder, with their text. They are read from the disk, since git may ignore them.
fn exported(place: &Path, folder: &str, ending: &str) -> Result<BTreeMap<String, String>> {
    let mut found = BTreeMap::new();
    for entry in place.is_dir().then(|| place.read_dir()).transpose()?.into_iter().flatten() {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // A copy under another name is its author's.
        if entry.file_type()?.is_file() && name.starts_with(export::PREFIX) && name.ends_with(ending) {
            let text = decode(&files::read(&entry.path())?.unwrap_or_default());
            found.extend(is_exported(&text).then(|| (format!("{folder}/{name}"), text)));
        }
    }
    Ok(found)
}
