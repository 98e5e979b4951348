//! `skillweave explain`, and the account that a verdict gives of its docs.

use predicates::str::contains;
use serde_json::{Value, json};

use crate::shop::{shop, shop_with};

const GUIDE: &str = "Call `issue_refund()` and `true`.\n\nRead [the plan](absent.md).\n\n`src/old.rs` was removed.\n";

fn verdicts(explained: &Value) -> Vec<Value> {
    let brief =
        |found: &Value| json!([found["line"], found["text"], found["kind"], found["verdict"], found["reasons"]]);
    explained["references"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn every_reference_has_a_verdict_and_reasons() {
    let explained = shop_with(&[("CLAUDE.md", GUIDE)]).json(&["explain", "CLAUDE.md"]);
    assert_eq!(
        verdicts(&explained),
        [
            json!([1, "issue_refund()", "symbol", "grounded", []]),
            json!([1, "true", "text", "unverifiable", ["no-reference"]]),
            json!([3, "absent.md", "link", "ungrounded", ["bound"]]),
            json!([5, "src/old.rs", "path", "unverifiable", ["purpose", "past", "near-past"]]),
        ]
    );
    assert_eq!(explained["references"][0]["target"], json!({"path": "src/pay.rs", "line": 1}));
    assert_eq!((&explained["skipped"], &explained["references"][2]["target"]), (&Value::Null, &Value::Null));
}

#[test]
fn one_line_reads_as_sentences() {
    shop_with(&[("CLAUDE.md", GUIDE)]).skillweave(&["explain", "CLAUDE.md:3"]).assert().success().stdout(
        "\
CLAUDE.md:3:17: link `absent.md`: error[broken-link]
    the linked file `absent.md` does not exist
    bound: its syntax ties it to this repository
",
    );
}

#[test]
fn a_commit_is_read_in_place_of_the_disk() {
    let repo = shop();
    repo.rename_function();
    let verdict = |args: &[&str]| repo.json(args)["references"][0]["verdict"].clone();
    assert_eq!(verdict(&["explain", "AGENTS.md:3"]), "ungrounded");
    assert_eq!(verdict(&["explain", "AGENTS.md:3", "--head", "HEAD"]), "grounded");
}

#[test]
fn unsaved_text_is_read_in_place_of_the_doc() {
    let repo = shop();
    for path in ["AGENTS.md", "docs/new.md"] {
        let mut explain = repo.skillweave(&["explain", path, "--unsaved", "-"]);
        explain.write_stdin("# Top\n\n[Up](#top), [down](#bottom).\n").assert().success().stdout(contains(format!(
            "link `#top`: grounded at {path}:1\n{path}:3:20: link `#bottom`: error[broken-anchor]"
        )));
    }
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_skipped_doc_says_why_and_the_verdict_names_it() {
    let repo = shop_with(&[("CHANGELOG.md", GUIDE), ("tests/fixtures/a.md", GUIDE)]);
    assert_eq!(repo.json(&["explain", "CHANGELOG.md"]), json!({"skipped": "record", "references": []}));
    let skipped =
        json!([{"path": "CHANGELOG.md", "reason": "record"}, {"path": "tests/fixtures/a.md", "reason": "test-data"}]);
    assert_eq!(repo.json(&["verify", "--all"])["docs"], json!({"checked": 1, "skipped": skipped}));
    repo.skillweave(&["verify", "--all"]).assert().success().stdout(contains("; 2 docs skipped\n"));
    let listed = "Skipped\n  record     CHANGELOG.md\n  test-data  tests/fixtures/a.md\n";
    repo.skillweave(&["verify", "--all", "--verbose"]).assert().success().stdout(contains(listed));
}

#[test]
fn a_path_that_is_no_doc_is_named_as_the_cause() {
    let repo = shop();
    repo.skillweave(&["explain", "absent.md"]).assert().code(2).stderr(contains("`absent.md` does not exist"));
    repo.skillweave(&["explain", "src"]).assert().code(2).stderr(contains("it is a folder"));
    repo.write("prices.csv", "cents\n");
    assert_eq!(repo.json(&["explain", "prices.csv"])["skipped"], "no-doc");
}

#[test]
fn a_doc_cannot_send_the_terminal_a_control_sequence() {
    let repo = shop_with(&[("README.md", "`a\u{1b}[2Jb` and [x](<a\u{1b}[2J.md>)\n")]);
    let said = String::from_utf8(repo.skillweave(&["explain", "README.md"]).output().unwrap().stdout).unwrap();
    assert!(said.contains("[2Jb") && !said.contains('\u{1b}'), "{said:?}");
}
