//! `init`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::{hooks, survey};
use crate::cards::{Agent, Cards};
use crate::cli::{Exit, output, repo};
use crate::git::{Kind, Snapshot};
use crate::index::classify::Content;
use crate::model::settings::Settings;
use crate::model::settings::cards::name_of;
use crate::setup::agents::{AgentSettings, Wired};
use crate::text::count;
use crate::text::path::parent;
use crate::workspace::doc_status;

/// With the words around them, so many characters of names fill a terminal's line.
const MAX_NAMES_WIDTH: usize = 44;

pub(super) fn run() -> Result<Exit> {
    let repo = repo()?;
    // First, so that a faulty config installs no hook that it would make refuse every commit.
    let host = survey(&repo)?.host;
    hooks::install(&repo)?;

    let snapshot = host.head().context("there is no working tree")?;
    let [read, unread] = contents(snapshot, &host.settings).map(|lines| lines.join("\n  "));
    output::print(format_args!("\nskillweave will read:\n  {read}\n\nIt will not read:\n  {unread}"))?;

    output::print("\nA commit is refused only for what it breaks. Next:")?;
    let mut steps = vec![("to find what is stale already".to_owned(), "skillweave verify --all".to_owned())];
    for &agent in Agent::value_variants() {
        let Ok(settings) = AgentSettings::open(&repo, agent) else { continue };
        if snapshot.is_folder(parent(settings.name)) && settings.wired() == Wired::Not {
            let name = name_of(agent);
            steps.push((format!("to check what {name} does"), format!("skillweave hooks install --agent {name}")));
        }
    }
    output::steps(&steps).map(|()| Exit::Passed)
}

/// A line for each kind of thing that is read, and for each that is not.
fn contents(snapshot: &Arc<Snapshot>, settings: &Settings) -> [Vec<String>; 2] {
    let cards = Cards::load(snapshot, &settings.cards);
    let (native, rules): (Vec<_>, Vec<_>) = cards.all().iter().partition(|card| card.is_native());
    let (mut docs, mut skipped) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let (mut parsed, mut searched) = (BTreeMap::new(), BTreeMap::new());
    for path in snapshot.files().filter(|file| file.kind == Kind::File).map(|file| file.path) {
        match (doc_status(path, &settings.docs), Content::of(path).language().filter(|it| it.is_code())) {
            (Some(Ok(())), _) if cards.all().iter().all(|card| card.path != path) => docs.push(path),
            (Some(Err((reason, _))), _) => skipped.entry(reason).or_default().push(path),
            (None, Some(language)) => {
                let files = if language.is_parsed() { &mut parsed } else { &mut searched };
                *files.entry(language.name).or_default() += 1;
            }
            _ => {}
        }
    }
    let [rules, native] = [rules, native].map(|cards| cards.iter().map(|card| card.path.as_str()).collect());
    let read = [
        listed("doc", "", docs).or(Some("no docs, as there are none yet".to_owned())),
        listed("rule file", "", rules),
        listed("card", "", native),
        languages(parsed).map(|list| format!("the source, in {list}")),
        languages(searched).map(|list| format!("only the words of the source in {list}")),
        settings.docs.comments.then(|| "the links, paths and parameters in doc comments".to_owned()),
    ];
    let skipped = skipped.into_iter().filter_map(|(reason, paths)| match reason {
        "record" => listed("record", " of the past", paths),
        "test-data" => listed("doc", " in test data or vendored code", paths),
        "excluded" => listed("doc", " that the config excludes", paths),
        _ => listed("doc", " in an unsupported format", paths),
    });
    let always = ["files that git ignores, and other web sites", "what a sentence means, unless you give it a source"];
    [read.into_iter().flatten().collect(), skipped.chain(always.map(str::to_owned)).collect()]
}

/// How many there are, and those nearest the root.
fn listed(noun: &str, which: &str, mut paths: Vec<&str>) -> Option<String> {
    paths.sort_by_key(|&path| (path.matches('/').count(), path));
    (!paths.is_empty()).then(|| format!("{}{which}: {}", count(paths.len(), noun), first_few(&paths)))
}

/// The commonest first.
fn languages(files: BTreeMap<&str, usize>) -> Option<String> {
    let mut names: Vec<_> = files.keys().copied().collect();
    names.sort_by_key(|name| Reverse(files[name]));
    (!names.is_empty()).then(|| names.join(", "))
}

fn first_few(names: &[&str]) -> String {
    let fits = |&shown: &usize| names[..shown].join(", ").len() <= MAX_NAMES_WIDTH;
    let (shown, rest) = names.split_at((1..=names.len()).take_while(fits).last().unwrap_or(1));
    if rest.is_empty() { shown.join(", ") } else { format!("{} and {} more", shown.join(", "), rest.len()) }
}
