//! The flags and subcommands of the project's own programs.

mod extract;
mod flag;
mod subcommand;

use super::{Check, Context, Reason};
use crate::index::Declared;
use crate::index::classify::{self, Area};
use crate::languages::{Parser, is_code};
use crate::text::word::pieces;

pub const CHECK: Check =
    Check { kind: "command", rules: &[&flag::MISSING_FLAG, &subcommand::MISSING_COMMAND], extract: extract::extract };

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

/// Why a program's flags cannot all be listed. A thin program leaves them to a dependency.
fn openness(context: &Context, program: &str) -> Option<Reason> {
    let words: Vec<_> = Parser::names().filter_map(|name| name.split('.').next()).collect();
    context.index.prepare(&words);
    let is_its_parser = |found: crate::index::Use| {
        let path = found.file.path;
        let is_its = if is_code(program) {
            path.ends_with(program.trim_start_matches("./"))
        } else {
            Area::of(path) == Area::Product
        };
        found.is_exact && is_its && context.index.facts(found.file).parser.is_some()
    };
    (!words.iter().flat_map(|word| context.index.uses(word)).any(is_its_parser)).then_some(Reason::UnlistedCommands)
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
