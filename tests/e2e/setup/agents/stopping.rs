//! When an agent is sent back, and how often.

use super::*;

#[test]
fn each_agent_is_sent_back_once_with_the_findings() {
    for (agent, _) in AGENTS {
        let sandbox = documented();
        assert_eq!(call(&sandbox, agent, stop(agent, false)), json!({}));
        std::fs::rename(sandbox.root.join("src/pay.rs"), sandbox.root.join("src/billing.rs")).unwrap();
        let mut answer = call(&sandbox, agent, stop(agent, false));
        let (pointer, rest) = match agent {
            "cursor" => ("/followup_message", json!({"followup_message": null})),
            "gemini" => ("/reason", json!({"decision": "deny", "reason": null})),
            _ => ("/reason", json!({"decision": "block", "reason": null})),
        };
        assert_says(&take(&mut answer, pointer), &["AGENTS.md:3", "src/billing.rs"]);
        assert_eq!(answer, rest);
        let told = json!({"systemMessage": "skillweave: AGENTS.md:3: `src/pay.rs` was renamed to `src/billing.rs`"});
        assert_eq!(call(&sandbox, agent, stop(agent, true)), if agent == "cursor" { json!({}) } else { told });
    }
}

#[test]
fn an_agent_that_never_sets_its_loop_guard_does_not_loop() {
    let sandbox = documented();
    break_the_doc(&sandbox);
    let is_sent_back = || sends_back(&call(&sandbox, "gemini", stop("gemini", false)));
    assert_eq!([(); 4].map(|()| is_sent_back()), [true, true, true, false]);
    sandbox.write("README.md", "See [the guide](src/pay.rs).\n");
    assert!(is_sent_back());
}

#[test]
fn a_flood_of_findings_fits_what_an_agent_is_shown() {
    let sandbox =
        Sandbox::with(&[("AGENTS.md", &format!("{DOC}\n").repeat(300)), ("src/pay.rs", CODE), ("src/lib.rs", "")]);
    break_the_doc(&sandbox);
    let reason = take(&mut call(&sandbox, "claude", stop("claude", false)), "/reason");
    assert!(reason.len() < 10_000);
    assert_says(&reason, &["300 errors", "skillweave verify --worktree"]);
}

#[test]
fn cursor_is_not_sent_back_when_interrupted_nor_twice_through_claudes_settings() {
    let sandbox = documented();
    break_the_doc(&sandbox);
    assert_eq!(call(&sandbox, "cursor", json!({"hook_event_name": "stop", "status": "aborted"})), json!({}));
    let from_cursor =
        json!({"hook_event_name": "stop", "conversation_id": "c", "workspace_roots": [sandbox.root], "loop_count": 0});
    assert!(call(&sandbox, "claude", from_cursor.clone())["followup_message"].is_string());
    run(&sandbox, &["hooks", "install", "--agent", "cursor"], 0);
    assert_eq!(call(&sandbox, "claude", from_cursor), json!({}));
}

#[test]
fn a_wrong_repair_sends_it_back_again_up_to_a_bound() {
    for (agent, _) in AGENTS {
        let sandbox = documented();
        let is_sent_back = |attempt: usize| {
            sandbox.write("AGENTS.md", DOC.replace("pay.rs", &format!("attempt_{attempt}.rs")));
            sends_back(&call(&sandbox, agent, stop(agent, attempt > 0)))
        };
        assert_eq!([0, 1, 2, 3].map(is_sent_back), [true, true, true, false], "{agent}");
    }
}

#[test]
fn where_nothing_can_be_stored_the_agents_own_guard_ends_the_loop() {
    let sandbox = documented();
    sandbox.write(".git/skillweave", "");
    break_the_doc(&sandbox);
    assert_eq!(
        [false, true].map(|is_repeat| sends_back(&call(&sandbox, "claude", stop("claude", is_repeat)))),
        [true, false]
    );
}
