//! What the editor is shown while a doc or a card is typed, and while the repository changes under it.

use serde_json::json;

use super::editor::Editor;
use crate::cards::card;
use crate::sandbox::Sandbox;
use crate::shop::{AGENTS, shop, shop_with};

const RENAMED: &str = "missing-symbol 2:20-34";
const NONE: [&str; 0] = [];

#[test]
fn a_fault_is_shown_as_it_is_typed_and_leaves_no_trace() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open("AGENTS.md"), NONE);
    assert_eq!(editor.type_in("AGENTS.md", "See [it](src/paye.rs).\n"), ["broken-link 0:9-20"]);
    let shown = &editor.last_diagnostics()[0];
    assert_eq!((&shown["severity"], &shown["source"]), (&json!(1), &json!("skillweave")));
    assert!(shown["message"].as_str().unwrap().ends_with("did you mean `src/pay.rs`?"), "{shown}");
    assert_eq!(editor.type_in("AGENTS.md", "See [it](src/pay.rs).\n"), NONE);
    assert!(!repo.root.join(".skillweave").exists() && repo.read("AGENTS.md") == AGENTS);
}

#[test]
fn columns_are_in_utf16_whatever_ends_the_lines() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("\u{feff}[a](x.md){ending}{ending}🎉 é 👩‍💻 [b](🎉.md){ending}");
        assert_eq!(editor.open_with("AGENTS.md", &text), ["broken-link 0:5-9", "broken-link 2:15-20"]);
    }
    let range = json!({"start": {"line": 2, "character": 15}, "end": {"line": 2, "character": 17}});
    assert_eq!(editor.change("AGENTS.md", json!([{"range": range, "text": "AGENTS"}])), ["broken-link 0:5-9"]);
}

#[test]
fn saving_a_source_refreshes_the_docs_and_typing_in_it_does_not() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    editor.open("AGENTS.md");
    editor.open("src/pay.rs");
    editor.type_in("src/pay.rs", "pub fn iss");
    assert_eq!(editor.type_in("AGENTS.md", AGENTS), NONE);
    repo.rename_function();
    editor.did("Save", "src/pay.rs");
    editor.comes_to_show("AGENTS.md", &[RENAMED]);
    assert_eq!(editor.last_diagnostics()[0]["message"], repo.json(&["verify", "--worktree"])["findings"][0]["message"]);
}

#[test]
fn switching_a_branch_refreshes_the_docs_unasked() {
    let repo = shop();
    repo.git(&["switch", "--quiet", "--create", "renamed"]);
    repo.rename_function();
    repo.git(&["commit", "--quiet", "--all", "--message", "Tidy"]);
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open("AGENTS.md"), [RENAMED]);
    repo.git(&["switch", "--quiet", "main"]);
    editor.comes_to_show("AGENTS.md", &[]);
}

#[test]
fn what_another_program_writes_is_noticed_while_the_user_types() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    editor.open("AGENTS.md");
    repo.rename_function();
    std::thread::sleep(std::time::Duration::from_millis(2100));
    editor.type_in("AGENTS.md", AGENTS);
    editor.comes_to_show("AGENTS.md", &[RENAMED]);
}

#[test]
fn an_unsaved_heading_counts_in_its_own_doc_and_in_others_until_it_is_closed() {
    let repo = shop_with(&[("README.md", "[a](GUIDE.md#set-up)\n"), ("GUIDE.md", "# Set up\n")]);
    let mut editor = Editor::start(&repo);
    editor.open("README.md");
    editor.open("GUIDE.md");
    assert_eq!(editor.type_in("GUIDE.md", "# Usage\n\n[b](#usage) [c](#set-up)\n"), ["broken-anchor 2:16-23"]);
    editor.comes_to_show("README.md", &["broken-anchor 0:4-19"]);
    editor.did("Close", "GUIDE.md");
    editor.comes_to_show("README.md", &[]);
}

#[test]
fn an_unsaved_heading_or_label_counts_through_an_include_and_a_cross_reference() {
    let index = "Top\n===\n\nSee :ref:`first-steps`.\n";
    let repo = shop_with(&[
        ("docs/conf.py", "project = 'shop'\n"),
        ("docs/index.rst", index),
        ("docs/start.rst", ".. _first-steps:\n\nStart\n=====\n"),
        ("book.adoc", "= Book\n\ninclude::part.adoc[]\n"),
        ("part.adoc", "[[one]]\n== One\n"),
        ("README.md", "[a](book.adoc#one)\n"),
    ]);
    let mut editor = Editor::start(&repo);
    assert!(
        ["docs/index.rst", "docs/start.rst", "part.adoc", "README.md"].iter().all(|path| editor.open(path).is_empty())
    );
    editor.type_in("docs/start.rst", ".. _first-step:\n\nStart\n=====\n");
    assert_eq!(editor.type_in("docs/index.rst", index).len(), 1);
    editor.type_in("part.adoc", "[[two]]\n== Two\n");
    assert_eq!(editor.type_in("README.md", "[a](book.adoc#one)\n"), ["broken-anchor 0:4-17"]);
}

#[test]
fn an_example_is_read_again_when_one_above_it_binds_its_names_anew() {
    let api = "class Till:\n    def open(self):\n        pass\n\nclass Safe:\n    def lock(self):\n        pass\n";
    let repo = Sandbox::with(&[("pyproject.toml", "[project]\nname = 'shop'\n"), ("shop/__init__.py", api)]);
    let doc =
        |kind: &str| format!("```python\nfrom shop import {kind}\nbox = {kind}()\n```\n\n```python\nbox.open()\n```\n");
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open_with("README.md", &doc("Till")), NONE);
    assert_eq!(editor.type_in("README.md", &doc("Safe")), ["missing-member 6:4-8"]);
    assert_eq!(editor.type_in("README.md", &doc("Till")), NONE);
}

#[test]
fn a_new_file_is_checked_and_an_ignored_one_or_a_record_is_not() {
    let broken = "# Top\n\n[a](#top) [b](nowhere.md)\n";
    let repo = shop_with(&[(".gitignore", "out/\n"), ("out/README.md", broken), ("CHANGELOG.md", broken)]);
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open_with("new folder/é #1.md", broken), ["broken-link 2:14-24"]);
    assert_eq!([editor.open("out/README.md"), editor.open("CHANGELOG.md")], [NONE, NONE]);
    assert_eq!(editor.messages(), NONE);
}

#[test]
#[cfg(unix)]
fn a_link_stands_for_its_file_and_a_nested_repository_for_itself() {
    let repo = shop();
    std::os::unix::fs::symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    repo.git(&["init", "--quiet", "inner"]);
    repo.write("inner/README.md", "[a](/src/pay.rs) [b](own.txt)\n");
    repo.write("inner/own.txt", "");
    repo.rename_function();
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open("CLAUDE.md"), [RENAMED]);
    assert_eq!(editor.open_with("inner/README.md", "[a](src/pay.rs) [b](own.txt)\n"), ["broken-link 0:4-14"]);
}

#[test]
fn a_card_is_linted_as_it_is_typed() {
    let text = card("money", "scope: {paths: src/**}", "Use `issue_refund()`.");
    let repo = shop_with(&[("cards/money.card.md", &text)]);
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open("cards/money.card.md"), NONE);
    for (old, new, rule) in [
        ("src/**", "lib/**", "card-dead-scope"),
        ("scope", "scoep", "card-invalid"),
        ("refund", "refunds", "missing-symbol"),
    ] {
        let shown = editor.type_in("cards/money.card.md", &text.replace(old, new));
        assert!(shown.len() == 1 && shown[0].starts_with(rule), "{shown:?}");
    }
}

#[test]
fn what_would_stop_the_commit_follows_its_line_until_that_is_edited() {
    let repo = shop_with(&[(
        "cards/money.card.md",
        &card("money", "scope: {paths: src/**}\nchecks: [forbid: f64]", "Cents."),
    )]);
    repo.write("src/tax.rs", "const RATE: f64 = 0.2;\n");
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open("src/tax.rs"), ["card-forbid 0:12-15"]);
    assert_eq!(editor.type_in("src/tax.rs", "\n\nconst RATE: f64 = 0.2;\n"), ["card-forbid 2:12-15"]);
    assert_eq!(editor.type_in("src/tax.rs", "\n\nconst RATE: u64 = 20;\n"), NONE);
}

#[test]
fn a_saved_fault_goes_when_it_is_mended_on_another_line() {
    let repo = shop();
    repo.write("README.md", "[a](#usage)\n");
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open("README.md"), ["broken-anchor 0:4-10"]);
    assert_eq!(editor.type_in("README.md", "[a](#usage)\n\n# Usage\n"), NONE);
}

#[test]
fn a_merge_in_progress_is_told_once_and_the_docs_are_still_checked() {
    let repo = shop();
    for (branch, fee) in [("other", "3"), ("main", "5")] {
        repo.git(&["checkout", "--quiet", "-B", branch, "main"]);
        repo.stage(&[("src/pay.rs", &crate::shop::PAY.replace("100", fee))]);
        repo.commit("Set the fee");
    }
    assert!(!repo.try_git(&["merge", "other"]).status.success());
    let mut editor = Editor::start(&repo);
    assert_eq!([editor.open("AGENTS.md"), editor.open("src/pay.rs")], [NONE, NONE]);
    assert_eq!(editor.type_in("AGENTS.md", "[a](b.md)\n"), ["broken-link 0:4-8"]);
    assert!(matches!(editor.messages()[..], [only] if only.contains("`src/pay.rs` has an unresolved conflict")));
}

#[test]
fn a_deleted_file_a_broken_config_and_a_folder_that_is_no_repository_each_give_a_message() {
    let repo = shop_with(&[("README.md", "[a](b.md)\n")]);
    let mut editor = Editor::start(&repo);
    editor.open("README.md");
    repo.git(&["rm", "--quiet", "README.md"]);
    editor.comes_to_show("README.md", &[]);
    repo.write(".skillweave/config.yaml", "threshhold: 1\n");
    editor.open("AGENTS.md");
    std::fs::remove_dir_all(repo.root.join(".git")).unwrap();
    editor.open_with("NOTES.md", "[a](b.md)\n");
    for cause in ["README.md was deleted", "threshhold", "not inside a git repository"] {
        assert!(editor.messages().iter().any(|message| message.contains(cause)), "{:?}", editor.messages());
    }
    repo.git(&["init", "--quiet"]);
    repo.write(".skillweave/config.yaml", "");
    editor.did("Save", "NOTES.md");
    editor.comes_to_show("NOTES.md", &["broken-link 0:4-8"]);
}

#[test]
fn a_word_that_a_card_forbids_and_an_ignore_comment_both_count_before_the_doc_is_saved() {
    let repo = shop_with(&[("cards/words.card.md", &card("words", "checks: [forbid: simply]", "Do not belittle."))]);
    repo.rename_function();
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open("AGENTS.md"), [RENAMED]);
    editor.type_in("AGENTS.md", &AGENTS.replace("# Agents", "It is simply so.\n\n<!-- skillweave: ignore -->"));
    editor.comes_to_show("AGENTS.md", &["card-forbid 0:6-12"]);
}

#[test]
fn a_source_file_that_was_never_saved_does_not_count() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    editor.open_with("src/tax.rs", "");
    assert_eq!(editor.open_with("AGENTS.md", "[a](src/tax.rs)\n"), ["broken-link 0:4-14"]);
    assert_eq!(editor.messages(), NONE);
}
