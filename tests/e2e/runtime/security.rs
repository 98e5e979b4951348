//! SECURITY.

use predicates::str::contains;

use super::{Server, assert_halted, project, text};
use crate::sandbox::Sandbox;
use crate::shop::printed;

const SCRIPT: &str = "echo ran >> ../ran; echo '{}'";

fn with_a_script() -> Sandbox {
    let repo = project();
    repo.write("check.sh", SCRIPT);
    repo.skill("check", "execution_class: tool\ncapabilities: net\ntool: {command: [sh, check.sh], env: LANG}");
    repo.pipeline("mine", "pipeline: [{skill: check}]");
    repo
}

fn passes(repo: &Sandbox) -> bool {
    repo.json(&["run", "mine"])["grounded"] == true
}

#[test]
fn each_capability_must_be_granted_before_the_program_starts() {
    let repo = with_a_script();
    for (allowed, lacking) in [("net,env:read", "`exec`"), ("exec,net", "`env:read`"), ("exec,env:read", "`net`")] {
        assert_halted(&repo.json(&["run", "mine", "--allow", allowed]), "check", lacking);
    }
    assert!(!repo.outside("ran").exists());
    repo.skillweave(&["run", "mine", "--allow", "exec,net,env:read"]).assert().success();
    assert!(repo.outside("ran").exists() && !passes(&repo));
}

#[test]
fn validate_shows_what_a_pipeline_needs_and_runs() {
    let shown = printed(&with_a_script().skillweave(&["validate", "mine"]).output().unwrap());
    for expected in ["needs  net, env:read, exec", "runs   sh check.sh (with LANG)", "not granted"] {
        assert!(shown.contains(expected), "{shown}");
    }
}

#[test]
fn trust_lapses_when_the_pipeline_a_skill_or_a_script_changes() {
    let repo = with_a_script();
    for file in [".skillweave/pipelines/mine.pipeline.yaml", ".skillweave/skills/check.skill.yaml", "check.sh"] {
        repo.skillweave(&["trust", "mine"]).assert().success().stdout(contains("in no sandbox")).stdout(contains(file));
        assert!(passes(&repo));
        repo.write(file, repo.read(file) + "\n# edited\n");
        repo.skillweave(&["run", "mine"]).assert().code(1).stderr(contains("has changed since you trusted it"));
    }
}

#[test]
fn trust_covers_a_script_however_it_is_named_but_no_data_file() {
    let repo = project();
    repo.write("bin/check", format!("#!/bin/sh\n{SCRIPT}"));
    repo.tool("check", "", "/bin/sh bin/check README.md");
    repo.pipeline("mine", "pipeline: [{skill: check}]");
    repo.skillweave(&["run", "mine"])
        .assert()
        .stdout(contains("`skillweave trust mine`, or for one run with --allow exec"));
    repo.skillweave(&["trust", "mine"]).assert().success();
    repo.write("README.md", "Edited.\n");
    assert!(passes(&repo));
    repo.write("bin/check", SCRIPT);
    assert!(!passes(&repo));
}

#[test]
fn trust_covers_a_script_inside_a_shells_own_and_says_what_it_cannot_see() {
    let repo = project();
    repo.write("bin/check", SCRIPT);
    let skill = "name: check\nexecution_class: tool\ndoes: checks\nwrites: {}\n\
                 tool: {command: [/bin/sh, -c, 'cd bin; /bin/sh check; $MORE']}\n";
    repo.write(".skillweave/skills/check.skill.yaml", skill);
    repo.pipeline("mine", "pipeline: [{skill: check}]");
    let said = repo.skillweave(&["trust", "mine"]).assert().success();
    said.stdout(contains("lapses with  bin/check"))
        .stdout(contains("cannot see   whatever a variable"))
        .stdout(contains("go on to run"));
    repo.write("bin/check", format!("{SCRIPT}\n# Edited"));
    repo.skillweave(&["run", "mine"]).assert().code(1).stderr(contains("has changed since you trusted it"));
}

#[test]
fn trust_is_the_users_own_for_one_clone_and_can_be_revoked() {
    let repo = with_a_script();
    repo.stage(&[]);
    repo.commit("Add the pipeline");
    repo.skillweave(&["trust", "mine"]).assert().success();
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");

    repo.git(&["clone", "--quiet", ".", "../clone"]);
    repo.git(&["worktree", "add", "--quiet", "../linked"]);
    repo.skillweave(&["run", "mine"]).current_dir(repo.outside("clone")).assert().code(1);
    repo.skillweave(&["run", "mine"]).current_dir(repo.outside("linked")).assert().success();

    repo.skillweave(&["trust", "mine", "--revoke"]).assert().success();
    assert!(!passes(&repo));
}

#[test]
fn the_config_can_deny_but_never_grant() {
    let repo = with_a_script();
    repo.write(".skillweave/config.yaml", "policy: {deny: [exec]}");
    assert_halted(&repo.json(&["run", "mine", "--allow", "exec,net,env:read"]), "check", "the policy denies");
    repo.write(".skillweave/config.yaml", "policy: {allow: [exec]}");
    repo.skillweave(&["run", "mine"]).assert().code(2).stderr(contains("unknown key `allow`"));
}

#[test]
fn a_repositorys_own_repo_verify_runs_its_tool_in_verify_only_once_trusted() {
    let repo = project();
    repo.tool("check", "reads: event", SCRIPT);
    repo.pipeline("repo-verify", "pipeline: [{skill: check}, {skill: gate}]");
    repo.stage(&[]);
    assert_halted(&repo.json(&["verify", "--staged"]), "check", "needs the capability `exec`");
    repo.skillweave(&["trust", "repo-verify"]).assert().success();
    repo.skillweave(&["verify", "--staged"]).assert().success();
    assert!(repo.outside("ran").exists());
}

#[test]
fn a_secret_reaches_no_trace_checkpoint_memory_event_or_terminal() {
    let (repo, channel, secret) = (project(), Server::webhook(200), "correct horse battery");
    let leak = r#"printf '{"url": "%s", "summary": "%s", "memory": {"last": "%s"}}' "$DB" "$DB" "$DB""#;
    repo.tool_with("leak", "writes: {url: string}\nmemory: {writes: last}", "env: DB", leak);
    repo.tool_with("fail", "", "env: DB", r#"echo "cannot log in with $DB" >&2; exit 1"#);
    repo.tool("early", "writes: {known: string}", &format!(r#"echo '{{"known": "{secret}"}}'"#));
    let steps = "pipeline: [{skill: early}, {skill: leak}, {skill: fail}, {skill: memory-update, always: true}]";
    repo.pipeline("mine", &format!("events: [{{on: skill_failed, notify: [webhook, human, trace-log]}}]\n{steps}"));
    let mut run = repo.skillweave(&["run", "mine", "--allow", "exec,env:read", "--format", "json"]);
    let said = printed(&run.env("DB", secret).env("SKILLWEAVE_WEBHOOK_URL", &channel.address).output().unwrap());
    for written in [&said, &repo.stored(), text(&channel.received()[0]["message"])] {
        assert!(written.contains("cannot log in with [redacted]") && !written.contains(secret), "{written}");
    }
}
