//! `Skillweave-Waive` and `SKILLWEAVE_WAIVE`.

use predicates::str::contains;

use crate::sandbox::{Sandbox, findings};
use crate::shop::{BROKEN, assert_caught_the_rename, assert_passed, printed, shop, shop_with};

const WAIVED: &str = "Work\n\nSkillweave-Waive: missing-symbol the docs follow tomorrow\n";

fn broken(repo: Sandbox) -> Sandbox {
    repo.rename_function();
    repo.stage(&[]);
    repo
}

fn with_message(repo: &Sandbox, message: &str) -> assert_cmd::assert::Assert {
    repo.skillweave(&["verify", "--staged", "--message", "-"]).write_stdin(message).assert()
}

#[test]
fn the_variable_lets_a_commit_through_the_hook_with_a_warning() {
    let repo = broken(shop());
    repo.install_hooks();
    let commit =
        |waiver| repo.command("git").args(["commit", "-qm", "Work"]).env("SKILLWEAVE_WAIVE", waiver).output().unwrap();
    let misspelt = commit("missing-symbl later");
    assert_caught_the_rename(&misspelt);
    assert!(printed(&misspelt).contains("the waiver of `missing-symbl` matches no finding"));
    let waived = commit("missing-symbol later");
    assert_passed(&waived);
    assert!(printed(&waived).contains("waived in SKILLWEAVE_WAIVE: later"));
}

#[test]
fn a_trailer_in_any_commit_of_a_range_waives_its_rule() {
    let repo = broken(shop());
    repo.commit(WAIVED);
    repo.commit("More work");
    let result = repo.json(&["verify", "--base", "HEAD~2"]);
    assert_eq!(findings(&result, "warning"), [BROKEN]);
    assert_eq!((&result["grounded"], &result["claims"]["ungrounded"]), (&true.into(), &0.into()));
}

#[test]
fn a_trailer_needs_a_reason_and_must_not_be_merely_quoted() {
    let repo = broken(shop());
    with_message(&repo, WAIVED).success();
    with_message(&repo, "Work\n\nSkillweave-Waive: missing-symbol\n").code(1).stderr(contains("needs a reason"));
    with_message(&repo, &format!("Work\n\n```\n{WAIVED}```\n")).code(1);
}

#[test]
fn a_trailer_is_read_as_git_reads_it() {
    let repo = broken(shop());
    repo.commit("Work\n\nSkillweave-Waive : missing-symbol\n  the docs\n\tfollow\nReviewed-by: A\n");
    let by_git = repo.git(&["log", "-1", "--format=%(trailers:key=Skillweave-Waive,valueonly,unfold)"]);
    assert_eq!(by_git, "missing-symbol the docs follow");
    repo.skillweave(&["verify", "--base", "HEAD^"]).assert().success().stdout(contains(": the docs follow)"));
}

#[test]
fn a_waiver_survives_a_squashed_merge() {
    let repo = broken(shop());
    repo.git(&["checkout", "--quiet", "-b", "topic"]);
    repo.commit(WAIVED);
    repo.commit("More work");
    repo.git(&["checkout", "--quiet", "main"]);
    repo.git(&["merge", "--squash", "topic"]);
    repo.git(&["commit", "--no-edit"]);
    assert_eq!(findings(&repo.json(&["verify", "--base", "HEAD^"]), "warning"), [BROKEN]);
}

#[test]
fn the_config_can_refuse_waivers() {
    let repo = broken(shop_with(&[(".skillweave/config.yaml", "exemptions: refuse\n")]));
    with_message(&repo, WAIVED).code(1).stdout(contains("the config refuses waivers"));
}

#[test]
fn a_card_is_waived_by_its_id_and_no_other_card_with_it() {
    let card = |id: &str| {
        format!(
            "---\nid: {id}\nprovenance: {{reviewed_by: tests}}\nchecks:\n  - forbid: f64\n---\nNo floats, says {id}.\n"
        )
    };
    let repo = shop_with(&[("cards/a.card.md", &card("skill:cents")), ("cards/b.card.md", &card("skill:exact"))]);
    repo.stage(&[("src/rate.rs", "pub const RATE: f64 = 0.5;\n")]);
    with_message(&repo, "Work\n\nSkillweave-Waive: skill:cents it is a rate\n").code(1);
    with_message(&repo, "Work\n\nSkillweave-Waive: skill:cents,skill:exact it is a rate\n").success();
}
