//! Which files have dropped each word. A long history is sampled: a name that lived for a while is in several
//! versions of its file, so reading some of them finds it.

use rustc_hash::FxHashSet;

use super::Timeline;
use crate::evidence::key_lists::KeyLists;
use crate::evidence::uses::Uses;
use crate::git::{ObjectId, Repo};
use crate::model::role::Role;
use crate::text::word::Key;

const CACHE: &str = "dropped-words";
/// About this many versions are read, beside each file's last.
const SAMPLE: usize = 4000;
/// A larger file is generated or is data.
const MAX_FILE_BYTES: usize = 512 << 10;

/// A run of one file's versions, both ends included.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Stretch {
    pub timeline: usize,
    pub from: usize,
    pub to: usize,
}

pub struct Dropped {
    stretches: Vec<Stretch>,
    /// Each key with a stretch that drops it, sorted.
    keys: Vec<(u32, u32)>,
    pub unread: usize,
}

impl Dropped {
    pub(super) fn of(repo: &Repo, timelines: &[Timeline]) -> Self {
        let stretches = stretches(timelines);
        let ends = |stretch: &Stretch| {
            let Timeline { path, versions } = &timelines[stretch.timeline];
            (path.as_str(), versions[stretch.from].blob, versions[stretch.to].blob)
        };
        let sources: Vec<_> = stretches.iter().map(ends).collect();
        let lists = KeyLists::load(repo, CACHE, &sources, |&(path, old, new)| {
            let (old, new) = (source(repo, old)?, source(repo, new)?);
            let (old, new) = (Uses::of(path, &old), Uses::of(path, &new));
            let keys_of =
                |word: &str| [Key::of(word)].into_iter().chain(word.starts_with("--").then(|| key_of_flag(word)));
            let mut keys: Vec<_> = old.dropped_by(&new).flat_map(keys_of).map(Key::short).collect();
            keys.sort_unstable();
            keys.dedup();
            Some(keys)
        });
        let (mut keys, mut unread) = (Vec::new(), 0);
        for position in 0..stretches.len() {
            match lists.get(position) {
                Some(list) => keys.extend(list.map(|key| (key, position as u32))),
                None => unread += 1,
            }
        }
        keys.sort_unstable();
        Self { stretches, keys, unread }
    }

    pub fn stretches(&self, key: Key) -> impl Iterator<Item = Stretch> {
        let key = key.short();
        let rest = &self.keys[self.keys.partition_point(|&(found, _)| found < key)..];
        rest.iter().take_while(move |&&(found, _)| found == key).map(|&(_, stretch)| self.stretches[stretch as usize])
    }

    pub fn total(&self) -> usize {
        self.stretches.len()
    }
}

/// Tells `--name` from every other spelling of it.
pub fn key_of_flag(flag: &str) -> Key {
    Key::of(&format!("flag {flag}"))
}

/// `None` for a blob that this clone lacks, which a later fetch may bring.
fn source(repo: &Repo, blob: Option<ObjectId>) -> Option<String> {
    match blob.map(|blob| repo.text(blob)) {
        Some(Ok(source)) if source.len() <= MAX_FILE_BYTES => Some(source),
        Some(Err(crate::git::Unreadable::Missing)) => None,
        _ => Some(String::new()),
    }
}

fn stretches(timelines: &[Timeline]) -> Vec<Stretch> {
    let product = || timelines.iter().enumerate().filter(|(_, timeline)| Role::of(&timeline.path) == Role::Product);
    let total: usize = product().map(|(_, timeline)| timeline.versions.len() - 1).sum();
    // Picking by id keeps the sample, and so the cache, as the history grows.
    let mask = (total.div_ceil(SAMPLE).next_power_of_two() - 1) as u8;
    let arrivals: FxHashSet<_> =
        product().map(|(_, timeline)| (timeline.versions[0].order, timeline.versions[0].blob)).collect();
    let mut stretches = Vec::new();
    for (timeline, Timeline { versions, .. }) in product() {
        let is_picked = |&at: &usize| {
            let is_last = versions.get(at + 1).is_none_or(|next| next.blob.is_none());
            is_last || versions[at].blob.is_none_or(|blob| blob.as_bytes()[0] & mask == 0)
        };
        let picked: Vec<_> = (0..versions.len()).filter(is_picked).collect();
        for pair in picked.windows(2) {
            let (from, to) = (&versions[pair[0]], &versions[pair[1]]);
            let is_moved = to.blob.is_none() && arrivals.contains(&(to.order, from.blob));
            if from.blob.is_some() && !is_moved {
                stretches.push(Stretch { timeline, from: pair[0], to: pair[1] });
            }
        }
    }
    stretches
}
