//! `load-change`: which docs a change writes or may affect, or which an audit covers.

use std::sync::Arc;

use anyhow::{Result, bail};
use serde_json::{Value as Json, json};

use super::host::{Host, Subject};
use crate::claims::is_doc;
use crate::evidence::Evidence;
use crate::git::{FileChange, Kind, Snapshot, Version};
use crate::ground::{Against, Impact};
use crate::model::settings::DocSettings;
use crate::runtime::{Class, Contract, Field, Skill, Step, Value, halt};
use crate::text::count;

pub const CHANGE: Field<Loaded> = Field::new("change");

pub struct Loaded {
    pub scope: Scope,
    /// The docs and cards to verify.
    pub docs: Vec<Version>,
    files: Vec<FileChange>,
}

pub enum Scope {
    Change(Impact),
    Audit(Evidence),
    /// Only the message is verified.
    Message,
}

impl Scope {
    pub fn against(&self) -> Option<Against<'_>> {
        match self {
            Self::Change(impact) => Some(Against::Change(impact)),
            Self::Audit(evidence) => Some(Against::Audit(evidence)),
            Self::Message => None,
        }
    }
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
        let (scope, docs) = match &host.subject {
            Subject::Change { .. } if host.message_only => (Scope::Message, Vec::new()),
            Subject::Change { change, .. } => {
                let impact = Impact::of(Arc::clone(change), &host.settings);
                let docs = impact.docs().iter().map(|&doc| doc.into()).collect();
                (Scope::Change(impact), docs)
            }
            Subject::Audit { snapshot, paths } => {
                let docs = audited(snapshot, paths, &host.settings.docs)?;
                snapshot.repo.fetch_absent(docs.iter().map(|doc| doc.id));
                (Scope::Audit(Evidence::new(Arc::clone(snapshot))), docs)
            }
            Subject::Text => {
                return Err(halt("there is no change; name one with --staged, --worktree, --base or --all"));
            }
        };
        let files = host.change().map(|change| change.files.clone()).unwrap_or_default();
        step.summary(format!("{}, {} to verify", count(files.len(), "changed file"), count(docs.len(), "doc")));
        step.set(CHANGE, Loaded { scope, docs, files })
    }
}

/// A file that is named is verified whatever it is called; a folder gives its docs.
fn audited(snapshot: &Snapshot, paths: &[String], settings: &DocSettings) -> Result<Vec<Version>> {
    let docs_under = |folder: &str| -> Vec<Version> {
        let docs = snapshot.under(folder).filter(|file| file.kind == Kind::File && is_doc(file.path, settings));
        docs.map(Version::from).collect()
    };
    if paths.is_empty() {
        return Ok(docs_under(""));
    }
    let mut docs = Vec::new();
    for path in paths {
        let Some(target) = snapshot.follow(path) else {
            bail!("`{path}` leads out of the repository, into a submodule, or round a loop of links")
        };
        match snapshot.get(&target) {
            Some(file) if file.kind == Kind::File => docs.push(file.into()),
            Some(_) => bail!("`{path}` is a submodule; run skillweave inside it"),
            None if snapshot.is_folder(&target) => docs.extend(docs_under(&target)),
            None => bail!("`{path}` does not exist, or git ignores it"),
        }
    }
    docs.sort_by(|a, b| a.path.cmp(&b.path));
    docs.dedup();
    Ok(docs)
}
