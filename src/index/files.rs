//! The files and folders of an index.

use std::sync::Arc;

use super::Index;
use super::names::Names;
use crate::git::{self, File, Ignores};
use crate::text::path;

impl Index {
    pub fn file(&self, path: &str) -> Option<File<'_>> {
        self.visible(|layer| layer.snapshot.get(path).map(|file| (file, ()))).next().map(|(file, ())| file)
    }

    /// The files in `folder` and below it. The root is `""`.
    pub fn under<'a>(&'a self, folder: &str) -> impl Iterator<Item = File<'a>> + use<'a> {
        let folder = folder.to_owned();
        self.visible(move |layer| layer.snapshot.under(&folder).map(|file| (file, ()))).map(|(file, ())| file)
    }

    pub fn is_folder(&self, path: &str) -> bool {
        path.is_empty() || self.under(path).next().is_some()
    }

    /// The names of the files and folders directly in `folder`.
    pub fn entries(&self, folder: &str) -> Arc<Vec<String>> {
        self.entries.get(folder.to_owned(), || {
            let start = folder.len() + usize::from(!folder.is_empty());
            let mut names: Vec<_> =
                self.under(folder).filter_map(|file| file.path[start..].split('/').next()).collect();
            names.dedup();
            names.into_iter().map(str::to_owned).collect()
        })
    }

    /// Where `path` leads by way of any symlinks. `None` where that cannot be seen from here.
    pub fn follow(&self, path: &str) -> Option<String> {
        git::follow_links(&self.sources.repo, path, |path| self.file(path))
    }

    /// Whether a file or a folder is at `path`. `None` where that cannot be seen from here.
    pub fn has_path(&self, path: &str) -> Option<bool> {
        let is_there = |path: &str| self.file(path).is_some() || self.is_folder(path);
        if is_there(path) { Some(true) } else { self.follow(path).map(|target| target != path && is_there(&target)) }
    }

    /// The text of the file that `path` leads to.
    pub fn text(&self, path: &str) -> Option<String> {
        self.sources.repo.text(self.file(&self.follow(path)?)?.id).ok()
    }

    /// How many lines the file has that `path` leads to.
    pub fn length(&self, path: &str) -> Option<usize> {
        *self.lengths.get(path.to_owned(), || Some(self.text(path)?.lines().count()))
    }

    /// The files and folders whose name is `name`, with or without an extension, in any case and with any separators, in order.
    pub fn named(&self, name: &str) -> Vec<&str> {
        let mut found = Vec::new();
        for layer in &self.layers {
            let names = layer.names.get_or_init(|| Names::of(layer.snapshot.files().map(|file| file.path)));
            found.extend(names.find(name).map(|(position, length)| &layer.snapshot.at(position).path[..length]));
        }
        if self.layers.len() > 1 {
            found.retain(|path| self.file(path).is_some() || self.is_folder(path));
            found.sort_unstable();
            found.dedup();
        }
        found
    }

    /// The files and folders whose path ends in `suffix`.
    pub fn ending_in(&self, suffix: &str) -> Vec<&str> {
        let mut found = self.named(path::file_name(suffix));
        found.retain(|found| path::ends_with(found, suffix));
        found
    }

    /// Whether `.gitignore` covers a file at `path` or, if `may_be_folder`, a folder there.
    pub fn is_ignored(&self, path: &str, may_be_folder: bool) -> bool {
        let ignores = self.ignores.get_or_init(|| Ignores::of(&self.sources.repo, self.under("")));
        ignores.covers(path, false) || may_be_folder && ignores.covers(path, true)
    }
}
