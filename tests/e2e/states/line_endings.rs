//! Bare carriage returns, alone or among other line endings.

use serde_json::Value;

use crate::sandbox::{Sandbox, findings};
use crate::shop::{AGENTS, BROKEN, printed, shop, shop_with};

const CARD: &str = "---\nid: cents\nchecks:\n  - forbid: f64\n---\nUse cents.\n\nCall `issue_refund()`.\n";

/// The text with its line feeds replaced by each of `endings` in turn.
fn relined(text: &str, endings: &[&str]) -> String {
    text.lines().zip(endings.iter().cycle()).flat_map(|(line, ending)| [line, ending]).collect()
}

const ENDINGS: [&[&str]; 2] = [&["\r"], &["\r", "\r\n", "\n"]];

/// The findings of a change that a doc, a card and its message all object to.
fn findings_with(endings: &[&str]) -> Value {
    let repo = Sandbox::empty();
    let write = |path: &str, text: &str| repo.write(path, relined(text, endings));
    write(".skillweave/config.yaml", "# Levels\nrules:\n  not-added: warning\n");
    write("AGENTS.md", AGENTS);
    write("cards/cents.card.md", CARD);
    write("pay.py", "# Refunds\ndef issue_refund(cents):\n    return cents\n");
    repo.git(&["config", "user.name", "tests"]);
    repo.skillweave(&["cards", "review", "cents"]).assert().success();
    repo.stage(&[]);
    repo.commit("Start");
    write("pay.py", "# Refunds\ndef send_refund(cents):\n    return cents\n\n\nRATE = f64(2)\n");
    repo.stage(&[]);
    write("../message", "Send\n\n# Add `stripped_fn()`\n- Add `ghost_fn()`\n");
    repo.json(&["verify", "--staged", "--message", "../message"])
}

#[test]
fn every_kind_of_text_gives_the_findings_of_a_clean_one() {
    let clean = findings_with(&["\n"]);
    let in_card = "missing-symbol cards/cents.card.md:12 issue_refund()";
    assert_eq!(findings(&clean, "error"), [BROKEN, in_card, "card-forbid pay.py:6 f64"]);
    assert_eq!(findings(&clean, "warning"), ["not-added ../message:4 ghost_fn()"]);
    for endings in ENDINGS {
        assert_eq!(findings_with(endings)["findings"], clean["findings"], "{endings:?}");
    }
}

#[test]
fn a_fault_in_the_config_is_on_its_own_line() {
    let repo = shop_with(&[(".skillweave/config.yaml", "# Levels\rrules:\r  missing-symbl: off\r")]);
    let refused = repo.skillweave(&["verify", "--staged"]).output().unwrap();
    assert!(printed(&refused).contains("config.yaml:3:"), "{}", printed(&refused));
}

#[test]
fn a_fix_keeps_every_ending_and_the_review() {
    for endings in ENDINGS {
        let repo = shop();
        let doc = relined(AGENTS, endings);
        repo.write("AGENTS.md", &doc);
        repo.write("cards/cents.card.md", relined(CARD, endings));
        repo.git(&["config", "user.name", "tests"]);
        repo.skillweave(&["cards", "review", "cents"]).assert().success();
        repo.stage(&[]);
        repo.commit("Reline");
        repo.rename_function();
        repo.stage(&[]);
        repo.skillweave(&["verify", "--staged", "--fix"]).assert().code(1);
        assert_eq!(repo.read("AGENTS.md"), doc.replace("issue_refund", "send_refund"));
        let card = relined(CARD, endings).replace("issue_refund", "send_refund");
        assert!(repo.read("cards/cents.card.md").ends_with(&card[card.find("Use").unwrap()..]));
        assert_eq!(repo.json(&["cards", "lint"])["findings"], serde_json::json!([]));
    }
}
