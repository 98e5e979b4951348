//! Which files an import reads, and what they offer.

use rustc_hash::FxHashSet;

use super::names::packages;
use super::{Api, Body, Found, Lookup, Open, Origin, Value};
use crate::git::File;
use crate::index::classify::Area;
use crate::index::{Declared, Index, Use};
use crate::languages::{Declaration, Ecosystem, Expr, Kind};
use crate::text::path::{self, ancestors, extension, file_name, is_within, parent, stem};

#[derive(Clone)]
pub struct Module {
    /// As it is imported.
    pub name: String,
    pub ecosystem: Ecosystem,
    /// Its files, or the part of one that it is. There are none where any file of a folder or a package may add to it.
    bodies: Vec<Body>,
    /// The folder of its submodules or, in Go, of its files.
    folder: Option<String>,
}

impl Module {
    /// Its file, or else its folder.
    pub fn path(&self) -> &str {
        self.bodies.first().map(|body| body.path.as_str()).or(self.folder.as_deref()).unwrap_or_default()
    }
}

impl Index {
    /// The folder of a package that has no manifest of its own, as in Java.
    fn package_folder(&self, module: &str) -> Option<String> {
        let find = || {
            let folders = if module.contains('.') { self.ending_in(&module.replace('.', "/")) } else { Vec::new() };
            folders.into_iter().find(|folder| Area::of_folder(folder) == Area::Product).map(str::to_owned)
        };
        Option::clone(&self.answers.package_folders.get(module.to_owned(), find))
    }

    pub fn is_own_module(&self, module: &str, ecosystem: Option<Ecosystem>) -> bool {
        self.project().package_of(module, ecosystem).is_some()
            || self.package_folder(module).is_some()
            || matches!(ecosystem, Some(Ecosystem::Java | Ecosystem::DotNet)) && self.declared_package(module).is_some()
    }

    /// A file that says it is in this package or namespace, whatever its folder.
    fn declared_package(&self, name: &str) -> Option<String> {
        let find = || {
            // Only a file that has the last parts of the name can say so.
            let holders = |part| {
                self.uses(part).into_iter().filter(|it| it.is_exact && it.is_in_code() && it.seen.area == Area::Product)
            };
            let mut parts = name.rsplit('.');
            let mut files: Vec<_> =
                holders(parts.next()?).map(|it| it.file).filter(|it| !it.path.ends_with(".java")).collect();
            for part in parts.take(1) {
                let others: FxHashSet<_> =
                    files.first().into_iter().flat_map(|_| holders(part)).map(|it| it.file.path).collect();
                files.retain(|file| others.contains(file.path));
            }
            let says_so = |file: &File| self.facts(*file).named(name).iter().any(|it| it.kind == Kind::Package);
            files.into_iter().find(says_so).map(|file| file.path.to_owned())
        };
        Option::clone(&self.answers.package_files.get(name.to_owned(), find))
    }
}

impl Api<'_> {
    /// What importing `name` gives: a module, something foreign, or nothing known where it should be the project's.
    pub fn import(&self, name: &str, origin: Origin) -> Value {
        let Some(ecosystem) = origin.ecosystem() else { return Value::Unknown };
        let from = if let Origin::Source(from) = origin { Some(from) } else { None };
        let module = match (ecosystem, from) {
            (Ecosystem::Python, Some(from)) if name.starts_with('.') => {
                let rest = name.trim_start_matches('.');
                let package = ancestors(&from.path).nth(name.len() - rest.len() - 1);
                package.and_then(|package| self.python(name, &path::join(package, &rest.replace('.', "/"))?))
            }
            (Ecosystem::JavaScript, _) => {
                let files = self.index.script_files(name, from.map(|from| from.path.as_str()));
                self.of_files(name, ecosystem, files, None)
            }
            (Ecosystem::Rust, Some(from)) => return self.rust_path_start(name, from),
            _ => self.in_package(name, ecosystem),
        };
        let is_own = || {
            from.is_some() && name.starts_with('.')
                || self.index.is_own_module(name, Some(ecosystem)) && !self.is_left_to_others(name, ecosystem)
        };
        module.map_or_else(|| if is_own() { Value::Unknown } else { Value::Foreign }, Value::Module)
    }

    /// Whether it would be in a Python subpackage that has no modules, and so is there for other distributions to fill.
    fn is_left_to_others(&self, name: &str, ecosystem: Ecosystem) -> bool {
        let mut above = name.rmatch_indices('.').map(|(at, _)| &name[..at]).filter(|it| it.contains('.'));
        let is_empty = |folder: &str| {
            self.index.under(folder).all(|file| stem(file.path) == "__init__" && parent(file.path) == folder)
        };
        ecosystem == Ecosystem::Python
            && above
                .find_map(|it| self.in_package(it, ecosystem))
                .and_then(|it| it.folder)
                .is_some_and(|it| is_empty(&it))
    }

    /// The package that an example means by a name which it does not import.
    pub(super) fn package_called(&self, name: &str, ecosystem: Option<Ecosystem>) -> Option<Module> {
        match ecosystem {
            Some(Ecosystem::Go) => {
                let has_go = |folder: &&str| self.index.entries(folder).iter().any(|entry| entry.ends_with(".go"));
                let mut folders = self.index.named(name);
                folders.retain(|folder| file_name(folder) == name && Area::of_folder(folder) == Area::Product);
                folders.extend(self.index.project().go_module_called(name));
                folders.retain(has_go);
                folders.dedup();
                let [folder] = folders[..] else { return None };
                Some(Module {
                    name: name.to_owned(),
                    ecosystem: Ecosystem::Go,
                    bodies: Vec::new(),
                    folder: Some(folder.to_owned()),
                })
            }
            Some(ecosystem @ (Ecosystem::Python | Ecosystem::Rust)) => self.in_package(name, ecosystem),
            Some(_) => None,
            None => self.in_package(name, Ecosystem::Python).or_else(|| self.in_package(name, Ecosystem::Rust)),
        }
    }

    fn in_package(&self, name: &str, ecosystem: Ecosystem) -> Option<Module> {
        let whole = |folder: &str| Module {
            name: name.to_owned(),
            ecosystem,
            bodies: Vec::new(),
            folder: Some(folder.to_owned()),
        };
        if matches!(ecosystem, Ecosystem::Java | Ecosystem::DotNet) {
            let declared = || Some(whole(parent(&self.index.declared_package(name)?)));
            return self.index.package_folder(name).map(|folder| whole(&folder)).or_else(declared);
        }
        let Some((package, rest)) = self.index.project().package_of(name, Some(ecosystem)) else {
            // Python's namespace packages have no file of their own.
            let below = name.replace('.', "/");
            let files = self.index.ending_in(&format!("{below}.py"));
            let file = files.into_iter().find(|file| name.contains('.') && Area::of(file) == Area::Product);
            let place = self.index.package_folder(name).or(file.map(|file| file.trim_end_matches(".py").to_owned()))?;
            // Inside a package, the import would start with that package's name.
            let is_inner = self.index.file(&format!("{}__init__.py", place.strip_suffix(&below)?)).is_some();
            return self.python(name, &place).filter(|_| ecosystem == Ecosystem::Python && !is_inner);
        };
        match ecosystem {
            Ecosystem::Python => self.python(name, &path::join(&package.root, &rest.replace('.', "/"))?),
            Ecosystem::Go => path::join(&package.root, rest).filter(|it| self.index.is_folder(it)).map(|it| whole(&it)),
            Ecosystem::Rust => self.rust_file(name, &path::join(&package.root, "src/lib.rs")?),
            _ => None,
        }
    }

    fn of_files(&self, name: &str, ecosystem: Ecosystem, paths: Vec<String>, folder: Option<String>) -> Option<Module> {
        let body = |path: String| Some(Body { facts: self.index.facts(self.index.file(&path)?), path, parent: None });
        let bodies: Vec<_> = paths.into_iter().filter_map(body).collect();
        let folder = folder.filter(|folder| self.index.is_folder(folder));
        (!bodies.is_empty() || folder.is_some()).then(|| Module { name: name.to_owned(), ecosystem, bodies, folder })
    }

    /// `place` is its path without an extension.
    fn python(&self, name: &str, place: &str) -> Option<Module> {
        let files = ["/__init__.py", "/__init__.pyi", ".py", ".pyi", ".pyx"].map(|ending| format!("{place}{ending}"));
        self.of_files(name, Ecosystem::Python, files.into(), Some(place.to_owned()))
    }

    fn rust_file(&self, name: &str, file: &str) -> Option<Module> {
        let module = self.of_files(name, Ecosystem::Rust, vec![file.to_owned()], None)?;
        Some(Module { folder: Some(rust_folder(file).to_owned()), ..module })
    }

    /// What the first name of a `use` means.
    fn rust_path_start(&self, name: &str, from: &Declared) -> Value {
        let of_folder = |folder: &str| {
            let files = [".rs", "/mod.rs", "/lib.rs", "/main.rs"].map(|ending| format!("{folder}{ending}"));
            files.iter().find_map(|file| self.rust_file(name, file))
        };
        let is_root =
            |folder: &&str| ["lib.rs", "main.rs"].iter().any(|it| self.index.file(&format!("{folder}/{it}")).is_some());
        let module = match name {
            "crate" => ancestors(&from.path).find(is_root).and_then(of_folder),
            "super" if from.parent.is_none() => of_folder(parent(rust_folder(&from.path))),
            "self" | "super" => self.rust_file(name, &from.path),
            _ => {
                let local = Body::around(from).named(name, |it| matches!(it.kind, Kind::Module | Kind::Type));
                let package = || self.in_package(name, Ecosystem::Rust).map_or(Value::Foreign, Value::Module);
                return self.found(local, None).map_or_else(package, |found| found.value);
            }
        };
        module.map_or(Value::Unknown, Value::Module)
    }

    /// A namespace, or Rust's `mod`.
    pub(super) fn inner_module(&self, declared: &Declared) -> Option<Module> {
        let (name, ecosystem, body) = (declared.name.clone(), declared.ecosystem(), Body::of(declared));
        if ecosystem != Ecosystem::Rust {
            return (ecosystem == Ecosystem::JavaScript).then(|| Module {
                name,
                ecosystem,
                bodies: vec![body],
                folder: None,
            });
        }
        let outer =
            declared.owner.iter().fold(rust_folder(&declared.path).to_owned(), |it, outer| format!("{it}/{outer}"));
        let folder = format!("{outer}/{name}");
        if !body.all(|_| true).is_empty() {
            return Some(Module { name, ecosystem, bodies: vec![body], folder: Some(folder) });
        }
        [".rs", "/mod.rs"].iter().find_map(|ending| self.rust_file(&name, &format!("{folder}{ending}")))
    }

    pub(super) fn export(&self, module: &Module, name: &str) -> Lookup {
        if module.bodies.is_empty() && module.ecosystem != Ecosystem::Python {
            return self.export_of_package(module, name);
        }
        let is_offered = |it: &Declaration| {
            let is_name = it.kind.is_item() && it.kind != Kind::Method || it.kind == Kind::Import;
            is_name && (module.ecosystem != Ecosystem::JavaScript || !it.is_private)
        };
        let mut declared: Vec<_> = module.bodies.iter().flat_map(|body| body.named(name, is_offered)).collect();
        let submodule = || {
            let place = format!("{}/{name}", module.folder.as_ref().filter(|_| module.ecosystem == Ecosystem::Python)?);
            Some(Found {
                declared: None,
                value: Value::Module(self.python(&format!("{}.{name}", module.name), &place)?),
            })
        };
        // `from . import x` in a package names its submodule, and so would lead back here.
        let is_own_submodule = |it: &Declared| match &it.value {
            Expr::Member(of, _) if it.kind == Kind::Import => {
                matches!(self.evaluate(of, Origin::Source(it)), Value::Module(of) if of.path() == module.path())
            }
            _ => false,
        };
        declared.retain(|it| module.ecosystem != Ecosystem::Python || !is_own_submodule(it));
        let (listed, declared): (Vec<_>, _) =
            declared.into_iter().partition(|it| it.kind == Kind::Import && it.value == Expr::Unknown);
        if let Some(found) = self.found(declared, None).or_else(submodule) {
            return Lookup::Found(found);
        }
        match self.taken_in(module, name) {
            Lookup::Absent(open) => {
                let found = self.handed_out(module, name, listed).or_else(|| self.added_to(module, name));
                found.map_or(Lookup::Absent(open), Lookup::Found)
            }
            found => found,
        }
    }

    /// What another file adds to a module: a type by TypeScript's `declare module`, or a macro to the root of a Rust crate.
    fn added_to(&self, module: &Module, name: &str) -> Option<Found> {
        let added: Vec<_> = match module.ecosystem {
            Ecosystem::JavaScript => {
                let is_added = |it: &Declared| {
                    let to = it.owner.as_ref().map(|specifier| self.import(specifier, Origin::Source(it)));
                    matches!(to, Some(Value::Module(to)) if to.path() == module.path())
                };
                self.index.types(name).filter(is_added).collect()
            }
            Ecosystem::Rust if file_name(module.path()) == "lib.rs" => {
                let is_in_crate = |found: &Use| found.is_exact && is_within(found.file.path, parent(module.path()));
                let derives_it =
                    |it: &Declaration| it.settings("proc_macro_derive").any(|(derived, _)| derived == name);
                let derivers = module.bodies.iter().flat_map(|body| body.all(derives_it));
                let is_exported = |it: &Declared| it.attributes.iter().any(|it| it.contains("macro_export"));
                let macros = self.index.declarations(name, is_in_crate).filter(|it| it.name == name && is_exported(it));
                macros.chain(derivers).collect()
            }
            _ => Vec::new(),
        };
        self.found(added, None)
    }

    /// What the module offers by way of those that it takes in whole.
    fn taken_in(&self, module: &Module, name: &str) -> Lookup {
        let mut open = None;
        for body in &module.bodies {
            let is_unparsed =
                !body.facts.is_complete || matches!(extension(&body.path), "pyx" | "vue" | "svelte" | "astro");
            open = open.max(is_unparsed.then_some(Open::Unread));
            let is_offered = |it: &Declaration| it.kind == Kind::Wildcard && !it.is_private;
            for wildcard in body.all(is_offered) {
                let other = self.evaluate(&wildcard.value, Origin::Source(&wildcard));
                match self.step(|| self.member(&other, name)) {
                    Some(Lookup::Found(found)) => return Lookup::Found(found),
                    Some(Lookup::Absent(why)) => open = open.max(why),
                    _ => open = open.max(Some(Open::Dynamic)),
                }
            }
        }
        // A build may add a compiled module to a folder, and another distribution to a namespace package.
        Lookup::Absent(open.or(module.bodies.is_empty().then_some(Open::Unlisted)))
    }

    /// A name that a module promises in `__all__`, or that its `__getattr__` knows.
    fn handed_out(&self, module: &Module, name: &str, listed: Vec<Declared>) -> Option<Found> {
        let has_hook = |body: &&Body| !body.named("__getattr__", |_| true).is_empty();
        let spelt = module.bodies.iter().filter(has_hook).filter_map(|body| self.index.file(&body.path));
        let spelt = spelt.flat_map(|file| self.index.declarations_in(file, name));
        let mut spelt =
            spelt.filter(|it| it.name == name && matches!(it.kind, Kind::Literal | Kind::String | Kind::Key));
        let declared = listed.into_iter().next().or_else(|| spelt.next())?;
        // Whatever hands it out, it is most likely the package's one thing of that name.
        let value = self.name(name, Origin::Doc(Some(module.ecosystem)));
        Some(Found {
            declared: Some(declared),
            value: if matches!(value, Value::AnyOf(_)) { Value::Unknown } else { value },
        })
    }

    /// A package of Go, Java or .NET is all the files that say they are in it.
    fn export_of_package(&self, module: &Module, name: &str) -> Lookup {
        let is_go = module.ecosystem == Ecosystem::Go;
        let is_in_folder = |path: &str| Some(parent(path)) == module.folder.as_deref();
        let is_in = |it: &Declared| match is_go {
            true => is_in_folder(&it.path) && it.owner.is_none(),
            false => packages(it).any(|package| package == module.name) && it.kind != Kind::Method,
        };
        let mut declared: Vec<_> = self.index.types(name).filter(is_in).collect();
        if declared.is_empty() {
            let is_wanted = |found: &Use| found.is_exact && (!is_go || is_in_folder(found.file.path));
            let is_item = |it: &Declared| it.name == name && it.kind.is_item() && it.kind != Kind::Module;
            // Kotlin's extensions are imported as any function is.
            let is_extension =
                |it: &Declared| !is_go && extension(&it.path) == "kt" && packages(it).any(|it| it == module.name);
            declared.extend(self.index.declarations(name, is_wanted).filter(|it| {
                is_item(it) && is_in(it) || it.name == name && it.kind != Kind::Import && is_extension(it)
            }));
        }
        self.found(declared, None).map_or(Lookup::Absent(Some(Open::Unlisted)), Lookup::Found)
    }

    /// The names in the module's own files.
    pub(super) fn exports(&self, module: &Module) -> Vec<Declared> {
        let is_offered = |it: &Declaration| (it.kind.is_item() || it.kind == Kind::Import) && !it.is_private;
        module.bodies.iter().flat_map(|body| body.all(is_offered)).collect()
    }
}

/// The folder in which the submodules of a file lie.
fn rust_folder(file: &str) -> &str {
    if matches!(stem(file), "lib" | "main" | "mod") { parent(file) } else { file.trim_end_matches(".rs") }
}
