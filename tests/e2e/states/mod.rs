//! Right in every git state, and under every fault.

#![cfg(unix)]

mod commits;
mod escapes;
mod faults;
mod filter;
mod fixing;
mod fuzz;
mod garble;
mod limits;
mod line_endings;
mod properties;
mod renames;
mod repositories;

use crate::sandbox::Sandbox;
use crate::shop::{assert_caught_the_rename, assert_passed};

const COMMIT: &[&str] = &["commit", "--quiet", "--message", "Work"];

/// Through the hooks: a harmless change passes, and a breaking one is caught. `add` stages, and `commit` commits.
#[track_caller]
fn judges_commits_by(repo: &Sandbox, add: &[&str], commit: &[&str]) {
    repo.install_hooks();
    repo.edit_harmlessly();
    repo.git(add);
    assert_passed(&repo.try_git(commit));
    repo.rename_function();
    repo.git(add);
    assert_caught_the_rename(&repo.try_git(commit));
}

/// The same for a plain commit, and then in each other mode that reads the repository.
#[track_caller]
fn judges_every_mode(repo: &Sandbox) {
    let verify = |args: &[&str]| repo.skillweave(&["verify"]).args(args).output().unwrap();
    judges_commits_by(repo, &["add", "src/pay.rs"], COMMIT);
    assert_passed(&verify(&["--base", "HEAD^"]));
    assert_caught_the_rename(&verify(&["--worktree"]));
    repo.commit("Work");
    assert_passed(&verify(&["--worktree"]));
    assert_caught_the_rename(&verify(&["--base", "HEAD^"]));
    assert_passed(&verify(&["--all", "--head", "HEAD^"]));
    assert_caught_the_rename(&verify(&["--all"]));
}

impl Sandbox {
    /// Runs a git command that makes the folder `../NAME`, and goes on in there.
    fn moved_to(mut self, name: &str, git: &[&str]) -> Self {
        self.git(git);
        self.root = self.outside(name);
        self
    }

    /// A clone made as over a network, which honours `--depth` and `--filter`.
    fn cloned(self, options: &[&str]) -> Self {
        self.git(&["config", "uploadpack.allowFilter", "true"]);
        let url = format!("file://{}", self.root.display());
        self.moved_to("clone", &[&["clone", "--quiet"], options, &[&url, "../clone"]].concat())
    }

    /// Runs skillweave under a shell's `ulimit`s.
    fn limited(&self, limits: &str, args: &[&str]) -> std::process::Output {
        let mut shell = self.command("bash");
        shell.args(["-c", &format!("trap '' XFSZ; ulimit {limits}; exec skillweave \"$@\""), "bash"]).args(args);
        shell.env("RAYON_NUM_THREADS", "2").output().unwrap()
    }
}
