//! Subcommands and flags, with the program that they are passed to.

use super::flag::Flag;
use super::subcommand::Subcommand;
use crate::checks::{Claims, Passage};
use crate::documents::TokenKind;
use crate::documents::commands::Command;
use crate::languages::Family;
use crate::text::path::file_name;
use crate::text::word::is_among;

/// After one of these, the flags are its own.
const WRAPPED: &str = "python python3 node npx bash sh exec pytest docker";
/// No subcommand stands further along, and each claim holds all the words before it.
const MAX_SUBCOMMAND_POSITION: usize = 5;
const MAX_ARGUMENTS: usize = 64;

pub fn extract(passage: &Passage, claims: &mut Claims) {
    if passage.is_code_span() && passage.text.starts_with('-') {
        for word in passage.text.split([' ', ',', '/', '|']).filter(|word| word.starts_with("--")) {
            add_flag(passage, word, None, &[], claims);
        }
        return;
    }
    if matches!(passage.kind, TokenKind::Fence(_)) && passage.family().is_none_or(|family| family == Family::Shell) {
        in_help(passage, claims);
    }
    for command in &passage.commands {
        let (program, skipped) = plugin(command).unwrap_or_else(|| {
            let (program, skipped) = program(command);
            (program.to_owned(), skipped)
        });
        let program = program.as_str();
        if program.starts_with('-') {
            continue;
        }
        let own = command.arguments[skipped..].iter().take(MAX_ARGUMENTS);
        let mut before = Vec::new();
        for argument in own.take_while(|argument| argument.text != "--" && !is_among(argument.text, WRAPPED)) {
            let word = argument.text.trim_start_matches('[');
            let word = if word.starts_with('-') { word.trim_end_matches(']') } else { argument.text };
            // What is in quotes is a value, as in `--ldflags "-s"`.
            let is_quoted = passage.document.text.body[..argument.at].ends_with(['"', '\'']);
            if !is_quoted {
                add_flag(passage, word, Some(program), &before, claims);
            }
            if is_verb(word) && !is_quoted && !passage.is_unlabelled() && before.len() <= MAX_SUBCOMMAND_POSITION {
                claims.add(
                    argument.span(),
                    Subcommand { name: word.to_owned(), program: program.to_owned(), before: before.clone() },
                );
            }
            before.push(word.to_owned());
        }
    }
}

pub fn is_verb(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase()) && text.chars().all(|c| c.is_ascii_lowercase() || c == '-')
}

/// Cargo and git run `cargo-x` for `cargo x`, and cargo passes the `x` on.
fn plugin(command: &Command) -> Option<(String, usize)> {
    let (launcher, first) = (command.program.text, command.arguments.first()?.text);
    match launcher.strip_prefix("cargo-") {
        Some(name) => (name == first).then(|| (launcher.to_owned(), 1)),
        None => (matches!(launcher, "cargo" | "git") && is_verb(first) && first != "run")
            .then(|| (format!("{launcher}-{first}"), 1)),
    }
}

/// The flags that start the lines of a program's help.
fn in_help(passage: &Passage, claims: &mut Claims) {
    let is_heading = |line: &&str| {
        line.trim_end()
            .strip_suffix(':')
            .and_then(|it| it.rsplit(' ').next())
            .is_some_and(|it| is_among(it, "options flags arguments"))
    };
    // The heading may stand above the block.
    let is_entry = |line: &&str| line.trim_start().starts_with('-') && line.trim().contains("   ");
    let is_list = passage.is_unlabelled() && passage.text.lines().next().is_some_and(|it| is_entry(&it));
    for line in passage.text.lines().skip_while(|line| !is_list && !is_heading(line)).map(str::trim_start) {
        let names = line.split("  ").next().filter(|_| line.starts_with('-')).unwrap_or_default();
        for word in names.split([' ', ',']).filter(|word| word.starts_with("--")) {
            add_flag(passage, word, None, &[], claims);
        }
    }
}

/// The program that receives the flags, and how many arguments come before its own.
fn program<'a>(command: &Command<'a>) -> (&'a str, usize) {
    let launcher = command.program.text;
    let position = |wanted: fn(&str) -> bool| command.arguments.iter().position(|argument| wanted(argument.text));
    match command.arguments.first().map(|first| first.text) {
        // An example's arguments are not the project's.
        Some("run") if launcher == "cargo" && position(|text| text == "--example").is_none() => {
            position(|text| text == "--").map_or((launcher, 0), |at| ("cargo run", at + 1))
        }
        Some("run") if launcher == "go" && position(|text| text == "." || text.starts_with("./cmd/")) == Some(1) => {
            ("go run", 2)
        }
        Some(script) if is_among(launcher, "python python3 node bash sh ruby") && script.contains('.') => (script, 1),
        _ if launcher.starts_with('@') => (launcher, 0),
        _ => (file_name(launcher).split('@').next().unwrap_or(launcher), 0),
    }
}

fn add_flag(passage: &Passage, word: &str, program: Option<&str>, before: &[String], claims: &mut Claims) {
    let name = word.split(['=', '[']).next().unwrap_or_default();
    let is_flag = name.strip_prefix("--").or(name.strip_prefix('-')).is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_alphabetic())
            && rest.ends_with(|c: char| c.is_ascii_alphanumeric())
            && rest.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    });
    if is_flag && !super::is_built_in(name) {
        let (program, leads_entry) = (program.map(str::to_owned), passage.leads_entry());
        claims
            .add(passage.span_of(name), Flag { name: name.to_owned(), program, before: before.to_vec(), leads_entry });
    }
}
