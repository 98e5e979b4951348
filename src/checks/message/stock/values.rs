//! Whether a change gives a version or a value to what the message names.

use std::collections::BTreeSet;

use super::super::diff::{Contents, Diff, folded};
use super::super::rules::{NOT_BUMPED, NOT_SET};
use super::super::standing::Standing;
use super::super::statements::Action;
use crate::index::classify::Area;
use crate::languages::lexer::has_word;
use crate::text::word::is_screaming;
use crate::text::{path, quoted};

const MANIFESTS: &str = "package.json pyproject.toml requirements.txt Cargo.toml go.mod composer.json";

/// A lock file or a manifest may give a version this many lines below its name.
const LINES_BELOW: usize = 3;

/// A message says "60 s" or "5 MB" of what the code counts in other units.
const SCALES: [f64; 11] = [1.0, 60.0, 100.0, 1e3, 1024.0, 3600.0, 6e4, 86400.0, 1e6, 1048576.0, 3.6e6];

/// For words such as "use left-pad 1.3.0", which are true as well if it was at that version before.
pub fn of_dependency(name: &str, version: &str, diff: &Diff) -> Standing {
    let is_old = || diff.files().any(|(_, it)| it.removed.contains(version));
    match listing(name, diff) {
        Some(line) if has_version(&line, version) => Standing::Holds,
        Some(_) if !version.ends_with('+') && !is_old() => of_version(name, version, diff),
        _ => Standing::Unverifiable,
    }
}

/// Where a manifest at the root, or above a changed file, lists it.
fn listing(name: &str, diff: &Diff) -> Option<String> {
    let head = &diff.change.head;
    let folders: BTreeSet<_> = diff.paths(Action::Edit).flat_map(path::ancestors).chain([""]).collect();
    let paths =
        folders.into_iter().flat_map(|folder| MANIFESTS.split(' ').filter_map(move |file| path::join(folder, file)));
    let mut texts = paths.filter_map(|path| head.repo.text(head.get(&path)?.id).ok());
    let lists = |line: &&str| {
        let mut names = line.split(|c: char| !c.is_alphanumeric() && !"@/._-".contains(c)).filter(|it| !it.is_empty());
        names.next().is_some_and(|first| first == name || path::file_name(first) == name)
            && line.contains(char::is_numeric)
    };
    texts.find_map(|text| text.split(['\n', ',', '[']).flat_map(|it| it.split(":{")).find(lists).map(str::to_owned))
}

pub fn of_version(name: &str, version: &str, diff: &Diff) -> Standing {
    let has_it = |line: &str| has_version(line, version);
    let named = || added_near(name, diff);
    if named().any(has_it) || diff.paths(Action::Add).any(has_it) {
        return Standing::Holds;
    }
    // What is pinned by a commit or a digest shows no version.
    let is_pinned = |line: &str| line.split(|c: char| !c.is_ascii_hexdigit()).any(|run| run.len() >= 40);
    let is_unseen = diff.paths(Action::Edit).any(|path| path.ends_with(".lockb"));
    if is_unseen || added(diff).any(has_it) || named().any(is_pinned) {
        return Standing::Unverifiable;
    }
    Standing::fails(&NOT_BUMPED, format!("no added line has the version {}", quoted(version)), true)
}

fn has_version(line: &str, version: &str) -> bool {
    // A name spells 4.6 as `4_6` or `4-6`.
    let [line, version] = [line, version].map(|it| it.replace(['_', '-'], "."));
    let version = version.trim_end_matches('+').trim_end_matches(".x").trim_end_matches(".0");
    line.match_indices(version).any(|(at, _)| {
        let before = line[..at].strip_suffix('.').filter(|_| !version.contains('.')).unwrap_or(&line[..at]);
        !before.ends_with(char::is_numeric) && !line[at + version.len()..].starts_with(char::is_numeric)
    })
}

pub fn of_value(name: &str, value: &str, is_plain: bool, diff: &Diff) -> Standing {
    let stated = number_at(value);
    let has_it = |line: &str| match stated {
        Some(stated) => numbers(line)
            .any(|it| SCALES.iter().any(|scale| is_same(it, stated * scale) || is_same(it * scale, stated))),
        None => has_word(&line.to_lowercase(), &value.to_lowercase()),
    };
    if added_near(name, diff).any(has_it) {
        return Standing::Holds;
    }
    let own = || diff.files().filter(|(file, _)| Area::of(file.path()) < Area::Examples).map(|(_, contents)| contents);
    let was_so = |it: &Contents| it.texts.removed_texts().filter_map(|line| literal_given(line, name)).any(has_it);
    if !is_plain && own().any(was_so) {
        return Standing::Unverifiable;
    }
    let is_alike = |given: &&str| number_at(given).is_some() == stated.is_some();
    if let Some(given) =
        own().flat_map(|it| it.texts.added_texts()).filter_map(|line| literal_given(line, name)).find(is_alike)
    {
        return Standing::fails(&NOT_SET, format!("the change sets {} to {}", quoted(name), quoted(given)), true);
    }
    let kept: Vec<_> = own()
        .flat_map(|it| it.texts.new.body.lines())
        .filter_map(|line| literal_given(line, name))
        .filter(is_alike)
        .collect();
    match kept[..] {
        [given] if is_screaming(name) && !has_it(given) && !diff.removes(name) => {
            Standing::fails(&NOT_SET, format!("{} is still {}", quoted(name), quoted(given)), true)
        }
        _ if !is_plain || diff.adds(name) || diff.removes(name) || added(diff).any(has_it) => Standing::Unverifiable,
        _ => Standing::fails(&NOT_SET, format!("no changed line has {}, or that value", quoted(name)), true),
    }
}

fn added(diff: &Diff) -> impl Iterator<Item = &str> {
    diff.files().flat_map(|(_, contents)| contents.texts.added_texts())
}

/// The added lines that have `name`, or stand just below one that has.
fn added_near<'a>(name: &str, diff: &'a Diff) -> impl Iterator<Item = &'a str> {
    let name = folded(name);
    diff.files().flat_map(move |(_, contents)| {
        let new = &contents.texts.new;
        let has_name = |line| folded(&new.body[new.line_span(line)]).contains(&name);
        let lines = contents.texts.hunks.iter().flat_map(|hunk| hunk.new.clone());
        let near = lines.filter(|&line| (line.saturating_sub(LINES_BELOW).max(1)..=line).any(has_name));
        near.map(|line| &new.body[new.line_span(line)]).collect::<Vec<_>>()
    })
}

/// What a line such as `timeout: int = 45` gives to `name`, if that is one literal.
fn literal_given<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let at = line
        .match_indices(name)
        .map(|(at, _)| at)
        .find(|&at| !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))?;
    let rest = line[at + name.len()..].trim_start_matches(['"', '\'', ' ']).split([',', ';', ')', '}', '#']).next()?;
    let given = Some(rest)
        .filter(|rest| rest.starts_with([':', '=']) && !rest.contains("=="))?
        .rsplit([':', '='])
        .next()?
        .trim();
    let is_number = given.chars().all(|c| c.is_ascii_digit() || "._".contains(c)) && number_at(given).is_some();
    let is_text = given.len() > 1
        && given.starts_with(['"', '\''])
        && given.ends_with(['"', '\''])
        && number_at(&given[1..]).is_none();
    (is_number || is_text || matches!(&*given.to_lowercase(), "true" | "false")).then_some(given)
}

/// The number that starts `text`, whatever unit follows.
fn number_at(text: &str) -> Option<f64> {
    let digits = text.split(|c: char| !c.is_ascii_digit() && !"._".contains(c)).next()?;
    digits
        .replace('_', "")
        .trim_end_matches('.')
        .parse()
        .ok()
        .filter(|_| text.starts_with(|c: char| c.is_ascii_digit()))
}

fn numbers(line: &str) -> impl Iterator<Item = f64> {
    line.split(|c: char| !c.is_alphanumeric() && !"._".contains(c)).filter_map(number_at)
}

fn is_same(one: f64, other: f64) -> bool {
    (one - other).abs() < 1e-9
}
