//! Functions, types and members.

mod extract;
mod object;
mod scopes;

use super::names::{self, TELLING_LENGTH};
use super::{Check, Context, Reason, Reference, Resolution, Site, Successor, Supplier, Target};
use crate::index::{Earlier, Fact, Use};
use crate::languages::Kind;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;
use crate::text::word::{in_style_of, is_compound, pieces};

pub const CHECK: Check = Check { kind: "symbol", rules: &[&MISSING_SYMBOL], extract: extract::extract };

const MISSING_SYMBOL: Rule = Rule {
    id: "missing-symbol",
    severity: Severity::Error,
    summary: "A function, a type or a member is not declared in the repository. A name that survives only in comments, examples or docs is gone.",
    before: "Refunds go through `issue_refund()`.",
    after: "Refunds go through `send_refund()`.",
};

#[derive(Debug, Default)]
struct Symbol {
    name: String,
    /// What stands before the name, as `a` and `b` do in `a.b.name`.
    qualifiers: Vec<String>,
    /// Written with parentheses, or introduced as a function, a class or the like.
    is_explicit: bool,
    /// Markup links to it, so even a plain word is a name.
    is_linked: bool,
    /// It stands in an import statement.
    is_import: bool,
    /// It is a keyword in a call.
    is_argument: bool,
    is_defined_in_doc: bool,
    /// The module from which the doc imports the name, its first qualifier or the function that it is passed to.
    origin: Option<String>,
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
        let supplier = |found: Use| Supplier {
            reason: Reason::BuiltBySource,
            place: Some((found.file.path.to_owned(), name.to_owned())),
        };
        context.index.uses(name).into_iter().filter(is_shim).map(supplier).collect()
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
        let names = [&self.name].into_iter().chain(self.qualifiers.last()).map(|name| Fact::Name(name));
        let module = self
            .origin
            .iter()
            .filter(|_| self.is_import)
            .flat_map(|module| module.rsplit(['.', '/']).next())
            .map(Fact::File);
        names.chain(module).chain((self.is_import || self.owner().is_some()).then_some(Fact::Inheritance)).collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        if self.origin.as_ref().is_some_and(|module| !context.index.is_own_module(module)) {
            return Resolution::Unknown(Reason::Foreign);
        }
        if self.is_defined_in_doc && context.claim.site == Site::Fence {
            return Resolution::Unknown(Reason::DefinedInDoc);
        }
        match (self.origin.as_deref().filter(|_| self.is_import), self.owner(), &self.file) {
            (Some(module), ..) => self.in_module(context, module),
            (_, Some(owner), _) => self.in_type(context, owner),
            (_, _, Some(file)) => self.in_file(context, file),
            _ => self.in_repository(context),
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let index = context.index;
        let Some(owner) = self.owner().filter(|owner| index.types(owner).next().is_some()) else {
            let mut suppliers = names::suppliers(context, self.owner().unwrap_or(&self.name), |_| true);
            // A binding for another language, or a library for settings, may respell a name.
            let mut uses = index.uses(&self.name).into_iter();
            let is_respelt =
                uses.any(|found| !found.is_exact && !found.seen.is_only_in_comments() && found.seen.area.is_own());
            suppliers.extend(
                (is_respelt && !self.is_explicit && self.miscased(context).is_none()).then(|| Reason::Mentioned.into()),
            );
            // That a name is used or declared somewhere does not put it in a given module or file.
            suppliers.retain(|_| !self.is_import && self.file.is_none());
            suppliers.extend(self.shims(context));
            return suppliers;
        };
        let beside_owner: rustc_hash::FxHashSet<_> =
            index.uses(owner).iter().filter(|found| found.is_exact).map(|found| found.file.path).collect();
        let inherits = index.lineage(owner).1.then(|| Reason::ForeignBase.into());
        names::suppliers(context, &self.name, |path| beside_owner.contains(path)).into_iter().chain(inherits).collect()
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
            None if is_telling || self.is_import => index.near_miss(name, |_, seen| seen.in_code)?,
            None => return None,
        };
        // Another package's `BuildInfo` is no slip for this one's `BuildsInfo`.
        let is_others = !self.qualifiers.is_empty() && slip.meant.replace('s', "") == name.replace('s', "");
        Some(Slip { meant: context.rewritten(name, &slip.meant)?, is_misspelling: slip.is_misspelling && !is_others })
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        if let Some(owner) = self.owner().filter(|owner| context.index.types(owner).next().is_none()) {
            return earlier
                .index
                .types(owner)
                .find_map(|lost| names::successor(context, earlier, &lost, owner, str::to_owned));
        }
        let declared = target.declared.as_ref()?;
        names::successor(context, earlier, declared, &self.name, |new| in_style_of(&self.name, &declared.name, new))
    }
}
