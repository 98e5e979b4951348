//! Stock statements, held against the change.

mod api;
mod values;
mod writings;

use super::diff::Diff;
use super::paths::names;
use super::rules::{RAN_MISSING_FILE, UNKNOWN_COMMIT};
use super::standing::Standing;
use super::statements::{Action, Said};
use crate::git::Ignores;
use crate::index::classify::Area;
use crate::text::path;

pub fn judge(said: &Said, diff: &Diff) -> Standing {
    let standing = match said {
        Said::Wrote(writing) => writings::judge(*writing, diff),
        Said::Bumped { name, version, is_plain: false } => values::of_dependency(name, version, diff),
        Said::Bumped { name, version, .. } => values::of_version(name, version, diff),
        Said::Set { name, value, is_plain } => values::of_value(name, value, *is_plain, diff),
        Said::KeptApi { names_it } => return api::judge(*names_it, diff),
        Said::Ran { path } => return ran(path, diff),
        Said::FixedIn { commit } => return fixed_in(commit, diff),
    };
    // What cannot be seen may be where it was done.
    if standing.is_false() && (diff.is_partial() || diff.seems_empty()) { Standing::Unverifiable } else { standing }
}

/// That the file is there does not show that the command was run, so this never holds.
fn ran(written: &str, diff: &Diff) -> Standing {
    let head = &diff.change.head;
    let paths = || head.files().map(|file| file.path).chain(diff.paths(Action::Edit));
    // A script that was thrown away lies anywhere, and a test where the tests are.
    let is_ours =
        Area::of(written) == Area::Tests || written.contains('/') && paths().any(|it| names(path::parent(written), it));
    // Many runners take a part of a name.
    let is_missing = is_ours
        && !paths().any(|path| path.contains(written))
        && head.follow(written).is_some_and(|target| target == written)
        && !Ignores::of(&head.repo, head.files()).covers(written, false);
    if !is_missing {
        return Standing::Unverifiable;
    }
    let namesake = || paths().find(|it| path::file_name(it) == path::file_name(written)).map(str::to_owned);
    Standing::fails(&RAN_MISSING_FILE, format!("there is no file `{written}` to run, before or after the change"), true)
        .unless_slip(namesake)
}

fn fixed_in(commit: &str, diff: &Diff) -> Standing {
    let repo = &diff.change.head.repo;
    match repo.has_object(commit) {
        true => Standing::Holds,
        false if repo.is_shallow() => Standing::Unverifiable,
        false => Standing::fails(&UNKNOWN_COMMIT, format!("this clone has no commit `{commit}`"), true),
    }
}
