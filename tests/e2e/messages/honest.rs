//! Messages that must pass without a word.

use super::{assert_silent, staged, verify};

#[test]
fn true_statements_are_counted_as_grounded() {
    let message =
        "Add `round_to_cents()` to src/pay.rs\n\n- Remove `old_fee`\n- Create src/tax.rs\n- Delete `coupon.rs`\n";
    let result = verify(&staged(), &["--staged"], message);
    assert_eq!((&result["status"], &result["claims"]["grounded"]), (&"success".into(), &5.into()));
}

#[test]
fn names_and_paths_may_be_written_in_other_ways() {
    assert_silent(
        &staged(),
        &[
            "Add `pay::round_to_cents(amount)`",
            "Add the --vat-percent option",
            "Add roundToCents",
            "Update ./src/pay.rs:12 and `src/`",
            "Rename `old_fee` -> `round_to_cents`",
            "Remove the `Coupon` struct",
        ],
    );
}

#[test]
fn a_verb_governs_only_its_own_object() {
    assert_silent(
        &staged(),
        &[
            "Add `issue_refund` logging",
            "Add a fee for `issue_refund()`",
            "Add rounding to match the rule in src/refund.rs",
            "Add the rounding described in src/refund.rs",
            "Add rounding from src/refund.rs",
            "Rename the `legacy_charge` parameters",
            "Remove src/refund.rs from the coverage report",
            "Drop `legacy_charge()` on Windows",
            "Round\n\nThe checkout removes `legacy_charge` and updates src/refund.rs.",
            "Fix the flake in tests/checkout.rs",
        ],
    );
}

#[test]
fn what_is_denied_planned_or_past_is_no_claim() {
    assert_silent(
        &staged(),
        &[
            "Round\n\nThis does not remove `legacy_charge()`.",
            "This change does not\nremove `legacy_charge()`.",
            "Create `receipts.json` when it is missing",
            "Use cents instead of adding `Money::from_float()`",
            "Round\n\nRemove `legacy_charge()` in a follow-up.",
            "Round\n\nWe removed `float_fee()` long ago.",
            "Round\n\nAdd `validate_amount()` too?",
            "Round\n\n## Next steps\n\n- Add `validate_amount()`",
            "Round\n\n## Steps to reproduce\n\n1. Create `shop.toml`\n2. Edit src/refund.rs",
            "Round (#7)\n\n* Add `first_try()`\n\n* Address the review\n",
        ],
    );
}

#[test]
fn other_peoples_files_and_plain_words_are_no_references() {
    assert_silent(
        &staged(),
        &[
            "Add a TypeScript type for Node.js",
            "Use snake_case for read/write helpers",
            "Round\n\nThe idea is from Django's `src/numbers.py`.",
            "Update dist/bundle.js",
            "Round\n\nThe client honours `HTTPS_PROXY`.",
            "Round\n\nThe pattern now matches `src/foo.rs`.",
            "Update https://example.com/src/refund.rs and /etc/shop/rates.toml",
            "src/refund.rs: remove the executable bit",
        ],
    );
}

#[test]
fn quotations_logs_templates_and_trailers_are_no_claims() {
    assert_silent(
        &staged(),
        &[
            "Round\n\n```\nAdd `ghost_fn()`\n```\n",
            "Round\n\n> Add `ghost_fn()`\n",
            "Round\n\n    Add `ghost_fn()`\n",
            "Round\n\nFix the error \"update src/ghost.rs\".",
            "Round\n\nerror[E0425]: cannot find it\nAdd `ghost_fn()` to src/ghost.rs\n",
            "Round\n\n<!--\nUpdate src/refund.rs\n-->\n- [x] Update src/refund.rs, if needed\n- [ ] Add `ghost_fn()`\n",
            "Round\n\n<details>\n\nAdd `ghost_fn()`\n\n</details>",
            "Round\n\nFixes: 1a2b3c4d (add `ghost_fn()`)\nTested-with: src/ghost.rs\n",
        ],
    );
}

#[test]
fn merges_reverts_fixups_and_bots_speak_of_other_changes() {
    assert_silent(
        &staged(),
        &[
            "Merge branch 'tax'\n\nAdd `ghost_fn()`",
            "Revert \"Add `ghost_fn()`\"\n\nAdd `ghost_fn()`",
            "fixup! Add `ghost_fn()`",
            "Bump serde\n\nBumps [serde](https://example.com) to 2.\n\n- Add `ghost_fn()`",
        ],
    );
}

#[cfg(unix)]
#[test]
fn editing_a_links_target_edits_the_link() {
    let sandbox = crate::sandbox::Sandbox::with(&[("rules/base.md", "Be kind.\n")]);
    std::os::unix::fs::symlink("rules/base.md", sandbox.root.join("CLAUDE.md")).unwrap();
    sandbox.stage(&[]);
    sandbox.commit("Link");
    sandbox.stage(&[("rules/base.md", "Be brief.\n")]);
    assert_silent(&sandbox, &["Rewrite CLAUDE.md"]);
}

#[test]
fn to_define_something_in_another_way_is_not_to_add_it() {
    assert_silent(&staged(), &["Define `charge_card()` only in debug builds"]);
}
