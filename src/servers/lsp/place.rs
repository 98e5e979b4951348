//! Where a file lies that the editor has opened.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gen_lsp_types::Uri;

use crate::git::{MESSAGE_FILES, Repo, Stamp};

pub enum Place {
    /// In the working tree at `root`, which the editor may know by way of a link. A new file has not been seen on disk.
    Tree { root: PathBuf, root_as_given: PathBuf, is_new: bool },
    /// A commit message, with its text as it was opened.
    Message { git_dir: PathBuf, template: String, stamp: Stamp },
    /// Why it cannot be checked, if that is worth saying.
    Nowhere(Option<String>),
}

/// A file's place, and its path there. It need not exist yet, and a link stands for what it leads to.
pub fn locate(uri: &Uri, text: &str) -> Result<(Place, String)> {
    let nowhere = || Ok((Place::Nowhere(None), String::new()));
    let Some(given) = uri.to_file_path().ok().filter(|_| uri.scheme() == "file") else { return nowhere() };
    let real =
        |known: &Path| Some(known.canonicalize().ok()?.join(given.strip_prefix(known).ok()?).components().collect());
    let file: PathBuf = given.ancestors().find_map(real).unwrap_or(given.clone());
    let Some(folder) = file.ancestors().skip(1).find(|folder| folder.is_dir()) else { return nowhere() };
    let repo = Repo::containing(folder)?.with_context(|| outside(folder))?;
    if let Ok(name) = file.strip_prefix(repo.git_dir().canonicalize()?) {
        let name = MESSAGE_FILES.into_iter().find(|known| name == *known);
        let place = Place::Message { git_dir: folder.to_owned(), template: text.to_owned(), stamp: Stamp::of(folder) };
        return name.map_or_else(nowhere, |name| Ok((place, name.to_owned())));
    }
    let Some(root) = repo.root() else { return nowhere() };
    let root_as_given =
        given.ancestors().find(|it| it.canonicalize().is_ok_and(|it| it == root)).unwrap_or(root).to_owned();
    Ok((Place::Tree { root: root.to_owned(), root_as_given, is_new: !file.exists() }, repo.relative_path(&file)?))
}

pub fn outside(folder: &Path) -> String {
    format!("{} is not inside a git repository, so nothing in it is checked", folder.display())
}
