//! How `cards lint` and `cards check` show what they found.

use anyhow::Result;
use serde_json::json;

use crate::cards::Cards;
use crate::cli::{Exit, output};
use crate::model::finding::{self, Finding};
use crate::report::{self, Format, Layout, Outline};
use crate::verify::rules;

/// `work` says what was done, as in "linted 3 cards".
pub fn show(cards: &Cards, mut findings: Vec<Finding>, format: Format, is_verbose: bool, work: &str) -> Result<Exit> {
    cards.censor().apply(&mut findings);
    finding::sort(&mut findings);
    let outline = Outline::of_findings(&findings);
    match format {
        Format::Text => {
            output::rendered(&report::text::findings(&findings, Layout { is_verbose, width: output::width() }))?;
            let found = report::text::tally(&findings).unwrap_or("no findings".to_owned());
            output::print(format_args!("skillweave: {work}: {found}"))
        }
        Format::Short => output::rendered(&report::short::render(&findings)),
        Format::Json => output::json(&json!({"findings": findings})),
        Format::Sarif => output::rendered(&report::sarif::render(&outline, &rules::all().collect::<Vec<_>>())?),
        Format::Github => output::rendered(&report::github::render(&outline)),
        Format::Markdown => output::rendered(&report::markdown::render(&outline)),
    }?;
    Ok(Exit::passed_if(!findings.iter().any(Finding::is_error)))
}
