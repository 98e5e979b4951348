//! Messages that say what is not so.

use super::{assert_findings, listed, staged, verify};
use crate::sandbox::Sandbox;

#[test]
fn a_file_said_to_be_changed_must_be() {
    assert_findings(
        &staged(),
        &[
            ("Update src/refund.rs to round to cents", "error not-changed src/refund.rs"),
            ("Round\n\nThis PR modifies `src/pay.rs` and `src/refund.rs`.", "error not-changed src/refund.rs"),
            ("Add rounding to refund.rs", "error not-changed refund.rs"),
            (
                "Round\n\n- `src/refund.rs`: round the amount\n- `tests/checkout.rs`: add a case",
                "warning listed-not-changed src/refund.rs; error not-changed tests/checkout.rs",
            ),
            ("Round\n\n## Files changed\n\n- src/pay.rs\n- src/refund.rs\n", "error not-changed src/refund.rs"),
            ("Fix the crash in src/refund.rs", "error not-changed src/refund.rs"),
            ("Use cents in src/refund.rs", "warning not-changed src/refund.rs"),
            ("Refactor `issue_refund()`", "warning not-changed issue_refund()"),
        ],
    );
}

#[test]
fn what_is_said_to_be_added_must_be() {
    assert_findings(
        &staged(),
        &[
            ("Add `round_to_cents()` and `validate_amount()`", "error not-added validate_amount()"),
            ("feat(pay)!: introduce a RateLimiter class", "error not-added RateLimiter"),
            ("Round\n\nAlso adds the --strict flag.", "error not-added --strict"),
            ("Round\n\nI've added a new `MAX_CENTS`\nconstant.", "error not-added MAX_CENTS"),
            ("Add `legacy_charge()`", "error not-added legacy_charge()"),
            ("Add src/limits.rs", "error not-added src/limits.rs"),
            ("Create `src/refund.rs`", "error not-added src/refund.rs"),
            ("Round\n\n## Testing\n\nAdded `test_rounds_half_up`.", "error not-added test_rounds_half_up"),
            ("Add `validate_amount()` before the charge", "error not-added validate_amount()"),
            ("This PR rounds. It introduces a `Rounder` class.", "error not-added Rounder"),
            ("Round\n\nThe loop is new. It adds a `Rounder` class.", "warning unknown-reference Rounder"),
            ("Add `cache`", "warning not-added cache"),
            ("Add dry_run to the checkout", "warning not-added dry_run"),
        ],
    );
}

#[test]
fn what_is_said_to_be_removed_must_be() {
    assert_findings(
        &staged(),
        &[
            ("Remove `legacy_charge()`", "error not-removed legacy_charge()"),
            ("Drop the unused `issue_refund` function", "error not-removed issue_refund"),
            ("Delete src/refund.rs", "error not-removed src/refund.rs"),
            ("Delete src/pay.rs", "error not-removed src/pay.rs"),
            ("Rename `charge_card` to `take_payment`", "error not-removed charge_card; error not-added take_payment"),
        ],
    );
}

#[test]
fn what_is_cited_must_exist_on_one_side() {
    assert_findings(
        &staged(),
        &[
            ("Fix the rounding in src/billing/cents.rs", "error unknown-reference src/billing/cents.rs"),
            ("Fix an overflow in `parse_amount`", "error unknown-reference parse_amount"),
            ("Round\n\nThe rates live in `src/rates.rs`.", "error unknown-reference src/rates.rs"),
            ("Round\n\nEvery amount passes through `clamp_amount()`.", "warning unknown-reference clamp_amount()"),
            ("Let `PriceList` hold cents", "warning unknown-reference PriceList"),
            ("Fix `ConnectionReset` on checkout", "warning unknown-reference ConnectionReset"),
        ],
    );
}

#[test]
fn a_slip_of_the_pen_only_warns_and_is_corrected() {
    assert_findings(
        &staged(),
        &[
            ("Add `round_to_cetns()`", "warning not-added round_to_cetns() -> round_to_cents"),
            ("Add `PERCENT_VAT`", "warning not-added PERCENT_VAT -> VAT_PERCENT"),
            ("Update lib/pay.rs", "warning unknown-reference lib/pay.rs -> src/pay.rs"),
            ("Delete src/coupons.rs", "warning not-removed src/coupons.rs -> src/coupon.rs"),
        ],
    );
}

#[test]
fn a_file_named_for_its_companion_only_warns() {
    let sandbox =
        Sandbox::with(&[("README.md", "Shop\n"), ("lib/pay.c", "int pay;\n"), ("web/cart.ts", "let cart;\n")]);
    sandbox.stage(&[("README.fr.md", "Boutique\n"), ("lib/pay.h", "int pay;\n"), ("web/cart.test.ts", "let n;\n")]);
    assert_findings(
        &sandbox,
        &[
            ("Update README.md", "warning not-changed README.md -> README.fr.md"),
            ("Update lib/pay.c", "warning not-changed lib/pay.c -> lib/pay.h"),
            ("Update web/cart.ts", "error not-changed web/cart.ts"),
        ],
    );
}

#[test]
fn a_namesake_in_another_folder_is_no_slip() {
    let sandbox = staged();
    sandbox.stage(&[("src/cart/mod.rs", "pub struct Cart;\n")]);
    assert_findings(&sandbox, &[("Add src/ledger/mod.rs", "error not-added src/ledger/mod.rs")]);
}

#[test]
fn the_message_of_another_change_warns() {
    let message = "Make `issue_refund`, `dry_run` and `pays_twice` agree";
    let mixed = "Make `issue_refund`, `dry_run` and `charge_card` agree";
    assert_findings(&staged(), &[(message, "warning unrelated-message issue_refund"), (mixed, "")]);
}

#[test]
fn true_statements_do_not_dilute_a_false_one_and_it_is_pinpointed() {
    let result = verify(&staged(), &["--staged"], "Add src/tax.rs\n\nRemove `old_fee()`. Café: add `ghost_fn()`.\n");
    let finding = &result["findings"][0];
    assert_eq!((&result["status"], &finding["line"], &finding["column"]), (&"halted".into(), &3.into(), &32.into()));
    assert_eq!((&result["claims"]["grounded"], &result["claims"]["ungrounded"]), (&2.into(), &1.into()));
    assert!(result["checked"].as_array().unwrap().contains(&"message".into()));
}

#[test]
fn the_config_sets_severity_and_ignores_references() {
    let sandbox = staged();
    sandbox.stage(&[(".skillweave/config.yaml", "ignore: ['vendor/**']\nrules:\n  not-added: warning\n")]);
    let result = verify(&sandbox, &["--staged"], "Add `ghost_fn()` and update vendor/lib/a.c");
    assert_eq!(listed(&result), ["warning not-added ghost_fn()"]);
    assert_eq!(result["status"], "success");
}
