//! What the check on stopping blames the agent for.

use super::*;

/// Why the agent is sent back, or nothing.
fn stopped(sandbox: &Sandbox) -> String {
    call(sandbox, "claude", stop("claude", false))["reason"].as_str().unwrap_or_default().to_owned()
}

fn commit_on_another_branch(sandbox: &Sandbox, work: impl FnOnce(&Sandbox)) {
    sandbox.git(&["switch", "--quiet", "--create", "other"]);
    work(sandbox);
    sandbox.commit("Work elsewhere");
    sandbox.git(&["switch", "--quiet", "-"]);
}

fn with_checks(checks: &str) -> Sandbox {
    let sandbox = documented();
    sandbox.stage(&[("cards/cents.card.md", &CARD.replace("provenance", &format!("checks:\n{checks}\nprovenance")))]);
    sandbox.commit("Add a card");
    sandbox
}

#[test]
fn an_agent_that_commits_does_not_escape() {
    for (agent, _) in AGENTS {
        let sandbox = documented();
        prompt(&sandbox, agent);
        let start = sandbox.git(&["rev-parse", "--short=7", "HEAD"]);
        break_the_doc(&sandbox);
        sandbox.commit("Tidy");
        call(&sandbox, agent, json!({"hook_event_name": "PreCompact"}));
        let advice = format!("--base {}", start.trim());
        assert_says(&call(&sandbox, agent, stop(agent, false)).to_string(), &["AGENTS.md:3", &advice]);
    }
}

#[test]
fn nor_one_that_amends_pushes_or_has_no_reflog() {
    let ways: [&[&[&str]]; 3] = [
        &[&["commit", "--amend", "--no-edit"]],
        &[&["commit", "-m", "Tidy"], &["update-ref", "refs/remotes/origin/main", "HEAD"]],
        &[&["switch", "--create", "topic"], &["commit", "-m", "Tidy"]],
    ];
    for (commands, has_reflog) in ways.into_iter().flat_map(|commands| [(commands, true), (commands, false)]) {
        let sandbox = documented();
        if !has_reflog {
            sandbox.git(&["config", "core.logAllRefUpdates", "false"]);
            std::fs::remove_dir_all(sandbox.root.join(".git/logs")).unwrap();
        }
        prompt(&sandbox, "claude");
        break_the_doc(&sandbox);
        commands.iter().for_each(|command| drop(sandbox.git(command)));
        assert_says(&stopped(&sandbox), &["AGENTS.md:3"]);
    }
}

#[test]
fn nor_one_that_makes_the_first_commit() {
    let sandbox = Sandbox::empty();
    prompt(&sandbox, "claude");
    sandbox.stage(&[("AGENTS.md", DOC), ("src/lib.rs", "")]);
    sandbox.commit("Start");
    assert_says(&stopped(&sandbox), &["AGENTS.md:3"]);
}

#[test]
fn a_required_change_binds_and_may_be_in_any_commit() {
    let sandbox = with_checks("  - require_change: [\"tests/**\"]");
    prompt(&sandbox, "claude");
    sandbox.write("src/pay.rs", format!("{CODE}\n"));
    assert_says(&stopped(&sandbox), &["error[card-require-change]"]);
    sandbox.stage(&[("tests/pay.rs", "")]);
    sandbox.commit("Test");
    sandbox.write("src/pay.rs", format!("{CODE}\n\n"));
    assert_eq!(stopped(&sandbox), "");
}

#[test]
fn what_was_uncommitted_before_is_not_its_fault_even_in_a_file_that_it_edits_and_commits() {
    let sandbox = with_checks("  - forbid: f64\n  - keep: charge_card");
    let (code, doc) = ("pub fn rate() -> f64 { 0.2 }\n", format!("{DOC}\nSee `src/ghost.rs`.\n"));
    sandbox.write("src/pay.rs", code);
    sandbox.write("AGENTS.md", &doc);
    prompt(&sandbox, "claude");
    assert_eq!(stopped(&sandbox), "");
    sandbox
        .stage(&[("src/pay.rs", &format!("{code}pub fn fee() {{}}\n")), ("AGENTS.md", &format!("{doc}\nBe kind.\n"))]);
    sandbox.commit("Go on");
    assert_eq!(stopped(&sandbox), "");
    sandbox.write("src/pay.rs", format!("{code}pub fn fee(_: f64) {{}}\n"));
    assert_says(&stopped(&sandbox), &["1 error", "src/pay.rs:2"]);
}

#[test]
fn it_answers_for_breaking_what_was_not_yet_committed() {
    let sandbox = documented();
    sandbox.write("src/tax.rs", "pub fn tax_for() {}\n");
    sandbox.write("README.md", "Call `tax_for()`.\n");
    prompt(&sandbox, "claude");
    sandbox.write("src/tax.rs", "pub fn vat_for() {}\n");
    assert_says(&stopped(&sandbox), &["README.md:1"]);
}

#[test]
fn commits_that_it_only_pulled_are_not_its_fault() {
    let ways: [&[&str]; 5] = [
        &["pull", "--no-rebase", "--no-edit", ".", "other"],
        &["pull", "--rebase", ".", "other"],
        &["merge", "--no-ff", "--no-commit", "other"],
        &["reset", "--hard", "other"],
        &["switch", "other"],
    ];
    for (command, commits_first) in ways.into_iter().flat_map(|command| [(command, true), (command, false)]) {
        let sandbox = Sandbox::with(&[
            ("AGENTS.md", DOC),
            ("README.md", "[Tax](src/tax.rs)\n"),
            ("src/pay.rs", CODE),
            ("src/tax.rs", ""),
        ]);
        commit_on_another_branch(&sandbox, break_the_doc);
        prompt(&sandbox, "claude");
        if commits_first {
            sandbox.stage(&[("src/fee.rs", "pub fn fee() {}\n")]);
            sandbox.commit("Add a fee");
        }
        sandbox.git(command);
        assert_eq!(stopped(&sandbox), "", "{command:?}");
        sandbox.git(&["rm", "--quiet", "src/tax.rs"]);
        sandbox.commit("Tidy");
        assert_says(&stopped(&sandbox), &["1 error", "README.md:1"]);
    }
}

#[test]
fn its_own_commit_stays_its_own_through_a_rebase() {
    let sandbox = documented();
    commit_on_another_branch(&sandbox, |sandbox| sandbox.stage(&[("src/fee.rs", "")]));
    prompt(&sandbox, "claude");
    break_the_doc(&sandbox);
    sandbox.commit("Tidy");
    sandbox.git(&["pull", "--rebase", ".", "other"]);
    assert_says(&stopped(&sandbox), &["AGENTS.md:3"]);
}

#[test]
fn edits_between_turns_are_the_users_and_earlier_turns_stay_its_own() {
    let sandbox = documented();
    prompt(&sandbox, "claude");
    break_the_doc(&sandbox);
    sandbox.commit("Tidy");
    assert_says(&stopped(&sandbox), &["1 error"]);
    sandbox.write("README.md", "[Gone](src/ghost.rs)\n");
    prompt(&sandbox, "claude");
    assert_says(&stopped(&sandbox), &["1 error", "AGENTS.md:3"]);
}

#[test]
fn without_a_hook_at_the_prompt_the_first_tool_marks_the_start() {
    let sandbox = documented();
    sandbox.write("README.md", "[Gone](src/ghost.rs)\n");
    sandbox.write("AGENTS.md", DOC.replace("pay", "cart"));
    call(&sandbox, "codex", touch(&sandbox, "codex", "AGENTS.md"));
    sandbox.stage(&[]);
    sandbox.commit("Tidy");
    assert_says(&stopped(&sandbox), &["1 error", "AGENTS.md:3"]);
}

#[test]
fn a_conflict_that_it_resolves_requires_no_other_change() {
    let sandbox = with_checks("  - require_change: [\"tests/**\"]");
    commit_on_another_branch(&sandbox, |sandbox| sandbox.stage(&[("src/pay.rs", "// theirs\n")]));
    sandbox.stage(&[("src/pay.rs", "// ours\n")]);
    sandbox.commit("Work");
    prompt(&sandbox, "claude");
    assert!(!sandbox.try_git(&["merge", "other"]).status.success());
    assert_eq!(stopped(&sandbox), "");
    sandbox.stage(&[("src/pay.rs", "// both\n")]);
    sandbox.commit("Merge");
    assert_eq!(stopped(&sandbox), "");
}

#[test]
fn the_user_is_told_once_when_it_loosens_its_own_gate() {
    let sandbox = with_checks("  - forbid: f64");
    prompt(&sandbox, "claude");
    sandbox.git(&["rm", "--quiet", "cards/cents.card.md"]);
    sandbox.write(".skillweave/config.yaml", "threshold: {references: 0.5}\n");
    break_the_doc(&sandbox);
    sandbox.commit("Tidy\n\nSkillweave-Waive: missing-path in a hurry");
    let answer = call(&sandbox, "claude", stop("claude", false));
    let told = ["has changed .skillweave/config.yaml", "has changed cards/cents.card.md", "AGENTS.md:3", "in a hurry"];
    assert_says(answer["systemMessage"].as_str().unwrap(), &told);
    assert_eq!(call(&sandbox, "claude", stop("claude", false)), json!({}));
}
