//! The manifests of packages: their scripts, their features and the toolchain that they need.

use super::{Tasks, keys_under};
use crate::languages::{Expr, Kind, Values};
use crate::text::span_in;

pub fn npm(tasks: &mut Tasks) {
    let values = tasks.values("json");
    keys_under(&values, &["scripts"]).into_iter().for_each(|(name, at)| _ = tasks.add_at(Kind::Task, name, at));
    toolchain(tasks, "node", &values, "engines.node");
}

pub fn cargo(tasks: &mut Tasks) {
    let values = tasks.values("toml");
    features(tasks, &values, &["features"]);
    for value in values.iter() {
        let at = value.span.as_ref().map_or(0, |span| span.start);
        match (&value.keys[..], &value.text) {
            // An optional dependency is a feature of its own name.
            ([.., name, key], Some(text)) if key == "optional" && text == "true" => {
                _ = tasks.add_at(Kind::Feature, name, at)
            }
            ([kind, key], Some(name)) if key == "name" && matches!(kind.as_str(), "example" | "bin") => {
                tasks.add_at(Kind::Task, name, at).owner = Some(kind.clone());
            }
            _ => {}
        }
    }
    toolchain(tasks, "rust", &values, "package.rust-version");
}

/// A `pyproject.toml`, a `setup.py` or a `setup.cfg`.
pub fn pip(tasks: &mut Tasks) {
    let source = tasks.source;
    if source.lines().any(|line| line.starts_with("[options") || line.starts_with("[metadata]")) {
        return setup_config(tasks);
    }
    let is_script = source.contains("setup(");
    let values = tasks.values(if is_script { "python" } else { "toml" });
    for setup in ["setup", "setuptools.setup"] {
        features(tasks, &values, &[setup, "extras_require"]);
    }
    features(tasks, &values, &["project", "optional-dependencies"]);
    features(tasks, &values, &["tool", "poetry", "extras"]);
    let is_computed =
        values.iter().any(|value| value.key() == "extras_require" && value.text.is_none() || value.key() == "...");
    if is_computed || values.all("project.dynamic").any(|key| key == "optional-dependencies") {
        tasks.open();
    }
    for keys in ["project.requires-python", "poetry.dependencies.python", "python_requires"] {
        toolchain(tasks, "python", &values, keys);
    }
}

fn setup_config(tasks: &mut Tasks) {
    let mut section = "";
    for line in tasks.source.lines() {
        section = if line.starts_with('[') { line.trim_end() } else { section };
        match line
            .split_once('=')
            .filter(|_| line.starts_with(char::is_alphanumeric))
            .map(|(key, value)| (key.trim(), value))
        {
            Some((extra, _)) if section == "[options.extras_require]" => _ = tasks.add(Kind::Feature, extra),
            Some(("python_requires", range)) => minimum(tasks, "python", range, span_in(tasks.source, range).start),
            _ => {}
        }
    }
}

pub fn go(tasks: &mut Tasks) {
    if let Some(version) = tasks.source.lines().find_map(|line| line.strip_prefix("go ")) {
        minimum(tasks, "go", version, span_in(tasks.source, version).start);
    }
}

fn features(tasks: &mut Tasks, values: &Values, keys: &[&str]) {
    keys_under(values, keys).into_iter().for_each(|(name, at)| _ = tasks.add_at(Kind::Feature, name, at));
}

fn toolchain(tasks: &mut Tasks, name: &str, values: &Values, keys: &str) {
    if let Some((range, value)) = values.get(keys).zip(values.find(keys)) {
        minimum(tasks, name, range, value.span.as_ref().map_or(0, |span| span.start));
    }
}

/// The lowest version that a range such as `>=3.10,<4` or `^18 || >=20` allows.
fn minimum(tasks: &mut Tasks, name: &str, range: &str, at: usize) {
    let bounds = range.split([',', '|']).map(str::trim).filter(|bound| !bound.starts_with(['<', '!']));
    let versions = bounds.filter_map(|bound| {
        let version = bound
            .trim_start_matches(['>', '=', '^', '~', 'v', ' '])
            .split(' ')
            .next()?
            .trim_end_matches(['.', 'x', '*']);
        Some((version.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>()?, version))
    });
    if let Some((_, version)) = versions.min() {
        tasks.add_at(Kind::Toolchain, name, at).value = Expr::Text(version.to_owned());
    }
}
