//! Which commit in history took a claim's target away, and whether the doc already made the claim then.

use std::sync::{Arc, OnceLock};

use super::reading::Reading;
use super::removal::{Removed, removed};
use super::{Past, Workspace};
use crate::checks::{Context, Resolution};
use crate::git::FileChange;
use crate::index::{Earlier, Fact, History, Memo, Moment};
use crate::text::path::{ancestors, file_name, parent};

/// A commit, and those of its edits that took a fact away.
type Loss = (Moment, Vec<FileChange>);

/// What an audit has learnt of history so far.
#[derive(Default)]
pub struct Removals {
    pub history: OnceLock<Arc<History>>,
    /// The commits that took each fact away.
    losses: Memo<(u32, String), Vec<Loss>>,
    /// The index before one commit's edits to some files. One edit often takes many names away.
    indexes: Memo<(Moment, Vec<String>), Earlier>,
}

impl Workspace {
    /// The latest commit that took away what a claim meant, the surest fit first.
    pub(super) fn removed_in_history(&self, context: &Context, now: &Resolution) -> Option<Removed> {
        let (history, Past::History(removals)) = (self.history()?, &self.past) else { return None };
        let Removals { losses, indexes, .. } = &**removals;
        let mut namesake = None;
        for fact in context.claim.reference.subjects() {
            let (Fact::Name(name) | Fact::Task(name) | Fact::File(name)) = fact else { continue };
            for (moment, changes) in losses.get((fact.key(), name.to_owned()), || history.losses(fact)).iter() {
                let paths = changes.iter().map(|change| change.path().to_owned()).collect();
                let undo = || Earlier::of(&self.index, changes, Some((Arc::clone(history), *moment)));
                let earlier = indexes.get((*moment, paths), undo);
                match removed(context, now, &earlier, context.path).filter(|it| !was_subpackage(context, history, it)) {
                    Some(removed) if removed.is_namesake => namesake = namesake.or(Some(removed)),
                    Some(removed) => return Some(removed),
                    None => {}
                }
            }
        }
        namesake
    }

    /// Whether the doc already made this claim when the thing went. If it did not, it may mean something else.
    pub(super) fn was_cited(&self, reading: &Reading, context: &Context, removed: &Removed) -> bool {
        let Some((history, moment)) = self.history().zip(removed.moment) else { return false };
        let name = file_name(context.text().trim_end_matches('/')).trim_end_matches("()");
        let text = reading.old_texts.get(moment, || history.text_before(context.path, moment));
        text.as_deref().is_some_and(|text| text.contains(name))
    }
}

/// Only some of a commit's files are put back, so a Python package that lay inside another may seem to stand alone.
fn was_subpackage(context: &Context, history: &History, removed: &Removed) -> bool {
    let top = context.text().split('.').next().filter(|_| context.claim.kind == "module");
    let package = ancestors(&removed.target.path).find(|&folder| Some(file_name(folder)) == top);
    package.zip(removed.moment).is_some_and(|(package, moment)| {
        history.text_before(&format!("{}/__init__.py", parent(package)), moment).is_some()
    })
}
