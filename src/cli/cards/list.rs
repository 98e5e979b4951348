//! `cards list`.

use anyhow::Result;
use serde_json::{Value as Json, json};

use crate::cards::{Card, Cards, why_waiting};
use crate::cli::output::Format;
use crate::cli::{Exit, output};
use crate::model::settings::cards::name_of;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit> {
    let cards = super::load(&super::worktree()?)?;
    match args.format {
        Format::Json => {
            output::json(&json!({"cards": cards.all().iter().map(|card| as_json(&cards, card)).collect::<Json>()}))?
        }
        Format::Text if cards.all().is_empty() => {
            output::notice("there are no cards; `skillweave cards new ID` starts one")
        }
        Format::Text => {
            let heading = ["ID", "FORMAT", "KIND", "SENSITIVITY", "REVIEW", "CHECKS", "SCOPE"].map(str::to_owned);
            let rows: Vec<_> =
                std::iter::once(heading).chain(cards.all().iter().map(|card| as_row(&cards, card))).collect();
            output::print(table(&rows) + &waiting(&cards))?;
        }
    }
    Ok(Exit::Passed)
}

fn waiting(cards: &Cards) -> String {
    let lines = cards.all().iter().filter_map(|card| Some(format!("  {}: {}\n", card.id, why_waiting(cards, card)?)));
    match String::from_iter(lines) {
        lines if lines.is_empty() => lines,
        lines => format!("\nWaiting for review:\n{lines}Once you have read them, run: skillweave cards review --all"),
    }
}

fn as_json(cards: &Cards, card: &Card) -> Json {
    json!({
        "id": card.id, "path": card.path, "format": card.format, "kind": card.kind, "sensitivity": card.sensitivity,
        "review": card.review, "always": card.always, "checks": card.checks.len(), "scope": cards.scope_of(card),
        "waiting": why_waiting(cards, card),
    })
}

fn as_row(cards: &Cards, card: &Card) -> [String; 7] {
    let Card { id, format, kind, sensitivity, review, checks, .. } = card;
    let review = name_of(review).replace('_', " ");
    [
        id.clone(),
        name_of(format),
        name_of(kind),
        name_of(sensitivity),
        review,
        checks.len().to_string(),
        cards.scope_of(card),
    ]
}

/// Rows with their columns lined up.
fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default();
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells: String =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ", width = width.min(60))).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
