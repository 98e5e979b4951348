//! `cards review`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use crate::cards::{Cards, Stamp, before_review, fingerprints, why_waiting};
use crate::cli::{Exit, output};
use crate::setup::files;

#[derive(clap::Args)]
pub struct Args {
    /// The cards' ids, or their files
    #[arg(value_name = "ID", required_unless_present = "all")]
    ids: Vec<String>,
    /// Every card that waits for review; `cards list` shows which do, and why
    #[arg(long, conflicts_with = "ids")]
    all: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let snapshot = super::worktree()?;
    let (cards, repo) = (Cards::load_to_lint(&snapshot, &super::settings_of(&snapshot)?.cards, &[]), &snapshot.repo);
    super::name_faults(&cards);
    let root = repo.root().context("there is no working tree")?;
    let reviewer = repo.config("user.name").filter(|name| !name.trim().is_empty());
    let stamp = Stamp {
        reviewer: reviewer.context("git does not know your name; set it with `git config user.name NAME`")?,
        date: jiff::ZonedDateTime::now().date(),
        commit: repo.head()?.map(String::from),
    };

    let named = super::named(&cards, repo, &args.ids)?.into_iter().map(|card| (card, None));
    let waiting =
        cards.all().iter().filter(|_| args.all).filter_map(|card| Some((card, Some(why_waiting(&cards, card)?))));
    // Nothing is written until every card is known to take its stamp.
    let mut stamped = BTreeMap::new();
    for (card, why) in named.chain(waiting) {
        ensure!(card.is_native(), "{} is another tool's rule file, and needs no review", card.path);
        let path = files::unlinked(root, &card.path)?;
        let file = String::from_utf8(std::fs::read(&path)?).ok().context("only UTF-8 is rewritten; save it as that");
        let text = file.and_then(|file| stamp.apply(&file, fingerprints(&cards, card)));
        let text = text.with_context(|| format!("cannot review {}", card.path))?;
        stamped.insert(card.path.as_str(), (card, why, path, text));
    }
    for (card, why, path, text) in stamped.values() {
        files::write(path, text.as_bytes(), 0o666)?;
        let why = why.as_ref().map(|why| format!(" (it waited because {why})"));
        output::print(format_args!(
            "{}: {} is reviewed by {}{}",
            card.path,
            card.id,
            stamp.reviewer,
            why.unwrap_or_default()
        ))?;
    }
    if stamped.is_empty() {
        output::notice("no card waits for review");
    }
    for finding in before_review(&cards, |path| stamped.contains_key(path)) {
        output::notice(format_args!("{}:{}: {}", finding.path, finding.line, finding.message));
    }
    Ok(Exit::Passed)
}
