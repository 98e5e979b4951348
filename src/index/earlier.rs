//! An index as it was before one change, and what that change did with the things in it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::disturbed::disturbed;
use super::fact::Fact;
use super::renames::{Rename, Turnover, swapped_uses};
use super::sections::Sections;
use super::{Declared, History, Index, Memo, Moment, Use};
use crate::git::{Change, FileChange, TextDiff, Version};
use crate::languages::{Declaration, Kind, Language};

pub struct Earlier {
    pub index: Index,
    /// By their old paths.
    pub(super) changes: FxHashMap<String, FileChange>,
    /// By their new paths.
    pub(super) arrivals: FxHashMap<String, FileChange>,
    /// Whether each line is known to be where it was, as after `--fix`.
    pub(super) keeps_lines: bool,
    pub(super) sections: Memo<String, Sections>,
    /// Where the change lies in history, unless it is the one under test.
    pub moment: Option<(Arc<History>, Moment)>,
    diffs: Memo<String, Option<TextDiff>>,
    turnover: Memo<String, Turnover>,
    renames: Memo<(String, usize, String), Option<Rename>>,
    pub(super) moves: Memo<String, Option<String>>,
    disturbed: Memo<String, Vec<u32>>,
}

impl Earlier {
    pub fn of(now: &Index, changes: &[FileChange], moment: Option<(Arc<History>, Moment)>) -> Self {
        let by_old_path = changes.iter().filter_map(|change| Some((change.old.as_ref()?.path.clone(), change.clone())));
        let arrivals =
            changes.iter().filter_map(|change| Some((change.new.as_ref()?.path.clone(), change.clone()))).collect();
        let (sections, diffs, turnover, renames, moves, disturbed) = Default::default();
        Self {
            index: now.before(changes),
            changes: by_old_path.collect(),
            arrivals,
            keeps_lines: false,
            sections,
            moment,
            diffs,
            turnover,
            renames,
            moves,
            disturbed,
        }
    }

    /// Before the change under test.
    pub fn of_change(now: &Index, change: &Change) -> Self {
        Self { keeps_lines: change.keeps_lines, ..Self::of(now, &change.files, None) }
    }

    /// Whether the change took the file at `path` away altogether.
    pub fn is_deleted(&self, path: &str) -> bool {
        self.changes.get(path).is_some_and(|change| change.new.is_none()) && self.moved(path).is_none()
    }

    /// Whether the change left a declaration in its file.
    pub fn keeps(&self, declared: &Declared) -> bool {
        let change = self.changes.get(&declared.path);
        change.is_none_or(|change| change.new.as_ref().is_some_and(|new| self.index.facts(new.file()).has(declared)))
    }

    /// Whether a declaration stands as it did, and only a fault elsewhere in its file hides it from the grammar.
    /// The hook's filter goes by the same words, so the two agree on a file that does not compile.
    pub fn hides(&self, declared: &Declared) -> bool {
        let change = self.changes.get(&declared.path).filter(|change| change.vacated().is_none());
        let change = change.filter(|_| !matches!(declared.kind, Kind::Task | Kind::Feature));
        let diff = change.filter(|_| self.moment.is_none() && !self.keeps(declared)).map(|change| self.diff(change));
        diff.as_deref().and_then(Option::as_ref).zip(Language::of_path(&declared.path)).is_some_and(
            |(diff, language)| {
                let disturbed =
                    self.disturbed.get(declared.path.clone(), || disturbed(&diff.old.body, &diff.new.body, language));
                disturbed.binary_search(&Fact::Name(&declared.name).key()).is_err()
            },
        )
    }

    /// The name that a declaration got.
    pub fn renamed(&self, declared: &Declared) -> Option<Rename> {
        let change = self.changes.get(&declared.path)?;
        let (new, diff) = (change.new.as_ref()?, self.diff(change));
        let diff = (*diff).as_ref()?;
        let read = || Turnover::of(&declared.facts, &self.index.facts(new.file()), diff);
        let uses_follow = |new: &str| {
            let users = self.index.uses(&declared.name).into_iter().filter(Use::is_in_code);
            let mut uses = users.filter_map(|it| self.changes.get(it.file.path)).flat_map(|user| {
                let own_line = (user.path() == change.path()).then_some(declared.line as usize);
                self.diff(user)
                    .iter()
                    .flat_map(|it| swapped_uses(it, &declared.name, new, own_line))
                    .collect::<Vec<_>>()
            });
            uses.next().map(|first| first || uses.any(|is_swapped| is_swapped))
        };
        let find = || self.turnover.get(declared.path.clone(), read).rename_of(declared, diff, uses_follow);
        Option::clone(&self.renames.get((declared.path.clone(), declared.at, declared.name.clone()), find))
    }

    /// The same, where that is certain.
    pub fn new_name(&self, declared: &Declared) -> Option<String> {
        self.renamed(declared).filter(|it| it.certainty.is_sure()).map(|it| it.name)
    }

    /// The type or the function that a declaration is part of, if the change took that away.
    pub fn lost_owner(&self, declared: &Declared) -> Option<Declared> {
        let owner = declared.owner.as_ref()?;
        let namesakes = self.index.declarations_in(self.index.file(&declared.path)?, owner).into_iter();
        let mut owners = namesakes.filter(|it| it.name == *owner && it.kind.is_item() && it.kind != Kind::Constructor);
        owners.next().filter(|owner| !self.keeps(owner))
    }

    /// Whether a declaration stands as it did, in a type or a function that has a new name.
    pub fn keeps_under_new_owner(&self, declared: &Declared) -> bool {
        let owner = self.lost_owner(declared).and_then(|owner| self.new_name(&owner));
        let file = self.changes.get(&declared.path).and_then(|change| change.new.as_ref());
        owner.zip(file).is_some_and(|(owner, file)| {
            self.index.facts(file.file()).has(&Declaration { owner: Some(owner), ..Declaration::clone(declared) })
        })
    }

    /// Whether the change writes a line that holds `word` into the file now at `path`, and does not just move one.
    pub fn adds(&self, path: &str, word: &str) -> bool {
        let diff = self.arrivals.get(path).map(|change| self.diff(change));
        let diff = diff.as_deref().and_then(Option::as_ref);
        diff.is_some_and(|diff| {
            let removed = diff.removed_texts().map(str::trim);
            let removed: FxHashSet<_> = removed.filter(|line| line.contains(word)).collect();
            let mut added = diff.added_texts().map(str::trim);
            added.any(|line| line.contains(word) && !removed.contains(line))
        })
    }

    fn diff(&self, change: &FileChange) -> Arc<Option<TextDiff>> {
        let text = |side: &Option<Version>| {
            side.as_ref().map_or(Some(String::new()), |side| self.index.sources.text(side.file()))
        };
        self.diffs.get(change.path().to_owned(), || Some(TextDiff::new(text(&change.old)?, text(&change.new)?)))
    }
}
