//! EVENT.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::json;

use super::{Server, project};
use crate::sandbox::{Sandbox, json_of};

fn announcing(events: &str, script: &str) -> Sandbox {
    let repo = project();
    repo.tool("check", "", script);
    repo.pipeline("mine", &format!("events: {events}\npipeline: [{{skill: check}}]"));
    repo
}

fn run(repo: &Sandbox, address: &str) -> assert_cmd::Command {
    let mut command = repo.skillweave(&["run", "mine", "--allow", "exec", "--format", "json"]);
    command.env("SKILLWEAVE_WEBHOOK_URL", address);
    command
}

#[test]
fn each_route_gets_only_the_events_that_it_subscribes_to() {
    let events =
        "[{on: pipeline_succeeded, notify: human}, {on: skill_failed, emit: alert, notify: [webhook, trace-log]}]";
    let (repo, channel) = (announcing(events, "echo '{}'"), Server::webhook(204));
    run(&repo, &channel.address).assert().success().stderr(contains("info: mine succeeded"));
    assert!(channel.received().is_empty() && repo.json(&["trace"])["rows"][0]["events"].is_null());

    repo.tool("check", "", "echo '<!channel> down' >&2; exit 2");
    let output = run(&repo, &channel.address).assert().code(1).stderr("").get_output().clone();
    let message = "mine failed at check: `sh` failed with exit status: 2: <!channel> down";
    let expected = json!({
        "schema": 1, "event": "skill_failed", "level": "alert", "pipeline": "mine", "run_id": json_of(&output)["run_id"],
        "skill": "check", "message": message, "text": format!("alert: {}", message.replace("<!channel>", "&lt;!channel&gt;")),
    });
    assert_eq!(channel.received(), [expected]);
    assert_eq!(repo.json(&["trace"])["rows"][0]["events"][0]["message"], message);
}

#[test]
fn a_failed_delivery_is_reported_and_leaves_the_verdict_alone() {
    let (repo, broken) = (announcing("[{on: pipeline_succeeded, notify: webhook}]", "echo '{}'"), Server::webhook(500));
    let address = format!("{}/private-part", broken.address);
    run(&repo, &address).assert().success().stderr(contains("it answered 500").and(contains("private-part").not()));
    run(&repo, "").assert().success().stderr(contains("SKILLWEAVE_WEBHOOK_URL is not set"));
    run(&repo, "no address").assert().success().stderr(contains("was not sent to the webhook"));

    repo.write(".skillweave/config.yaml", "policy: {deny: net}");
    run(&repo, &address).assert().success().stderr(contains("the policy denies `net`"));
    assert_eq!(broken.received().len(), 1);
}
