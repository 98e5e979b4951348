//! What came before the snapshot under test: the base of a change, or the whole history.

use std::sync::LazyLock;

use super::case::Case;
use super::impact::Side;
use super::verdict::{Certainty, Fault};
use crate::evidence::{History, Removal, Removals};
use crate::git::{FileChange, ObjectId};
use crate::model::rule::Rule;
use crate::text::path::file_name;

/// A file that has been moved more often than this is not followed further.
const MAX_MOVES: usize = 8;

/// A stale name in a guide seldom goes unnoticed for longer.
const DAYS_TO_NOTICE: i64 = 365;

#[derive(Clone, Copy)]
pub enum Past<'a> {
    Change(&'a Side),
    History(&'a History),
    Unknown,
}

/// When something went.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Moment {
    commit: Option<ObjectId>,
    order: usize,
}

impl From<&Removal> for Moment {
    fn from(removal: &Removal) -> Self {
        Self { commit: removal.commit, order: removal.order }
    }
}

impl<'a> Past<'a> {
    pub fn removals(self) -> &'a Removals {
        static NONE: LazyLock<Removals> = LazyLock::new(Removals::default);
        match self {
            Self::Change(side) => &side.removals,
            Self::History(history) => &history.removals,
            Self::Unknown => &NONE,
        }
    }

    /// The edits that took a word out of a file, latest first.
    pub fn drops(self, word: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<(FileChange, Moment)> {
        match self {
            Self::Change(side) => side
                .drops(word)
                .filter(|file| is_wanted(file.path()))
                .map(|file| (file.clone(), Moment::default()))
                .collect(),
            Self::History(history) => history
                .drops(word, is_wanted)
                .into_iter()
                .map(|(file, commit, order)| (file, Moment { commit, order }))
                .collect(),
            Self::Unknown => Vec::new(),
        }
    }

    /// Where a removed file is now, or the folder to which most of a removed folder went.
    pub fn successor(self, path: &str) -> Option<String> {
        let removed = self.removals().at(path);
        let last = removed.iter().map(|file| file.order).max()?;
        let files: Vec<_> = removed.iter().filter(|file| file.order == last).take(32).collect();
        let moved = |file: &&Removal| Some(self.followed(file)?.strip_suffix(&file.path[path.len()..])?.to_owned());
        let places: Vec<String> = files.iter().filter_map(moved).filter(|place| !place.is_empty()).collect();
        places.iter().find(|place| 2 * places.iter().filter(|other| other == place).count() > files.len()).cloned()
    }

    fn followed(self, file: &Removal) -> Option<String> {
        match self {
            Self::Change(side) => side.moved(&file.path).map(str::to_owned),
            Self::History(history) => {
                let mut file = file;
                for _ in 0..MAX_MOVES {
                    let path = history.renamed(&file.path, file.order)?;
                    match history.removals.at(&path) {
                        [again] if again.path == path => file = again,
                        _ => return Some(path),
                    }
                }
                None
            }
            Self::Unknown => None,
        }
    }
}

impl Case<'_> {
    /// Whether the doc already made this claim when the thing went. If it did not, it may mean something else.
    pub fn was_cited(&self, moment: Moment) -> bool {
        let Past::History(history) = self.past else { return true };
        let mut path = self.reading.path.to_owned();
        for _ in 0..MAX_MOVES {
            let Some((blob, since)) = history.blob_before(&path, moment.order) else { break };
            if since <= moment.order {
                let body = self.evidence.snapshot.repo.text(blob).unwrap_or_default();
                return body.contains(file_name(self.text().trim_end_matches('/')).trim_end_matches("()"));
            }
            let Some(earlier) = history.renamed_from(&path, since) else { break };
            path = earlier;
        }
        false
    }

    /// Whether the claim has stood for so long since that it is likelier true in some way that the source hides:
    /// the program builds the name as it runs, or a dependency has taken it over.
    pub fn has_outlived(&self, moment: Moment) -> bool {
        let Past::History(history) = self.past else { return false };
        moment.commit.and_then(|commit| history.days_since(commit)).is_some_and(|days| days > DAYS_TO_NOTICE)
    }

    /// The fault of citing something that went at `moment`. `renamed` is the whole reference as it should be now.
    pub fn loss(&self, rule: &'static Rule, certainty: Certainty, moment: Moment, renamed: Option<String>) -> Fault {
        let verb = if renamed.is_some() { "rename" } else { "remove" };
        let message = match (self.past, moment.commit) {
            (_, Some(commit)) => format!("commit {} {verb}d it", commit.short()),
            (Past::History(_), None) => format!("an uncommitted change {verb}s it"),
            _ => format!("this change {verb}s it"),
        };
        Fault {
            is_loss: true,
            is_fixable: renamed.is_some(),
            ..Fault::new(rule, certainty, message).suggesting(renamed)
        }
    }
}
