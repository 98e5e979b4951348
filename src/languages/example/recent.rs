//! The examples of a doc as it was a keystroke ago, so that only those which the edit affects are parsed again.

use rustc_hash::FxHashMap;

use super::{Bindings, Example};
use crate::languages::Language;

/// By language and source.
type Readings = FxHashMap<(&'static str, String), Reading>;

#[derive(Default)]
pub struct RecentExamples {
    before: Readings,
    now: Readings,
}

struct Reading {
    bindings_before: Bindings,
    example: Example,
    bindings_after: Bindings,
}

impl RecentExamples {
    /// Starts on the next version, and forgets what the last one no longer had.
    pub fn turn(&mut self) {
        self.before = std::mem::take(&mut self.now);
    }

    /// The same as [`Language::example`].
    pub fn read(&mut self, language: &'static Language, source: &str, bindings: &mut Bindings) -> Example {
        let key = (language.name, source.to_owned());
        let known = self.before.remove(&key).filter(|known| known.bindings_before == *bindings);
        let reading = known.unwrap_or_else(|| {
            let mut bindings_after = bindings.clone();
            Reading {
                example: language.example(source, &mut bindings_after),
                bindings_before: bindings.clone(),
                bindings_after,
            }
        });
        bindings.clone_from(&reading.bindings_after);
        self.now.entry(key).insert_entry(reading).get().example.clone()
    }
}
