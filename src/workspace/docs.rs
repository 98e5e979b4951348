//! Which files of a snapshot are docs, and which of those are passed over for their paths.

use anyhow::{Result, bail};

use crate::decide;
use crate::documents::{Format, comments, navigation};
use crate::git::{Kind, Version};
use crate::index::Index;
use crate::index::classify::{Area, Content};
use crate::model::settings::DocSettings;
use crate::model::verdict::SkippedDoc;
use crate::text::path::extension;
use crate::text::word::is_among;

/// The id of a reason, and what it means.
type Reason = (&'static str, &'static str);

const UNREAD_FORMAT: Reason = ("unread-format", "its format is not supported");

/// Whether the file at `path` is a doc or a card that is read, as far as its path tells.
pub fn is_doc(path: &str, settings: &DocSettings) -> bool {
    doc_status(path, settings) == Some(Ok(()))
}

/// Whether an audit of its folder reads the file at `path`, be that as a doc or for its comments or its navigation.
pub fn is_audited(path: &str, settings: &DocSettings) -> bool {
    match doc_status(path, settings) {
        Some(status) => status.is_ok() || decide::is_migration_guide(path, settings),
        None => has_read_navigation(path, settings) || has_read_comments(path, settings),
    }
}

/// Why the file at `path` is not read, where its path tells.
pub fn why_skipped(path: &str, settings: &DocSettings) -> Option<Reason> {
    let is_source = navigation::is_in(path) || comments::language(path).is_some() && settings.comments;
    doc_status(path, settings).map_or((!is_source).then_some(("no-doc", "it is not a doc")), Result::err)
}

/// Whether the file at `path` is prose in a format that is not read.
pub fn is_unread(path: &str, settings: &DocSettings) -> bool {
    doc_status(path, settings) == Some(Err(UNREAD_FORMAT))
}

/// Whether the file at `path` is a site's config whose navigation is read.
pub fn has_read_navigation(path: &str, settings: &DocSettings) -> bool {
    navigation::is_in(path) && is_chosen(path, settings)
}

/// Whether the file at `path` is source whose comments are read.
pub fn has_read_comments(path: &str, settings: &DocSettings) -> bool {
    let is_source = Content::of(path).language().is_some() && comments::language(path).is_some();
    settings.comments && is_source && !navigation::is_in(path) && is_chosen(path, settings)
}

/// The comments of tests speak of files and names that only the tests have.
fn is_chosen(path: &str, settings: &DocSettings) -> bool {
    Area::of(path) < Area::Tests && decide::of_path(path, settings, false) != Some(decide::Signal::Excluded)
}

/// `None` for a file that is no doc, and otherwise whether it is read or why not.
pub fn doc_status(path: &str, settings: &DocSettings) -> Option<Result<(), Reason>> {
    // The config can have any plain text read as Markdown.
    let is_included = || {
        let is_plain = || extension(path).is_empty() || is_among(extension(path), "txt text mkd qmd");
        !settings.include.is_empty() && is_plain() && settings.include.iter().any(|pattern| pattern.matches(path))
    };
    let format = Format::of(path);
    let is_read = format.is_some_and(|format| format != Format::Unread) || is_included();
    let skipped = || {
        decide::of_path(path, settings, false).map(decide::Signal::described).or((!is_read).then_some(UNREAD_FORMAT))
    };
    (is_read || format.is_some()).then(|| skipped().map_or(Ok(()), Err))
}

/// The docs at and below `paths`, those that are skipped, and the files among `paths`. A file that is named is a doc
/// whatever it is called, and a source file stands for its comments.
pub fn at(
    index: &Index,
    paths: &[String],
    settings: &DocSettings,
) -> Result<(Vec<Version>, Vec<SkippedDoc>, Vec<String>)> {
    let snapshot = index.snapshot();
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
                let files: Vec<_> = snapshot.under(&target).collect();
                docs.extend(
                    super::comments::citing(index, &files, settings).into_iter().map(|(file, _)| Version::from(file)),
                );
                for file in files.into_iter().filter(|file| file.kind == Kind::File) {
                    match doc_status(file.path, settings) {
                        Some(Ok(())) => docs.push(file.into()),
                        Some(Err(_)) if decide::is_migration_guide(file.path, settings) => docs.push(file.into()),
                        Some(Err((reason, _))) => skipped.push(SkippedDoc::new(file.path, reason)),
                        None => docs.extend(has_read_navigation(file.path, settings).then(|| file.into())),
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
