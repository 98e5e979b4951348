//! EVENT: a pipeline's subscriptions, and their delivery.

use std::time::Duration;

use anyhow::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::redact::redacted_line;
use super::step::Host;
use super::{Capability, http};
use crate::model::yaml::one_or_many;

pub const WEBHOOK_VARIABLE: &str = "SKILLWEAVE_WEBHOOK_URL";
const WEBHOOK_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Subscription {
    pub on: Signal,
    #[serde(default)]
    pub emit: Level,
    /// The default is the trace.
    #[serde(default, deserialize_with = "one_or_many")]
    pub notify: Vec<Route>,
    #[serde(rename = "continue")]
    pub carries_on: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    LowConfidenceDetected,
    SkillFailed,
    PipelineSucceeded,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    Info,
    Warning,
    Alert,
    Failure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    TraceLog,
    Webhook,
    Human,
}

/// An event, as the trace keeps it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub on: Signal,
    pub level: Level,
    pub message: String,
}

impl std::fmt::Display for Event {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.level.serialize(&mut *formatter)?;
        write!(formatter, ": {}", self.message)
    }
}

/// Delivers one run's events.
pub(super) struct Bus<'a> {
    pub subscriptions: &'a [Subscription],
    pub pipeline: &'a str,
    pub run_id: &'a str,
    pub host: &'a Host,
}

impl Bus<'_> {
    /// Whether a subscription to `signal` has `continue: false`.
    pub fn halts_on(&self, signal: Signal) -> bool {
        self.subscriptions
            .iter()
            .any(|subscription| subscription.on == signal && subscription.carries_on == Some(false))
    }

    /// Sends `signal` along every route that subscribes to it, and returns the events meant for the trace.
    pub fn publish(&self, signal: Signal, skill: Option<&str>, what: &str) -> Vec<Event> {
        let mut traced = Vec::new();
        for Subscription { emit, notify, .. } in self.subscriptions.iter().filter(|wanted| wanted.on == signal) {
            let event = Event { on: signal, level: *emit, message: format!("{} {what}", self.pipeline) };
            if notify.contains(&Route::Human) {
                self.host.notice(&event.to_string());
            }
            if notify.contains(&Route::Webhook)
                && let Err(error) = self.post(&event, skill)
            {
                self.host.notice(&format!("the event was not sent to the webhook: {error:#}"));
            }
            if notify.is_empty() || notify.contains(&Route::TraceLog) {
                traced.push(event);
            }
        }
        traced
    }

    fn post(&self, event: &Event, skill: Option<&str>) -> Result<()> {
        let Some(address) = std::env::var(WEBHOOK_VARIABLE).ok().filter(|address| !address.is_empty()) else {
            bail!("{WEBHOOK_VARIABLE} is not set");
        };
        if self.host.policy.denies(Capability::Net) {
            bail!("the policy denies `net`");
        }
        // Chat services show `text`, and read `<!channel>` and `<address|label>` in it as commands.
        let text = event.to_string().replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let body = json!({
            "schema": 1, "event": event.on, "level": event.level, "pipeline": self.pipeline, "run_id": self.run_id,
            "skill": skill, "message": event.message, "text": text,
        });
        let request = http::client()?.post(address).header("content-type", "application/json");
        let response = request.body(redacted_line(&body)).timeout(WEBHOOK_TIMEOUT).send();
        match response.map_err(reqwest::Error::without_url)?.status() {
            status if status.is_success() => Ok(()),
            status => bail!("it answered {status}"),
        }
    }
}
