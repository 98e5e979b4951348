//! Which words of a runner's command line name tasks, and where it looks for them.

use super::runners::{TOOLS, Tool};
use super::{Scope, Script};
use crate::checks::{Claims, Passage};
use crate::documents::commands::{Argument, Command};
use crate::languages::{Family, Runner};
use crate::text::path::file_name;
use crate::text::word::{is_among, is_listed};

/// A command line with its options taken out.
#[derive(Default)]
struct Line<'a> {
    words: Vec<&'a str>,
    /// The values of the options that name tasks.
    tasks: Vec<&'a str>,
    scope: Scope,
}

pub fn extract(passage: &Passage, claims: &mut Claims) {
    if matches!(passage.family(), Some(Family::Data | Family::Tasks)) {
        claims.shown.keys.extend(passage.text.lines().filter_map(key).map(str::to_owned));
    }
    for command in &passage.commands {
        claims.shown.has_scaffold |= is_scaffold(command);
        let program = file_name(command.program.text);
        let Some(tool) = TOOLS.iter().find(|tool| is_listed(program, tool.programs)) else { continue };
        let Some(mut line) = Line::read(tool, command) else { continue };
        // A block with no language may be prose, such as "make sure that it runs".
        let may_be_prose = passage.is_unlabelled() && command.arguments.len() > 2;
        for (name, is_certain) in line.tasks(tool).into_iter().filter(|&(name, _)| is_name(name, tool.runner)) {
            let script = Script {
                tool: tool.programs,
                runner: tool.runner,
                name: name.to_owned(),
                is_certain: is_certain && !may_be_prose,
                scope: line.scope.clone(),
                follows_scaffold: claims.shown.has_scaffold,
            };
            claims.add(passage.span_of(name), script);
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

fn is_name(name: &str, runner: Runner) -> bool {
    let signs = if matches!(runner, Runner::Npm | Runner::Bazel) {
        "_-:./"
    } else if matches!(runner, Runner::Nox | Runner::Tox) {
        "_-."
    } else {
        "_-:"
    };
    (name.starts_with(char::is_alphabetic) || runner == Runner::Bazel)
        && name.contains(char::is_lowercase)
        && name.ends_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
}

impl<'a> Line<'a> {
    /// `None` where a missing task is no failure, or the file is the reader's own.
    fn read(tool: &Tool, command: &Command<'a>) -> Option<Self> {
        let mut line = Self::default();
        line.scope.folder.clone_from(&command.folder);
        let mut arguments = command.arguments.iter().take_while(|argument| argument.text != "--").peekable();
        // Only npm reads its own options after a script's name.
        let passes_on = tool.runner == Runner::Npm && tool.programs != "npm" || tool.runner == Runner::Just;
        let is_past_name =
            |words: &[&str]| words.last().is_some_and(|last| !is_listed(last, "run run-script workspace"));
        while let Some(argument) = arguments.next() {
            let (option, attached) = argument.option();
            let mut value = || attached.or_else(|| Some(arguments.next()?.text));
            match option {
                _ if !option.starts_with('-') => line.words.extend(attached.is_none().then_some(argument.text)),
                _ if passes_on && is_past_name(&line.words) => break,
                "--if-present" | "-g" | "--global" => return None,
                _ if is_listed(option, tool.folder) => line.scope.enter(value()?),
                _ if is_listed(option, tool.file) => line.scope.file = Some(value()?.to_owned()),
                _ if is_listed(option, tool.package) => line.scope.package = Some(value()?.to_owned()),
                _ if is_listed(option, tool.everywhere) => line.scope.package = Some("*".to_owned()),
                _ if is_listed(option, tool.task) => line.tasks.extend(value()?.split(',')),
                _ if is_listed(option, tool.valued) => _ = value(),
                _ if is_listed(option, tool.switches) || attached.is_some() || is_joined(option, tool) => {}
                _ if tool.runner == Runner::Bazel => {}
                // It may as well point the runner elsewhere.
                _ => {
                    let mut rest = command.arguments.iter().skip_while(|it| it.at <= argument.at);
                    let redirects = |it: &Argument| {
                        [tool.folder, tool.file, tool.package].iter().any(|list| is_listed(it.text, list))
                    };
                    return (!rest.any(redirects)).then_some(line);
                }
            }
        }
        Some(line)
    }

    /// Each task, and whether its word could be nothing else.
    fn tasks(&mut self, tool: &Tool) -> Vec<(&'a str, bool)> {
        let names = match (tool.runner, &self.words[..]) {
            (Runner::Npm, ["workspace", package, rest @ ..]) if tool.programs == "yarn" => {
                self.scope.package = Some((*package).to_owned());
                return Vec::from_iter(script(tool, rest));
            }
            (Runner::Npm, words) => return Vec::from_iter(script(tool, words)),
            // What follows a recipe may be its arguments.
            (Runner::Just, [name, ..]) | (Runner::Mise, ["run" | "r", name, ..]) => vec![*name],
            (Runner::Mise, _) => Vec::new(),
            (Runner::Tox | Runner::Nox, _) => self.tasks.clone(),
            (Runner::CMake, _) if tool.programs == "cmake" => self.tasks.clone(),
            (Runner::Bazel, words) => {
                words.iter().copied().filter(|it| it.starts_with("//") && !it.ends_with(":all")).collect()
            }
            (Runner::Gradle, words) => words.iter().filter_map(|path| path.rsplit(':').next()).collect(),
            (_, words) => words.iter().filter_map(|word| word.split('[').next()).collect(),
        };
        // A Makefile may take the words after its first target for arguments.
        let is_sure = |position| position == 0 || !matches!(tool.runner, Runner::Make | Runner::Rake | Runner::Task);
        names.into_iter().enumerate().map(|(position, name)| (name, is_sure(position))).collect()
    }
}

/// As in `-j8`, and Gradle's `-Pname`.
fn is_joined(option: &str, tool: &Tool) -> bool {
    option.starts_with("-j") || tool.runner == Runner::Gradle && (option.starts_with("-P") || option.starts_with("-D"))
}

fn script<'a>(tool: &Tool, words: &[&'a str]) -> Option<(&'a str, bool)> {
    match (tool.programs, words) {
        // These run something even where there is no such script.
        ("npm" | "pnpm", ["run" | "run-script", "restart" | "env", ..]) => None,
        // yarn and bun also run a package's program with `run`.
        (program, ["run" | "run-script", name, ..]) => {
            Some((name, is_listed(program, "npm pnpm") || name.contains(':')))
        }
        ("npm", [name, ..]) => is_listed(name, "test start").then_some((name, *name == "test")),
        (_, [name, ..]) if !is_listed(name, tool.built_in) && !is_listed(name, "run workspace") => {
            Some((name, name.contains(':')))
        }
        _ => None,
    }
}
