//! Every word of some files, packed so that a run decodes only those that it asks for.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Spelling;
use crate::text::word::Key;

pub struct Table {
    contents: Contents,
    bytes: Vec<u8>,
    /// Where the spellings start in the bytes.
    start: usize,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    /// A hash of each file's path and blob, by the position that the spellings give it.
    files: Vec<u64>,
    /// Sorted, each with the offset of its spellings.
    keys: Vec<(Key, u32)>,
}

impl Table {
    pub fn of(files: Vec<u64>, words: FxHashMap<Key, Vec<Spelling>>) -> Self {
        let (mut keys, mut bytes) = (Vec::with_capacity(words.len()), Vec::new());
        for (key, spellings) in words {
            keys.push((key, bytes.len() as u32));
            bytes = postcard::to_extend(&spellings, bytes).unwrap_or_default();
        }
        keys.sort_unstable();
        Self { contents: Contents { files, keys }, bytes, start: 0 }
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let (contents, rest) = postcard::take_from_bytes(&bytes).ok()?;
        Some(Self { contents, start: bytes.len() - rest.len(), bytes })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_allocvec(&self.contents).unwrap_or_default();
        bytes.extend(&self.bytes[self.start..]);
        bytes
    }

    pub fn files(&self) -> &[u64] {
        &self.contents.files
    }

    pub fn get(&self, key: Key) -> Vec<Spelling> {
        let keys = &self.contents.keys;
        let offset = keys.binary_search_by_key(&key, |&(key, _)| key).ok().map(|at| self.start + keys[at].1 as usize);
        offset.and_then(|offset| postcard::from_bytes(self.bytes.get(offset..)?).ok()).unwrap_or_default()
    }
}
