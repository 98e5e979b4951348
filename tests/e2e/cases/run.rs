//! A case's repository, and the commands that are run in it.

use std::process::Output;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::case::{Case, Step};
use super::explanation::Explanation;
use super::files::{Action, Edit};
use super::model;
use crate::sandbox::Sandbox;

/// Where the two texts lie, outside the repository, and what a case calls them.
const INPUT: (&str, &str) = ("../input.md", "input");
const MESSAGE: (&str, &str) = ("../message", "message");

pub struct Run<'a> {
    pub case: &'a Case,
    sandbox: Sandbox,
}

impl<'a> Run<'a> {
    pub fn set_up(case: &'a Case) -> Result<Self> {
        let uses_git = case.steps.iter().any(|step| matches!(step, Step::Commit { .. } | Step::Change(_)));
        let run = Self { case, sandbox: if uses_git { Sandbox::empty() } else { Sandbox::folder() } };
        for step in &case.steps {
            run.take(step)?;
        }
        for ((path, _), text) in [(INPUT, &case.input), (MESSAGE, &case.message)] {
            text.iter().for_each(|text| run.sandbox.write(path, text));
        }
        Ok(run)
    }

    /// What the case's own command gives.
    pub fn verdict(&self) -> Result<Value> {
        let mut verdict = json(&self.args(), &self.own_command(&["--format", "json"])?)?;
        for finding in verdict["findings"].as_array_mut().context("the result has no `findings`")? {
            if let Some((_, name)) = [INPUT, MESSAGE].into_iter().find(|(path, _)| finding["path"] == *path) {
                finding["path"] = name.into();
            }
        }
        Ok(verdict)
    }

    /// What it prints for a person.
    pub fn text(&self) -> Result<String> {
        Ok(String::from_utf8(self.own_command(&[])?.stdout)?.trim_end().to_owned())
    }

    /// Runs it with `--fix`, stages the result, and gives each file that this changed.
    pub fn fix(&self) -> Result<Vec<(String, Vec<u8>)>> {
        json(&self.args(), &self.own_command(&["--fix", "--format", "json"])?)?;
        let changed = self.git(&["diff", "--name-only", "-z"])?;
        self.git(&["add", "--update"])?;
        changed
            .split_terminator('\0')
            .map(|path| Ok((path.to_owned(), std::fs::read(self.sandbox.root.join(path))?)))
            .collect()
    }

    fn args(&self) -> Vec<&str> {
        let mut args = match &self.case.run {
            Some(args) => args.iter().map(String::as_str).collect(),
            None if self.case.input.is_some() => vec!["verify"],
            None if self.case.has_change() => vec!["verify", "--staged"],
            None => vec!["verify", "--all"],
        };
        args.extend(self.case.input.iter().flat_map(|_| ["--input", INPUT.0]));
        args.extend(self.case.message.iter().flat_map(|_| ["--message", MESSAGE.0]));
        args
    }

    fn own_command(&self, more: &[&str]) -> Result<Output> {
        let (args, provider) = ([&self.args(), more].concat(), self.case.model.clone().map(model::objecting_to));
        let mut command = match &provider {
            Some(provider) => provider.skillweave(&self.sandbox, &[&args[..], &["--judge", "openai"]].concat()),
            None => self.sandbox.skillweave(&args),
        };
        Ok(command.env("COLUMNS", "80").output()?)
    }

    pub fn skillweave(&self, args: &[&str]) -> Result<Value> {
        json(args, &self.sandbox.skillweave(args).args(["--format", "json"]).output()?)
    }

    pub fn explain(&self, doc: &str) -> Result<Explanation> {
        let args = match doc {
            _ if doc == INPUT.1 => vec!["explain", INPUT.0, "--input"],
            _ if self.case.has_change() => vec!["explain", doc, "--staged"],
            _ => vec!["explain", doc],
        };
        let source =
            std::fs::read(self.sandbox.root.join(args[1])).with_context(|| format!("`{doc}` is not a file"))?;
        let mut explanation: Explanation = serde_json::from_value(self.skillweave(&args)?)?;
        explanation.path = doc.to_owned();
        explanation.source = String::from_utf8_lossy(&source).trim_start_matches('\u{feff}').to_owned();
        Ok(explanation)
    }

    /// The texts under test: the input, or else the docs in the index.
    pub fn docs(&self) -> Result<Vec<String>> {
        if self.case.input.is_some() {
            return Ok(vec![INPUT.1.to_owned()]);
        }
        let listed =
            self.git(&["ls-files", "-z", ":(icase)*.md", ":(icase)*.md[xc]", ":(icase)*.markdown", "*.rst", "*.adoc"])?;
        Ok(listed.split_terminator('\0').map(str::to_owned).collect())
    }

    fn take(&self, step: &Step) -> Result<()> {
        match step {
            Step::Commit { date, message, edits } => {
                self.stage(edits)?;
                let mut commit = self.sandbox.command("git");
                if let Some(date) = date {
                    commit.envs(
                        ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, format!("{date}T00:00:00Z"))),
                    );
                }
                commit.args(["commit", "--quiet", "--no-verify", "--allow-empty", "--message", message]);
                printed(commit.output()?).map(drop)
            }
            Step::Change(edits) => self.stage(edits),
            Step::Worktree(edits) => self.write(edits).map(drop),
            Step::Shell(script) => printed(self.sandbox.command("sh").args(["-ec", script]).output()?)
                .map(drop)
                .context("the shell failed"),
        }
    }

    /// Stages the files even where they are ignored, since the case names them.
    fn stage(&self, edits: &[Edit]) -> Result<()> {
        let paths = self.write(edits)?;
        self.git(&[&["update-index", "--add", "--remove", "--replace", "--"], &paths[..]].concat()).map(drop)
    }

    /// Returns the paths that it wrote or removed.
    fn write<'e>(&self, edits: &'e [Edit]) -> Result<Vec<&'e str>> {
        let mut paths = Vec::new();
        for Edit { path, action } in edits {
            match action {
                Action::Write(contents) => self.sandbox.write(path, contents),
                Action::Delete => drop(self.remove(path)?),
                Action::MoveFrom(old) => {
                    self.sandbox.write(path, self.remove(old)?);
                    paths.push(old.as_str());
                }
            }
            paths.push(path);
        }
        Ok(paths)
    }

    /// Returns what the file held. As with `git rm`, the folders that this empties go too.
    fn remove(&self, path: &str) -> Result<Vec<u8>> {
        let file = self.sandbox.root.join(path);
        let contents = std::fs::read(&file).with_context(|| format!("`{path}` is not a file"))?;
        std::fs::remove_file(&file)?;
        for folder in file.ancestors().skip(1).take_while(|folder| *folder != self.sandbox.root) {
            if std::fs::remove_dir(folder).is_err() {
                break;
            }
        }
        Ok(contents)
    }

    fn git(&self, args: &[&str]) -> Result<String> {
        printed(self.sandbox.try_git(args)).with_context(|| format!("`git {}` failed", args[0]))
    }
}

fn printed(output: Output) -> Result<String> {
    ensure!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

/// Unlike `sandbox::json_of` this does not panic, so that the other cases are still reported.
fn json(args: &[&str], output: &Output) -> Result<Value> {
    let stderr = String::from_utf8_lossy(&output.stderr);
    let failure = || format!("`skillweave {}` gave no result ({}): {}", args.join(" "), output.status, stderr.trim());
    ensure!(matches!(output.status.code(), Some(0 | 1)), failure());
    serde_json::from_slice(&output.stdout).with_context(failure)
}
