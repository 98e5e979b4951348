//! The scripts, targets and recipes that each manifest offers.

use std::collections::BTreeSet;

use crate::git::{Kind, Snapshot, Unreadable};
use crate::model::role::is_fixture;
use crate::model::runner::Runner;
use crate::text::path::{extension, file_name, parent};

pub struct Manifest {
    pub path: String,
    pub runner: Runner,
    pub names: BTreeSet<String>,
    /// It takes in other files or makes names up as it runs, so a name that is not listed may still work.
    pub is_open: bool,
}

pub struct Scripts(Vec<Manifest>);

impl Scripts {
    pub(super) fn of(snapshot: &Snapshot) -> Self {
        let files = snapshot
            .files()
            .filter(|file| runner_of(file.path).is_some() && file.kind == Kind::File && !is_fixture(file.path));
        let sources: Vec<_> = files.map(|file| (file.path, snapshot.repo.text(file.id))).collect();
        // One that a partial clone lacks could offer any script.
        let lacks_one = sources.iter().any(|(_, source)| *source == Err(Unreadable::Missing));
        let manifests =
            sources.into_iter().filter_map(|(path, source)| Manifest::read(path, &source.unwrap_or_default()));
        Self(manifests.map(|manifest| Manifest { is_open: manifest.is_open || lacks_one, ..manifest }).collect())
    }

    pub fn for_runner(&self, runner: Runner) -> impl Iterator<Item = &Manifest> + Clone {
        self.0.iter().filter(move |manifest| manifest.runner == runner)
    }
}

pub fn runner_of(path: &str) -> Option<Runner> {
    match (file_name(path), extension(path)) {
        ("package.json", _) => Some(Runner::Node),
        ("Makefile" | "makefile" | "GNUmakefile", _) | (_, "mk") => Some(Runner::Make),
        ("justfile" | "Justfile" | ".justfile", _) | (_, "just") => Some(Runner::Just),
        ("Taskfile.yml" | "Taskfile.yaml" | "taskfile.yml" | "taskfile.yaml", _) => Some(Runner::Task),
        _ => None,
    }
}

impl Manifest {
    pub fn read(path: &str, source: &str) -> Option<Self> {
        let mut manifest =
            Self { path: path.to_owned(), runner: runner_of(path)?, names: BTreeSet::new(), is_open: false };
        match manifest.runner {
            Runner::Node => manifest.take_keys(serde_json::from_str(source).ok(), "scripts"),
            Runner::Task => manifest.take_keys(crate::model::yaml::parse(path, source).ok(), "tasks"),
            Runner::Make => source.lines().for_each(|line| manifest.take_targets(line)),
            Runner::Just => source.lines().for_each(|line| manifest.take_recipe(line)),
        }
        Some(manifest)
    }

    pub fn folder(&self) -> &str {
        parent(&self.path)
    }

    fn take_keys(&mut self, document: Option<serde_json::Value>, section: &str) {
        self.is_open =
            document.as_ref().is_none_or(|document| self.runner == Runner::Task && document.get("includes").is_some());
        for (name, entry) in document.iter().filter_map(|document| document[section].as_object()).flatten() {
            let aliases = entry["aliases"].as_array().into_iter().flatten().filter_map(|alias| alias.as_str());
            self.names.extend(aliases.chain([name.as_str()]).map(str::to_owned));
        }
    }

    fn take_targets(&mut self, line: &str) {
        self.is_open |= line.trim_start_matches(['-', 's', ' ']).starts_with("include ");
        let Some((targets, rest)) = line.split_once(':').filter(|_| !line.starts_with(['\t', '#'])) else { return };
        if targets.contains('=') || rest.trim_start_matches(':').starts_with('=') {
            return;
        }
        self.is_open |= targets.contains('$')
            || targets.split_whitespace().any(|target| target.contains('%') && !target.contains('.'));
        self.names.extend(targets.split_whitespace().map(str::to_owned));
    }

    fn take_recipe(&mut self, line: &str) {
        let mut words = line.trim_start_matches('@').split([' ', ':']);
        match words.next().unwrap_or_default() {
            "import" | "import?" | "mod" | "mod?" if !line.ends_with(':') => self.is_open = true,
            "alias" => self.names.extend(words.next().map(str::to_owned)),
            name if name.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && line.contains(':')
                && !line.contains(":=") =>
            {
                self.names.insert(name.to_owned());
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(path: &str, source: &str) -> Vec<String> {
        Manifest::read(path, source).unwrap().names.into_iter().collect()
    }

    #[test]
    fn variables_and_commands_are_no_targets() {
        assert_eq!(names("Makefile", "CC := gcc\r\nURL = a:b\r\nlint test: x\r\n\techo a:b\r\n"), ["lint", "test"]);
        assert_eq!(names("justfile", "v := '1'\nalias t := test\n@test arg='x': dep\n  echo a:b\n"), ["t", "test"]);
    }

    #[test]
    fn a_pattern_rule_leaves_the_list_open() {
        assert!(Manifest::read("Makefile", "test-%:\n").unwrap().is_open);
        assert!(!Manifest::read("Makefile", "%.o: %.c\n").unwrap().is_open);
    }
}
