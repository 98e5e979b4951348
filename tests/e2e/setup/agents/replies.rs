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
    let told = json!({"systemMessage": "skillweave doubts \"Added tests\": the change touches no test."});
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
