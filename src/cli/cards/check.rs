//! `cards check`.

use anyhow::Result;

use crate::cards::{self, Card, Cards};
use crate::cli::{Exit, output};
use crate::report::Format;
use crate::text::count;

#[derive(clap::Args)]
pub struct Args {
    /// The cards' ids, or their files. A card that you name need not be reviewed [default: every card in force]
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show every finding, not a few for each check
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let snapshot = super::worktree()?;
    let settings = super::settings_of(&snapshot)?;
    let cards = Cards::load(&snapshot, &settings.cards);
    let mut chosen = super::named(&cards, &snapshot.repo, &args.ids).inspect_err(|_| super::name_faults(&cards))?;
    let mut findings = Vec::new();
    if args.ids.is_empty() {
        let checking = cards.all().iter().filter(|card| !card.checks.is_empty());
        let waiting: Vec<&Card>;
        (chosen, waiting) = checking.partition(|card| card.is_in_force());
        for card in waiting {
            output::notice(format_args!("{} is left out, as it is not in force; name it to try it", card.path));
        }
        findings.extend(cards::broken(&cards));
    }
    let report = cards::check_tree(&cards, &chosen, settings.exemptions);
    report.notices.iter().for_each(output::notice);
    findings.extend(report.findings);
    let findings = findings.into_iter().filter_map(|found| settings.levelled(found)).collect();
    super::findings::show(
        &cards,
        findings,
        args.format,
        args.verbose,
        &format!("checked {}", count(report.checked, "card")),
    )
}
