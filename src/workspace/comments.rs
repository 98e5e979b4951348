//! The source files whose comments are read. An ordinary commit looks at no file but its own.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::docs::has_read_comments;
use crate::checks::Page;
use crate::documents::Document;
use crate::git::{File, FileChange, Kind, Version};
use crate::index::{Cache, Index};
use crate::model::settings::DocSettings;
use crate::text::path::parent;
use crate::text::{Text, decode};

/// The cache has one entry for up to this many files of one folder, so that a large tree is looked up quickly.
const FILES_PER_ENTRY: usize = 64;
/// Below this many entries, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

/// Whether a change gives a file's comments a reference that needs a closer look.
pub fn are_in_question(change: &FileChange, index: &Index, settings: &DocSettings) -> bool {
    let read = |version: &Version| {
        Some(Document::of_file(Text::new(&version.path, index.sources.repo.source(version.id).ok()?)))
    };
    let new = change.new.as_ref().filter(|new| new.kind == Kind::File && has_read_comments(&new.path, settings));
    let Some(new) = new.and_then(read) else { return false };
    let references = new.open_references();
    let old = change.old.as_ref().filter(|_| !references.is_empty() && change.vacated().is_none()).and_then(read);
    !references.is_subset(&old.as_ref().map(Document::open_references).unwrap_or_default())
}

/// Those of `files` whose comments refer to something that the file itself does not show, each with the keys of the facts
/// that it depends on.
pub fn citing<'a>(index: &Index, files: &[File<'a>], settings: &DocSettings) -> Vec<(File<'a>, Vec<u32>)> {
    if !settings.comments {
        return Vec::new();
    }
    let cited = |(position, file): (usize, &File)| {
        let is_read = file.kind == Kind::File && has_read_comments(file.path, &DocSettings::default());
        let bytes = is_read.then(|| index.snapshot().bytes_to_search(*file).ok())??;
        let document = Document::of_file(Text::new(file.path, decode(&bytes)));
        (!document.open_references().is_empty()).then(|| (position, Page::of_doc(Arc::new(document)).cited_keys(true)))
    };
    let folders = files.chunk_by(|one, other| parent(one.path) == parent(other.path));
    let entries: Vec<_> = folders.flat_map(|folder| folder.chunks(FILES_PER_ENTRY)).collect();
    let cache = Cache::open(&index.sources.repo, "comments", 1);
    let key = |files: &[File]| files.iter().fold(0, |key, file| FxBuildHasher.hash_one((key, file.path, file.id)));
    let found = cache.get_all(
        &entries,
        PARALLEL_FROM,
        |files| key(files),
        |files| Some(files.iter().enumerate().filter_map(cited).collect::<Vec<_>>()),
    );
    let placed = entries
        .iter()
        .zip(found)
        .flat_map(|(files, found)| found.into_iter().flatten().map(|(position, keys)| (files[position], keys)));
    placed.filter(|(file, _)| has_read_comments(file.path, settings)).collect()
}
