//! TOOL: a skill that runs a program, with JSON in and JSON out.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::process::{self, Limits};
use crate::model::yaml::one_or_many;
use crate::runtime::{Capability, Json, Step, halt, redact};
use crate::text::decode;

/// How much of a tool's own words a halt quotes.
const QUOTED_CHARACTERS: usize = 400;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolSkill {
    /// The program and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// The only variables that the program gets.
    #[serde(default, deserialize_with = "one_or_many")]
    pub env: Vec<String>,
    /// Seconds, or a time such as `2m`. The default is 30 seconds.
    #[serde(default = "default_timeout", deserialize_with = "duration")]
    #[schemars(with = "Option<serde_json::Value>", !default)]
    timeout: Duration,
    /// In bytes.
    #[serde(default = "default_output_limit")]
    output_limit: u64,
}

fn default_timeout() -> Duration {
    Duration::from_secs(30)
}

fn default_output_limit() -> u64 {
    1 << 20
}

/// Seconds, or words such as `90s` and `2m`.
fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    struct Timeout(Duration);

    impl std::str::FromStr for Timeout {
        type Err = String;

        fn from_str(text: &str) -> Result<Self, String> {
            let signed = text.parse::<jiff::SignedDuration>().or_else(|_| format!("{text}s").parse());
            let positive = signed.ok().filter(|time| time.is_positive() && time.as_hours() < 24);
            positive
                .map(|time| Self(time.unsigned_abs()))
                .ok_or(format!("`{text}` is not a time under a day, such as 30s"))
        }
    }

    crate::model::yaml::parsed(deserializer).map(|Timeout(time)| time)
}

impl ToolSkill {
    pub fn capabilities(&self) -> impl Iterator<Item = Capability> {
        [Capability::Exec].into_iter().chain((!self.env.is_empty()).then_some(Capability::EnvRead))
    }

    pub fn call(&self, step: &Step) -> Result<Json> {
        self.capabilities().try_for_each(|capability| step.require(capability))?;
        let (program, root) = (&self.command[0], std::path::absolute(step.host.policy.root())?);
        let located = process::locate(program, &root).ok_or_else(|| halt(format!("`{program}` is not on PATH")))?;
        let mut command = Command::new(located);
        command.args(&self.command[1..]).current_dir(root).env_clear();
        command.envs(self.env.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));

        let limits = Limits { time: self.timeout, output_bytes: self.output_limit };
        let ended = process::run(command, format!("{}\n", step.input_json()), limits)
            .map_err(|failure| halt(format!("`{program}` {failure}")))?;
        let printed = decode(&ended.stdout);
        let answer = serde_json::from_str::<Json>(&printed);
        // A checker commonly exits with 1 when it has found something; its findings then say what.
        let explains_itself = |answer: &Json| {
            let mut findings = answer["findings"].as_array().into_iter().flatten();
            ended.status.code() == Some(1) && findings.any(|finding| finding["severity"] != "warning")
        };
        match answer {
            Ok(answer) if ended.status.success() || explains_itself(&answer) => Ok(answer),
            Err(error) if ended.status.success() => {
                Err(halt(format!("`{program}` printed no JSON ({error}){}", quote(&printed))))
            }
            _ => Err(halt(format!("`{program}` failed with {}{}", ended.status, quote(&decode(&ended.stderr))))),
        }
    }
}

/// The end of `text`, redacted before it is cut so that no part of a secret is left.
fn quote(text: &str) -> String {
    let text = redact(text.trim());
    let start = text.char_indices().rev().nth(QUOTED_CHARACTERS).map_or(0, |(at, _)| at);
    if text.is_empty() { String::new() } else { format!(": {}", &text[start..]) }
}
