//! `skillweave explain`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Exit, output, repo};
use crate::cli::output::Format;
use crate::report::{explanation, json};
use crate::verify::{Mode, PolicyFrom, Request, Session, read_text};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("mode").args(["staged", "worktree", "base", "input", "unsaved"])))]
pub struct Command {
    /// A doc or a card, and perhaps one of its lines
    #[arg(value_name = "PATH[:LINE]")]
    place: String,
    /// Read the doc and the repository at this commit
    #[arg(long, value_name = "REV", conflicts_with_all = ["staged", "worktree", "input"])]
    head: Option<String>,
    /// Judge it as the pre-commit hook would
    #[arg(long)]
    staged: bool,
    /// Judge it as `verify --worktree` would
    #[arg(long)]
    worktree: bool,
    /// Judge it as `verify --base REV` would
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Judge the file as an answer, as `verify --input` would
    #[arg(long)]
    input: bool,
    /// Take the doc's text from FILE; `-` is the standard input
    #[arg(long, value_name = "FILE")]
    unsaved: Option<PathBuf>,
    /// How to print the explanation
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(Command { place, head, staged, worktree, base, input, unsaved, format }: Command) -> Result<Exit> {
    let numbered = place.rsplit_once(':').and_then(|(path, line)| Some((path, Some(line.parse::<u32>().ok()?))));
    let (path, line) = numbered.filter(|_| !Path::new(&place).exists()).unwrap_or((&place, None));
    let mode = match base {
        Some(base) => Mode::Range { base, head, policy_from: PolicyFrom::Base },
        None if staged => Mode::Staged,
        None if worktree => Mode::Worktree,
        None if input => Mode::Text,
        None => Mode::Audit { paths: Vec::new(), head },
    };
    let request = Request { mode, input: input.then(|| read_text(Path::new(path))).transpose()?, ..Request::default() };
    let session = Session::open(Some(repo()?), &Path::new(".").canonicalize()?, request)?;
    let unsaved = unsaved.as_deref().map(read_text).transpose()?;
    let mut explained = session
        .explain(Path::new(path), unsaved.map(|text| text.body))
        .with_context(|| format!("cannot explain {path}"))?;
    explained.references.retain(|reference| line.is_none_or(|line| reference.line == line));
    output::rendered(&match format {
        Format::Text => explanation::render(path, &explained),
        Format::Json => json::render(&explained)?,
    })?;
    Ok(Exit::Passed)
}
