//! Files that once were, by path and by name.

use super::names::Names;
use crate::git::ObjectId;
use crate::text::path;

pub struct Removal {
    pub path: String,
    /// `None` for the change under test, or one not yet committed.
    pub commit: Option<ObjectId>,
    /// Higher is later.
    pub order: usize,
}

#[derive(Default)]
pub struct Removals {
    files: Vec<Removal>,
    names: Names,
}

impl Removals {
    pub fn new(mut files: Vec<Removal>) -> Self {
        files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        Self { names: Names::of(files.iter().map(|file| file.path.as_str())), files }
    }

    /// The file that was at `path`, or the files of the folder that was.
    pub fn at(&self, path: &str) -> &[Removal] {
        if let Ok(position) = self.files.binary_search_by(|file| file.path.as_str().cmp(path)) {
            return &self.files[position..=position];
        }
        let folder = format!("{path}/");
        let rest = &self.files[self.files.partition_point(|file| file.path < folder)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(&folder))]
    }

    /// The removed files, and the folders that held any, whose path ends in `suffix`.
    pub fn ending_in(&self, suffix: &str) -> impl Iterator<Item = &str> {
        let named = self.names.find(path::file_name(suffix));
        named
            .map(|(position, length)| &self.files[position].path[..length])
            .filter(move |found| path::ends_with(found, suffix))
    }
}
