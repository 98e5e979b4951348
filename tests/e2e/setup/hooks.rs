//! Git's hooks, through real commits.

use std::collections::BTreeMap;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use super::*;

const INSTALL: &[&str] = &["hooks", "install"];
const UNINSTALL: &[&str] = &["hooks", "uninstall"];

fn guarded() -> Sandbox {
    let sandbox = documented();
    run(&sandbox, INSTALL, 0);
    sandbox
}

#[track_caller]
fn commit(sandbox: &Sandbox, message: &str, passes: bool) -> String {
    let output = sandbox.try_git(&["commit", "--quiet", "--allow-empty", "--message", message]);
    assert_eq!(output.status.success(), passes, "{}", said(&output));
    said(&output)
}

#[track_caller]
fn assert_guarded(sandbox: &Sandbox) {
    break_the_doc(sandbox);
    assert_says(&commit(sandbox, "Tidy", false), &["AGENTS.md:3", "src/billing.rs"]);
}

/// A file's mode, its target if it is a link, and its contents.
type FileState = (u32, Option<PathBuf>, Option<Vec<u8>>);

/// Everything in the git folder that installing may touch.
fn hook_files(sandbox: &Sandbox) -> BTreeMap<PathBuf, FileState> {
    let git = sandbox.root.join(".git");
    let entries = walkdir::WalkDir::new(&git).into_iter().map(|entry| entry.unwrap().path().to_owned());
    entries
        .filter(|path| {
            path.strip_prefix(&git).unwrap().to_string_lossy().starts_with("hooks") || *path == git.join("config")
        })
        .map(|path| {
            let mode = path.symlink_metadata().unwrap().permissions().mode();
            (path.clone(), (mode, path.read_link().ok(), std::fs::read(path).ok()))
        })
        .collect()
}

#[test]
fn an_ordinary_commit_passes_with_one_line() {
    let sandbox = guarded();
    sandbox.stage(&[("notes.txt", "a\n")]);
    let said = commit(&sandbox, "Add notes", true);
    assert!(said.starts_with("skillweave: passed") && said.lines().count() == 1, "{said}");
    assert_guarded(&sandbox);
}

#[test]
fn a_message_that_cites_what_never_was_is_refused() {
    let sandbox = guarded();
    sandbox.stage(&[("src/lib.rs", "pub mod pay;\n")]);
    assert_says(&commit(&sandbox, "Add `src/refunds.rs`", false), &["src/refunds.rs"]);
    commit(&sandbox, "Update `src/lib.rs`", true);
}

#[test]
fn a_clean_merge_that_breaks_a_doc_is_refused() {
    let sandbox = Sandbox::with(&[("src/pay.rs", CODE), ("src/lib.rs", "")]);
    sandbox.git(&["switch", "--quiet", "--create", "rename"]);
    break_the_doc(&sandbox);
    sandbox.commit("Rename");
    sandbox.git(&["switch", "--quiet", "main"]);
    sandbox.stage(&[("AGENTS.md", DOC)]);
    sandbox.commit("Document");
    run(&sandbox, INSTALL, 0);
    let merge = sandbox.try_git(&["merge", "--no-edit", "rename"]);
    assert!(!merge.status.success());
    assert_says(&said(&merge), &["AGENTS.md:3"]);
}

#[test]
fn an_earlier_hook_runs_first_and_is_put_back_byte_for_byte() {
    let sandbox = documented();
    write_script(&sandbox.root.join(".git/hooks/commit-msg"), "#!/bin/sh\n! grep WIP \"$1\" # \u{e9}\r");
    let before = hook_files(&sandbox);
    assert_says(&run(&sandbox, INSTALL, 0), &["first runs your hook"]);
    let installed = hook_files(&sandbox);
    assert_says(&run(&sandbox, INSTALL, 0), &["already installed"]);
    assert_eq!(hook_files(&sandbox), installed);
    commit(&sandbox, "WIP", false);
    commit(&sandbox, "Done", true);
    assert_says(&run(&sandbox, UNINSTALL, 0), &["Put back your own .git/hooks/commit-msg"]);
    assert_eq!(hook_files(&sandbox), before);
    assert_says(&run(&sandbox, UNINSTALL, 0), &["No hook"]);
}

#[test]
fn an_earlier_hook_keeps_its_name_its_neighbours_and_its_link() {
    let sandbox = documented();
    write_script(&sandbox.root.join("dispatch"), "#!/bin/sh\nexec \"$0.d/one\" \"$(basename \"$0\")\"\n");
    write_script(&sandbox.root.join(".git/hooks/pre-commit.d/one"), "#!/bin/sh\necho \"ran as $1\"\n");
    symlink("../../dispatch", sandbox.root.join(".git/hooks/pre-commit")).unwrap();
    let before = hook_files(&sandbox);
    run(&sandbox, INSTALL, 0);
    assert_says(&commit(&sandbox, "Empty", true), &["ran as pre-commit\n"]);
    run(&sandbox, UNINSTALL, 0);
    assert_eq!(hook_files(&sandbox), before);
}

#[test]
fn a_hook_that_was_switched_off_stays_off() {
    let sandbox = documented();
    sandbox.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n");
    run(&sandbox, INSTALL, 0);
    commit(&sandbox, "Empty", true);
}

#[test]
fn edits_to_the_installed_hook_are_never_lost() {
    let sandbox = guarded();
    let edited = sandbox.read(".git/hooks/pre-commit").replace("hook=${0##*/}", "make lint\nhook=${0##*/}");
    sandbox.write(".git/hooks/pre-commit", &edited);
    for command in [INSTALL, UNINSTALL] {
        assert_says(&run(&sandbox, command, 0), &["Left .git/hooks/pre-commit as it is"]);
    }
    assert_eq!(sandbox.read(".git/hooks/pre-commit"), edited);
}

#[test]
fn nothing_changes_when_one_hook_cannot_be_read_or_kept() {
    let unreadable = documented();
    symlink("nowhere", unreadable.root.join(".git/hooks/commit-msg")).unwrap();
    let replaced = documented();
    write_script(&replaced.root.join(".git/hooks/commit-msg"), "#!/bin/sh\necho one\n");
    run(&replaced, INSTALL, 0);
    replaced.write(".git/hooks/commit-msg", "#!/bin/sh\necho two\n");
    for sandbox in [unreadable, replaced] {
        let before = hook_files(&sandbox);
        assert_says(&run(&sandbox, INSTALL, 2), &["no hook was changed", "hooks/commit-msg"]);
        assert_eq!(hook_files(&sandbox), before);
    }
}

#[test]
fn the_repositorys_own_hooks_path_is_honoured_from_a_subfolder() {
    for is_outside in [false, true] {
        let sandbox = documented();
        let folder = if is_outside { sandbox.outside("my hooks") } else { PathBuf::from("tools/hooks/") };
        sandbox.git(&["config", "core.hooksPath", folder.to_str().unwrap()]);
        sandbox.skillweave(INSTALL).current_dir(sandbox.root.join("src")).assert().success();
        assert!(sandbox.root.join(folder).join("pre-commit").exists());
        assert_guarded(&sandbox);
    }
}

#[test]
fn an_earlier_hook_runs_where_the_hooks_folder_is_a_link() {
    let sandbox = documented();
    write_script(&sandbox.root.join("tools/git/pre-commit"), "#!/bin/sh\necho earlier\n");
    std::fs::remove_dir_all(sandbox.root.join(".git/hooks")).unwrap();
    symlink("../tools/git", sandbox.root.join(".git/hooks")).unwrap();
    run(&sandbox, INSTALL, 0);
    assert_says(&commit(&sandbox, "Empty", true), &["earlier\nskillweave: passed"]);
}

#[test]
fn installing_in_a_linked_worktree_guards_every_worktree() {
    let mut sandbox = documented();
    let (main, linked) = (sandbox.root.clone(), sandbox.outside("linked"));
    sandbox.git(&["worktree", "add", "--quiet", linked.to_str().unwrap()]);
    sandbox.root = linked;
    run(&sandbox, INSTALL, 0);
    assert_guarded(&sandbox);
    sandbox.root = main;
    assert_guarded(&sandbox);
}

#[test]
fn a_global_hooks_folder_gets_lines_that_guard_only_who_asks() {
    let sandbox = documented();
    let shared = sandbox.outside("shared");
    sandbox.git(&["config", "--global", "core.hooksPath", shared.to_str().unwrap()]);
    let said = run(&sandbox, INSTALL, 0);
    assert_says(&said, &["Nothing was installed", "git config skillweave.guard true"]);
    assert!(!shared.exists());
    let line = said.lines().find(|line| line.starts_with("    ")).unwrap();
    write_script(&shared.join("pre-commit"), &format!("#!/bin/sh\n{line}\n"));
    assert_eq!(commit(&sandbox, "Empty", true), "");
    sandbox.git(&["config", "skillweave.guard", "true"]);
    assert_guarded(&sandbox);
}

#[test]
fn a_manager_gets_lines_and_its_hooks_are_left_alone() {
    let generated = [
        (". \"$(dirname \"$0\")/husky.sh\"", ".husky/pre-commit"),
        ("call_lefthook run \"pre-commit\" \"$@\"", "lefthook.yml"),
        ("# File generated by pre-commit", ".pre-commit-config.yaml"),
    ];
    for (script, config) in generated {
        let sandbox = documented();
        write_script(&sandbox.root.join(".git/hooks/pre-commit"), script);
        let before = hook_files(&sandbox);
        assert_says(&run(&sandbox, INSTALL, 0), &["Nothing was installed", config, "skillweave hooks run commit-msg"]);
        assert_eq!(hook_files(&sandbox), before);
    }
}

#[test]
fn prek_gets_toml_for_its_own_config_and_is_then_seen_to_call_skillweave() {
    let sandbox = documented();
    for hook in ["pre-commit", "pre-merge-commit", "commit-msg"] {
        write_script(&sandbox.root.join(".git/hooks").join(hook), "# File generated by prek");
    }
    sandbox.write("prek.toml", "");
    let said = run(&sandbox, INSTALL, 0);
    assert_says(&said, &["Add to prek.toml", "[[repos.hooks]]", "`prek install"]);
    let lines: Vec<_> = said.lines().filter(|line| line.starts_with("    ")).collect();
    sandbox.write("prek.toml", lines.join("\n"));
    assert_says(&run(&sandbox, INSTALL, 0), &["prek, which already runs skillweave"]);
}

#[test]
fn a_manager_that_is_not_installed_yet_is_named_and_the_clone_is_guarded_meanwhile() {
    let sandbox = documented();
    sandbox.write(".lefthook.yaml", "");
    assert_says(&run(&sandbox, INSTALL, 0), &["Installed", "Add to .lefthook.yaml"]);
    assert_guarded(&sandbox);
}

#[test]
fn installing_fails_where_no_hook_could_run() {
    let sandbox = documented();
    sandbox.git(&["config", "core.hooksPath", "/dev/null"]);
    assert_says(&run(&sandbox, INSTALL, 2), &["core.hooksPath"]);
    assert_says(&run(&Sandbox::folder(), INSTALL, 2), &["not inside a git repository"]);
}

#[test]
fn off_the_path_the_hook_uses_the_binary_that_installed_it_or_says_that_it_is_gone() {
    let sandbox = guarded();
    let commit = || {
        let mut git = sandbox.command("git");
        git.env("PATH", path_without_skillweave()).args(["commit", "--allow-empty", "-m", "Empty"]).output().unwrap()
    };
    assert_says(&said(&commit()), &["skillweave: passed"]);
    sandbox.git(&["config", "skillweave.binary", "gone/skillweave"]);
    let refused = commit();
    assert!(!refused.status.success());
    assert_says(&said(&refused), &["cannot find `skillweave`", "--no-verify"]);
}

#[test]
fn under_pre_commit_a_run_outside_a_commit_still_checks_something() {
    let sandbox = documented();
    break_the_doc(&sandbox);
    sandbox.commit("Rename");
    let under_pre_commit = |variables: &[(&str, &str)]| {
        sandbox.skillweave(&["hooks", "run", "pre-commit"]).env("PRE_COMMIT", "1").envs(variables.to_vec()).assert()
    };
    under_pre_commit(&[]).code(1);
    under_pre_commit(&[("PRE_COMMIT_FROM_REF", "HEAD^"), ("PRE_COMMIT_TO_REF", "HEAD")]).code(1);
    sandbox.commit("Empty");
    under_pre_commit(&[("PRE_COMMIT_FROM_REF", "HEAD^"), ("PRE_COMMIT_TO_REF", "HEAD")]).code(0);
    under_pre_commit(&[("GIT_INDEX_FILE", ".git/index")]).code(0);
}
