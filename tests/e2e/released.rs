//! What version 0.1.0 (commit c75b709) stored and printed, and a program written for its library, against this code.
//!
//! The files in `tests/released/v1` were written or accepted by that binary and are never edited. Those that a tool
//! would take for this repository's own end in `.stored`.
#![cfg(unix)]

#[path = "../released/v1/program.rs"]
mod program;

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use predicates::str::contains;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::{Sandbox, findings, json_of};
use crate::shop::{assert_caught_the_rename, assert_passed, printed};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/v1");
const RECORDED_ON: &str = "2026-12-26";
const USER_FOLDER: &str = if cfg!(target_os = "macos") {
    "../home/Library/Application Support/skillweave"
} else {
    "../home/.config/skillweave"
};

/// Memory goes stale after 30 days, so every date is moved to a recent one.
fn read(name: impl AsRef<Path>) -> String {
    static RECENT: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(72)).strftime("%F").to_string()
    });
    std::fs::read_to_string(Path::new(FOLDER).join(name)).unwrap().replace(RECORDED_ON, &RECENT)
}

fn as_printed(name: &str) -> Value {
    serde_json::from_str(&read(format!("printed/{name}.json"))).unwrap()
}

/// The repository, its hooks and the user's own files, as the release left them.
fn restored() -> Sandbox {
    let repo = Sandbox::empty();
    for (from, to) in [("project", "."), ("outside/git", ".git")] {
        let from = Path::new(FOLDER).join(from);
        for file in walkdir::WalkDir::new(&from).into_iter().map(Result::unwrap).filter(|file| file.path().is_file()) {
            let path = Path::new(to).join(file.path().strip_prefix(&from).unwrap()).with_extension("");
            repo.write(path.to_str().unwrap(), read(file.path()));
            if to == ".git" {
                std::fs::set_permissions(repo.root.join(path), PermissionsExt::from_mode(0o755)).unwrap();
            }
        }
    }
    repo.stage(&[]);
    repo.commit("Start");
    repo.write(&format!("{USER_FOLDER}/config.yaml"), read("outside/user-config.yaml.stored"));
    repo.write(&format!("{USER_FOLDER}/trust/{}.json", trust_name(&repo)), read("outside/trust.json.stored"));
    repo
}

/// The release names a grant by where the repository lies, and by the pipeline.
fn trust_name(repo: &Sandbox) -> String {
    let mut hasher = Sha256::new();
    for part in [repo.root.join(".git").to_str().unwrap(), "release"] {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether `new` has every field of `old`, at any depth, with values that are `alike`. It may have more fields.
fn keeps(old: &Value, new: &Value, alike: &dyn Fn(&Value, &Value) -> bool) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(old, new, alike)))
        }
        (Value::Array(old), Value::Array(new)) => old.iter().all(|old| new.iter().any(|new| keeps(old, new, alike))),
        _ => alike(old, new),
    }
}

#[track_caller]
fn assert_prints_the_same(repo: &Sandbox, args: &[&str], name: &str) {
    let new = json_of(&repo.skillweave(args).args(["--format", "json"]).env("TZ", "UTC").output().unwrap());
    assert!(keeps(&as_printed(name), &new, &Value::eq), "{name}: {new:#}");
}

/// A field that was null may hold anything, since another verdict shows its type.
#[track_caller]
fn assert_has_the_fields_of(name: &str, new: &Value) {
    let same_type = |old: &Value, new: &Value| {
        old.is_null() || std::mem::discriminant(old) == std::mem::discriminant(new) && old.is_f64() == new.is_f64()
    };
    let old = as_printed(name);
    assert!(keeps(&old, new, &same_type), "{name}: {new:#}");
    for field in ["schema", "status", "grounded", "halted_at", "checked", "not_judged"] {
        assert_eq!(old[field], new[field], "{name}: {field}");
    }
}

#[test]
fn the_config_still_says_what_it_said() {
    let repo = restored();
    assert_eq!(repo.json(&["verify", "--all"])["findings"], json!([]));
    let prompt = repo.skillweave(&["cards", "select", "--path", "src/pay.rs", "--format", "prompt"]).output().unwrap();
    // The stray carriage return of one card was shown as a replacement character, and now ends its line.
    let words = |text: &str| text.replace('\u{fffd}', " ").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(&printed(&prompt)), words(&read("printed/cards-prompt.txt")));

    repo.stage(&[
        ("docs/new/page.mdx", "See [the terms](gone.md).\n"),
        ("docs/archive/old.md", "See [it](gone.md).\n"),
    ]);
    repo.write("../message", "Add `ghost_fn()` and `legacy_fn`\n\nSkillweave-Waive: broken-link it follows\n");
    let result = repo.json(&["verify", "--staged", "--message", "../message"]);
    assert_eq!(findings(&result, "error"), ["broken-link docs/new/page.mdx:1 gone.md"]);
    assert_eq!(findings(&result, "warning"), ["not-added ../message:1 ghost_fn()"]);
}

#[test]
fn reviewed_cards_stay_in_force_whatever_their_line_endings() {
    let repo = restored();
    assert_prints_the_same(&repo, &["cards", "list"], "cards-list");
    assert_eq!(repo.json(&["cards", "lint"])["findings"], json!([]));
    repo.stage(&[("src/new.rs", "// f64 todo_mac todo_crlf todo_stray hunter2\n"), ("terms.txt", "None.\n")]);
    let result = repo.json(&["verify", "--staged"]);
    let cards: Vec<_> = result["findings"].as_array().unwrap().iter().map(|finding| &finding["card"]).collect();
    assert_eq!(cards, ["skill:cents", "skill:cr", "skill:crlf", "skill:stray", "skill:secret"]);
}

#[test]
fn a_fix_renews_a_digest_that_covers_a_stray_carriage_return() {
    let repo = restored();
    repo.rename_function();
    repo.stage(&[]);
    repo.skillweave(&["verify", "--staged", "--fix"]).assert().code(1);
    assert!(repo.read("cards/stray.card.md").ends_with("A stray\rreturn sits by `send_refund()`.\r\r\nAnd another.\n"));
    assert_eq!(repo.json(&["cards", "lint"])["findings"], json!([]));
}

#[test]
fn pipelines_and_skills_load_and_run() {
    let repo = restored();
    for name in ["every-key", "nightly", "on-terms", "release"] {
        repo.skillweave(&["validate", name]).assert().success().stdout(contains(format!("valid: {name}")));
    }
    repo.skillweave(&["test", "count", "--allow", "exec,env:read"]).assert().success();
    // Midnight has passed only since the stored time at which the schedule was last asked.
    assert_eq!(repo.json(&["run", "--due"])["runs"][0]["pipeline"], "nightly");
}

#[test]
fn traces_history_and_memory_are_read_whole() {
    let repo = restored();
    assert_prints_the_same(&repo, &["trace", "--list"], "trace-list");
    let runs = as_printed("trace-list")["runs"].as_array().unwrap().clone();
    assert_eq!(runs.len(), 4);
    for run_id in runs.iter().map(|run| run["run_id"].as_str().unwrap()) {
        assert_prints_the_same(&repo, &["trace", run_id], &format!("trace-{run_id}"));
    }
    assert_prints_the_same(&repo, &["memory"], "memory");
    assert_prints_the_same(&repo, &["health"], "health");
}

#[test]
fn a_checkpoint_is_resumed_under_the_stored_trust() {
    let repo = restored();
    repo.write("../server-up", "");
    let resumed = repo.json(&["run", "--resume", as_printed("verdict-run")["run_id"].as_str().unwrap()]);
    assert_eq!((&resumed["status"], &resumed["outputs"]["sent"]), (&json!("success"), &json!({"total": 7})));
    assert_eq!(findings(&resumed, "warning"), ["count terms.txt:1 "]);
    assert!(!repo.outside("calls").exists(), "the step that had finished ran again");
}

#[test]
fn the_git_hooks_run_and_can_be_uninstalled() {
    let repo = restored();
    repo.skillweave(&["doctor"]).assert().success();
    repo.stage(&[("docs/prices/eu.md", "# Prices\n")]);
    let passed = repo.try_git(&["commit", "--message", "Add `ghost_fn()`"]);
    assert_passed(&passed);
    for said in ["the earlier hook ran", "warning[not-added]"] {
        assert!(printed(&passed).contains(said), "{}", printed(&passed));
    }
    let runs = repo.json(&["trace", "--list"]);
    assert!(runs["runs"].as_array().unwrap().iter().any(|run| run["pipeline"] == "on-terms"), "{runs:#}");
    repo.rename_function();
    assert_caught_the_rename(&repo.try_git(&["commit", "--all", "--message", "Rename"]));

    repo.skillweave(&["hooks", "uninstall"]).assert().success();
    assert_eq!(repo.read(".git/hooks/pre-commit"), read("outside/git/hooks.before-skillweave/pre-commit.stored"));
    assert!(!repo.root.join(".git/hooks/commit-msg").exists());
}

#[test]
fn the_agents_hooks_run_and_can_be_uninstalled() {
    let repo = restored();
    repo.rename_function();
    let agents = [
        ("claude", ".claude/settings.json", "Stop", "/0/hooks/0/command"),
        ("codex", ".codex/hooks.json", "Stop", "/0/hooks/0/command"),
        ("cursor", ".cursor/hooks.json", "stop", "/0/command"),
        ("gemini", ".gemini/settings.json", "AfterAgent", "/0/hooks/0/command"),
    ];
    for (agent, file, event, pointer) in agents {
        let settings: Value = serde_json::from_str(&repo.read(file)).unwrap();
        let command = settings["hooks"][event].pointer(pointer).unwrap().as_str().unwrap();
        let payload = match agent {
            "cursor" => json!({
                "hook_event_name": event, "conversation_id": agent, "workspace_roots": [repo.root], "status": "completed",
            }),
            _ => json!({"hook_event_name": event, "session_id": agent, "cwd": repo.root}),
        };
        let mut hook = assert_cmd::Command::from_std(repo.command("sh"));
        hook.args(["-c", command]).write_stdin(payload.to_string()).assert().success().stdout(contains("AGENTS.md:3"));

        repo.skillweave(&["hooks", "uninstall", "--agent", agent]).assert().success();
        assert!(!repo.root.join(file).exists() || !repo.read(file).contains("skillweave"), "{agent}");
    }
    assert_eq!(serde_json::from_str::<Value>(&repo.read(".claude/settings.json")).unwrap(), json!({"model": "opus"}));
}

#[test]
fn verdicts_have_every_field_that_they_had() {
    let repo = restored();
    repo.write("../answer.md", "Refunds expire after 60 days. They go through `issue_refund()`.\n");
    let input = ["verify", "--input", "../answer.md"];
    assert_has_the_fields_of("verdict-unjudged", &repo.json(&input));
    assert_has_the_fields_of("verdict-input", &repo.json(&[&input[..], &["--source", "terms.txt"]].concat()));
    assert_has_the_fields_of("verdict-run", &repo.json(&["run", "release", "--input", "terms.txt"]));

    repo.rename_function();
    repo.stage(&[("src/rate.rs", "pub const RATE: f64 = 0.5;\n")]);
    repo.write("../message", "Add `ghost_fn()`\n\nSkillweave-Waive: missing-path\n");
    assert_has_the_fields_of("verdict-staged", &repo.json(&["verify", "--staged", "--message", "../message"]));
}

#[test]
fn a_program_written_for_the_library_compiles_and_runs() {
    let project = Sandbox::folder();
    project.write("terms.txt", read("project/terms.txt.stored"));
    program::main(&project.root, &read("printed/verdict-staged.json")).unwrap();
}
