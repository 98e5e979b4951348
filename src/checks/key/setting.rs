//! A key of a block, held at its depth against the schema or the settings type that the block's other keys tie it to.

use std::sync::Arc;

use super::name::{Key, MISSING_KEY};
use crate::checks::{
    Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target, api, names,
};
use crate::index::classify::Area;
use crate::index::settings::{Block, Standing};
use crate::index::{Declared, Earlier, Fact};
use crate::languages::Kind;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;
use crate::text::word::{self, in_style_of};

pub const UNKNOWN_SETTING: Rule = Rule {
    id: "unknown-setting",
    severity: Severity::Warning,
    summary: "A block of JSON, YAML or TOML fits one of the project's schemas or settings types, but has a key which that \
              does not have at this depth.",
    before: "```yaml\ncurrency: EUR\nlocale: de\ntheme: dark\ntills: 2\n```",
    after: "```yaml\ncurrency: EUR\nlocale: de\ntheme: dark\nstore:\n  tills: 2\n```",
};

#[derive(Debug)]
pub struct Setting {
    pub block: Arc<Block>,
    /// From the outermost to this one.
    pub keys: Vec<String>,
    /// What is looked for where nothing ties the block, if the name says enough by itself.
    pub by_name: Option<Key>,
}

impl Setting {
    fn name(&self) -> &str {
        self.keys.last().map_or("", String::as_str)
    }

    /// A schema may be incomplete. Where it has the key nowhere, the source that asks for it by name is believed.
    fn beyond_schema(&self, context: &Context, owner: &str) -> Option<Target> {
        let name = self.name();
        let schema = context.index.file(owner)?;
        let is_asked_for = |it: &Declared| {
            let is_string = matches!(it.kind, Kind::Literal | Kind::String);
            (is_string && it.name == name && Area::of(&it.path) == Area::Product).then_some(Fit::Chance)
        };
        let is_unlisted = context.index.declarations_in(schema, name).is_empty();
        is_unlisted.then(|| names::find(context, &MISSING_KEY, name, is_asked_for))?
    }

    fn fallback(&self, context: &Context) -> Option<&Key> {
        self.by_name.as_ref().filter(|_| matches!(context.index.setting(&self.block, &self.keys), Standing::Untied))
    }
}

impl Reference for Setting {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.keys.iter().rev().map(|key| Fact::Name(key)).chain([Fact::Inheritance]).collect()
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(self.name())]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        match (context.index.setting(&self.block, &self.keys), &self.by_name) {
            (Standing::Found(declared), _) => {
                Resolution::Found(Target::declaration(&MISSING_KEY, declared, Fit::Exact))
            }
            (Standing::Absent { owner, .. }, _) if let Some(target) = self.beyond_schema(context, &owner) => {
                Resolution::Found(target)
            }
            (Standing::Absent { owner, is_closed, .. }, _) => Resolution::Absent(Problem {
                rule: &UNKNOWN_SETTING,
                subject: self.name().to_owned(),
                message: match &self.keys[..self.keys.len() - 1] {
                    [] => format!("{owner} has no top-level key `{}`", self.name()),
                    above => format!("{owner} has no key `{}` under `{}`", self.name(), above.join(".")),
                },
                binding: Binding::Bound,
                open: (!is_closed).then_some(Reason::Wildcard),
            }),
            (Standing::Untied, Some(key)) => key.resolve(context),
            (Standing::Untied | Standing::Free, _) => Resolution::Unknown(Reason::NoReference),
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let Standing::Absent { known, .. } = context.index.setting(&self.block, &self.keys) else {
            return self.fallback(context).map(|key| key.suppliers(context)).unwrap_or_default();
        };
        // The block may be for the same settings in another of the project's languages.
        let is_respelt = known.iter().any(|key| word::Key::of(key) == word::Key::of(self.name()));
        if is_respelt { names::suppliers(context, self.name(), |_| true) } else { Vec::new() }
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        match context.index.setting(&self.block, &self.keys) {
            Standing::Absent { known, is_closed, .. } => {
                api::slip(context, self.name(), known.iter().map(String::as_str), is_closed)
            }
            _ => self.fallback(context)?.nearest(context),
        }
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let (declared, name) = (target.declared.as_ref()?, self.name());
        let successor =
            names::successor(context, earlier, declared, name, |new| in_style_of(name, &declared.name, new))?;
        // Where the scope is known, it tells how the new name is spelt.
        let Standing::Absent { known, .. } = context.index.setting(&self.block, &self.keys) else {
            return Some(successor);
        };
        let key = word::Key::of;
        let text = known.into_iter().find(|known| key(known) == key(&successor.text))?;
        // A field with no tag is known by its own spelling, which the doc did not use for the old one either.
        let is_untagged = name != declared.name && earlier.renamed(declared).is_some_and(|new| new.name == text);
        Some(if is_untagged { successor } else { Successor { text, ..successor } })
    }
}
