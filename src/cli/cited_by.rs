//! `skillweave cited-by`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::output::Format;
use super::{Exit, output, repo};
use crate::report::citations;
use crate::verify::cited_by;

#[derive(clap::Args)]
pub struct Command {
    /// A file or a folder
    path: PathBuf,
    /// A declaration in the file, as NAME or Owner.NAME; in a doc, a heading's anchor
    #[arg(allow_hyphen_values = true)]
    name: Option<String>,
    /// How to print the citations
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(Command { path, name, format }: Command) -> Result<Exit> {
    let found = cited_by(&repo()?, &path, name.as_deref())?;
    match format {
        Format::Json => output::json(&json!({ "citations": found }))?,
        Format::Text if found.is_empty() => output::notice("no doc or card cites it"),
        Format::Text => output::rendered(&citations::render(&found))?,
    }
    Ok(Exit::Passed)
}
