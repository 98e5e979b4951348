//! Environment variables, and the constants that are written like them.

use super::names::{self, TELLING_LENGTH};
use super::{
    Binding, Check, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Site, Successor, Supplier,
    Target,
};
use crate::index::classify::{Area, Audience};
use crate::index::{Declared, Earlier, Fact, Use};
use crate::languages::lexer::{self, Syntax};
use crate::languages::{Family, Kind, Language};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::parent;
use crate::text::spelling::Slip;
use crate::text::word::is_screaming;

pub const CHECK: Check = Check { kind: "variable", rules: &[&MISSING_VARIABLE], extract };

const MISSING_VARIABLE: Rule = Rule {
    id: "missing-variable",
    severity: Severity::Error,
    summary: "The source no longer reads this environment variable or defines this constant, or never had one of this name.",
    before: "Set `SHOP_TOKEN` first.",
    after: "Set `SHOP_API_TOKEN` first.",
};

const MAX_PREFIX_WORDS: usize = 2;

#[derive(Debug)]
pub struct Variable(pub String);

fn extract(passage: &Passage, claims: &mut Claims) {
    let is_script = passage.is_unlabelled() || passage.family() == Some(Family::Shell);
    if !is_script && !passage.is_code_span() || passage.names.defined.contains(passage.text) {
        return;
    }
    let is_bare = passage.is_code_span() && is_screaming(passage.text);
    lexer::words(passage.text, Syntax::Script, |word| {
        if word.context == lexer::Context::Comment || !is_screaming(word.text) {
            return;
        }
        let (before, after) = (&passage.text[..word.at], &passage.text[word.at + word.text.len()..]);
        if is_bare || after.starts_with('=') || ["$", "${", "env."].iter().any(|sign| before.ends_with(sign)) {
            claims.add(passage.span_of(word.text), Variable(word.text.to_owned()));
        }
    });
}

impl Variable {
    fn prefix(&self) -> &str {
        self.0.split('_').next().unwrap_or_default()
    }

    /// Each way to read it as a prefix, with its underscore, and the rest.
    fn splits(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .match_indices('_')
            .take(MAX_PREFIX_WORDS)
            .map(|(at, _)| self.0.split_at(at + 1))
            .filter(|(_, rest)| !rest.is_empty())
    }

    /// The string or the field that code puts after a prefix to make this name.
    fn built_from_prefix(&self, context: &Context) -> Option<Target> {
        let index = context.index;
        self.splits().find_map(|(prefix, rest)| {
            let homes: Vec<_> =
                index.uses(prefix).into_iter().filter(Use::is_in_product_string).map(|found| found.file.path).collect();
            let is_near = |path: &str| homes.iter().any(|&home| parent(home) == parent(path));
            let fit = |it: &Declared| match it.kind {
                Kind::Literal if it.name == rest => Some(if is_near(&it.path) { Fit::Exact } else { Fit::Member }),
                Kind::Field if homes.contains(&it.path.as_str()) => Some(Fit::Member),
                _ => None,
            };
            (!homes.is_empty()).then(|| names::find(context, &MISSING_VARIABLE, rest, fit))?
        })
    }

    /// The strings that put its last words after a prefix which they are given, as `f"{service}_HTTPS_PROXY"` does.
    fn built_from_ending(&self, context: &Context) -> Vec<Supplier> {
        let endings = self.splits().map(|(prefix, _)| &self.0[prefix.len() - 1..]);
        let uses = endings.flat_map(|ending| context.index.uses(ending).into_iter().map(move |found| (ending, found)));
        let strings = uses.filter(|(_, found)| found.is_in_product_string());
        let supplier = |(ending, found): (&str, Use)| Supplier::spelt(found.file.path.to_owned(), ending.to_owned());
        strings.map(supplier).collect()
    }
}

impl Reference for Variable {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        let parts = self.splits().flat_map(|(prefix, rest)| [rest, prefix]);
        [self.0.as_str()].into_iter().chain(parts).map(Fact::Name).collect()
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.0)]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let name = self.0.as_str();
        let is_ours = context.index.project().is_named(self.prefix());
        let is_platform_variable = names::is_platform_variable(context, name);
        let is_shell = |path: &str| Language::of_path(path).is_some_and(|it| it.family == Family::Shell);
        let fit = |declared: &Declared| match declared.kind {
            _ if declared.name != name => None,
            // Any script may have a variable of this name for itself.
            kind if kind.is_item()
                && is_shell(&declared.path)
                && !is_ours
                && !names::mentions_file(context, declared) =>
            {
                Some(Fit::Chance)
            }
            kind if kind.is_item() => Some(Fit::Exact),
            kind if is_platform_variable && (kind != Kind::Literal || Area::of(&declared.path) != Area::Product) => {
                None
            }
            Kind::Literal if is_ours => Some(Fit::Exact),
            _ => names::member_fit(context, name, declared),
        };
        if let Some(target) =
            names::find(context, &MISSING_VARIABLE, name, fit).or_else(|| self.built_from_prefix(context))
        {
            return Resolution::Found(target);
        }
        // A script's own variables look the same.
        let binding = match context.claim.site {
            Site::Span if is_ours || context.audience() == Audience::Asker => Binding::Bare,
            Site::Span => Binding::Plain,
            _ => Binding::Loose,
        };
        Resolution::Absent(Problem {
            rule: &MISSING_VARIABLE,
            subject: name.to_owned(),
            message: format!("nothing in the source reads or defines `{name}`"),
            binding,
            open: names::openness(context, name).or(is_platform_variable.then_some(Reason::Foreign)),
        })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let name = self.0.as_str();
        let is_in_source = |word: &str, is_fit: fn(&Use) -> bool| {
            context.index.uses(word).iter().any(|found| found.seen.area.is_own() && is_fit(found))
        };
        let is_spelt = |prefix: &str| is_in_source(prefix, |found| found.is_exact && found.seen.in_string);
        // A library for settings makes `SHOP_DB_HOST` of a prefix and a field called `db_host`, or of `db` and its `host`.
        let has_prefix = || {
            is_spelt(&format!("{}_", self.prefix()))
                || ["env_prefix", "SetEnvPrefix"].iter().any(|word| is_in_source(word, |found| found.seen.in_code))
        };
        let is_field = |word: &str| {
            let mut found = context.index.declarations(word, |found| found.seen.area.is_own());
            found.any(|found| {
                found.kind.is_field() && found.name != name || found.kind == Kind::Literal && found.name == word
            })
        };
        let mut endings = name.match_indices('_').map(|(at, _)| &name[at + 1..]);
        let is_built = is_field(name)
            || is_spelt(self.prefix()) && endings.clone().next().is_some_and(is_field)
            || has_prefix() && endings.any(is_field);
        names::suppliers(context, name, |_| true)
            .into_iter()
            .chain(is_built.then(|| Reason::BuiltBySource.into()))
            .chain(self.built_from_ending(context))
            .collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let is_telling = self.0.len() >= TELLING_LENGTH && context.index.uses(&self.0).is_empty();
        is_telling.then(|| context.index.near_miss(&self.0, |spelling, _| is_screaming(spelling)))?
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        names::successor(context, earlier, target.declared.as_ref()?, &self.0, str::to_owned)
    }
}
