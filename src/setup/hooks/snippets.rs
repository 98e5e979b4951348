//! What a hook manager's config must say to call skillweave, in that file's own syntax. Each comes with where it goes.

use std::path::Path;

use super::Hook;

/// The keys of pre-commit's two hooks. Each value reads the same in YAML and in TOML.
const PRE_COMMIT_HOOKS: [&[(&str, &str)]; 2] = [
    &[
        ("id", r#""skillweave""#),
        ("name", r#""skillweave""#),
        ("entry", r#""skillweave hooks run pre-commit""#),
        ("language", r#""system""#),
        ("pass_filenames", "false"),
        ("always_run", "true"),
        ("verbose", "true"),
        ("stages", r#"["pre-commit", "pre-merge-commit"]"#),
    ],
    &[
        ("id", r#""skillweave-message""#),
        ("name", r#""skillweave (message)""#),
        ("entry", r#""skillweave hooks run commit-msg""#),
        ("language", r#""system""#),
        ("always_run", "true"),
        ("verbose", "true"),
        ("stages", r#"["commit-msg"]"#),
    ],
];

/// `written` is what the config holds now.
pub fn for_pre_commit(config: &Path, written: &str) -> (&'static str, String) {
    let hooks = |key: fn(&str, &str) -> String, between: &str| {
        PRE_COMMIT_HOOKS.map(|keys| keys.iter().map(|(name, value)| key(name, value)).collect::<Vec<_>>().join(between))
    };
    let in_toml = |name: &str, value: &str| format!("{name} = {value}");
    // TOML cannot add a `[[repos]]` to a list that is written in brackets.
    let is_in_brackets = |line: &str| line.strip_prefix("repos").is_some_and(|rest| rest.trim_start().starts_with('='));
    match extension(config) {
        "toml" if written.lines().any(is_in_brackets) => {
            let [files, message] = hooks(in_toml, ", ");
            (", inside `repos`", format!("{{ repo = \"local\", hooks = [\n  {{ {files} }},\n  {{ {message} }},\n] }},"))
        }
        "toml" => {
            let tables = hooks(in_toml, "\n").map(|keys| format!("\n\n[[repos.hooks]]\n{keys}")).concat();
            (", at its end", format!("[[repos]]\nrepo = \"local\"{tables}"))
        }
        _ => {
            let items = hooks(|name, value| format!("{name}: {}", value.replace('"', "")), "\n      ");
            (", under `repos`", format!("- repo: local\n  hooks:\n    - {}", items.join("\n    - ")))
        }
    }
}

pub fn for_lefthook(config: &Path) -> (&'static str, String) {
    let each = |entry: fn(&str, &str) -> String| {
        Hook::ALL.map(|hook| {
            let argument = if hook == Hook::CommitMsg { r#" "{1}""# } else { "" };
            entry(hook.name(), &format!("skillweave hooks run {}{argument}", hook.name()))
        })
    };
    match extension(config) {
        "toml" => ("", each(|hook, run| format!("[{hook}.commands.skillweave]\nrun = '{run}'")).join("\n\n")),
        "json" | "jsonc" => {
            let entry = |hook: &str, run: &str| {
                format!("{hook:?}: {{\n  \"commands\": {{ \"skillweave\": {{ \"run\": {run:?} }} }}\n}}")
            };
            (", inside its outer braces", each(entry).join(",\n"))
        }
        _ => ("", each(|hook, run| format!("{hook}:\n  commands:\n    skillweave:\n      run: {run}")).join("\n")),
    }
}

fn extension(config: &Path) -> &str {
    config.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn every_syntax_says_the_same() {
        let of_prek = |written: &str| for_pre_commit(Path::new("prek.toml"), written).1;
        let repos: Value = serde_yaml::from_str(&for_pre_commit(Path::new("a.yaml"), "").1).unwrap();
        assert_eq!(repos[0]["hooks"][1]["stages"], json!(["commit-msg"]));
        for toml in [of_prek("[[repos]]"), format!("repos = [\n{}\n]", of_prek("repos = []"))] {
            assert_eq!(toml::from_str::<Value>(&toml).unwrap()["repos"], repos);
        }

        let of_lefthook = |name| for_lefthook(Path::new(name)).1;
        let hooks: Value = serde_yaml::from_str(&of_lefthook("lefthook.yml")).unwrap();
        assert_eq!(hooks["commit-msg"]["commands"]["skillweave"]["run"], r#"skillweave hooks run commit-msg "{1}""#);
        assert_eq!(toml::from_str::<Value>(&of_lefthook("lefthook.toml")).unwrap(), hooks);
        assert_eq!(serde_json::from_str::<Value>(&format!("{{{}}}", of_lefthook("lefthook.json"))).unwrap(), hooks);
    }
}
