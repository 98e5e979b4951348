//! Go to definition, hover and find references.

use serde_json::Value;

use super::editor::{Editor, range};
use crate::shop::{PAY, shop, shop_with};

#[test]
fn a_reference_leads_to_its_name_in_the_source_even_where_unsaved_lines_have_moved_it() {
    let repo = shop_with(&[("src/pay.rs", &format!("// Pay.\r\n/* 🎉 */ {PAY}"))]);
    let mut editor = Editor::start(&repo);
    editor.open("AGENTS.md");
    let found = editor.ask("definition", "AGENTS.md", (2, 25));
    assert_eq!(editor.place(&found), "src/pay.rs 1:16-28");
    editor.open_with("src/pay.rs", &format!("\n\n{}", repo.read("src/pay.rs")));
    let found = editor.ask("definition", "AGENTS.md", (2, 25));
    assert_eq!(editor.place(&found), "src/pay.rs 3:16-28");
    assert_eq!(editor.ask("definition", "AGENTS.md", (2, 3)), Value::Null);
}

#[test]
fn a_link_and_its_label_lead_to_the_file_or_the_heading() {
    let readme = "[Guide](GUIDE.md#usage), `src/pay.rs` and [all](src).\n";
    let repo = shop_with(&[("README.md", readme), ("GUIDE.md", "# Guide\n\n## Usage\n")]);
    let mut editor = Editor::start(&repo);
    editor.open("README.md");
    for (character, place) in [(2, "GUIDE.md 2:0-0"), (12, "GUIDE.md 2:0-0"), (28, "src/pay.rs 0:0-0")] {
        let found = editor.ask("definition", "README.md", (0, character));
        assert_eq!(editor.place(&found), place);
    }
    assert_eq!(editor.ask("definition", "README.md", (0, 49)), Value::Null, "an editor cannot open a folder");
}

#[test]
fn a_hover_shows_the_signature_and_where_it_is() {
    let repo = shop();
    let mut editor = Editor::start(&repo);
    editor.open("AGENTS.md");
    let hover = editor.ask("hover", "AGENTS.md", (2, 25));
    assert_eq!(hover["contents"]["value"], "```rust\npub fn issue_refund(cents: u64) -> u64\n```\n\n`src/pay.rs:1`");
    assert_eq!(range(&hover["range"]), "2:20-34");
}

#[test]
fn source_cannot_break_out_of_a_hover() {
    let repo = shop_with(&[("src/pay.rs", "pub fn issue_refund(\n/*\n```\n*/\n) {}\n")]);
    let mut editor = Editor::start(&repo);
    editor.open("AGENTS.md");
    assert!(editor.ask("hover", "AGENTS.md", (2, 25))["contents"]["value"].as_str().unwrap().starts_with("````rust\n"));
}

#[test]
fn a_declaration_and_a_heading_list_the_docs_that_cite_them_saved_or_not() {
    let repo = shop_with(&[("README.md", "[a](AGENTS.md#agents)\n")]);
    let mut editor = Editor::start(&repo);
    editor.open_with("README.md", "[a](AGENTS.md#agents)\n\n🎉 `issue_refund`\n");
    editor.open_with("src/pay.rs", &format!("\n{PAY}"));
    editor.open("AGENTS.md");
    let mut citing = |path, position| {
        let found = editor.ask("references", path, position);
        found.as_array().unwrap().iter().map(|location| editor.place(location)).collect::<Vec<_>>()
    };
    assert_eq!(citing("src/pay.rs", (1, 10)), ["AGENTS.md 2:20-34", "README.md 2:4-16"]);
    assert_eq!(citing("src/pay.rs", (2, 9)), [""; 0]);
    assert_eq!(citing("AGENTS.md", (0, 4)), ["README.md 0:4-20"]);
}

#[test]
#[cfg(unix)]
fn a_repository_that_is_opened_through_a_link_is_answered_for_through_it() {
    let repo = shop();
    std::os::unix::fs::symlink(&repo.root, repo.outside("link")).unwrap();
    let (mut editor, path) = (Editor::start(&repo), repo.outside("link/AGENTS.md"));
    editor.open(path.to_str().unwrap());
    let found = editor.ask("definition", path.to_str().unwrap(), (2, 25));
    assert_eq!(found["uri"], editor.uri(repo.outside("link/src/pay.rs").to_str().unwrap()));
}
