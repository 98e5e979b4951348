//! The subcommands and flags that one file gives to an argument parser. The index joins the files into a tree.

mod argparse;
mod calls;
mod clap;
mod click;
mod go;
mod javascript;
mod parsers;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

pub use self::parsers::Parser;
use super::{Declaration, Ecosystem, Expr, Kind, Language};
use crate::text::Text;

/// The words of which a file has at least one, if it is worth reading for this.
pub fn markers(ecosystem: Ecosystem) -> &'static [&'static str] {
    match ecosystem {
        Ecosystem::Rust => &["clap", "Subcommand", "structopt"],
        Ecosystem::Python => &["argparse", "add_argument", "add_parser", "click", "typer", "add_typer", "add_command"],
        Ecosystem::Go => &["cobra", "pflag", "flag", "AddCommand"],
        Ecosystem::JavaScript => &["commander", "yargs", "parseArgs", "cac"],
        _ => &[],
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CommandLine {
    pub commands: Vec<Command>,
    pub flags: Vec<Flag>,
    pub links: Vec<Link>,
    /// The types, variables and functions by which other files may refer to a command.
    pub names: Vec<(String, Ref)>,
    pub notes: Vec<(Ref, Note)>,
}

/// A way to refer to a command, or to a set of flags.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Ref {
    /// The one of this file with this id.
    Here(usize),
    /// A name that another file may define, perhaps with a module before it.
    Named(String),
    #[default]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Command {
    pub id: usize,
    /// With its aliases. A set of flags has none, and nor may a program.
    pub names: Vec<String>,
    /// Where its declaration is.
    pub at: usize,
    /// Whether it is made in the way that a whole program is.
    pub is_program: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Flag {
    pub of: Ref,
    /// Each way to write it, with its dashes.
    pub names: Vec<String>,
    pub at: usize,
    /// Whether the subcommands take it too.
    pub is_global: bool,
}

/// A child that has a name is a subcommand. One that has none adds what it has to its parent, as it does if `is_merged`.
#[derive(Debug, Serialize, Deserialize)]
pub struct Link {
    pub parent: Ref,
    pub child: Ref,
    pub is_merged: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// It takes flags, or subcommands, that are not written out.
    OtherFlags,
    OtherCommands,
    /// A word after it may be a value.
    Positional,
    /// It takes the start of a flag for the whole.
    Abbreviations,
    /// This function gets it, and may add anything.
    GivenTo(String),
}

/// What a family's reader writes to.
struct Writer<'a> {
    source: &'a str,
    text: Text,
    line: CommandLine,
    declarations: Vec<Declaration>,
}

impl Language {
    /// Adds a declaration for each flag and each command that has a name.
    pub(super) fn command_line(&self, source: &str, root: Node, declarations: &mut Vec<Declaration>) -> CommandLine {
        let has = |word: &&str| super::lexer::has_word(source, word);
        if !markers(self.ecosystem).iter().any(has) {
            return CommandLine::default();
        }
        let mut writer =
            Writer { source, text: Text::new("", source), line: CommandLine::default(), declarations: Vec::new() };
        let family: calls::Family = match self.ecosystem {
            Ecosystem::Rust => {
                clap::derived(&mut writer, declarations);
                clap::BUILDER
            }
            Ecosystem::Python => argparse::FAMILY,
            Ecosystem::Go => go::FAMILY,
            _ if has(&"yargs") => javascript::YARGS,
            _ => javascript::COMMANDER,
        };
        calls::read(&mut writer, root, &family);
        writer.finish(declarations)
    }
}

impl Writer<'_> {
    fn command(&mut self, id: usize, is_program: bool) -> Ref {
        if self.line.commands.last().is_none_or(|last| last.id != id) {
            self.line.commands.push(Command { id, names: Vec::new(), at: id, is_program });
        }
        Ref::Here(id)
    }

    /// Gives a command a name that the source spells as it is.
    fn name(&mut self, of: &Ref, name: (&str, usize)) {
        self.name_as(of, name.0, name);
    }

    /// Gives a command a name. The first is the one that it is declared by, which the source spells as `written` at `at`.
    fn name_as(&mut self, of: &Ref, name: &str, (written, at): (&str, usize)) {
        let Some(command) = self.line.commands.iter_mut().rev().find(|command| *of == Ref::Here(command.id)) else {
            return;
        };
        command.names.push(name.to_owned());
        if command.names.len() == 1 {
            command.at = at;
            self.declare(Kind::Command, written, at);
        }
    }

    fn flag(&mut self, of: &Ref, names: Vec<String>, (written, at): (&str, usize), is_global: bool) {
        self.line.flags.push(Flag { of: of.clone(), names, at, is_global });
        self.declare(Kind::Flag, written, at);
    }

    /// Gives the flag that was added last its default.
    fn default(&mut self, value: Option<Expr>) {
        self.declarations.last_mut().into_iter().zip(value).for_each(|(flag, value)| flag.value = value);
    }

    fn declare(&mut self, kind: Kind, written: &str, at: usize) {
        self.declarations.push(Declaration::new(kind, written, self.text.line_of(at) as u32, at));
    }

    fn link(&mut self, parent: &Ref, child: Ref, is_merged: bool) {
        self.line.links.push(Link { parent: parent.clone(), child, is_merged });
    }

    fn note(&mut self, of: &Ref, note: Note) {
        self.line.notes.push((of.clone(), note));
    }

    /// Nothing more is known of what it takes.
    fn open(&mut self, of: &Ref) {
        self.note(of, Note::OtherFlags);
        self.note(of, Note::OtherCommands);
    }

    /// A declaration says how its flag or command is written and whose it is, so that a change to either is a loss.
    fn finish(self, all: &mut Vec<Declaration>) -> CommandLine {
        let line = self.line;
        let flags: rustc_hash::FxHashMap<_, _> = line.flags.iter().map(|flag| (flag.at, flag)).collect();
        let commands: rustc_hash::FxHashMap<_, _> =
            line.commands.iter().flat_map(|it| [((it.at, true), it), ((it.id, false), it)]).collect();
        let owner = |of: &Ref| match of {
            Ref::Here(id) => commands
                .get(&(*id, false))?
                .names
                .first()
                .or(line.names.iter().find(|(_, it)| it == of).map(|(name, _)| name))
                .cloned(),
            Ref::Named(name) => Some(name.clone()),
            Ref::Unknown => None,
        };
        for mut declaration in self.declarations {
            let flag = flags.get(&declaration.at).filter(|_| declaration.kind == Kind::Flag);
            let names =
                flag.map(|flag| &flag.names).or(commands.get(&(declaration.at, true)).map(|command| &command.names));
            declaration.attributes = names.cloned().unwrap_or_default();
            declaration.owner = flag.and_then(|flag| owner(&flag.of));
            all.push(declaration);
        }
        line
    }
}
