//! The docs that describe the last release, and are held against its tag.

use std::sync::Arc;

use super::Workspace;
use super::assess::Assessment;
use super::reading::Reading;
use crate::checks::{Binding, Claim, Context, Fit, Problem, Reason, Resolution};
use crate::git::Snapshot;
use crate::index::Index;

pub struct Release {
    tag: String,
    index: Index,
}

impl Workspace {
    /// Whether a claim is held against the release. A link is followed in the docs as they are now.
    pub(super) fn is_of_release(&self, reading: &Reading, claim: &Claim) -> bool {
        let is_listed = self.settings.docs.released.iter().any(|pattern| pattern.matches(reading.page.path()));
        is_listed && claim.kind != "link" && !reading.page.path().is_empty()
    }

    pub(super) fn assess_released(&self, reading: &Reading, now: &Context) -> Assessment {
        let (claim, reference) = (now.claim, &now.claim.reference);
        let unknown = |reason: Reason| Assessment { reasons: vec![reason.described()], ..Assessment::default() };
        // No change to the source can break it.
        if self.sides().iter().any(|side| self.origins(side, reading, claim).next().is_some()) {
            return Assessment {
                reasons: vec![("released", "it describes the last release, and is not new")],
                ..Assessment::default()
            };
        }
        let Some(Release { tag, index }) = self.release.get_or_init(|| self.find_release()) else {
            return unknown(Reason::Outside);
        };
        let context = Context { index, ..*now };
        let mut problem = match reference.resolve(&context) {
            Resolution::Found(target) => return Assessment { target: Some(target), ..Assessment::default() },
            Resolution::Unknown(reason) => return unknown(reason),
            Resolution::Absent(problem) | Resolution::Mismatch(problem) => problem,
        };
        let is_unreleased = matches!(reference.resolve(now), Resolution::Found(target) if target.fit == Fit::Exact);
        if is_unreleased {
            problem = Problem { binding: Binding::Bound, open: None, ..problem };
        }
        let mut fault = self.never_held(reading, &context, &problem, None);
        fault.message = format!("{} at the last release, {tag}", fault.message);
        fault.note = is_unreleased.then(|| "it was added after that release".to_owned());
        self.decide(reading, &context, fault, self.sides().first())
    }

    fn find_release(&self) -> Option<Release> {
        let repo = &self.index.sources.repo;
        let tag = repo.latest_tag()?;
        let snapshot = Snapshot::of_commit(repo, repo.resolve(&format!("refs/tags/{tag}")).ok()?).ok()?;
        Some(Release { tag, index: Index::of(Arc::new(snapshot)) })
    }
}
