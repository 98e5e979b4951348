//! Functions, types and members.

mod extract;
mod member;
mod mention;
mod object;
mod scopes;

use std::collections::BTreeSet;

pub use self::extract::of_key;
use super::argument::MISSING_ARGUMENT;
use super::names::{self, TELLING_LENGTH};
use super::{Check, Context, Reason, Reference, Resolution, Site, Successor, Supplier, Target, api};
use crate::index::api::Lookup;
use crate::index::classify::Area;
use crate::index::{Declared, Earlier, Fact, Use};
use crate::languages::{Ecosystem, Kind};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;
use crate::text::word::{in_style_of, is_compound, pieces};

pub const CHECK: Check =
    Check { kind: "symbol", rules: &[&MISSING_SYMBOL, &MISSING_MEMBER, &MISSING_ARGUMENT], extract: extract::extract };

pub const MENTIONS: Check = Check { kind: "mention", rules: &[], extract: mention::extract };

const MISSING_SYMBOL: Rule = Rule {
    id: "missing-symbol",
    severity: Severity::Error,
    summary: "A function, a type or a member is not declared in the repository. A name that survives only in comments, examples or docs is gone.",
    before: "Refunds go through `issue_refund()`.",
    after: "Refunds go through `send_refund()`.",
};

const MISSING_MEMBER: Rule = Rule {
    id: "missing-member",
    severity: Severity::Warning,
    summary: "An example uses a member that the type of its value does not have, whatever other types have.",
    before: "```python\nfrom shop import Till\n\ntill = Till()\ntill.settle()\n```",
    after: "```python\nfrom shop import Till\n\ntill = Till()\ntill.close()\n```",
};

/// A name that is looked for by itself, since nothing tells what it is part of.
#[derive(Debug, Default)]
pub struct Symbol {
    name: String,
    /// What stands before the name, as `a` and `b` do in `a.b.name`.
    qualifiers: Vec<String>,
    /// Written with parentheses, or introduced as a function, a class or the like.
    is_explicit: bool,
    /// Markup links to it, so even a plain word is a name.
    is_linked: bool,
    /// It is a keyword in a call.
    is_argument: bool,
    is_defined_in_doc: bool,
    /// The module from which the doc imports the name or its first qualifier.
    origin: Option<(String, Ecosystem)>,
    /// The file that the sentence says it is in.
    file: Option<String>,
}

impl Symbol {
    /// The type that it is written as a member of.
    fn owner(&self) -> Option<&str> {
        self.qualifiers.last().map(String::as_str).filter(|owner| owner.starts_with(char::is_uppercase))
    }

    /// The Python modules that hand it, or its type, out by name although they do not declare it.
    fn shims(&self, context: &Context) -> Vec<Supplier> {
        let name = self.owner().unwrap_or(&self.name);
        let is_shim = |found: &Use| {
            let hooks = || context.index.declarations_in(found.file, "__getattr__");
            found.is_exact
                && found.seen.in_string
                && found.file.path.ends_with(".py")
                && hooks().iter().any(|it| it.kind == Kind::Function)
        };
        let supplier = |found: Use| Supplier::spelt(found.file.path.to_owned(), name.to_owned());
        context.index.uses(name).into_iter().filter(is_shim).map(supplier).collect()
    }

    /// Whether it has the words of `meant` in another order, in a doc about what stands beside that in the source.
    fn is_reordered(&self, context: &Context, meant: &str) -> bool {
        let words = |name| BTreeSet::from_iter(pieces(name));
        let is_about_it = |it: Declared| it.name == meant && names::is_named_by_doc(context, &it);
        context.claim.site == Site::Span
            && words(&self.name) == words(meant)
            && context.index.declarations(meant, |found| found.seen.area == Area::Product).any(is_about_it)
    }

    /// The name with one capital inside it changed, as `toEqualTypeOf` is to `toEqualTypeof`.
    fn miscased(&self, context: &Context) -> Option<String> {
        let name = self.name.as_str();
        let is_slip = |right: &String| {
            right.eq_ignore_ascii_case(name)
                && right.get(..1) == name.get(..1)
                && right.bytes().zip(name.bytes()).filter(|(a, b)| a != b).count() == 1
        };
        context.index.spellings_in_code(name).into_iter().find(is_slip).filter(|_| pieces(name).len() >= 3)
    }
}

impl Reference for Symbol {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        [&self.name].into_iter().chain(self.qualifiers.last()).map(|name| Fact::Name(name)).collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        if self
            .origin
            .as_ref()
            .is_some_and(|(module, ecosystem)| !context.index.is_own_module(module, Some(*ecosystem)))
        {
            return Resolution::Unknown(Reason::Foreign);
        }
        if self.is_defined_in_doc && context.claim.site == Site::Fence {
            return Resolution::Unknown(Reason::DefinedInDoc);
        }
        match (self.owner(), &self.file) {
            (Some(owner), _) => {
                self.in_type(context).map_or_else(|| self.without_type(context, owner), Resolution::Found)
            }
            (_, Some(file)) => self.in_file(context, file),
            _ => self.in_repository(context),
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let lookups = self.in_each_type(context, api::NO_NAME);
        if !lookups.is_empty() {
            let open = lookups.into_iter().filter_map(|it| if let Lookup::Absent(open) = it { open } else { None });
            let mut suppliers: Vec<Supplier> = open.map(|open| api::reason(open).into()).collect();
            if let Some(owner) = self.owner().filter(|_| !suppliers.is_empty()) {
                suppliers.extend(names::suppliers_beside(context, &self.name, owner));
            }
            return suppliers;
        }
        let is_module = |owner: &str| {
            context
                .index
                .declarations(owner, |it| it.seen.area.is_own())
                .any(|it| it.kind == Kind::Module && it.name == owner)
        };
        let lost = self.owner().filter(|owner| !is_module(owner)).unwrap_or(&self.name);
        let mut suppliers = names::suppliers(context, lost, |_| true);
        // A binding for another language, or a library for settings, may respell a name.
        let mut uses = context.index.uses(&self.name).into_iter();
        let is_respelt =
            uses.any(|found| !found.is_exact && !found.seen.is_only_in_comments() && found.seen.area.is_own());
        suppliers.extend(
            (is_respelt && !self.is_explicit && self.miscased(context).is_none()).then(|| Reason::Mentioned.into()),
        );
        // That a name is used or declared somewhere does not put it in a given file.
        suppliers.retain(|_| self.file.is_none());
        suppliers.extend(self.shims(context));
        suppliers
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let (index, name) = (context.index, self.name.as_str());
        let is_foreign = self.owner().is_some_and(|owner| index.types(owner).next().is_none());
        if is_foreign || self.is_defined_in_doc || index.uses(name).iter().any(|found| found.is_exact) {
            return None;
        }
        // One plain word is a letter away from many others, unless it is written as a member of something known.
        let is_member = || {
            context.claim.site == Site::Span
                && self.qualifiers.last().is_some_and(|owner| index.uses(owner).iter().any(names::is_used))
        };
        let is_telling = if is_compound(name) { name.len() >= TELLING_LENGTH } else { is_member() };
        let slip = match self.miscased(context) {
            Some(meant) => Slip { meant, is_misspelling: true },
            None if is_telling => index.near_miss(name, |_, seen| seen.in_code)?,
            None => return None,
        };
        // Another package's `BuildInfo` is no slip for this one's `BuildsInfo`.
        let is_others = !self.qualifiers.is_empty() && slip.meant.replace('s', "") == name.replace('s', "");
        let is_misspelling = slip.is_misspelling && !is_others || self.is_reordered(context, &slip.meant);
        Some(Slip { meant: context.rewritten(name, &slip.meant)?, is_misspelling })
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        if let Some(owner) = self.owner().filter(|owner| context.index.types(owner).next().is_none()) {
            let mut types = earlier.index.types(owner);
            let of_type = types.find_map(|lost| names::successor(context, earlier, &lost, owner, str::to_owned))?;
            // The member may have been renamed with its type.
            let new = target.declared.as_ref().filter(|it| it.name == self.name).and_then(|it| earlier.new_name(it));
            return Some(match new.zip(of_type.text.rsplit_once(&self.name)) {
                Some((new, (start, end))) => Successor { text: format!("{start}{new}{end}"), ..of_type },
                None => of_type,
            });
        }
        let declared = target.declared.as_ref()?;
        let restyle = |new: &str| in_style_of(&self.name, &declared.name, new);
        let successor = names::successor(context, earlier, declared, &self.name, restyle)?;
        // Nothing but its name tells which declaration it meant, and a namesake may have gone another way.
        let is_rival = |it: Declared| {
            (&it.name, it.kind) == (&declared.name, declared.kind)
                && !earlier.keeps(&it)
                && earlier.new_name(&it).is_some_and(|name| Some(name) != earlier.new_name(declared))
        };
        let is_meant = self.file.is_some() || self.owner().is_some_and(|it| Some(it) == declared.owner.as_deref());
        let has_rival =
            !is_meant && earlier.index.declarations(&declared.name, |it| it.seen.area.is_own()).any(is_rival);
        Some(Successor { certainty: successor.certainty.unless(has_rival), ..successor })
    }
}
