//! Cards: selecting, linting, reviewing and enforcing them.

mod checks;
mod confidential;
mod export;
mod import;
mod lint;
mod review;
mod rule_files;
mod select;
mod watch;

use serde_json::Value;

use crate::sandbox::{Sandbox, findings};

/// A card that counts as reviewed, without a digest.
pub fn card(id: &str, keys: &str, body: &str) -> String {
    format!("---\nid: {id}\n{keys}\nprovenance:\n  reviewed_by: maintainers\n---\n{body}\n")
}

fn select(repo: &Sandbox, args: &[&str]) -> Value {
    repo.json(&[&["cards", "select"], args].concat())
}

/// The ids that are selected, sorted.
fn selected(repo: &Sandbox, args: &[&str]) -> Vec<String> {
    let selection = select(repo, args);
    let ids = selection["selected"].as_array().unwrap().iter().map(|card| card["id"].as_str().unwrap().to_owned());
    let mut ids: Vec<String> = ids.collect();
    ids.sort();
    ids
}

fn stdout(repo: &Sandbox, args: &[&str]) -> String {
    String::from_utf8(repo.skillweave(args).assert().success().get_output().stdout.clone()).unwrap()
}

fn review(repo: &Sandbox, id: &str) {
    repo.git(&["config", "user.name", "maintainers"]);
    repo.skillweave(&["cards", "review", id]).assert().success();
}

fn staged(repo: &Sandbox, files: &[(&str, &str)]) -> Value {
    repo.stage(files);
    repo.json(&["verify", "--staged"])
}

fn all_findings(result: &Value) -> Vec<String> {
    let of = |severity| findings(result, severity).into_iter().map(move |finding| format!("{severity} {finding}"));
    of("error").chain(of("warning")).collect()
}
