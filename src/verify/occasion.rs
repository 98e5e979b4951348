//! What a session gives a pipeline that a team wrote: the event that started it, and the user's trust.

use super::Session;
use crate::git::{File, FileChange, Version};
use crate::runtime::trigger::{Kind, Occasion};
use crate::runtime::trust::{Standing, Trust};
use crate::runtime::{EVENT, Pipeline, Run, digest};
use crate::skills::Subject;
use crate::text::path::is_within;

impl Session {
    pub fn occasion(&self, kind: Kind) -> Occasion {
        let versions: Vec<Version> = match &self.host.subject {
            Subject::Change { change, .. } => change.files.iter().flat_map(FileChange::versions).cloned().collect(),
            Subject::Audit { snapshot, paths } => {
                let is_named = |file: &File| paths.is_empty() || paths.iter().any(|named| is_within(file.path, named));
                snapshot.files().filter(is_named).map(Version::from).collect()
            }
            Subject::Text => Vec::new(),
        };
        let contents = versions.iter().flat_map(|version| [version.path.as_bytes(), version.id.as_bytes()]);
        let change_id = (!versions.is_empty()).then(|| digest(contents));
        let mut paths: Vec<_> = versions.into_iter().map(|version| version.path).collect();
        paths.dedup();
        let branch = self.host.repo.as_ref().and_then(|repo| repo.branch());
        Occasion { kind, paths, branch, change_id, ..Occasion::default() }
    }

    /// `None` where the user has no folder for configuration.
    pub fn trust<'a>(&'a self, pipeline: &'a Pipeline) -> Option<Trust<'a>> {
        let repository = self.host.repo.as_ref().and_then(|repo| repo.common_dir().canonicalize().ok());
        Trust::of(pipeline, repository.as_ref().unwrap_or(&self.host.root), &self.host.root)
    }

    /// A shipped pipeline needs neither, and pays for neither.
    pub(super) fn with_event_and_trust<'a>(&self, mut run: Run<'a>, pipeline: &Pipeline) -> Run<'a> {
        if pipeline.reads(EVENT) {
            run = run.input(EVENT, self.occasion(Kind::Manual));
        }
        if !self.heeds_trust || pipeline.privileges().is_empty() {
            return run;
        }
        match self.trust(pipeline).map(|trust| trust.standing()).unwrap_or_default() {
            Standing::Granted(capabilities) => run.granting(capabilities),
            Standing::Lapsed => run.noting(&format!(
                "`{0}` or a script that it runs has changed since you trusted it; \
                 review it with `skillweave validate {0}`, then trust it again",
                pipeline.argument()
            )),
            Standing::Unknown => run,
        }
    }
}
