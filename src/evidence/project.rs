//! What the project calls itself: its addresses, its commands and its packages.

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use crate::git::{Kind, Snapshot};
use crate::model::role::Role;
use crate::text::path::{file_name, parent};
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
    commands: FxHashSet<String>,
    /// The name by which each package is imported, and its folder.
    packages: FxHashMap<String, String>,
    dependencies: FxHashSet<String>,
}

impl Project {
    pub(super) fn of(snapshot: &Snapshot) -> Self {
        let mut project = Self::default();
        let repo = &snapshot.repo;
        for remote in repo.remote_names() {
            repo.config(&format!("remote.{remote}.url")).into_iter().for_each(|url| project.add_repository(&url));
        }
        for (path, label) in LABELLED_ADDRESSES {
            let source = snapshot.get(path).and_then(|file| repo.text(file.id).ok()).unwrap_or_default();
            let after = source.split_once(label).map(|(_, after)| after.trim_start_matches([' ', '"', '\'']));
            let url = after.and_then(|after| after.split(['"', '\'', '<', ' ', '\r', '\n']).next());
            url.into_iter().for_each(|url| project.add_repository(url));
        }
        for file in snapshot.files().filter(|file| file.kind == Kind::File) {
            let (name, folder) = (file_name(file.path), parent(file.path));
            let is_telling = matches!(
                name,
                "package.json"
                    | "composer.json"
                    | "Cargo.toml"
                    | "pyproject.toml"
                    | "go.mod"
                    | "main.go"
                    | "__init__.py"
            );
            if !is_telling && !matches!(folder, "bin" | "exe") || Role::of(file.path) != Role::Product {
                continue;
            }
            let source = || repo.text(file.id).unwrap_or_default();
            match name {
                "package.json" | "composer.json" => {
                    project.read_json(folder, &serde_json::from_str(&source()).unwrap_or_default())
                }
                "Cargo.toml" | "pyproject.toml" => {
                    project.read_toml(folder, &toml::from_str(&source()).unwrap_or_default())
                }
                "go.mod" => project.read_go_module(folder, &source()),
                "main.go" => project.add_command(file_name(folder)),
                "__init__.py" if snapshot.get(&format!("{}/__init__.py", parent(folder))).is_none() => {
                    project.packages.insert(file_name(folder).to_owned(), folder.to_owned());
                }
                "__init__.py" => {}
                _ => project.add_command(name),
            }
        }
        project
    }

    pub fn is_own_repository(&self, address: &str) -> bool {
        self.repositories.contains(address)
    }

    pub fn is_own_command(&self, name: &str) -> bool {
        self.commands.contains(name)
    }

    /// Whether the project, one of its commands or one of its packages is called this, in any convention.
    pub fn is_named(&self, name: &str) -> bool {
        let names = self.repositories.iter().chain(&self.commands).chain(self.packages.keys());
        names.map(|known| Key::of(file_name(known))).any(|known| known == Key::of(name))
    }

    pub fn depends_on(&self, name: &str) -> bool {
        self.dependencies.contains(name)
    }

    /// The folder of the project's package that `module` is in, and the rest of the module's name.
    pub fn package_of<'a>(&self, module: &'a str) -> Option<(&str, &'a str)> {
        let ends = module.rmatch_indices(['.', '/', ':']).map(|(at, _)| at);
        let mut ends = std::iter::once(module.len()).chain(ends);
        ends.find_map(|end| {
            Some((self.packages.get(&module[..end])?.as_str(), module[end..].trim_start_matches(['.', '/', ':'])))
        })
    }

    fn read_json(&mut self, folder: &str, manifest: &Value) {
        if let Some(name) = manifest["name"].as_str() {
            self.packages.entry(name.to_owned()).or_insert_with(|| folder.to_owned());
            if !manifest["bin"].is_null() {
                [name, file_name(name)].into_iter().for_each(|name| self.add_command(name));
            }
        }
        keys(&manifest["bin"]).for_each(|name| self.add_command(name));
        for section in ["dependencies", "devDependencies", "peerDependencies"] {
            self.dependencies.extend(keys(&manifest[section]).map(str::to_owned));
        }
        let address = &manifest["repository"];
        address.as_str().or(address["url"].as_str()).into_iter().for_each(|url| self.add_repository(url));
    }

    fn read_toml(&mut self, folder: &str, manifest: &Value) {
        let (package, project) = (&manifest["package"], &manifest["project"]);
        if let Some(name) = package["name"].as_str() {
            self.packages.entry(name.replace('-', "_")).or_insert_with(|| folder.to_owned());
            self.add_command(name);
        }
        let listed = project["dependencies"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let listed = listed.filter_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).next());
        let tables = [&manifest["dependencies"], &manifest["dev-dependencies"], &manifest["workspace"]["dependencies"]];
        self.dependencies.extend(tables.into_iter().flat_map(keys).chain(listed).map(str::to_lowercase));
        let binaries = manifest["bin"].as_array().into_iter().flatten().filter_map(|binary| binary["name"].as_str());
        let scripts = keys(&project["scripts"]).chain(keys(&manifest["tool"]["poetry"]["scripts"]));
        binaries.chain(scripts).for_each(|name| self.add_command(name));
        let urls = project["urls"].as_object().into_iter().flatten();
        let urls =
            urls.filter(|(label, _)| ["repo", "source"].iter().any(|start| label.to_lowercase().starts_with(start)));
        let addresses = [&package["repository"], &manifest["workspace"]["package"]["repository"]];
        urls.map(|(_, url)| url).chain(addresses).filter_map(Value::as_str).for_each(|url| self.add_repository(url));
    }

    fn read_go_module(&mut self, folder: &str, source: &str) {
        let Some(module) = source.lines().find_map(|line| line.strip_prefix("module ")).map(str::trim) else { return };
        self.packages.insert(module.to_owned(), folder.to_owned());
        self.add_repository(module);
        self.add_command(module.split('/').nth(2).unwrap_or(module));
    }

    fn add_command(&mut self, name: &str) {
        self.commands.insert(name.to_owned());
    }

    fn add_repository(&mut self, url: &str) {
        self.repositories.extend(address(url));
    }
}

fn keys(table: &Value) -> impl Iterator<Item = &str> {
    table.as_object().into_iter().flat_map(|table| table.keys().map(String::as_str))
}

/// `host/owner/name` from any of the ways in which git and npm spell a repository.
fn address(url: &str) -> Option<String> {
    let url = url.to_lowercase();
    let url = url.split_once("://").map_or(url.as_str(), |(_, rest)| rest);
    let url = url.rsplit('@').next()?.trim_start_matches("github:").trim_end_matches('/').trim_end_matches(".git");
    match url.split(['/', ':']).filter(|part| part.parse::<u16>().is_err()).collect::<Vec<_>>()[..] {
        [owner, name] => Some(format!("github.com/{owner}/{name}")),
        ["github.com", owner, name, ..] => Some(format!("github.com/{owner}/{name}")),
        ref parts => Some(parts.join("/")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_repository_gives_one_address() {
        for url in [
            "git@github.com:Acme/shop.git",
            "git+https://github.com/acme/shop/",
            "ssh://git@github.com:22/acme/shop",
            "acme/shop",
        ] {
            assert_eq!(address(url).unwrap(), "github.com/acme/shop", "{url}");
        }
    }
}
