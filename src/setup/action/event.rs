//! The parts of GitHub's event file that are read.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::git::ObjectId;

pub enum Event {
    PullRequest(PullRequest),
    MergeGroup(MergeGroup),
    Push(Push),
    /// A schedule, a manual run or anything else that is about no change.
    Other,
}

#[derive(Deserialize)]
pub struct PullRequest {
    title: Option<String>,
    body: Option<String>,
    pub base: End,
    pub head: End,
    pub merged: Option<bool>,
}

#[derive(Deserialize)]
pub struct End {
    #[serde(rename = "ref")]
    pub name: Option<String>,
    pub sha: ObjectId,
}

#[derive(Deserialize)]
pub struct MergeGroup {
    pub base_sha: ObjectId,
    pub head_sha: ObjectId,
}

/// `before` and `after` are all zeros for a ref that is created or deleted.
#[derive(Deserialize)]
pub struct Push {
    #[serde(rename = "ref")]
    name: Option<String>,
    pub before: ObjectId,
    pub after: ObjectId,
    #[serde(default)]
    pub forced: bool,
    repository: Option<Repository>,
}

#[derive(Deserialize)]
struct Repository {
    default_branch: Option<String>,
}

impl Event {
    pub fn parse(name: &str, payload: &str) -> Result<Self> {
        let parse = || -> serde_json::Result<Self> {
            let payload: Value = serde_json::from_str(payload)?;
            match name {
                "push" => Push::deserialize(&payload).map(Self::Push),
                "merge_group" => MergeGroup::deserialize(&payload["merge_group"]).map(Self::MergeGroup),
                _ if name.starts_with("pull_request") => {
                    PullRequest::deserialize(&payload["pull_request"]).map(Self::PullRequest)
                }
                _ => Ok(Self::Other),
            }
        };
        parse().with_context(|| format!("the event file does not hold a `{name}` event"))
    }

    /// A pull request's title and body, laid out as a commit message.
    pub fn description(&self) -> Option<String> {
        let Self::PullRequest(PullRequest { title, body, .. }) = self else { return None };
        Some([title, body].map(|part| part.as_deref().unwrap_or_default()).join("\n\n"))
    }
}

impl Push {
    /// The default branch, unless that is what was pushed.
    pub fn default_branch_elsewhere(&self) -> Option<&str> {
        let default = self.repository.as_ref()?.default_branch.as_deref()?;
        (self.name.as_ref()?.strip_prefix("refs/heads/") != Some(default)).then_some(default)
    }
}
