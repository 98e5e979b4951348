//! Whether a change takes a name out of the project's API.

use std::cell::LazyCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::super::diff::Diff;
use super::super::rules::API_CHANGED;
use super::super::standing::Standing;
use crate::index::Index;
use crate::index::classify::Area;
use crate::languages::{self, Declaration, Kind};
use crate::text::quoted;

/// A signature or a behaviour may change as well, so this never holds.
pub fn judge(names_it: bool, diff: &Diff) -> Standing {
    let own: FxHashSet<_> = diff.change.own_files().map(|file| file.path()).collect();
    let files = || diff.files().filter(|(file, _)| Area::of(file.path()) == Area::Product);
    let declared = |path: &str, source: &str| languages::parse(path, source).unwrap_or_default();
    // It may have moved to another file or to a base class, or live on as an alias.
    let is_offered = |it: &Declaration| {
        !matches!(it.kind, Kind::Parameter | Kind::String | Kind::Literal)
            && (!it.is_private || it.kind == Kind::Import)
    };
    let now = files().flat_map(|(file, contents)| declared(file.path(), &contents.texts.new.body));
    let kept: FxHashSet<_> = now.filter(is_offered).map(|it| it.name).collect();
    let before = LazyCell::new(|| Index::of(Arc::clone(diff.change.base())));
    for (file, contents) in files().filter(|(file, _)| own.contains(file.path())) {
        let Some(old) = &file.old else { continue };
        let source = &contents.texts.old.body;
        let is_item = |it: &Declaration| matches!(it.kind, Kind::Function | Kind::Method | Kind::Type);
        let mut gone = declared(&old.path, source).into_iter().filter(|it| is_item(it) && !kept.contains(&it.name));
        if let Some(gone) = gone.find(|it| before.is_public(&old.path, source, it).unwrap_or(names_it)) {
            let name = gone.owner.map_or(gone.name.clone(), |owner| format!("{owner}.{}", gone.name));
            return Standing::fails(
                &API_CHANGED,
                format!("the change removes the public {}, from {}", quoted(&name), old.path),
                true,
            );
        }
    }
    Standing::Unverifiable
}
