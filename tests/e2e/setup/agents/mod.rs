//! Coding agents' settings, and their protocols on the payloads that their vendors document.

mod cards;
mod conversation;
mod replies;
mod settings;
mod stopping;

use serde_json::{Value, json};

use super::*;

const CARD: &str = "---\nid: skill:cents\nscope:\n  paths: [\"src/pay.rs\"]\nprovenance:\n  reviewed_by: maintainers\n---\n\
                    Amounts are integer cents.\n";

const AGENTS: [(&str, &str); 4] = [
    ("claude", ".claude/settings.json"),
    ("codex", ".codex/hooks.json"),
    ("cursor", ".cursor/hooks.json"),
    ("gemini", ".gemini/settings.json"),
];

fn with_a_card() -> Sandbox {
    let sandbox = documented();
    sandbox.stage(&[("cards/cents.card.md", CARD)]);
    sandbox.commit("Add a card");
    sandbox
}

/// Calls the hook from outside the repository, as an agent may, with `fields` over those that the agent always sends.
#[track_caller]
fn call(sandbox: &Sandbox, agent: &str, fields: Value) -> Value {
    let mut payload = match agent {
        "cursor" => json!({"conversation_id": "one", "generation_id": "g", "workspace_roots": [sandbox.root]}),
        _ => json!({"session_id": "one", "transcript_path": null, "cwd": sandbox.root}),
    };
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let mut hook = sandbox.skillweave(&["hooks", "agent", agent]);
    let ended = hook.current_dir(sandbox.outside("home")).write_stdin(payload.to_string()).assert().success();
    serde_json::from_slice(&ended.get_output().stdout).unwrap()
}

fn touch(sandbox: &Sandbox, agent: &str, path: &str) -> Value {
    let absolute = json!({"file_path": sandbox.root.join(path)});
    let patch = format!("*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch\n");
    let (event, tool, input) = match agent {
        "claude" => ("PostToolUse", "Read", absolute),
        "codex" => ("PostToolUse", "apply_patch", json!({"command": patch})),
        "cursor" => ("postToolUse", "Read", absolute),
        _ => ("AfterTool", "read_file", json!({"file_path": path})),
    };
    json!({"hook_event_name": event, "tool_name": tool, "tool_input": input})
}

fn stop(agent: &str, is_repeat: bool) -> Value {
    match agent {
        "cursor" => json!({"hook_event_name": "stop", "status": "completed", "loop_count": u8::from(is_repeat)}),
        "gemini" => json!({"hook_event_name": "AfterAgent", "prompt_response": "Done", "stop_hook_active": is_repeat}),
        _ => json!({"hook_event_name": "Stop", "last_assistant_message": "Done", "stop_hook_active": is_repeat}),
    }
}

/// Takes the text at `pointer` out of an answer, so that the rest can be compared whole.
#[track_caller]
fn take(answer: &mut Value, pointer: &str) -> String {
    let shown = answer.to_string();
    answer.pointer_mut(pointer).expect(&shown).take().as_str().unwrap().to_owned()
}

fn prompt(sandbox: &Sandbox, agent: &str) {
    let (event, answer) = match agent {
        "cursor" => ("beforeSubmitPrompt", json!({"continue": true})),
        "gemini" => ("BeforeAgent", json!({})),
        _ => ("UserPromptSubmit", json!({})),
    };
    assert_eq!(call(sandbox, agent, json!({"hook_event_name": event, "prompt": "Go on"})), answer);
}

fn sends_back(answer: &Value) -> bool {
    answer.get("decision").or(answer.get("followup_message")).is_some()
}
