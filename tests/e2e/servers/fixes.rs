//! Quick fixes, which must be those of `--fix`.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::sandbox::Sandbox;
use crate::shop::{shop, shop_with};

/// A text with edits made as an editor makes them, by lines and UTF-16 units.
fn edited(text: &str, edits: &Value) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(|line| line.encode_utf16().count()).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

/// Each file that an action rewrites, with its new text.
fn rewritten(repo: &Sandbox, editor: &Editor, action: &Value) -> Vec<(String, String)> {
    let changes = action["edit"]["changes"].as_object().unwrap().iter();
    let mut files: Vec<_> = changes
        .map(|(uri, edits)| (editor.path(uri).to_owned(), edited(&repo.read(editor.path(uri)), edits)))
        .collect();
    files.sort();
    files
}

#[test]
fn a_fix_makes_the_edits_of_the_command_in_every_file_that_it_leads_to() {
    let agents = "# Agents\r\n\r\n## 🎉 Calling `issue_refund()`\r\n\r\n🎉 Use `issue_refund()`.\r\n";
    let repo = shop_with(&[("AGENTS.md", agents), ("README.md", "🎉 [How](AGENTS.md#-calling-issue_refund)\n")]);
    repo.rename_function();
    let mut editor = Editor::start(&repo);
    editor.open("AGENTS.md");
    let actions = editor.ask("codeAction", "AGENTS.md", (4, 10));
    assert_eq!(
        [&actions[0]["title"], &actions[1]["title"]],
        ["Write `send_refund()`", "Fix 2 references in this file"]
    );
    let one = [("AGENTS.md".to_owned(), agents.replace("Use `issue", "Use `send"))];
    assert_eq!(rewritten(&repo, &editor, &actions[0]), one);
    let all = rewritten(&repo, &editor, &actions[1]);
    repo.skillweave(&["verify", "--worktree", "--fix"]).assert().code(1);
    assert_eq!(all, ["AGENTS.md", "README.md"].map(|path| (path.to_owned(), repo.read(path))));
    assert!(repo.read("README.md").contains("#-calling-send_refund"));
}

#[test]
fn a_fix_is_made_to_the_unsaved_text_and_writes_nothing() {
    let repo = shop_with(&[("AGENTS.md", "See [pay.rs](src/pay.rs).\n")]);
    repo.git(&["mv", "src/pay.rs", "src/money.rs"]);
    let (mut editor, typed) = (Editor::start(&repo), "# New\n\nSee [pay.rs](src/pay.rs).\n");
    editor.open("AGENTS.md");
    editor.type_in("AGENTS.md", typed);
    let edits = &editor.ask("codeAction", "AGENTS.md", (2, 15))[0]["edit"]["changes"][editor.uri("AGENTS.md")];
    assert_eq!(edited(typed, edits), "# New\n\nSee [money.rs](src/money.rs).\n");
    assert_eq!(repo.read("AGENTS.md"), "See [pay.rs](src/pay.rs).\n");
}

#[test]
fn a_guess_is_no_fix_and_fix_all_comes_when_it_is_asked_for() {
    let repo = shop();
    repo.rename_function();
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open_with("AGENTS.md", "[a](src/paye.rs)\n\nRefunds go through `issue_refund()`.\n").len(), 2);
    assert_eq!(editor.ask("codeAction", "AGENTS.md", (0, 6)), json!([]));
    let start = json!({"line": 0, "character": 0});
    let params = json!({"textDocument": {"uri": editor.uri("AGENTS.md")}, "range": {"start": start, "end": start},
                        "context": {"diagnostics": [], "only": ["source.fixAll"]}});
    let actions = editor.request("textDocument/codeAction", params)["result"].take();
    assert_eq!((actions.as_array().unwrap().len(), &actions[0]["kind"]), (1, &json!("source.fixAll")));
}
