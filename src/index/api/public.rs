//! Whether a declaration is one that the project offers to others.

use super::{Lookup, Origin, Value};
use crate::index::Index;
use crate::index::project::Package;
use crate::languages::lexer::has_word;
use crate::languages::{Declaration, Ecosystem, Mark};
use crate::text::path::{self, is_within};
use crate::text::word::is_among;

impl Index {
    /// `None` where its language calls it public, but no package says what it exports.
    pub fn is_public(&self, path: &str, source: &str, declaration: &Declaration) -> Option<bool> {
        let (ecosystem, head) =
            (Ecosystem::of(path), source.get(declaration.span.start..declaration.at).unwrap_or_default());
        let is_marked = match ecosystem {
            Ecosystem::Rust => head.contains("pub "),
            Ecosystem::Java | Ecosystem::DotNet => {
                !head.contains("internal ") && (head.contains("public ") || path.ends_with(".kt"))
            }
            Ecosystem::Go => !source.contains("package main"),
            _ => true,
        };
        let is_inner = path::parent(path)
            .split('/')
            .any(|folder| is_among(folder, "internal _internal private impl cmd testutil testutils"));
        if declaration.is_private
            || declaration.is(Mark::Private)
            || declaration.name.starts_with(['_', '#'])
            || !is_marked
        {
            return Some(false);
        }
        let name = declaration.owner.as_ref().unwrap_or(&declaration.name);
        let api = self.api();
        let packages =
            self.project().packages().filter(|(_, it)| it.ecosystem == ecosystem && is_within(path, &it.root));
        let mut doors: Vec<_> = packages.flat_map(|(name, package)| self.doors(name, package, path)).collect();
        doors.retain(|door| !api.members(door).is_empty());
        let offers = |door: &Value| match self.api().member(door, name) {
            Lookup::Found(found) => found.declared.is_some_and(|it| !it.is_private),
            _ => false,
        };
        match ecosystem {
            Ecosystem::Python | Ecosystem::JavaScript | Ecosystem::Rust if !doors.is_empty() => {
                Some(doors.iter().any(offers))
            }
            _ if is_inner => Some(false),
            // Any module can import the rest.
            Ecosystem::Go => Some(true),
            _ => None,
        }
    }

    /// The modules through which users of a package would reach what the file at `path` declares.
    fn doors(&self, name: &str, package: &Package, path: &str) -> Vec<Value> {
        let api = self.api();
        let import = |module: &str| api.import(module, Origin::Doc(Some(package.ecosystem)));
        let inside = path::relative_to(&package.root, path);
        let doors: Vec<_> = match package.ecosystem {
            Ecosystem::JavaScript => {
                package.subpaths().map(|subpath| import(format!("{name}/{subpath}").trim_end_matches('/'))).collect()
            }
            Ecosystem::Python => {
                let folders =
                    path::ancestors(&inside).filter(|folder| !folder.split('/').any(|it| it.starts_with('_')));
                folders
                    .map(|folder| import(format!("{name}.{}", folder.replace('/', ".")).trim_end_matches('.')))
                    .collect()
            }
            _ => {
                let mut modules = inside.trim_start_matches("src/").trim_end_matches(".rs").split('/');
                let inner = |outer: &Value| {
                    let (Value::Module(module), name) = (outer, modules.next()?) else { return None };
                    let is_public = has_word(&self.text(module.path())?, &format!("pub mod {name}"));
                    is_public.then(|| api.member(outer, name).value())
                };
                std::iter::successors(Some(import(name)), inner).collect()
            }
        };
        doors.into_iter().filter(|door| matches!(door, Value::Module(_))).collect()
    }
}
