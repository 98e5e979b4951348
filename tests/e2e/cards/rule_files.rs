//! Other tools' rule files, read as cards.

use super::{selected, stdout};
use crate::sandbox::Sandbox;

/// Each rule file, and whether it applies to `src/a.ts` and to `docs/a.md`.
const RULES: &[(&str, &str, [bool; 2])] = &[
    ("AGENTS.md", "", [true, true]),
    ("src/CLAUDE.md", "", [true, false]),
    ("docs/GEMINI.md", "", [false, true]),
    (".claude/rules/all.md", "", [true, true]),
    (".claude/rules/list.md", "paths:\n  - \"src/**/*.{ts,tsx}\"\n  - \"[oops\"", [true, false]),
    (".claude/rules/root.md", "paths: '*.ts'", [false, false]),
    (".claude/rules/unscoped.md", "globs: src/**", [true, true]),
    (".claude/skills/pdf/SKILL.md", "name: pdf\ndescription: Use when: filling forms", [false, false]),
    (".agents/skills/docs/SKILL.md", "name: docs\ndescription: >\n  Writing\npaths: docs/**", [false, true]),
    (".cursor/rules/bare.mdc", "description:\nglobs: *.ts,*.tsx\nalwaysApply: false", [true, false]),
    (".cursor/rules/always.mdc", "globs: lib/**\nalwaysApply: true", [true, true]),
    (".cursor/rules/manual.mdc", "description: Releases\nglobs:\nalwaysApply: false", [false, false]),
    (".cursor/rules/twice.mdc", "globs:\nalwaysApply: false\n---\n---\nglobs: docs/**", [false, true]),
    (".cursor/rules/ignored.md", "alwaysApply: true", [false, false]),
    ("src/.cursor/rules/nested.mdc", "globs: **/*", [true, false]),
    (".cursorrules", "", [true, true]),
    (".github/copilot-instructions.md", "", [true, true]),
    (".github/instructions/ts.instructions.md", "applyTo: '**.ts, **/*.{js,jsx}'", [true, false]),
    (".github/instructions/none.instructions.md", "description: Upgrades", [false, false]),
    (".windsurf/rules/glob.md", "trigger: glob\nglobs: \"docs/**, *.txt\"", [false, true]),
    (".windsurf/rules/model.md", "trigger: model_decision", [false, false]),
    (".devin/rules/on.md", "trigger: always_on", [true, true]),
    (".clinerules/plain.txt", "", [true, true]),
    (".clinerules/never.md", "paths: []", [false, false]),
    (".clinerules/unparsed.md", "paths: **/*.ts", [true, true]),
    (".clinerules/hooks/notes.md", "", [false, false]),
    (".cline/rules/docs.md", "paths: [docs/**]", [false, true]),
    ("src/.claude/AGENTS.md", "", [true, false]),
    ("docs/AGENTS.md", "", [false, false]),
    ("docs/AGENTS.override.md", "", [false, true]),
    (".kiro/steering/default.md", "", [true, true]),
    (".kiro/steering/match.md", "inclusion: fileMatch\nfileMatchPattern: [\"src/**\"]", [true, false]),
    (".kiro/steering/manual.md", "inclusion: manual", [false, false]),
];

#[test]
fn each_format_is_scoped_as_its_own_tool_scopes_it() {
    let repo = Sandbox::empty();
    for (number, (path, keys, _)) in RULES.iter().enumerate() {
        let front = if keys.is_empty() { String::new() } else { format!("---\n{keys}\n---\n") };
        repo.write(path, format!("{front}Rule{number}.\n"));
    }
    for (column, path) in ["src/a.ts", "docs/a.md"].into_iter().enumerate() {
        let mut expected: Vec<_> = RULES.iter().filter(|rule| rule.2[column]).map(|rule| rule.0).collect();
        expected.sort_unstable();
        assert_eq!(selected(&repo, &["--path", path]), expected, "{path}");
    }
    let asked = selected(&repo, &["--path", "src/a.ts", "--query", "filling in a form"]);
    assert!(asked.contains(&".claude/skills/pdf/SKILL.md".to_owned()));
}

#[test]
fn imports_are_followed_and_a_file_that_only_imports_a_card_is_no_second_card() {
    let repo = Sandbox::with(&[
        ("AGENTS.md", "Run the tests.\n"),
        ("CLAUDE.md", "@AGENTS.md\n"),
        ("web/CLAUDE.md", "See @../docs/style.md, not `see @../docs/old.md here`.\n"),
        ("docs/style.md", "Use tabs. @../web/CLAUDE.md\n"),
        ("docs/old.md", "Use spaces.\n"),
    ]);
    assert_eq!(selected(&repo, &["--path", "web/a.ts"]), ["AGENTS.md", "web/CLAUDE.md"]);
    let prompt = stdout(&repo, &["cards", "select", "--path", "web/a.ts", "--format", "prompt"]);
    assert!(prompt.contains("Use tabs.") && !prompt.contains("Use spaces."), "{prompt}");
}

#[test]
fn every_file_whose_agent_imports_has_its_imports_in_its_text() {
    for (path, import) in
        [("AGENTS.md", "docs/a.md"), ("GEMINI.md", "./docs/a.md"), (".claude/rules/a.md", "../../docs/a.md")]
    {
        let repo = Sandbox::with(&[(path, &format!("See @{import}\n")), ("docs/a.md", "Use tabs.\n")]);
        assert!(
            stdout(&repo, &["cards", "select", "--path", "a.ts", "--format", "prompt"]).contains("Use tabs."),
            "{path}"
        );
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_within_the_repository_only() {
    use std::os::unix::fs::symlink;

    let repo =
        Sandbox::with(&[("AGENTS.md", "Run the tests.\n"), ("shared/tabs.md", "Use tabs.\n"), (".claude/x", "")]);
    std::fs::write(repo.outside("private.md"), "Private.").unwrap();
    symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    symlink("../shared", repo.root.join(".claude/rules")).unwrap();
    symlink("../private.md", repo.root.join("GEMINI.md")).unwrap();
    let listed = repo.json(&["cards", "list"]);
    let ids: Vec<_> = listed["cards"].as_array().unwrap().iter().map(|card| &card["id"]).collect();
    assert_eq!(ids, ["AGENTS.md", ".claude/rules/tabs.md"]);
}

#[test]
fn a_skill_card_is_in_force_while_it_is_active_and_unexpired() {
    let skill = |more: &str| {
        format!(r#"{{"skill_id": "s", "name": "Refunds", "description": "Refund once.", "scope": "team", {more}}}"#)
    };
    let repo = Sandbox::with(&[
        (
            "cards/active.json",
            &skill(r#""lifecycle_state": "active", "steps": ["Lock the order."], "expires_at": null"#),
        ),
        ("cards/draft.json", &skill(r#""lifecycle_state": "draft""#)),
        ("cards/expired.json", &skill(r#""expires_at": "2020-01-01T00:00:00Z""#)),
        ("cards/secret.json", &skill(r#""sensitivity": "restricted""#)),
        ("cards/elsewhere.json", &skill(r#""metadata": {"paths": ["web/**"]}"#)),
        ("cards/deck.json", "[\"ace\"]"),
    ]);
    let prompt = stdout(&repo, &["cards", "select", "--path", "a.rs", "--format", "prompt"]);
    assert_eq!(prompt, "## cards/active.json\n\nRefunds: Refund once.\n\n1. Lock the order.\n");
}

#[test]
fn a_section_that_sigmap_generated_is_no_guidance() {
    let text = "- Run the tests.\n\n## Auto-generated signatures\n<!-- Updated by gen-context.js -->\nfn pay()\n";
    let prompt =
        stdout(&Sandbox::with(&[("AGENTS.md", text)]), &["cards", "select", "--path", "a", "--format", "prompt"]);
    assert_eq!(prompt, "## AGENTS.md\n\n- Run the tests.\n");
}

#[test]
fn the_config_can_exclude_rule_files() {
    let config = (".skillweave/config.yaml", "cards: {exclude: tests}");
    let repo = Sandbox::with(&[config, ("tests/sample/AGENTS.md", "One."), ("AGENTS.md", "Two.")]);
    assert_eq!(selected(&repo, &["--path", "tests"]), ["AGENTS.md"]);
}
