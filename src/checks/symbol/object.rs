//! The names that a role, a directive or a doc comment links to. They are written in full, and followed part by part.

use super::member::Member;
use super::{MISSING_SYMBOL, Symbol};
use crate::checks::api::Subject;
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::documents::Format;
use crate::index::api::{Found, Lookup, Origin, Value};
use crate::index::classify::Area;
use crate::index::{Declared, Earlier, Fact};
use crate::languages::{Ecosystem, Expr};
use crate::text::path;
use crate::text::spelling::Slip;

#[derive(Debug)]
pub struct Object {
    parts: Vec<String>,
    /// Whether it starts at `crate` or the like, and so is the project's own.
    is_rooted: bool,
    is_needed: bool,
}

/// The part of a name that decides, or else what the whole resolves to.
type Step = Result<Box<dyn Reference>, Resolution>;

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
        let (api, ecosystem) = (context.index.api(), Some(Ecosystem::Python));
        let mut expr = Expr::Module(self.parts[0].clone());
        let mut scope = api.evaluate(&expr, Origin::Doc(ecosystem));
        let Value::Module(package) = &scope else { return self.outside_python(context) };
        let whole = Resolution::Found(Target::file(&MISSING_SYMBOL, package.path(), Fit::Exact));
        // mkdocstrings follows an import to what it is told to show.
        let is_directive = context.page.document.text.body[..context.claim.span.start].ends_with("::: ");
        for (position, name) in self.parts.iter().enumerate().skip(1) {
            // A module comes before a function of its own name, which its package may export.
            let module = api.import(&self.parts[..=position].join("."), Origin::Doc(ecosystem));
            (expr, scope) = match (api.member(&scope, name), module) {
                // Only running it would tell the members of a value.
                (Lookup::Unknown, _) => return Err(Resolution::Unknown(Reason::Wildcard)),
                (Lookup::Found(_), module @ Value::Module(_)) if position + 1 < self.parts.len() => {
                    (Expr::Module(self.parts[..=position].join(".")), module)
                }
                (Lookup::Found(found), _) if position + 1 < self.parts.len() => (expr.member(name), found.value),
                (Lookup::Found(Found { declared: Some(declared), .. }), _)
                    if let Some(home) = only_imported(context, &scope, &declared).filter(|_| !is_directive) =>
                {
                    return Ok(Box::new(Misplaced {
                        module: self.parts[..position].join("."),
                        home,
                        name: name.clone(),
                    }));
                }
                _ => {
                    let (of, is_import) = (Subject { expr, ecosystem }, matches!(scope, Value::Module(_)));
                    let by_name = Some(Symbol { name: name.clone(), ..Symbol::default() });
                    return Ok(Box::new(Member { is_import, ..Member::new(of, name, by_name) }));
                }
            };
        }
        Err(whole)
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
            return Err(Resolution::Unknown(Reason::Foreign));
        }
        let package: Vec<_> =
            qualifiers.iter().map(String::as_str).take_while(|it| it.starts_with(char::is_lowercase)).collect();
        let java = Some(Ecosystem::of(context.path)).filter(|&ecosystem| ecosystem == Ecosystem::Java);
        if java.is_some() && package.len() > 1 && !index.is_own_module(&package.join("."), java) {
            return Err(Resolution::Unknown(Reason::Foreign));
        }
        if let Some(module) = (self.is_rooted || self.is_needed).then(module).flatten() {
            return Err(Resolution::Found(Target::file(&MISSING_SYMBOL, module, Fit::Exact)));
        }
        let symbol =
            Symbol { name: name.clone(), qualifiers: qualifiers.to_vec(), is_linked: true, ..Symbol::default() };
        Ok(match symbol.owner().map(|owner| Expr::Name(owner.to_owned())) {
            Some(expr) => {
                let of = Subject { expr, ecosystem: None };
                Box::new(Member::new(of, name, Some(symbol)))
            }
            None => Box::new(symbol),
        })
    }
}

/// The module that declares a name, where a link asks one for it that imports it only for its own use.
fn only_imported(context: &Context, scope: &Value, declared: &Declared) -> Option<String> {
    let Value::Module(module) = scope else { return None };
    let file = context.index.file(module.path()).filter(|file| file.path != declared.path)?;
    let mut own = context.index.declarations_in(file, &declared.name);
    own.retain(|it| it.name == declared.name);
    // A package, `__all__` and `import a as a` each hand a name on.
    let source = context.index.text(file.path)?;
    let is_handed_on =
        path::stem(file.path) == "__init__" || own.len() != 1 || source.contains(&format!(" as {}", declared.name));
    let is_used = source.matches(declared.name.as_str()).count() > 1;
    let home = &declared.path[declared.path.rfind(&format!("{}/", module.name.split('.').next()?))?..];
    (!is_handed_on && is_used && !home.contains("/_")).then(|| home.trim_end_matches(".py").replace('/', "."))
}

/// A link to a name by a module that only uses it. Python would import it from there, but no reference lists it there.
#[derive(Debug)]
struct Misplaced {
    module: String,
    home: String,
    name: String,
}

impl Reference for Misplaced {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.name)]
    }

    fn resolve(&self, _: &Context) -> Resolution {
        Resolution::Absent(Problem {
            rule: &MISSING_SYMBOL,
            subject: self.name.clone(),
            message: format!("`{}` only imports `{}`, which `{}` declares", self.module, self.name, self.home),
            binding: Binding::Bound,
            open: Some(Reason::Wildcard),
        })
    }

    fn suppliers(&self, _: &Context) -> Vec<Supplier> {
        vec![Reason::Wildcard.into()]
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        Some(Slip::near(context.rewritten(&self.module, &self.home)?))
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
        match self.step(context).map_or_else(|whole| whole, |part| part.resolve(context)) {
            Resolution::Absent(problem) if self.is_rooted => {
                Resolution::Absent(Problem { binding: Binding::Bound, ..problem })
            }
            resolution => resolution,
        }
    }

    fn is_followed(&self) -> bool {
        self.is_needed
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        // Sphinx links to what a doc describes, whether or not the source declares it.
        let is_described =
            !self.is_needed && context.index.label(Format::ReStructuredText, &self.parts.join(".")).is_some();
        let of_source = self.step(context).map(|part| part.suppliers(context)).unwrap_or_default();
        of_source.into_iter().chain(is_described.then(|| Reason::DefinedInDoc.into())).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        self.step(context).ok()?.nearest(context)
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        self.step(context).ok()?.scope(context)
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let part = self.step(context).ok()?;
        // Where a type has gone, the target that was lost is still its member.
        match part.resolve(&Context { index: &earlier.index, ..*context }) {
            Resolution::Found(lost) => part.successor(context, &lost, earlier),
            _ => part.successor(context, target, earlier),
        }
    }
}
