//! What the project calls itself: its addresses, its programs and its packages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Index;
use super::manifest::{self, Manifest};
use crate::git::{self, Kind};
use crate::text::path::{ancestors, file_name, parent};
use crate::text::word::Key;

/// Files that state the repository's address, and what stands just before it.
const LABELLED_ADDRESSES: &[(&str, &str)] = &[
    ("mkdocs.yml", "repo_url:"),
    ("CITATION.cff", "repository-code:"),
    ("pom.xml", "scm:git:"),
    ("build.gradle", "scm:git:"),
    ("build.gradle.kts", "scm:git:"),
    ("gradle.properties", "scm:git:"),
];

#[derive(Default)]
pub struct Project {
    /// Each as `host/owner/name`, in lower case.
    repositories: FxHashSet<String>,
    programs: FxHashSet<String>,
    /// By the name under which each is imported.
    packages: FxHashMap<String, Package>,
    /// The folders that have a manifest.
    roots: FxHashSet<String>,
    dependencies: FxHashSet<String>,
    /// The keys of all that the project, its programs and its packages are called.
    names: FxHashSet<Key>,
}

pub struct Package {
    /// The file that defines it.
    pub manifest: String,
    /// The subpaths of an npm package, if it lists them.
    pub exports: Option<Vec<String>>,
}

impl Index {
    /// Whether `path` starts a Python package that lies inside another.
    pub(super) fn is_subpackage(&self, path: &str) -> bool {
        file_name(path) == "__init__.py" && self.file(&format!("{}/__init__.py", parent(parent(path)))).is_some()
    }
}

impl Project {
    pub(super) fn of(index: &Index) -> Self {
        let (mut project, repo) = (Self::default(), &index.sources.repo);
        let mut urls: Vec<_> =
            repo.remote_names().iter().filter_map(|remote| repo.config(&format!("remote.{remote}.url"))).collect();
        for (path, label) in LABELLED_ADDRESSES {
            let source = index.text(path).unwrap_or_default();
            let after = source.split_once(label).map(|(_, after)| after.trim_start_matches([' ', '"', '\'']));
            urls.extend(
                after.and_then(|after| after.split(['"', '\'', '<', ' ', '\r', '\n']).next()).map(str::to_owned),
            );
        }
        let mut manifests: Vec<_> =
            index.under("").filter(|file| file.kind == Kind::File && manifest::is_manifest(file.path)).collect();
        // Of two packages of one name, Python's is the one that snippets import from, and then the outer one.
        manifests.sort_by_key(|file| (manifest::has_contents(file.path), file.path.len(), file.path));
        for file in manifests.into_iter().filter(|file| !index.is_subpackage(file.path)) {
            let Manifest { identity, dependencies } =
                Manifest::read(file.path, || repo.text(file.id).unwrap_or_default());
            if let Some(name) = identity.name {
                project
                    .packages
                    .entry(name)
                    .or_insert(Package { manifest: file.path.to_owned(), exports: identity.exports });
            }
            project.roots.extend(manifest::has_contents(file.path).then(|| parent(file.path).to_owned()));
            project.programs.extend(identity.programs);
            project.dependencies.extend(dependencies);
            urls.extend(identity.addresses);
        }
        project.repositories = urls.iter().filter_map(|url| git::address(url)).collect();
        let names = project.repositories.iter().chain(&project.programs).chain(project.packages.keys());
        project.names = names.map(|name| Key::of(file_name(name))).collect();
        project
    }

    pub fn is_own_repository(&self, address: &str) -> bool {
        self.repositories.contains(address)
    }

    pub fn is_own_program(&self, name: &str) -> bool {
        self.programs.contains(name)
    }

    /// Whether the project, one of its programs or one of its packages is called this, in any convention.
    pub fn is_named(&self, name: &str) -> bool {
        self.names.contains(&Key::of(name))
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.contains(name)
    }

    /// The folder of the nearest manifest above `path`, or the root.
    pub fn root_of<'a>(&self, path: &'a str) -> &'a str {
        ancestors(path).find(|&folder| self.roots.contains(folder)).unwrap_or_default()
    }

    /// The project's package that `module` is in, and the rest of the module's name.
    pub fn package_of<'a>(&self, module: &'a str) -> Option<(&Package, &'a str)> {
        let ends = module.rmatch_indices(['.', '/', ':']).map(|(at, _)| at);
        let mut ends = std::iter::once(module.len()).chain(ends);
        ends.find_map(|end| {
            Some((self.packages.get(&module[..end])?, module[end..].trim_start_matches(['.', '/', ':'])))
        })
    }
}
