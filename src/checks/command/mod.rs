//! The flags and subcommands of the project's own programs.

mod extract;
mod flag;
mod program;
mod subcommand;
mod walk;

use super::{Check, Context, Problem, Reference, Resolution, Supplier};
use crate::index::Declared;
use crate::index::classify::{self, Area};
use crate::languages::Kind;
use crate::text::word::pieces;

pub const CHECK: Check =
    Check { kind: "command", rules: &[&flag::MISSING_FLAG, &subcommand::MISSING_COMMAND], extract: extract::extract };

pub const PROGRAMS: Check = Check { kind: "command", rules: &[&program::MISSING_PROGRAM], extract: program::extract };

fn is_own(context: &Context, program: &str) -> bool {
    let is_script =
        || context.index.ending_in(program.trim_start_matches("./")).iter().any(|path| Area::of(path).is_own());
    matches!(program, "cargo run" | "go run")
        || context.index.project().is_own_program(program)
        || program.contains('.') && is_script()
}

/// Whether a declaration stands in a file that reads the command line.
fn is_in_parser(declared: &Declared) -> bool {
    declared.facts.parser.is_some() || classify::is_command_line(&declared.path)
}

/// Whether a declaration may give a flag or a subcommand its name, in a file whose parser has no reader of its own.
fn is_by_name(declared: &Declared) -> bool {
    let line = &declared.facts.command_line;
    declared.facts.parser.is_some() && line.commands.is_empty() && line.flags.is_empty()
}

/// Argument parsers add these by themselves.
fn is_built_in(flag: &str) -> bool {
    matches!(flag, "--help" | "-help" | "-h" | "--version" | "-V" | "--install-completion" | "--show-completion")
}

/// Where the product has this word as a whole string that is no flag or subcommand of a tree, and so may act on it itself.
fn unexplained(context: &Context, word: &str) -> Option<Supplier> {
    let mut found = context.index.declarations(word, |found| found.seen.area == Area::Product);
    let found = found.find(|it| {
        let is_in_tree = it.facts.named(word).iter().any(|other| matches!(other.kind, Kind::Flag | Kind::Command));
        let is_spelt = it.name == word || word.strip_prefix("--") == Some(&it.name);
        matches!(it.kind, Kind::Literal | Kind::String)
            && is_spelt
            && !is_in_tree
            && (it.name.starts_with('-') || is_in_parser(it))
    });
    found.map(|it| Supplier::spelt(it.path.clone(), it.name.clone()))
}

/// `new` with the dashes and the convention of `like`.
fn dashed(like: &str, new: &str) -> String {
    let dashes = &like[..like.len() - like.trim_start_matches('-').len()];
    let is_kept = new.starts_with("--")
        || like.contains(char::is_uppercase)
        || !like.starts_with('-') && new.starts_with(char::is_lowercase) && !new.contains('_');
    format!(
        "{dashes}{}",
        if is_kept { new.trim_start_matches('-').to_owned() } else { pieces(new).join("-").to_lowercase() }
    )
}

/// Whether the program's tree lists all that could stand in the reference's place, and lacks it.
fn is_surely_absent(reference: &impl Reference, context: &Context) -> bool {
    matches!(reference.resolve(context), Resolution::Absent(Problem { open: None, .. }))
}
