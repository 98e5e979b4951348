//! What each commit of the first-parent line did to its files.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::git::{ObjectId, Repo};
use crate::model::parallel;

const CACHE: &str = "history";
pub const MAX_COMMITS: usize = 30_000;

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub commit: ObjectId,
    parent: Option<ObjectId>,
    /// Each path that changed, and its blob afterwards.
    pub edits: Vec<(String, Option<ObjectId>)>,
}

pub struct Log {
    /// Oldest first. The first lists every file.
    pub entries: Vec<Entry>,
    /// Whether it starts at the project's first commit.
    pub is_whole: bool,
}

impl Log {
    pub fn up_to(repo: &Repo, head: Option<ObjectId>) -> Self {
        let stored: Vec<Entry> =
            repo.read_cache(CACHE).and_then(|bytes| postcard::from_bytes(&bytes).ok()).unwrap_or_default();
        let mut stored: FxHashMap<_, _> = stored.into_iter().map(|entry| (entry.commit, entry)).collect();
        let mut line = Vec::new();
        let mut next = head;
        while let Some(commit) = next.filter(|_| line.len() < MAX_COMMITS) {
            let parent = stored.get(&commit).map(|entry| Ok(entry.parent));
            let Ok(parent) = parent.unwrap_or_else(|| repo.commit(commit).map(|read| read.parents.first().copied()))
            else {
                break;
            };
            line.push((commit, parent));
            next = parent;
        }
        // The oldest commit of a cut line is read against nothing, and so differs from its entry in a whole one.
        line.last_mut().into_iter().for_each(|(_, parent)| *parent = None);
        let known: Vec<_> =
            line.iter().map(|(commit, parent)| stored.remove(commit).filter(|entry| entry.parent == *parent)).collect();
        let is_stored = known.iter().rev().skip(1).all(Option::is_some);
        let unknown: Vec<_> = line.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(&it, _)| it).collect();
        let mut fresh = parallel::map(&unknown, 2, |&(commit, parent)| read(repo, commit, parent)).into_iter();
        let entries: Vec<_> = known.into_iter().map(|known| known.or_else(|| fresh.next()?)).collect();
        let is_whole = next.is_none() && entries.iter().all(Option::is_some);
        let entries: Vec<_> = entries.into_iter().rev().flatten().collect();
        if !is_stored {
            let kept: Vec<_> = entries.iter().filter(|entry| entry.parent.is_some()).collect();
            postcard::to_allocvec(&kept).iter().for_each(|bytes| repo.write_cache(CACHE, bytes));
        }
        Self { entries, is_whole }
    }
}

fn read(repo: &Repo, commit: ObjectId, parent: Option<ObjectId>) -> Option<Entry> {
    let tree = |commit| repo.commit(commit).map(|read| read.tree);
    let edits = repo.edits(parent.map(tree).transpose().ok()?, Some(tree(commit).ok()?)).ok()?;
    Some(Entry { commit, parent, edits: edits.into_iter().map(|edit| (edit.path, edit.new)).collect() })
}
