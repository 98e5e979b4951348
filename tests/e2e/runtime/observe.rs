//! OBSERVE.

use predicates::str::contains;
use serde_json::json;

use super::{project, text};
use crate::sandbox::Sandbox;
use crate::shop::shop;

#[test]
fn a_trace_has_a_row_for_each_step_and_opens_with_a_torn_last_line() {
    let repo = shop();
    repo.skillweave(&["trace"]).assert().code(2).stderr(contains("nothing has run here yet"));
    repo.rename_function();
    let verdict = repo.json(&["verify", "--worktree"]);
    let (run_id, steps) = (text(&verdict["run_id"]), repo.steps_taken());
    assert_eq!(steps[steps.len() - 2..], ["gate halted", "memory-update success"]);
    let mut shown = repo.skillweave(&["trace", &run_id[run_id.len() - 6..]]);
    shown.current_dir(repo.root.join("src")).assert().stdout(contains("blocked")).stdout(contains("AGENTS.md:3"));

    let file = format!(".skillweave/runs/{run_id}.ndjson");
    let whole = repo.read(&file);
    let row: serde_json::Value = serde_json::from_str(whole.lines().next().unwrap()).unwrap();
    let fields =
        "ts pipeline skill class duration_ms cost judge_score confidence confidence_band attempt status summary";
    assert_eq!(fields.split(' ').find(|field| row.get(field).is_none()), None);

    repo.write(&file, &whole[..whole.len() - 20]);
    repo.skillweave(&["trace"]).assert().success().stderr(contains("1 line of run"));
    assert_eq!(repo.steps_taken(), steps[..steps.len() - 1]);
}

#[test]
fn two_runs_are_compared_by_step_and_by_finding() {
    let repo = shop();
    let clean = repo.json(&["verify", "--worktree"]);
    repo.rename_function();
    repo.json(&["verify", "--worktree"]);
    let compared = repo.json(&["trace", "--compare", text(&clean["run_id"])]);
    let gate = compared["steps"].as_array().unwrap().iter().find(|step| step["skill"] == "gate").unwrap();
    assert_eq!(json!([gate["totals"][0]["status"], gate["totals"][1]["status"]]), json!(["success", "halted"]));
    assert_eq!(
        (&compared["new_findings"][0]["text"], &compared["gone_findings"]),
        (&json!("issue_refund()"), &json!([]))
    );
}

#[test]
fn health_counts_a_block_as_a_success_and_an_alert_fails_only_health() {
    let repo = shop();
    repo.write(".skillweave/config.yaml", "runs: {alerts: [{metric: health, below: 80}]}");
    repo.rename_function();
    repo.json(&["verify", "--worktree"]);
    repo.skillweave(&["health"]).assert().success().stdout(contains("A (100) over the last 1 run"));

    repo.tool("fail", "", "exit 1");
    (0..2).for_each(|_| drop(repo.run_steps("[{skill: fail}]")));
    repo.mend_doc();
    repo.skillweave(&["verify", "--worktree"]).assert().success().stderr(contains("alert: health is 75, below 80"));
    repo.skillweave(&["health"])
        .assert()
        .code(1)
        .stdout(contains("B (75) over the last 4 runs, of which 25% were blocked"));
    assert_eq!(repo.json(&["health"])["metrics"]["block_rate"], 0.25);
}

#[test]
fn health_gives_no_grade_before_the_first_run() {
    Sandbox::with(&[("README.md", "A shop.\n")])
        .skillweave(&["health"])
        .assert()
        .success()
        .stdout("No runs are recorded yet.\n");
}

#[test]
fn the_report_is_one_page_in_which_a_repositorys_text_stays_text() {
    let repo = shop();
    repo.skillweave(&["report", "--output", "-"]).assert().success().stdout(contains("Nothing has run here yet"));
    repo.stage(&[("AGENTS.md", "Call `issue_refund()` <b>now</b> & {{ 7 * 7 }} \"twice\".\n")]);
    repo.commit("Stress it");
    repo.rename_function();
    repo.json(&["verify", "--worktree"]);
    repo.skillweave(&["report"]).assert().success().stdout(contains(".skillweave/runs/report.html"));
    let page = repo.read(".skillweave/runs/report.html");
    for expected in
        ["AGENTS.md:1:7", "<mark>issue_refund()</mark>", "&lt;b&gt;now", "&amp; {{ 7 * 7 }}", "ground-claims"]
    {
        assert!(page.contains(expected), "{expected}");
    }
    assert_eq!(["<b>now", "<script", "http:", "https:", "src="].into_iter().find(|part| page.contains(part)), None);
    assert_eq!(repo.git(&["status", "--porcelain"]), " M src/pay.rs");
    repo.skillweave(&["report", "--output", "../page.html"]).assert().success();
    assert_eq!(repo.read("../page.html"), page);
}

#[test]
fn runs_that_overlap_are_all_recorded() {
    let repo = project();
    let name = "n".repeat(400);
    repo.write("long.yaml", format!("name: {name}\npipeline: [{{skill: memory-update}}]"));
    let start = |_| repo.command("skillweave").args(["run", "long.yaml", "--quiet"]).spawn().unwrap();
    (0..20).map(start).collect::<Vec<_>>().iter_mut().for_each(|run| assert!(run.wait().unwrap().success()));
    assert_eq!(repo.pipelines_run().len(), 20);
    assert_eq!((&repo.json(&["health"])["runs"], &repo.json(&["memory"])["runs"]), (&json!(20), &json!(20)));
}

#[test]
fn old_runs_are_pruned() {
    let repo = project();
    repo.write(".skillweave/config.yaml", "runs: {keep: 3}");
    let ids: Vec<_> = (0..6).map(|_| repo.run_steps("[{skill: memory-update}]")["run_id"].clone()).collect();
    let kept = repo.json(&["trace", "--list"]);
    assert_eq!(kept["runs"].as_array().unwrap().iter().map(|run| run["run_id"].clone()).collect::<Vec<_>>(), ids[3..]);
    assert_eq!(repo.root.join(".skillweave/runs/checkpoints").read_dir().unwrap().count(), 3);
}

#[test]
fn a_runs_folder_that_cannot_be_written_is_a_note_and_no_link_is_followed() {
    let repo = project();
    repo.pipeline("mine", "pipeline: [{skill: memory-update}]");
    std::fs::create_dir(repo.outside("elsewhere")).unwrap();
    std::os::unix::fs::symlink(repo.outside("elsewhere"), repo.root.join(".skillweave/runs")).unwrap();
    repo.skillweave(&["run", "mine"]).assert().success().stderr(contains("this run was not recorded"));
    repo.skillweave(&["report"]).assert().code(2).stderr(contains("is a symbolic link"));
    assert_eq!(repo.outside("elsewhere").read_dir().unwrap().count(), 0);
}
