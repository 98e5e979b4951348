//! The source behind a JavaScript import. A package's manifest mostly names built files, which are not in the repository.

use crate::index::Index;
use crate::index::manifest::substituted;
use crate::languages::{Ecosystem, Language, Value, Values};
use crate::text::path::{self, ancestors, file_name, stem};

const SOURCE_ENDINGS: &[&str] = &[".ts", ".tsx", ".mts", ".cts", ".d.ts", ".d.mts", ".js", ".jsx", ".mjs", ".cjs"];
const BUILD_FOLDERS: &[&str] = &["dist", "lib", "build", "out", "es", "esm", "cjs", "types", "src"];
const BUNDLERS: &[&str] = &["rollup", "rolldown", "tsup", "tsdown", "vite", "build"];

/// Whether the file at `path` may say which source a built file comes from.
pub fn is_build_config(path: &str) -> bool {
    let name = file_name(path);
    name.starts_with("tsconfig") && name.ends_with(".json")
        || stem(name).strip_suffix(".config").is_some_and(|tool| BUNDLERS.contains(&tool))
}

impl Index {
    /// The files that importing `specifier` reads, in the source at `from` or else in an example.
    pub(super) fn script_files(&self, specifier: &str, from: Option<&str>) -> Vec<String> {
        let key = (specifier.to_owned(), from.map(|from| path::parent(from).to_owned()));
        Vec::clone(&self.answers.scripts.get(key, || self.find_script_files(specifier, from)))
    }

    fn find_script_files(&self, specifier: &str, from: Option<&str>) -> Vec<String> {
        if specifier.starts_with('.') {
            let place = from.and_then(|from| path::join(path::parent(from), specifier));
            let root = self.project().root_of(from.unwrap_or_default());
            return Vec::from_iter(
                place.and_then(|place| self.script_at(&place).or_else(|| self.source_of(root, &place))),
            );
        }
        let package = self.project().package_of(specifier, Some(Ecosystem::JavaScript));
        let asker = from.or(package.map(|(package, _)| package.manifest.as_str()));
        if let Some(aliased) = asker.and_then(|asker| self.aliased(specifier, asker)) {
            return vec![aliased];
        }
        let Some((package, rest)) = package else { return Vec::new() };
        let mut files: Vec<_> =
            package.entry_points(rest).iter().filter_map(|it| self.entry_source(&package.root, it)).collect();
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The source of a file that the manifest in `root` names.
    pub(in crate::index) fn entry_source(&self, root: &str, entry_point: &str) -> Option<String> {
        let place = path::join(root, entry_point)?;
        let is_typescript = |file: &String| file.ends_with("ts") && !file.contains(".d.") || file.ends_with(".tsx");
        let written = self.script_at(&place);
        written.clone().filter(is_typescript).or_else(|| self.source_of(root, &place)).or(written)
    }

    /// The script at `place`, under any extension, or the index of the folder there.
    fn script_at(&self, place: &str) -> Option<String> {
        let bare = without_ending(place);
        let places = [bare.to_owned(), format!("{bare}/index")];
        let files = places.iter().flat_map(|place| SOURCE_ENDINGS.iter().map(move |ending| format!("{place}{ending}")));
        files.map(|file| file.trim_start_matches('/').to_owned()).find(|file| self.file(file).is_some())
    }

    /// The source that the package at `root` builds `place` from: by its bundler's config, or else by the usual layout.
    fn source_of(&self, root: &str, place: &str) -> Option<String> {
        let mut name = without_ending(place.strip_prefix(root)?.trim_start_matches('/'));
        let whole = name;
        while let Some((_, rest)) = name.split_once('/').filter(|(top, _)| BUILD_FOLDERS.contains(top)) {
            name = rest;
        }
        if name == whole {
            return None;
        }
        let usual = self.script_at(&path::join(root, &format!("src/{name}"))?);
        let has_its_own = usual.is_some() || self.script_at(place).is_some();
        let is_its_entry = |value: &&Value| {
            let is_entry = ["input", "entry", "entries", "entryPoints"].iter().any(|key| value.is_under(key));
            // In a list, `src/cli/index.ts` is not the index where the package has one of its own, built or not.
            let is_listed = value.is_item && !has_its_own && value.text.as_deref().is_some_and(|it| stem(it) == name);
            is_entry && (value.key() == name || is_listed)
        };
        let configured = self.build_configs(root).find_map(|values| {
            let mut entries = Option::as_ref(&values)?.iter().filter(is_its_entry);
            entries.find_map(|entry| self.script_at(&path::join(root, entry.text.as_ref()?)?))
        });
        configured.or(usual)
    }

    /// The file that `paths` in a tsconfig above `from` gives.
    fn aliased(&self, specifier: &str, from: &str) -> Option<String> {
        ancestors(from).find_map(|folder| {
            self.build_configs(folder).find_map(|values| {
                let values = Option::as_ref(&values)?;
                let base = path::join(folder, values.get("compilerOptions.baseUrl").unwrap_or_default())?;
                let mut aliases: Vec<_> =
                    values.iter().filter(|value| value.keys.len() == 3 && value.keys[1] == "paths").collect();
                aliases.sort_by_key(|alias| alias.key().contains('*'));
                aliases.into_iter().find_map(|alias| {
                    let target = substituted(alias.key(), specifier, alias.text.as_ref()?)?;
                    self.script_at(&path::join(&base, &target)?)
                })
            })
        })
    }

    fn build_configs(&self, folder: &str) -> impl Iterator<Item = std::sync::Arc<Option<Values>>> {
        let names: Vec<_> = self.entries(folder).iter().filter(|name| is_build_config(name)).cloned().collect();
        names.into_iter().filter_map(move |name| {
            let file = self.file(&path::join(folder, &name)?)?;
            Some(self.configs.get(file.id, || Language::of_path(file.path)?.values(&self.sources.text(file)?)))
        })
    }
}

fn without_ending(place: &str) -> &str {
    let ending =
        SOURCE_ENDINGS.iter().chain(&[".d.cts"]).filter(|&ending| place.ends_with(ending)).max_by_key(|it| it.len());
    &place[..place.len() - ending.map_or(0, |ending| ending.len())]
}
