//! Reading and replacing files that belong to the user.

use std::fs::Permissions;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::runtime::store::refuse_link;

/// A file's bytes, or `None` where nothing is there. A link that leads nowhere is something, and an error.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        read => read.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// `path` with the links resolved in as much of it as exists.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}

/// Writes a file whole or not at all. It keeps its permissions; a new one gets `mode`, less the umask.
pub fn write(path: &Path, contents: &[u8], mode: u32) -> Result<()> {
    let write = || -> Result<()> {
        let folder = path.parent().context("it is not a file")?;
        std::fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        if let Some(permissions) = permissions(mode) {
            builder.permissions(permissions);
        }
        // Git adds nothing below a `.git`, nor an empty folder, so no commit picks up what a kill leaves here.
        let scratch = tempfile::Builder::new().prefix(".skillweave-").tempdir_in(folder)?;
        let unseen = scratch.path().join(".git");
        std::fs::create_dir(&unseen)?;
        let mut file = builder.tempfile_in(unseen)?;
        file.write_all(contents)?;
        if let Ok(existing) = path.metadata() {
            file.as_file().set_permissions(existing.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(unix)]
fn permissions(mode: u32) -> Option<Permissions> {
    Some(std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn permissions(_: u32) -> Option<Permissions> {
    None
}

#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(path: &Path) -> bool {
    path.is_file()
}

/// `relative` below `root`, unless a part of it is a symbolic link, which a repository could aim anywhere.
pub fn unlinked(root: &Path, relative: &str) -> std::io::Result<PathBuf> {
    relative.match_indices('/').try_for_each(|(at, _)| refuse_link(root, &relative[..at]).map(drop))?;
    refuse_link(root, relative)
}
