//! The facts that a change takes away.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::classify::{Area, Content};
use super::disturbed::disturbed;
use super::manifest::{self, Manifest};
use super::{Fact, Facts, Index, api, page_losses, settings, signatures, vanished};
use crate::git::{self, Change, FileChange, Kind as FileKind, Version};
use crate::languages::{Declaration, Expr, Kind, Runner};
use crate::model::parallel;
use crate::text::path::{ancestors, file_name, parent, stem};

/// Below this many files, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

/// Names are first told from the text alone, and a file is parsed only to [confirm] one that
/// some doc cites.
///
/// [confirm]: Losses::confirm
#[derive(Default)]
pub struct Losses {
    /// Each with whether only tests lose it.
    certain: FxHashMap<u32, bool>,
    /// Each with the positions of the changed files that may have lost it.
    suspected: FxHashMap<u32, Vec<usize>>,
    /// Whether a file has gone, or a name has gone from a file's code altogether.
    pub has_removal: bool,
}

impl Losses {
    pub fn of(change: &Change, index: &Index) -> Self {
        let mut losses = Self::default();
        let found = parallel::map(&change.files, PARALLEL_FROM, |file| of_file(file, index));
        for (position, (certain, suspected, has_removal)) in found.into_iter().enumerate() {
            losses.has_removal |= has_removal;
            losses.add(&change.files[position], certain, index);
            suspected.into_iter().for_each(|key| losses.suspected.entry(key).or_default().push(position));
        }
        if losses.certain.contains_key(&Fact::AnyFile.key()) {
            losses.certain.extend(dangling_links(change).map(|key| (key, false)));
        }
        losses
    }

    pub fn is_empty(&self) -> bool {
        self.certain.is_empty() && self.suspected.is_empty()
    }

    /// Settles each suspicion for which `is_cited`, and drops the rest.
    pub fn confirm(&mut self, change: &Change, index: &Index, is_cited: impl Fn(u32) -> bool) {
        let suspected = std::mem::take(&mut self.suspected).into_iter();
        let mut files: Vec<usize> = suspected.filter(|&(key, _)| is_cited(key)).flat_map(|(_, files)| files).collect();
        files.sort_unstable();
        files.dedup();
        let lost = parallel::map(&files, 2, |&position| lost_declarations(&change.files[position], index));
        files.into_iter().zip(lost).for_each(|(position, keys)| self.add(&change.files[position], keys, index));
    }

    fn add(&mut self, file: &FileChange, keys: Vec<u32>, index: &Index) {
        let is_test = !keys.is_empty() && file.old.as_ref().is_some_and(|old| is_in_test_suite(&old.path, index));
        keys.into_iter().for_each(|key| *self.certain.entry(key).or_insert(true) &= is_test);
    }

    pub fn has_certain(&self) -> bool {
        !self.certain.is_empty()
    }

    /// Whether a claim is affected that depends on this key, as [`Fact::cited`] gives it.
    pub fn has(&self, cited: u32) -> bool {
        let is_lost = |key: u32| self.certain.get(&key).is_some_and(|&in_tests| !in_tests || Fact::sees_tests(cited));
        is_lost(Fact::key_of(cited)) || is_lost(Fact::Packages.key())
    }

    pub fn suspects(&self, key: u32) -> bool {
        self.suspected.contains_key(&key)
    }
}

/// The keys of the facts that one file's change takes away, those of the facts that it may, and whether it removes
/// anything outright.
fn of_file(file: &FileChange, index: &Index) -> (Vec<u32>, Vec<u32>, bool) {
    let Some(old) = &file.old else { return Default::default() };
    let (mut certain, mut suspected) = (Vec::new(), Vec::new());
    let kept = file.new.as_ref().filter(|new| new.path == old.path && new.kind == old.kind);
    if kept.is_none() || old.kind != FileKind::File {
        certain.extend(vacated(&old.path, index).map(Fact::key));
    }
    let read = |version: &Version| index.sources.text(version.file()).unwrap_or_default();
    let (before, after) = (read(old), kept.map(read).unwrap_or_default());
    if after.lines().count() < before.lines().count() {
        certain.push(Fact::Lines(file_name(&old.path)).key());
    }
    let identity = |source: &str| Manifest::read(&old.path, || source.to_owned()).identity;
    if manifest::is_manifest(&old.path)
        && !index.is_subpackage(&old.path)
        && (kept.is_none() || identity(&before) != identity(&after))
    {
        certain.push(Fact::Packages.key());
    }
    certain.extend(page_losses::of(old, kept, [&before, &after], index).into_iter().map(Fact::key));
    let shapes_others = api::is_build_config(&old.path) || settings::is_schema(&old.path);
    certain.extend((shapes_others && before != after).then(|| Fact::Inheritance.key()));
    let mut has_removal = kept.is_none();
    match Content::of(&old.path).language() {
        _ if Runner::of(&old.path).is_some() => certain.extend(lost_declarations(file, index)),
        Some(language) if kept.is_none() => {
            certain.extend(disturbed(&before, "", language));
            certain.extend(language.parser(&before).map(|_| Fact::CommandLine.key()));
        }
        Some(language) => {
            suspected = disturbed(&before, &after, language);
            has_removal = !suspected.is_empty() && vanished::drops_a_name(&old.path, &before, &after, &suspected);
            suspected.extend(language.is_code().then(|| signatures::grown(&before, &after)).into_iter().flatten());
            suspected.extend(language.parser(&before).filter(|_| before != after).map(|_| Fact::CommandLine.key()));
        }
        None => {}
    }
    (certain, suspected, has_removal)
}

/// Whether a file is among the tests beside a package. Those inside one may be part of its API, as `django.test` is.
fn is_in_test_suite(path: &str, index: &Index) -> bool {
    let suite = ancestors(path).filter(|folder| Area::of_folder(folder) >= Area::Tests).last();
    let is_root = |folder: &str| folder.is_empty() || index.entries(folder).iter().any(|it| manifest::has_contents(it));
    suite.map(parent).is_some_and(is_root)
}

/// The names, of a file and of the folders above it, that go with it.
fn vacated<'a>(path: &'a str, index: &Index) -> impl Iterator<Item = Fact<'a>> {
    let emptied = ancestors(path).take_while(|folder| !index.is_folder(folder));
    // A link to a folder stands for its index page.
    let indexed = ancestors(path).take(usize::from(matches!(stem(path), "index" | "_index" | "README" | "__init__")));
    let names = emptied.chain(indexed).map(file_name).chain([file_name(path), stem(path)]);
    // A route leaves out the number that orders a page.
    let unnumbered = |name| str::trim_start_matches(name, |c: char| c.is_ascii_digit() || c == '-');
    names.flat_map(move |name| [name, unnumbered(name)]).map(Fact::File).chain([Fact::AnyFile])
}

/// The names of the symbolic links that lead nowhere after the change.
fn dangling_links(change: &Change) -> impl Iterator<Item = u32> {
    let head = &change.head;
    let leads_nowhere =
        |link: &git::File| head.follow(link.path).is_some_and(|end| head.get(&end).is_none() && !head.is_folder(&end));
    let links = head.files().filter(|file| file.kind == FileKind::Symlink).filter(leads_nowhere);
    links.flat_map(|link| [file_name(link.path), stem(link.path)]).map(|name| Fact::File(name).key())
}

fn lost_declarations(file: &FileChange, index: &Index) -> Vec<u32> {
    let Some(old) = &file.old else { return Vec::new() };
    let before = index.facts(old.file());
    let after =
        file.new.as_ref().filter(|new| new.path == old.path).map(|new| index.facts(new.file())).unwrap_or_default();
    // Offsets are left out, since any edit above a declaration moves them.
    let describe = |found: &Declaration| {
        let words: Vec<_> = found.written_type.words().chain([""]).chain(found.value.words()).collect();
        let shape = (found.is_private, found.marks, found.position, &found.attributes);
        FxBuildHasher.hash_one((&found.name, found.kind, &found.owner, shape, words))
    };
    let mut unmatched = FxHashMap::<u64, isize>::default();
    before.all().iter().for_each(|found| *unmatched.entry(describe(found)).or_default() += 1);
    let same_parser = after.all().iter().filter(|_| after.parser == before.parser);
    same_parser.for_each(|found| *unmatched.entry(describe(found)).or_default() -= 1);
    let balance = |found: &Declaration| unmatched.get(&describe(found)).copied().unwrap_or(0);
    let mut facts = Vec::new();
    for lost in before.all().iter().filter(|found| balance(found) > 0) {
        let is_of_runner = Runner::of(&old.path).is_some() && matches!(lost.kind, Kind::Include | Kind::Wildcard);
        facts.extend(if is_of_runner { vec![Fact::TaskFiles] } else { lost_with(lost, &after) });
    }
    // A call that was complete may lack what is newly required.
    let is_required = |found: &&Declaration| matches!(found.kind, Kind::Parameter | Kind::Field) && found.is_required();
    for added in after.all().iter().filter(is_required).filter(|found| balance(found) < 0) {
        facts.extend(call_of(added, &before));
    }
    // A type's constructor is also that of the types which inherit from it.
    let is_type = |name: &str| before.named(name).iter().any(|it| it.kind == Kind::Type && it.name == name);
    let types = facts.iter().filter_map(|fact| if let Fact::Name(name) = fact { Some(*name) } else { None });
    let heirs = heirs(index, types.filter(|name| is_type(name) && !after.named(name).is_empty()).collect());
    facts.into_iter().chain(heirs.iter().map(|heir| Fact::Name(heir))).map(Fact::key).collect()
}

/// The names of the types that inherit from these, however indirectly.
fn heirs(index: &Index, types: FxHashSet<&str>) -> FxHashSet<String> {
    let (mut pending, mut found) = (Vec::from_iter(types.into_iter().map(str::to_owned)), FxHashSet::default());
    while let Some(name) = pending.pop() {
        let uses = index.declarations(&name, |it| it.is_exact && it.seen.area < Area::Fixtures);
        let heirs = uses.filter(|it| it.kind == Kind::Base).filter_map(|base| base.owner.clone());
        pending.extend(heirs.filter(|heir| found.insert(heir.clone())).collect::<Vec<_>>());
    }
    found
}

/// The facts that go with a declaration, or with what it said.
fn lost_with<'a>(lost: &'a Declaration, after: &Facts) -> Vec<Fact<'a>> {
    let is_kept = after.has(lost);
    let has_members = |part: &Expr| !matches!(part, Expr::Unknown | Expr::AnyOf(_) | Expr::Text(_) | Expr::Scalar(_));
    let mut facts = match lost.kind {
        Kind::Task | Kind::Feature | Kind::Toolchain => return vec![Fact::Task(&lost.name)],
        Kind::Command | Kind::Flag => vec![Fact::Name(&lost.name), Fact::CommandLine],
        Kind::Base if lost.owner.as_ref().is_some_and(|owner| after.named(owner).is_empty()) => Vec::new(),
        Kind::Base | Kind::Wildcard => vec![Fact::Inheritance],
        Kind::Parameter => call_of(lost, after).into_iter().chain([Fact::Name(&lost.name)]).collect(),
        // Its name need not be in an example that uses what it stands for.
        Kind::Type if is_kept && lost.written_type.parts().chain(lost.value.parts()).any(has_members) => {
            vec![Fact::Name(&lost.name), Fact::Inheritance]
        }
        _ => vec![Fact::Name(&lost.name)],
    };
    for part in lost.written_type.parts().chain(lost.value.parts()).filter(|_| is_kept) {
        if let Expr::Text(literal) | Expr::Scalar(literal) = part {
            facts.push(Fact::literal(literal));
        }
    }
    facts
}

/// What the calls that fill a parameter or a field depend on, if its function or type is in the `other` version too.
fn call_of<'a>(parameter: &'a Declaration, other: &Facts) -> Option<Fact<'a>> {
    parameter.owner.as_ref().filter(|owner| !other.named(owner).is_empty()).map(|owner| Fact::Name(owner))
}
