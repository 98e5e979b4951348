//! How many of a message's sentences were checked.

use serde_json::json;

use super::{staged, verify};

#[test]
fn only_a_sentence_that_says_something_decidable_of_the_change_counts_as_checked() {
    let sandbox = staged();
    let cases = [
        ("Tidy", 0, 1),
        ("Add the --no-* flags", 0, 1),
        ("Add `round_to_cents()`\n\nIt is faster. It is safer.\n\nSigned-off-by: A", 1, 2),
        ("Tidy\n\n`charge_card()` now never fails.", 0, 2),
        ("Tidy\n\n- Added tests\n- Remove `old_fee`\n- [ ] Ship it\n\n```\nSome output.\n```", 2, 1),
        ("Tidy\n\nNo API changes. Ran `cargo test tests/checkout.rs`.", 1, 2),
        ("Tidy\n\n## Next steps\n\nAdd `round_to_cents()`.", 0, 2),
        ("Revert \"Tidy\"\n\nAdd `round_to_cents()`.", 0, 2),
    ];
    for (message, checked, unchecked) in cases {
        let sentences = &verify(&sandbox, &["--staged"], message)["sentences"];
        assert_eq!(sentences, &json!({"checked": checked, "unchecked": unchecked}), "{message}");
    }
    assert_eq!(sandbox.json(&["verify", "--staged"]).get("sentences"), None);
}

#[test]
fn a_range_counts_every_message_and_each_format_for_people_says_so() {
    let sandbox = staged();
    sandbox.commit("Add `round_to_cents()`");
    sandbox.stage(&[("src/fee.rs", "")]);
    sandbox.commit("Tidy\n\nIt was untidy.");
    sandbox.write("../description", "Remove `old_fee()`\n\nNobody will miss it.");
    for format in ["text", "markdown"] {
        let args = ["verify", "--base", "HEAD~2", "--message", "../description", "--format", format];
        sandbox.skillweave(&args).assert().success().stdout(predicates::str::contains("2 sentences checked, 3 not"));
    }
}
