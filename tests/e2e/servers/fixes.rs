//! Quick fixes, which must be those of `--fix`.

use serde_json::{Value, json};

use super::editor::Editor;
use crate::cards::card;
use crate::sandbox::Sandbox;
use crate::shop::{AGENTS, PAY, shop, shop_with};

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

#[test]
fn an_unsaved_heading_has_its_fix_and_loses_it_once_the_edit_is_undone() {
    let (old, new) =
        ("# Set up\n\nRun it once a day.\n\n[a](#set-up)\n", "# Install\n\nRun it once a day.\n\n[a](#set-up)\n");
    let repo = shop_with(&[("README.md", old)]);
    let mut editor = Editor::start(&repo);
    editor.open("README.md");
    editor.type_in("README.md", new);
    assert_eq!(editor.ask("codeAction", "README.md", (4, 6))[0]["title"], "Write `#install`");
    repo.write("README.md", new);
    editor.did("Save", "README.md");
    editor.type_in("README.md", old);
    assert_eq!(editor.ask("codeAction", "README.md", (4, 6)), json!([]));
    assert_eq!(editor.last_diagnostics(), &json!([]));
}

#[test]
fn a_cards_scope_and_watch_are_fixed_with_its_digest() {
    let (path, keys) = ("cards/pay.card.md", "scope: {paths: [src/**]}\nchecks:\n- watch: src/pay.rs#issue_refund");
    let repo = Sandbox::with(&[(path, &card("pay", keys, "Refund once.")), ("src/pay.rs", PAY)]);
    repo.git(&["config", "user.name", "maintainers"]);
    repo.skillweave(&["cards", "review", path]).assert().success();
    repo.stage(&[]);
    repo.commit("Review");
    repo.git(&["mv", "src", "lib"]);
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open(path).len(), 2);
    let actions = editor.ask("codeAction", path, (2, 18));
    let fixed = rewritten(&repo, &editor, &actions[1]);
    repo.skillweave(&["verify", "--worktree", "--fix"]).output().unwrap();
    assert_eq!(fixed, [(path.to_owned(), repo.read(path))]);
    assert!(!fixed[0].1.contains("src/"));
}

#[test]
fn a_comment_is_fixed_where_unsaved_lines_have_moved_it() {
    let source = "/// See [`pay::issue_refund`].\npub mod pay;\n";
    let repo = shop_with(&[("Cargo.toml", "[package]\nname = 'shop'\n"), ("src/lib.rs", source)]);
    repo.rename_function();
    let (mut editor, typed) = (Editor::start(&repo), format!("\n{source}"));
    editor.open_with("src/lib.rs", &typed);
    let edits = &editor.ask("codeAction", "src/lib.rs", (1, 18))[0]["edit"]["changes"][editor.uri("src/lib.rs")];
    assert_eq!(edited(&typed, edits), typed.replace("issue", "send"));
}

#[test]
#[cfg(unix)]
fn two_buffers_on_one_file_each_keep_their_own_findings_and_fixes() {
    let repo = shop();
    std::os::unix::fs::symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    repo.rename_function();
    let mut editor = Editor::start(&repo);
    editor.open("AGENTS.md");
    editor.open_with("CLAUDE.md", &format!("[a](b.md)\n\n{AGENTS}"));
    for (path, line) in [("AGENTS.md", 2), ("CLAUDE.md", 4)] {
        let changes = editor.ask("codeAction", path, (line, 25))[0]["edit"]["changes"].take();
        assert_eq!(changes[editor.uri(path)][0]["range"]["start"]["line"], line);
    }
    editor.did("Close", "AGENTS.md");
    editor.comes_to_show("CLAUDE.md", &["broken-link 0:4-8", "missing-symbol 4:20-34"]);
}
