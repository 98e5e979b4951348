//! The commands of many files, with each reference between them followed.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Command, Flag, Program};
use crate::git::File;
use crate::index::{Declared, Facts, Index};
use crate::languages::Kind;
use crate::languages::command_line::{self, Note, Ref};
use crate::model::parallel;
use crate::text::path::{ends_with, parent, stem};

/// No program has more commands, and a set of flags may be shared by any number of them.
const MAX_COMMANDS: usize = 20_000;
const MAX_DEPTH: usize = 32;

/// A file's position, and a command's id in it.
type Id = (usize, usize);

/// What is said of one command, or of none that is known.
#[derive(Default)]
struct Entry {
    /// Each with whether it is merged.
    children: Vec<(Option<Id>, bool)>,
    own: Command,
    is_program: bool,
}

pub struct Graph {
    paths: Vec<String>,
    entries: FxHashMap<Option<Id>, Entry>,
}

impl Graph {
    pub fn of(index: &Index, files: Vec<File>) -> Self {
        let facts = parallel::map(&files, 4, |&file| index.facts(file));
        let files: Vec<_> = files.iter().map(|file| file.path).zip(facts).collect();
        let mut entries = FxHashMap::<Option<Id>, Entry>::default();
        for (position, (path, facts)) in files.iter().enumerate() {
            let line = &facts.command_line;
            let declared: FxHashMap<_, _> =
                (0..facts.all().len()).map(|at| ((facts.all()[at].at, facts.all()[at].kind), at)).collect();
            let declared = |at: usize, kind| Some(Declared::new(path, facts, *declared.get(&(at, kind))?));
            let resolve = |reference: &Ref| resolve(&files, position, reference);
            for command_line::Command { id, names, at, is_program } in &line.commands {
                let entry = entries.entry(Some((position, *id))).or_default();
                (entry.own.names, entry.own.declared, entry.is_program) =
                    (names.clone(), declared(*at, Kind::Command), *is_program);
            }
            for command_line::Flag { of, names, at, is_global } in &line.flags {
                let flag = declared(*at, Kind::Flag).map(|declared| Flag {
                    names: names.clone(),
                    is_global: *is_global,
                    declared,
                });
                entries.entry(resolve(of)).or_default().own.flags.extend(flag);
            }
            for link in &line.links {
                entries.entry(resolve(&link.parent)).or_default().children.push((resolve(&link.child), link.is_merged));
            }
            for (of, note) in &line.notes {
                let own = &mut entries.entry(resolve(of)).or_default().own;
                // What a function of the project's adds is among the strays.
                let is_foreign = |name: &str| {
                    index.declarations(name, |it| it.is_exact && it.seen.area.is_own()).all(|it| !it.kind.is_item())
                };
                let is_open = matches!(note, Note::GivenTo(function) if is_foreign(function));
                own.has_other_flags |= is_open || *note == Note::OtherFlags;
                own.has_other_commands |= is_open || *note == Note::OtherCommands;
                own.has_positional |= *note == Note::Positional;
                own.takes_abbreviations |= *note == Note::Abbreviations;
            }
        }
        Self { paths: files.iter().map(|(path, _)| (*path).to_owned()).collect(), entries }
    }

    /// The tree from the command that has this name, or else from those in the files of the highest `nearness`.
    pub fn program(&self, name: &str, nearness: impl Fn(&str) -> usize) -> Option<Program> {
        let known = self.entries.iter().filter(|(id, _)| id.is_some());
        let children: FxHashSet<_> = known.flat_map(|(_, entry)| &entry.children).map(|&(child, _)| child).collect();
        let mut orphans: Vec<_> =
            self.entries.keys().flatten().copied().filter(|&id| !children.contains(&Some(id))).collect();
        orphans.sort_unstable();
        let entry = |id: Id| &self.entries[&Some(id)];
        let is_empty =
            |id: Id| entry(id).children.is_empty() && entry(id).own.flags.is_empty() && !entry(id).own.has_other_flags;
        let rank = |&id: &Id| {
            let is_named = entry(id).own.names.iter().any(|own| own == name);
            let may_be_root = entry(id).is_program || !entry(id).own.names.is_empty() && !entry(id).children.is_empty();
            (is_named || may_be_root && !is_empty(id)).then(|| if is_named { 3 } else { nearness(&self.paths[id.0]) })
        };
        let best = orphans.iter().filter_map(rank).max()?;
        // Several commands with other names are parts of a program that is put together in a way which was not understood.
        let is_named_part = |&&id: &&Id| rank(&id) == Some(best) && !entry(id).own.names.is_empty();
        let is_unjoined = best < 3 && orphans.iter().filter(is_named_part).count() > 1;
        let (mut root, mut strays, mut budget) = (Command::default(), Command::default(), MAX_COMMANDS);
        for id in orphans {
            let command = self.command(Some(id), 0, &mut budget);
            let is_beside = nearness(&self.paths[id.0]) == 2;
            match rank(&id) {
                rank if rank == Some(best) && !is_unjoined => root.absorb(command),
                // It is another program's, unless the two are joined by a call that was not understood.
                _ if entry(id).is_program && command.names.is_empty() && !is_beside && id.1 > 0 && best >= 2 => {}
                _ if command.names.is_empty() => {
                    strays.absorb(Command { has_other_flags: false, has_other_commands: false, ..command })
                }
                _ => strays.subcommands.push(command),
            }
        }
        let unplaced = self.command(None, 0, &mut budget);
        strays.absorb(Command { has_positional: false, ..unplaced });
        // Nothing shows that this is the parser which the program runs.
        strays.has_other_flags |= best == 0 || is_unjoined;
        strays.has_other_commands |= best == 0 || is_unjoined;
        // Cargo passes a plugin its own name first, which a command line is read without.
        let plugin = name.strip_prefix("cargo-").and_then(|name| root.subcommand(name)).cloned();
        Some(Program { root: plugin.unwrap_or(root), strays })
    }

    fn command(&self, id: Option<Id>, depth: usize, budget: &mut usize) -> Command {
        let Some(entry) = self.entries.get(&id) else { return Command::default() };
        let mut command = entry.own.clone();
        for &(child, is_merged) in &entry.children {
            *budget = budget.saturating_sub(1);
            if child.is_none() || depth > MAX_DEPTH || *budget == 0 {
                // Of a command that is not known itself, this says nothing more.
                command.has_other_flags |= is_merged && id.is_some();
                command.has_other_commands |= id.is_some();
                continue;
            }
            let child = self.command(child, depth + 1, budget);
            if is_merged || child.names.is_empty() { command.absorb(child) } else { command.subcommands.push(child) }
        }
        command
    }
}

/// A name means what its own file defines, or else the one thing of that name in its module, its folder or any file.
fn resolve(files: &[(&str, Arc<Facts>)], from: usize, reference: &Ref) -> Option<Id> {
    let path = match reference {
        Ref::Here(id) => return Some((from, *id)),
        Ref::Named(path) => path.as_str(),
        Ref::Unknown => return None,
    };
    let mut parts = path.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let (name, module) = (parts.next()?, parts.next());
    let defined = files.iter().enumerate().flat_map(|(position, (_, facts))| {
        let named = facts.command_line.names.iter().filter(move |(own, _)| own == name || own == path);
        named.filter_map(move |(_, it)| if let Ref::Here(id) = it { Some((position, *id)) } else { None })
    });
    let imported = files[from].1.named(name).iter().find(|it| it.kind == Kind::Import);
    let imported =
        imported.and_then(|it| it.value.root().words().next()).map(|it| it.trim_end_matches(".js").replace('.', "/"));
    let imported = imported.as_deref().map(|module| module.trim_start_matches('/'));
    let rank = |&(position, _): &Id| {
        let file = files[position].0;
        let is_the_module = module.or(imported).is_some_and(|module| ends_with(module_path(file), module));
        let is_below_it = module.is_some_and(|module| parent(file).split('/').any(|folder| folder == module));
        (module.is_none() && position == from, is_the_module, is_below_it, parent(file) == parent(files[from].0))
    };
    let mut candidates: Vec<_> = defined.collect();
    let best = candidates.iter().map(rank).max()?;
    candidates.retain(|candidate| rank(candidate) == best);
    candidates.dedup();
    if let [only] = candidates[..] { Some(only) } else { None }
}

/// The path by which a file is imported.
fn module_path(file: &str) -> &str {
    if matches!(stem(file), "__init__" | "index" | "mod") {
        parent(file)
    } else {
        file.rsplit_once('.').map_or(file, |it| it.0)
    }
}
