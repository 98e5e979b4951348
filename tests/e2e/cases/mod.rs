//! Runs the case files under `tests/cases/`. `docs/testing.md` has their format.

mod case;
mod check;
mod examples;
mod expectation;
mod explanation;
mod files;
mod fixing;
mod model;
mod output;
mod run;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases");

#[test]
fn every_case_holds() {
    let filter = std::env::var("CASES").unwrap_or_default();
    let is_wanted = |name: &String| filter.split(',').any(|part| name.contains(part));
    let names: Vec<String> = names().filter(is_wanted).collect();
    assert!(!names.is_empty(), "no case has `{filter}` in its name");

    let report = |name: &String| Some(format!("tests/cases/{name}\n{}\n", indented(&try_case(name).err()?)));
    let failures: Vec<String> = names.par_iter().filter_map(report).collect();
    assert!(failures.is_empty(), "\n{}\n{} of {} cases fail", failures.join("\n"), failures.len(), names.len());
}

/// Every file counts, so that a case with a misspelt extension is not passed over.
fn names() -> impl Iterator<Item = String> {
    let entries = walkdir::WalkDir::new(FOLDER).sort_by_file_name().into_iter().map(Result::unwrap);
    let files = entries.filter(|entry| !entry.file_type().is_dir());
    files.map(|file| file.path().strip_prefix(FOLDER).unwrap().to_string_lossy().replace('\\', "/"))
}

fn path_of(name: &str) -> PathBuf {
    Path::new(FOLDER).join(name)
}

fn try_case(name: &str) -> Result<()> {
    ensure!(name.ends_with(".case"), "its name does not end in `.case`");
    let mut text = std::fs::read_to_string(path_of(name))?;
    let rule = examples::rule_of(name);
    if std::env::var_os("UPDATE_CASES").is_some() {
        text = rule.map_or_else(|| check::updated(&text), |rule| examples::updated(rule, &text))?;
        std::fs::write(path_of(name), &text)?;
    }
    rule.map_or_else(|| check::check(&text), |rule| examples::check(rule, &text))
}

fn indented(error: &anyhow::Error) -> String {
    format!("{error:#}").lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}
