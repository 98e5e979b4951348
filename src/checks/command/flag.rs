//! Long flags.

use super::{dashed, is_in_parser, is_own, openness};
use crate::checks::names::{self, TELLING_LENGTH};
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::index::classify::{self, Area, Audience};
use crate::index::{Declared, Earlier, Fact, Use};
use crate::languages::{Kind, Parser};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{extension, stem};
use crate::text::spelling::Slip;
use crate::text::word::Key;

pub const MISSING_FLAG: Rule = Rule {
    id: "missing-flag",
    severity: Severity::Error,
    summary: "One of the project's own commands does not take this flag. Other tools' flags are never checked.",
    before: "```sh\nshop refund --dry\n```",
    after: "```sh\nshop refund --dry-run\n```",
};

#[derive(Debug)]
pub struct Flag {
    /// With its dashes.
    pub name: String,
    /// The program that it is passed to, where the text shows one.
    pub program: Option<String>,
}

impl Flag {
    /// The flag itself, then the keys after it, as in `--coverage.reporter`.
    fn parts(&self) -> impl Iterator<Item = &str> {
        self.name.split('.').filter(|part| !part.is_empty())
    }

    fn first(&self) -> &str {
        self.parts().next().unwrap_or_default()
    }

    fn find(&self, context: &Context, name: &str) -> Option<Target> {
        let bare = name.trim_start_matches('-');
        let fit = |declared: &Declared| {
            let fit = match declared.kind {
                Kind::Literal
                    if declared.name == name
                        || is_in_parser(declared) && declared.name.contains('-') == name[2..].contains('-') =>
                {
                    Fit::Exact
                }
                // It may as well be one that is passed on to another tool.
                Kind::String if declared.name == name || declared.name == bare && is_in_parser(declared) => {
                    if self.program.is_some() || is_in_parser(declared) && Area::of(&declared.path) == Area::Product {
                        Fit::Member
                    } else {
                        Fit::Chance
                    }
                }
                Kind::Field | Kind::Parameter if declared.facts.parser == Some(Parser::Deriving) => Fit::Exact,
                // A table of options.
                Kind::Key if is_in_parser(declared) => Fit::Exact,
                _ => return None,
            };
            // A flag of one word, by itself, is seldom one that only some script of the project takes.
            let is_near = bare.contains('-')
                || Area::of(&declared.path) == Area::Product
                || context.page.names(stem(&declared.path));
            let is_telling =
                self.program.is_some() || is_near && (name.len() >= TELLING_LENGTH || declared.name == name);
            Some(if is_telling { fit } else { Fit::Chance })
        };
        names::find(context, &MISSING_FLAG, name, fit)
    }

    /// The first part that no source has in any form.
    fn unknown_part(&self, context: &Context) -> Option<&str> {
        self.parts().find(|part| {
            context.index.uses(part.strip_prefix("--no-").unwrap_or(part)).is_empty()
                && context.index.uses(part).is_empty()
        })
    }
}

impl Reference for Flag {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.parts().chain(self.first().strip_prefix("--no-")).map(Fact::Name).collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        if self.program.as_ref().is_some_and(|program| !is_own(context, program)) {
            return Resolution::Unknown(Reason::Foreign);
        }
        let negated = || {
            let target = self.find(context, &format!("--{}", self.first().strip_prefix("--no-")?))?;
            (target.fit == Fit::Exact).then_some(Target { fit: Fit::Distant, ..target })
        };
        let found = self.find(context, self.first()).or_else(negated);
        let key = |key: &str| {
            names::find(context, &MISSING_FLAG, key, |declared| declared.kind.is_field().then_some(Fit::Exact))
        };
        let found = self.parts().skip(1).fold(found, |above, part| above.and_then(|_| key(part)));
        if let Some(target) = found {
            return Resolution::Found(target);
        }
        let (message, binding, open) = match &self.program {
            Some(program) => {
                (format!("`{program}` has no flag `{}`", self.name), Binding::Bound, openness(context, program))
            }
            None if context.audience() == Audience::Asker => {
                (format!("nothing in the source takes `{}`", self.name), Binding::Bare, Some(Reason::Foreign))
            }
            None => (format!("nothing in the source takes `{}`", self.name), Binding::Loose, Some(Reason::Foreign)),
        };
        let subject = self.name.trim_start_matches('-').to_owned();
        Resolution::Absent(Problem { rule: &MISSING_FLAG, subject, message, binding, open })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let name = self.unknown_part(context).or(self.parts().last()).unwrap_or_default();
        let supplier = |found: Use| {
            let path = found.file.path;
            // A table of options, wherever it lies, may make `--dry-run` of `dryRun`.
            let is_option = || {
                let is_script = matches!(extension(path), "js" | "ts" | "mjs" | "cjs");
                is_script && found.seen.in_code
                    || classify::is_command_line(path)
                        && context.index.facts(found.file).parser == Some(Parser::Deriving)
            };
            let reason =
                if Area::of(path) == Area::Product && is_option() { Reason::BuiltBySource } else { Reason::Mentioned };
            (!found.seen.is_only_in_comments()).then(|| Supplier::from(reason))
        };
        let is_negation = name.strip_prefix("--no-").is_some_and(|turned| !context.index.uses(turned).is_empty());
        context
            .index
            .uses(name)
            .into_iter()
            .filter_map(supplier)
            .chain(is_negation.then(|| Reason::Mentioned.into()))
            .collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let part = self.unknown_part(context)?;
        let slip = context.index.near_miss(part, |_, _| true)?;
        // A short flag by itself may be any tool's.
        let is_telling = self.program.is_some() || self.name.len() >= TELLING_LENGTH + 2;
        Some(Slip {
            meant: context.rewritten(part, &dashed(part, &slip.meant))?,
            is_misspelling: slip.is_misspelling && is_telling,
        })
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let declared = target.declared.as_ref()?;
        let last = self.parts().last()?;
        let is_negated = Key::of(last) != Key::of(&declared.name);
        let written = if is_negated { last.strip_prefix("--no-")? } else { last };
        let style = if is_negated { "--" } else { written };
        let restyle = |new: &str| if is_negated { dashed(style, new)[2..].to_owned() } else { dashed(style, new) };
        let is_opposite = |new: &Successor| new.text.replace("--no-", "--") == context.text().replace("--no-", "--");
        names::successor(context, earlier, declared, written, restyle).filter(|new| !is_opposite(new))
    }
}
