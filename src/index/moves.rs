//! Where a change took a file or a folder.

use rustc_hash::FxHashMap;

use super::Earlier;
use crate::git::{FileChange, Version};
use crate::languages::is_code;
use crate::text::path::{extension, file_name, is_within, parent, stem};

/// A file of so few signs and nothing else, such as `{}`, is as good as empty.
const BLANK_LENGTH: usize = 16;

impl Earlier {
    /// Where a file went, or where most of a folder did.
    pub fn moved(&self, path: &str) -> Option<String> {
        let find = || {
            let files: Vec<_> = self.index.file(path).into_iter().chain(self.index.under(path)).collect();
            let mut votes = FxHashMap::<String, usize>::default();
            for file in &files {
                let place = self
                    .moved_file(file.path)
                    .and_then(|now| Some(now.strip_suffix(&file.path[path.len()..])?.to_owned()));
                place
                    .into_iter()
                    .filter(|place| !place.is_empty())
                    .for_each(|place| *votes.entry(place).or_default() += 1);
            }
            votes.into_iter().find(|&(_, count)| 2 * count > files.len()).map(|(place, _)| place)
        };
        Option::clone(&self.moves.get(path.to_owned(), find))
    }

    /// Whether what was at `path` went to `now` and nowhere else: it was not split, and not copied twice.
    pub fn went_only_to(&self, path: &str, now: &str) -> bool {
        if self.index.file(path).is_none() {
            return self.index.under(path).filter_map(|file| self.moved_file(file.path)).all(|it| is_within(&it, now));
        }
        let Some(FileChange { old: Some(old), new }) = self.changes.get(path) else { return true };
        // What marks a folder is the same in every one, so only the other files can tell where it went.
        if (stem(path) == "__init__" || file_name(path).starts_with('.')) && self.is_blank(old) {
            let went_along = |other: &str| self.moved_file(other).is_some_and(|it| is_within(&it, parent(now)));
            return self.index.under(parent(path)).any(|other| other.path != path && went_along(other.path));
        }
        let is_copy = |id| id == old.id || new.as_ref().is_some_and(|new| new.id == id);
        // Of two copies, the one that keeps the name is the file.
        let keeps_name = |other: &str| file_name(other) == file_name(path);
        let is_rival = |other: &str| other != now && other != path && (keeps_name(other) || !keeps_name(now));
        match self.moment {
            // Which of the files came with that commit is not known.
            Some(_) => !self.index.under("").any(|other| is_copy(other.id) && is_rival(other.path)),
            None => {
                let is_split = new.as_ref().is_some_and(|new| self.was_split(old, new));
                !is_split && !self.added().any(|other| is_copy(other.id) && is_rival(&other.path))
            }
        }
    }

    /// Whether a new file has a declaration that the old one lost on its way.
    fn was_split(&self, old: &Version, new: &Version) -> bool {
        if old.id == new.id || !is_code(&old.path) {
            return false;
        }
        let [before, after] = [old, new].map(|version| self.index.facts(version.file()));
        let lost = before.all().iter().filter(|it| it.kind.is_item() && it.owner.is_none() && !after.has(it));
        let lost: Vec<_> = lost.collect();
        let peers = self.added().filter(|it| !lost.is_empty() && extension(&it.path) == extension(&old.path));
        peers.map(|peer| self.index.facts(peer.file())).any(|peer| lost.iter().any(|it| peer.has(it)))
    }

    fn added(&self) -> impl Iterator<Item = &Version> {
        self.arrivals.values().filter(|it| it.old.is_none()).flat_map(|it| &it.new)
    }

    fn is_blank(&self, file: &Version) -> bool {
        let says_nothing = |bytes: &[u8]| {
            bytes.len() <= BLANK_LENGTH && bytes.iter().all(|it| it.is_ascii_punctuation() || it.is_ascii_whitespace())
        };
        self.index.sources.repo.bytes(file.id).is_ok_and(|bytes| says_nothing(&bytes))
    }

    fn moved_file(&self, path: &str) -> Option<String> {
        let change = self.changes.get(path).filter(|change| change.vacated().is_some())?;
        let now = match &self.moment {
            Some((history, moment)) => history.moved(path, *moment)?,
            None => change.new.as_ref()?.path.clone(),
        };
        // Git pairs any two empty files.
        (file_name(&now) == file_name(path) || !self.is_blank(change.old.as_ref()?)).then_some(now)
    }
}
