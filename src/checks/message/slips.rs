//! What in the change a misspelt file or name was meant to be.

use super::diff::{Contents, Diff};
use crate::checks::message::statements::{Action, Statement};
use crate::documents::is_readable;
use crate::git::{File, FileChange};
use crate::index::classify::is_card;
use crate::index::sensitivity;
use crate::model::settings::cards::Sensitivity;
use crate::text::spelling::{Among, distance};
use crate::text::{Text, path, word};

/// Files of these names are told apart by their folders.
const COMMON_STEMS: &str = "mod lib main index __init__ readme types utils";

/// The changed file that differs from the subject in its folder, its extension or a letter or two.
pub fn of_path(statement: &Statement, diff: &Diff) -> Option<String> {
    fn identity(path: &str) -> &str {
        let folder = path::file_name(path::parent(path));
        if word::is_among(path::stem(path), COMMON_STEMS) && !folder.is_empty() { folder } else { path::stem(path) }
    }
    let written = identity(&statement.subject.key);
    nearest(
        diff.paths(statement.action).filter_map(|path| Some((distance(written, identity(path), Among::Names)?, path))),
    )
}

/// The changed file that goes with one of `files`, as its header, its lock file or `README.fr.md` does.
pub fn companion(files: &[File], diff: &Diff) -> Option<String> {
    let goes_with = |changed: &str, file: &File| {
        let is_beside = path::parent(changed) == path::parent(file.path)
            && [path::stem(file.path), path::file_name(file.path)].contains(&path::stem(changed));
        let is_edition = is_readable(file.path)
            && is_readable(changed)
            && path::stem(changed).split_once('.').is_some_and(|(first, _)| first == path::stem(file.path));
        is_beside || is_edition
    };
    diff.paths(Action::Edit).find(|changed| files.iter().any(|file| goes_with(changed, file))).map(str::to_owned)
}

/// The name in the change that differs from the subject in a letter or two, or in a word's place or presence.
pub fn of_name(statement: &Statement, diff: &Diff) -> Option<String> {
    let Statement { action, ref subject, .. } = *statement;
    // A card's words are never offered, since it may be confidential.
    let is_open = |(file, contents): &(&FileChange, &Contents)| {
        let is_public = |text: &Text| sensitivity::of(&Text::new(file.path(), &text.body)) == Sensitivity::Public;
        !is_card(file.path()) && is_public(&contents.texts.old) && is_public(&contents.texts.new)
    };
    let texts = diff.files().filter(is_open).flat_map(|(_, contents)| {
        let texts = &contents.texts;
        match action {
            Action::Add => texts.added_texts().collect(),
            Action::Remove => texts.removed_texts().collect(),
            _ => vec![texts.new.body.as_str()],
        }
    });
    let names = texts.flat_map(word::identifiers);
    let names = names.chain(diff.paths(action).map(path::stem)).filter(|name| name.len() + 3 >= subject.key.len());
    let distinct: rustc_hash::FxHashSet<_> = names.collect();
    nearest(distinct.into_iter().filter_map(|name| Some((distance(&subject.key, name, Among::Names)?, name))))
}

fn nearest<'a>(distances: impl Iterator<Item = (usize, &'a str)>) -> Option<String> {
    distances.min().map(|(_, name)| name.to_owned())
}
