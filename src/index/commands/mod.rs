//! The tree of subcommands and flags of each of the project's programs, joined from the files that build its parser.

mod graph;

use std::sync::Arc;

use self::graph::Graph;
use super::api::{Origin, Value};
use super::classify::Area;
use super::{Declared, Index, manifest};
use crate::git::File;
use crate::languages::command_line::markers;
use crate::languages::lexer::has_word;
use crate::languages::{Ecosystem, is_code};
use crate::text::path::{self, is_within, parent, stem};

/// A program, or one of its subcommands.
#[derive(Clone, Default)]
pub struct Command {
    pub names: Vec<String>,
    pub declared: Option<Declared>,
    pub flags: Vec<Flag>,
    pub subcommands: Vec<Command>,
    pub has_other_flags: bool,
    pub has_other_commands: bool,
    pub has_positional: bool,
    pub takes_abbreviations: bool,
}

#[derive(Clone)]
pub struct Flag {
    pub names: Vec<String>,
    pub is_global: bool,
    pub declared: Declared,
}

pub struct Program {
    pub root: Command,
    /// The flags and subcommands whose parent could not be told, and which may therefore be anywhere.
    pub strays: Command,
}

impl Command {
    pub fn subcommand(&self, name: &str) -> Option<&Self> {
        self.subcommands.iter().find(|it| it.names.iter().any(|own| own == name))
    }

    /// Itself and all below it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.subcommands.iter().flat_map(Self::all)).collect()
    }

    fn absorb(&mut self, other: Self) {
        self.flags.extend(other.flags);
        self.subcommands.extend(other.subcommands);
        self.has_other_flags |= other.has_other_flags;
        self.has_other_commands |= other.has_other_commands;
        self.has_positional |= other.has_positional;
        self.takes_abbreviations |= other.takes_abbreviations;
    }
}

impl Index {
    /// The program of this name, or the script at this path. `None` where it uses no parser that is read.
    pub fn program(&self, name: &str) -> Arc<Option<Program>> {
        self.programs.get(name.to_owned(), || {
            let (ecosystem, root, start) = self.start_of(name)?;
            let area = start.as_deref().map_or(Area::Product, Area::of);
            let graph = Graph::of(self, self.parser_files(ecosystem, &root, area));
            let source = start.as_ref().and_then(|start| self.text(start)).unwrap_or_default();
            // A start that looks at the arguments itself may hand them to anything.
            let reads_arguments = ["argv[", "argv.", "os.Args[", "env::args"].iter().any(|sign| source.contains(sign));
            // How surely the parser in a file is this program's: it starts there, or names that file.
            let nearness = |path: &str| match start.as_deref() {
                Some(start) if start == path || ecosystem == Ecosystem::Go && parent(start) == parent(path) => 2,
                _ if is_code(name) || reads_arguments => 0,
                _ => usize::from(
                    ecosystem != Ecosystem::Go && has_word(&source, stem(path))
                        || has_word(&source, path::file_name(parent(path)))
                            && !is_within(start.as_deref().unwrap_or_default(), parent(path)),
                ),
            };
            graph
                .program(name, nearness)
                .filter(|program| !is_code(name) || !program.root.has_other_flags || !program.root.flags.is_empty())
        })
    }

    /// Its language, the folder of its package, and the file that it starts in.
    fn start_of(&self, name: &str) -> Option<(Ecosystem, String, Option<String>)> {
        if is_code(name) {
            let script = self.ending_in(name.trim_start_matches("./")).into_iter().find(|it| Area::of(it).is_own())?;
            return Some((Ecosystem::of(script), parent(script).to_owned(), Some(script.to_owned())));
        }
        let starts = self.project().programs(name).iter().map(|program| {
            let (ecosystem, folder) = (manifest::ecosystem(&program.manifest), parent(&program.manifest));
            let start = program.start.as_deref().and_then(|start| match ecosystem {
                Ecosystem::Python if !is_code(start) => {
                    let module = self.api().import(start.split(':').next()?, Origin::Doc(Some(ecosystem)));
                    if let Value::Module(module) = module { Some(module.path().to_owned()) } else { None }
                }
                Ecosystem::JavaScript => self.entry_source(folder, start),
                _ => path::join(folder, start).filter(|file| self.file(file).is_some()),
            });
            let main = || path::join(folder, "main.go").filter(|file| self.file(file).is_some());
            // A Rust program often keeps its parser in another crate.
            let root = if ecosystem == Ecosystem::Rust { "" } else { self.project().root_of(&program.manifest) };
            (ecosystem, root.to_owned(), start.or_else(main))
        });
        let mut starts: Vec<_> = starts
            .filter(|(ecosystem, root, _)| !self.parser_files(*ecosystem, root, Area::Product).is_empty())
            .collect();
        starts.sort_by_key(|(.., start)| start.is_none());
        // One name may be that of two programs, written in two languages.
        let is_one = starts.windows(2).all(|pair| pair[0].0 == pair[1].0);
        starts.into_iter().next().filter(|_| is_one)
    }

    fn parser_files(&self, ecosystem: Ecosystem, root: &str, area: Area) -> Vec<File<'_>> {
        let markers = markers(ecosystem);
        self.prepare(markers);
        let uses = markers.iter().flat_map(|marker| self.uses(marker));
        let uses = uses.filter(|it| it.is_exact && !it.seen.is_only_in_comments() && it.seen.area <= area);
        let mut files: Vec<_> = uses
            .map(|it| it.file)
            .filter(|it| is_within(it.path, root) && Ecosystem::of(it.path) == ecosystem)
            .collect();
        files.sort_by_key(|file| file.path);
        files.dedup_by_key(|file| file.path);
        files
    }
}
