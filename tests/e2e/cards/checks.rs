//! The cards' checks, and what a change may do to the cards themselves, through `verify`.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use super::{all_findings, card, review, staged};
use crate::sandbox::{Sandbox, json_of};

const CARD: &str = "cards/money.card.md";
const PAY: &str = "src/billing/pay.rs";
const PAY_TEXT: &str = "const MAX_REFUND: i64 = 5;\nfn rate() -> f64 { 0.2 }\n";
const NO_FLOATS: &str = r"forbid: '\bf(32|64)\b'";

/// A repository whose reviewed card has this check.
fn shop(check: &str) -> Sandbox {
    let keys = format!("kind: policy\nscope: {{paths: [src/billing/**, '!**/*_test.rs']}}\nchecks:\n  - {check}");
    let money = card("money", &keys, "Amounts are integer cents.");
    let repo = Sandbox::with(&[(CARD, &money), (PAY, PAY_TEXT), ("src/web/page.rs", ""), ("tests/pay.rs", "")]);
    review(&repo, "money");
    repo.stage(&[]);
    repo.commit("Review the card");
    repo.git(&["switch", "--quiet", "--create", "topic"]);
    repo
}

#[test]
fn the_commit_that_adds_a_float_is_refused_with_the_line_and_the_cards_words() {
    let repo = shop(NO_FLOATS);
    repo.skillweave(&["hooks", "install"]).assert().success();
    repo.stage(&[(PAY, &format!("{PAY_TEXT}let total: f32 = 1.5;\n"))]);
    let refused = repo.try_git(&["commit", "--message", "Add a total"]);
    let said = String::from_utf8_lossy(&refused.stderr);
    assert!(!refused.status.success() && said.contains("src/billing/pay.rs:3:12"), "{said}");
    assert!(said.contains("Amounts are integer cents."), "{said}");

    repo.stage(&[(PAY, &format!("{PAY_TEXT}let total: i64 = 150;\n"))]);
    repo.git(&["commit", "--message", "Add a total"]);
}

#[test]
fn the_verdict_names_the_cards_that_apply_and_says_that_they_were_checked() {
    let repo = shop(NO_FLOATS);
    let elsewhere = staged(&repo, &[("src/web/page.rs", "f64")]);
    assert_eq!([&elsewhere["cards"], &elsewhere["checked"]], [&json!([]), &json!(["references"])]);
    let result = staged(&repo, &[("AGENTS.md", "Run the tests.\n"), ("src/billing/tax.rs", "f64")]);
    assert_eq!(
        [&result["cards"], &result["checked"]],
        [&json!(["money", "AGENTS.md"]), &json!(["references", "cards"])]
    );
    assert_eq!([&result["halted_at"], &result["findings"][0]["card"]], ["gate", "money"]);
    repo.skillweave(&["verify", "--staged", "--threshold", "0"]).assert().code(1);
}

#[test]
fn only_lines_that_the_change_writes_in_the_scope_are_forbidden() {
    let repo = shop(NO_FLOATS);
    let reordered = "    fn rate() -> f64 { 0.2 }\nconst MAX_REFUND: i64 = 5;\n";
    assert_eq!(all_findings(&staged(&repo, &[(PAY, reordered), ("src/billing/pay_test.rs", "f64")])), [""; 0]);
    let copied = staged(&repo, &[(PAY, &PAY_TEXT.repeat(2).replace('\n', "\r\n"))]);
    assert_eq!(all_findings(&copied), ["error card-forbid src/billing/pay.rs:4 f64"]);
}

#[test]
fn a_file_that_only_moves_into_the_scope_gets_a_warning() {
    let repo = shop(NO_FLOATS);
    repo.stage(&[("src/web/zoom.rs", "const ZOOM: f32 = 1.5;\n")]);
    repo.commit("Add a zoom");
    repo.git(&["mv", "src/web/zoom.rs", "src/billing/zoom.rs"]);
    assert_eq!(all_findings(&staged(&repo, &[])), ["warning card-forbid src/billing/zoom.rs:1 f32"]);
}

#[test]
fn kept_text_may_move_within_the_scope_but_not_leave_it() {
    let repo = shop("keep: MAX_REFUND");
    let lost = ["error card-keep src/billing/pay.rs:1 MAX_REFUND"];
    assert_eq!(all_findings(&staged(&repo, &[(PAY, "fn rate() {}\n"), ("src/web/page.rs", "MAX_REFUND")])), lost);
    assert_eq!(all_findings(&staged(&repo, &[(PAY, PAY_TEXT), ("src/billing/limits.rs", "MAX_REFUND")])), [""; 0]);
    repo.commit("Repeat the limit");
    assert_eq!(all_findings(&staged(&repo, &[(PAY, "fn rate() {}\n")])), [""; 0]);
}

#[test]
fn a_required_change_warns_in_a_commit_and_fails_a_branch() {
    let repo = shop("require_change: tests/**");
    let result = staged(&repo, &[(PAY, &format!("{PAY_TEXT}fn refund() {{}}\n"))]);
    assert_eq!(all_findings(&result), ["warning card-require-change src/billing/pay.rs:3 "]);
    repo.commit("Add refunds");
    let branch = || all_findings(&repo.json(&["verify", "--base", "main"]));
    assert_eq!(branch(), ["error card-require-change src/billing/pay.rs:3 "]);
    repo.stage(&[("tests/pay.rs", "fn refunds() {}\n")]);
    repo.commit("Test refunds");
    assert_eq!(branch(), [""; 0]);
}

#[test]
fn a_waiver_leaves_a_warning_unless_the_config_refuses_it() {
    let repo = shop(NO_FLOATS);
    repo.stage(&[("src/billing/tax.rs", "f64")]);
    let waived = || {
        let mut command = repo.skillweave(&["verify", "--staged", "--format", "json"]);
        all_findings(&json_of(&command.env("SKILLWEAVE_WAIVE", "money a rate is no amount").output().unwrap()))
    };
    assert_eq!(waived(), ["warning card-forbid src/billing/tax.rs:1 f64"]);
    repo.commit("Add tax\n\nSkillweave-Waive: money a rate is no amount");
    repo.skillweave(&["verify", "--base", "main"]).assert().success().stdout(contains("a rate is no amount"));

    repo.stage(&[(".skillweave/config.yaml", "exemptions: refuse"), ("src/billing/tax.rs", "f32")]);
    assert_eq!(waived(), ["error card-forbid src/billing/tax.rs:1 f32"]);
}

#[test]
fn a_branch_cannot_get_past_a_card_by_deleting_it() {
    let repo = shop(NO_FLOATS);
    repo.git(&["rm", "--quiet", CARD]);
    repo.stage(&[("src/billing/tax.rs", "f64")]);
    repo.commit("Add tax");
    let deleted = "warning card-deleted cards/money.card.md:1 ";
    let from_base = repo.json(&["verify", "--base", "main"]);
    assert_eq!(all_findings(&from_base), ["error card-forbid src/billing/tax.rs:1 f64", deleted]);
    assert_eq!(all_findings(&repo.json(&["verify", "--base", "main", "--policy-from", "head"])), [deleted]);
}

#[test]
fn an_edit_to_a_reviewed_card_fails_until_it_is_reviewed_again() {
    let repo = shop(NO_FLOATS);
    let result = staged(&repo, &[(CARD, &repo.read(CARD).replace("(32|64)", "32"))]);
    assert_eq!(all_findings(&result), ["error card-review-lapsed cards/money.card.md:11 digest"]);
    repo.skillweave(&["verify", "--all"]).assert().code(1).stdout(contains("skillweave cards review money"));
    review(&repo, "money");
    assert_eq!(all_findings(&staged(&repo, &[("src/billing/tax.rs", "f64")])), [""; 0]);
}

#[test]
fn an_unreviewed_card_is_not_enforced() {
    let repo = Sandbox::with(&[(CARD, "---\nid: money\nchecks: [forbid: f64]\n---\nUse cents.\n")]);
    let result = staged(&repo, &[(PAY, PAY_TEXT)]);
    assert_eq!([&result["findings"], &result["cards"]], [&json!([]), &json!([])]);
}

#[test]
fn a_broken_card_fails_the_run_only_if_it_was_reviewed_and_the_others_still_bind() {
    let repo = shop(NO_FLOATS);
    let drafted = staged(&repo, &[("cards/tax.card.md", "---\nid: tax\nkind: rule\n---\nRound once.\n")]);
    assert_eq!(all_findings(&drafted), ["warning card-invalid cards/tax.card.md:3 rule"]);
    repo.stage(&[("cards/tax.card.md", &card("tax", "kind: rule", "Round once."))]);
    repo.commit("Add a card");
    let expected = ["error card-invalid cards/tax.card.md:3 rule", "error card-forbid src/billing/tax.rs:1 f64"];
    assert_eq!(all_findings(&staged(&repo, &[("src/billing/tax.rs", "f64")])), expected);
}

#[test]
fn fix_follows_a_move_into_the_scope_and_keeps_the_review() {
    let repo = shop(NO_FLOATS);
    repo.git(&["mv", "src/billing", "src/payments"]);
    assert_eq!(all_findings(&staged(&repo, &[])), ["warning card-dead-scope cards/money.card.md:4 src/billing/**"]);
    repo.skillweave(&["verify", "--staged", "--fix"]).assert().success();
    repo.stage(&[]);
    repo.commit("Rename billing");
    let result = staged(&repo, &[("src/payments/tax.rs", "f64")]);
    assert_eq!(all_findings(&result), ["error card-forbid src/payments/tax.rs:1 f64"]);
}

#[test]
fn a_branch_that_moves_a_scope_with_its_card_keeps_the_text_and_is_still_checked() {
    let repo = shop(&format!("keep: MAX_REFUND\n  - {NO_FLOATS}"));
    repo.git(&["mv", "src/billing", "src/payments"]);
    repo.skillweave(&["verify", "--staged"]).assert().code(1).stdout(contains("card-keep"));
    repo.skillweave(&["verify", "--staged", "--fix"]).assert().code(1).stdout(contains("card-keep").not());
    repo.stage(&[("src/payments/pay.rs", &format!("{PAY_TEXT}f32\n"))]);
    repo.commit("Rename billing");
    assert_eq!(
        all_findings(&repo.json(&["verify", "--base", "main"])),
        ["error card-forbid src/payments/pay.rs:3 f32"]
    );
}

#[test]
fn an_expression_that_cannot_be_compiled_fails_the_change_that_it_should_have_checked() {
    let result = staged(&shop(r"forbid: '(\w{999}){999}'"), &[("src/billing/tax.rs", "tax")]);
    assert_eq!([&result["findings"][0]["rule"], &result["status"]], ["card-invalid", "halted"]);
}

#[test]
fn a_change_that_takes_away_a_cards_source_fails_and_old_rot_does_not() {
    let cited =
        "---\nid: a\nscope: {paths: src}\nprovenance:\n  reviewed_by: b\n  source: docs/rules.md#money\n---\nText.";
    let repo = Sandbox::with(&[(CARD, cited), ("docs/rules.md", "# Money\n"), (PAY, "")]);
    let lost = ["error card-dead-source cards/money.card.md:6 docs/rules.md#money"];
    repo.git(&["mv", "docs/rules.md", "docs/billing.md"]);
    assert_eq!(staged(&repo, &[])["findings"][0]["suggestion"], "docs/billing.md#money");
    repo.git(&["reset", "--quiet", "--hard"]);
    assert_eq!(all_findings(&staged(&repo, &[("docs/rules.md", "# Amounts\n")])), lost);
    repo.commit("Rename the heading");
    assert_eq!(
        all_findings(&staged(&repo, &[("docs/rules.md", "# Sums\n"), (CARD, &format!("{cited} More."))])),
        [""; 0]
    );
    assert_eq!(all_findings(&repo.json(&["verify", "--all"])), lost);
}

#[test]
fn a_cards_text_is_grounded_like_a_docs() {
    let repo = Sandbox::with(&[(CARD, &card("money", "", "Round in `src/billing/pay.rs`.")), (PAY, PAY_TEXT)]);
    repo.git(&["mv", PAY, "src/billing/charge.rs"]);
    let dead = ["error missing-path cards/money.card.md:7 src/billing/pay.rs"];
    assert_eq!(all_findings(&staged(&repo, &[])), dead);
    repo.commit("Rename pay");
    assert_eq!(all_findings(&repo.json(&["cards", "lint"])), dead);
}

#[test]
fn the_cache_never_changes_a_result() {
    let repo = shop(NO_FLOATS);
    let cache = repo.root.join(".git/skillweave/cards");
    let forbidden = ["error card-forbid src/billing/tax.rs:1 f64"];
    assert_eq!(all_findings(&staged(&repo, &[("src/billing/tax.rs", "f64")])), forbidden);
    assert_eq!(all_findings(&staged(&repo, &[])), forbidden);
    let damaged: Vec<u8> =
        std::fs::read(&cache).unwrap().iter().map(|&byte| if byte == b'6' { b'7' } else { byte }).collect();
    std::fs::write(&cache, damaged).unwrap();
    assert_eq!(all_findings(&staged(&repo, &[])), forbidden);
    repo.write(CARD, repo.read(CARD).replace("src/billing/**", "src/web/**"));
    review(&repo, "money");
    assert_eq!(all_findings(&staged(&repo, &[])), [""; 0]);
}
