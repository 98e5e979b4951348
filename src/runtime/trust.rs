//! The capabilities that a user has granted one pipeline of one repository, for as long as it does not change.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Capability, Pipeline, digest};
use crate::text::path;

const FORMAT: u32 = 1;
const SCRIPT_EXTENSIONS: [&str; 12] = ["sh", "bash", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "jq", "ps1"];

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

    /// The repository's programs that the tools name. A data file is left out, or each edit of it would end the trust.
    pub fn scripts(&self) -> impl Iterator<Item = &'a str> {
        let arguments = self.pipeline.nodes.iter().flat_map(|node| node.skill.command.iter().enumerate());
        // A shell's `-c` takes a whole command as one argument.
        let words =
            arguments.flat_map(|(at, whole)| whole.split_whitespace().chain([&**whole]).map(move |word| (at, word)));
        let is_code = |&(at, word): &(usize, &str)| {
            (at == 0 && word.contains('/'))
                || word.contains(".skillweave/")
                || SCRIPT_EXTENSIONS.contains(&path::extension(word))
                || has_shebang(&self.root.join(word))
        };
        let files = words.filter(|(_, word)| Path::new(word).is_relative() && self.root.join(word).is_file());
        files.filter(is_code).map(|(_, word)| word).collect::<BTreeSet<_>>().into_iter()
    }

    fn fingerprint(&self) -> String {
        let scripts =
            self.scripts().flat_map(|name| [name.into(), std::fs::read(self.root.join(name)).unwrap_or_default()]);
        digest([self.pipeline.digest().into_bytes()].into_iter().chain(scripts))
    }
}

fn has_shebang(file: &Path) -> bool {
    let mut start = [0; 2];
    File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
}
