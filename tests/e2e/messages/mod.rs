//! Commit messages and pull request descriptions, held against their change.

mod api;
mod changes;
mod faults;
mod honest;
mod limits;
mod saved;
mod sentences;
mod stock;

use serde_json::Value;

use crate::sandbox::Sandbox;

const PAY: &str = "pub fn charge_card() {}\n\npub fn legacy_charge() {}\n\npub fn old_fee() {}\n";
const PAY_AFTER: &str = "pub fn charge_card() {}\n\npub fn legacy_charge() {}\n\npub fn round_to_cents() {}\n";

/// A staged change that swaps `old_fee` for `round_to_cents`, adds `src/tax.rs` and deletes `src/coupon.rs`.
fn staged() -> Sandbox {
    let sandbox = Sandbox::with(&[
        (".gitignore", "dist/\n"),
        ("src/pay.rs", PAY),
        ("src/refund.rs", "pub fn issue_refund(dry_run: bool) {}\n"),
        ("src/coupon.rs", "pub struct Coupon;\n"),
        ("tests/checkout.rs", "fn pays_twice() {}\n"),
    ]);
    sandbox.git(&["rm", "--quiet", "src/coupon.rs"]);
    sandbox.stage(&[("src/pay.rs", PAY_AFTER), ("src/tax.rs", "pub const VAT_PERCENT: u8 = 20;\n")]);
    sandbox
}

fn verify(sandbox: &Sandbox, mode: &[&str], message: impl AsRef<[u8]>) -> Value {
    let file = sandbox.outside("message");
    std::fs::write(&file, message).unwrap();
    sandbox.json(&[&["verify"], mode, &["--message", file.to_str().unwrap()]].concat())
}

/// Each finding as `severity rule text`, with `-> suggestion` where there is one.
fn listed(result: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let words = ["severity", "rule", "text"].map(|field| finding[field].as_str().unwrap()).join(" ");
        finding["suggestion"].as_str().map_or(words.clone(), |meant| format!("{words} -> {meant}"))
    };
    result["findings"].as_array().unwrap().iter().map(line).collect()
}

/// Verifies each message against what is staged, and reports every one whose findings differ from those given.
#[track_caller]
fn assert_findings(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    let differing = cases.iter().filter_map(|(message, expected)| {
        let found = listed(&verify(sandbox, &["--staged"], message)).join("; ");
        (found != *expected).then(|| format!("{message:?}\n  expected: {expected}\n  found:    {found}\n"))
    });
    let report: String = differing.collect();
    assert!(report.is_empty(), "{report}");
}

#[track_caller]
fn assert_silent(sandbox: &Sandbox, messages: &[&str]) {
    assert_findings(sandbox, &messages.iter().map(|message| (*message, "")).collect::<Vec<_>>());
}
