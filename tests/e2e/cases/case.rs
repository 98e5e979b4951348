//! The sections of a case file.

use anyhow::{Context, Result, bail, ensure};

use super::expectation::Expectation;
use super::files::{self, Edit};

pub const EXPECT: &str = "== expect ==";
pub const OUTPUT: &str = "== output ==";

#[derive(Default)]
pub struct Case {
    pub steps: Vec<Step>,
    pub message: Option<Vec<u8>>,
    pub input: Option<Vec<u8>>,
    /// The arguments that replace the usual mode.
    pub run: Option<Vec<String>>,
    /// The words that a provider's model objects to.
    pub model: Option<String>,
    /// What a person sees, in a terminal of 80 columns.
    pub output: Option<String>,
    /// The files that `--fix` rewrites, as it leaves them.
    pub fixed: Option<Vec<Edit>>,
    pub expected: Option<Vec<Expectation>>,
}

pub enum Step {
    Commit { date: Option<jiff::civil::Date>, message: String, edits: Vec<Edit> },
    Change(Vec<Edit>),
    Worktree(Vec<Edit>),
    Shell(String),
}

impl Case {
    pub fn parse(text: &str) -> Result<Self> {
        let lines: Vec<&str> = text.lines().collect();
        let (description, sections) = split(&lines, "==");
        ensure!(!description.is_empty(), "a case starts with a sentence that says what it shows");
        ensure!(split(description, "--").1.is_empty(), "a file stands before the first section");
        let mut case = Self::default();
        for (header, body) in sections {
            case.add(header, body).with_context(|| format!("in `== {header} ==`"))?;
        }
        ensure!(!case.steps.is_empty(), "the case has no files");
        if case.run.is_none() {
            ensure!(case.message.is_none() || case.has_change(), "a message needs a change");
            ensure!(case.input.is_none() || !case.has_change(), "an input cannot go with a change");
        }
        Ok(case)
    }

    pub fn has_change(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Change(_)))
    }

    fn add(&mut self, header: &str, body: &[&str]) -> Result<()> {
        ensure!(self.expected.is_none(), "`{EXPECT}` must be the last section");
        let (name, options) = files::with_options(header);
        let text = body.join("\n");
        match (name, options.as_slice()) {
            ("commit" | "change", _) if self.has_change() => bail!("it cannot follow the change"),
            ("commit", [] | [_]) => {
                let date = options.first().map(|date| date.parse()).transpose()?;
                let (message, files) = split(body, "--");
                let message = if message.is_empty() { "Work".to_owned() } else { message.join("\n") };
                self.steps.push(Step::Commit { date, message, edits: files::edits(&files)? });
            }
            ("change", []) => self.steps.push(Step::Change(only_files(body)?)),
            ("worktree", []) => self.steps.push(Step::Worktree(only_files(body)?)),
            ("shell", []) => self.steps.push(Step::Shell(text)),
            ("message", _) => set_once(&mut self.message, files::contents(body, &options)?)?,
            ("input", _) => set_once(&mut self.input, files::contents(body, &options)?)?,
            ("run", []) => set_once(&mut self.run, shlex::split(&text).context("a quote is not closed")?)?,
            ("model", []) if body.len() == 1 => set_once(&mut self.model, text)?,
            ("output", []) => set_once(&mut self.output, text)?,
            ("fixed", []) => set_once(&mut self.fixed, only_files(body)?)?,
            ("expect", []) => {
                let lines = body.iter().filter(|line| !line.trim().is_empty());
                self.expected = Some(lines.map(|line| Expectation::parse(line)).collect::<Result<_>>()?);
            }
            _ => bail!("there is no such section, or it is not written so"),
        }
        Ok(())
    }
}

fn only_files(body: &[&str]) -> Result<Vec<Edit>> {
    let (stray, files) = split(body, "--");
    ensure!(stray.is_empty() && !files.is_empty(), "it must start with a file's header, such as `-- README.md --`");
    files::edits(&files)
}

fn set_once<T>(slot: &mut Option<T>, value: T) -> Result<()> {
    ensure!(slot.replace(value).is_none(), "it is given twice");
    Ok(())
}

/// A header's title, and the lines below it.
pub type Part<'a> = (&'a str, &'a [&'a str]);

/// The lines before the first `MARK title MARK`, and the parts that such headers start.
fn split<'a>(lines: &'a [&'a str], mark: &str) -> (&'a [&'a str], Vec<Part<'a>>) {
    let title = |line: &'a str| line.strip_prefix(mark)?.strip_suffix(mark)?.strip_prefix(' ')?.strip_suffix(' ');
    let (mut parts, mut end) = (Vec::new(), lines.len());
    for (at, line) in lines.iter().enumerate().rev() {
        if let Some(title) = title(line.trim_end()) {
            parts.push((title, without_blank_end(&lines[at + 1..end])));
            end = at;
        }
    }
    parts.reverse();
    (without_blank_end(&lines[..end]), parts)
}

fn without_blank_end<'a>(lines: &'a [&'a str]) -> &'a [&'a str] {
    &lines[..lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)]
}

#[test]
fn a_malformed_case_is_refused() {
    for (text, cause) in [
        ("== commit ==\n-- a --\n", "starts with a sentence"),
        ("Why.\n", "no files"),
        ("Why.\n-- a --\n== commit ==\n", "before the first section"),
        ("Why.\n== comit ==\n", "no such section"),
        ("Why.\n== commit (soon) ==\n", "in `== commit (soon) ==`"),
        ("Why.\n== change ==\nText\n-- a --\n", "must start with a file's header"),
        ("Why.\n== change ==\n-- a --\n== commit ==\n", "cannot follow the change"),
        ("Why.\n== commit ==\n== message ==\nFix\n", "needs a change"),
        ("Why.\n== commit ==\n== input ==\nA\n== input ==\nB\n", "given twice"),
        ("Why.\n== expect ==\n== commit ==\n", "must be the last"),
        ("Why.\n== commit ==\n-- ../a --\n", "leaves the repository"),
        ("Why.\n== commit ==\n-- a --\n-- a --\n", "given twice"),
        ("Why.\n== commit ==\n-- a (delted) --\n", "unknown option"),
        ("Why.\n== commit ==\n-- a (deleted) --\nText\n", "takes no text"),
        ("Why.\n== commit ==\n-- a (escaped) --\n\\q\n", "unknown escape"),
        ("Why.\n== commit ==\n== expect ==\neror missing-path a.md:1 b\n", "not an expectation"),
        ("Why.\n== commit ==\n== expect ==\ngrounded a.md b\n", "PATH:LINE TEXT"),
    ] {
        let error = format!("{:#}", Case::parse(text).err().expect(text));
        assert!(error.contains(cause), "{text}: {error}");
    }
}
