//! A keyword, a key of an object of options, or a field in a struct's literal.

use super::{Place, keyword};
use crate::checks::symbol::Symbol;
use crate::checks::{Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target, api, names};
use crate::index::api::{Found, Lookup, Value};
use crate::index::{Declared, Earlier, Fact};
use crate::languages::Expr;
use crate::languages::example::Step;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;

pub const UNKNOWN_ARGUMENT: Rule = Rule {
    id: "unknown-argument",
    severity: Severity::Warning,
    summary: "An example passes a keyword, a key of options or a struct's field that the function or the type does not take.",
    before: "```python\nfrom shop import refund\n\nrefund(42, tries=5)\n```",
    after: "```python\nfrom shop import refund\n\nrefund(42, attempts=5)\n```",
};

#[derive(Debug)]
pub struct Key {
    pub place: Place,
    pub name: String,
    /// What is looked for where the callee is not known, if the name says enough by itself.
    pub by_name: Option<Symbol>,
}

impl Key {
    fn fallback(&self, context: &Context) -> Option<&Symbol> {
        let is_unknown = || matches!(*self.place.look_up(context), Lookup::Unknown);
        self.by_name.as_ref().filter(|_| is_unknown())
    }

    /// Where the receiver is not known, the method's name still tells more than the keyword's alone.
    fn by_its_names(&self, context: &Context, symbol: &Symbol) -> Resolution {
        let (Expr::Member(_, method), [Step::Keyword(_)]) = (&self.place.start.expr, &self.place.steps[..]) else {
            return symbol.resolve(context);
        };
        match keyword::in_any_method(context, method, &self.name) {
            found @ Resolution::Found(_) => found,
            absent => match symbol.resolve(context) {
                // The example's variable may have the keyword's name.
                Resolution::Unknown(Reason::DefinedInDoc) => absent,
                by_name => by_name,
            },
        }
    }

    fn is_keyword(&self) -> bool {
        matches!(self.place.steps.last(), Some(Step::Keyword(_)))
    }
}

impl Reference for Key {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.place.depends_on().collect()
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.name)]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let owner = || self.place.scope(context).1;
        match (&*self.place.look_up(context), &self.by_name) {
            (Lookup::Found(Found { declared: Some(declared), .. }), _) => {
                Resolution::Found(Target::declaration(&UNKNOWN_ARGUMENT, declared.clone(), Fit::Exact))
            }
            (Lookup::Absent(open), _) => Resolution::Absent(Problem {
                rule: &UNKNOWN_ARGUMENT,
                subject: self.name.clone(),
                message: match self.is_keyword() {
                    true => format!("`{}` takes no argument `{}`", owner(), self.name),
                    false => format!("`{}` has no key `{}`", owner(), self.name),
                },
                binding: self.place.start.binding(context),
                open: open
                    .map(api::reason)
                    .or((!self.is_keyword() && context.page.adds_member(&self.name)).then_some(Reason::DefinedInDoc)),
            }),
            (Lookup::Unknown, Some(_)) if matches!(*self.place.start.value(context), Value::Foreign) => {
                Resolution::Unknown(Reason::Foreign)
            }
            (Lookup::Unknown, Some(symbol)) => self.by_its_names(context, symbol),
            _ => Resolution::Unknown(Reason::NoReference),
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        if let Some(symbol) = self.fallback(context) {
            return symbol.suppliers(context);
        }
        let scope = self.place.scope(context).0;
        let step = if self.is_keyword() { Step::Keyword } else { Step::Key }(api::NO_NAME.to_owned());
        let Lookup::Absent(Some(open)) = context.index.api().slot(&scope, &step) else { return Vec::new() };
        // A function that takes any keyword may go on to ask for this one by name.
        let asks = |path: &String| Supplier::spelt(path.clone(), format!("\"{}\"", self.name));
        let spells_it =
            |path: &&String| context.index.text(path).is_some_and(|it| it.contains(&format!("\"{}\"", self.name)));
        scope
            .declaration()
            .map(|it| &it.path)
            .filter(spells_it)
            .map(asks)
            .into_iter()
            .chain([api::reason(open).into()])
            .collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        if let Some(symbol) = self.fallback(context) {
            return symbol.nearest(context);
        }
        let scope = self.place.scope(context).0;
        let known = context.index.api().slots(&scope, self.place.steps.last()?);
        let is_closed = matches!(*self.place.look_up(context), Lookup::Absent(None));
        api::slip(context, &self.name, known.iter().map(|it| it.name.as_str()), is_closed)
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        self.place.scope(context).0.declaration().cloned()
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        match self.fallback(context) {
            Some(symbol) => symbol.successor(context, target, earlier),
            None => names::successor(context, earlier, target.declared.as_ref()?, &self.name, str::to_owned),
        }
    }
}
