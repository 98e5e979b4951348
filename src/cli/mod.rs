//! The command line. With the servers, it is the only code that prints or exits, and no part of the library's interface.

mod cards;
mod cited_by;
mod explain;
mod help;
mod judge;
mod output;
mod pipelines;
mod setup;
mod verify;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::git::Repo;
use crate::servers;
use crate::verify::{Request, Session};

/// Keeps what is written about a repository true.
#[derive(Parser)]
#[command(name = "skillweave", version)]
#[command(
    after_help = "`skillweave help COMMAND` lists a command's flags.\nExit codes: 0 passed, 1 failed or halted, 2 could not run."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// With `defer`, only the command that is run has its flags built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check docs, cards and messages against the repository
    Verify(verify::Command),
    /// Show what each reference in a doc resolves to, and why
    Explain(explain::Command),
    /// List the docs and cards that cite a file or a declaration
    CitedBy(cited_by::Command),
    /// Serve an editor, over the Language Server Protocol
    Lsp {
        /// Some editors pass this; there is no other transport
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Serve an agent, over the Model Context Protocol
    Mcp {
        /// A folder of the repository
        #[arg(default_value = ".")]
        folder: PathBuf,
    },
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Cards(cards::Command),
    #[command(flatten)]
    Pipelines(pipelines::Command),
}

/// How a command ended. One that returns an error could not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Passed = 0,
    Failed = 1,
    CouldNotRun = 2,
}

impl Exit {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let matches = help::grouped(Cli::command()).get_matches();
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command;
    // A panic, as gix raises on some corrupt packs, has printed its cause and is one more way of not running.
    let exit = match catch_unwind(AssertUnwindSafe(|| run(command))) {
        Ok(Ok(exit)) => exit,
        Ok(Err(cause)) => {
            output::error(format_args!("{cause:#}"));
            Exit::CouldNotRun
        }
        Err(_) => Exit::CouldNotRun,
    };
    ExitCode::from(exit as u8)
}

fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Verify(command) => verify::run(command),
        Command::Explain(command) => explain::run(command),
        Command::CitedBy(command) => cited_by::run(command),
        Command::Lsp { .. } => Ok(Exit::passed_if(servers::lsp::serve())),
        Command::Mcp { folder } => servers::mcp::serve(folder).map(|()| Exit::Passed),
        Command::Setup(command) => setup::run(command),
        Command::Cards(command) => cards::run(command),
        Command::Pipelines(command) => pipelines::run(command),
    }
}

/// The repository around the current directory, for a command that needs one.
fn repo() -> Result<Arc<Repo>> {
    Repo::from_environment()?.context("this is not inside a git repository")
}

/// In the repository around the current directory, or in that directory where there is none.
fn open(request: Request) -> Result<Session> {
    Session::open(Repo::from_environment()?, &Path::new(".").canonicalize()?, request)
}
