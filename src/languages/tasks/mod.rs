//! What a task file or a manifest offers to a command line: tasks, features, and the oldest toolchain that it allows.

mod builds;
mod just;
mod make;
mod manifests;
mod taskfile;

use super::{Declaration, Expr, Kind, Value, Values};
use crate::text::path::{extension, file_name, parent};
use crate::text::{Text, span_in};

/// The tool that reads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Runner {
    Npm,
    Make,
    Just,
    Task,
    Mise,
    Rake,
    Tox,
    Nox,
    Gradle,
    CMake,
    Bazel,
    Cargo,
    Pip,
    Go,
}

impl Runner {
    /// The tool that the file at `path` is written for, by its name.
    pub fn of(path: &str) -> Option<Self> {
        let name = file_name(path);
        let starts = |start: &str| name.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
        Some(match (name, extension(name)) {
            ("package.json", _) => Self::Npm,
            ("Cargo.toml", _) => Self::Cargo,
            ("pyproject.toml" | "setup.py" | "setup.cfg", _) => Self::Pip,
            ("go.mod", _) => Self::Go,
            ("tox.ini" | "tox.toml", _) => Self::Tox,
            ("noxfile.py", _) => Self::Nox,
            ("BUILD" | "BUILD.bazel", _) => Self::Bazel,
            ("CMakeLists.txt", _) | (_, "cmake") => Self::CMake,
            ("Rakefile", _) | (_, "rake") => Self::Rake,
            ("build.gradle.kts", _) | (_, "gradle") => Self::Gradle,
            ("GNUmakefile", _) | (_, "mk" | "make") => Self::Make,
            (".justfile", _) | (_, "just" | "justfile") => Self::Just,
            (_, "toml")
                if starts("mise.") || starts(".mise.") || name == "config.toml" && parent(path).ends_with("mise") =>
            {
                Self::Mise
            }
            (_, "yml" | "yaml") if starts("taskfile") => Self::Task,
            (_, "") if starts("justfile") => Self::Just,
            _ if starts("makefile")
                && super::Language::of_extension(extension(name)).is_none()
                && !name.ends_with(".md") =>
            {
                Self::Make
            }
            _ => return None,
        })
    }

    /// Whether it reads a file of this name without being told to.
    pub fn finds(self, name: &str) -> bool {
        match self {
            Self::Make => matches!(name, "Makefile" | "makefile" | "GNUmakefile"),
            Self::Just => name.trim_start_matches('.').eq_ignore_ascii_case("justfile"),
            Self::Task => name.replace(".dist", "").split('.').count() == 2,
            _ => true,
        }
    }

    /// A `Wildcard` has the pattern that it matches as its value, or none where it may stand for anything. An `Include`
    /// is named by its path, and its owner is the namespace that it gives.
    pub fn read(self, source: &str) -> Vec<Declaration> {
        let mut tasks = Tasks { text: Text::new("", source), source, found: Vec::new() };
        match self {
            Self::Npm => manifests::npm(&mut tasks),
            Self::Cargo => manifests::cargo(&mut tasks),
            Self::Pip => manifests::pip(&mut tasks),
            Self::Go => manifests::go(&mut tasks),
            Self::Make => make::read(&mut tasks),
            Self::Just => just::read(&mut tasks),
            Self::Task => taskfile::task(&mut tasks),
            Self::Mise => taskfile::mise(&mut tasks),
            Self::Tox => taskfile::tox(&mut tasks),
            Self::Rake => builds::rake(&mut tasks),
            Self::Nox => builds::nox(&mut tasks),
            Self::Gradle => builds::gradle(&mut tasks),
            Self::CMake => builds::cmake(&mut tasks),
            Self::Bazel => builds::bazel(&mut tasks),
        }
        tasks.found
    }
}

struct Tasks<'a> {
    source: &'a str,
    text: Text,
    found: Vec<Declaration>,
}

impl Tasks<'_> {
    fn add_at(&mut self, kind: Kind, name: &str, at: usize) -> &mut Declaration {
        self.found.push(Declaration::new(kind, name, self.text.line_of(at) as u32, at));
        self.found.last_mut().expect("it was just added")
    }

    /// `written` is a slice of the source.
    fn add(&mut self, kind: Kind, written: &str) -> &mut Declaration {
        self.add_at(kind, written, span_in(self.source, written).start)
    }

    /// A task, or a pattern if it has `sign` in it.
    fn add_task(&mut self, name: &str, at: usize, sign: char) {
        if name.contains(sign) {
            self.add_at(Kind::Wildcard, name, at).value = Expr::Text(name.replace(sign, "*"));
        } else {
            self.add_at(Kind::Task, name, at);
        }
    }

    /// Says that the file may offer anything.
    fn open(&mut self) {
        self.add_at(Kind::Wildcard, "*", 0);
    }

    /// Its values in a language of data. One that does not parse may offer anything.
    fn values(&mut self, language: &str) -> Values {
        let values = super::Language::of_fence(language).and_then(|language| language.values(self.source));
        values.unwrap_or_else(|| {
            self.open();
            Values::default()
        })
    }
}

/// Each key right below `keys`, once, with where it stands.
fn keys_under<'a>(values: &'a Values, keys: &[&str]) -> Vec<(&'a str, usize)> {
    let key = |value: &'a Value| {
        let is_below = value.keys.len() > keys.len() && value.keys.iter().zip(keys).all(|(own, key)| own == key);
        is_below.then(|| (value.keys[keys.len()].as_str(), value.key_offsets[keys.len()].unwrap_or(0)))
    };
    let mut found: Vec<_> = values.iter().filter_map(key).collect();
    found.dedup_by_key(|(key, _)| *key);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(path: &str, source: &str) -> String {
        let found = Runner::of(path).unwrap().read(source).into_iter();
        found.map(|found| format!("{:?} {}", found.kind, found.name)).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn variables_and_commands_are_no_targets() {
        assert_eq!(
            offered("Makefile", "CC := gcc\r\nURL = a:b\r\nlint test: x\r\n\techo a:b\r\n"),
            "Task lint, Task test"
        );
        assert_eq!(
            offered("justfile", "v := '1'\nalias t := test\n@test arg='x': dep\n  echo a:b\n"),
            "Task t, Task test"
        );
    }

    #[test]
    fn a_list_of_targets_is_written_out_and_a_computed_one_is_open() {
        assert_eq!(offered("Makefile", "A = x y\n$(A):\n"), "Task x, Task y");
        assert_eq!(offered("Makefile", "A = $(shell ls)\n$(A):\ntest-%:\n"), "Wildcard $(A), Wildcard test-%");
    }
}
