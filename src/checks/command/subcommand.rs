//! The first word after a program's name.

use super::{dashed, is_in_parser, is_own, openness};
use crate::checks::{
    Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target, names,
};
use crate::index::classify::Area;
use crate::index::{Declared, Earlier, Fact, Use};
use crate::languages::Kind;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;

pub const MISSING_COMMAND: Rule = Rule {
    id: "missing-command",
    severity: Severity::Error,
    summary: "One of the project's own commands has no such subcommand.",
    before: "```sh\nshop repay 42\n```",
    after: "```sh\nshop refund 42\n```",
};

#[derive(Debug)]
pub struct Subcommand {
    pub name: String,
    pub program: String,
}

impl Reference for Subcommand {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.name)]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        // Argument parsers add `help` by themselves.
        if self.name == "help" || !is_own(context, &self.program) {
            return Resolution::Unknown(Reason::Foreign);
        }
        let fit = |declared: &Declared| match declared.kind {
            Kind::Literal | Kind::String if declared.name != self.name => None,
            Kind::Literal if is_in_parser(declared) => Some(Fit::Exact),
            Kind::String if is_in_parser(declared) => Some(Fit::Member),
            Kind::Literal | Kind::String => Some(Fit::Chance),
            Kind::Variant | Kind::Function if declared.facts.parser.is_some() => Some(Fit::Exact),
            _ => None,
        };
        if let Some(target) = names::find(context, &MISSING_COMMAND, &self.name, fit) {
            return Resolution::Found(target);
        }
        Resolution::Absent(Problem {
            rule: &MISSING_COMMAND,
            subject: self.name.clone(),
            message: format!("`{}` has no subcommand `{}`", self.program, self.name),
            // A program with no subcommands takes the reader's own word in that place.
            binding: if context.is_for_insiders() { Binding::Bare } else { Binding::Plain },
            open: openness(context, &self.program),
        })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        // The settings that a program ships with may define aliases.
        let is_shipped = |found: &Use| found.is_exact && found.seen.area == Area::Product;
        let aliases = context.index.declarations(&self.name, is_shipped).filter(|found| found.kind == Kind::Setting);
        let aliases = aliases
            .map(|alias| Supplier { reason: Reason::BuiltBySource, place: Some((alias.path, self.name.clone())) });
        aliases.chain((!context.index.uses(&self.name).is_empty()).then(|| Reason::Mentioned.into())).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let slip =
            context.index.uses(&self.name).is_empty().then(|| context.index.near_miss(&self.name, |_, _| true))??;
        Some(Slip { meant: dashed(&self.name, &slip.meant), is_misspelling: false })
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        names::successor(context, earlier, target.declared.as_ref()?, &self.name, |new| dashed(&self.name, new))
    }
}
