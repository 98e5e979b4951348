//! `hooks`: installing and removing them, and the commands that they call.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{agent, agent_hook, git_hook};
use crate::cards::Agent;
use crate::cli::{Exit, output, repo};
use crate::git::Repo;
use crate::setup::hooks::{Hook, Hooks, Manager, Occupant};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Check every commit. Hooks that are already there keep running
    Install {
        /// Install this coding agent's hooks, not git's
        #[arg(long, ignore_case = true)]
        agent: Option<Agent>,
    },
    /// Remove the hooks, and put back those that were there before
    Uninstall {
        /// Remove this coding agent's hooks, not git's
        #[arg(long, ignore_case = true)]
        agent: Option<Agent>,
    },
    /// Do the work of one of git's hooks; for a hook script or a hook manager to call
    Run {
        hook: Hook,
        /// The message, which git passes to commit-msg [default: the one that git wrote last]
        file: Option<PathBuf>,
    },
    /// Answer the hook payload on the standard input; for a coding agent to call
    Agent {
        /// claude, codex, cursor or gemini
        // Anything parses, because clap exits with 2 on a usage error and that code blocks an agent.
        #[arg(value_name = "NAME", allow_hyphen_values = true)]
        words: Vec<OsString>,
    },
}

pub(super) fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Install { agent: None } => install(&*repo()?)?,
        Command::Uninstall { agent: None } => uninstall(&*repo()?)?,
        Command::Install { agent: Some(agent) } => agent::install(agent)?,
        Command::Uninstall { agent: Some(agent) } => agent::uninstall(agent)?,
        Command::Run { hook, file } => return git_hook::run(hook, file),
        Command::Agent { words } => return Ok(agent_hook::answer(&words)),
    }
    Ok(Exit::Passed)
}

pub(super) fn install(repo: &Repo) -> Result<()> {
    let hooks = Hooks::of(repo)?;
    hooks.ensure_enabled()?;
    if let Some(manager) = hooks.manager()? {
        let name = manager.name();
        return if Hook::ALL.into_iter().all(|hook| hooks.is_called_by(manager, hook)) {
            output::print(format_args!("The hooks here belong to {name}, which already runs skillweave."))
        } else {
            let lines = hooks.lines_for(manager);
            output::print(format_args!(
                "Nothing was installed: the hooks here belong to {name}.\n\n{}",
                lines.trim_end()
            ))
        };
    }
    let binary = std::env::current_exe().context("cannot tell where this program is")?;
    for (hook, occupant) in hooks.install(&binary)? {
        let path = shown(repo, &hooks.path(hook));
        output::print(match (occupant, hooks.earlier(hook)) {
            (Occupant::Caller, _) => format!("Left {path} as it is: it already calls skillweave."),
            (Occupant::Ours, _) => format!("{path} is already installed."),
            (_, Some(earlier)) => format!("Installed {path}; it first runs your hook, now {}.", shown(repo, &earlier)),
            (_, None) => format!("Installed {path}."),
        })?;
    }
    if hooks.are_in_the_working_tree() {
        output::notice("these files are in the working tree: commit all of them to share the hooks, or none");
    }
    if let Some(manager) = hooks.configured_manager() {
        let (name, lines) = (manager.name(), hooks.lines_for(manager));
        output::print(format_args!(
            "\nThis repository is set up for {name}, which takes over the hooks once it is installed in this clone.\n\n{}",
            lines.trim_end()
        ))?;
    }
    Ok(())
}

fn uninstall(repo: &Repo) -> Result<()> {
    let hooks = Hooks::of(repo)?;
    let manager = hooks.manager()?;
    let can_be_ours = manager != Some(Manager::Shared) && hooks.ensure_enabled().is_ok();
    let mut lines = Vec::new();
    for (hook, occupant) in if can_be_ours { hooks.uninstall()? } else { Vec::new() } {
        let path = hooks.path(hook);
        let name = shown(repo, &path);
        match occupant {
            Occupant::Ours | Occupant::Nothing if path.exists() => lines.push(format!("Put back your own {name}.")),
            Occupant::Ours => lines.push(format!("Removed {name}.")),
            Occupant::Caller => lines.push(format!("Left {name} as it is: it calls skillweave, but holds your edits.")),
            Occupant::Other | Occupant::Nothing => {}
        }
        lines.extend(hooks.earlier(hook).map(|kept| format!("Your earlier hook is still {}.", shown(repo, &kept))));
    }
    if let Some(manager) =
        manager.filter(|&manager| Hook::ALL.into_iter().any(|hook| hooks.is_called_by(manager, hook)))
    {
        lines.push(format!("The hooks here belong to {}: take the lines for skillweave out by hand.", manager.name()));
    }
    output::print(if lines.is_empty() { "No hook of skillweave's is installed.".to_owned() } else { lines.join("\n") })
}

/// A path from the root, where it lies below it.
pub(super) fn shown(repo: &Repo, path: &Path) -> String {
    repo.root().and_then(|root| path.strip_prefix(root).ok()).unwrap_or(path).display().to_string()
}
