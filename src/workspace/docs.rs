//! Which files of a snapshot are docs, and which of those are passed over for their paths.

use anyhow::{Result, bail};

use crate::decide;
use crate::documents::Format;
use crate::git::{File, Kind, Snapshot, Version};
use crate::model::settings::DocSettings;
use crate::model::verdict::SkippedDoc;
use crate::text::path::extension;
use crate::text::word::is_among;

/// The id of a reason, and what it means.
type Reason = (&'static str, &'static str);

const UNREAD_FORMAT: Reason = ("unread-format", "its format is not one that is read");

/// Whether the file at `path` is a doc or a card that is read, as far as its path tells.
pub fn is_doc(path: &str, settings: &DocSettings) -> bool {
    standing(path, settings) == Some(Ok(()))
}

/// Why the file at `path` is not read, where its path tells.
pub fn why_skipped(path: &str, settings: &DocSettings) -> Option<Reason> {
    standing(path, settings).map_or(Some(("no-doc", "it is not a doc")), Result::err)
}

/// `None` for a file that is no doc, and otherwise whether it is read or why not.
pub fn standing(path: &str, settings: &DocSettings) -> Option<Result<(), Reason>> {
    // The config can have any plain text read as Markdown.
    let is_included = || {
        let is_plain = extension(path).is_empty() || is_among(extension(path), "txt text rst adoc mkd qmd");
        !settings.include.is_empty() && is_plain && settings.include.iter().any(|pattern| pattern.matches(path))
    };
    let format = Format::of(path);
    let is_read = format.is_some_and(Format::is_read) || is_included();
    let skipped = || {
        decide::of_path(path, settings, false).map(decide::Signal::described).or((!is_read).then_some(UNREAD_FORMAT))
    };
    (is_read || format.is_some()).then(|| skipped().map_or(Ok(()), Err))
}

/// The docs at and below `paths`, those that are skipped, and the files among `paths`. A file that is named is a doc
/// whatever it is called.
pub fn at(
    snapshot: &Snapshot,
    paths: &[String],
    settings: &DocSettings,
) -> Result<(Vec<Version>, Vec<SkippedDoc>, Vec<String>)> {
    let (mut docs, mut skipped, mut named) = (Vec::<Version>::new(), Vec::new(), Vec::new());
    for path in paths.iter().map(String::as_str).chain(paths.is_empty().then_some("")) {
        let Some(target) = snapshot.follow(path) else {
            bail!("`{path}` leads out of the repository, into a submodule, or round a loop of links")
        };
        match snapshot.get(&target) {
            Some(file) if file.kind == Kind::File => {
                docs.push(file.into());
                named.push(target.clone());
            }
            Some(_) => bail!("`{path}` is a submodule; run skillweave inside it"),
            None if snapshot.is_folder(&target) => {
                for file in snapshot.under(&target).filter(|file: &File| file.kind == Kind::File) {
                    match standing(file.path, settings) {
                        Some(Ok(())) => docs.push(file.into()),
                        Some(Err((reason, _))) => skipped.push(SkippedDoc::new(file.path, reason)),
                        None => {}
                    }
                }
            }
            None => bail!("`{path}` does not exist, or git ignores it"),
        }
    }
    docs.sort_by(|a, b| a.path.cmp(&b.path));
    docs.dedup();
    named.sort_unstable();
    skipped.retain(|doc| named.binary_search(&doc.path).is_err());
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    skipped.dedup();
    Ok((docs, skipped, named))
}
