//! The commands that put skillweave into a repository.

mod action;
mod agent;
mod agent_hook;
mod doctor;
mod git_hook;
mod hooks;
mod init;
mod schema;

use std::sync::Arc;

use anyhow::Result;
use clap::CommandFactory;

use super::verify::waiver_from_environment;
use super::{Cli, Exit, output};
use crate::git::Repo;
use crate::judge;
use crate::verify::{Mode, Request, Session};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Install the git hooks, and say what they will read
    Init,
    /// Install or remove the hooks of git or of a coding agent
    #[command(subcommand)]
    Hooks(hooks::Command),
    /// Check the hooks, the config and the clone
    Doctor,
    /// Verify a GitHub Actions event; the action calls this
    Action(action::Command),
    /// Print the JSON Schema of a kind of file, for an editor
    Schema { file: schema::File },
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub(super) fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Init => init::run(),
        Command::Hooks(command) => hooks::run(command),
        Command::Doctor => doctor::run(),
        Command::Action(command) => action::run(&command),
        Command::Schema { file } => output::json(&schema::of(file)).map(|()| Exit::Passed),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "skillweave", &mut script);
            output::print(String::from_utf8(script)?).map(|()| Exit::Passed)
        }
    }
}

/// A request as `verify` would make it with no flag but the mode.
fn request(mode: Mode) -> Result<Request> {
    Ok(Request { mode, waive: waiver_from_environment(), judge: judge::Options::of_user()?, ..Request::default() })
}

fn open(repo: &Arc<Repo>, request: Request) -> Result<Session> {
    Session::open(Some(Arc::clone(repo)), repo.git_dir(), request)
}

/// The working tree and its settings, to look at without verifying anything.
fn survey(repo: &Arc<Repo>) -> Result<Session> {
    open(repo, Request { mode: Mode::Audit { paths: Vec::new(), head: None }, ..Request::default() })
}
