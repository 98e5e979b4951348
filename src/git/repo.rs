//! An open repository: where it lies, its revisions and its objects.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use anyhow::{Context, Result, anyhow, bail};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::unsaved::Unsaved;
use crate::text::{MAX_TEXT_BYTES, decode};

/// The id of a blob, a tree or a commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
#[expect(unnameable_types, reason = "only its conversion to `String` reaches outside the crate")]
pub struct ObjectId(pub(super) gix::ObjectId);

impl ObjectId {
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    pub fn short(&self) -> String {
        self.0.to_hex_with_len(7).to_string()
    }
}

impl std::fmt::Display for ObjectId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl From<ObjectId> for String {
    fn from(id: ObjectId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for ObjectId {
    type Error = String;

    fn try_from(hex: String) -> Result<Self, String> {
        gix::ObjectId::from_hex(hex.as_bytes()).map(Self).map_err(|_| format!("`{hex}` is not an object id"))
    }
}

/// Why a blob gave no text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is binary")]
    Binary,
    #[error("it is larger than 16 MiB")]
    TooLarge,
    #[error("its contents are not in this clone")]
    Missing,
    #[error("{0}")]
    Failed(String),
}

pub struct Repo {
    shared: gix::ThreadSafeRepository,
    /// A handle holds caches and cannot be shared, so each thread borrows one.
    handles: Mutex<Vec<gix::Repository>>,
    /// Contents from the working tree, which the object database does not hold.
    uncommitted: RwLock<FxHashMap<ObjectId, Result<Vec<u8>, Unreadable>>>,
    pub(super) unsaved: Unsaved,
    root: Option<PathBuf>,
    pub(super) named_index: Option<PathBuf>,
    /// Known only to an editor, which sees how git began the message.
    pub(super) may_be_amending: bool,
    /// Lists the object folders that the environment names, for as long as `shared` reads them.
    alternates: Option<tempfile::TempDir>,
}

impl Repo {
    /// The repository that git would use here, `GIT_DIR` and `GIT_INDEX_FILE` included. `None` outside one.
    pub fn from_environment() -> Result<Option<Arc<Self>>> {
        let here = std::env::current_dir().context("cannot find the current directory")?;
        let named_index = std::env::var_os("GIT_INDEX_FILE").map(PathBuf::from);
        match gix::discover_with_environment_overrides(&here) {
            Ok(mut git) => {
                // Given only `GIT_DIR`, as a hook is when that lies elsewhere, git takes this folder for the working tree.
                let is_bare = git.config_snapshot().boolean("core.bare").unwrap_or(true);
                if git.workdir().is_none() && !is_bare && std::env::var_os("GIT_DIR").is_some() {
                    git.set_workdir(here)?;
                }
                let mut repo = Self::open(git, named_index)?;
                let objects = repo.objects_from_environment().context("cannot open the object folders")?;
                if let Some((store, listing)) = objects {
                    (repo.shared.objects, repo.handles, repo.alternates) = (store, Mutex::default(), Some(listing));
                }
                Ok(Some(Arc::new(repo)))
            }
            Err(_) if std::env::var_os("GIT_DIR").is_none() && !is_below_git_folder(&here) => Ok(None),
            Err(cause) => Err(anyhow!(cause).context("cannot open the repository")),
        }
    }

    /// The repository that holds `folder`, whatever the environment says. `None` outside one.
    pub fn containing(folder: &Path) -> Result<Option<Arc<Self>>> {
        Ok(Self::discover(folder)?.map(Arc::new))
    }

    pub(super) fn discover(folder: &Path) -> Result<Option<Self>> {
        let folder = folder.canonicalize().with_context(|| format!("cannot open {}", folder.display()))?;
        match gix::discover(&folder) {
            Ok(git) => Self::open(git, None).map(Some),
            Err(_) if !is_below_git_folder(&folder) => Ok(None),
            Err(cause) => Err(anyhow!(cause).context("cannot open the repository")),
        }
    }

    fn open(mut git: gix::Repository, named_index: Option<PathBuf>) -> Result<Self> {
        git.make_paths_absolute()?;
        let root = git.workdir().map(Path::canonicalize).transpose().context("cannot open the working tree")?;
        // Git resolves a relative index against the root of the working tree; gix would use the current directory.
        let named_index = named_index.map(|path| root.as_deref().unwrap_or(git.current_dir()).join(path));
        let shared = git.clone().into_sync();
        let handles = Mutex::new(vec![git]);
        let (uncommitted, unsaved) = Default::default();
        Ok(Self { shared, handles, uncommitted, unsaved, root, named_index, may_be_amending: false, alternates: None })
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&gix::Repository) -> T) -> T {
        let handles = || self.handles.lock().unwrap_or_else(PoisonError::into_inner);
        let idle = handles().pop();
        let git = idle.unwrap_or_else(|| self.shared.to_thread_local());
        let result = work(&git);
        handles().push(git);
        result
    }

    /// The top of the working tree. A bare repository has none.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn git_dir(&self) -> &Path {
        self.shared.git_dir()
    }

    /// The git directory that linked worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        self.with(|git| git.common_dir().to_owned())
    }

    /// Where caches lie, out of any commit's reach.
    pub fn cache_dir(&self) -> PathBuf {
        self.common_dir().join("skillweave")
    }

    /// A path given on the command line, as git's snapshots name it.
    pub fn relative_path(&self, given: &Path) -> Result<String> {
        let path =
            self.with(|git| -> Result<_> { Ok(git.normalize_path(given.as_os_str().as_encoded_bytes())?.to_string()) });
        let path = path.ok().with_context(|| format!("{} is outside the repository", given.display()))?;
        Ok(if path == "." { String::new() } else { path.trim_end_matches('/').to_owned() })
    }

    /// A value from git's configuration, such as `user.name`.
    pub fn config(&self, key: &str) -> Option<String> {
        self.with(|git| git.config_snapshot().string(key).map(|value| value.to_string()))
    }

    pub fn remote_names(&self) -> Vec<String> {
        self.with(|git| git.remote_names().iter().map(ToString::to_string).collect())
    }

    pub fn is_shallow(&self) -> bool {
        self.with(|git| git.is_shallow().unwrap_or(false))
    }

    /// The commit that `HEAD` names, or `None` before the first.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        if self.uses_reftable() {
            return self.rev_parse("HEAD");
        }
        self.with(|git| Ok(git.head()?.id().map(|id| ObjectId(id.detach()))))
            .map_err(|cause: anyhow::Error| cause.context("cannot read HEAD"))
    }

    /// The branch that is checked out, if one is.
    pub fn branch(&self) -> Option<String> {
        if self.uses_reftable() {
            return super::command::printed(&self.ask(&["symbolic-ref", "--quiet", "--short", "HEAD"]).ok()?).ok();
        }
        self.with(|git| Some(git.head_name().ok()??.shorten().to_string()))
    }

    /// The commit that a revision names, if it is in this clone.
    pub fn find_commit(&self, revision: &str) -> Result<Option<ObjectId>> {
        if self.uses_reftable() {
            return self.rev_parse(revision);
        }
        Ok(self
            .with(|git| Some(ObjectId(git.rev_parse_single(revision).ok()?.object().ok()?.peel_to_commit().ok()?.id))))
    }

    pub fn resolve(&self, revision: &str) -> Result<ObjectId> {
        self.find_commit(revision)?.with_context(|| format!("unknown revision `{revision}`{}", self.shallow_hint()))
    }

    pub fn merge_base(&self, one: ObjectId, other: ObjectId) -> Result<ObjectId> {
        match self.with(|git| git.merge_base(one.0, other.0).map(|found| found.map(gix::Id::detach)))? {
            Some(base) => Ok(ObjectId(base)),
            None => bail!("{} and {} have no common ancestor{}", one.short(), other.short(), self.shallow_hint()),
        }
    }

    fn shallow_hint(&self) -> &'static str {
        if self.is_shallow() { "; this clone is shallow, so run `git fetch --unshallow`" } else { "" }
    }

    pub(super) fn uses_reftable(&self) -> bool {
        self.config("extensions.refStorage").is_some_and(|storage| storage == "reftable")
    }

    /// Whether a blob could be read, without reading it.
    pub fn probe(&self, id: ObjectId) -> Result<(), Unreadable> {
        if self.unsaved.get(id).is_some() {
            return Ok(());
        }
        if let Some(contents) = self.uncommitted.read().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return contents.as_ref().map(drop).map_err(Clone::clone);
        }
        match self.with(|git| git.try_find_header(id.0)) {
            Ok(Some(header)) if header.size() > MAX_TEXT_BYTES as u64 => Err(Unreadable::TooLarge),
            Ok(Some(_)) => Ok(()),
            Ok(None) => Err(Unreadable::Missing),
            Err(cause) => Err(Unreadable::Failed(cause.to_string())),
        }
    }

    /// A text blob's bytes.
    pub fn bytes(&self, id: ObjectId) -> Result<Vec<u8>, Unreadable> {
        only_text(self.blob(id)?)
    }

    /// The text of a source file, in which a NUL byte may be part of a string.
    pub fn source(&self, id: ObjectId) -> Result<String, Unreadable> {
        only_source(self.blob(id)?).map(|bytes| decode(&bytes))
    }

    pub(super) fn blob(&self, id: ObjectId) -> Result<Vec<u8>, Unreadable> {
        if let Some(text) = self.unsaved.get(id) {
            return Ok(text.as_bytes().to_vec());
        }
        if let Some(contents) = self.uncommitted.read().unwrap_or_else(PoisonError::into_inner).get(&id) {
            return contents.clone();
        }
        self.probe(id)?;
        let blob = self.with(|git| git.find_blob(id.0).map(|mut blob| blob.take_data()));
        blob.map_err(|cause| Unreadable::Failed(cause.to_string()))
    }

    pub fn text(&self, id: ObjectId) -> Result<String, Unreadable> {
        self.bytes(id).map(|bytes| decode(&bytes))
    }

    pub(super) fn remember(&self, id: ObjectId, contents: Result<Vec<u8>, Unreadable>) {
        self.uncommitted.write().unwrap_or_else(PoisonError::into_inner).insert(id, contents.and_then(only_source));
    }
}

/// Git's own test for a binary file, except that UTF-16 is text. An LFS pointer stands for a binary.
pub fn only_text(bytes: Vec<u8>) -> Result<Vec<u8>, Unreadable> {
    let has_nul = bytes[..bytes.len().min(8000)].contains(&0) && encoding_rs::Encoding::for_bom(&bytes).is_none();
    if has_nul || bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
        Err(Unreadable::Binary)
    } else {
        Ok(bytes)
    }
}

/// Like [`only_text`], but valid UTF-8 is text even with NUL bytes in it.
pub(super) fn only_source(bytes: Vec<u8>) -> Result<Vec<u8>, Unreadable> {
    if bytes[..bytes.len().min(8000)].contains(&0) && str::from_utf8(&bytes).is_ok() {
        Ok(bytes)
    } else {
        only_text(bytes)
    }
}

/// Tells a repository that cannot be opened from a folder that is in none.
fn is_below_git_folder(folder: &Path) -> bool {
    folder.ancestors().any(|ancestor| ancestor.join(".git").exists())
}
