//! Scripts of npm, pnpm, yarn and bun, and the targets of make, just and task.

mod extract;

use super::{Binding, Check, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::git::File;
use crate::index::{Earlier, Fact};
use crate::languages::Kind;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{is_within, parent};
use crate::text::spelling::{self, Slip};

pub const CHECK: Check = Check { kind: "script", rules: &[&MISSING_SCRIPT], extract: extract::extract };

const MISSING_SCRIPT: Rule = Rule {
    id: "missing-script",
    severity: Severity::Error,
    summary: "No `package.json`, Makefile, justfile or Taskfile has the script that a command runs.",
    before: "Run `npm run lint-all`.",
    after: "Run `npm run lint`.",
};

#[derive(Debug)]
struct Script {
    /// The name of the task files' language.
    runner: &'static str,
    name: String,
    /// False where the word could also be a program or plain English, as in `pnpm lint`.
    is_certain: bool,
    runs_elsewhere: bool,
    /// The doc has had the reader make a project of their own.
    follows_scaffold: bool,
}

impl Script {
    /// The task files that the command may read, the nearest first.
    fn in_reach<'a>(&self, context: &Context<'a>) -> Vec<File<'a>> {
        let is_above = |file: &File| is_within(context.folder(), parent(file.path));
        let files = context.index.task_files(self.runner);
        let mut files: Vec<_> =
            files.filter(|file| self.runs_elsewhere || self.runner != "npm" || is_above(file)).collect();
        files.sort_by_key(|file| (!is_above(file), std::cmp::Reverse(file.path.matches('/').count()), file.path));
        files
    }
}

impl Reference for Script {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Task(&self.name)]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (index, name) = (context.index, self.name.as_str());
        let offered = |file: File| {
            index.declarations_in(file, name).into_iter().find(|found| found.kind == Kind::Task && found.name == name)
        };
        let near = self.in_reach(context);
        if let Some(declared) = near.iter().copied().find_map(offered) {
            return Resolution::Found(Target::declaration(&MISSING_SCRIPT, declared, Fit::Exact));
        }
        if !self.is_certain && self.runner == "npm" && index.project().depends_on(name) {
            return Resolution::Unknown(Reason::Foreign);
        }
        // The manual of a task runner is full of its readers' tasks.
        let is_the_readers = || {
            self.follows_scaffold
                || context.page.shown.keys.contains(name)
                || index.project().is_own_program(self.runner)
        };
        if !context.is_for_insiders() && is_the_readers() {
            return Resolution::Unknown(Reason::DefinedInDoc);
        }
        if let Some(declared) = index.task_files(self.runner).find_map(offered) {
            return Resolution::Found(Target::declaration(&MISSING_SCRIPT, declared, Fit::Distant));
        }
        let noun = match self.runner {
            "npm" => "script",
            "make" => "target",
            "just" => "recipe",
            _ => "task",
        };
        let is_unread = index.task_files(self.runner).any(|file| !index.facts(file).is_complete);
        let is_open = near.iter().any(|&file| index.facts(file).of_kind(Kind::Wildcard).next().is_some());
        Resolution::Absent(Problem {
            rule: &MISSING_SCRIPT,
            subject: name.to_owned(),
            message: format!("{} has no {noun} `{name}`", near.first().map_or("the repository", |file| file.path)),
            binding: if self.is_certain { Binding::Bare } else { Binding::Loose },
            open: (near.is_empty() || is_open)
                .then_some(Reason::UnlistedCommands)
                .or(is_unread.then_some(Reason::Unreadable)),
        })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let mut suppliers = Vec::new();
        for file in self.in_reach(context) {
            let facts = context.index.facts(file);
            let supplier = |name: &String| Supplier {
                reason: Reason::Wildcard,
                place: Some((file.path.to_owned(), name.clone())),
            };
            suppliers.extend(facts.of_kind(Kind::Wildcard).map(|wildcard| supplier(&wildcard.name)));
        }
        // To make, any file is a target.
        let is_file = self.runner == "make" && !context.index.ending_in(&self.name).is_empty();
        suppliers.into_iter().chain(is_file.then(|| Reason::Mentioned.into())).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let facts: Vec<_> = self.in_reach(context).into_iter().map(|file| context.index.facts(file)).collect();
        let known = facts.iter().flat_map(|facts| facts.of_kind(Kind::Task)).map(|task| task.name.as_str());
        Some(Slip { meant: spelling::nearest(&self.name, known)?.to_owned(), is_misspelling: false })
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let rename = earlier.renamed(target.declared.as_ref()?)?;
        let offers = |file: File| context.index.facts(file).of_kind(Kind::Task).any(|task| task.name == rename.name);
        context
            .index
            .task_files(self.runner)
            .any(offers)
            .then_some(Successor { text: rename.name, is_certain: rename.is_certain })
    }
}
