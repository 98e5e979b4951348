//! A card that watches the code which it describes.

use predicates::prelude::*;
use predicates::str::contains;

use super::{all_findings, card, review, staged, stdout};
use crate::sandbox::Sandbox;

const CARD: &str = "cards/refunds.card.md";
const PAY: &str = "src/pay.py";
const REST: &str =
    "import tax\n\ndef charge(order):\n    return tax.of(order)\n\ndef receipt(order):\n    return str(order)\n";
const REFUND: &str = "\ndef refund(order):\n    return order.age < 30\n";
const CHANGED: &str = "error card-watch src/pay.py:9 refund";

/// Its card is scoped elsewhere, so only the watch calls it up.
fn shop(watched: &str) -> Sandbox {
    let keys = format!("scope: {{paths: docs/**}}\nchecks:\n  - watch: {watched}");
    let text = card("refunds", &keys, "A refund is possible for 30 days.");
    let repo = Sandbox::with(&[(CARD, &text), (PAY, &pay(REFUND)), ("src/other.py", "X = 1\n"), ("docs/a.txt", "")]);
    review(&repo, "refunds");
    repo.stage(&[]);
    repo.commit("Review the card");
    repo.git(&["switch", "--quiet", "--create", "topic"]);
    repo
}

fn pay(refund: &str) -> String {
    format!("{REST}{refund}")
}

fn found(repo: &Sandbox, files: &[(&str, &str)]) -> Vec<String> {
    all_findings(&staged(repo, files))
}

#[test]
fn layout_comments_and_other_declarations_need_no_review() {
    let repo = shop("src/pay.py#refund");
    let laid_out =
        "\r\ndef refund(\r\n    order,\r\n):\r\n    \"\"\"Doc.\"\"\"\r\n    return (order.age < 30)  # days\r\n";
    assert_eq!(found(&repo, &[(PAY, &pay(laid_out).replace("str(", "repr("))]), [""; 0]);
}

#[test]
fn a_change_fails_until_the_card_is_reviewed_against_that_very_code() {
    let repo = shop("src/pay.py#refund");
    assert_eq!(found(&repo, &[(PAY, &pay(&REFUND.replace("30", "14")))]), [CHANGED]);
    repo.skillweave(&["verify", "--staged"]).assert().code(1).stdout(contains("skillweave cards review refunds"));
    let why = "src/pay.py#refund has changed since its review";
    assert_eq!(repo.json(&["cards", "list"])["cards"][0]["waiting"], why);
    assert!(
        stdout(&repo, &["cards", "list"]).contains(why) && stdout(&repo, &["cards", "review", "--all"]).contains(why)
    );
    assert_eq!(found(&repo, &[]), [""; 0]);
    assert_eq!(found(&repo, &[(PAY, &pay(&REFUND.replace("30", "7")))]), [CHANGED]);
    repo.commit("Shorten refunds");
    assert_eq!(all_findings(&repo.json(&["verify", "--base", "main"])), [CHANGED]);
    review(&repo, "refunds");
    repo.stage(&[]);
    repo.commit("Review the card");
    assert_eq!(all_findings(&repo.json(&["verify", "--base", "main"])), [""; 0]);
}

#[test]
fn a_change_that_got_past_blocks_no_other_but_fails_an_audit() {
    let repo = shop("src/pay.py#refund");
    let shortened = pay(&REFUND.replace("30", "14"));
    repo.stage(&[(PAY, &shortened)]);
    repo.commit("Shorten refunds");
    assert_eq!(found(&repo, &[(PAY, &shortened.replace("str(", "repr("))]), [""; 0]);
    for command in [&["verify", "--all"], &["cards", "lint"], &["cards", "check"]] {
        assert_eq!(all_findings(&repo.json(command)), ["error card-watch cards/refunds.card.md:5 src/pay.py#refund"]);
    }
}

#[test]
fn fix_follows_each_kind_of_rename_and_keeps_the_review() {
    let renamed = pay(&REFUND.replace("refund", "pay_back"));
    let moves: [(&[(&str, &str)], _); 3] = [
        (&[(PAY, &renamed)], "src/pay.py#pay_back"),
        (&[(PAY, REST), ("src/other.py", &format!("X = 1\n{REFUND}"))], "src/other.py#refund"),
        (&[("src/billing.py", &pay(REFUND))], "src/billing.py#refund"),
    ];
    for (files, target) in moves {
        let repo = shop("src/pay.py#refund");
        repo.git(&["rm", "--quiet", PAY]);
        assert_eq!(found(&repo, files), ["warning card-dead-watch cards/refunds.card.md:5 src/pay.py#refund"]);
        repo.skillweave(&["verify", "--staged", "--fix"]).assert().success();
        assert!(repo.read(CARD).contains(target));
        assert_eq!(found(&repo, &[]), [""; 0], "{target}");
        repo.skillweave(&["cards", "lint"]).assert().success().stdout(contains("no findings"));
    }
}

#[test]
fn it_is_still_watched_after_a_move_that_the_card_did_not_follow() {
    for watched in ["src/pay.py#refund", "src/pay.py"] {
        let repo = shop(watched);
        repo.git(&["mv", PAY, "src/billing.py"]);
        repo.commit("Rename pay");
        assert_eq!(found(&repo, &[("src/other.py", "X = 2\n")]), [""; 0]);
        let result = staged(&repo, &[("src/billing.py", &pay(&REFUND.replace("30", "14")))]);
        assert!(all_findings(&result)[0].starts_with("error card-watch src/billing.py"), "{result}");
        let lint = repo.json(&["cards", "lint"]);
        assert_eq!(lint["findings"][0]["suggestion"], watched.replace("pay", "billing"));
    }
}

#[test]
fn a_move_hides_no_edit_and_a_removal_fails() {
    let repo = shop("src/pay.py#refund");
    let moved = found(&repo, &[(PAY, REST), ("src/other.py", &REFUND.replace("30", "14"))]);
    assert_eq!(moved[0], "error card-watch src/other.py:2 refund");
    repo.skillweave(&["verify", "--staged", "--fix"]).assert().code(1);
    assert_eq!(found(&repo, &[]), ["error card-watch src/other.py:2 refund"]);
    repo.git(&["reset", "--quiet", "--hard"]);
    assert_eq!(found(&repo, &[(PAY, REST)]), ["error card-watch cards/refunds.card.md:5 src/pay.py#refund"]);
    assert_eq!(repo.json(&["cards", "list"])["cards"][0]["waiting"], "src/pay.py#refund has gone since its review");
}

#[test]
fn a_card_that_is_kept_by_hand_needs_a_new_stamp() {
    let text = card("refunds", "checks: [watch: src/pay.py#refund]", "A refund is possible for 30 days.");
    let repo = Sandbox::with(&[(CARD, &text), (PAY, &pay(REFUND))]);
    let edited = text.replace("30", "14");
    assert_eq!(found(&repo, &[(PAY, &pay(&REFUND.replace("30", "14"))), (CARD, &edited)]), [CHANGED]);
    repo.skillweave(&["cards", "list"]).assert().stdout(contains("Waiting for review"));
    assert_eq!(
        found(&repo, &[(CARD, &edited.replace("maintainers", "maintainers\n  reviewed_at: 2026-02-03"))]),
        [""; 0]
    );
    repo.commit("Shorten refunds");
    repo.skillweave(&["cards", "list"]).assert().stdout(contains("Waiting").not());
}

#[test]
fn a_merge_answers_for_neither_the_watched_code_nor_the_matches_that_it_brings() {
    let repo = shop("src/pay.py#refund\n  - forbid: TODO");
    repo.stage(&[(PAY, &pay(REFUND).replace("import tax", "import vat")), ("docs/a.txt", "one\n")]);
    repo.commit("Use VAT");
    repo.git(&["switch", "--quiet", "main"]);
    repo.stage(&[(PAY, &pay(&REFUND.replace("30", "14"))), ("docs/a.txt", "TODO theirs\n")]);
    repo.commit("Shorten refunds");
    repo.git(&["switch", "--quiet", "topic"]);
    repo.try_git(&["merge", "--no-commit", "main"]);
    assert_eq!(
        found(&repo, &[("docs/a.txt", "TODO theirs\none\nTODO mine\n")]),
        ["error card-forbid docs/a.txt:3 TODO"]
    );
}
