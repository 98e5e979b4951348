//! The words after a program's name that choose what it does.

use super::walk::Place;
use super::{dashed, is_by_name, is_in_parser, is_own, is_surely_absent, unexplained};
use crate::checks::{
    Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target, names,
};
use crate::documents::is_readable;
use crate::index::classify::Area;
use crate::index::commands::Command;
use crate::index::{Declared, Earlier, Fact, Use};
use crate::languages::{Ecosystem, Kind, Language};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{file_name, parent};
use crate::text::spelling::{self, Slip};

pub const MISSING_COMMAND: Rule = Rule {
    id: "missing-command",
    severity: Severity::Warning,
    summary: "One of the project's own commands has no such subcommand.",
    before: "```sh\nshop repay 42\n```",
    after: "```sh\nshop refund 42\n```",
};

#[derive(Debug)]
pub struct Subcommand {
    pub name: String,
    pub program: String,
    /// The arguments before it.
    pub before: Vec<String>,
}

impl Subcommand {
    fn absent(&self, owner: &str, binding: Binding, open: Option<Reason>) -> Resolution {
        let message = format!("`{owner}` has no subcommand `{}`", self.name);
        Resolution::Absent(Problem { rule: &MISSING_COMMAND, subject: self.name.clone(), message, binding, open })
    }

    /// `None` where the tree leaves it to a search by name.
    fn in_tree(&self, place: &Place) -> Option<Resolution> {
        let command = place.command();
        if let Some(declared) =
            place.subcommand(&self.name).and_then(|it| it.declared.clone()).filter(|_| !place.is_lost)
        {
            return Some(Resolution::Found(Target::declaration(&MISSING_COMMAND, declared, Fit::Exact)));
        }
        if self.before.is_empty() && (place.has_other_commands() || command.subcommands.is_empty()) {
            return None;
        }
        if place.is_lost {
            return Some(Resolution::Unknown(Reason::NoReference));
        }
        // With one command alone, typer leaves its name out.
        let is_typers = |only: &Command| only.declared.as_ref().is_some_and(|it| it.ecosystem() == Ecosystem::Python);
        let is_leaf = command.subcommands.is_empty() || matches!(&command.subcommands[..], [only] if is_typers(only));
        let is_value = place.may_be_value || command.has_positional || is_leaf;
        let open =
            is_value.then_some(Reason::NoReference).or(place.has_other_commands().then_some(Reason::UnlistedCommands));
        let owner: Vec<_> = [self.program.as_str()].into_iter().chain(place.names()).collect();
        Some(self.absent(&owner.join(" "), if is_value { Binding::Loose } else { Binding::Bound }, open))
    }

    /// Where the program has a tree, a string outside its parser is no subcommand.
    fn by_name(&self, context: &Context, has_tree: bool) -> Resolution {
        // A script for a shell's completion lists the subcommands of a program that is written in something else.
        let is_completion = |it: &Declared| {
            it.path.to_lowercase().contains("complet")
                && Language::of_path(&it.path).is_some_and(Language::has_commands)
        };
        let fit = |declared: &Declared| match declared.kind {
            _ if is_completion(declared) => None,
            Kind::Literal | Kind::String if declared.name != self.name => None,
            Kind::Literal if is_in_parser(declared) => Some(Fit::Exact),
            Kind::String if is_in_parser(declared) => Some(Fit::Member),
            Kind::Literal | Kind::String if !has_tree => Some(Fit::Chance),
            Kind::Command => Some(Fit::Member),
            Kind::Variant | Kind::Function if is_by_name(declared) => Some(Fit::Exact),
            _ => None,
        };
        // A program with no subcommands takes the reader's own word in that place.
        let binding = if context.is_for_insiders() { Binding::Bare } else { Binding::Plain };
        let absent = || self.absent(&self.program, binding, Some(Reason::UnlistedCommands));
        let found = match names::find(context, &MISSING_COMMAND, &self.name, fit) {
            Some(sure) if sure.fit <= Fit::Member => Some(sure),
            chance => self.module(context).or(chance),
        };
        found.map_or_else(absent, Resolution::Found)
    }

    /// Many programs make a subcommand of each module in one folder.
    fn module(&self, context: &Context) -> Option<Target> {
        let is_it = |path: &&str| {
            file_name(parent(path)) == "commands" && Area::of(path) == Area::Product && !is_readable(path)
        };
        context
            .index
            .named(&self.name)
            .into_iter()
            .find(is_it)
            .map(|path| Target::file(&MISSING_COMMAND, path, Fit::Member))
    }
}

impl Reference for Subcommand {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.name), Fact::File(&self.name), Fact::CommandLine]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let unknown = |reason| Resolution::Unknown(if self.before.is_empty() { reason } else { Reason::NoReference });
        // Argument parsers add these by themselves.
        if matches!(self.name.as_str(), "help" | "completion") || !is_own(context, &self.program) {
            return unknown(Reason::Foreign);
        }
        let program = context.index.program(&self.program);
        let in_tree = program.iter().find_map(|program| self.in_tree(&Place::after(program, &self.before)));
        in_tree.unwrap_or_else(|| {
            if self.before.is_empty() { self.by_name(context, program.is_some()) } else { unknown(Reason::Foreign) }
        })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        // The settings that a program ships with may define aliases.
        let is_shipped = |found: &Use| found.is_exact && found.seen.area == Area::Product;
        let aliases = context.index.declarations(&self.name, is_shipped).filter(|found| found.kind == Kind::Setting);
        let aliases = aliases.map(|alias| Supplier::spelt(alias.path, self.name.clone()));
        let is_closed = is_surely_absent(self, context);
        let mentioned = || (!context.index.uses(&self.name).is_empty()).then(|| Reason::Mentioned.into());
        aliases.chain(if is_closed { unexplained(context, &self.name) } else { mentioned() }).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let meant = match &*context.index.program(&self.program) {
            Some(program) if is_surely_absent(self, context) => {
                let subcommands = &Place::after(program, &self.before).command().subcommands;
                spelling::nearest(&self.name, subcommands.iter().flat_map(|it| &it.names).map(String::as_str))?
                    .to_owned()
            }
            _ if self.before.is_empty() && context.index.uses(&self.name).is_empty() => {
                dashed(&self.name, &context.index.near_miss(&self.name, |_, _| true)?.meant)
            }
            _ => return None,
        };
        Some(Slip::near(meant))
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        Place::after(Option::as_ref(&context.index.program(&self.program))?, &self.before).command().declared.clone()
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        names::successor(context, earlier, target.declared.as_ref()?, &self.name, |new| dashed(&self.name, new))
    }
}
