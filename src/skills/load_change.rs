//! `load-change`: which docs a change writes or may affect, or which an audit covers.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::host::{Host, Subject};
use crate::git::{FileChange, Version};
use crate::runtime::{Class, Contract, Field, Skill, Step, Value, halt};
use crate::text::count;
use crate::workspace::Workspace;

pub const CHANGE: Field<Loaded> = Field::new("change");

pub struct Loaded {
    /// `None` where only the message is verified.
    pub workspace: Option<Workspace>,
    /// The docs and cards to verify.
    pub docs: Vec<Version>,
    files: Vec<FileChange>,
}

impl Value for Loaded {
    fn to_json(&self) -> Json {
        json!({ "files": self.files, "docs": self.docs })
    }
}

pub struct LoadChange;

impl Skill for LoadChange {
    fn contract(&self) -> Contract {
        Contract::new("load-change", Class::Deterministic)
            .does("lists the changed files, and the docs and cards that the change writes or may affect")
            .does_not("read the disk in place of the index or a commit")
            .writes(CHANGE)
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let host = step.service::<Host>()?;
        let workspace = match &host.subject {
            Subject::Change { .. } if host.message_only => None,
            Subject::Change { change, .. } => Some(Workspace::of_change(change, &host.settings)),
            Subject::Audit { snapshot, paths } => Some(Workspace::of_snapshot(snapshot, paths, &host.settings)?),
            Subject::Text => {
                return Err(halt("there is no change; name one with --staged, --worktree, --base or --all"));
            }
        };
        host.unfinished_merge().into_iter().for_each(|notice| step.notice(notice));
        let docs = workspace.iter().flat_map(Workspace::docs).cloned().collect::<Vec<_>>();
        let files = host.change().map(|change| change.files.clone()).unwrap_or_default();
        step.summary(format!("{}, {} to verify", count(files.len(), "changed file"), count(docs.len(), "doc")));
        step.set(CHANGE, Loaded { workspace, docs, files })
    }
}
