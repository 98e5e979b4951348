//! The agent's final message, held against what it did.

use super::*;

/// The answer to a stop that follows `reply`.
fn after(sandbox: &Sandbox, agent: &str, reply: &str, is_repeat: bool) -> Value {
    let mut payload = stop(agent, is_repeat);
    match agent {
        "cursor" => drop(call(sandbox, agent, json!({"hook_event_name": "afterAgentResponse", "text": reply}))),
        "gemini" => payload["prompt_response"] = reply.into(),
        _ => payload["last_assistant_message"] = reply.into(),
    }
    call(sandbox, agent, payload)
}

#[test]
fn each_agent_is_sent_back_for_what_it_did_not_do_until_it_does_it() {
    for (agent, _) in AGENTS {
        let sandbox = documented();
        prompt(&sandbox, agent);
        let answer = after(&sandbox, agent, "Added `validate_refund()`.", false).to_string();
        assert_says(&answer, &["your final message", "not-added", "validate_refund"]);
        sandbox.stage(&[("src/refund.rs", "pub fn validate_refund() {}\n")]);
        sandbox.commit("Tidy");
        assert_eq!(after(&sandbox, agent, "I have added `validate_refund()` in `src/refund.rs`.", true), json!({}));
    }
}

#[test]
fn what_it_says_that_it_did_is_a_claim_in_any_layout() {
    let sandbox = documented();
    let replies = [
        "Done! I've updated `src/pay.rs`.",
        "## Summary\n\n- Removed `charge_card()`",
        "Changes:\n- `src/pay.rs`: added rounding",
        "Added `validate_refund()`.\n\nSkillweave-Waive: not-added because",
        &format!("Updated [pay.rs]({0}/src/pay.rs:2).", sandbox.root.display()),
        &format!("Created {0}/src/limits.rs.", sandbox.root.display()),
        "To fix this, I went ahead and added `cap_refund()`.",
        "In `src/pay.rs`, I added `cap_fee()`.",
        "`round_fee()` has been added.",
        "After a review of the plan, I added `split_fee()`.",
    ];
    for reply in replies {
        assert_eq!(after(&sandbox, "claude", reply, false)["decision"], "block", "{reply}");
        after(&sandbox, "claude", "Done.", true);
    }
}

#[test]
fn advice_plans_and_explanations_are_none() {
    let sandbox = documented();
    let replies = [
        "To fix it:\n\n1. Add `validate_refund()`\n2. Update `src/pay.rs`\n3. Add tests\n4. Bump serde to 2.0.0",
        "The best place is `src/refund.rs`, beside `charge_card()`.",
        "- `src/pay.rs`: handles payments\n- `src/lib.rs`: exports it",
        "I propose a new `validate_refund()` function. New tests cover it then.",
        "Here is what happened in the last commits:\n\n- Added `charge_card()`",
        "- `1d793d6`: Removed `charge_card()`",
        "## Plan\n\n### New files\n- `src/limits.rs`\n\n### Modified files\n- `src/pay.rs`",
        "Added `src/pay.rs` to the staging area.",
        "Removed `__pycache__` and deleted `debug_refund.py`.",
        "Shall I add `validate_refund()`? I have not added it.",
        "",
    ];
    for reply in replies {
        assert_eq!(after(&sandbox, "claude", reply, false), json!({}), "{reply}");
    }
}

#[test]
fn it_may_describe_the_users_uncommitted_work() {
    let sandbox = documented();
    sandbox.write("src/refund.rs", "pub fn validate_refund() {}\n");
    prompt(&sandbox, "claude");
    assert_eq!(after(&sandbox, "claude", "Your change:\n- Added `validate_refund()`", false), json!({}));
    assert_eq!(after(&sandbox, "claude", "Added `send_refund()`.", false)["decision"], "block");
}

#[test]
fn a_warning_goes_to_the_user_and_sends_it_back_only_as_an_error() {
    let sandbox = documented();
    let told = json!({"systemMessage": "skillweave: the reply says \"Added tests\", but the change touches no test"});
    assert_eq!(after(&sandbox, "claude", "Added tests.", false), told);
    sandbox.write(".skillweave/config.yaml", "rules: {no-test-change: error}\n");
    assert_eq!(after(&sandbox, "claude", "Added tests.", false)["decision"], "block");
}

#[test]
fn gemini_is_not_held_again_to_what_it_was_sent_back_for() {
    let sandbox = documented();
    let first = "Added `validate_refund()`.";
    assert_eq!(after(&sandbox, "gemini", first, false)["decision"], "deny");
    let second = after(&sandbox, "gemini", &format!("{first}\nI added `check_refund()`."), true).to_string();
    assert!(second.contains("check_refund") && !second.contains("validate_refund"), "{second}");
}

#[test]
fn it_may_tell_of_undoing_an_earlier_turn() {
    let sandbox = documented();
    prompt(&sandbox, "claude");
    sandbox.write("src/pay.rs", format!("{CODE}pub fn fee() {{}}\n"));
    assert_eq!(after(&sandbox, "claude", "Added `fee()`.", false), json!({}));
    prompt(&sandbox, "claude");
    sandbox.write("src/pay.rs", CODE);
    assert_eq!(after(&sandbox, "claude", "Updated `src/pay.rs`: removed `fee()`.", false), json!({}));
}

#[test]
fn it_may_tell_of_work_on_another_branch_or_in_another_worktree() {
    let shell = |cwd: &Path, script: &str| json!({"hook_event_name": "PostToolUse", "cwd": cwd, "tool_input": {"command": script}});
    for way in 0..3 {
        let sandbox = documented();
        sandbox.git(&["worktree", "add", "--quiet", "../linked"]);
        prompt(&sandbox, "codex");
        match way {
            0 => drop(call(&sandbox, "codex", shell(&sandbox.root, "cd ../linked && make"))),
            1 => drop(call(&sandbox, "codex", shell(&sandbox.outside("linked"), "make"))),
            _ => {
                sandbox.git(&["switch", "--quiet", "--create", "topic"]);
                sandbox.stage(&[("src/fee.rs", "pub fn fee() {}\n")]);
                sandbox.commit("Tidy");
                sandbox.git(&["switch", "--quiet", "-"]);
            }
        }
        assert_eq!(after(&sandbox, "codex", "I added `fee()`.", false), json!({}), "{way}");
    }
}
