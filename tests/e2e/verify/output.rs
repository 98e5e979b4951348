//! What a person sees.

use std::process::Stdio;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::sandbox::{BINARY, Sandbox};
use crate::shop::{assert_passed, printed, shop, shop_with};

/// One rename that five docs cite, and a moved file that one does.
fn broken_widely() -> Sandbox {
    let repo = shop_with(&["a.md", "b.md", "c.md", "d.md"].map(|doc| (doc, "Call `issue_refund()`.\n")));
    repo.rename_function();
    repo.git(&["mv", "src/pay.rs", "src/billing.rs"]);
    repo.stage(&[]);
    repo
}

fn stdout(repo: &Sandbox, args: &[&str]) -> String {
    String::from_utf8(repo.skillweave(args).output().unwrap().stdout).unwrap()
}

#[test]
fn the_findings_of_one_rename_share_a_cause_and_only_the_text_groups_them() {
    let repo = broken_widely();
    let result = repo.json(&["verify", "--staged"]);
    let field = |name: &str| Value::from_iter(result["findings"].as_array().unwrap().iter().map(|it| it[name].clone()));
    let name = "src/pay.rs#issue_refund";
    assert_eq!(field("cause"), json!([name, "src/pay.rs", name, name, name, name]));
    assert_eq!(["line", "end_line", "column", "end_column"].map(|name| field(name)[0].clone()), [3, 3, 21, 35]);
    assert_eq!(stdout(&repo, &["verify", "--staged"]).matches("error[").count(), 2);
    assert_eq!(stdout(&repo, &["verify", "--staged", "--verbose"]).matches("error[").count(), 6);
}

#[test]
fn the_short_format_has_one_line_for_each_finding_of_the_rules_asked_for() {
    let repo = broken_widely();
    assert_eq!(stdout(&repo, &["verify", "--staged", "--format", "short"]).lines().count(), 6);
    repo.skillweave(&["verify", "--staged", "--format", "short", "--rule", "missing-path", "--rule", "broken-link"])
        .assert()
        .code(1)
        .stdout("AGENTS.md:5:14: error[missing-path]: `src/pay.rs` was renamed to `src/billing.rs`\n")
        .stderr("note: --rule hides 5 findings of other rules\nskillweave: failed: 1 error\n");
}

#[test]
fn a_rule_that_is_not_shown_still_fails_and_a_misspelt_one_is_refused() {
    let repo = broken_widely();
    let with_rule = |id| repo.skillweave(&["verify", "--staged", "--rule", id]).assert();
    with_rule("broken-link").code(1).stderr(contains("hides 6 findings")).stdout(contains("all of other rules"));
    with_rule("broken-lnk").code(2).stderr(contains("did you mean `broken-link`?"));
}

#[test]
fn paths_by_themselves_are_audited() {
    let repo = broken_widely();
    repo.commit("Rename");
    let audit = repo.json(&["verify", "--all", "a.md", "b.md"])["findings"].clone();
    assert_eq!(audit.as_array().unwrap().len(), 2);
    for args in [&["a.md", "b.md"][..], &["--head", "HEAD", "a.md", "b.md"], &["a.md", "--all", "b.md"]] {
        assert_eq!(repo.json(&[&["verify"], args].concat())["findings"], audit, "{args:?}");
    }
    repo.skillweave(&["verify", "a.md", "--staged"]).assert().code(2);
    repo.skillweave(&["verify", "--base", "HEAD^", "--all"]).assert().code(2);
}

#[test]
fn the_commands_that_a_refusal_names_work_from_where_it_was_printed() {
    let repo = broken_widely();
    let in_src =
        |command: &str| repo.command("sh").args(["-c", command]).current_dir(repo.root.join("src")).output().unwrap();
    let said = printed(&in_src("skillweave verify --staged"));
    let step = |purpose: &str| said.split_once(purpose).expect(&said).1.split("\n  to ").next().unwrap().trim();
    assert!(printed(&in_src(step("to see why:"))).contains("held: it resolved here before"));
    assert!(printed(&in_src(step("to see each place:"))).contains("d.md:1"));
    repo.install_hooks();
    assert_passed(&in_src(&format!("{} --message Work", step("to waive:"))));
    repo.skillweave(&["verify", "--base", "HEAD^"]).assert().success();
}

#[test]
fn no_way_round_is_offered_where_the_config_refuses_them() {
    let repo = shop_with(&[(".skillweave/config.yaml", "exemptions: refuse\n")]);
    repo.rename_function();
    let said = stdout(&repo, &["verify", "--worktree"]);
    assert!(said.contains("to fix it") && !said.contains("waive") && !said.contains("ignore"), "{said}");
}

#[test]
fn a_pass_is_one_short_line() {
    let repo = shop();
    repo.edit_harmlessly();
    repo.skillweave(&["verify", "--worktree"]).assert().stdout("skillweave: passed: no doc is affected\n").stderr("");
    repo.skillweave(&["verify", "--all"]).assert().stdout("skillweave: passed: 2 claims hold\n").stderr("");
}

#[test]
fn a_finding_far_along_a_line_keeps_its_true_column() {
    let repo = shop();
    repo.stage(&[("README.md", &format!("{}[plan](src/absent.rs)\n", "word ".repeat(1000)))]);
    let said = printed(&repo.skillweave(&["verify", "--staged"]).output().unwrap());
    assert!(said.contains("README.md:1:5008") && said.len() < 1000, "{said}");
}

#[test]
fn quiet_says_nothing_of_a_pass_and_all_of_a_failure() {
    let repo = shop();
    repo.edit_harmlessly();
    repo.skillweave(&["verify", "--worktree", "--quiet"]).assert().success().stdout("").stderr("");
    repo.rename_function();
    repo.skillweave(&["verify", "--worktree", "--quiet"]).assert().code(1).stdout(contains("AGENTS.md:3"));
}

#[test]
fn a_closed_pipe_changes_nothing_of_the_verdict() {
    let repo = shop();
    repo.rename_function();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut verify = repo.command(BINARY);
    verify.args(["verify", "--worktree"]).stderr(Stdio::from(writer.try_clone().unwrap())).stdout(writer);
    assert_eq!(verify.status().unwrap().code(), Some(1));
}
