//! Where each agent keeps its hooks, when it is to call us, and with which command.

use crate::cards::Agent;
use crate::model::settings::cards::name_of;

pub struct Wiring {
    pub path: &'static str,
    pub events: &'static [Event],
    /// What must be so for the agent to run a project's hooks. Otherwise it skips them, and does not say so.
    pub condition: &'static str,
}

pub struct Event {
    pub name: &'static str,
    /// The tools that matter, as the agent's matcher.
    pub tools: Option<&'static str>,
    /// The matcher that the first release wrote, where that was another.
    pub earlier_tools: Option<&'static str>,
}

const fn on(name: &'static str) -> Event {
    Event { name, tools: None, earlier_tools: None }
}

const fn after(name: &'static str, tools: &'static str, earlier_tools: Option<&'static str>) -> Event {
    Event { name, tools: Some(tools), earlier_tools }
}

/// Cards are handed over after a tool has run: no agent shows them sooner, and no answer then can grant a permission.
pub fn wiring(agent: Agent) -> Wiring {
    match agent {
        Agent::Claude => Wiring {
            path: ".claude/settings.json",
            events: &const {
                let earlier = Some("Read|Edit|MultiEdit|Write|NotebookEdit");
                [
                    on("UserPromptSubmit"),
                    after("PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash", earlier),
                    // A script that fails at its end has read its files all the same.
                    after("PostToolUseFailure", "Bash", None),
                    on("PreCompact"),
                    on("Stop"),
                ]
            },
            condition: "start it at the root",
        },
        Agent::Codex => Wiring {
            path: ".codex/hooks.json",
            events: &const {
                [on("UserPromptSubmit"), after("PostToolUse", "Bash|apply_patch", None), on("PreCompact"), on("Stop")]
            },
            condition: "trust the folder, and the hooks with /hooks",
        },
        Agent::Cursor => Wiring {
            path: ".cursor/hooks.json",
            events: &const {
                [
                    on("beforeSubmitPrompt"),
                    after("postToolUse", "Read|Write|Shell", Some("Read|Write")),
                    on("preCompact"),
                    // Its `stop` lacks the final message.
                    on("afterAgentResponse"),
                    on("stop"),
                ]
            },
            condition: "open the root as a trusted workspace",
        },
        Agent::Gemini => Wiring {
            path: ".gemini/settings.json",
            events: &const {
                let tools = "read_file|read_many_files|write_file|replace|run_shell_command";
                [on("BeforeAgent"), after("AfterTool", tools, Some("read_file|write_file|replace")), on("AfterAgent")]
            },
            condition: "start it at the root, and trust the folder",
        },
    }
}

/// The settings are shared through the repository, so this holds no path of one machine.
pub fn call(agent: Agent) -> String {
    format!("skillweave hooks agent {}", name_of(agent))
}

/// The keys of a hook that hold its command. Where skillweave is missing, the shell says so and the agent goes on.
pub fn commands(agent: Agent) -> Vec<(&'static str, String)> {
    let call = call(agent);
    // The call comes last because Cursor, which also runs Claude Code's hooks, appends the payload as a here-document.
    let guarded = format!("skillweave --version >/dev/null || exit 1; {call}");
    match agent {
        Agent::Claude => vec![("command", guarded)],
        Agent::Codex => vec![("command", guarded), ("commandWindows", call)],
        // On Windows it pipes the payload into the first command, so there can be only one. Only exit code 2 blocks it.
        Agent::Cursor => vec![("command", call)],
        // It takes any code above 1 for a block, and shows the error output of a 0. Windows PowerShell has no `||`.
        Agent::Gemini => vec![("command", format!("{call}; exit 0"))],
    }
}
