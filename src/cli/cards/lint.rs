//! `cards lint`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::cards::{self, Cards};
use crate::cli::{Exit, output};
use crate::report::Format;
use crate::text::count;
use crate::text::path;

#[derive(clap::Args)]
pub struct Args {
    /// Only these files or folders. Here a rule file is known by its name, wherever it lies
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit> {
    let snapshot = super::worktree()?;
    let settings = super::settings_of(&snapshot)?;
    let named = args.paths.iter().map(|path| snapshot.repo.relative_path(path)).collect::<Result<Vec<_>>>()?;
    for path in &named {
        ensure!(snapshot.get(path).is_some() || snapshot.is_folder(path), "`{path}` is not in the repository");
    }
    let is_wanted = |file: &str| named.is_empty() || named.iter().any(|named| path::is_within(file, named));
    let cards = Cards::load_to_lint(&snapshot, &settings.cards, &named);

    let linted = cards::lint(&cards, is_wanted);
    let mut findings: Vec<_> = linted.findings.into_iter().filter_map(|found| settings.levelled(found)).collect();
    let references = cards::dead_references(&cards, is_wanted, &settings);
    linted.notices.iter().chain(&references.limits).for_each(output::notice);
    findings.extend(references.findings);
    super::findings::show(&cards, findings, args.format, true, &format!("linted {}", count(linted.checked, "card")))
}
