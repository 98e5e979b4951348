//! Installing git's hooks, and telling whether they will run.

mod earlier;
mod manager;
mod snippets;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::earlier::Earlier;
pub use self::manager::Manager;
use super::files;
use crate::git::Repo;

const SCRIPT: &str = include_str!("../../../hooks/pre-commit");

/// Where the script looks for the binary when `PATH` has none.
const BINARY_KEY: &str = "skillweave.binary";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Hook {
    PreCommit,
    PreMergeCommit,
    CommitMsg,
}

impl Hook {
    pub const ALL: [Self; 3] = [Self::PreCommit, Self::PreMergeCommit, Self::CommitMsg];

    pub fn name(self) -> &'static str {
        match self {
            Self::PreCommit => "pre-commit",
            Self::PreMergeCommit => "pre-merge-commit",
            Self::CommitMsg => "commit-msg",
        }
    }
}

/// What stands in a hook's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occupant {
    Nothing,
    Ours,
    /// A script of the user's that calls skillweave itself, such as an edited copy of ours.
    Caller,
    Other,
}

/// The folder that git runs this repository's hooks from.
pub struct Hooks<'a> {
    repo: &'a Repo,
    root: &'a Path,
    pub folder: PathBuf,
}

impl<'a> Hooks<'a> {
    pub fn of(repo: &'a Repo) -> Result<Self> {
        let root = repo.root().context("a bare repository makes no commits, so it has no use for these hooks")?;
        Ok(Self { repo, root, folder: files::real(&repo.hooks_dir()?) })
    }

    pub fn path(&self, hook: Hook) -> PathBuf {
        self.folder.join(hook.name())
    }

    pub fn are_in_the_working_tree(&self) -> bool {
        self.folder.starts_with(self.root) && !self.folder.starts_with(files::real(&self.repo.common_dir()))
    }

    /// Fails where git has been told to run no hooks, as with `/dev/null`.
    pub fn ensure_enabled(&self) -> Result<()> {
        let is_off = self.repo.config("core.hooksPath").is_some_and(|path| path.is_empty())
            || (self.folder.exists() && !self.folder.is_dir());
        ensure!(!is_off, "git runs no hooks here, as core.hooksPath names no folder; unset it, then install again");
        Ok(())
    }

    pub fn occupant(&self, hook: Hook) -> Result<Occupant> {
        let Some(contents) = files::read(&self.path(hook))? else { return Ok(Occupant::Nothing) };
        let contents = String::from_utf8_lossy(&contents);
        Ok(if contents.lines().eq(SCRIPT.lines()) {
            Occupant::Ours
        } else if calls_skillweave(&contents) {
            Occupant::Caller
        } else {
            Occupant::Other
        })
    }

    /// Whether git would start what stands in the hook's place.
    pub fn is_executable(&self, hook: Hook) -> bool {
        files::is_executable(&self.path(hook))
    }

    /// Puts the script in each hook's place, and returns what was there. Every check comes before the first change.
    pub fn install(&self, binary: &Path) -> Result<Vec<(Hook, Occupant)>> {
        let found = self.occupants()?;
        let earlier = Earlier::beside(&self.folder);
        let displaced: Vec<_> =
            found.iter().filter(|(_, occupant)| *occupant == Occupant::Other).map(|(hook, _)| *hook).collect();
        displaced.iter().try_for_each(|&hook| earlier.ensure_room_for(hook))?;
        self.repo.configure(BINARY_KEY, Some(&binary.to_string_lossy()))?;
        earlier.keep(&displaced)?;
        for &(hook, occupant) in &found {
            if occupant == Occupant::Ours && !self.is_executable(hook) {
                self.remove(hook)?;
            }
            if !self.path(hook).exists() {
                files::write(&self.path(hook), SCRIPT.as_bytes(), 0o777)?;
            }
        }
        Ok(found)
    }

    /// Removes the script, puts back what it displaced, and returns what was in each hook's place.
    pub fn uninstall(&self) -> Result<Vec<(Hook, Occupant)>> {
        let found = self.occupants()?;
        let earlier = Earlier::beside(&self.folder);
        for &(hook, occupant) in &found {
            if occupant == Occupant::Ours {
                self.remove(hook)?;
            }
            if matches!(occupant, Occupant::Ours | Occupant::Nothing) {
                earlier.restore(hook)?;
            }
        }
        earlier.tidy()?;
        self.repo.configure(BINARY_KEY, None)?;
        Ok(found)
    }

    /// Where the hook that ours displaced now lies, if there was one.
    pub fn earlier(&self, hook: Hook) -> Option<PathBuf> {
        Earlier::beside(&self.folder).find(hook)
    }

    /// The binary that the script would start from this environment.
    pub fn binary(&self) -> Option<PathBuf> {
        on_path().or_else(|| self.repo.config(BINARY_KEY).map(PathBuf::from).filter(|path| files::is_executable(path)))
    }

    fn occupants(&self) -> Result<Vec<(Hook, Occupant)>> {
        let found: Result<_> = Hook::ALL.into_iter().map(|hook| Ok((hook, self.occupant(hook)?))).collect();
        found.context("no hook was changed")
    }

    fn remove(&self, hook: Hook) -> Result<()> {
        let path = self.path(hook);
        std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))
    }
}

/// The `skillweave` that a shell would start.
pub fn on_path() -> Option<PathBuf> {
    let name = format!("skillweave{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(&name)).find(|binary| files::is_executable(binary))
}

fn calls_skillweave(script: &str) -> bool {
    live_lines(script).any(|line| line.contains("skillweave hooks run") || line.contains("skillweave verify --staged"))
}

/// The lines of a script or of YAML that are not comments.
fn live_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.starts_with('#'))
}
