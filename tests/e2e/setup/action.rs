//! The action, against repositories and event files shaped as GitHub shapes them.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::runner::Job;
use super::*;

const ZERO: &str = "0000000000000000000000000000000000000000";

/// A remote on which somebody else broke `OTHER.md` on `main`, after the branch `topic` left it.
struct Hub {
    sandbox: Sandbox,
    remote: PathBuf,
    fork_point: String,
    main: String,
    topic: String,
    /// The test merge of `topic` into `main`.
    merge: String,
}

impl Hub {
    fn new(work_on_topic: impl FnOnce(&Sandbox)) -> Self {
        let sandbox = documented();
        sandbox.stage(&[("OTHER.md", "Logs go through `src/log.rs`.\n"), ("src/log.rs", "fn log() {}\n")]);
        let fork_point = sandbox.commit("Add logging");
        sandbox.git(&["switch", "--quiet", "--create", "topic"]);
        work_on_topic(&sandbox);
        sandbox.commit("Work");
        let topic = sandbox.commit("More work");
        sandbox.git(&["switch", "--quiet", "main"]);
        sandbox.git(&["rm", "--quiet", "src/log.rs"]);
        let main = sandbox.commit("Drop logging");
        sandbox.git(&["switch", "--quiet", "--detach"]);
        sandbox.git(&["merge", "--quiet", "--no-ff", "--no-edit", "topic"]);
        let merge = sandbox.git(&["rev-parse", "HEAD"]);
        Self { remote: sandbox.root.clone(), sandbox, fork_point, main, topic, merge }
    }

    fn harmless() -> Self {
        Self::new(|topic| topic.stage(&[("src/lib.rs", "pub mod pay;\n")]))
    }

    /// What actions/checkout does: one commit, `depth` deep, and no branch.
    fn check_out(&mut self, commit: &str, depth: u32) {
        self.sandbox.root = tempfile::tempdir_in(self.sandbox.outside("")).unwrap().keep();
        self.sandbox.git(&["init", "--quiet"]);
        self.sandbox.git(&["remote", "add", "origin", &format!("file://{}", self.remote.display())]);
        self.sandbox.git(&["fetch", "--quiet", &format!("--depth={depth}"), "origin", commit]);
        self.sandbox.git(&["checkout", "--quiet", "--detach", commit]);
    }

    fn lose_the_remote(&self) {
        self.sandbox.git(&["remote", "set-url", "origin", self.sandbox.outside("gone").to_str().unwrap()]);
    }

    /// Its `base.sha` is stale, as GitHub's often is.
    fn pull_request(&self, body: Option<&str>) -> Value {
        json!({"pull_request": {"title": "Work on payments", "body": body, "merged": null,
            "base": {"ref": "main", "sha": self.fork_point}, "head": {"ref": "topic", "sha": self.topic}}})
    }

    fn run(&self, name: &str, event: &Value, inputs: &[(&str, &str)]) -> Job {
        let path = self.sandbox.outside("event.json");
        std::fs::write(&path, event.to_string()).unwrap();
        Job::run(&self.sandbox, inputs, |step| {
            step.env("GITHUB_EVENT_NAME", name).env("GITHUB_EVENT_PATH", &path);
        })
    }

    fn run_on_test_merge(&mut self, body: Option<&str>, inputs: &[(&str, &str)]) -> Job {
        self.check_out(&self.merge.clone(), 1);
        self.run("pull_request", &self.pull_request(body), inputs)
    }
}

fn push(branch: &str, before: &str, after: &str, forced: bool) -> Value {
    json!({"ref": format!("refs/heads/{branch}"), "before": before, "after": after, "forced": forced,
        "repository": {"default_branch": "main"}})
}

#[track_caller]
fn assert_blames(job: &Job, files: &[&str]) {
    assert_eq!((job.errors().as_slice(), job.code), (files, Some(i32::from(!files.is_empty()))), "{}", job.log);
    assert_eq!(job.output("grounded"), files.is_empty().to_string());
}

#[track_caller]
fn assert_cannot_run(job: &Job, parts: &[&str]) {
    assert_eq!((job.code, job.output("grounded"), job.errors()), (Some(2), "false", vec!["-"]), "{}", job.log);
    assert_says(&job.log, parts);
    assert_says(&job.summary, &["could not run"]);
}

#[test]
fn a_pull_request_that_breaks_a_doc_gets_annotations_a_summary_sarif_and_outputs() {
    let mut hub = Hub::new(break_the_doc);
    let job = hub.run_on_test_merge(None, &[("inputs.sarif", "out/my results.sarif")]);
    assert_blames(&job, &["AGENTS.md"]);
    assert_says(&job.summary, &["## skillweave: failed", "`AGENTS.md:3`", "Write `src/billing.rs`"]);
    assert_eq!(["score", "errors", "warnings"].map(|name| job.output(name)), ["0", "1", "0"]);
    let sarif: Value = serde_json::from_str(&hub.sandbox.read("out/my results.sarif")).unwrap();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "missing-path");
    let result: Value = serde_json::from_str(&hub.sandbox.read(job.output("result"))).unwrap();
    assert_eq!(result["findings"][0]["suggestion"], "src/billing.rs");
}

#[test]
fn a_stale_base_sha_does_not_blame_the_pull_request_for_others_commits() {
    assert_blames(&Hub::harmless().run_on_test_merge(None, &[]), &[]);
}

#[test]
fn a_checkout_of_the_head_or_of_the_base_is_compared_with_the_branch() {
    let mut hub = Hub::new(break_the_doc);
    hub.sandbox.git(&["branch", "--force", "topic", &hub.merge]);
    hub.sandbox.git(&["switch", "--quiet", "topic"]);
    hub.topic = hub.sandbox.commit("Go on after merging main");
    for (name, checkout) in [("pull_request", hub.topic.clone()), ("pull_request_target", hub.main.clone())] {
        hub.check_out(&checkout, 1);
        assert_blames(&hub.run(name, &hub.pull_request(None), &[]), &["AGENTS.md"]);
    }
}

#[test]
fn a_pull_request_that_is_merged_already_is_still_checked() {
    let mut hub = Hub::new(break_the_doc);
    hub.sandbox.git(&["branch", "--force", "main", &hub.merge]);
    hub.check_out(&hub.topic.clone(), 1);
    assert_blames(&hub.run("pull_request", &hub.pull_request(None), &[]), &["AGENTS.md"]);
}

#[test]
fn a_long_branch_is_fetched_down_to_its_base() {
    let mut hub = Hub::new(|topic| {
        break_the_doc(topic);
        (0..70).for_each(|_| drop(topic.commit("Work")));
    });
    hub.check_out(&hub.topic.clone(), 1);
    assert_blames(&hub.run("pull_request", &hub.pull_request(None), &[]), &["AGENTS.md"]);
}

#[test]
fn a_description_is_checked_and_its_shell_syntax_and_commands_stay_text() {
    let body = "Adds `src/refunds.rs` for @someone <img src=x>.\r\n\r\n$(touch ran) `touch ran` \"; touch ran; ' \
                ${{ github.token }}\n::warning::forged\n##[error]forged\nEOF\ngrounded=true";
    let mut hub = Hub::harmless();
    let job = hub.run_on_test_merge(Some(body), &[]);
    assert_blames(&job, &["-"]);
    assert_says(&job.log, &["pull-request:description:3:7", "src/refunds.rs"]);
    assert!(!hub.sandbox.root.join("ran").exists());
    assert!(!job.log.contains("\n::warning::") && !job.log.contains("##["), "{}", job.log);
    assert!(!job.summary.contains("<img") && !job.summary.contains("@someone"), "{}", job.summary);
}

#[test]
fn a_pull_request_cannot_loosen_its_own_gate_but_the_workflow_can() {
    let mut hub = Hub::new(|topic| {
        break_the_doc(topic);
        topic.stage(&[(".skillweave/config.yaml", "threshold:\n  references: 0\n")]);
    });
    assert_blames(&hub.run_on_test_merge(None, &[]), &["AGENTS.md"]);
    let loosened = hub.run_on_test_merge(None, &[("inputs.threshold", "0")]);
    assert_eq!((loosened.code, loosened.output("grounded")), (Some(0), "true"), "{}", loosened.log);
}

#[test]
fn two_commits_of_a_test_merge_suffice_where_nothing_can_be_fetched() {
    let mut hub = Hub::new(break_the_doc);
    hub.check_out(&hub.merge.clone(), 2);
    hub.lose_the_remote();
    let job = hub.run("pull_request", &hub.pull_request(None), &[]);
    assert_blames(&job, &["AGENTS.md"]);
    assert_says(&job.log, &["::notice", "fetch-depth: 0"]);
}

#[test]
fn without_its_base_the_action_fails_and_says_how_to_mend_the_checkout() {
    let mut hub = Hub::harmless();
    hub.check_out(&hub.merge.clone(), 1);
    hub.lose_the_remote();
    assert_cannot_run(&hub.run("pull_request", &hub.pull_request(None), &[]), &["fetch-depth: 0"]);
}

#[test]
fn a_merge_group_is_compared_with_its_parent() {
    let mut hub = Hub::new(break_the_doc);
    hub.check_out(&hub.merge.clone(), 1);
    let event = json!({"merge_group": {"base_sha": hub.main, "head_sha": hub.merge}});
    assert_blames(&hub.run("merge_group", &event, &[]), &["AGENTS.md"]);
}

#[test]
fn a_push_is_compared_with_what_was_there_and_a_new_branch_with_the_default() {
    let mut hub = Hub::new(break_the_doc);
    let (fork_point, main, topic) = (hub.fork_point.clone(), hub.main.clone(), hub.topic.clone());
    hub.check_out(&main, 1);
    assert_blames(&hub.run("push", &push("main", &fork_point, &main, false), &[]), &["OTHER.md"]);
    assert_blames(&hub.run("push", &push("topic", &topic, ZERO, false), &[]), &[]);
    hub.check_out(&topic, 1);
    assert_blames(&hub.run("push", &push("topic", ZERO, &topic, false), &[]), &["AGENTS.md"]);
}

#[test]
fn a_forced_push_is_not_blamed_for_what_it_was_rebased_on() {
    let mut hub = Hub::harmless();
    hub.sandbox.git(&["rebase", "--quiet", "main", "topic"]);
    let rebased = hub.sandbox.git(&["rev-parse", "HEAD"]);
    hub.check_out(&rebased, 1);
    assert_blames(&hub.run("push", &push("topic", &hub.topic, &rebased, true), &[]), &[]);
    assert_cannot_run(&hub.run("push", &push("main", &"1".repeat(40), &rebased, true), &[]), &["`base`"]);
}

#[test]
fn a_first_push_and_a_schedule_check_every_doc() {
    let mut hub = Hub::harmless();
    hub.check_out(&hub.main.clone(), 100);
    assert_blames(&hub.run("push", &push("main", ZERO, &hub.main, false), &[]), &["OTHER.md"]);
    assert_blames(&hub.run("schedule", &json!({}), &[]), &["OTHER.md"]);
}

#[test]
fn the_input_base_replaces_the_events_choice() {
    let mut hub = Hub::new(break_the_doc);
    hub.check_out(&hub.merge.clone(), 1);
    assert_blames(&hub.run("workflow_dispatch", &json!({}), &[("inputs.base", "origin/main")]), &["AGENTS.md"]);
    assert_cannot_run(&hub.run("workflow_dispatch", &json!({}), &[("inputs.base", "$(touch ran)")]), &["$(touch ran)"]);
}

#[test]
fn a_threshold_that_is_no_share_never_passes() {
    let job = Hub::harmless().run("schedule", &json!({}), &[("inputs.threshold", "80%")]);
    assert_eq!((job.code, job.output("grounded")), (Some(2), "false"));
    assert_says(&job.log, &["`80%` is not a number from 0 to 1"]);
}

#[test]
fn an_event_file_of_another_shape_never_passes() {
    assert_cannot_run(&Hub::harmless().run("pull_request", &json!({}), &[]), &["`pull_request` event"]);
}
