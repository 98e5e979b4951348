//! `init`, `doctor`, `completions` and `schema`.

use serde_json::Value;

use super::*;

/// The subjects that `doctor` marks with `word`.
fn marked(report: &str, word: &str) -> Vec<String> {
    let lines = report.lines().filter_map(|line| line.strip_prefix(word));
    lines.map(|line| line.split_whitespace().next().unwrap().to_owned()).collect()
}

#[test]
fn init_guards_a_repository_names_what_it_found_and_adds_no_file() {
    let sandbox = documented();
    sandbox.stage(&[("README.md", "# Pay\n"), (".cursor/rules/pay.mdc", "---\nglobs: src/**\n---\nUse cents.\n")]);
    sandbox.commit("Document");
    let said =
        said(sandbox.skillweave(&["init"]).current_dir(sandbox.root.join("src")).assert().success().get_output());
    assert_says(
        &said,
        &[
            "1 doc: README.md",
            "2 rule files: AGENTS.md, .cursor/rules/pay.mdc",
            "the source, in rust",
            "--agent cursor",
        ],
    );
    assert_eq!(sandbox.git(&["status", "--porcelain", "--ignored"]), "");
    break_the_doc(&sandbox);
    assert!(!sandbox.try_git(&["commit", "--message", "Tidy"]).status.success());
}

#[test]
fn init_works_before_the_first_commit() {
    assert_says(&run(&Sandbox::empty(), &["init"], 0), &["Installed .git/hooks/pre-commit", "no docs"]);
}

#[test]
fn doctor_tells_hooks_that_will_run_from_those_that_will_not() {
    let sandbox = documented();
    assert_eq!(marked(&run(&sandbox, &["doctor"], 1), "problem"), ["pre-commit", "pre-merge-commit", "commit-msg"]);
    run(&sandbox, &["init"], 0);
    assert_says(&run(&sandbox, &["doctor"], 0), &["offline", "the defaults apply"]);
    std::fs::set_permissions(sandbox.root.join(".git/hooks/commit-msg"), PermissionsExt::from_mode(0o644)).unwrap();
    assert_says(&run(&sandbox, &["doctor"], 1), &["commit-msg is not executable"]);
    run(&sandbox, &["init"], 0);
    run(&sandbox, &["doctor"], 0);
    sandbox.git(&["config", "core.hooksPath", "elsewhere"]);
    assert_eq!(marked(&run(&sandbox, &["doctor"], 1), "problem").len(), 3);
}

#[test]
fn doctor_names_a_faulty_config_or_pipeline_and_goes_on() {
    let sandbox = documented();
    run(&sandbox, &["init"], 0);
    sandbox.write(".skillweave/pipelines/mine.pipeline.yaml", "name: mine\npipeline:\n  - skill: nothing\n");
    assert_eq!(marked(&run(&sandbox, &["doctor"], 1), "problem"), ["pipelines"]);
    sandbox.write(".skillweave/config.yaml", "\ntreshold: {}\n");
    assert_says(&run(&sandbox, &["doctor"], 1), &["config.yaml:2", "did you mean `threshold`", "judge"]);
}

#[test]
fn doctor_warns_of_what_quietly_weakens_the_gate() {
    let mut sandbox = documented();
    sandbox.commit("Second");
    let clone = sandbox.outside("clone");
    sandbox.git(&[
        "clone",
        "--quiet",
        "--depth=1",
        &format!("file://{}", sandbox.root.display()),
        clone.to_str().unwrap(),
    ]);
    sandbox.root = clone;
    run(&sandbox, &["init"], 0);
    sandbox.write(".skillweave.yml", "");
    sandbox.write("cards/new.card.md", "---\nid: new\n---\nNobody has reviewed this.\n");
    sandbox.write(".gemini/settings.json", "{");
    assert_eq!(marked(&run(&sandbox, &["doctor"], 0), "warning"), ["gemini", "config", "cards", "clone"]);
}

#[test]
fn every_shell_gets_completions_and_bash_can_use_its_own() {
    let sandbox = Sandbox::folder();
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        assert_says(&run(&sandbox, &["completions", shell], 0), &["verify", "staged"]);
    }
    let complete = "eval \"$(skillweave completions bash)\"; COMP_WORDS=(skillweave hooks unin) COMP_CWORD=2; \
                    _skillweave skillweave unin hooks; echo \"${COMPREPLY[@]}\"";
    assert_eq!(said(&sandbox.command("bash").args(["-c", complete]).output().unwrap()), "uninstall\n");
}

fn schema_path(file: &str) -> String {
    format!("{}/schemas/{file}.schema.json", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn the_committed_schemas_are_fresh() {
    for file in ["config", "card", "pipeline", "skill"] {
        let generated = run(&Sandbox::folder(), &["schema", file], 0);
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(schema_path(file), &generated).unwrap();
        }
        let is_fresh = std::fs::read_to_string(schema_path(file)).unwrap().lines().eq(generated.lines());
        assert!(is_fresh, "the {file} schema is stale; run `UPDATE_DOCS=1 cargo test --test e2e schemas`");
    }
}

#[test]
fn the_schemas_accept_short_forms_and_refuse_a_misspelt_key() {
    let samples = [
        (
            "config",
            "threshold: {references: 0.9}\ndocs: {exclude: vendor}\nignore: [a, b]\nrules: {missing-path: 'off'}\n",
        ),
        (
            "card",
            "id: a\ntags: one\nscope: {paths: 'src/**', team: pay}\nchecks: [{forbid: x}, {require_change: 'tests/**'}]\n",
        ),
        ("pipeline", include_str!("../../../pipelines/repo-verify.pipeline.yaml")),
        (
            "pipeline",
            "name: a\nversion: 1.0\npipeline: [{skill: parse-input}, {skill: gate, depends_on: parse-input}]\n",
        ),
        ("skill", "name: a\nexecution_class: tool\ndoes: b\ncapabilities: exec\ntool: {command: [make]}\n"),
    ];
    for (file, sample) in samples {
        let mut schemas = boon::Schemas::new();
        let schema = boon::Compiler::new().compile(&schema_path(file), &mut schemas).unwrap();
        let mut sample: Value = serde_yaml::from_str(sample).unwrap();
        schemas.validate(&sample, schema).unwrap_or_else(|cause| panic!("{cause:#}"));
        sample["misspelt"] = true.into();
        assert!(schemas.validate(&sample, schema).is_err(), "{file}");
    }
}
