//! `trust`.

use anyhow::{Context, Result};

use super::{load, survey};
use crate::cli::{Exit, output};
use crate::report::definitions;

#[derive(clap::Args)]
#[group(skip)]
pub struct Command {
    /// A pipeline's name, or its file
    pipeline: String,
    /// Take the grant back
    #[arg(long)]
    revoke: bool,
}

pub fn run(command: &Command) -> Result<Exit> {
    let session = survey()?;
    let pipeline = load(&session, &command.pipeline)?;
    let (name, trust) = (pipeline.name(), session.trust(&pipeline));
    let trust = trust.context("there is no folder for your own configuration to keep trust in; set HOME")?;
    let said = match command.revoke {
        true if trust.revoke()? => format!("`{name}` is no longer trusted"),
        true => format!("`{name}` was not trusted"),
        false if pipeline.privileges().is_empty() => format!("`{name}` needs nothing that must be granted"),
        false => {
            trust.grant()?;
            definitions::trusted(&pipeline, &trust.scripts())
        }
    };
    output::print(said).map(|()| Exit::Passed)
}
