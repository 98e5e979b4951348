//! What one manifest says of its package.

use serde_json::Value;

use super::classify::Area;
use crate::text::path::{file_name, parent};

/// What a package is known by. A change to this may change the meaning of any claim.
#[derive(Debug, Default, PartialEq)]
pub struct Identity {
    /// The name by which it is imported.
    pub name: Option<String>,
    pub programs: Vec<String>,
    pub addresses: Vec<String>,
    /// The subpaths of an npm package, if it lists them.
    pub exports: Option<Vec<String>>,
}

#[derive(Default)]
pub struct Manifest {
    pub identity: Identity,
    pub dependencies: Vec<String>,
}

/// Whether a file, by its contents or by being there, defines a package or a program of the project.
pub fn is_manifest(path: &str) -> bool {
    let is_named = has_contents(path) || matches!(file_name(path), "main.go" | "__init__.py");
    (is_named || matches!(parent(path), "bin" | "exe")) && Area::of(path) == Area::Product
}

pub fn has_contents(path: &str) -> bool {
    matches!(file_name(path), "package.json" | "composer.json" | "Cargo.toml" | "pyproject.toml" | "go.mod")
}

impl Manifest {
    pub fn read(path: &str, source: impl FnOnce() -> String) -> Self {
        let identity = match file_name(path) {
            "package.json" | "composer.json" => {
                return Self::of_json(&serde_json::from_str(&source()).unwrap_or_default());
            }
            "Cargo.toml" | "pyproject.toml" => return Self::of_toml(&toml::from_str(&source()).unwrap_or_default()),
            "go.mod" => of_go_module(&source()),
            "__init__.py" => Identity { name: Some(file_name(parent(path)).to_owned()), ..Identity::default() },
            "main.go" => Identity { programs: vec![file_name(parent(path)).to_owned()], ..Identity::default() },
            program => Identity { programs: vec![program.to_owned()], ..Identity::default() },
        };
        Self { identity, dependencies: Vec::new() }
    }

    fn of_json(manifest: &Value) -> Self {
        let name = manifest["name"].as_str();
        let own_names =
            name.filter(|_| !manifest["bin"].is_null()).into_iter().flat_map(|name| [name, file_name(name)]);
        let address = manifest["repository"].as_str().or(manifest["repository"]["url"].as_str());
        let subpaths = keys(&manifest["exports"]).filter_map(|key| key.strip_prefix("./"));
        let identity = Identity {
            name: name.map(str::to_owned),
            programs: owned(own_names.chain(keys(&manifest["bin"]))),
            addresses: owned(address),
            exports: manifest["exports"].is_object().then(|| owned(subpaths)),
        };
        let sections = ["dependencies", "devDependencies", "peerDependencies"];
        Self { identity, dependencies: owned(sections.into_iter().flat_map(|section| keys(&manifest[section]))) }
    }

    fn of_toml(manifest: &Value) -> Self {
        let (package, project) = (&manifest["package"], &manifest["project"]);
        let listed = project["dependencies"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let listed = listed.filter_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next());
        let tables = [&manifest["dependencies"], &manifest["dev-dependencies"], &manifest["workspace"]["dependencies"]];
        let binaries = manifest["bin"].as_array().into_iter().flatten().filter_map(|binary| binary["name"].as_str());
        let scripts = keys(&project["scripts"]).chain(keys(&manifest["tool"]["poetry"]["scripts"]));
        let urls = project["urls"].as_object().into_iter().flatten();
        let urls =
            urls.filter(|(label, _)| ["repo", "source"].iter().any(|start| label.to_lowercase().starts_with(start)));
        let addresses = [&package["repository"], &manifest["workspace"]["package"]["repository"]];
        let identity = Identity {
            name: package["name"].as_str().map(|name| name.replace('-', "_")),
            programs: owned(package["name"].as_str().into_iter().chain(binaries).chain(scripts)),
            addresses: owned(urls.map(|(_, url)| url).chain(addresses).filter_map(Value::as_str)),
            exports: None,
        };
        Self {
            identity,
            dependencies: tables.into_iter().flat_map(keys).chain(listed).map(str::to_lowercase).collect(),
        }
    }
}

fn of_go_module(source: &str) -> Identity {
    let module = source.lines().find_map(|line| line.strip_prefix("module ")).map(str::trim);
    let program = module.map(|module| module.split('/').nth(2).unwrap_or(file_name(module)));
    Identity { name: module.map(str::to_owned), programs: owned(program), addresses: owned(module), exports: None }
}

fn keys(table: &Value) -> impl Iterator<Item = &str> {
    table.as_object().into_iter().flat_map(|table| table.keys().map(String::as_str))
}

fn owned<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    names.into_iter().map(str::to_owned).collect()
}
