//! `action`: one verification, told to GitHub in every way that it listens.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{open, request};
use crate::cli::{Exit, output, repo};
use crate::model::settings::Share;
use crate::model::verdict::VerifyResult;
use crate::report::{self, DESCRIPTION, Format, Layout, github, markdown};
use crate::setup::action::{Event, Plan};
use crate::setup::files;
use crate::text::{Text, decode};
use crate::verify::{Mode, PolicyFrom, Request};

#[derive(clap::Args)]
pub struct Command {
    /// The share of references that must hold [default: what the base's config says]
    #[arg(long, value_name = "X")]
    threshold: Option<Share>,
    /// The revision to compare the checkout with [default: what follows from the event]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Also write the findings to FILE, as SARIF
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
}

/// Nothing goes to stderr, where the runner would read a repository's text for commands.
pub(super) fn run(command: &Command) -> Result<Exit> {
    verify(command).and_then(|result| publish(&result, command.sarif.as_deref())).or_else(|cause| {
        let cause = format!("{cause:#}");
        output::rendered(&github::error(&cause))?;
        append("GITHUB_STEP_SUMMARY", markdown::error(&cause).as_str())?;
        Ok(Exit::CouldNotRun)
    })
}

fn verify(command: &Command) -> Result<VerifyResult> {
    let variable =
        |name| std::env::var(name).with_context(|| format!("{name} is not set: this is not a GitHub Actions run"));
    let path = variable("GITHUB_EVENT_PATH")?;
    let payload = std::fs::read(&path).with_context(|| format!("cannot read the event file {path}"))?;
    let event = Event::parse(&variable("GITHUB_EVENT_NAME")?, &decode(&payload))?;
    let repo = repo().context("run actions/checkout first")?;
    let Plan { base, head, notices } = Plan::new(&repo, &event, command.base.as_deref())?;
    let head = Some(head.to_string());
    let mode = match base {
        Some(base) => Mode::Range { base: base.to_string(), head, policy_from: PolicyFrom::Base },
        None => Mode::Audit { paths: Vec::new(), head },
    };
    let message = event.description().map(|description| Text::new(DESCRIPTION, description));
    let mut result = open(&repo, Request { message, threshold: command.threshold, ..request(mode)? })?.verify()?;
    result.notices.extend(notices);
    Ok(result)
}

fn publish(result: &VerifyResult, sarif: Option<&Path>) -> Result<Exit> {
    let render = |format| report::render(result, format, Layout::default());
    let write = |path: &Path, format| files::write(path, render(format)?.as_str().as_bytes(), 0o666);
    output::rendered(&render(Format::Github)?)?;
    append("GITHUB_STEP_SUMMARY", render(Format::Markdown)?.as_str())?;
    if let Some(sarif) = sarif {
        write(&std::path::absolute(sarif)?, Format::Sarif)?;
    }
    let temp = std::env::var_os("RUNNER_TEMP").map_or_else(std::env::temp_dir, PathBuf::from);
    let json = temp.join(format!("skillweave-{}.json", result.run_id));
    write(&json, Format::Json)?;
    let errors = result.findings.iter().filter(|finding| finding.is_error()).count();
    let outputs = [
        ("grounded", result.grounded.to_string()),
        ("score", result.judge_score.map(|score| score.to_string()).unwrap_or_default()),
        ("errors", errors.to_string()),
        ("warnings", (result.findings.len() - errors).to_string()),
        ("result", json.display().to_string()),
    ];
    append("GITHUB_OUTPUT", &outputs.map(|(name, value)| format!("{name}={value}\n")).concat())?;
    Ok(Exit::passed_if(result.grounded))
}

/// Adds to the file that the runner names in `variable`, if it names one.
fn append(variable: &str, text: &str) -> Result<()> {
    let Some(path) = std::env::var_os(variable) else { return Ok(()) };
    let file = OpenOptions::new().append(true).create(true).open(path);
    file.and_then(|mut file| file.write_all(text.as_bytes())).with_context(|| format!("cannot write to {variable}"))
}
