//! A repository of any size, whose docs and cards are true.

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::measure::git;

/// A file, and a name in it that the first doc cites.
pub const FILE: &str = "packages/p0/src/d0/m0.ts";
pub const NAME: &str = "handleOrder0x0";

const FUNCTIONS_IN_A_FILE: usize = 6;
const EDITS_IN_A_COMMIT: usize = 3;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub files: usize,
    pub docs: usize,
    /// The sections of each doc, of which each cites a name, a path and a heading.
    pub sections: usize,
    pub cards: usize,
    pub commits: usize,
}

pub fn create(root: &Path, size: Size) -> Result<()> {
    git(root, &["init", "--quiet", "--initial-branch=main"])?;
    let mut import =
        Command::new("git").args(["fast-import", "--quiet"]).current_dir(root).stdin(Stdio::piped()).spawn()?;
    let mut stream = BufWriter::new(import.stdin.take().context("no pipe to git")?);
    for commit in 0..size.commits {
        writeln!(
            stream,
            "commit refs/heads/main\ncommitter bench <bench@example.invalid> {} +0000\ndata 4\nWork",
            1_700_000_000 + commit
        )?;
        let mut put = |path: String, body: String| writeln!(stream, "M 644 inline {path}\ndata {}\n{body}", body.len());
        if commit == 0 {
            (0..size.files).try_for_each(|file| put(path(file), source(file, 0)))?;
            (0..size.docs).try_for_each(|doc| put(format!("docs/g{}/page{doc}.md", doc / 50), prose(doc, size)))?;
            (0..size.cards).try_for_each(|number| put(format!("cards/c{number}.card.md"), card(number, size)))?;
        }
        let edited = (0..EDITS_IN_A_COMMIT).map(|edit| (commit * EDITS_IN_A_COMMIT + edit) * 7919 % size.files);
        edited.into_iter().try_for_each(|file| put(path(file), source(file, commit)))?;
    }
    drop(stream.into_inner()?);
    ensure!(import.wait()?.success(), "git fast-import failed");
    git(root, &["reset", "--quiet", "--hard"])?;
    Ok(())
}

fn path(file: usize) -> String {
    format!("packages/p{}/src/d{}/m{file}.ts", file / 500, file / 20 % 25)
}

fn source(file: usize, version: usize) -> String {
    let function = |number| {
        format!(
            "/** Totals the lines of an order. */\nexport function handleOrder{file}x{number}(order: Order): number {{\n  \
             const runningTotal{version} = order.lines.reduce((sum, line) => sum + line.cents, {number});\n  \
             return Math.max(runningTotal{version}, 0);\n}}\n\n"
        )
    };
    (0..FUNCTIONS_IN_A_FILE).map(function).collect()
}

fn prose(doc: usize, size: Size) -> String {
    let paragraph = |claim| {
        let file = (doc * size.sections + claim) * 31 % size.files;
        format!(
            "## Step {claim}\n\nAn order is totalled by `handleOrder{file}x0()`, which reads each of its lines once and \
             gives back a whole number of cents. The code is in `{}`; see also [the start](#step-0).\n\n",
            path(file)
        )
    };
    (0..size.sections).map(paragraph).collect()
}

fn card(number: usize, size: Size) -> String {
    let file = number * 37 % size.files;
    format!(
        "---\nid: rule-{number}\nscope:\n  paths: [\"packages/p{}/src/d{}/**\"]\nprovenance:\n  reviewed_by: bench\nchecks:\n  \
         - forbid: 'parseFloat'\n---\nAmounts are whole cents, as `handleOrder{file}x1()` shows.\n",
        file / 500,
        file / 20 % 25
    )
}
