//! What a person sees.

use std::process::Stdio;

use crate::sandbox::BINARY;
use crate::shop::{printed, shop};

#[test]
fn a_finding_reads_like_a_compiler_s() {
    let repo = shop();
    repo.git(&["mv", "src/pay.rs", "src/billing.rs"]);
    repo.skillweave(&["verify", "--staged"]).assert().code(1).stdout(
        "\
error[missing-path]: `src/pay.rs` was renamed to `src/billing.rs`
 --> AGENTS.md:5:14
  |
5 | It lives in `src/pay.rs`.
  |              ^^^^^^^^^^ help: write `src/billing.rs`

skillweave: failed: 1 error; checked references; 1 of 2 claims false; AGENTS.md applies
",
    );
}

#[test]
fn a_finding_far_along_a_line_keeps_its_true_column() {
    let repo = shop();
    repo.stage(&[("README.md", &format!("{}[plan](src/absent.rs)\n", "word ".repeat(1000)))]);
    let said = printed(&repo.skillweave(&["verify", "--staged"]).output().unwrap());
    assert!(said.contains("README.md:1:5008") && said.len() < 1000, "{said}");
}

#[test]
fn quiet_says_nothing_of_a_pass_and_all_of_a_failure() {
    let repo = shop();
    repo.edit_harmlessly();
    repo.skillweave(&["verify", "--worktree", "--quiet"]).assert().success().stdout("").stderr("");
    repo.rename_function();
    repo.skillweave(&["verify", "--worktree", "--quiet"])
        .assert()
        .code(1)
        .stdout(predicates::str::contains("AGENTS.md:3"));
}

#[test]
fn a_closed_pipe_changes_nothing_of_the_verdict() {
    let repo = shop();
    repo.rename_function();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut verify = repo.command(BINARY);
    verify.args(["verify", "--worktree"]).stderr(Stdio::from(writer.try_clone().unwrap())).stdout(writer);
    assert_eq!(verify.status().unwrap().code(), Some(1));
}
