//! Verdicts that were already paid for.

use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::runtime::digest;

/// The version is in the folder's name, so a later format leaves these entries unread.
const FOLDER: &str = "verdicts-1";

/// Without a folder, as outside a repository, it keeps nothing.
pub struct Cache(Option<PathBuf>);

/// The place of one verdict.
pub struct Entry(Option<PathBuf>);

impl Cache {
    pub fn new(caches: Option<PathBuf>) -> Self {
        Self(caches.map(|folder| folder.join(FOLDER)))
    }

    /// `key` is everything that the verdict depends on: the judge, the prompt and the content.
    pub fn entry(&self, key: &[&str]) -> Entry {
        Entry(self.0.as_ref().map(|folder| folder.join(digest(key))))
    }
}

impl Entry {
    /// A damaged entry is a miss.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.0.as_ref()?).ok()?).ok()
    }

    /// A cache that cannot be written only makes the next run ask again.
    pub fn write(&self, verdict: &impl Serialize) {
        let write = || {
            let (path, folder) = self.0.as_ref().and_then(|path| Some((path, path.parent()?)))?;
            std::fs::create_dir_all(folder).ok()?;
            let mut file = tempfile::NamedTempFile::new_in(folder).ok()?;
            file.write_all(&serde_json::to_vec(verdict).ok()?).ok()?;
            file.persist(path).ok()
        };
        write();
    }
}
