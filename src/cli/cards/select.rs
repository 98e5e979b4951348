//! `cards select`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::cards::{Query, Review, Selection};
use crate::cli::{Exit, output};
use crate::git::{Change, Snapshot};
use crate::model::settings::cards::{Phase, name_of};
use crate::text::count;
use crate::verify::query_for;

/// With more than this dropped for one reason, the text format only counts them.
const MAX_NAMED: usize = 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").args(["staged", "worktree", "base", "paths"]))]
pub struct Args {
    /// For the staged change
    #[arg(long)]
    staged: bool,
    /// For the uncommitted and untracked files
    #[arg(long)]
    worktree: bool,
    /// For HEAD against its merge base with REV, whose cards and settings are used
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// For these files or folders, which need not exist yet
    #[arg(long = "path", value_name = "PATH", num_args = 1..)]
    paths: Vec<PathBuf>,
    /// Words to match against the cards' text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    query: Option<String>,
    /// Tags to match instead of the text
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    tags: Vec<String>,
    /// Leave out the cards that are scoped to other tasks
    #[arg(long)]
    task: Option<String>,
    /// The part of an agent's turn, which sets the budget [default: answer]
    #[arg(long, ignore_case = true)]
    phase: Option<Phase>,
    /// The most tokens to spend
    #[arg(long, value_name = "N")]
    budget: Option<usize>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// For people: each card's text, and why the others were dropped
    #[default]
    Text,
    /// For scripts: scores and reasons
    Json,
    /// For a model: the cards in the config's template
    Prompt,
    /// For contextweaver: an array of ContextItems
    ContextItems,
}

pub fn run(args: Args) -> Result<Exit> {
    let (snapshot, subject) = args.subject()?;
    let Args { query: text, tags, task, phase, budget, format, .. } = args;
    let query = Query { text, tags, task, phase, budget, ..subject };
    if query.paths.is_none() && query.text.is_none() && query.tags.is_empty() {
        output::notice(
            "without --staged, --worktree, --base, --path, --query or --tag, only `always` cards are selected",
        );
    }
    let cards = super::load(&snapshot)?;
    for card in cards.all().iter().filter(|card| card.review == Review::Lapsed) {
        output::notice(format_args!("{} is left out: its review has lapsed", card.path));
    }
    let selection = cards.select(&query)?;
    match format {
        Format::Text => output::print(for_people(&selection)),
        Format::Json => output::json(&selection),
        Format::Prompt => output::print(selection.prompt()?),
        Format::ContextItems => output::json(&selection.context_items()),
    }?;
    Ok(Exit::Passed)
}

impl Args {
    /// The snapshot whose cards count, and a query for the paths in question.
    fn subject(&self) -> Result<(Arc<Snapshot>, Query)> {
        if self.staged || self.worktree {
            let read = if self.staged { Snapshot::of_index } else { Snapshot::of_worktree };
            let change = Change::uncommitted(read(&crate::cli::repo()?)?)?;
            return Ok((Arc::clone(&change.head), Query::of_change(&change)));
        }
        if let Some(base) = &self.base {
            let repo = crate::cli::repo()?;
            let (base, head) = (repo.resolve(base)?, repo.resolve("HEAD")?);
            let change =
                Change::between(Some(repo.merge_base(base, head)?), Arc::new(Snapshot::of_commit(&repo, head)?))?;
            return Ok((Arc::new(Snapshot::of_commit(&repo, base)?), Query::of_change(&change)));
        }
        let repo = crate::cli::repo()?;
        query_for(&repo, self.paths.iter().map(|path| repo.relative_path(path)).collect::<Result<_>>()?)
    }
}

fn for_people(selection: &Selection) -> String {
    let mut text = String::new();
    for selected in &selection.selected {
        let (card, tokens) = (selected.card, count(selected.tokens, "token"));
        let path = if card.id == card.path { String::new() } else { format!("{}, ", card.path) };
        text += &format!("{} ({path}{}, score {:.2}, {tokens})\n", card.id, name_of(card.kind), selected.score);
        text.extend(selected.text.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n"));
        text.push('\n');
    }
    let mut by_reason = BTreeMap::<_, Vec<&str>>::new();
    selection.dropped.iter().for_each(|dropped| by_reason.entry(dropped.reason).or_default().push(dropped.id));
    for (reason, ids) in by_reason {
        let more = if ids.len() > MAX_NAMED { format!(" and {} more", ids.len() - MAX_NAMED) } else { String::new() };
        text += &format!("dropped ({}): {}{more}\n", name_of(reason), ids[..ids.len().min(MAX_NAMED)].join(", "));
    }
    let spent: usize = selection.selected.iter().map(|selected| selected.tokens).sum();
    let total = count(selection.selected.len() + selection.dropped.len(), "card");
    text + &format!("selected {} of {total}, {spent} of {} tokens", selection.selected.len(), selection.budget)
}
