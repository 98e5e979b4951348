//! The scripts, targets, recipes and tasks that a command asks a runner for.

mod extract;
mod runners;
mod scope;

use std::sync::Arc;

use self::scope::{Reach, Scope};
use super::{Binding, Check, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::git::File;
use crate::index::classify::Area;
use crate::index::{Declared, Earlier, Fact, TaskList};
use crate::languages::{Kind, Runner, is_code};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{file_name, parent};
use crate::text::spelling::{self, Slip};

pub const CHECK: Check = Check { kind: "script", rules: &[&MISSING_SCRIPT], extract: extract::extract };

const MISSING_SCRIPT: Rule = Rule {
    id: "missing-script",
    severity: Severity::Error,
    summary: "A command runs a script, a target or a task that its runner would not find.",
    before: "Run `npm run lint-all`.",
    after: "Run `npm run lint`.",
};

/// The folders in which each file is one of mise's tasks.
const MISE_FOLDERS: &[&str] = &["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"];

#[derive(Debug)]
struct Script {
    /// The names of the program.
    tool: &'static str,
    runner: Runner,
    name: String,
    /// False where the word could also be a program or plain English, as in `pnpm lint`.
    is_certain: bool,
    scope: Scope,
    /// The doc has had the reader make a project of their own.
    follows_scaffold: bool,
}

impl Script {
    /// The name that its file has for it: for Bazel, what follows the package.
    fn task(&self) -> &str {
        if self.runner == Runner::Bazel { self.name.rsplit([':', '/']).next().unwrap_or_default() } else { &self.name }
    }

    /// The runner that has the tasks, and its files. Where there is no Makefile, CMake may write one.
    fn reach<'a>(&self, context: &Context<'a>) -> (Runner, Option<Reach<'a>>) {
        if self.runner == Runner::Bazel {
            let package = self.name.trim_start_matches('/').split(':').next().unwrap_or_default();
            let files: Vec<_> =
                context.index.task_files(self.runner).filter(|file| parent(file.path) == package).collect();
            return (self.runner, (!files.is_empty()).then_some(Reach { files, is_named: true }));
        }
        match self.scope.reach(context, self.runner) {
            reach if self.runner != Runner::Make || reach.as_ref().is_some_and(|it| !it.files.is_empty()) => {
                (self.runner, reach)
            }
            reach if context.index.task_files(Runner::CMake).next().is_none() => (self.runner, reach),
            _ => (Runner::CMake, self.scope.reach(context, Runner::CMake)),
        }
    }

    fn lists(&self, context: &Context) -> Vec<Arc<TaskList>> {
        let (runner, reach) = self.reach(context);
        reach.into_iter().flat_map(|reach| reach.files).map(|file| context.index.task_list(runner, file)).collect()
    }

    /// A file that the runner takes for the task: a script of mise's or bun's, or what make's own rules build.
    fn file<'a>(&self, context: &Context<'a>, near: &[File]) -> Option<&'a str> {
        let name = self.task().replace(':', "/");
        let mut files = context.index.named(file_name(&name)).into_iter();
        let is_beside =
            |path: &&str| near.iter().any(|file| parent(file.path) == parent(path)) && !context.index.is_folder(path);
        match self.runner {
            Runner::Mise => {
                files.find(|path| MISE_FOLDERS.iter().any(|folder| path.contains(&format!("{folder}/{name}"))))
            }
            Runner::Make | Runner::Bazel => {
                files.find(|path| is_beside(path) && (is_code(path) || file_name(path) == name))
            }
            Runner::Npm if self.tool == "bun" => files.find(is_beside),
            _ => None,
        }
    }
}

impl Reference for Script {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        let last = self.task().rsplit(':').next().unwrap_or_default();
        let mut facts = vec![Fact::Task(self.task()), Fact::Task(last), Fact::TaskFiles, Fact::File(last)];
        // A file that is named or included need not be known for a task file.
        facts.extend((self.scope.file.is_some() || matches!(self.runner, Runner::Task)).then_some(Fact::Name(last)));
        facts.dedup();
        facts
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (index, name) = (context.index, self.task());
        let (runner, reach) = self.reach(context);
        // A folder that is not there is a finding of its own.
        if reach.is_none() && self.scope.folder.is_some() && self.scope.package.is_none() {
            return Resolution::Unknown(Reason::Foreign);
        }
        let (near, is_named) = reach.as_ref().map_or((&[][..], false), |reach| (&reach.files, reach.is_named));
        let offered = |file: File| index.task_list(runner, file).find(name).cloned();
        if let Some(declared) = near.iter().copied().find_map(offered) {
            // An example with a manifest of its own is run by itself.
            let is_apart =
                near[0].path != declared.path && Area::of(near[0].path) == Area::Examples && runner == Runner::Npm;
            return match is_apart {
                true => Resolution::Unknown(Reason::DeclaredElsewhere),
                false => Resolution::Found(Target::declaration(&MISSING_SCRIPT, declared, Fit::Exact)),
            };
        }
        if let Some(file) = self.file(context, near) {
            return Resolution::Found(Target::file(&MISSING_SCRIPT, file, Fit::Exact));
        }
        let is_program = || index.project().depends_on(name) || index.project().is_own_program(name);
        if !self.is_certain && runner == Runner::Npm && (is_program() || name.contains(['.', '/'])) {
            return Resolution::Unknown(Reason::Foreign);
        }
        // tox knows the factor of every Python.
        if runner == Runner::Tox && (name.starts_with("py") || name == "ALL") {
            return Resolution::Unknown(Reason::Foreign);
        }
        // The manual of a task runner is full of its readers' tasks.
        let is_the_readers = || {
            self.follows_scaffold
                || context.page.shown.keys.contains(name)
                || self.tool.split(' ').any(|program| index.project().is_own_program(program))
        };
        if !context.is_for_insiders() && is_the_readers() {
            return Resolution::Unknown(Reason::DefinedInDoc);
        }
        // The text around the command may say where to run it.
        let others = || index.task_files(runner).filter(|_| !is_named && runner != Runner::Bazel);
        if let Some(declared) = others().find_map(offered) {
            return Resolution::Found(Target::declaration(&MISSING_SCRIPT, declared, Fit::Distant));
        }
        let noun = match runner {
            Runner::Npm => "script",
            Runner::Make | Runner::CMake | Runner::Bazel => "target",
            Runner::Just => "recipe",
            Runner::Tox => "environment",
            Runner::Nox => "session",
            _ => "task",
        };
        let is_unread = near.iter().copied().chain(others()).any(|file| !index.facts(file).is_complete);
        let is_open = near.is_empty() || self.lists(context).iter().any(|list| !list.wildcards.is_empty());
        let owner =
            near.first().filter(|_| is_named || !matches!(runner, Runner::CMake | Runner::Gradle | Runner::Rake));
        Resolution::Absent(Problem {
            rule: &MISSING_SCRIPT,
            subject: name.to_owned(),
            message: format!("{} has no {noun} `{name}`", owner.map_or("the repository", |file| file.path)),
            binding: match self.is_certain {
                true if is_named && (runner == Runner::Bazel || self.scope.package.is_some()) => Binding::Bound,
                true => Binding::Bare,
                false => Binding::Loose,
            },
            open: is_open.then_some(Reason::UnlistedCommands).or(is_unread.then_some(Reason::Unreadable)),
        })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let supplier = |wildcard: &Declared| {
            let place = (wildcard.name != "*").then(|| (wildcard.path.clone(), wildcard.name.clone()));
            Supplier { reason: Reason::Wildcard, place }
        };
        self.lists(context).iter().flat_map(|list| list.wildcards.iter().map(supplier)).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let lists = self.lists(context);
        let known = lists.iter().flat_map(|list| &list.tasks).map(|(name, _)| name.as_str());
        Some(Slip::near(context.rewritten(self.task(), spelling::nearest(self.task(), known)?)?))
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let declared = target.declared.as_ref().filter(|declared| declared.kind == Kind::Task)?;
        let rename = earlier.renamed(declared)?;
        let is_it = |(_, task): &&(String, Declared)| task.name == rename.name && task.path == declared.path;
        let (index, runner) = (context.index, self.reach(context).0);
        index.task_files(runner).find(|&file| index.task_list(runner, file).tasks.iter().any(|it| is_it(&it)))?;
        Some(Successor { text: context.rewritten(&declared.name, &rename.name)?, certainty: rename.certainty })
    }
}
