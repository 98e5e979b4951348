//! Each kind of repository.

use std::os::unix::fs::{PermissionsExt, symlink};

use predicates::str::contains;

use super::{COMMIT, judges_commits_by, judges_every_mode};
use crate::sandbox::{Sandbox, findings, json_of};
use crate::shop::{BROKEN, FILES, assert_caught_the_rename, assert_passed, printed, shop, shop_with};

fn initialised_with(option: &str) -> Sandbox {
    let repo = Sandbox::folder();
    repo.git(&["init", "--quiet", option]);
    repo.stage(FILES);
    repo.commit("Start");
    repo
}

fn with_submodule() -> Sandbox {
    let mut repo = shop();
    let url = repo.root.display().to_string();
    repo = repo.moved_to("outer", &["init", "--quiet", "../outer"]);
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", "--quiet", &url, "inner"]);
    repo.stage(FILES);
    repo.stage(&[("README.md", "See [the inner code](inner/src/pay.rs).\n")]);
    repo.commit("Start");
    repo
}

#[test]
fn the_first_commit() {
    let repo = Sandbox::empty();
    repo.install_hooks();
    repo.skillweave(&["verify", "--staged"]).assert().success().stdout(contains("nothing to check"));
    repo.write("README.md", "See [the code](src/gone.rs).\n");
    repo.skillweave(&["verify", "--worktree"]).assert().code(1);
    repo.stage(FILES);
    assert!(printed(&repo.try_git(COMMIT)).contains("README.md:1"));
    repo.stage(&[("README.md", "See [the code](src/pay.rs).\n")]);
    assert_passed(&repo.try_git(COMMIT));
}

#[test]
fn sha256() {
    judges_every_mode(&initialised_with("--object-format=sha256"));
}

#[test]
fn reftable() {
    let repo = initialised_with("--ref-format=reftable");
    judges_every_mode(&repo);
    std::fs::rename(repo.root.join("src/pay.rs"), repo.root.join("src/till.rs")).unwrap();
    assert_eq!(repo.json(&["verify", "--worktree"])["findings"][0]["suggestion"], "src/till.rs");
    repo.git(&["reset", "--quiet", "--hard", "HEAD^"]);
    judges_every_mode(&repo.moved_to("linked", &["worktree", "add", "--quiet", "../linked"]));
}

#[test]
fn objects_borrowed_from_another_repository() {
    judges_every_mode(&shop().moved_to("clone", &["clone", "--quiet", "--shared", ".", "../clone"]));
}

#[test]
fn a_git_directory_that_lies_elsewhere() {
    judges_every_mode(&initialised_with("--separate-git-dir=../store"));
}

#[test]
fn a_detached_head_and_packed_objects() {
    let repo = shop();
    repo.git(&["switch", "--quiet", "--detach"]);
    repo.git(&["gc", "--quiet"]);
    judges_every_mode(&repo);
}

#[test]
fn a_linked_worktree() {
    judges_every_mode(&shop().moved_to("linked", &["worktree", "add", "--quiet", "../linked"]));
}

#[test]
fn a_bare_repository_and_a_worktree_below_it() {
    let origin = shop();
    origin.git(&["switch", "--quiet", "--create", "topic"]);
    origin.rename_function();
    origin.stage(&[]);
    origin.commit("Work");
    let bare = origin.cloned(&["--bare"]);
    assert_eq!(findings(&bare.json(&["verify", "--base", "main", "--head", "topic"]), "error"), [BROKEN]);
    bare.skillweave(&["verify", "--staged"]).assert().code(2).stderr(contains("bare repository"));
    judges_every_mode(&bare.moved_to("clone/below", &["worktree", "add", "--quiet", "below", "main"]));
}

#[test]
fn inside_a_submodule() {
    let mut repo = with_submodule();
    repo.root.push("inner");
    judges_every_mode(&repo);
}

#[test]
fn beside_a_submodule_that_moves_or_was_never_initialised() {
    let repo = with_submodule();
    repo.git(&["-C", "inner", "commit", "--quiet", "--allow-empty", "--message", "Move on"]);
    repo.git(&["add", "inner"]);
    assert_eq!(repo.json(&["verify", "--staged"])["coverage"], 1.0);
    repo.commit("Follow");
    judges_every_mode(&repo.cloned(&[]));
}

#[test]
fn a_split_index_also_under_commit_all_and_commit_path_and_in_a_worktree() {
    let split = |repo: Sandbox| {
        repo.git(&["config", "core.splitIndex", "true"]);
        repo.git(&["update-index", "--split-index"]);
        repo
    };
    judges_every_mode(&split(shop()));
    judges_commits_by(&split(shop()), &["status"], &["commit", "-qam", "Work"]);
    judges_commits_by(&split(shop()), &["status"], &["commit", "-qm", "Work", "src/pay.rs"]);
    judges_every_mode(&split(shop().moved_to("linked", &["worktree", "add", "--quiet", "../linked"])));
}

#[test]
fn an_index_of_version_4_without_a_hash() {
    let repo = shop();
    repo.git(&["config", "index.skipHash", "true"]);
    repo.git(&["update-index", "--index-version", "4"]);
    judges_every_mode(&repo);
}

#[test]
fn a_sparse_checkout_still_sees_the_docs_and_files_outside_it() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let guide = ("docs/guide.md", "Call `issue_refund()`.\n");
        let repo = shop_with(&[guide, ("README.md", "See [the guide](docs/guide.md).\n")]);
        repo.git(&["sparse-checkout", "set", index, "src"]);
        assert!(!repo.root.join("docs").exists());
        judges_every_mode(&repo);
        let errors = findings(&repo.json(&["verify", "--all"]), "error");
        assert_eq!(errors, [BROKEN, "missing-symbol docs/guide.md:1 issue_refund()"]);
    }
}

#[test]
fn a_shallow_clone_works_and_says_what_it_lacks() {
    let origin = shop();
    origin.commit("More");
    let repo = origin.cloned(&["--depth=1"]);
    repo.skillweave(&["verify", "--base", "HEAD^"]).assert().code(2).stderr(contains("shallow"));
    judges_every_mode(&repo);
}

#[test]
fn a_partial_clone_fetches_what_it_needs_and_never_passes_without_it() {
    let partial = || {
        let origin = shop();
        origin.rename_function();
        origin.stage(&[]);
        origin.commit("Work");
        origin.cloned(&["--filter=blob:none", "--no-checkout"])
    };
    assert_caught_the_rename(&partial().skillweave(&["verify", "--base", "HEAD^"]).output().unwrap());
    partial().skillweave(&["verify", "--all", "--head", "HEAD^"]).assert().success().stdout(contains("2 claims hold"));

    let cut_off = partial();
    std::fs::remove_dir_all(cut_off.outside("repo")).unwrap();
    cut_off.skillweave(&["verify", "--base", "HEAD^"]).assert().code(1).stderr(contains("src/pay.rs"));

    judges_every_mode(&shop().cloned(&["--filter=blob:none"]));
}

#[test]
fn a_clone_without_trees() {
    let origin = shop();
    origin.rename_function();
    origin.stage(&[]);
    origin.commit("Work");
    let repo = origin.cloned(&["--filter=tree:0"]);
    let verify = |args: &[&str]| repo.skillweave(&["verify"]).args(args).output().unwrap();
    assert_caught_the_rename(&verify(&["--all"]));
    assert_caught_the_rename(&verify(&["--base", "HEAD^"]));
    assert_passed(&verify(&["--all", "--head", "HEAD^"]));
}

#[test]
fn a_sparse_partial_clone_fetches_its_evidence_and_accuses_no_one_without_it() {
    let more = [("web/package.json", r#"{"scripts": {"build": "x"}}"#), ("package.json", r#"{"scripts": {}}"#)];
    for (no_fetch, grounded) in [("0", 2), ("1", 0)] {
        let repo = shop_with(&more).cloned(&["--filter=blob:none", "--sparse"]);
        repo.stage(&[("CLAUDE.md", "Call `issue_refund()`, then run `npm run build`.\n")]);
        let mut verify = repo.skillweave(&["verify", "--staged", "--format", "json"]);
        let result = json_of(&verify.env("GIT_NO_LAZY_FETCH", no_fetch).output().unwrap());
        assert_eq!((&result["grounded"], &result["claims"]["grounded"]), (&true.into(), &grounded.into()), "{result}");
    }
}

#[test]
fn a_partial_clone_does_not_download_a_huge_tree_just_to_search_it() {
    let origin = shop();
    let files = (0..20_001).map(|number| format!("M 644 inline gen/{number}.rs\ndata <<END\n// {number}\nEND\n"));
    let header =
        "commit refs/heads/main\ncommitter tests <tests@example.invalid> 1767225600 +0000\ndata 0\nfrom HEAD^0\n";
    let stream = header.to_owned() + &files.collect::<String>();
    assert_cmd::Command::from_std(origin.command("git"))
        .args(["fast-import", "--quiet"])
        .write_stdin(stream)
        .assert()
        .success();
    let repo = origin.cloned(&["--filter=blob:none", "--no-checkout"]);
    repo.skillweave(&["verify", "--all", "--head", "HEAD"])
        .assert()
        .success()
        .stderr(contains("20003 source files could not be searched"));
}

#[test]
fn a_clone_that_was_never_checked_out() {
    let repo = shop().cloned(&["--no-checkout"]);
    repo.skillweave(&["verify", "--all"]).assert().success().stdout(contains("2 claims hold"));
}

#[test]
fn an_intent_to_add_is_not_yet_in_the_commit() {
    let repo = shop();
    repo.stage(&[("README.md", "See [the tax code](src/tax.rs).\n")]);
    repo.write("src/tax.rs", "pub fn levy() {}\n");
    repo.git(&["add", "--intent-to-add", "src/tax.rs"]);
    repo.skillweave(&["verify", "--staged"]).assert().code(1).stdout(contains("README.md:1"));
    repo.skillweave(&["verify", "--worktree"]).assert().success();
}

// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let repo = shop();
    for name in [&b"caf\xe9.md"[..], b"caf\xe8.md", b"cafz.md"] {
        std::fs::write(repo.root.join(std::ffi::OsStr::from_bytes(name)), "Call `issue_refund()`.\n").unwrap();
    }
    repo.stage(&[]);
    repo.commit("Add notes");
    judges_every_mode(&repo);
    assert_eq!(findings(&repo.json(&["verify", "--all"]), "error").len(), 4);
}

#[test]
fn links_and_mode_changes_are_ordinary_changes() {
    let repo = shop();
    symlink("AGENTS.md", repo.root.join("CLAUDE.md")).unwrap();
    symlink("nowhere", repo.root.join("dangling.md")).unwrap();
    std::fs::set_permissions(repo.root.join("src/pay.rs"), PermissionsExt::from_mode(0o755)).unwrap();
    repo.stage(&[]);
    judges_every_mode(&repo);
    assert_eq!(findings(&repo.json(&["verify", "--all", "CLAUDE.md"]), "error"), [BROKEN]);
}

#[test]
fn line_endings_that_git_converts() {
    let repo = shop_with(&[(".gitattributes", "* text eol=crlf\n")]).cloned(&[]);
    assert!(repo.read("AGENTS.md").contains("\r\n"));
    judges_every_mode(&repo);
}

#[test]
fn objects_are_found_in_the_alternate_folders_that_the_environment_names() {
    let repo = shop();
    repo.git(&["gc", "--quiet"]);
    repo.rename_function();
    repo.stage(&[]);
    std::fs::create_dir(repo.outside("the:store")).unwrap();
    std::fs::rename(repo.root.join(".git/objects/pack"), repo.outside("the:store/pack")).unwrap();
    repo.skillweave(&["verify", "--staged"]).assert().code(2);

    let temporary = repo.outside("temporary");
    std::fs::create_dir(&temporary).unwrap();
    for listed in [format!("{:?}", repo.outside("the:store")), r#"../home:"../the:store""#.to_owned()] {
        let mut verify = repo.skillweave(&["verify", "--staged"]);
        verify.env("GIT_ALTERNATE_OBJECT_DIRECTORIES", listed).env("TMPDIR", &temporary);
        assert_caught_the_rename(&verify.current_dir(repo.root.join("src")).output().unwrap());
    }
    assert_eq!(temporary.read_dir().unwrap().count(), 0);
}

#[test]
fn a_server_judges_a_push_whose_objects_are_still_in_quarantine() {
    let repo = shop();
    repo.git(&["clone", "--quiet", "--bare", ".", "../server.git"]);
    let hook = repo.outside("server.git/hooks/pre-receive");
    repo.write(
        hook.to_str().unwrap(),
        "#!/bin/sh\nread old new name\nexec skillweave verify --base $old --head $new\n",
    );
    std::fs::set_permissions(hook, std::fs::Permissions::from_mode(0o755)).unwrap();
    let push = || {
        repo.stage(&[]);
        repo.commit("Work");
        repo.try_git(&["push", "../server.git", "main"])
    };
    repo.edit_harmlessly();
    assert_passed(&push());
    repo.rename_function();
    assert_caught_the_rename(&push());
}
