//! `cards review`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use crate::cards::{Card, Cards, Stamp, before_review};
use crate::cli::{Exit, output};
use crate::runtime::store::unlinked;
use crate::setup::files;
use crate::text::spelling::did_you_mean;

#[derive(clap::Args)]
pub struct Args {
    /// The cards' ids, or their files
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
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

    let mut by_name = FxHashMap::<&str, Vec<&Card>>::default();
    for card in cards.all() {
        by_name.entry(&card.id).or_default().push(card);
        if card.id != card.path {
            by_name.entry(&card.path).or_default().push(card);
        }
    }
    // Nothing is written until every card is known to take its stamp.
    let mut stamped = BTreeMap::new();
    for id in &args.ids {
        let named = by_name.get(id.as_str()).or_else(|| by_name.get(repo.relative_path(id.as_ref()).ok()?.as_str()));
        let card = match named.map(Vec::as_slice) {
            Some(&[card]) => card,
            Some(_) => bail!("several cards have the id `{id}`; name the file"),
            None => bail!("no card has the id `{id}`{}", did_you_mean(id, cards.all().iter().map(|card| &*card.id))),
        };
        ensure!(card.is_native(), "{} is another tool's rule file, and needs no review", card.path);
        let path = unlinked(root, &card.path)?;
        let file = String::from_utf8(std::fs::read(&path)?).ok().context("only UTF-8 is rewritten; save it as that");
        let text = file.and_then(|file| stamp.apply(&file));
        let text = text.with_context(|| format!("cannot review {}", card.path))?;
        stamped.insert(card.path.as_str(), (card, path, text));
    }
    for (card, path, text) in stamped.values() {
        files::write(path, text.as_bytes(), 0o666)?;
        output::print(format_args!("{}: {} is reviewed by {}", card.path, card.id, stamp.reviewer))?;
    }
    for finding in before_review(&cards, |path| stamped.contains_key(path)) {
        output::notice(format_args!("{}:{}: {}", finding.path, finding.line, finding.message));
    }
    Ok(Exit::Passed)
}
