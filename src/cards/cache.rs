//! Cards that were parsed before, so that a commit pays only for those near its files.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::card::Card;
use crate::git::{ObjectId, Repo};
use crate::model::settings::cards::Sensitivity;

const NAME: &str = "cards";
/// Writing costs as much as the cache is large, so it waits until one file in this many is missing from it.
const MISSES_TOLERATED: usize = 256;

/// What one blob says at one path. Reading a record allocates nothing.
#[derive(Serialize, Deserialize)]
pub struct Record<'a> {
    path: &'a str,
    blob: &'a [u8],
    /// [`Card::reach`], with a line break after each path.
    reach: &'a str,
    /// The same for the files that it watches.
    watched: &'a str,
    pub sensitivity: Sensitivity,
    /// An encoded `Option<Card>`.
    card: &'a [u8],
}

impl Record<'_> {
    pub fn reach(&self) -> impl Iterator<Item = &str> {
        self.reach.split_terminator('\n')
    }

    pub fn watched(&self) -> impl Iterator<Item = &str> {
        self.watched.split_terminator('\n')
    }

    /// The inner `None` is a file that holds no guidance.
    pub fn card(&self) -> Option<Option<Card>> {
        postcard::from_bytes(self.card).ok()
    }
}

#[derive(Default)]
pub struct Cache<'a>(FxHashMap<&'a str, Record<'a>>);

impl<'a> Cache<'a> {
    pub fn read(repo: &Repo) -> Vec<u8> {
        repo.read_cache(NAME).unwrap_or_default()
    }

    pub fn decode(bytes: &'a [u8]) -> Self {
        let records: Vec<Record> = postcard::from_bytes(bytes).unwrap_or_default();
        Self(records.into_iter().map(|record| (record.path, record)).collect())
    }

    pub fn get(&self, path: &str, blob: ObjectId) -> Option<&Record<'a>> {
        self.0.get(path).filter(|record| record.blob == blob.as_bytes())
    }
}

/// Replaces the cache with the records that are still `used` and the files that were parsed `afresh`.
pub fn renew<'a>(
    repo: &Repo,
    used: &[&Record],
    afresh: impl IntoIterator<Item = (&'a str, ObjectId, Option<&'a Card>)>,
) {
    let afresh: Vec<_> = afresh.into_iter().collect();
    if afresh.len() <= used.len() / MISSES_TOLERATED {
        return;
    }
    let encode = |(path, blob, card): (&'a str, ObjectId, Option<&Card>)| {
        let watched = card.iter().flat_map(|card| card.watches()).map(|(_, watch)| watch.path.clone()).collect();
        let lists = [card.map(Card::reach).unwrap_or_default(), watched].map(listed);
        Some((
            path,
            blob,
            lists,
            card.map(|card| card.sensitivity).unwrap_or_default(),
            postcard::to_allocvec(&card).ok()?,
        ))
    };
    let encoded: Vec<_> = afresh.into_iter().filter_map(encode).collect();
    let records: Vec<_> = encoded
        .iter()
        .map(|(path, blob, [reach, watched], level, card)| Record {
            path,
            blob: blob.as_bytes(),
            reach,
            watched,
            sensitivity: *level,
            card,
        })
        .collect();
    let all: Vec<&Record> = used.iter().copied().chain(&records).collect();
    if let Ok(bytes) = postcard::to_allocvec(&all) {
        repo.write_cache(NAME, &bytes);
    }
}

/// A name that holds a line break cannot be listed, and the root stands for it.
fn listed(paths: Vec<String>) -> String {
    paths.iter().flat_map(|path| [if path.contains('\n') { "" } else { path }, "\n"]).collect()
}
