//! Which word of a runner's command line names the script.

use super::Script;
use crate::checks::{Claims, Passage};
use crate::documents::commands::{Argument, Command};
use crate::languages::Family;
use crate::text::word::is_among;

/// What the package managers do themselves, whatever the scripts are.
const BUILT_IN: &str = "add audit bin cache config create dedupe deploy dlx env exec fetch global help i import info \
    init install licenses link list login ls outdated pack patch patch-commit pm prune publish rebuild remove rm root \
    set setup store un uninstall unlink up update upgrade version view why workspace workspaces x approve-builds";
/// Options that take a value and point the runner at another manifest.
const REDIRECTS: &str =
    "-C --dir --cwd --prefix --filter -F --workspace -f --file --justfile -d --taskfile --directory";

pub fn extract(passage: &Passage, claims: &mut Claims) {
    if matches!(passage.family(), Some(Family::Data | Family::Tasks)) {
        claims.shown.keys.extend(passage.text.lines().filter_map(key).map(str::to_owned));
    }
    for command in &passage.commands {
        claims.shown.has_scaffold |= is_scaffold(command);
        if let Some((name, script)) = script(command) {
            // A block with no language may be prose, such as "make sure that it runs".
            let may_be_prose = passage.is_unlabelled() && command.arguments.len() > 2;
            let (is_certain, follows_scaffold) = (script.is_certain && !may_be_prose, claims.shown.has_scaffold);
            claims.add(name.span(), Script { is_certain, follows_scaffold, ..script });
        }
    }
}

/// The key that a line of a task file starts with. One in quotes may hold colons, as `"test:unit"` does.
fn key(line: &str) -> Option<&str> {
    let line = line.trim();
    let quoted = line.strip_prefix('"').and_then(|rest| rest.split_once("\":"));
    Some(quoted.or_else(|| line.split_once(": ")).or_else(|| line.rsplit_once(':'))?.0)
}

/// Whether a command makes a new project, in which the commands after it run.
fn is_scaffold(Command { program, arguments, .. }: &Command) -> bool {
    let is_verb = arguments.first().is_some_and(|verb| is_among(verb.text, "init create"));
    is_verb && is_among(program.text, "npm pnpm yarn bun")
        || program.text.starts_with("create-")
        || program.text == "degit"
}

fn script<'a>(command: &Command<'a>) -> Option<(Argument<'a>, Script)> {
    let program = command.program.text;
    let runner = match program {
        "npm" | "pnpm" | "yarn" | "bun" => "npm",
        "make" | "gmake" => "make",
        "just" => "just",
        "task" => "task",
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
        (_, [target, ..]) if runner != "npm" => (*target, true),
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
    is_name.then(|| {
        (name, Script { runner, name: name.text.to_owned(), is_certain, runs_elsewhere, follows_scaffold: false })
    })
}
