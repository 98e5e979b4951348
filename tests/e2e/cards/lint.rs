use predicates::str::contains;
use serde_json::Value;

use super::card;
use crate::sandbox::{Sandbox, findings};

fn lint(repo: &Sandbox) -> Value {
    repo.json(&["cards", "lint"])
}

#[test]
fn a_fault_is_named_with_its_line() {
    let cases = [
        ("scop: {paths: src}", 3, "unknown key `scop`; did you mean `scope`?"),
        ("kind: polcy", 3, "did you mean `policy`?"),
        ("sensitivity: secret", 3, "sensitivity: unknown value `secret`"),
        ("sensitivity:", 3, "sensitivity: unknown value"),
        ("scope:\n  paths:\n    - src\n    - 'src/[a'", 6, "the glob is not valid: unclosed character class"),
        ("scope: src/**", 3, "expected keys such as `paths`"),
        ("checks:\n  - forbid: '(a'", 4, "the regular expression is not valid: unclosed group"),
        ("checks:\n  - forbid: \"\\bf64\"", 4, "use single quotes"),
        ("checks:\n  - forbid: '(\\w{999}){999}'", 4, "too large to compile"),
        ("checks:\n  - forbit: a", 4, "did you mean `forbid`?"),
        ("checks:\n  - keep:", 4, "the value is empty"),
    ];
    let repo = Sandbox::with(&[("src/a.rs", "")]);
    for (keys, line, cause) in cases {
        repo.write("cards/a.card.md", card("a", keys, "Text."));
        let finding = &lint(&repo)["findings"][0];
        assert_eq!([&finding["rule"], &finding["severity"]], ["card-invalid", "error"], "{keys}");
        assert!(finding["line"] == line && finding["message"].as_str().unwrap().contains(cause), "{finding}");
    }
}

#[test]
fn a_card_needs_front_matter_an_id_and_a_text() {
    let repo = Sandbox::empty();
    for (text, cause) in
        [("Text.", "front matter"), ("---\nkind: policy\n---\nText.", "`id`"), ("---\nid: a\n---\n", "no text")]
    {
        repo.write("cards/a.card.md", text);
        repo.skillweave(&["cards", "lint"]).assert().code(1).stdout(contains(cause));
    }
}

#[test]
fn repeats_slips_and_oversized_cards_are_found() {
    let repo = Sandbox::with(&[
        ("cards/a.card.md", &card("a", "", "Amounts are integer cents.")),
        ("cards/b.card.md", &card("a", "", "Escape every value.")),
        ("cards/c.card.md", &card("c", "", "The amounts are in integer cents.")),
        ("cards/d.card.md", &card("d", "scope: {path: src, team: web}", &"Long. ".repeat(5000))),
    ]);
    assert_eq!(findings(&lint(&repo), "error"), ["card-duplicate-id cards/b.card.md:2 a"]);
    let warnings = [
        "card-near-duplicate cards/c.card.md:7 ",
        "card-ignored-key cards/d.card.md:3 path",
        "card-too-large cards/d.card.md:7 ",
    ];
    assert_eq!(findings(&lint(&repo), "warning"), warnings);
}

#[test]
fn a_dead_scope_says_where_the_files_went() {
    let repo = Sandbox::with(&[
        ("cards/a.card.md", &card("a", "scope:\n  paths: [src/billing/**]", "Use cents.")),
        (".cursor/rules/a.mdc", "---\nglobs: src/billing/*.rs\n---\nRound once.\n"),
        ("src/billing/pay.rs", "fn pay() {}\n"),
    ]);
    repo.git(&["mv", "src/billing", "src/payments"]);
    let moved = repo.commit("Rename billing");
    repo.commit("Go on");
    let result = lint(&repo);
    let dead =
        ["card-dead-scope .cursor/rules/a.mdc:2 src/billing/*.rs", "card-dead-scope cards/a.card.md:4 src/billing/**"];
    assert_eq!(findings(&result, "error"), dead);
    let finding = &result["findings"][1];
    assert_eq!(finding["suggestion"], "src/payments/**");
    assert_eq!(
        finding["note"],
        format!("src/billing/pay.rs was moved to src/payments/pay.rs in commit {}", &moved[..7])
    );
}

#[test]
fn what_a_rule_files_own_tool_ignores_is_a_warning() {
    let repo = Sandbox::with(&[
        (".claude/rules/a.md", "---\nglobs: src/**\n---\nOne.\n"),
        (".claude/rules/b.md", "---\npaths: '*.ts'\n---\nTwo.\n"),
        (".cursor/rules/c.md", "Three.\n"),
        (".cursor/rules/d.mdc", "---\nglobs: src/**\nalwaysApply: true\n---\nFour.\n"),
        (".cursor/rules/fine.mdc", "---\nglobs: **/*.ts, **/*.vue\nauthor: web\n---\nFive.\n"),
        (".github/instructions/e.instructions.md", "---\napplyto: src/**\n---\nSix.\n"),
        (".kiro/steering/f.md", "---\nfileMatchPattern: src/**\n---\nSeven.\n"),
        ("src/a.ts", ""),
    ]);
    let expected = [
        "card-ignored-key .claude/rules/a.md:2 globs",
        "card-dead-scope .claude/rules/b.md:2 *.ts",
        "card-ignored-key .cursor/rules/c.md:1 ",
        "card-ignored-key .cursor/rules/d.mdc:2 globs",
        "card-ignored-key .github/instructions/e.instructions.md:2 applyto",
        "card-ignored-key .kiro/steering/f.md:2 fileMatchPattern",
    ];
    assert_eq!(findings(&lint(&repo), "warning"), expected);
    assert_eq!(lint(&repo)["findings"][1]["suggestion"], "**/*.ts");
    repo.skillweave(&["cards", "lint"]).assert().success();
}

#[test]
fn a_source_is_checked_when_it_names_a_file() {
    let repo = Sandbox::with(&[("docs/money.md", "# Money\n")]);
    let sources = [
        ("docs/money.md#money", 0),
        ("https://example.invalid/a.md", 0),
        ("example.invalid/a.md", 0),
        ("the review of 2 May", 0),
        ("RULES.md#money", 1),
        ("docs/money.md#tax", 1),
        ("../docs/money.md", 0),
    ];
    for (source, errors) in sources {
        repo.write(
            "cards/a.card.md",
            format!("---\nid: a\nprovenance: {{reviewed_by: b, source: '{source}'}}\n---\nText."),
        );
        assert_eq!(
            findings(&lint(&repo), "error"),
            vec![format!("card-dead-source cards/a.card.md:3 {source}"); errors]
        );
    }
}

#[test]
fn named_paths_are_linted_alone_and_wherever_they_lie() {
    let repo = Sandbox::with(&[("rules/a.mdc", "---\npaths: src/**\n---\nOne.\n"), ("cards/b.card.md", "Broken.")]);
    let result = repo.json(&["cards", "lint", "rules"]);
    assert_eq!(
        (findings(&result, "warning").join(""), findings(&result, "error").len()),
        ("card-ignored-key rules/a.mdc:2 paths".to_owned(), 0)
    );
    repo.skillweave(&["cards", "lint", "rulez"]).assert().code(2).stderr(contains("`rulez` is not in the repository"));
}

#[test]
fn a_rule_in_a_collection_has_no_dead_scope_and_a_misplaced_card_is_named() {
    let rule = ("rules/a.mdc", "---\nglobs: **/*.py\n---\nOne.\n");
    let repo = Sandbox::with(&[rule, ("docs/b.card.md", &card("b", "", "Two."))]);
    assert_eq!(findings(&repo.json(&["cards", "lint", "."]), "warning"), ["card-ignored-key docs/b.card.md:1 "]);
}

#[test]
fn of_a_skill_that_is_published_for_other_repositories_only_the_links_are_checked() {
    let skill = "---\nname: a\n---\nEdit `src/pay.rs`, as [the guide](guide.md) says.\n";
    let repo = Sandbox::with(&[("skills/a/SKILL.md", skill), ("src/lib.rs", ""), ("src/pay.rs", "fn pay() {}\n")]);
    repo.git(&["rm", "--quiet", "src/pay.rs"]);
    repo.commit("Drop payments");
    assert_eq!(findings(&lint(&repo), "error"), ["broken-link skills/a/SKILL.md:4 guide.md"]);
    repo.git(&["mv", "skills", ".agents"]);
    assert_eq!(findings(&lint(&repo), "error")[0], "missing-path .agents/a/SKILL.md:4 src/pay.rs");
}

#[test]
fn every_format_reports_the_finding() {
    let repo = Sandbox::with(&[("cards/a.card.md", "Broken.")]);
    for format in ["text", "json", "sarif", "github", "markdown"] {
        let mut command = repo.skillweave(&["cards", "lint", "--format", format]);
        command.assert().code(1).stdout(contains("card-invalid")).stdout(contains("cards/a.card.md"));
    }
}
