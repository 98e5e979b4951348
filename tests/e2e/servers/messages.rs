//! The commit message, while git waits for the editor.

use std::process::{Child, Stdio};

use super::editor::Editor;
use crate::sandbox::Sandbox;
use crate::shop::shop;

const NONE: [&str; 0] = [];

/// Starts a commit whose editor stays open until its input ends, and gives the path of its message.
fn begin_commit(repo: &Sandbox, args: &[&str]) -> (Child, String) {
    let mut command = repo.command("git");
    command.args(args).env("GIT_EDITOR", r#"f() { echo "$1"; cat; false; }; f"#);
    let mut git = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut path = String::new();
    std::io::BufRead::read_line(&mut std::io::BufReader::new(git.stdout.as_mut().unwrap()), &mut path).unwrap();
    (git, path.trim_end().to_owned())
}

#[test]
fn a_message_is_held_against_what_the_commit_will_record() {
    let repo = shop();
    repo.stage(&[("src/staged.rs", "pub fn staged_one() {}\n")]);
    repo.write("src/lib.rs", "pub mod pay;\npub fn in_lib() {}\n");
    repo.write("src/pay.rs", repo.read("src/pay.rs") + "pub fn in_pay() {}\n");
    let message = "Add `staged_one()`\n\nAdd `in_lib()`.\n\nAdd `in_pay()`.\n";
    let [staged, in_lib, in_pay] = ["not-added 0:5-17", "not-added 2:5-13", "not-added 4:5-13"];
    for (args, expected) in [
        (&["commit", "--verbose"][..], &[in_lib, in_pay][..]),
        (&["commit", "--all"], &[]),
        (&["commit", "src/lib.rs"], &[staged, in_pay]),
    ] {
        let ((mut git, path), mut editor) = (begin_commit(&repo, args), Editor::start(&repo));
        assert_eq!(editor.open(&path), NONE);
        assert_eq!(editor.type_in(&path, &format!("{message}{}", repo.read(&path))), expected, "{args:?}");
        git.wait().unwrap();
    }
    assert!(!repo.root.join(".skillweave").exists());
}

#[test]
fn a_linked_worktree_and_a_submodule_have_messages_of_their_own() {
    let (repo, library) = (shop(), shop());
    repo.git(&["worktree", "add", "--quiet", "linked"]);
    repo.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "--quiet",
        "add",
        library.root.to_str().unwrap(),
        "sub",
    ]);
    for folder in ["linked", "sub"] {
        repo.write(&format!("{folder}/src/lib.rs"), "pub fn new_one() {}\n");
        let ((mut git, path), mut editor) =
            (begin_commit(&repo, &["-C", folder, "commit", "--all"]), Editor::start(&repo));
        assert_eq!(editor.open_with(&path, "Add `new_one()`\n\nAdd `new_two()`.\n"), ["not-added 2:5-14"], "{folder}");
        git.wait().unwrap();
    }
}

#[test]
fn an_amended_commit_may_be_described_whole_under_a_new_title() {
    let repo = shop();
    repo.stage(&[("src/tax.rs", "pub fn tax_rate() {}\n")]);
    repo.commit("Add taxes");
    repo.stage(&[("notes.txt", "Note.")]);
    for (args, expected) in [(&["commit", "--amend"][..], &[][..]), (&["commit"], &["not-added 0:5-15"])] {
        let ((mut git, path), mut editor) = (begin_commit(&repo, args), Editor::start(&repo));
        editor.open(&path);
        assert_eq!(editor.type_in(&path, "Add `tax_rate()`\n"), expected);
        git.wait().unwrap();
    }
}

#[test]
fn staging_a_file_refreshes_the_message() {
    let (repo, path) = (shop(), ".git/COMMIT_EDITMSG");
    repo.stage(&[("notes.txt", "Note.")]);
    let mut editor = Editor::start(&repo);
    assert_eq!(editor.open_with(path, "Add `tax_rate()`\n").len(), 1);
    repo.stage(&[("src/tax.rs", "pub fn tax_rate() {}\n")]);
    editor.comes_to_show(path, &[]);
}
