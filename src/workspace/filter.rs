//! The hook's filter: the docs that a change writes, and those with a claim that depends on a fact which it takes away.

use rustc_hash::FxHashSet;

use super::citations::Citations;
use super::comments;
use super::docs::{doc_status, has_read_navigation, is_doc};
use super::side::Side;
use crate::decide;
use crate::git::{Change, File, Kind, Version};
use crate::index::{Fact, Index};
use crate::model::settings::Settings;
use crate::model::verdict::SkippedDoc;

/// A commit that needs no doc's citations still stores those of so many, so that none pays for all.
const DOCS_PER_COMMIT: usize = 24;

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
            && doc_status(file.path, &settings.docs).map_or_else(
                || {
                    has_read_navigation(file.path, &settings.docs)
                        || sides
                            .iter()
                            .any(|side| side.settings.as_ref().is_some_and(|earlier| is_doc(file.path, &earlier.docs)))
                },
                |status| {
                    status.is_ok()
                        || sides.iter().all(|side| side.was_doc(file.path, settings))
                        || change.file(file.path).is_some() && decide::is_migration_guide(file.path, &settings.docs)
                },
            )
    };
    let written = || change.own_files().flat_map(|file| &file.new).map(Version::file);
    let skipped = written().filter(|file| file.kind == Kind::File && !is_read(file, sides));
    let skipped = skipped
        .filter_map(|file| Some(SkippedDoc::new(file.path, doc_status(file.path, &settings.docs)?.err()?.0)))
        .collect();
    let sources = comments::in_question(change, index, &settings.docs);
    let written_docs = |sides: &[Side]| in_order(written().filter(|file| is_read(file, sides)).chain(sources.clone()));
    if sides.iter().all(|side| side.losses.is_empty()) {
        return (written_docs(sides), skipped);
    }
    let mut all: Vec<_> = change.head.files().filter(|file| is_read(file, sides)).chain(sources.clone()).collect();
    let citations = Citations::open(index, Some(change));
    let stored = citations.stored(&all);
    let unread: Vec<_> = all.iter().zip(&stored).filter(|(_, keys)| keys.is_none()).map(|(file, _)| *file).collect();
    // With many docs still to read, it is quicker to parse the change. Most take nothing away, and each then reads a few.
    if unread.len() > DOCS_PER_COMMIT && !sides.iter().all(|side| side.losses.has_certain()) {
        sides.iter_mut().for_each(|side| side.confirm_losses(index, |_| true));
        if sides.iter().all(|side| side.losses.is_empty()) {
            citations.of(&unread[..DOCS_PER_COMMIT]);
            return (written_docs(sides), skipped);
        }
    }
    let mut read = citations.of(&unread).into_iter();
    let mut cited: Vec<_> = stored.into_iter().map(|keys| keys.or_else(|| read.next()?)).collect();
    // Being changed is no reason to read the source files that follow.
    let read_if_changed = all.len();
    if sides.iter().all(|side| side.losses.has_removal) {
        for (file, keys) in comments::citing(index, &change.head.files().collect::<Vec<_>>(), &settings.docs) {
            all.push(file);
            cited.push(Some(keys));
        }
    }
    for side in sides.iter_mut() {
        let suspects: FxHashSet<u32> = cited
            .iter()
            .flatten()
            .flatten()
            .map(|&key| Fact::key_of(key))
            .filter(|&key| side.losses.suspects(key))
            .collect();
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
