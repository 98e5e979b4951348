//! The source files whose comments are read. An ordinary commit looks at no file but its own.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::docs::has_read_comments;
use crate::checks::Page;
use crate::documents::Document;
use crate::git::{Change, File, FileChange, Kind, Unreadable, Version};
use crate::index::{Cache, Index};
use crate::model::parallel;
use crate::model::settings::DocSettings;
use crate::text::path::parent;
use crate::text::{Text, decode};

/// The cache has one entry for up to this many files of one folder, so that a large tree is looked up quickly.
const FILES_PER_ENTRY: usize = 64;
/// Below this many files or entries, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

/// The changed files whose comments now have a reference that needs a closer look.
pub fn in_question<'a>(change: &'a Change, index: &Index, settings: &DocSettings) -> Vec<File<'a>> {
    let changed: Vec<_> = change.own_files().collect();
    let is_wanted = parallel::map(&changed, PARALLEL_FROM, |file| has_new_reference(file, index, settings));
    let wanted = changed.into_iter().zip(is_wanted).filter(|&(_, is_wanted)| is_wanted);
    wanted.flat_map(|(file, _)| &file.new).map(Version::file).collect()
}

fn has_new_reference(change: &FileChange, index: &Index, settings: &DocSettings) -> bool {
    let read = |version: &Version| {
        Some(Document::of_file(Text::new(&version.path, index.sources.repo.source(version.id).ok()?)))
    };
    let new = change.new.as_ref().filter(|new| new.kind == Kind::File && has_read_comments(&new.path, settings));
    let Some(new) = new.and_then(read) else { return false };
    let references = new.open_references();
    let old = change.old.as_ref().filter(|_| !references.is_empty() && change.vacated().is_none()).and_then(read);
    !references.is_subset(&old.as_ref().map(Document::open_references).unwrap_or_default())
}

/// Those of `files` whose comments refer to something that the file itself does not show, each with the keys of the
/// facts that it depends on.
pub fn citing<'a>(index: &Index, files: &[File<'a>], settings: &DocSettings) -> Vec<(File<'a>, Vec<u32>)> {
    if !settings.comments {
        return Vec::new();
    }
    let folders = files.chunk_by(|one, other| parent(one.path) == parent(other.path));
    let entries: Vec<_> = folders.flat_map(|folder| folder.chunks(FILES_PER_ENTRY)).collect();
    let key = |files: &&[File]| files.iter().fold(0, |key, file| FxBuildHasher.hash_one((key, file.path, file.id)));
    let cache = Cache::open(&index.sources.repo, "comments", 1);
    let mut citing = Vec::new();
    for (files, found) in entries.iter().zip(cache.get_all(&entries, PARALLEL_FROM, key, |files| cited(index, files))) {
        citing.extend(found.into_iter().flatten().map(|(position, keys)| (files[position], keys)));
    }
    citing.retain(|(file, _)| has_read_comments(file.path, settings));
    citing
}

/// The position and the keys of each file that cites anything, whatever the config. `None` while a clone lacks one of them.
fn cited(index: &Index, files: &[File]) -> Option<Vec<(usize, Vec<u32>)>> {
    let is_read = |file: &File| file.kind == Kind::File && has_read_comments(file.path, &DocSettings::default());
    let mut found = Vec::new();
    for (position, file) in files.iter().enumerate().filter(|(_, file)| is_read(file)) {
        let document = match index.snapshot().bytes_to_search(*file) {
            Ok(bytes) => Document::of_file(Text::new(file.path, decode(&bytes))),
            Err(Unreadable::Binary | Unreadable::TooLarge) => continue,
            Err(_) => return None,
        };
        if !document.open_references().is_empty() {
            found.push((position, Page::of_doc(Arc::new(document)).cited_keys(true)));
        }
    }
    Some(found)
}
