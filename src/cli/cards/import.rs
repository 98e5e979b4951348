//! `cards import`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use crate::cards::import::{self, Draft};
use crate::cards::{CARD_FOLDERS, CARD_SUFFIX, Cards, check_new};
use crate::cli::{Exit, output};
use crate::model::yaml;
use crate::setup::files;
use crate::text::word::{numbered, slug};
use crate::text::{Text, count, path};

#[derive(clap::Args)]
pub struct Args {
    /// An AGENTS.md, a CLAUDE.md, a contributing guide or a rule file
    file: PathBuf,
}

pub fn run(args: &Args) -> Result<Exit> {
    let snapshot = super::worktree()?;
    let settings = super::settings_of(&snapshot)?;
    let cards = Cards::load(&snapshot, &settings.cards);
    super::name_faults(&cards);
    let (root, file) =
        (snapshot.repo.root().context("there is no working tree")?, snapshot.repo.relative_path(&args.file)?);
    let drafts = import::drafts(&cards, &file, &settings).with_context(|| format!("cannot import {file}"))?;
    ensure!(!drafts.is_empty(), "{file} has no text of its own; if it names another file, import that");
    let (known, drafts): (Vec<_>, Vec<_>) = drafts
        .into_iter()
        .partition(|draft| cards.all().iter().any(|card| card.source.as_ref() == Some(&draft.source)));

    // Nothing is written until every card has its name.
    let (mut ids, mut named) = (BTreeSet::from_iter(cards.all().iter().map(|card| card.id.clone())), Vec::new());
    let prefix = Some(slug(path::stem(&file))).filter(|stem| !stem.is_empty()).unwrap_or("rules".to_owned());
    for draft in &drafts {
        let first = Some(slug(&draft.title)).filter(|name| !name.is_empty()).unwrap_or_else(|| prefix.clone());
        let names = numbered(&first);
        let mut places =
            names.map(|name| (format!("{prefix}:{name}"), format!("{}/{name}{CARD_SUFFIX}", CARD_FOLDERS[0])));
        let free = places.find(|(id, path)| root.join(path).symlink_metadata().is_err() && ids.insert(id.clone()));
        let (id, path) = free.context("every name is taken")?;
        let card = Text::new(path, contents(&id, draft));
        check_new(&card)?;
        named.push((files::unlinked(root, &card.name)?, card, draft));
    }
    for (place, card, draft) in &named {
        files::write(place, card.body.as_bytes(), 0o666)?;
        let scope = if draft.paths.is_empty() { "everywhere".to_owned() } else { draft.paths.join(", ") };
        output::print(format_args!("{}: {scope}", card.name))?;
    }
    if !known.is_empty() {
        let sections = count(BTreeSet::from_iter(known.iter().map(|draft| &draft.source)).len(), "section");
        output::notice(format_args!("left out {sections} imported before, even where the text has changed since"));
    }
    if !named.is_empty() {
        let wrote = count(named.len(), "draft");
        output::notice(format_args!(
            "wrote {wrote}; once you have read them and their scopes, `skillweave cards review --all` puts them in force"
        ));
    }
    Ok(Exit::Passed)
}

fn contents(id: &str, draft: &Draft) -> String {
    let paths = Vec::from_iter(draft.paths.iter().map(|glob| Json::from(&**glob).to_string())).join(", ");
    let scope = if paths.is_empty() { String::new() } else { format!("scope:\n  paths: [{paths}]\n") };
    let (id, source) = (yaml::scalar(id), yaml::scalar(&draft.source));
    format!("---\nid: {id}\nkind: policy\n{scope}provenance:\n  source: {source}\n---\n{}\n", draft.body.trim_end())
}
