//! The project's modules, what each exports, and the members of its types.

use rustc_hash::FxHashSet;

use super::classify::Area;
use super::project::Package;
use super::{Declared, Index};
use crate::git::File;
use crate::languages::Kind;
use crate::text::path::{self, file_name, parent};

/// Whether a module offers a name.
pub enum Export {
    Found(Declared),
    /// The module's file lists all that it offers, and this is not among them.
    Absent,
    /// The module's file is not known, or it offers more than it lists.
    Unlisted,
}

impl Index {
    /// The folder of a package that has no manifest of its own, as in Java.
    pub fn package_folder(&self, module: &str) -> Option<&str> {
        let folders = if module.contains('.') { self.ending_in(&module.replace('.', "/")) } else { Vec::new() };
        folders.into_iter().find(|folder| Area::of_folder(folder) == Area::Product)
    }

    pub fn is_own_module(&self, module: &str) -> bool {
        self.project().package_of(module).is_some() || self.package_folder(module).is_some()
    }

    /// Whether the product imports this name from one of its dependencies.
    pub fn borrows(&self, name: &str) -> bool {
        let is_foreign = |package: &String| self.project().depends_on(package) && !self.is_own_module(package);
        let mut found = self.declarations(name, |found| found.is_exact && found.seen.area == Area::Product);
        found.any(|found| found.kind == Kind::Import && found.owner.as_ref().is_some_and(is_foreign))
    }

    /// The file that an import of `rest` from `package` reads, where the usual layouts tell.
    pub fn module_file(&self, package: &Package, rest: &str) -> Option<File<'_>> {
        let candidates: Vec<String> = match file_name(&package.manifest) {
            "__init__.py" => {
                let stem = rest.replace('.', "/");
                ["/__init__.py", ".py", ".pyi", ".pyx"].iter().map(|ending| format!("{stem}{ending}")).collect()
            }
            "package.json" if rest.is_empty() => {
                ["src/index.ts", "src/index.js", "index.ts", "index.js"].map(String::from).into()
            }
            "Cargo.toml" if rest.is_empty() => vec!["src/lib.rs".to_owned()],
            _ => Vec::new(),
        };
        candidates.iter().find_map(|file| self.file(&path::join(parent(&package.manifest), file)?))
    }

    pub fn export(&self, module: &str, name: &str) -> Export {
        let file = self.project().package_of(module).and_then(|(package, rest)| self.module_file(package, rest));
        let Some(file) = file else { return Export::Unlisted };
        let is_python = path::extension(file.path).starts_with("py");
        let is_offered = |found: &Declared| {
            let is_name = found.kind.is_item() && found.owner.is_none() || found.kind == Kind::Import;
            is_name && found.name == name && (is_python || !found.is_private)
        };
        if let Some(found) = self.declarations_in(file, name).into_iter().find(is_offered) {
            return Export::Found(found);
        }
        let facts = self.facts(file);
        let lists_nothing =
            !is_python && !facts.all().iter().any(|found| found.kind == Kind::Import && !found.is_private);
        let is_dynamic = facts.named("__getattr__").iter().any(|found| found.kind == Kind::Function);
        if !facts.is_complete || lists_nothing || is_dynamic || facts.of_kind(Kind::Wildcard).next().is_some() {
            Export::Unlisted
        } else {
            Export::Absent
        }
    }

    /// The project's own types of this name.
    pub fn types(&self, name: &str) -> impl Iterator<Item = Declared> {
        let found = self.declarations(name, |found| found.is_exact && found.seen.area.is_own());
        found.filter(move |found| found.name == name && found.kind == Kind::Type)
    }

    /// A type's name with those of all that it inherits from, and whether one of those is not the project's.
    pub fn lineage(&self, name: &str) -> (FxHashSet<String>, bool) {
        let (mut names, mut pending, mut has_foreign) = (FxHashSet::default(), vec![name.to_owned()], false);
        while let Some(name) = pending.pop() {
            if !names.insert(name.clone()) {
                continue;
            }
            let types: Vec<_> = self.types(&name).collect();
            has_foreign |= types.is_empty();
            let bases = types.iter().flat_map(|found| found.facts.of_kind(Kind::Base));
            pending.extend(bases.filter(|base| base.owner.as_ref() == Some(&name)).map(|base| base.name.clone()));
        }
        (names, has_foreign)
    }
}
