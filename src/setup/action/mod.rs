//! What a GitHub Actions run is to verify, worked out from its event file and its checkout.

mod event;
mod history;

use anyhow::{Context, Result};

pub use self::event::Event;
use self::event::{PullRequest, Push};
use self::history::{History, Revision};
use crate::git::{ObjectId, Repo};

pub struct Plan {
    /// `None` where the event has nothing to compare with, so that every doc at `head` is checked.
    pub base: Option<ObjectId>,
    pub head: ObjectId,
    pub notices: Vec<String>,
}

impl Plan {
    /// Fetches what a shallow checkout lacks. `given_base` replaces the event's choice.
    pub fn new(repo: &Repo, event: &Event, given_base: Option<&str>) -> Result<Self> {
        let checkout = repo.head()?.context("the checkout has no commit; run actions/checkout first")?;
        let mut history = History::new(repo);
        let (base, head) = match (given_base, event) {
            (Some(base), _) => with_base(history.range(&Revision::given(repo, base)?, &checkout.into())?),
            (None, Event::PullRequest(pull)) => with_base(pull_request(&mut history, pull, checkout)?),
            (None, Event::MergeGroup(group)) => {
                with_base(history.range(&group.base_sha.into(), &group.head_sha.into())?)
            }
            (None, Event::Push(push)) => pushed(&mut history, push, checkout)?,
            (None, Event::Other) => (None, checkout),
        };
        Ok(Self { base, head, notices: history.notices })
    }
}

fn with_base((base, head): (ObjectId, ObjectId)) -> (Option<ObjectId>, ObjectId) {
    (Some(base), head)
}

/// The event's `base.sha` can be older than the base branch, and would blame the pull request for others' commits.
fn pull_request(history: &mut History, pull: &PullRequest, checkout: ObjectId) -> Result<(ObjectId, ObjectId)> {
    let head = pull.head.sha;
    if let [base, merged] = history.repo.commit(checkout)?.parents[..]
        && merged == head
        && pull.merged != Some(true)
    {
        return history.range(&base.into(), &checkout.into());
    }
    let from_branch = pull.base.name.as_ref().map(|name| history.range(&Revision::Branch(name.clone()), &head.into()));
    match from_branch {
        // A branch that already holds the head, as after the merge, would leave nothing to check.
        Some(Ok((base, head))) if history.repo.merge_base(base, head)? != head => Ok((base, head)),
        _ => history.range(&pull.base.sha.into(), &head.into()),
    }
}

fn pushed(history: &mut History, push: &Push, checkout: ObjectId) -> Result<(Option<ObjectId>, ObjectId)> {
    let is_set = |id: &ObjectId| id.as_bytes().iter().any(|&byte| byte != 0);
    if !is_set(&push.after) {
        history.notices.push("this push deletes a ref, so it has no change to check".to_owned());
        return Ok((Some(checkout), checkout));
    }
    // After a rebase, `before` parts from the branch at its old fork point, behind others' commits.
    let base = match (Some(push.before).filter(is_set), push.default_branch_elsewhere()) {
        (None, None) => return Ok((None, history.commit(&push.after.into())?)),
        (None, Some(default)) => Revision::Branch(default.to_owned()),
        (Some(_), Some(default)) if push.forced => Revision::Branch(default.to_owned()),
        (Some(before), _) => before.into(),
    };
    history.range(&base, &push.after.into()).map(with_base)
}
