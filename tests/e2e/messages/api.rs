//! What a message says of the project's API, and the examples in it.

use super::{assert_findings, assert_silent, listed, verify};
use crate::sandbox::Sandbox;

const TILL: &str =
    "class Till:\n    def __init__(self, url, *, timeout=30):\n        pass\n\n    def refund(self):\n        pass\n";

fn shop() -> Sandbox {
    Sandbox::with(&[("shop/__init__.py", "from .till import Till\n"), ("shop/till.py", TILL)])
}

#[test]
fn a_promise_to_keep_the_api_has_many_wordings() {
    let sandbox = shop();
    sandbox.stage(&[("shop/till.py", &TILL.replace("refund", "pay_back"))]);
    let is_flagged = |sentence: &str| {
        listed(&verify(&sandbox, &["--staged"], format!("Tidy\n\n{sentence}")))
            .concat()
            .starts_with("warning api-changed")
    };
    for promise in include_str!("wordings/kept-api.txt").lines() {
        assert!(is_flagged(&promise.replace("\\n", "\n")), "{promise}");
    }
    let lesser = [
        "No REST API changes.",
        "No breaking changes in v5 of the parser.",
        "No API changes except the rename.",
        "The old format stays backward compatible.",
        "If there are no API changes, merge it.",
        "- [ ] No breaking changes",
        "No behaviour change.",
        "Maintains backward compatibility with old tokens.",
        "- [x] Bug fix (non-breaking change which fixes an issue)",
    ];
    for sentence in lesser {
        assert!(!is_flagged(sentence), "{sentence}");
    }
}

#[test]
fn a_name_is_public_where_users_of_the_package_can_reach_it() {
    let python = "def settle_all():\n    pass\n";
    let (script, rust) = ("export function settle_all() {}\n", "pub fn settle_all() {}\n");
    let package = ("package.json", r#"{"name": "shop", "exports": "./dist/index.js"}"#);
    let cargo = ("Cargo.toml", "[package]\nname = \"shop\"\n");
    let cases: [(&[(&str, &str)], bool); 11] = [
        (&[("shop/pay.py", python), ("shop/__init__.py", "from .pay import *\n")], true),
        (&[("shop/pay.py", python), ("shop/__init__.py", "from .till import Till\n"), ("shop/till.py", TILL)], false),
        (&[("src/pay.ts", script), package, ("src/index.ts", "export * from './pay';\n")], true),
        (&[("src/pay.ts", script), package, ("src/index.ts", "export const version = 1;\n")], false),
        (&[("src/pay.rs", rust), cargo, ("src/lib.rs", "pub mod pay;\n")], true),
        (&[("src/pay.rs", rust), cargo, ("src/lib.rs", "mod pay;\npub use pay::settle_all;\n")], true),
        (&[("src/pay.rs", rust), cargo, ("src/lib.rs", "mod pay;\npub fn open() {}\n")], false),
        (&[("src/pay.rs", "pub(crate) fn settle_all() {}\n"), cargo, ("src/lib.rs", "pub mod pay;\n")], false),
        (&[("pay/pay.go", "package pay\n\nfunc Settle_all() {}\n")], true),
        (&[("internal/pay.go", "package pay\n\nfunc Settle_all() {}\n")], false),
        (&[("tests/pay.py", python)], false),
    ];
    for (files, is_public) in cases {
        let sandbox = Sandbox::with(files);
        sandbox.stage(&[(files[0].0, &files[0].1.replace("_all", "_each"))]);
        let found = listed(&verify(&sandbox, &["--staged"], "Tidy\n\nNo API changes."));
        assert_eq!(!found.is_empty(), is_public, "{files:?}");
    }
}

#[test]
fn a_name_that_moves_or_stays_as_an_alias_is_kept() {
    let sandbox = shop();
    sandbox.stage(&[("shop/till.py", &(TILL.replace("refund", "pay_back") + "\n    refund = pay_back\n"))]);
    assert_silent(&sandbox, &["Tidy\n\nNo API changes."]);
    sandbox.stage(&[("shop/till.py", "from .base import Till\n"), ("shop/base.py", TILL)]);
    assert_silent(&sandbox, &["Tidy\n\nNo API changes."]);
}

#[test]
fn examples_and_names_must_hold_before_the_change_or_after_it() {
    let sandbox = shop();
    sandbox.stage(&[("shop/till.py", &TILL.replace("refund", "pay_back"))]);
    let example = |code: &str| format!("Tidy\n\n```python\nfrom shop import Till\n{code}\n```\n");
    assert_findings(
        &sandbox,
        &[
            (&example("Till('u', timeout=1).pay_back()"), ""),
            (&example("Till('u').refund()"), ""),
            (&example("Till('u').give_back()"), "warning missing-member give_back"),
            (&example("Till('u', retries=2)"), "warning unknown-argument retries"),
            (&example("from shop import Drawer"), "error missing-symbol Drawer"),
            (&example("import requests\nrequests.fetch()"), ""),
            ("Tidy\n\nCallers go through `Till.give_back()`.", "warning missing-symbol Till.give_back()"),
            ("Tidy\n\nWe could offer `Till.give_back()` later.", ""),
            ("Tidy\n\n## Next steps\n\nOffer `Till.give_back()`.", ""),
            ("Tidy\n\n> Use `Till.give_back()`.\n\n# Use `Till.give_back()` in this comment.", ""),
            ("Add `Till.give_back()`", "error not-added Till.give_back()"),
        ],
    );
}

#[test]
fn a_false_example_is_waived_and_not_explained_as_a_doc_is() {
    let sandbox = shop();
    sandbox.stage(&[("shop/tax.py", "")]);
    sandbox.write("../message", "Tidy\n\n```python\nfrom shop import Drawer\n```\n");
    let ended = sandbox.skillweave(&["verify", "--staged", "--message", "../message"]).assert().code(1);
    let said = String::from_utf8_lossy(&ended.get_output().stdout).into_owned();
    assert!(said.contains("to waive") && !said.contains("explain") && !said.contains("to ignore"), "{said}");
}
