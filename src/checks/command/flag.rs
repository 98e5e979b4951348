//! Flags, held against their own subcommand where the program's tree is known, and otherwise against its source by name.

use super::walk::Place;
use super::{dashed, is_by_name, is_in_parser, is_own, is_surely_absent, unexplained};
use crate::checks::names::{self, TELLING_LENGTH};
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::index::classify::{self, Area, Audience};
use crate::index::{Declared, Earlier, Fact, Use};
use crate::languages::{Kind, Parser};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{extension, stem};
use crate::text::spelling::{self, Slip};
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
    /// The arguments before it.
    pub before: Vec<String>,
    /// Whether a row, an item or a heading starts with it.
    pub leads_entry: bool,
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
                Kind::Flag if declared.attributes.iter().any(|own| own == name) => {
                    if self.program.is_some() {
                        Fit::Member
                    } else {
                        Fit::Exact
                    }
                }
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
                Kind::Field | Kind::Parameter
                    if declared.facts.parser == Some(Parser::Deriving) && is_by_name(declared) =>
                {
                    Fit::Exact
                }
                // A table of options.
                Kind::Key
                    if is_in_parser(declared) && declared.facts.named(name).iter().all(|it| it.kind != Kind::Flag) =>
                {
                    Fit::Exact
                }
                _ => return None,
            };
            // A flag of one word, by itself, is seldom one that only some script of the project takes.
            let is_near = bare.contains('-')
                || Area::of(&declared.path) == Area::Product
                || context.page.names(stem(&declared.path));
            let is_telling = self.program.is_some()
                || is_near && (name.len() >= TELLING_LENGTH || declared.name == name || declared.kind == Kind::Flag);
            Some(if is_telling { fit } else { Fit::Chance })
        };
        names::find(context, &MISSING_FLAG, name, fit)
    }

    /// `None` where the program's tree leaves it to a search by name.
    fn in_tree(&self, context: &Context, program: &str) -> Option<Resolution> {
        let tree = context.index.program(program);
        let place = Place::after(Option::as_ref(&tree)?, &self.before);
        let own = place.flag(&self.name).map(|flag| (flag, Fit::Exact));
        if let Some((flag, fit)) = own.or_else(|| Some((place.flag_nearby(&self.name)?, Fit::Member))) {
            return Some(Resolution::Found(Target::declaration(&MISSING_FLAG, flag.declared.clone(), fit)));
        }
        let owner: Vec<_> = [program].into_iter().chain(place.names()).collect();
        let message = format!("`{}` has no flag `{}`", owner.join(" "), self.name);
        match place.has_other_flags()
            || self.name.contains('.')
            || self.is_long() && unexplained(context, &self.name).is_some()
        {
            true if self.is_long() => None,
            is_open => Some(self.absent(message, Binding::Bound, is_open.then_some(Reason::UnlistedCommands))),
        }
    }

    /// Whether its command takes flags that it does not list.
    fn may_be_passed_on(&self, context: &Context) -> bool {
        let tree = self.program.as_ref().map(|program| context.index.program(program));
        tree.iter().flat_map(|it| it.iter()).any(|it| Place::after(it, &self.before).command().has_other_flags)
    }

    fn is_long(&self) -> bool {
        self.name.starts_with("--")
    }

    /// Whether it starts an entry in a list of the flags of the doc's own package, all of which are known.
    fn is_among_known_flags(&self, context: &Context) -> bool {
        let project = context.index.project();
        let names = project.programs_in(project.root_of(context.path)).filter(|_| self.leads_entry);
        let programs: Vec<_> = names.map(|name| context.index.program(name)).collect();
        let commands =
            || programs.iter().flat_map(|it| it.iter()).flat_map(|it| it.root.all().into_iter().chain(it.strays.all()));
        programs.iter().all(|program| program.is_some())
            && commands().all(|command| !command.has_other_flags)
            && commands().flat_map(|command| &command.flags).any(|flag| context.page.names(&flag.names[0]))
    }

    fn absent(&self, message: String, binding: Binding, open: Option<Reason>) -> Resolution {
        let subject = self.name.trim_start_matches('-').to_owned();
        Resolution::Absent(Problem { rule: &MISSING_FLAG, subject, message, binding, open })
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
        self.parts()
            .chain(self.first().strip_prefix("--no-"))
            .map(Fact::Name)
            .chain(self.program.as_ref().map(|_| Fact::CommandLine))
            .collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        if self.program.as_ref().is_some_and(|program| !is_own(context, program)) {
            return Resolution::Unknown(if self.is_long() { Reason::Foreign } else { Reason::NoReference });
        }
        if let Some(resolution) = self.program.as_ref().and_then(|program| self.in_tree(context, program)) {
            return resolution;
        }
        if !self.is_long() {
            return Resolution::Unknown(Reason::NoReference);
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
        let unowned = format!("no command of the project takes `{}`", self.name);
        match &self.program {
            Some(program) => self.absent(
                format!("`{program}` has no flag `{}`", self.name),
                Binding::Bound,
                Some(Reason::UnlistedCommands),
            ),
            None if self.is_among_known_flags(context) => self.absent(unowned, Binding::Bare, None),
            None if context.audience() == Audience::Asker => self.absent(unowned, Binding::Bare, Some(Reason::Foreign)),
            None => self.absent(unowned, Binding::Loose, Some(Reason::Foreign)),
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        if is_surely_absent(self, context) {
            return Vec::from_iter(unexplained(context, &self.name));
        }
        let name = self.unknown_part(context).or(self.parts().last()).unwrap_or_default();
        let bare = self.name.trim_start_matches('-');
        let supplier = |found: Use| {
            let path = found.file.path;
            // A table of options, wherever it lies, may make `--dry-run` of `dryRun`.
            let is_option = || {
                let is_script = matches!(extension(path), "js" | "ts" | "mjs" | "cjs");
                let facts = || context.index.facts(found.file);
                is_script && found.seen.in_code && facts().command_line.flags.is_empty()
                    || classify::is_command_line(path)
                        && facts().parser == Some(Parser::Deriving)
                        && facts().command_line.flags.is_empty()
            };
            // Some parsers take a field's name as it is, and some a name with dots in it.
            let is_spelt = || {
                let is_field = |it: &Declared| it.kind == Kind::Field && it.name == bare && bare.contains('_');
                context.index.declarations_in(found.file, name).iter().any(is_field)
                    || bare.contains('.')
                        && context.index.text(path).is_some_and(|it| it.contains(&format!("\"{bare}\"")))
            };
            let is_built = Area::of(path) == Area::Product && (is_option() || is_spelt());
            let reason = if is_built { Reason::BuiltBySource } else { Reason::Mentioned };
            (!found.seen.is_only_in_comments()).then(|| Supplier::from(reason))
        };
        let is_negation = name.strip_prefix("--no-").is_some_and(|turned| !context.index.uses(turned).is_empty());
        context
            .index
            .uses(name)
            .into_iter()
            .filter_map(supplier)
            .chain(is_negation.then(|| Reason::Mentioned.into()))
            .chain(self.may_be_passed_on(context).then(|| Reason::UnlistedCommands.into()))
            .collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        if let Some(tree) =
            self.program.as_ref().filter(|_| is_surely_absent(self, context)).map(|it| context.index.program(it))
        {
            let place = Place::after(Option::as_ref(&tree)?, &self.before);
            let known = place.flags().flat_map(|flag| &flag.names).map(String::as_str).filter(|_| self.name.len() > 2);
            return Some(Slip::near(spelling::nearest(&self.name, known)?.to_owned()));
        }
        let part = self.unknown_part(context).filter(|_| self.is_long())?;
        let slip = context.index.near_miss(part, |_, _| true)?;
        // A short flag by itself may be any tool's.
        let is_telling = self.program.is_some() || self.name.len() >= TELLING_LENGTH + 2;
        Some(Slip {
            meant: context.rewritten(part, &dashed(part, &slip.meant))?,
            is_misspelling: slip.is_misspelling && is_telling,
        })
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        let tree = context.index.program(self.program.as_ref()?);
        Place::after(Option::as_ref(&tree)?, &self.before).command().declared.clone()
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let declared = target.declared.as_ref().filter(|_| self.name.len() > 2)?;
        let last = self.parts().last()?;
        let is_negated = Key::of(last) != Key::of(&declared.name);
        let written = if is_negated { last.strip_prefix("--no-")? } else { last };
        let style = if is_negated { "--" } else { written };
        let restyle = |new: &str| if is_negated { dashed(style, new)[2..].to_owned() } else { dashed(style, new) };
        let is_opposite = |new: &Successor| new.text.replace("--no-", "--") == context.text().replace("--no-", "--");
        names::successor(context, earlier, declared, written, restyle).filter(|new| !is_opposite(new))
    }
}
