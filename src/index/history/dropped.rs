//! Which files have dropped each word. A long history is sampled: a name that lived for a while is in several
//! versions of its file, so reading some of them finds it.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Timeline;
use crate::git::{ObjectId, Repo, Unreadable};
use crate::index::classify::{Area, Content};
use crate::index::{Cache, Fact};
use crate::languages::lexer::{self, Context};
use crate::languages::{Family, Language};
use crate::model::parallel;

/// About this many versions are read, beside each file's last.
const SAMPLE: usize = 4000;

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
    /// How many stretches have an end that cannot be read.
    pub unread: usize,
    /// One version in this many is read.
    pub interval: usize,
}

impl Dropped {
    pub(super) fn of(repo: &Arc<Repo>, timelines: &[Timeline]) -> Self {
        let language = |timeline: &Timeline| {
            let area = Area::of(&timeline.path);
            Content::of(&timeline.path)
                .language()
                .filter(|language| area.is_own() || language.family == Family::Tasks && area != Area::Fixtures)
        };
        let sources: Vec<_> =
            timelines.iter().enumerate().filter(|(_, timeline)| language(timeline).is_some()).collect();
        let total: usize = sources.iter().map(|(_, timeline)| timeline.versions.len() - 1).sum();
        let interval = total.div_ceil(SAMPLE).next_power_of_two().min(256);
        let stretches = stretches(&sources, interval);
        let cache = Cache::open(repo, "dropped-words", 1);
        let lists = parallel::map(&stretches, 16, |stretch| {
            let timeline = &timelines[stretch.timeline];
            let (language, [old, new]) =
                (language(timeline)?, [stretch.from, stretch.to].map(|at| timeline.versions[at].blob));
            cache.get((language.name, old, new), || Some(dropped(&source(repo, old)?, &source(repo, new)?, language)))
        });
        let unread = lists.iter().filter(|list| list.is_none()).count();
        let numbered = lists
            .into_iter()
            .zip(0..)
            .flat_map(|(list, stretch)| list.into_iter().flatten().map(move |key| (key, stretch)));
        let mut keys: Vec<_> = numbered.collect();
        keys.sort_unstable();
        Self { stretches, keys, unread, interval }
    }

    pub fn stretches(&self, name: &str) -> impl Iterator<Item = Stretch> {
        let key = Fact::Name(name).key();
        let rest = &self.keys[self.keys.partition_point(|&(found, _)| found < key)..];
        rest.iter().take_while(move |&&(found, _)| found == key).map(|&(_, stretch)| self.stretches[stretch as usize])
    }
}

fn source(repo: &Repo, blob: Option<ObjectId>) -> Option<String> {
    match blob.map(|blob| repo.source(blob)) {
        Some(Ok(source)) => Some(source),
        None | Some(Err(Unreadable::Binary)) => Some(String::new()),
        Some(Err(_)) => None,
    }
}

/// The keys of the words that `old` has in its code or in its strings, and `new` no longer has there.
fn dropped(old: &str, new: &str, language: &Language) -> Vec<u32> {
    let mut words = FxHashMap::with_capacity_and_hasher(old.len() / 40, FxBuildHasher);
    let place = |word: &lexer::Word| FxBuildHasher.hash_one((word.text, word.context));
    lexer::words(old, language.syntax, |word| {
        if word.context != Context::Comment && !word.text.as_bytes()[0].is_ascii_digit() {
            words.insert(place(&word), word.text);
        }
    });
    lexer::words(new, language.syntax, |word| _ = words.remove(&place(&word)));
    let mut keys: Vec<_> = words.into_values().map(|word| Fact::Name(word).key()).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

fn stretches(sources: &[(usize, &Timeline)], interval: usize) -> Vec<Stretch> {
    let arrivals: FxHashSet<_> =
        sources.iter().map(|(_, timeline)| (timeline.versions[0].order, timeline.versions[0].blob)).collect();
    let mut stretches = Vec::new();
    for &(timeline, Timeline { versions, .. }) in sources {
        // Picking by id keeps the sample, and so the cache, as the history grows.
        let is_picked = |&at: &usize| {
            let is_last = versions.get(at + 1).is_none_or(|next| next.blob.is_none());
            is_last || versions[at].blob.is_none_or(|blob| usize::from(blob.as_bytes()[0]) % interval == 0)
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
