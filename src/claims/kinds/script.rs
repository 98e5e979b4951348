//! Scripts of npm, pnpm, yarn and bun, and the targets of make, just and task.

use super::{Found, Passage, Stance, Subject};
use crate::claims::shell::{Argument, Command};
use crate::model::runner::Runner;
use crate::text::word::is_among;

/// What the package managers do themselves, whatever the scripts are.
const BUILT_IN: &str = "add audit bin cache config create dedupe deploy dlx env exec fetch global help i import info \
    init install licenses link list login ls outdated pack patch patch-commit pm prune publish rebuild remove rm root \
    set setup store un uninstall unlink up update upgrade version view why workspace workspaces x approve-builds";
/// Options that take a value and point the runner at another manifest.
const REDIRECTS: &str =
    "-C --dir --cwd --prefix --filter -F --workspace -f --file --justfile -d --taskfile --directory";

pub fn find(passage: &Passage, found: &mut Found) {
    // A block with no language may be prose, such as "make sure that".
    let stance = if passage.language() == Some("") { Stance::Supposed } else { Stance::Asserted };
    for command in &passage.commands {
        if let Some((name, subject)) = script(command) {
            let is_plain = command.arguments.len() <= 2;
            found.add_as(if is_plain { Stance::Asserted } else { stance }, name.span(), subject);
        }
    }
}

fn script<'a>(command: &Command<'a>) -> Option<(Argument<'a>, Subject)> {
    let program = command.program.text;
    let runner = match program {
        "npm" | "pnpm" | "yarn" | "bun" => Runner::Node,
        "make" | "gmake" => Runner::Make,
        "just" => Runner::Just,
        "task" => Runner::Task,
        _ => return None,
    };
    let redirects = |text: &str| REDIRECTS.split(' ').any(|option| option == text) || program == "npm" && text == "-w";
    let mut runs_elsewhere = command.runs_elsewhere;
    let mut words = Vec::new();
    let mut arguments = command.arguments.iter().take_while(|argument| argument.text != "--");
    while let Some(argument) = arguments.next() {
        runs_elsewhere |= redirects(argument.text.split('=').next()?) || matches!(argument.text, "-r" | "--workspaces");
        if redirects(argument.text) {
            arguments.next();
        } else if !argument.text.starts_with('-') && !argument.text.contains('=') {
            words.push(*argument);
        }
    }
    let (name, is_certain) = match (program, words.as_slice()) {
        (_, [target, ..]) if runner != Runner::Node => (*target, true),
        // yarn and bun also run a package's program with `run`.
        (_, [verb, name, ..]) if is_among(verb.text, "run run-script") => {
            (*name, is_among(program, "npm pnpm") || name.text.contains(':'))
        }
        ("npm", [name, ..]) => Some((*name, name.text == "test")).filter(|_| is_among(name.text, "test start"))?,
        ("bun", [name, ..]) if is_among(name.text, "test build") => return None,
        (_, [name, ..]) if !is_among(name.text, BUILT_IN) => (*name, name.text.contains(':')),
        _ => return None,
    };
    let is_name = name.text.starts_with(char::is_alphabetic)
        && name.text.ends_with(char::is_alphanumeric)
        && name.text.chars().all(|c| c.is_alphanumeric() || "_-:".contains(c));
    is_name.then(|| (name, Subject::Script { runner, name: name.text.to_owned(), is_certain, runs_elsewhere }))
}
