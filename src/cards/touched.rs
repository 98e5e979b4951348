//! The paths of a change, sorted, so that each card looks only at those below its own folders.

use super::card::Card;
use super::scope::Scope;
use crate::git::{Change, FileChange};

pub struct Touched<'a, T = ()>(Vec<(&'a str, T)>);

impl<'a, T> FromIterator<(&'a str, T)> for Touched<'a, T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(paths: I) -> Self {
        let mut paths: Vec<_> = paths.into_iter().collect();
        paths.sort_by_key(|(path, _)| *path);
        Self(paths)
    }
}

impl<'a> Touched<'a> {
    /// Both sides of each file that the author changed.
    pub fn by(change: &'a Change) -> Self {
        change.own_files().flat_map(FileChange::versions).map(|version| (version.path.as_str(), ())).collect()
    }
}

impl<'a, T> Touched<'a, T> {
    /// The path `folder`, and those below it.
    pub fn within(&self, folder: &str) -> impl Iterator<Item = &(&'a str, T)> {
        let start = self.0.partition_point(|(path, _)| *path < folder);
        let length = self.0[start..].partition_point(|(path, _)| path.starts_with(folder));
        let named_alike = self.0[start..start + length].iter();
        named_alike.filter(move |(path, _)| crate::text::path::is_within(path, folder))
    }

    /// A path may come more than once.
    pub fn in_scope(&self, scope: &Scope) -> impl Iterator<Item = &(&'a str, T)> {
        scope.folders().flat_map(|folder| self.within(folder)).filter(|(path, _)| scope.covers(path))
    }

    pub fn calls_up(&self, card: &Card) -> bool {
        !card.scope.on_request && self.in_scope(&card.scope).next().is_some()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_agrees_with_trying_every_path(
            paths in prop::collection::vec("(a|b|a-b|a\\.c)(/(a|b|a-b|a\\.c)){0,2}", 0..8),
            globs in prop::collection::vec(r"!?(a|b|\*|\*\*|\{a,b/a\}|\*\.c|\[ab\])(/(a|b|\*|\*\*|\*\.c)){0,2}/?", 1..3),
        ) {
            let scope = Scope { paths: Some(globs.join(",").parse().unwrap()), ..Scope::default() };
            let touched: Touched = paths.iter().map(|path| (path.as_str(), ())).collect();
            let found: std::collections::BTreeSet<_> = touched.in_scope(&scope).map(|(path, ())| *path).collect();
            prop_assert_eq!(found, paths.iter().map(String::as_str).filter(|path| scope.covers(path)).collect());
        }
    }
}
