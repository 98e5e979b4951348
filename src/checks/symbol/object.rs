//! The names that a role, a directive or a doc comment links to. They are written in full, and followed part by part.

use super::{MISSING_SYMBOL, Symbol};
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::documents::Format;
use crate::index::classify::Area;
use crate::index::{Earlier, Fact};
use crate::languages::Kind;
use crate::text::path::{self, file_name, parent};
use crate::text::spelling::Slip;

#[derive(Debug)]
pub struct Object {
    parts: Vec<String>,
    /// Whether it starts at `crate` or the like, and so is the project's own.
    is_rooted: bool,
    is_needed: bool,
}

/// How far a name could be followed.
enum Step {
    /// This part of it decides.
    Symbol(Symbol),
    Done(Resolution),
}

impl Object {
    pub fn of(name: &str, is_needed: bool) -> Option<Self> {
        let mut parts = name.split("::").flat_map(|part| part.split(['.', '#'])).peekable();
        let is_rooted = matches!(parts.peek(), Some(&("crate" | "super")));
        let parts: Vec<_> = parts
            .skip_while(|part| matches!(*part, "crate" | "super" | "self" | "Self" | "this"))
            .map(str::to_owned)
            .collect();
        // A language gives these to every type.
        parts.last().is_some_and(|last| !last.starts_with("__")).then_some(Self { parts, is_rooted, is_needed })
    }

    fn step(&self, context: &Context) -> Step {
        let (index, parts) = (context.index, &self.parts[..]);
        let package =
            index.project().package_of(&parts[0]).filter(|(package, _)| file_name(&package.manifest) == "__init__.py");
        let module = |length: usize| {
            let ((package, _), rest) = (package?, parts[1..length].join("."));
            let folder =
                || path::join(parent(&package.manifest), &rest.replace('.', "/")).filter(|it| index.is_folder(it));
            Some((length, index.module_file(package, &rest).map(|file| file.path.to_owned()).or_else(folder)?))
        };
        let Some((length, place)) = (1..=parts.len()).rev().find_map(module) else {
            return self.outside_python(context);
        };
        let origin = Some(parts[..length].join("."));
        let Some((name, members)) = parts[length..].split_first() else {
            return Step::Done(Resolution::Found(Target::file(&MISSING_SYMBOL, &place, Fit::Exact)));
        };
        let exported = Symbol { name: name.clone(), origin: origin.clone(), is_import: true, ..Symbol::default() };
        match (members, (!members.is_empty()).then(|| exported.resolve(context))) {
            ([member], Some(Resolution::Found(owner)))
                if owner.declared.as_ref().is_some_and(|it| it.kind == Kind::Type) =>
            {
                Step::Symbol(Symbol {
                    name: member.clone(),
                    qualifiers: vec![name.clone()],
                    origin,
                    ..Symbol::default()
                })
            }
            // Only running it would tell the members of a value.
            (_, Some(Resolution::Found(_))) => Step::Done(Resolution::Unknown(Reason::Wildcard)),
            _ => Step::Symbol(exported),
        }
    }

    fn outside_python(&self, context: &Context) -> Step {
        let (index, first) = (context.index, &self.parts[0]);
        let (name, qualifiers) = self.parts.split_last().expect("a name has a part");
        let module = || {
            index.named(name).into_iter().find(|found| Area::of(found) == Area::Product && path::stem(found) == name)
        };
        if !qualifiers.is_empty()
            && !self.is_rooted
            && first.starts_with(char::is_lowercase)
            && index.named(first).is_empty()
            && !index.project().is_named(first)
        {
            return Step::Done(Resolution::Unknown(Reason::Foreign));
        }
        match (self.is_rooted || self.is_needed).then(module).flatten() {
            Some(module) => Step::Done(Resolution::Found(Target::file(&MISSING_SYMBOL, module, Fit::Exact))),
            None => Step::Symbol(Symbol {
                name: name.clone(),
                qualifiers: qualifiers.to_vec(),
                is_linked: true,
                ..Symbol::default()
            }),
        }
    }

    fn symbol(&self, context: &Context) -> Option<Symbol> {
        if let Step::Symbol(symbol) = self.step(context) { Some(symbol) } else { None }
    }
}

impl Reference for Object {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        let names = self.parts.iter().rev().take(2).map(|part| Fact::Name(part));
        let modules =
            self.parts.iter().filter(|part| !part.starts_with(char::is_uppercase)).map(|part| Fact::File(part));
        names.chain(modules).chain((self.parts.len() > 1).then_some(Fact::Inheritance)).collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        match self.step(context) {
            Step::Done(resolution) => resolution,
            Step::Symbol(symbol) => match symbol.resolve(context) {
                Resolution::Absent(problem) if self.is_rooted => {
                    Resolution::Absent(Problem { binding: Binding::Bound, ..problem })
                }
                resolution => resolution,
            },
        }
    }

    fn is_followed(&self) -> bool {
        self.is_needed
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        // Sphinx links to what a doc describes, whether or not the source declares it.
        let is_described =
            !self.is_needed && context.index.label(Format::ReStructuredText, &self.parts.join(".")).is_some();
        let of_source = self.symbol(context).map(|symbol| symbol.suppliers(context)).unwrap_or_default();
        of_source.into_iter().chain(is_described.then(|| Reason::DefinedInDoc.into())).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        self.symbol(context)?.nearest(context)
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let symbol = self.symbol(context)?;
        // Where a type has gone, the target that was lost is still its member.
        let is_owner = target.declared.as_ref().is_some_and(|lost| lost.name != symbol.name);
        let owner = is_owner.then(|| earlier.index.types(&symbol.name).next()).flatten();
        let owner = owner.map(|owner| Target::declaration(&MISSING_SYMBOL, owner, Fit::Exact));
        symbol.successor(context, owner.as_ref().unwrap_or(target), earlier)
    }
}
