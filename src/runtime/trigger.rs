//! TRIGGER: when a pipeline should run. The caller brings the occasion, so there is no daemon.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;
use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use super::template::Expression;
use super::{Json, Registry};
use crate::model::settings::Pattern;
use crate::model::yaml::{self, one_or_many};
use crate::text::spelling::did_you_mean;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Trigger {
    #[serde(rename = "type")]
    pub kind: Kind,
    /// For `git_hook` and `git_diff`.
    pub hook: Hook,
    /// For `git_hook`, `git_diff` and `file_watch`. The default is every path.
    #[serde(deserialize_with = "one_or_many")]
    pub paths: Vec<Pattern>,
    /// For `pipeline_completion`. The default is every other pipeline.
    #[serde(deserialize_with = "one_or_many")]
    pub after: Vec<String>,
    pub cron: Option<Schedule>,
    pub condition: Option<Expression>,
    pub human_checkpoint: Option<HumanCheckpoint>,
    webhook: Option<Webhook>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Webhook {
    /// It is not checked: the server that calls skillweave must do that.
    #[schemars(with = "Option<String>")]
    secret: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Manual,
    GitHook,
    GitDiff,
    FileWatch,
    Cron,
    Webhook,
    PipelineCompletion,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Hook {
    #[default]
    PreCommit,
    CommitMsg,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct HumanCheckpoint {
    pub reason: String,
    /// It has no effect, since no run waits for an answer that cannot come.
    #[schemars(with = "Option<Json>")]
    timeout: Option<IgnoredAny>,
}

/// What happened, which a run's steps and its `condition` read as the field `event`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Occasion {
    #[serde(rename = "type")]
    pub kind: Kind,
    pub hook: Option<Hook>,
    /// The paths that changed, or that an audit covers.
    pub paths: Vec<String>,
    /// The pipeline that ended, for `pipeline_completion`.
    pub pipeline: Option<String>,
    /// A webhook's body, or the verdict of the pipeline that ended.
    pub payload: Json,
    pub branch: Option<String>,
    /// Stands for the contents of the change, so that a resumed run can tell whether they are the same.
    pub change_id: Option<String>,
}

/// Why a condition keeps a pipeline from running.
pub struct Held {
    pub reason: String,
    /// Whether the condition names something that the event lacks, which may be a slip.
    pub is_doubtful: bool,
}

impl Trigger {
    /// Whether it waits for the git hook that `occasion` tells of, and for one of its paths.
    pub fn answers_hook(&self, occasion: &Occasion) -> bool {
        let touched = || occasion.paths.iter().any(|path| self.covers(path));
        occasion.hook == Some(self.hook)
            && match self.kind {
                Kind::GitHook => self.paths.is_empty() || touched(),
                Kind::GitDiff => touched(),
                _ => false,
            }
    }

    /// Whether it waits for the pipeline called `ended`.
    pub fn follows(&self, ended: &str) -> bool {
        self.kind == Kind::PipelineCompletion && (self.after.is_empty() || self.after.iter().any(|name| name == ended))
    }

    pub fn covers(&self, path: &str) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|pattern| pattern.matches(path))
    }

    /// A condition reads `event`. The keys of the event and of its payload also stand by themselves.
    pub fn holds_back(&self, occasion: &Occasion) -> Result<Option<Held>> {
        let Some(condition) = &self.condition else { return Ok(None) };
        let event = json!(occasion);
        let mut fields: serde_json::Map<_, _> =
            [&occasion.payload, &event].into_iter().filter_map(Json::as_object).flat_map(Clone::clone).collect();
        fields.insert("event".to_owned(), event);
        let fields = Json::from(fields);
        let lacking = condition.paths().into_iter().find(|path| fields.pointer(&pointer(path)).is_none());
        Ok(match (condition.holds(&fields), lacking) {
            (Ok(true), _) => None,
            (_, Some(path)) => Some(Held { reason: format!("this event has no `{path}`"), is_doubtful: true }),
            (Ok(false), None) => Some(Held { reason: format!("`{condition}` does not hold"), is_doubtful: false }),
            (Err(cause), None) => return Err(cause),
        })
    }

    /// What is wrong with it, each with the key that it is about.
    pub(super) fn problems(&self) -> Vec<(&'static str, String)> {
        let mut problems = Vec::new();
        if self.kind == Kind::Cron && self.cron.is_none() {
            problems.push(("type", "a `cron` trigger needs a `cron` line".to_owned()));
        }
        let Some(condition) = &self.condition else { return problems };
        let event = json!(Occasion::default());
        let keys = || event.as_object().into_iter().flat_map(serde_json::Map::keys).map(String::as_str);
        for path in condition.paths() {
            let key = path.strip_prefix("event.").and_then(|rest| rest.split('.').next());
            if let Some(key) = key.filter(|key| event.get(key).is_none()) {
                problems.push(("condition", format!("an event has no `{key}`{}", did_you_mean(key, keys()))));
            }
        }
        problems
    }

    /// Its keys that can have no effect, so that it may never fire, or fire unguarded.
    pub(super) fn idle_keys(&self, registry: &Registry) -> Vec<(&'static str, String)> {
        let keys: [(_, _, &[Kind]); 4] = [
            ("cron", self.cron.is_some(), &[Kind::Cron]),
            ("paths", !self.paths.is_empty(), &[Kind::GitHook, Kind::GitDiff, Kind::FileWatch]),
            ("hook", self.hook != Hook::default(), &[Kind::GitHook, Kind::GitDiff]),
            ("after", !self.after.is_empty(), &[Kind::PipelineCompletion]),
        ];
        let idle = keys.into_iter().filter(|(_, is_given, kinds)| *is_given && !kinds.contains(&self.kind));
        let idle = idle.map(|(key, ..)| (key, format!("a trigger of type `{}` does not use `{key}`", self.kind)));
        let unknown = self.after.iter().filter_map(|name| registry.pipeline_source(name).err());
        let secret = self.webhook.as_ref().and_then(|webhook| webhook.secret);
        let timeout = self.human_checkpoint.as_ref().and_then(|checkpoint| checkpoint.timeout);
        let unused = [
            secret.map(|_| ("webhook.secret", "`secret` is not checked; your server must check who sent the event")),
            timeout.map(|_| {
                ("human_checkpoint.timeout", "`timeout` has no effect; with no terminal the run halts at once")
            }),
        ];
        let unused = unused.into_iter().flatten().map(|(key, message)| (key, message.to_owned()));
        idle.chain(unknown.map(|cause| ("after", format!("{cause:#}")))).chain(unused).collect()
    }
}

fn pointer(path: &str) -> String {
    format!("/{}", path.replace('.', "/"))
}

/// A cron line, in the machine's time zone.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(with = "String")]
pub struct Schedule(croner::Cron);

impl Schedule {
    /// Whether one of its times falls after `since` and by `now`. With no `since`, the last minute counts.
    pub fn is_due(&self, since: Option<jiff::Timestamp>, now: &ZonedDateTime) -> bool {
        let since = since.unwrap_or(now.timestamp() - jiff::SignedDuration::from_mins(1));
        let next = self.0.find_next_occurrence(&since.to_zoned_datetime(now.time_zone().clone()), false);
        next.is_ok_and(|next| next <= *now)
    }
}

impl FromStr for Schedule {
    type Err = String;

    fn from_str(line: &str) -> Result<Self, String> {
        line.parse().map(Self).map_err(|error| format!("`{line}` is not a cron line: {error}"))
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.0.as_str())
    }
}

impl<'de> Deserialize<'de> for Schedule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_due(line: &str, since: Option<&str>, now: &str) -> bool {
        let now = now.parse::<jiff::Timestamp>().unwrap().to_zoned_datetime(jiff::tz::TimeZone::UTC);
        line.parse::<Schedule>().unwrap().is_due(since.map(|at| at.parse().unwrap()), &now)
    }

    #[test]
    fn a_missed_time_is_caught_up_once() {
        assert!(is_due("0 9 * * *", Some("2026-03-01T09:00:05.5Z"), "2026-03-02T11:30:00Z"));
        assert!(!is_due("0 9 * * *", Some("2026-03-02T11:30:00Z"), "2026-03-02T11:31:00Z"));
        assert!(!is_due("0 9 * * *", Some("2026-03-02T09:00:00.4Z"), "2026-03-02T09:00:30Z"));
    }

    #[test]
    fn the_first_question_covers_one_minute() {
        assert!(is_due("0 9 * * *", None, "2026-03-02T09:00:20Z"));
        assert!(!is_due("0 9 * * *", None, "2026-03-02T09:01:20Z"));
    }
}
