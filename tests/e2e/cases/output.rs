//! The snapshot of what a case prints for a person.

use anyhow::{Result, ensure};

use super::case::OUTPUT;
use super::run::Run;

pub fn check(run: &Run) -> Result<()> {
    let Some(expected) = &run.case.output else { return Ok(()) };
    let given = run.text()?;
    ensure!(given == *expected, "the output differs, and is now:\n{given}");
    Ok(())
}

/// The case file with what the binary prints under its `== output ==`, if it has that section.
pub fn updated(text: &str, run: &Run) -> Result<String> {
    let Some((before, rest)) = text.split_once(&format!("{OUTPUT}\n")) else { return Ok(text.to_owned()) };
    let after = format!("\n{rest}").find("\n== ").map_or(String::new(), |at| format!("\n{}", &rest[at..]));
    Ok(format!("{before}{OUTPUT}\n{}\n{after}", run.text()?))
}
