//! What an agent sends to a hook, and the answers that it understands.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::shell;
use super::touched::Touched;
use crate::cards::Agent;
use crate::git::Repo;

/// The keys under which the agents' tools take a file.
const PATH_KEYS: [&str; 4] = ["file_path", "notebook_path", "absolute_path", "path"];

/// The lines of one of Codex's patches that name a file.
const PATCH_HEADERS: [&str; 4] = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

/// The keys under which a shell tool takes the folder to run in.
const FOLDER_KEYS: [&str; 3] = ["dir_path", "working_directory", "cwd"];

/// What the agent is doing, as far as it concerns us.
#[derive(Debug, PartialEq)]
pub enum Moment {
    /// It is given a prompt.
    Starting,
    /// It has used a tool.
    Touching,
    /// Its context is being summarised, which loses the cards that it was handed.
    Compacting,
    /// It has said something, which may be its last word.
    Replying,
    /// It wants to stop.
    Stopping,
    Other,
}

pub struct Call {
    /// The agent that is really calling: Cursor also runs the hooks in Claude Code's settings.
    pub agent: Agent,
    payload: Payload,
}

#[derive(Deserialize)]
struct Payload {
    hook_event_name: String,
    session_id: Option<String>,
    conversation_id: Option<String>,
    agent_id: Option<String>,
    cwd: Option<PathBuf>,
    workspace_roots: Option<Vec<PathBuf>>,
    tool_name: Option<String>,
    #[serde(default)]
    tool_input: Value,
    stop_hook_active: Option<bool>,
    loop_count: Option<u32>,
    status: Option<String>,
    last_assistant_message: Option<String>,
    prompt_response: Option<String>,
    text: Option<String>,
}

impl Call {
    pub fn parse(named: Agent, input: &str) -> Result<Self> {
        let payload: Payload = serde_json::from_str(input).context("stdin does not hold a hook's JSON payload")?;
        let is_cursor = payload.conversation_id.is_some() && payload.workspace_roots.is_some();
        Ok(Self { agent: if is_cursor { Agent::Cursor } else { named }, payload })
    }

    /// The folder that the agent works in.
    pub fn folder(&self) -> &Path {
        let named = self.payload.cwd.iter().chain(self.payload.workspace_roots.iter().flatten());
        named.map(PathBuf::as_path).find(|folder| folder.is_dir()).unwrap_or(Path::new("."))
    }

    pub(super) fn conversation(&self) -> &str {
        self.payload.conversation_id.as_deref().or(self.payload.session_id.as_deref()).unwrap_or_default()
    }

    /// A subagent has a context window of its own.
    pub(super) fn subagent(&self) -> Option<&str> {
        self.payload.agent_id.as_deref()
    }

    pub fn moment(&self) -> Moment {
        let was_interrupted = self.payload.status.as_ref().is_some_and(|status| status != "completed");
        match self.payload.hook_event_name.to_ascii_lowercase().as_str() {
            "sessionstart" | "userpromptsubmit" | "beforesubmitprompt" | "beforeagent" => Moment::Starting,
            "posttooluse" | "posttoolusefailure" | "aftertool" => Moment::Touching,
            "pretooluse" if self.agent != Agent::Cursor => Moment::Touching,
            "precompact" => Moment::Compacting,
            "afteragentresponse" => Moment::Replying,
            "stop" | "afteragent" if !was_interrupted => Moment::Stopping,
            _ => Moment::Other,
        }
    }

    /// Whether the agent says that a hook has already sent it back in this turn.
    pub(super) fn was_sent_back(&self) -> bool {
        self.payload.stop_hook_active == Some(true) || self.payload.loop_count.is_some_and(|count| count > 0)
    }

    pub(super) fn reply(&self) -> Option<&str> {
        let Payload { last_assistant_message, prompt_response, text, .. } = &self.payload;
        [last_assistant_message, prompt_response, text].into_iter().find_map(Option::as_deref)
    }

    /// Whether its tool cannot have changed a file.
    pub fn only_reads(&self) -> bool {
        self.payload.tool_name.as_ref().is_some_and(|tool| tool.to_ascii_lowercase().starts_with("read"))
    }

    /// What its tool read or edited.
    pub fn touched<'a>(&self, repo: &'a Arc<Repo>) -> Touched<'a> {
        let (input, mut touched) = (&self.payload.tool_input, Touched::new(repo));
        let command = input["command"].as_str().unwrap_or_default();
        let named = PATH_KEYS.iter().filter_map(|key| input[key].as_str());
        let patched = command.lines().filter_map(|line| PATCH_HEADERS.iter().find_map(|it| line.strip_prefix(it)));
        named.chain(patched).for_each(|path| touched.add(&self.folder().join(path.trim_end())));
        let globs = input["include"].as_array().into_iter().flatten().filter_map(Value::as_str);
        globs.for_each(|glob| _ = touched.add_existing(self.folder(), glob));
        if !command.starts_with("*** Begin Patch") {
            let folder = FOLDER_KEYS.iter().find_map(|key| input[key].as_str()).unwrap_or_default();
            shell::add_files(command, &self.folder().join(folder), &mut touched);
        }
        touched
    }

    /// The answer that lets the agent go on as it was.
    pub fn carry_on(&self) -> Value {
        if self.payload.hook_event_name == "beforeSubmitPrompt" { json!({"continue": true}) } else { json!({}) }
    }

    /// The answer that shows `text` to the user and not to the model. Cursor has none.
    pub fn tell_user(&self, text: &str) -> Value {
        if self.agent == Agent::Cursor { json!({}) } else { json!({"systemMessage": text}) }
    }

    /// The answer that adds `text` to what the model sees. It makes no decision, so every permission prompt stays.
    pub fn add_context(&self, text: &str) -> Value {
        match self.agent {
            Agent::Cursor => json!({"additional_context": text}),
            _ => {
                json!({"hookSpecificOutput": {"hookEventName": self.payload.hook_event_name, "additionalContext": text}})
            }
        }
    }

    /// The answer that has the agent go on, with `reason` as its next prompt.
    pub fn send_back(&self, reason: &str) -> Value {
        match self.agent {
            Agent::Claude | Agent::Codex => json!({"decision": "block", "reason": reason}),
            Agent::Gemini => json!({"decision": "deny", "reason": reason}),
            Agent::Cursor => json!({"followup_message": reason}),
        }
    }
}
