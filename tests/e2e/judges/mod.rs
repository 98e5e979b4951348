//! Prose judges and providers. Every provider here is a server of the test's own, on loopback.

mod cards;
mod choosing;
mod claims;
mod costs;
mod description;
mod faults;
#[cfg(feature = "local-judge")]
mod local;
mod offline;
mod prompt_skills;
pub mod provider;
mod requests;
mod verdicts;

use std::process::Output;

use serde_json::Value;

use crate::sandbox::Sandbox;

const NOTES: &str = "# Billing\n\nRefunds expire after 30 days.\nThe worker retries a failed payment three times.\n";
const TRUE_ANSWER: &str = "Refunds expire after 30 days.\n";
const FALSE_ANSWER: &str = "Refunds expire after 60 days.\n";
const VERIFY: &[&str] = &["verify", "--input", "answer.md", "--source", "notes.md"];

/// A repository, so that verdicts are cached, with an answer and its source.
fn answering(answer: &str) -> Sandbox {
    Sandbox::with(&[("notes.md", NOTES), ("answer.md", answer)])
}

fn write_user_config(sandbox: &Sandbox, config: &str) {
    let folder = if cfg!(target_os = "macos") { "home/Library/Application Support" } else { "home/.config" };
    sandbox.write(sandbox.outside(folder).join("skillweave/config.yaml").to_str().unwrap(), config);
}

/// The error of a run that could not give a verdict.
#[track_caller]
fn failure(output: &Output) -> String {
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(2), "{stderr}{}", String::from_utf8_lossy(&output.stdout));
    assert!(output.stdout.is_empty());
    stderr
}

#[track_caller]
fn assert_says(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "no `{part}` in: {text}");
}

/// The rows of a run's trace for one skill.
fn rows(sandbox: &Sandbox, result: &Value, skill: &str) -> Vec<Value> {
    let trace = sandbox.read(&format!(".skillweave/runs/{}.ndjson", result["run_id"].as_str().unwrap()));
    trace.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).filter(|row| row["skill"] == skill).collect()
}
