//! Long flags and subcommands, with the program that they are passed to.

use super::flag::Flag;
use super::subcommand::Subcommand;
use crate::checks::{Claims, Passage};
use crate::documents::commands::Command;
use crate::text::path::file_name;
use crate::text::word::is_among;

/// After one of these, the flags are its own.
const WRAPPED: &str = "python python3 node npx bash sh exec pytest docker";

pub fn extract(passage: &Passage, claims: &mut Claims) {
    if passage.is_code_span() && passage.text.starts_with('-') {
        for word in passage.text.split([' ', ',', '/', '|']) {
            add_flag(passage, word, None, claims);
        }
        return;
    }
    for command in &passage.commands {
        let (program, skipped) = program(command);
        let arguments = &command.arguments[skipped..];
        if program.starts_with('-') {
            continue;
        }
        for argument in
            arguments.iter().take_while(|argument| argument.text != "--" && !is_among(argument.text, WRAPPED))
        {
            add_flag(passage, argument.text.trim_matches(['[', ']']), Some(program), claims);
        }
        let is_verb = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_lowercase())
                && text.chars().all(|c| c.is_ascii_lowercase() || c == '-')
        };
        if let Some(first) = arguments
            .first()
            .filter(|first| is_verb(first.text) && !is_among(first.text, WRAPPED) && !passage.is_unlabelled())
        {
            claims.add(first.span(), Subcommand { name: first.text.to_owned(), program: program.to_owned() });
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

fn add_flag(passage: &Passage, word: &str, program: Option<&str>, claims: &mut Claims) {
    let name = word.split(['=', '[']).next().unwrap_or_default();
    let is_flag = name.strip_prefix("--").is_some_and(|rest| {
        rest.starts_with(|c: char| c.is_ascii_alphabetic())
            && rest.ends_with(|c: char| c.is_ascii_alphanumeric())
            && rest.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    });
    // Argument parsers add these two by themselves.
    if is_flag && !matches!(name, "--help" | "--version") {
        claims.add(passage.span_of(name), Flag { name: name.to_owned(), program: program.map(str::to_owned) });
    }
}
