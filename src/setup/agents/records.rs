//! Where the hooks keep what they know of conversations. All of it is safe to delete.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::cards::Agent;
use crate::git::Repo;
use crate::model::settings::cards::name_of;
use crate::runtime::digest;

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 60 * 60);

/// The folder for one conversation's records. It may not exist yet.
pub(super) fn folder<'a>(repo: &Repo, key: impl IntoIterator<Item = &'a str>) -> PathBuf {
    repo.cache_dir().join("conversations-v1").join(file_name(key))
}

/// Makes a conversation's folder, and on that occasion drops the old ones.
pub(super) fn create(folder: &Path) {
    if folder.exists() {
        return;
    }
    for other in folder.parent().into_iter().flat_map(fs::read_dir).flatten().flatten() {
        if age(&other.path()).is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_dir_all(other.path());
        }
    }
    let _ = fs::create_dir_all(folder);
}

pub(super) fn file_name<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    digest(parts)[..32].to_owned()
}

pub fn note_call(repo: &Repo, agent: Agent) {
    let _ = fs::create_dir_all(repo.cache_dir()).and_then(|()| fs::write(last_call(repo, agent), "\n"));
}

/// How long ago the agent last ran a hook in this clone.
pub fn since_last_call(repo: &Repo, agent: Agent) -> Option<Duration> {
    age(&last_call(repo, agent))
}

fn last_call(repo: &Repo, agent: Agent) -> PathBuf {
    repo.cache_dir().join(format!("last-call-{}", name_of(agent)))
}

fn age(path: &Path) -> Option<Duration> {
    Some(path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
}
