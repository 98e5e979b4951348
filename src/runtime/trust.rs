//! The capabilities that a user has granted one pipeline of one repository, for as long as it does not change.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Capability, Pipeline, digest, scripts};

const FORMAT: u32 = 1;

/// One pipeline's entry in the user's own configuration, where no commit can reach it.
pub struct Trust<'a> {
    pipeline: &'a Pipeline,
    root: &'a Path,
    file: PathBuf,
}

#[derive(Default)]
pub enum Standing {
    #[default]
    Unknown,
    /// It was trusted, and has changed since.
    Lapsed,
    Granted(Vec<Capability>),
}

#[derive(Serialize, Deserialize)]
struct Grant {
    schema: u32,
    repository: String,
    pipeline: String,
    fingerprint: String,
    capabilities: Vec<Capability>,
}

impl<'a> Trust<'a> {
    /// `repository` names what is trusted, and is the same for each of its working trees; `root` is the current one.
    pub fn of(pipeline: &'a Pipeline, repository: &Path, root: &'a Path) -> Option<Self> {
        let name = digest([repository.as_os_str().as_encoded_bytes(), pipeline.name.as_bytes()]);
        Some(Self { pipeline, root, file: dirs::config_dir()?.join("skillweave").join("trust").join(name + ".json") })
    }

    pub fn standing(&self) -> Standing {
        let stored = std::fs::read(&self.file).ok().and_then(|bytes| serde_json::from_slice::<Grant>(&bytes).ok());
        match stored.filter(|grant| grant.schema == FORMAT) {
            Some(grant) if grant.fingerprint == self.fingerprint() => Standing::Granted(grant.capabilities),
            Some(_) => Standing::Lapsed,
            None => Standing::Unknown,
        }
    }

    pub fn grant(&self) -> Result<()> {
        let grant = Grant {
            schema: FORMAT,
            repository: self.root.display().to_string(),
            pipeline: self.pipeline.name.clone(),
            fingerprint: self.fingerprint(),
            capabilities: self.pipeline.privileges(),
        };
        let contents = serde_json::to_vec_pretty(&grant)?;
        (self.file.parent().map_or(Ok(()), std::fs::create_dir_all))
            .and_then(|()| std::fs::write(&self.file, contents))
            .with_context(|| format!("cannot write {}", self.file.display()))
    }

    /// Returns whether there was anything to revoke.
    pub fn revoke(&self) -> Result<bool> {
        match std::fs::remove_file(&self.file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true).with_context(|| format!("cannot remove {}", self.file.display())),
        }
    }

    /// The repository's programs that the tools can be seen to run.
    pub fn scripts(&self) -> BTreeSet<String> {
        self.pipeline.nodes.iter().flat_map(|node| scripts::run_by(&node.skill.command, self.root)).collect()
    }

    fn fingerprint(&self) -> String {
        let contents = |name: &String| std::fs::read(self.root.join(name)).unwrap_or_default();
        let scripts = self.scripts().into_iter().flat_map(|name| [name.clone().into(), contents(&name)]);
        digest([self.pipeline.digest().into_bytes()].into_iter().chain(scripts))
    }
}
