//! The keys under which a claim is filed, and those that a changed file puts in doubt. A claim can only break
//! where the two meet, so a commit that meets no doc's keys reads no doc.

use crate::claims::{Doc, Subject, anchor};
use crate::evidence::scripts::{Manifest, runner_of};
use crate::evidence::uses::Uses;
use crate::git::{Change, FileChange, Kind, Version};
use crate::model::role::Role;
use crate::text::Text;
use crate::text::path::{ancestors, file_name, stem};
use crate::text::word::Key;

const ANY_REMOVAL: &str = "removal of any file";
const ANY_PACKAGE: &str = "renaming of any package";

pub fn of_subject(subject: &Subject) -> Vec<Key> {
    let of_path = |path: &str| {
        let name = file_name(path.trim_end_matches('/'));
        vec![of_name(name), of_name(stem(name))]
    };
    match subject {
        Subject::Path { path, line } => of_path(path).into_iter().chain(line.map(|_| of_length(path))).collect(),
        Subject::Include(path) => of_path(path),
        Subject::Link { target: path, anchor } | Subject::Url { path, anchor, .. } => {
            let is_line = |anchor: &&String| anchor.starts_with('L');
            let places = anchor.iter().flat_map(|anchor| anchor::keys(anchor));
            of_path(path)
                .into_iter()
                .chain(places)
                .chain(anchor.iter().filter(is_line).map(|_| of_length(path)))
                .collect()
        }
        Subject::Glob(_) => vec![Key::of(ANY_REMOVAL)],
        Subject::Module(module) => module.split(['.', '/']).map(of_name).chain([Key::of(ANY_PACKAGE)]).collect(),
        Subject::Flag { name, .. } => name.split('.').chain(name.strip_prefix("--no-")).map(Key::of).collect(),
        Subject::Symbol(symbol) => symbol.qualifiers.iter().chain([&symbol.name]).map(|name| Key::of(name)).collect(),
        _ => subject.word().map(Key::of).into_iter().collect(),
    }
}

/// The names, of files and of folders, that a change to one file takes away.
pub fn of_vacated(change: &Change, file: &FileChange) -> Vec<Key> {
    let Some(path) = file.vacated() else { return Vec::new() };
    let emptied = ancestors(path).take_while(|folder| !change.head.is_folder(folder));
    // A link to a folder stands for its index page.
    let indexed = ancestors(path).take(usize::from(matches!(stem(path), "index" | "README" | "__init__")));
    let names = emptied.chain(indexed).map(file_name).chain([file_name(path), stem(path)]);
    names.map(of_name).chain([Key::of(ANY_REMOVAL)]).collect()
}

/// The words, headings, scripts and lines that a change to one file takes out of it.
pub fn of_contents(change: &Change, file: &FileChange) -> Vec<Key> {
    let Some(old) = file.old.as_ref().filter(|old| old.kind == Kind::File) else { return Vec::new() };
    let is_markdown = crate::claims::is_markdown(&old.path);
    let is_moved_whole =
        file.new.as_ref().is_some_and(|new| new.id == old.id && Role::of(&new.path) == Role::of(&old.path));
    if is_moved_whole || Role::of(&old.path) == Role::Mute && !is_markdown {
        return Vec::new();
    }
    let read = |version: &Version| change.head.repo.text(version.id).unwrap_or_default();
    let (before, after) = (read(old), file.new.as_ref().map(read).unwrap_or_default());
    let mut keys = Vec::new();
    keys.extend((after.lines().count() < before.lines().count()).then(|| of_length(&old.path)));
    if is_markdown && is_plain_insertion(&before, &after) {
        return keys;
    }
    if is_markdown {
        let [before, after] = [before, after].map(|body| Doc::parse(Text::new("", body)).anchors);
        let kept: rustc_hash::FxHashSet<_> = after.iter().collect();
        keys.extend(before.iter().filter(|title| !kept.contains(title)).map(|title| anchor::key(title)));
        return keys;
    }
    let dropped = keys.len();
    keys.extend(Uses::of(&old.path, &before).dropped_by(&Uses::of(&old.path, &after)).map(Key::of));
    let names_a_package = matches!(file_name(&old.path), "package.json" | "Cargo.toml" | "go.mod");
    if names_a_package && keys.len() > dropped && package_lines(&before).ne(package_lines(&after)) {
        keys.push(Key::of(ANY_PACKAGE));
    }
    if runner_of(&old.path).is_some()
        && let [Some(before), Some(after)] = [before, after].map(|source| Manifest::read(&old.path, &source))
    {
        keys.extend(before.names.difference(&after.names).map(|name| Key::of(name)));
    }
    keys
}

/// Whether whole lines were added in one place that can hide no heading, as a changelog's new entry is.
fn is_plain_insertion(before: &str, after: &str) -> bool {
    let kept: usize = before
        .split_inclusive('\n')
        .zip(after.split_inclusive('\n'))
        .take_while(|(old, new)| old == new)
        .map(|(old, _)| old.len())
        .sum();
    let inserted = after[kept..].strip_suffix(&before[kept..]);
    let splits_a_heading = before[kept..].starts_with(['=', '-']);
    !splits_a_heading
        && inserted
            .is_some_and(|text| text.ends_with('\n') && !["```", "~~~", "<"].iter().any(|sign| text.contains(sign)))
}

fn package_lines(manifest: &str) -> impl Iterator<Item = &str> {
    let names = |line: &&str| ["name", "\"name\"", "module ", "\"./"].iter().any(|start| line.starts_with(start));
    manifest.lines().map(str::trim).filter(names)
}

fn of_name(name: &str) -> Key {
    Key::of_bytes(b"file".iter().copied().chain(name.bytes()))
}

fn of_length(path: &str) -> Key {
    Key::of_bytes(b"lines".iter().copied().chain(file_name(path).bytes()))
}
