//! `hooks run`: what each of git's hooks checks.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{open, request};
use crate::cli::pipelines::fire_hook;
use crate::cli::verify::{Display, Steps};
use crate::cli::{Exit, output, repo};
use crate::git::{Change, MESSAGE_FILES, Repo, Snapshot};
use crate::setup::hooks::Hook;
use crate::verify::{Mode, PolicyFrom, Request, read_text};

pub(super) fn run(hook: Hook, file: Option<PathBuf>) -> Result<Exit> {
    let repo = repo()?;
    let file = (hook == Hook::CommitMsg).then(|| file.map_or_else(|| latest_message(&repo), Ok)).transpose()?;
    let message = file.as_deref().map(read_text).transpose()?;
    // The hook before it has judged the files and printed the commit's one line.
    let message_only = message.is_some();
    let mode = if message_only { Mode::Staged } else { mode(&repo)? };
    let repeated =
        if matches!(mode, Mode::Staged) && !message_only && has_own_index() { Mode::Worktree } else { mode.clone() };
    let session = open(&repo, Request { message, message_only, ..request(mode)? })?;
    let (result, steps) = (session.verify()?, Steps::new(&repeated, &session));
    let display = Display { quiet: message_only, ..Display::default() };
    display.show(&result)?;
    let mut next = steps.after(&result, display.layout());
    if let Some(file) = file.filter(|_| !result.grounded) {
        let command = format!("git commit --edit --file {}", shlex::try_quote(&file.to_string_lossy())?);
        next.insert(0, ("to edit the message".to_owned(), command));
    }
    output::steps(&next)?;
    let fired = fire_hook(&session, hook, &result)?;
    Ok(Exit::passed_if(result.grounded && fired == Exit::Passed))
}

/// `git commit -a` and `git commit PATH` stage in an index of their own, which is gone once the commit is refused.
fn has_own_index() -> bool {
    std::env::var("GIT_INDEX_FILE").is_ok_and(|index| index.ends_with(".lock"))
}

/// pre-commit passes no file where its config's `files` or `exclude` happens to filter out the message.
fn latest_message(repo: &Repo) -> Result<PathBuf> {
    let files = MESSAGE_FILES.map(|name| repo.git_dir().join(name));
    let written = files.into_iter().filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file)));
    written.max().map(|(_, file)| file).context("git has written no message; name its file")
}

/// pre-commit also runs its hooks over a range or over all files, and then the index holds no change.
fn mode(repo: &Arc<Repo>) -> Result<Mode> {
    let variable = |name| std::env::var(name).ok();
    let is_committing = variable("GIT_INDEX_FILE").is_some();
    if is_committing || variable("PRE_COMMIT").is_none() {
        return Ok(Mode::Staged);
    }
    Ok(match variable("PRE_COMMIT_FROM_REF") {
        Some(base) => Mode::Range { base, head: variable("PRE_COMMIT_TO_REF"), policy_from: PolicyFrom::Base },
        None if Change::uncommitted(Snapshot::of_index(repo)?)?.files.is_empty() => {
            Mode::Audit { paths: Vec::new(), head: None }
        }
        None => Mode::Staged,
    })
}
