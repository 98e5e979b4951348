//! A name that is written as part of something: imported from a module, or reached through a type or a value.

use std::borrow::Cow;

use super::{MISSING_MEMBER, MISSING_SYMBOL, Symbol};
use crate::checks::api::{self, Subject};
use crate::checks::path::certainty_of_move;
use crate::checks::{
    Binding, Context, Fit, Problem, Reason, Reference, Resolution, Site, Successor, Supplier, Target, names,
};
use crate::index::api::{Found, Lookup, Open, Value};
use crate::index::classify::Area;
use crate::index::{Declared, Earlier, Fact, Use};
use crate::languages::{Ecosystem, Expr, Kind, Mark};
use crate::model::rule::Rule;
use crate::text::path::{parent, stem};
use crate::text::spelling::Slip;
use crate::text::word::is_compound;

#[derive(Debug)]
pub struct Member {
    pub of: Subject,
    pub name: String,
    pub is_import: bool,
    /// Whether its language reads a getter as a property.
    pub may_be_property: bool,
    /// What is looked for where nothing is known of `of`, if the name says enough by itself.
    pub by_name: Option<Symbol>,
}

impl Member {
    pub fn new(of: Subject, name: &str, by_name: Option<Symbol>) -> Self {
        Self { of, name: name.to_owned(), is_import: false, may_be_property: false, by_name }
    }

    /// What it is a member of. In prose, `a.B.c` means a member of `B` even where `a` is not known.
    fn subject(&self, context: &Context) -> Cow<'_, Subject> {
        let owner = self.by_name.as_ref().and_then(Symbol::owner).filter(|_| context.claim.site != Site::Fence);
        let Some(owner) = owner.filter(|_| matches!(*self.of.value(context), Value::Unknown)) else {
            return Cow::Borrowed(&self.of);
        };
        let by_owner = Subject { expr: Expr::Name(owner.to_owned()), ..self.of.clone() };
        // Outside .NET, what holds a type is in lower case, so `Major.Minor.Build` names none.
        let is_dotnet = by_owner.value(context).declaration().is_some_and(|it| it.ecosystem() == Ecosystem::DotNet);
        let starts_with_package = self.of.expr.root().last_name().starts_with(char::is_lowercase);
        if is_dotnet || starts_with_package || self.of.is_imported() || self.of.expr.root().last_name() == owner {
            Cow::Owned(by_owner)
        } else {
            Cow::Borrowed(&self.of)
        }
    }

    /// The name, if nothing is known of its scope. Without one, it is no claim.
    fn fallback(&self, context: &Context) -> Option<&Symbol> {
        let is_unknown = matches!(*self.subject(context).member(context, &self.name), Lookup::Unknown);
        self.by_name.as_ref().filter(|_| is_unknown)
    }

    fn rule(&self, context: &Context, scope: &Value) -> &'static Rule {
        let is_named = scope.options().iter().all(|it| matches!(it, Value::Module(_) | Value::Type(_)));
        let is_guessed = context.claim.site == Site::Fence && !self.of.is_imported();
        if is_named && !is_guessed { &MISSING_SYMBOL } else { &MISSING_MEMBER }
    }

    fn found(&self, context: &Context, scope: &Value, found: Found) -> Resolution {
        let rule = self.rule(context, scope);
        match (found.declared, found.value) {
            (Some(declared), _)
                if declared.is(Mark::Private) && context.claim.site == Site::Fence && !context.is_for_insiders() =>
            {
                self.property(context, scope).unwrap_or_else(|| self.absent(context, scope, None, "public member"))
            }
            (Some(declared), _) => Resolution::Found(Target::declaration(rule, declared, Fit::Exact)),
            (None, Value::Module(module)) => Resolution::Found(Target::file(rule, module.path(), Fit::Exact)),
            (None, _) => Resolution::Unknown(Reason::Wildcard),
        }
    }

    /// Prose writes `A.size` for what is set by `A.builder().size(…)`.
    fn of_builder(&self, context: &Context, scope: &Value) -> Option<Resolution> {
        let api = context.index.api();
        let inner =
            api.members(scope).into_iter().filter(|it| it.kind == Kind::Type && context.claim.site != Site::Fence);
        let mut found = inner.filter_map(|inner| match api.member(&Value::Type(inner), &self.name) {
            Lookup::Found(found) => found.declared,
            _ => None,
        });
        Some(Resolution::Found(Target::declaration(&MISSING_SYMBOL, found.next()?, Fit::Exact)))
    }

    /// Kotlin and Groovy write Java's `getName()` as `name`, and let anyone add a method.
    fn property(&self, context: &Context, scope: &Value) -> Option<Resolution> {
        if !self.may_be_property || matches!(scope, Value::Module(_)) {
            return None;
        }
        let (first, rest) = self.name.split_at(self.name.ceil_char_boundary(1));
        let getter =
            |verb: &str| match context.index.api().member(scope, &format!("{verb}{}{rest}", first.to_uppercase())) {
                Lookup::Found(found) => found.declared,
                _ => None,
            };
        Some(match ["get", "is", "set"].into_iter().find_map(getter) {
            Some(getter) => Resolution::Found(Target::declaration(&MISSING_MEMBER, getter, Fit::Exact)),
            None => self.absent(context, scope, Some(Open::Dynamic), "member"),
        })
    }

    fn absent(&self, context: &Context, scope: &Value, open: Option<Open>, noun: &str) -> Resolution {
        let (name, own) = (&self.name, scope.name().unwrap_or(self.of.expr.last_name()));
        // Many types have a `Builder`.
        let outer = scope.declaration().filter(|it| it.ecosystem() == Ecosystem::Java).and_then(|it| it.owner.as_ref());
        let owner = outer.map_or(own.to_owned(), |outer| format!("{outer}.{own}"));
        let is_module = matches!(scope, Value::Module(_));
        let open = match open {
            _ if !self.is_import && context.page.adds_member(name) => Some(Reason::DefinedInDoc),
            Some(Open::Unlisted) if is_module => names::openness(context, name),
            // A language gives its types some members unasked.
            Some(Open::Unlisted) => (!is_compound(name)).then_some(Reason::CommonWord),
            open => open.map(api::reason),
        };
        let message = match own {
            _ if is_module => format!("`{owner}` does not export `{name}`"),
            "" => format!("the type of this value has no {noun} `{name}`"),
            _ => format!("`{owner}` has no {noun} `{name}`"),
        };
        let is_plain = is_module && context.claim.site != Site::Fence && !self.is_import && !self.is_marked();
        let binding = if is_plain { Binding::Loose } else { self.of.binding(context) };
        Resolution::Absent(Problem { rule: self.rule(context, scope), subject: name.clone(), message, binding, open })
    }

    /// After a package's name, a plain word is as often that of a logger, a setting, a file or a variable's method.
    fn is_marked(&self) -> bool {
        self.name.starts_with(char::is_uppercase)
            || self.of.is_imported() && self.by_name.as_ref().is_some_and(|it| it.is_explicit)
    }

    /// Ruby lets any file that names a class add to it.
    fn mixins(&self, context: &Context, scope: &Value) -> Vec<Supplier> {
        let class = scope.declaration().filter(|it| it.path.ends_with(".rb"));
        class.map(|class| names::suppliers_beside(context, &self.name, &class.name)).unwrap_or_default()
    }

    /// The code that may give a module or a type this name while it runs.
    fn assignments(&self, context: &Context, scope: &Value) -> Vec<Supplier> {
        let (index, name) = (context.index, &self.name);
        let ecosystem = if let Value::Module(module) = scope { Some(module.ecosystem) } else { None };
        let ecosystem = ecosystem.or(scope.declaration().map(|it| it.ecosystem()));
        let supplies = |found: &Use| {
            let source = || index.sources.text(found.file).unwrap_or_default();
            let is_spelt =
                || found.seen.in_string && ["setattr(", "__getattr__"].iter().any(|it| source().contains(it));
            let is_assigned = || {
                let source = source();
                source.match_indices(&format!(".{name} = ")).any(|(at, _)| !source[..at].ends_with("self"))
            };
            found.is_exact
                && found.seen.area == Area::Product
                && Some(Ecosystem::of(found.file.path)) == ecosystem
                && (is_spelt() || is_assigned())
        };
        let is_dynamic = matches!(ecosystem, Some(Ecosystem::Python));
        let files = if is_dynamic { index.uses(name) } else { Vec::new() };
        let supplier = |found: Use| Supplier::spelt(found.file.path.to_owned(), name.clone());
        files.into_iter().filter(supplies).map(supplier).collect()
    }

    /// For a module that is written as a member of its package, and has a new name there.
    fn renamed_module(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let old = target.path.trim_end_matches("/__init__.py");
        let new = earlier.moved(old).filter(|new| stem(old) == self.name && parent(new) == parent(old))?;
        // An import also binds the name, whose later uses are not rewritten.
        let certainty = certainty_of_move(context, earlier, old, &new).unless(self.is_import);
        Some(Successor { text: context.rewritten(&self.name, stem(&new))?, certainty })
    }
}

impl Reference for Member {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        let may_be_module = self.is_import || matches!(self.of.expr, Expr::Module(_) | Expr::Name(_));
        let own = [Fact::Name(&self.name)].into_iter().chain(may_be_module.then_some(Fact::File(&self.name)));
        own.chain(self.of.depends_on()).collect()
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        let owner = self.by_name.as_ref().and_then(Symbol::owner).map(Fact::Name);
        [Fact::Name(&self.name)]
            .into_iter()
            .chain(owner)
            .chain(self.is_import.then_some(Fact::File(&self.name)))
            .collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let subject = self.subject(context);
        let scope = subject.value(context);
        match Lookup::clone(&subject.member(context, &self.name)) {
            Lookup::Found(found) => self.found(context, &scope, found),
            Lookup::Absent(open) => {
                // Of several types of one name, prose may mean any.
                let is_loose = context.claim.site != Site::Fence && !self.of.is_imported();
                let namesake = || self.by_name.as_ref().filter(|_| is_loose)?.in_type(context).map(Resolution::Found);
                let other =
                    self.property(context, &scope).or_else(namesake).or_else(|| self.of_builder(context, &scope));
                other.unwrap_or_else(|| self.absent(context, &scope, open, "member"))
            }
            Lookup::Unknown => match (&self.by_name, &*scope) {
                (None, _) => Resolution::Unknown(Reason::NoReference),
                (_, Value::Foreign) => Resolution::Unknown(Reason::Foreign),
                (Some(symbol), _) => match symbol.resolve(context) {
                    // In Python the module is then missing too, which is the finding.
                    Resolution::Absent(problem) if self.is_import && self.of.ecosystem != Some(Ecosystem::Python) => {
                        Resolution::Absent(Problem { binding: Binding::Bound, ..problem })
                    }
                    // Nothing shows that the module has it.
                    Resolution::Found(target) if self.is_import && target.fit == Fit::Exact => {
                        Resolution::Found(Target { fit: Fit::Member, ..target })
                    }
                    resolution => resolution,
                },
            },
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        if let Some(symbol) = self.fallback(context) {
            return symbol.suppliers(context);
        }
        let subject = self.subject(context);
        let scope = subject.value(context);
        let mut suppliers = self.assignments(context, &scope);
        match *subject.member(context, api::NO_NAME) {
            Lookup::Absent(Some(Open::Unlisted)) if !matches!(*scope, Value::Module(_)) => {
                suppliers.extend(names::suppliers_beside(context, &self.name, scope.name().unwrap_or_default()));
            }
            Lookup::Absent(Some(open)) if open > Open::Unlisted => {
                suppliers.push(api::reason(open).into());
                suppliers.extend(self.mixins(context, &scope));
            }
            _ => {}
        }
        suppliers
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        if let Some(symbol) = self.fallback(context) {
            return symbol.nearest(context);
        }
        let subject = self.subject(context);
        let is_closed = matches!(*subject.member(context, &self.name), Lookup::Absent(None | Some(Open::Unlisted)));
        let members = context.index.api().members(&subject.value(context));
        let public = members.iter().filter(|it| !it.is(Mark::Private)).map(|it| it.name.as_str());
        let of_scope = api::slip(context, &self.name, public, is_closed);
        // A module's names may come from any file.
        of_scope.or_else(|| {
            let slip = self.by_name.as_ref()?.nearest(context)?;
            let name = slip.meant.trim_end_matches("()").rsplit(['.', ':', '#']).next()?;
            matches!(*subject.member(context, name), Lookup::Found(_)).then_some(slip)
        })
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        self.subject(context).value(context).declaration().cloned()
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        match self.fallback(context) {
            Some(symbol) => symbol.successor(context, target, earlier),
            None => match &target.declared {
                Some(declared) => names::successor(context, earlier, declared, &self.name, str::to_owned),
                None => self.renamed_module(context, target, earlier),
            },
        }
    }
}
