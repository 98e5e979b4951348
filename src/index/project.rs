//! What the project calls itself: its addresses, its programs and its packages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Index;
use super::manifest::{self, Identity, Manifest};
use crate::git::{self, Kind};
use crate::languages::Ecosystem;
use crate::text::path::{self, ancestors, file_name, parent};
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
    programs: FxHashMap<String, Vec<Installed>>,
    /// By the name under which each is imported.
    packages: FxHashMap<String, Vec<Package>>,
    /// The manifests, by the key of the name under which each package is installed.
    distributions: FxHashMap<Key, Vec<String>>,
    /// The folders that have a manifest.
    roots: FxHashSet<String>,
    dependencies: FxHashSet<String>,
    /// The keys of all that the project, its programs and its packages are called.
    names: FxHashSet<Key>,
}

pub struct Package {
    /// The file that defines it.
    pub manifest: String,
    /// The folder that its modules start from.
    pub root: String,
    pub ecosystem: Ecosystem,
    entry_points: Vec<(String, String)>,
    /// Whether it lists all the subpaths that can be imported.
    pub has_exports: bool,
}

/// A program that a manifest installs.
#[derive(PartialEq)]
pub struct Installed {
    pub manifest: String,
    /// A path from the manifest's folder, or Python's `module:function`.
    pub start: Option<String>,
}

impl Package {
    /// Those that an npm package lists, and `""` for itself.
    pub(super) fn subpaths(&self) -> impl Iterator<Item = &str> {
        self.entry_points.iter().map(|(subpath, _)| subpath.as_str()).chain([""]).collect::<FxHashSet<_>>().into_iter()
    }

    /// The files, from its root, that importing this subpath of an npm package may read.
    pub fn entry_points(&self, subpath: &str) -> Vec<String> {
        let is_exact = self.entry_points.iter().any(|(key, _)| key == subpath);
        let listed = self.entry_points.iter().filter(|(key, _)| !is_exact || key == subpath);
        let mut files: Vec<_> = listed.filter_map(|(key, file)| manifest::substituted(key, subpath, file)).collect();
        if files.is_empty() && !self.has_exports {
            files = vec![subpath.to_owned(), format!("src/{subpath}")];
        }
        files
    }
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
        let mut stated = Vec::new();
        manifests.retain(|file| !index.is_subpackage(file.path));
        for file in manifests {
            project.roots.extend(manifest::has_contents(file.path).then(|| parent(file.path).to_owned()));
            let Manifest { identity, dependencies } =
                Manifest::read(file.path, || repo.text(file.id).unwrap_or_default());
            let (manifest, ecosystem) = (file.path.to_owned(), manifest::ecosystem(file.path));
            let Identity { name, distribution, programs, addresses, entry_points, has_exports } = identity;
            let package =
                Package { manifest, root: parent(file.path).to_owned(), ecosystem, entry_points, has_exports };
            let single_module = distribution.as_ref().filter(|_| ecosystem == Ecosystem::Python).and_then(|name| {
                let name = name.replace('-', "_");
                let places =
                    [name.clone(), format!("src/{name}")].into_iter().filter_map(|it| path::join(&package.root, &it));
                places.into_iter().find(|place| index.file(&format!("{place}.py")).is_some()).map(|root| (name, root))
            });
            match (single_module, name) {
                (Some((name, root)), _) => project.packages.entry(name).or_default().push(Package { root, ..package }),
                (None, Some(name)) => project.packages.entry(name).or_default().push(package),
                (None, None) => {}
            }
            for (name, start) in programs {
                project.programs.entry(name).or_default().push(Installed { manifest: file.path.to_owned(), start });
            }
            let installed = distribution.map(|name| project.distributions.entry(Key::of(&name)).or_default());
            installed.into_iter().for_each(|manifests| manifests.push(file.path.to_owned()));
            project.dependencies.extend(dependencies);
            stated.extend(addresses.into_iter().map(|address| (file.path.matches('/').count(), address)));
        }
        // A manifest further down may have been copied from another project, address and all.
        let outermost = stated.iter().map(|&(depth, _)| depth).min();
        urls.extend(stated.into_iter().filter(|&(depth, _)| Some(depth) == outermost).map(|(_, address)| address));
        project.repositories = urls.iter().filter_map(|url| git::address(url)).collect();
        let names = project.repositories.iter().chain(project.programs.keys()).chain(project.packages.keys());
        project.names = names.map(|name| Key::of(file_name(name))).collect();
        project
    }

    pub fn is_own_repository(&self, address: &str) -> bool {
        self.repositories.contains(address)
    }

    pub fn is_own_program(&self, name: &str) -> bool {
        self.programs.contains_key(name)
    }

    pub fn programs(&self, name: &str) -> &[Installed] {
        self.programs.get(name).map_or(&[], Vec::as_slice)
    }

    /// The names of the programs of the package whose manifest is in `root`.
    pub fn programs_in(&self, root: &str) -> impl Iterator<Item = &str> {
        let is_its = move |it: &Installed| self.root_of(&it.manifest) == root;
        self.programs.iter().filter(move |(_, all)| all.iter().any(is_its)).map(|(name, _)| name.as_str())
    }

    /// The names of the programs that start where `other` does.
    pub fn programs_like(&self, other: &Installed) -> impl Iterator<Item = &str> {
        self.programs.iter().filter(move |(_, all)| all.contains(other)).map(|(name, _)| name.as_str())
    }

    /// The manifests of the packages that are installed under this name, in any convention.
    pub fn installed_as(&self, name: &str) -> &[String] {
        self.distributions.get(&Key::of(name)).map_or(&[], Vec::as_slice)
    }

    /// The folder of the Go module whose own package is called this.
    pub fn go_module_called(&self, name: &str) -> Option<&str> {
        let modules = self.programs(name).iter().filter(|program| file_name(&program.manifest) == "go.mod");
        modules.map(|module| parent(&module.manifest)).next()
    }

    /// Whether the project, one of its programs or one of its packages is called this, in any convention.
    pub fn is_named(&self, name: &str) -> bool {
        self.names.contains(&Key::of(name))
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.contains(name)
    }

    /// Each with the name by which it is imported.
    pub(super) fn packages(&self) -> impl Iterator<Item = (&str, &Package)> {
        self.packages.iter().flat_map(|(name, packages)| packages.iter().map(move |package| (name.as_str(), package)))
    }

    /// The folder of the nearest manifest above `path`, or the root.
    pub fn root_of<'a>(&self, path: &'a str) -> &'a str {
        ancestors(path).find(|&folder| self.roots.contains(folder)).unwrap_or_default()
    }

    /// The project's package that `module` is in, and the rest of the module's name.
    pub fn package_of<'a>(&self, module: &'a str, ecosystem: Option<Ecosystem>) -> Option<(&Package, &'a str)> {
        // A dot is part of the name of an npm package or a Go module.
        let has_dots = matches!(ecosystem, Some(Ecosystem::JavaScript | Ecosystem::Go));
        let ends = module.rmatch_indices(|c| c == '/' || c == ':' || c == '.' && !has_dots).map(|(at, _)| at);
        std::iter::once(module.len()).chain(ends).find_map(|end| {
            let mut packages = self.packages.get(&module[..end])?.iter();
            let package = packages.find(|package| ecosystem.is_none_or(|wanted| package.ecosystem == wanted))?;
            Some((package, module[end..].trim_start_matches(['.', '/', ':'])))
        })
    }
}
