//! What one manifest says of its package.

use serde_json::Value;

use super::classify::Area;
use crate::languages::{Ecosystem, Language};
use crate::text::path::{file_name, parent, stem};
use crate::text::word::is_in_word;

/// What a package is known by. A change to this may change the meaning of any claim.
#[derive(Debug, Default, PartialEq)]
pub struct Identity {
    /// The name by which it is imported.
    pub name: Option<String>,
    /// The name by which it is installed.
    pub distribution: Option<String>,
    /// Each with where it starts, if that is given: a path from the manifest's folder, or Python's `module:function`.
    pub programs: Vec<(String, Option<String>)>,
    pub addresses: Vec<String>,
    /// The subpaths of an npm package, each with a file that it may lead to. The package itself is `""`.
    pub entry_points: Vec<(String, String)>,
    /// Whether no other subpath can be imported.
    pub has_exports: bool,
}

#[derive(Default)]
pub struct Manifest {
    pub identity: Identity,
    pub dependencies: Vec<String>,
}

/// Whether a file, by its contents or by being there, defines a package or a program of the project.
pub fn is_manifest(path: &str) -> bool {
    let is_named = has_contents(path) || matches!(file_name(path), "main.go" | "__init__.py");
    let is_program =
        matches!(parent(path), "bin" | "exe") || parent(path).ends_with("src/bin") && path.ends_with(".rs");
    (is_named || is_program) && Area::of(path) == Area::Product
}

pub fn has_contents(path: &str) -> bool {
    matches!(
        file_name(path),
        "package.json" | "composer.json" | "Cargo.toml" | "pyproject.toml" | "setup.py" | "go.mod"
    )
}

pub fn ecosystem(path: &str) -> Ecosystem {
    match file_name(path) {
        "package.json" => Ecosystem::JavaScript,
        "Cargo.toml" => Ecosystem::Rust,
        "pyproject.toml" => Ecosystem::Python,
        "go.mod" => Ecosystem::Go,
        _ => Ecosystem::of(path),
    }
}

/// `target` with its `*` replaced by what that of `pattern` stands for in `name`.
pub fn substituted(pattern: &str, name: &str, target: &str) -> Option<String> {
    match pattern.split_once('*') {
        Some((start, end)) => Some(target.replace('*', name.strip_prefix(start)?.strip_suffix(end)?)),
        None => (pattern == name).then(|| target.to_owned()),
    }
}

impl Manifest {
    pub fn read(path: &str, source: impl FnOnce() -> String) -> Self {
        let program = |name: &str| Identity {
            programs: vec![(name.to_owned(), Some(file_name(path).to_owned()))],
            ..Identity::default()
        };
        let identity = match file_name(path) {
            "package.json" | "composer.json" => {
                return Self::of_json(&serde_json::from_str(&source()).unwrap_or_default());
            }
            "Cargo.toml" | "pyproject.toml" => return Self::of_toml(&toml::from_str(&source()).unwrap_or_default()),
            "setup.py" => of_setup_script(&source()).unwrap_or_default(),
            "go.mod" => of_go_module(&source()),
            "__init__.py" => Identity { name: Some(file_name(parent(path)).to_owned()), ..Identity::default() },
            "main.go" => program(file_name(parent(path))),
            name => program(if name.ends_with(".rs") { stem(name) } else { name }),
        };
        Self { identity, dependencies: Vec::new() }
    }

    fn of_json(manifest: &Value) -> Self {
        let (name, bin) = (manifest["name"].as_str(), &manifest["bin"]);
        // `npx` runs a package's program by the package's name.
        let first = bin.as_str().or(bin.as_object().and_then(|all| all.values().next()?.as_str()));
        let own_names = name.filter(|_| !bin.is_null()).into_iter().flat_map(|name| [name, file_name(name)]);
        let address = manifest["repository"].as_str().or(manifest["repository"]["url"].as_str());
        let mut entry_points = Vec::new();
        add_entry_points(&manifest["exports"], "", &mut entry_points);
        let has_exports = !entry_points.is_empty();
        for key in ["source", "types", "module", "main"].into_iter().filter(|_| !has_exports) {
            add_entry_points(&manifest[key], "", &mut entry_points);
        }
        let identity = Identity {
            name: name.map(str::to_owned),
            distribution: name.map(str::to_owned),
            programs: programs(entries(bin).chain(own_names.map(|name| (name, first)))),
            addresses: owned(address),
            entry_points,
            has_exports,
        };
        let sections = ["dependencies", "devDependencies", "peerDependencies"];
        Self { identity, dependencies: owned(sections.into_iter().flat_map(|section| keys(&manifest[section]))) }
    }

    fn of_toml(manifest: &Value) -> Self {
        let (package, project, poetry) = (&manifest["package"], &manifest["project"], &manifest["tool"]["poetry"]);
        let listed = project["dependencies"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let listed = listed.filter_map(|line| line.split(|c| !is_in_word(c)).next());
        let tables = [&manifest["dependencies"], &manifest["dev-dependencies"], &manifest["workspace"]["dependencies"]];
        let binaries = manifest["bin"].as_array().into_iter().flatten();
        let binaries = binaries.filter_map(|binary| Some((binary["name"].as_str()?, binary["path"].as_str())));
        let scripts = entries(&project["scripts"]).chain(entries(&poetry["scripts"]));
        let urls = project["urls"].as_object().into_iter().flatten();
        let urls =
            urls.filter(|(label, _)| ["repo", "source"].iter().any(|start| label.to_lowercase().starts_with(start)));
        let addresses = [&package["repository"], &manifest["workspace"]["package"]["repository"]];
        let crate_name = package["name"].as_str();
        let identity = Identity {
            name: manifest["lib"]["name"].as_str().or(crate_name).map(|name| name.replace('-', "_")),
            distribution: crate_name.or(project["name"].as_str()).or(poetry["name"].as_str()).map(str::to_owned),
            programs: programs(binaries.chain(crate_name.map(|name| (name, Some("src/main.rs")))).chain(scripts)),
            addresses: owned(urls.map(|(_, url)| url).chain(addresses).filter_map(Value::as_str)),
            ..Identity::default()
        };
        Self {
            identity,
            dependencies: tables.into_iter().flat_map(keys).chain(listed).map(str::to_lowercase).collect(),
        }
    }
}

/// The files under one key of `exports`, whatever their conditions.
fn add_entry_points(exports: &Value, subpath: &str, found: &mut Vec<(String, String)>) {
    match exports {
        Value::String(file) => found.push((subpath.to_owned(), file.clone())),
        Value::Array(all) => all.iter().for_each(|one| add_entry_points(one, subpath, found)),
        Value::Object(table) => table.iter().for_each(|(key, value)| {
            add_entry_points(value, key.strip_prefix('.').map_or(subpath, |own| own.trim_start_matches('/')), found);
        }),
        _ => {}
    }
}

fn of_setup_script(source: &str) -> Option<Identity> {
    let values = Language::of_extension("py")?.values(source)?;
    let scripts = values.all("console_scripts").filter_map(|script| script.split_once('='));
    Some(Identity {
        distribution: values.get("setup.name").or(values.get("name")).map(str::to_owned),
        programs: programs(scripts.map(|(name, start)| (name.trim(), Some(start.trim())))),
        ..Identity::default()
    })
}

fn of_go_module(source: &str) -> Identity {
    let module = source.lines().find_map(|line| line.strip_prefix("module ")).map(str::trim);
    let program = module.map(|module| (module.split('/').nth(2).unwrap_or(file_name(module)), None));
    Identity {
        name: module.map(str::to_owned),
        programs: programs(program),
        addresses: owned(module),
        ..Identity::default()
    }
}

fn entries(table: &Value) -> impl Iterator<Item = (&str, Option<&str>)> {
    table.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value.as_str()))
}

fn keys(table: &Value) -> impl Iterator<Item = &str> {
    entries(table).map(|(key, _)| key)
}

fn programs<'a>(all: impl IntoIterator<Item = (&'a str, Option<&'a str>)>) -> Vec<(String, Option<String>)> {
    all.into_iter().map(|(name, start)| (name.to_owned(), start.map(str::to_owned))).collect()
}

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}
