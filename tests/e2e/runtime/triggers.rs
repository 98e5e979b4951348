//! TRIGGER.

use std::process::{Child, Stdio};

use predicates::str::contains;
use serde_json::json;

use super::{ECHO_INPUT, assert_halted, project, wait_until};
use crate::sandbox::Sandbox;
use crate::shop::printed;

impl Sandbox {
    /// A pipeline that needs no grant, and passes.
    fn waiting(&self, name: &str, trigger: &str) {
        self.pipeline(name, &format!("trigger: {trigger}\npipeline: [{{skill: memory-update}}]"));
    }

    fn own_pipelines_run(&self) -> Vec<String> {
        self.pipelines_run().into_iter().filter(|name| name != "repo-verify").collect()
    }
}

#[test]
fn the_hooks_fire_their_pipelines_and_a_diff_trigger_only_for_its_paths() {
    let repo = project();
    repo.waiting("each", "{type: git_hook}");
    repo.waiting("api", "{type: git_diff, paths: 'api/**'}");
    repo.waiting("message", "{type: git_hook, hook: commit-msg}");
    repo.waiting("release", "{type: git_hook, condition: event.branch == 'release'}");
    repo.waiting("manual", "{}");
    repo.install_hooks();
    repo.stage(&[]);
    assert!(!printed(&repo.try_git(&["commit", "-m", "Start"])).contains("`release`"));
    assert_eq!(repo.own_pipelines_run(), ["each", "message"]);

    repo.git(&["switch", "--create", "release"]);
    repo.stage(&[("api/order.json", "{}")]);
    repo.git(&["commit", "-m", "Go on"]);
    assert_eq!(repo.own_pipelines_run()[2..], ["api", "each", "release", "message"]);

    repo.git(&["mv", "api/order.json", "order.json"]);
    repo.git(&["commit", "-m", "Move it out"]);
    assert_eq!(repo.own_pipelines_run()[6], "api");
}

#[test]
fn a_pipeline_that_cannot_be_read_stops_the_commit_since_it_may_be_a_gate() {
    let repo = project();
    repo.waiting("api", "{type: git_dif}");
    repo.install_hooks();
    repo.stage(&[]);
    let output = repo.try_git(&["commit", "-m", "Start"]);
    assert!(!output.status.success() && printed(&output).contains("did you mean `git_diff`?"), "{}", printed(&output));
}

#[test]
fn completion_starts_each_follower_once_and_never_changes_the_verdict() {
    let repo = project();
    repo.waiting("first", "{type: pipeline_completion, after: third}");
    repo.tool("fail", "", "exit 1");
    repo.pipeline("second", "trigger: {type: pipeline_completion, after: first}\npipeline: [{skill: fail}]");
    repo.waiting("third", "{type: pipeline_completion, after: second, condition: not event.payload.grounded}");
    repo.waiting("unasked", "{type: pipeline_completion, after: second, condition: event.payload.grounded}");
    let mut run = repo.skillweave(&["run", "first", "--allow", "exec"]);
    run.assert().success().stderr(contains("after `first`, `second` failed: halted at fail"));
    assert_eq!(repo.pipelines_run(), ["first", "second", "third"]);
}

#[test]
fn verify_and_the_hook_are_runs_that_can_be_followed() {
    let repo = project();
    repo.waiting("tally", "{type: pipeline_completion, after: repo-verify}");
    repo.install_hooks();
    repo.stage(&[]);
    repo.git(&["commit", "-m", "Start"]);
    assert_eq!(repo.json(&["verify", "--all"])["grounded"], true);
    assert_eq!(repo.own_pipelines_run(), ["tally", "tally"]);
}

#[test]
fn a_schedule_is_due_once_for_each_period() {
    let repo = project();
    repo.waiting("often", "{type: cron, cron: '* * * * *'}");
    repo.waiting("never", "{type: cron, cron: '0 0 30 2 *'}");
    repo.waiting("yearly", "{type: cron, cron: '0 0 1 1 *'}");
    repo.skillweave(&["run", "--due"]).assert().success().stdout(contains("often passed"));
    repo.skillweave(&["run", "yearly", "--due"]).assert().success().stderr(contains("nothing is due"));

    for asked in std::fs::read_dir(repo.root.join(".skillweave/runs/due")).unwrap() {
        std::fs::write(asked.unwrap().path(), r#"{"schema":1,"ts":"2020-06-01T00:00:00Z"}"#).unwrap();
    }
    assert_eq!(repo.json(&["run", "--due"])["runs"].as_array().unwrap().len(), 2);
    assert_eq!(repo.json(&["run", "yearly", "--due"])["runs"], json!([]));
}

#[test]
fn an_event_starts_the_webhook_pipelines_whose_condition_it_meets() {
    let repo = project();
    repo.tool("show", "reads: event\nwrites: {seen: object}", ECHO_INPUT);
    let trigger = "trigger: {type: webhook, condition: event.payload.action == 'opened'}";
    repo.pipeline("opened", &format!("{trigger}\npipeline: [{{skill: show}}]"));
    repo.waiting("pushed", "{type: webhook, condition: ref == 'main'}");
    repo.write("event.json", r#"{"action": "opened", "number": 7}"#);
    let runs = repo.json(&["run", "--event", "event.json", "--allow", "exec"])["runs"].clone();
    assert_eq!(runs[0]["outputs"]["seen"]["event"]["payload"]["number"], 7);
    assert_eq!((&runs[1]["status"], &runs[1]["reason"]), (&json!("skipped"), &json!("this event has no `ref`")));

    let from_stdin = |body: &str| repo.skillweave(&["run", "--event", "-"]).write_stdin(body).assert();
    from_stdin(r#"{"ref": "main", "action": "x"}"#)
        .success()
        .stdout(contains("pushed passed"))
        .stderr(contains("does not hold"));
    from_stdin("payload=x").code(2).stderr(contains("does not hold JSON"));
    assert_eq!(repo.pipelines_run(), ["opened", "pushed"]);
}

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn a_watch_runs_on_edits_to_its_paths_and_outlives_a_broken_pipeline() {
    let repo = Sandbox::with(&[(".gitignore", "*.tmp\n")]);
    repo.tool("log", "reads: event", r#"read -r input; echo "$input" >> ../edits; echo '{}'"#);
    let keys = "trigger: {type: file_watch, paths: docs}\npipeline: [{skill: log}]";
    repo.pipeline("mine", keys);
    let mut watch = repo.command("skillweave");
    watch.args(["run", "--watch", "--allow", "exec"]).stdout(Stdio::null());
    let _watching = Watching(watch.stderr(std::fs::File::create(repo.outside("said")).unwrap()).spawn().unwrap());
    let read = |name: &str| std::fs::read_to_string(repo.outside(name)).unwrap_or_default();
    wait_until("it watches", || read("said").contains("watching for mine"));

    repo.write("docs/ignored.tmp", "x");
    repo.pipeline("mine", "pipelin: []");
    wait_until("it names the fault", || read("said").contains("unknown key `pipelin`"));
    repo.pipeline("mine", keys);
    repo.write("docs/a.md", "x");
    wait_until("it has run", || read("edits").contains("docs/a.md"));
    std::fs::remove_file(repo.root.join("docs/a.md")).unwrap();
    wait_until("it has seen the deletion", || read("edits").matches("docs/a.md").count() == 2);
    assert!(read("edits").lines().count() == 2 && !read("edits").contains("ignored"), "{}", read("edits"));
}

#[test]
fn a_human_checkpoint_halts_with_no_terminal_and_no_approval() {
    let repo = project();
    repo.waiting("deploy", "{human_checkpoint: {reason: it goes to customers}}");
    assert_halted(&repo.json(&["run", "deploy"]), "human_checkpoint", "it goes to customers");
    assert_eq!(repo.steps_taken(), ["human_checkpoint halted"]);
    repo.skillweave(&["run", "deploy"]).write_stdin("y\n").assert().code(1);
    repo.skillweave(&["run", "deploy", "--approve"]).assert().success();
}

#[test]
#[cfg(target_os = "linux")]
fn a_human_checkpoint_asks_at_a_terminal() {
    let repo = project();
    repo.waiting("deploy", "{human_checkpoint: {reason: it goes to customers}}");
    for (answer, code) in [("yes\n", 0), ("\n", 1)] {
        let mut terminal = assert_cmd::Command::from_std(repo.command("script"));
        terminal.args(["--quiet", "--return", "--command", "skillweave run deploy", "/dev/null"]).write_stdin(answer);
        terminal.assert().code(code).stdout(contains("Run it? [y/N]"));
    }
}

#[test]
fn the_keys_that_only_the_typescript_runtime_reads_load_with_a_warning() {
    let trigger =
        "trigger:\n  type: webhook\n  webhook: {secret: hunter22}\n  human_checkpoint: {reason: Look, timeout: 24h}";
    let pipeline = format!("name: mine\n{trigger}\npipeline:\n  - skill: load-context\n");
    let repo = crate::sandbox::Sandbox::with(&[(".skillweave/pipelines/mine.pipeline.yaml", &pipeline)]);
    let said = String::from_utf8(repo.skillweave(&["validate", "mine"]).assert().success().get_output().stdout.clone())
        .unwrap();
    assert!(said.contains("`secret` is not checked") && said.contains("`timeout` has no effect"), "{said}");
    assert!(!said.contains("hunter22"), "{said}");
}
