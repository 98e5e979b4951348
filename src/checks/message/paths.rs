//! Statements about files and folders.

use super::diff::Diff;
use super::rules::{NOT_ADDED, NOT_CHANGED, NOT_REMOVED, UNKNOWN_REFERENCE};
use super::{Standing, slips};
use crate::checks::message::statements::{Action, Force, Statement};
use crate::documents::is_readable;
use crate::git::{Ignores, Kind};
use crate::index::classify::{Area, Content};
use crate::languages::{Ecosystem, is_code};
use crate::text::path;

pub fn judge(statement: &Statement, diff: &Diff) -> Standing {
    let Statement { action, force, ref subject, .. } = *statement;
    let (written, head) = (subject.key.as_str(), &diff.change.head);
    if diff.paths(action).any(|path| names(written, path)) {
        return Standing::Holds;
    }
    let is_changed = diff.paths(Action::Edit).any(|path| names(written, path));
    let present: Vec<_> = head.files().filter(|file| names(written, file.path)).collect();
    if !is_changed && present.is_empty() {
        if diff.paths(action).any(|path| is_shortened(written, path)) {
            return Standing::Holds;
        }
        return absent(statement, diff).unless_slip(|| slips::of_path(statement, diff));
    }
    let mut links = present.iter().filter(|file| file.kind == Kind::Symlink);
    if action == Action::Cite || links.any(|link| leads_into_change(link.path, diff)) {
        return Standing::Holds;
    }
    // "Add a.md to the index" changes a line that names the file.
    let name = path::file_name(written);
    if force < Force::Firm || diff.is_in_changed_lines(name) {
        return Standing::Unverifiable;
    }
    let is_template_changed = || {
        let mut programs = diff.files().filter(|(file, _)| is_code(file.path()));
        may_be_output(written) && programs.any(|(_, contents)| contents.texts.new.body.contains(name))
    };
    let untouched = |certain| Standing::fails(&NOT_CHANGED, "the change does not touch {}", certain);
    match action {
        // To add the changelog of a release is to add to it.
        Action::Add if is_changed && path::stem(written).eq_ignore_ascii_case("changelog") => Standing::Holds,
        Action::Add => Standing::fails(&NOT_ADDED, "the change does not add {}: it existed before", !is_changed),
        Action::Remove => Standing::fails(&NOT_REMOVED, "the change does not remove {}: it still exists", true),
        Action::Edit => {
            let certain = !diff.seems_empty() && !is_template_changed();
            untouched(certain).unless_slip(|| slips::companion(&present, diff))
        }
        // A failing test or workflow is usually mended elsewhere.
        _ if present.iter().any(|file| is_support(file.path)) => Standing::Unverifiable,
        Action::Affect if diff.is_in_paths(path::stem(written), Action::Edit) => Standing::Unverifiable,
        Action::Locate => untouched(!may_be_output(written)).unless_slip(|| slips::companion(&present, diff)),
        _ => untouched(false),
    }
}

fn is_support(path: &str) -> bool {
    Content::of(path).is_searched() && (!Area::of(path).is_own() || path.starts_with(".github/"))
}

/// Whether `written` is some run of the components of `path`.
pub fn names(written: &str, path: &str) -> bool {
    let (written, path) = (written.as_bytes(), path.as_bytes());
    let starts = std::iter::once(0).chain(memchr::memchr_iter(b'/', path).map(|slash| slash + 1));
    starts.map(|start| &path[start..]).any(|rest| {
        rest.split_at_checked(written.len())
            .is_some_and(|(head, tail)| head.eq_ignore_ascii_case(written) && matches!(tail.first(), None | Some(b'/')))
    })
}

/// Whether `written` is `path` with some folders left out, or with dots between them as in an import.
fn is_shortened(written: &str, path: &str) -> bool {
    let Some(above) = written.strip_suffix(path::file_name(path)).and_then(|it| it.strip_suffix(['/', '.'])) else {
        return false;
    };
    let mut folders = path::parent(path).split('/');
    above.split(['/', '.']).all(|it| folders.any(|folder| folder.trim_start_matches('.') == it) || it.is_empty())
}

/// Whether `path` is reached through a symlink, and what it leads to is changed.
fn leads_into_change(path: &str, diff: &Diff) -> bool {
    let target = diff.change.head.follow(path).filter(|target| target != path);
    target.is_some_and(|target| diff.change.files.iter().any(|file| path::is_within(file.path(), &target)))
}

/// A bare name like `sitemap.xml` is as often what the program writes or reads as a file of the repository.
fn may_be_output(written: &str) -> bool {
    !written.contains('/') && !is_code(written)
}

/// A path that neither side has.
fn absent(statement: &Statement, diff: &Diff) -> Standing {
    let Statement { action, force, ref subject, in_title, .. } = *statement;
    let (written, head) = (subject.key.as_str(), &diff.change.head);
    let is_in_known_folder = written.contains('/') && head.files().any(|file| names(path::parent(written), file.path));
    let is_acted_on = force == Force::Firm && action != Action::Cite;
    let is_prominent = in_title || subject.in_backticks && force == Force::Firm;
    let is_ours = is_in_known_folder || is_prominent && is_code(written) || in_title && is_readable(written);
    // A Python project that cites `sdk.ts` speaks of another.
    let is_alike = |path: &str| match Ecosystem::of(written) {
        Ecosystem::Other => path::extension(path) == path::extension(written),
        ecosystem => Ecosystem::of(path) == ecosystem,
    };
    let is_foreign = || is_code(written) && !head.files().any(|file| is_alike(file.path));
    if !is_acted_on && (!is_ours || is_foreign()) {
        return Standing::Unverifiable;
    }
    let is_behind_link = head.follow(written).is_none_or(|target| target != written);
    if is_behind_link
        || diff.is_in_texts(path::file_name(written))
        || Ignores::of(&head.repo, head.files()).covers(written, path::extension(written).is_empty())
        || !diff.head_lacks(written)
    {
        return Standing::Unverifiable;
    }
    let certain = match action {
        Action::Add => !may_be_output(written) || !diff.adds(path::stem(written)),
        Action::Remove => true,
        // A path that starts nowhere in the repository may be of a fork or a dependency.
        Action::Edit => is_in_known_folder || written.split_once('/').is_none_or(|(top, _)| head.is_folder(top)),
        Action::Locate | Action::Affect => !may_be_output(written),
        // With the wrong folder, it is still a file that the repository has.
        Action::Cite => {
            is_in_known_folder
                && head.is_folder(path::parent(written))
                && !head.files().any(|file| names(path::file_name(written), file.path))
        }
    };
    match action {
        Action::Add => Standing::fails(&NOT_ADDED, "the change adds no file {}", certain),
        Action::Remove => {
            Standing::fails(&NOT_REMOVED, "the change does not remove {}: there was no such file", certain)
        }
        _ => Standing::fails(&UNKNOWN_REFERENCE, "there is no file {}, before or after the change", certain),
    }
}
