//! `--fix`.

use predicates::str::contains;

use crate::sandbox::Sandbox;
use crate::shop::{AGENTS, assert_passed, printed, shop, shop_with};

const FIX: &[&str] = &["verify", "--staged", "--fix"];

fn renamed(repo: Sandbox) -> Sandbox {
    repo.rename_function();
    repo.git(&["mv", "src/pay.rs", "src/billing.rs"]);
    repo.stage(&[]);
    repo
}

#[test]
fn it_applies_renames_on_disk_and_says_what_to_stage() {
    let repo = renamed(shop());
    let mut from_src = repo.skillweave(FIX);
    from_src.current_dir(repo.root.join("src")).assert().code(1).stdout(contains("git add -- ../AGENTS.md"));
    let mended = AGENTS.replace("issue_", "send_").replace("pay.rs", "billing.rs");
    assert_eq!(repo.read("AGENTS.md"), mended);
    assert_eq!(repo.git(&["diff", "--name-only"]), "AGENTS.md");

    repo.skillweave(FIX).assert().code(1).stdout(contains("already fixed on disk"));
    assert_eq!(repo.read("AGENTS.md"), mended);
    repo.stage(&[]);
    repo.skillweave(FIX).assert().success();
}

#[test]
fn every_other_byte_is_kept_however_the_file_was_saved() {
    type Save = fn(&str) -> Vec<u8>;
    let with_bom: Save = |text| format!("\u{feff}{text}").into_bytes();
    let in_latin1: Save = |text| text.chars().map(|c| c as u8).collect();
    let text = |name: &str, path: &str| format!("Café: `{name}()`,\tvoilà `{path}` and `{name}()`  \r\n\r\nEnd");
    for save in [with_bom, in_latin1] {
        let repo = shop();
        repo.write("AGENTS.md", save(&text("issue_refund", "src/pay.rs")));
        repo.stage(&[]);
        repo.commit("Reword");
        let repo = renamed(repo);
        repo.skillweave(FIX).assert().code(1);
        assert_eq!(std::fs::read(repo.root.join("AGENTS.md")).unwrap(), save(&text("send_refund", "src/billing.rs")));
    }
}

#[test]
fn line_endings_that_git_converts_are_no_unstaged_edit() {
    let repo = shop();
    repo.git(&["config", "core.autocrlf", "true"]);
    repo.write("AGENTS.md", AGENTS.replace('\n', "\r\n"));
    let repo = renamed(repo);
    repo.skillweave(FIX).assert().code(1);
    assert!(repo.read("AGENTS.md").contains("`send_refund()`.\r\n"));
}

#[test]
fn unstaged_edits_are_never_overwritten() {
    let repo = renamed(shop());
    let edited = format!("{AGENTS}\nA thought in progress.\n");
    repo.write("AGENTS.md", &edited);
    repo.skillweave(FIX).assert().code(1).stderr(contains("left AGENTS.md alone"));
    assert_eq!(repo.read("AGENTS.md"), edited);
}

#[test]
fn another_commit_s_renames_are_not_applied_to_this_checkout() {
    let repo = renamed(shop());
    let work = repo.commit("Work");
    repo.git(&["switch", "--quiet", "--detach", "HEAD^"]);
    let verify = ["verify", "--base", "HEAD", "--head", &work];
    repo.skillweave(&verify).assert().stdout(contains("to fix them, once checked out:"));
    let mut fix = repo.skillweave(&[&verify[..], &["--fix"]].concat());
    fix.assert().code(1).stderr(contains("not checked out"));
    assert_eq!(repo.read("AGENTS.md"), AGENTS);
}

#[test]
fn each_way_of_writing_a_reference_is_kept() {
    let doc = |file: &str, name: &str| {
        format!(
            "[`src/{file}`](../src/{file}#L2), `./src/{file}:2`, src/{file} and <a href=\"../src/{file}\">it</a>.\n\n\
             | `pay::{name}` | `{name}(5)` |\n|--|--|\n\n[label]: ../src/{file}\n\n\
             > ```rust\n> let fee = {name}(1);\n> ```\n\n```\nsrc/\n└── {file}\n```\n"
        )
    };
    let repo = renamed(shop_with(&[("docs/guide.md", &doc("pay.rs", "issue_refund"))]));
    repo.skillweave(FIX).assert().code(1);
    assert_eq!(repo.read("docs/guide.md"), doc("billing.rs", "send_refund"));
}

#[test]
fn a_fix_in_one_doc_does_not_make_a_link_in_another_fixable() {
    const GUIDE: &str = "See [the code](src/pay.rs).\n";
    let repo = shop();
    repo.rename_function();
    for _ in 0..2 {
        repo.stage(&[("docs/guide.md", GUIDE)]);
        repo.skillweave(FIX).assert().code(1).stdout(contains("did you mean `../src/pay.rs`?"));
        assert_eq!(repo.read("docs/guide.md"), GUIDE);
    }
}

#[test]
fn a_deletion_is_not_guessed_at() {
    let repo = shop();
    repo.git(&["rm", "--quiet", "src/pay.rs"]);
    repo.stage(&[("src/pays.rs", "pub struct Unrelated;\n")]);
    repo.skillweave(FIX).assert().code(1).stdout(contains("nothing is certain enough"));
    assert_eq!(repo.read("AGENTS.md"), AGENTS);
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let repo = renamed(shop());
    let path = repo.root.join("AGENTS.md");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o664)).unwrap();
    repo.skillweave(FIX).assert().stdout(contains("fixed 2 references"));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o664);
}

#[test]
fn a_card_stays_reviewed_when_the_rename_is_its_only_edit() {
    const CARD: &str = "cards/refunds.card.md";
    for (also_edited, code) in [("", 0), ("Skip the fee.\n", 1)] {
        let repo = shop_with(&[(CARD, "---\nid: refunds\n---\nAlways call `issue_refund()`.\n")]);
        repo.git(&["config", "user.name", "tests"]);
        repo.skillweave(&["cards", "review", "refunds"]).assert().success();
        repo.stage(&[]);
        repo.commit("Review");
        repo.write(CARD, repo.read(CARD) + also_edited);
        let repo = renamed(repo);
        repo.skillweave(FIX).assert().code(1);
        assert!(repo.read(CARD).contains("`send_refund()`"));
        repo.stage(&[]);
        repo.skillweave(&["verify", "--staged"]).assert().code(code);
    }
}

#[test]
fn a_diff_shows_the_edits_and_makes_none() {
    let long = format!("`issue_refund()`\r\n{}`src/pay.rs`", "\r\nText.\r\n".repeat(6));
    let repo = renamed(shop_with(&[("docs/a guide.md", &long)]));
    let shown = repo.skillweave(&["verify", "--staged", "--fix", "--diff"]).assert().code(1);
    let shown = shown.stderr("skillweave: would fix 4 references in 2 files; no finding left\n");
    assert_eq!(repo.git(&["diff", "--name-only"]), "");

    repo.write("../fix.diff", &shown.get_output().stdout);
    repo.git(&["apply", "../fix.diff"]);
    repo.skillweave(FIX).assert().stdout(contains("already fixed on disk: 4 references"));
}

#[test]
fn a_label_that_follows_its_link_counts_as_fixed() {
    let repo = Sandbox::with(&[("README.md", "See [`src/pay.rs`](src/pay.rs).\n"), ("src/pay.rs", "fn pay() {}\n")]);
    repo.git(&["mv", "src/pay.rs", "src/billing.rs"]);
    repo.skillweave(&FIX[..2]).assert().stdout(contains("failed: 2 errors"));
    repo.skillweave(FIX).assert().stdout(contains("fixed 2 references"));
}

#[test]
fn one_rule_can_be_fixed_by_itself() {
    let repo = renamed(shop());
    repo.skillweave(FIX).args(["--rule", "missing-path"]).assert().code(1).stdout(contains("1 error left"));
    assert_eq!(repo.read("AGENTS.md"), AGENTS.replace("pay.rs", "billing.rs"));
}

#[test]
fn a_program_gets_the_verdict_that_the_exit_code_is_for() {
    let repo = renamed(shop());
    assert_eq!(repo.json(FIX)["findings"].as_array().unwrap().len(), 2);
    assert!(repo.read("AGENTS.md").contains("send_refund"));
    assert_eq!(repo.json(&["trace", "--list"])["runs"].as_array().unwrap().len(), 1);
}

const HEADED: &[(&str, &str)] =
    &[("docs/api.md", "# API\n\n## `issue_refund()`\n"), ("README.md", "See [refunds](docs/api.md#issue_refund).\n")];

#[test]
fn a_link_stays_where_its_heading_cannot_be_rewritten() {
    let repo = renamed(shop_with(HEADED));
    repo.write("docs/api.md", repo.read("docs/api.md") + "\nA thought in progress.\n");
    repo.skillweave(FIX).assert().code(1).stdout(contains("docs/api.md:3")).stderr(contains("left docs/api.md alone"));
    assert_eq!(repo.read("README.md"), HEADED[1].1);
}

#[test]
fn a_link_from_outside_an_audit_follows_its_heading_or_is_named() {
    for is_read_only in [false, true] {
        let repo = shop_with(HEADED);
        repo.rename_function();
        repo.stage(&[]);
        repo.commit("Rename");
        let mut permissions = repo.root.join("README.md").metadata().unwrap().permissions();
        permissions.set_readonly(is_read_only);
        std::fs::set_permissions(repo.root.join("README.md"), permissions).unwrap();
        let left = if is_read_only { "README.md:1" } else { "no finding left" };
        repo.skillweave(&["verify", "docs/api.md", "--fix"]).assert().code(1).stdout(contains(left));
        assert_eq!(repo.read("README.md").contains("#send_refund"), !is_read_only);
    }
}

#[cfg(unix)]
#[test]
fn a_kill_in_the_middle_of_a_write_leaves_nothing_for_git_to_add() {
    let long = format!("{AGENTS}{}", "\nMore text.\n".repeat(100_000));
    let repo = renamed(shop_with(&[("GUIDE.md", &long)]));
    // The kernel kills a process that writes past this limit, which only the guide is long enough to reach.
    let killed = repo.command("sh").args(["-c", "ulimit -f 1000; exec skillweave verify --staged --fix"]).status();
    assert_eq!(killed.unwrap().code(), None);
    assert_eq!(repo.read("GUIDE.md"), long);
    let is_scratch = |entry: std::fs::DirEntry| entry.file_name().to_string_lossy().starts_with(".skillweave-");
    assert!(repo.root.read_dir().unwrap().flatten().any(is_scratch), "the kill came before the write");
    assert_eq!(repo.git(&["add", "--all", "--dry-run"]), "add 'AGENTS.md'");
    assert_eq!(repo.json(&["verify", "--worktree"])["docs"]["checked"], 2);
}

#[test]
fn the_command_that_a_refused_commit_names_makes_it_pass() {
    for commit in [&["commit", "--all"][..], &["commit", "src/pay.rs"], &["commit"]] {
        let repo = shop();
        repo.install_hooks();
        repo.rename_function();
        if commit.len() == 1 {
            repo.stage(&[]);
        }
        let said = printed(&repo.try_git(&[commit, &["--message", "Work"]].concat()));
        let command = said.lines().find_map(|line| line.trim().strip_prefix("to fix it:")).expect(&said);
        repo.command("sh").args(["-c", command]).output().unwrap();
        assert_passed(&repo.try_git(&["commit", "--all", "--message", "Work"]));
    }
}

#[test]
fn it_names_what_it_fixed_and_shows_only_what_is_left() {
    let repo = shop_with(&[
        ("README.md", "Prices are in `CURRENCY_CODE`.\n"),
        ("src/tax.rs", "pub const CURRENCY_CODE: u8 = 1;\n"),
    ]);
    repo.rename_function();
    repo.stage(&[("src/tax.rs", "")]);
    repo.skillweave(FIX).assert().code(1).stderr("").stdout(
        "\
error[missing-variable]: `CURRENCY_CODE` was removed
 --> README.md:1:16
  |
1 | Prices are in `CURRENCY_CODE`.
  |                ^^^^^^^^^^^^^
  |
  = note: `CURRENCY_CODE` was declared at src/tax.rs:1

fixed: `issue_refund` was renamed to `send_refund` (1 place)
skillweave: fixed 1 reference in 1 file; 1 error left
  to stage the edits: git add -- AGENTS.md
  to see why:         skillweave explain --staged README.md:1
  to ignore one:      put <!-- skillweave: ignore --> above its block
  to waive:           SKILLWEAVE_WAIVE=missing-variable git commit \\
                        --trailer 'Skillweave-Waive: missing-variable REASON'
",
    );
}
