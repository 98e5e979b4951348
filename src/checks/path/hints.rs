//! What can be told of a path that is not there: what it was meant to be, and whether the source makes it.

use super::places;
use crate::checks::{Context, Supplier};
use crate::index::classify::Area;
use crate::index::{Certainty, Earlier, Use};
use crate::languages::is_code;
use crate::languages::lexer::is_word_byte;
use crate::text::path::{extension, file_name, parent, stem};
use crate::text::spelling::{self, Among, Slip};
use crate::text::word::{identifiers, is_placeholder};

/// A like name in the folder `home`, or the one file of this name elsewhere, which `spell` writes as the doc would.
pub fn likely_meant(context: &Context, wanted: &str, home: &str, spell: impl Fn(&str) -> String) -> Option<Slip> {
    let name = file_name(wanted);
    let entries = context.index.entries(home);
    let allowed = 1 + name.len() / 12;
    let close = entries.iter().filter(|entry| {
        entry.len().abs_diff(name.len()) <= 2 && *entry != name && spelling::may_be_within(name, entry, allowed)
    });
    let close = close.filter_map(|entry| Some((spelling::distance(name, entry, Among::Names)?, entry)));
    let sibling = close.min().filter(|&(edits, _)| edits <= allowed).map(|(_, entry)| entry);
    let mut elsewhere = context.index.ending_in(name);
    elsewhere.retain(|found| Area::of(found) != Area::Fixtures);
    let meant = match (sibling, &elsewhere[..]) {
        (Some(sibling), _) => context.rewritten(name, sibling),
        (None, [only]) => context.rewritten(wanted, &spell(only)),
        _ => None,
    };
    Some(Slip::near(meant?))
}

/// The one file whose path is `wanted` but for the spelling of a folder further up.
pub fn under_misspelt_folder(context: &Context, wanted: &str) -> Option<Slip> {
    let parts: Vec<_> = wanted.split('/').collect();
    let tail = parts.get(parts.len().checked_sub(2).filter(|&at| at > 0)?..)?.join("/");
    let [only] = context.index.ending_in(&tail)[..] else { return None };
    let mut others = only.split('/').zip(&parts).filter(|(real, written)| real != *written);
    let is_slip = only.split('/').count() == parts.len()
        && others.next().is_some_and(|(real, written)| spelling::are_alike(written, real) && !is_placeholder(written))
        && others.next().is_none();
    is_slip.then_some(Slip { meant: context.rewritten(wanted, only)?, is_misspelling: true })
}

/// Whether the file that git pairs with the one at `old` stands for all of it. It does not where it was put aside under an
/// ending such as `.bak`, or is one of several that the old one was split into.
pub fn certainty_of_move(context: &Context, earlier: &Earlier, old: &str, new: &str) -> Certainty {
    let name = file_name(old);
    let start = &old[..old.len() - name.len() + name.find('.').filter(|&at| at > 0).unwrap_or(name.len())];
    let is_part = |path: &str| path.strip_prefix(start).is_some_and(|rest| rest.starts_with(['/', '-', '_']));
    let is_split = is_part(new) && context.index.under(parent(old)).any(|file| file.path != new && is_part(file.path));
    // A folder's own module is split as well where it moves up beside the folder, and leaves a part in it.
    let is_index = matches!(stem(old), "mod" | "index" | "__init__") && stem(new) != stem(old);
    let beside = format!("{}.{}", parent(old), extension(old));
    let is_split = is_split || is_index && new != beside && context.index.file(&beside).is_some();
    let is_put_aside = file_name(new).starts_with(&format!("{name}."));
    Certainty::of(!is_split && !is_put_aside, old == new || earlier.went_only_to(old, new))
}

/// The shortest end of `path`, from `least` on, that a reader of the doc could take for nothing else.
pub fn telling_end<'a>(context: &Context, path: &'a str, least: &str) -> &'a str {
    let starts = path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    let is_telling = |end: &&str| match places(context, end).iter().find(|it| context.index.has_path(it) == Some(true))
    {
        Some(nearest) => nearest == path,
        None => context.index.ending_in(end) == [path],
    };
    starts.map(|start| &path[start..]).filter(|end| end.len() >= least.len()).find(is_telling).unwrap_or(path)
}

/// The programs of the project that spell the path out, whole or in parts, and so make it or look for it.
pub fn spelt_by_source(context: &Context, wanted: &str) -> Vec<Supplier> {
    spelt_in(context, wanted, |found| found.seen.area.is_own() && is_code(found.file.path))
}

/// The same, among the files that `is_wanted` picks.
pub fn spelt_in(context: &Context, wanted: &str, is_wanted: impl Fn(&Use) -> bool) -> Vec<Supplier> {
    let parts: Vec<_> = wanted.split('/').filter(|part| !matches!(*part, "" | "." | "..")).collect();
    let Some(&name) = parts.last() else { return Vec::new() };
    let word = identifiers(name).max_by_key(|word| word.len()).unwrap_or(name);
    let uses = context.index.uses(word).into_iter();
    let programs = uses.filter(|found| found.is_exact && !found.seen.is_only_in_comments() && is_wanted(found));
    let sources = &context.index.sources;
    let is_spelt = |found: &Use| {
        let read = || sources.text(found.file).is_some_and(|source| spells(&source, &parts));
        *sources.spelt_paths.get((found.file.id, wanted.to_owned()), read)
    };
    programs.filter(is_spelt).map(|found| Supplier::spelt(found.file.path.to_owned(), name.to_owned())).collect()
}

/// Whether `parts` stand in order with only slashes, quotes and commas between them, and not as the end of a longer path.
fn spells(source: &str, parts: &[&str]) -> bool {
    let Some((name, folders)) = parts.split_last() else { return false };
    source.match_indices(name).any(|(at, _)| {
        let before = folders.iter().rev().try_fold(&source[..at], |before, folder| {
            before.trim_end_matches(['/', '"', '\'', ',', ' ']).strip_suffix(folder)
        });
        let is_joined = |byte: Option<&u8>| byte.is_some_and(|&byte| is_word_byte(byte) || byte == b'-');
        before.is_some_and(|before| !is_joined(before.trim_end_matches('/').as_bytes().last()))
            && !is_joined(source.as_bytes().get(at + name.len()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_may_be_joined_from_parts_but_not_be_the_end_of_another() {
        let spelt = |source| spells(source, &["data", "a.db"]);
        assert!(spelt("join('data', 'a.db')") && spelt(r#"root / "data" / "a.db""#) && spelt("`${dir}/data/a.db`"));
        assert!(!spelt("'old/data/a.db'") && !spelt("'metadata/a.db'") && !spelt("'data/a.dbx'"));
    }
}
