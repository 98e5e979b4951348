//! What was worked out from git's objects, kept between runs under a hash of those objects.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::git::Repo;
use crate::model::parallel;

/// A file keeps this much of what the present run did not use, or as much as it did use if that is more.
const SPARE_BYTES: usize = 1 << 20;

/// New values are written when this is dropped.
pub struct Cache {
    repo: Arc<Repo>,
    name: &'static str,
    /// Each is one file, read when a key first falls in it.
    shards: Vec<OnceLock<Shard>>,
}

struct Shard {
    bytes: Vec<u8>,
    stored: FxHashMap<u64, Range<usize>>,
    /// The keys that this run asked for, each with its value if that is new.
    used: Mutex<FxHashMap<u64, Option<Vec<u8>>>>,
}

impl Cache {
    /// More files suit a cache of which most runs need little.
    pub fn open(repo: &Arc<Repo>, name: &'static str, files: usize) -> Self {
        Self { repo: Arc::clone(repo), name, shards: (0..files).map(|_| OnceLock::new()).collect() }
    }

    /// The stored value, or else that of `make`, which gives `None` where it cannot read its objects.
    pub fn get<V: Serialize + DeserializeOwned>(&self, key: impl Hash, make: impl FnOnce() -> Option<V>) -> Option<V> {
        let key = FxBuildHasher.hash_one(key);
        let number = key as usize % self.shards.len();
        let shard = self.shards[number].get_or_init(|| Shard::of(self.repo.read_cache(&self.file(number))));
        let stored = shard.stored.get(&key).and_then(|at| postcard::from_bytes(&shard.bytes[at.clone()]).ok());
        let is_new = stored.is_none();
        let value = stored.or_else(make)?;
        let encoded = is_new.then(|| postcard::to_allocvec(&value).ok()).flatten();
        shard.used.lock().unwrap_or_else(PoisonError::into_inner).insert(key, encoded);
        Some(value)
    }

    /// The same for many items. Only those that are not stored are worth starting threads for.
    pub fn get_all<T: Sync, K: Hash, V: Serialize + DeserializeOwned + Send>(
        &self,
        items: &[T],
        parallel_from: usize,
        key: impl Fn(&T) -> K + Sync,
        make: impl Fn(&T) -> Option<V> + Sync,
    ) -> Vec<Option<V>> {
        let mut values: Vec<_> = items.iter().map(|item| self.get(key(item), || None)).collect();
        let absent: Vec<_> = (0..items.len()).filter(|&at| values[at].is_none()).collect();
        let made = parallel::map(&absent, parallel_from, |&at| self.get(key(&items[at]), || make(&items[at])));
        absent.into_iter().zip(made).for_each(|(at, value)| values[at] = value);
        values
    }

    fn file(&self, number: usize) -> String {
        format!("{}-{number}", self.name)
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        for (number, shard) in self.shards.iter().enumerate() {
            if let Some(bytes) = shard.get().and_then(Shard::updated) {
                self.repo.write_cache(&self.file(number), &bytes);
            }
        }
    }
}

impl Shard {
    /// An entry is its key, its length and its value.
    fn of(bytes: Option<Vec<u8>>) -> Self {
        let (bytes, mut stored) = (bytes.unwrap_or_default(), FxHashMap::default());
        let mut rest = bytes.as_slice();
        while let Some((key, after)) = rest.split_first_chunk()
            && let Some((length, after)) = after.split_first_chunk()
            && let Some(next) = after.get(u32::from_le_bytes(*length) as usize..)
        {
            stored.insert(u64::from_le_bytes(*key), bytes.len() - after.len()..bytes.len() - next.len());
            rest = next;
        }
        Self { bytes, stored, used: Mutex::default() }
    }

    /// The entries in use, then the others from the latest, if there is anything new.
    fn updated(&self) -> Option<Vec<u8>> {
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        used.values().flatten().next()?;
        let append = |bytes: &mut Vec<u8>, key: u64, value: &[u8]| {
            bytes.extend(key.to_le_bytes());
            bytes.extend((value.len() as u32).to_le_bytes());
            bytes.extend(value);
        };
        let mut bytes = Vec::new();
        for (&key, new) in used.iter() {
            let value = new.as_deref().or_else(|| Some(&self.bytes[self.stored.get(&key)?.clone()]));
            value.into_iter().for_each(|value| append(&mut bytes, key, value));
        }
        let limit = bytes.len() + bytes.len().max(SPARE_BYTES);
        let mut unused: Vec<_> = self.stored.iter().filter(|(key, _)| !used.contains_key(key)).collect();
        unused.sort_unstable_by_key(|(_, at)| at.start);
        for (&key, at) in unused {
            if bytes.len() < limit {
                append(&mut bytes, key, &self.bytes[at.clone()]);
            }
        }
        Some(bytes)
    }
}
