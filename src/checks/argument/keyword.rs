//! A plain keyword of a method whose receiver is not known, as in `pilot.click(times=2)`. Any method of that name may be
//! meant, so only a change that takes the keyword from the project's last one is a fault.

use rustc_hash::FxHashSet;

use super::Place;
use super::key::UNKNOWN_ARGUMENT;
use crate::checks::{
    Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target, names,
};
use crate::index::api::{Lookup, Value};
use crate::index::classify::Area;
use crate::index::{Declared, Earlier, Fact};
use crate::languages::{Kind, Mark};

#[derive(Debug)]
pub struct Keyword {
    pub place: Place,
    pub name: String,
}

impl Keyword {
    fn method(&self) -> &str {
        self.place.start.expr.last_name()
    }
}

impl Reference for Keyword {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.name)]
    }

    fn is_in_passing(&self) -> bool {
        true
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (callee, method) = (self.place.start.value(context), self.method());
        if matches!(*callee, Value::Foreign) || !matches!(*self.place.look_up(context), Lookup::Unknown) {
            return Resolution::Unknown(Reason::NoReference);
        }
        in_any_method(context, method, &self.name)
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let methods = context.index.declarations(self.method(), |it| it.seen.area == Area::Product);
        let methods: Vec<_> = methods.filter(|it| it.kind == Kind::Method && it.name == self.method()).collect();
        let takes_any = |method: &Declared| {
            method.facts.all().iter().any(|it| it.parent == Some(method.at) && it.is(Mark::AnyKeyword))
        };
        // With the method gone too, the receiver was as likely a dependency's.
        let reason = match methods.iter().any(takes_any) {
            true => Some(Reason::Wildcard),
            false => methods.is_empty().then_some(Reason::DeclaredElsewhere),
        };
        Vec::from_iter(reason.map(Supplier::from))
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        names::successor(context, earlier, target.declared.as_ref()?, &self.name, str::to_owned)
    }
}

/// A parameter of any of the product's functions that have the method's name.
pub fn in_any_method(context: &Context, method: &str, name: &str) -> Resolution {
    let uses = context.index.uses(method).into_iter().filter(|it| it.is_exact && it.seen.area == Area::Product);
    let files: FxHashSet<_> = uses.map(|it| it.file.path).collect();
    let fit = |it: &Declared| {
        (it.kind == Kind::Parameter && it.name == name && it.owner.as_deref() == Some(method)).then_some(Fit::Exact)
    };
    match names::find_in(context, &UNKNOWN_ARGUMENT, name, |path| files.contains(path), fit) {
        Some(target) => Resolution::Found(target),
        None => Resolution::Absent(Problem {
            rule: &UNKNOWN_ARGUMENT,
            subject: name.to_owned(),
            message: format!("`{method}` takes no argument `{name}`"),
            binding: Binding::Loose,
            open: Some(Reason::NoReference),
        }),
    }
}
