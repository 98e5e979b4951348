//! The hook's filter: the docs that a change writes, and those with a claim that depends on a fact which it takes away.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::comments;
use super::docs::{has_read_navigation, is_doc, standing};
use super::side::Side;
use crate::checks::Page;
use crate::decide;
use crate::documents::Document;
use crate::git::{Change, File, Kind, Version};
use crate::index::{Cache, Index};
use crate::model::settings::Settings;
use crate::model::verdict::SkippedDoc;
use crate::text::{Text, decode};

/// Below this many docs, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 16;

/// The docs to read, and the changed ones that are skipped. This also settles what each side loses.
pub fn affected(
    change: &Change,
    index: &Index,
    sides: &mut [Side],
    settings: &Settings,
) -> (Vec<Version>, Vec<SkippedDoc>) {
    // A doc that only this change rules out is read, so that it cannot hide a break.
    let is_read = |file: &File, sides: &[Side]| {
        file.kind == Kind::File
            && standing(file.path, &settings.docs).map_or_else(
                || {
                    has_read_navigation(file.path, &settings.docs)
                        || sides
                            .iter()
                            .any(|side| side.settings.as_ref().is_some_and(|earlier| is_doc(file.path, &earlier.docs)))
                },
                |standing| {
                    standing.is_ok()
                        || sides.iter().all(|side| side.was_doc(file.path, settings))
                        || change.file(file.path).is_some() && decide::is_migration_guide(file.path, &settings.docs)
                },
            )
    };
    let written = || change.own_files().flat_map(|file| &file.new).map(Version::file);
    let skipped = written().filter(|file| file.kind == Kind::File && !is_read(file, sides));
    let skipped = skipped
        .filter_map(|file| Some(SkippedDoc::new(file.path, standing(file.path, &settings.docs)?.err()?.0)))
        .collect();
    let sources = comments::in_question(change, index, &settings.docs);
    if sides.iter().all(|side| side.losses.is_empty()) {
        return (in_order(written().filter(|file| is_read(file, sides)).chain(sources)), skipped);
    }
    let mut all: Vec<_> = change.head.files().filter(|file| is_read(file, sides)).chain(sources).collect();
    let mut cited = cited_keys(index, &all, |file| change.file(file.path).is_some());
    // Being changed is no reason to read the source files that follow.
    let read_if_changed = all.len();
    if sides.iter().all(|side| side.losses.has_removal) {
        for (file, keys) in comments::citing(index, &change.head.files().collect::<Vec<_>>(), &settings.docs) {
            all.push(file);
            cited.push(Some(keys));
        }
    }
    for side in sides.iter_mut() {
        let suspects: FxHashSet<u32> =
            cited.iter().flatten().flatten().copied().filter(|&key| side.losses.suspects(key)).collect();
        side.confirm_losses(index, |key| suspects.contains(&key));
    }
    let is_touched = |side: &Side, position: usize| {
        position < read_if_changed && side.change().file(all[position].path).is_some()
            || cited[position].as_ref().is_none_or(|keys| keys.iter().any(|&key| side.losses.has(key)))
    };
    let touched = (0..all.len()).filter(|&position| sides.iter().all(|side| is_touched(side, position)));
    (in_order(touched.map(|position| all[position])), skipped)
}

fn in_order<'a>(files: impl Iterator<Item = File<'a>>) -> Vec<Version> {
    let mut files: Vec<_> = files.map(Version::from).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files.dedup();
    files
}

/// The keys of the facts that each doc's claims depend on. `None` for a doc that cannot be read.
pub fn cited_keys(index: &Index, docs: &[File], is_changed: impl Fn(&File) -> bool + Sync) -> Vec<Option<Vec<u32>>> {
    let (snapshot, repo) = (index.snapshot(), &index.sources.repo);
    let read = |file: &File| {
        let bytes = snapshot.bytes_to_search(*file).or_else(|_| {
            repo.fetch_absent([file.id]);
            repo.bytes(file.id)
        });
        let page = Page::of_doc(Arc::new(Document::of_file(Text::new(file.path, decode(&bytes.ok()?)))));
        // A change may have only now marked the text as a generator's.
        Some(page.cited_keys(is_changed(file)))
    };
    let key = |file: &File| FxBuildHasher.hash_one((file.path, file.id, is_changed(file)));
    Cache::open(repo, "citations", 1).get_all(docs, PARALLEL_FROM, key, read)
}
