//! Texts that are saved nowhere, as in an editor. Each lives as long as a snapshot has it, so typing takes no more memory.

use std::sync::{Arc, PoisonError, RwLock, Weak};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::repo::ObjectId;
use super::snapshot::{Edits, Kind, Snapshot};

#[derive(Default)]
pub(super) struct Unsaved(RwLock<FxHashMap<ObjectId, Weak<String>>>);

impl Unsaved {
    pub fn get(&self, id: ObjectId) -> Option<Arc<String>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(&id)?.upgrade()
    }

    fn hold(&self, id: ObjectId, text: &str) -> Arc<String> {
        let held = self.get(id).unwrap_or_else(|| Arc::new(text.to_owned()));
        let mut all = self.0.write().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, text| text.strong_count() > 0);
        all.insert(id, Arc::downgrade(&held));
        held
    }
}

impl Snapshot {
    /// A copy in which each path holds a text that is not saved anywhere.
    pub fn with_texts<'a>(&self, texts: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let hash = self.repo.with(gix::Repository::object_hash);
        let (mut edits, mut unsaved) = (Edits::new(), self.unsaved.clone());
        for (path, text) in texts {
            let id = ObjectId(gix::objs::compute_hash(hash, gix::objs::Kind::Blob, text.as_bytes())?);
            unsaved.insert(path.to_owned(), self.repo.unsaved.hold(id, text));
            edits.insert(path.to_owned(), Some((id, Kind::File)));
        }
        let mut copy = self.edited(&edits);
        copy.unsaved = unsaved;
        Ok(copy)
    }

    pub fn is_unsaved(&self, path: &str) -> bool {
        self.unsaved.contains_key(path)
    }
}
