//! The cards and the query for someone at work on some paths.

use std::sync::Arc;

use anyhow::Result;

use super::config::settings_of;
use crate::cards::{Query, worktree_near};
use crate::git::{Repo, Snapshot};
use crate::model::settings::cards::CardSettings;
use crate::text::path;

/// The working tree's cards, as far as a selection for `paths` needs them, and their settings.
pub fn cards_near(repo: &Arc<Repo>, paths: &[String]) -> Result<(Arc<Snapshot>, CardSettings)> {
    let snapshot = Arc::new(worktree_near(repo, paths)?);
    let settings = settings_of(&snapshot)?.cards;
    match settings.template.as_ref().and_then(|template| path::join("", template)) {
        Some(template) => Ok((Arc::new(worktree_near(repo, &[paths, &[template]].concat())?), settings)),
        None => Ok((snapshot, settings)),
    }
}

/// A query for some files and folders, which need not exist yet, and the snapshot whose cards answer it.
pub fn query_for(repo: &Arc<Repo>, named: Vec<String>) -> Result<(Arc<Snapshot>, Query)> {
    let (snapshot, _) = cards_near(repo, &named)?;
    let below = named.iter().flat_map(|folder| snapshot.under(folder)).map(|file| file.path.to_owned());
    let paths = (!named.is_empty()).then(|| named.iter().cloned().chain(below).collect());
    Ok((snapshot, Query { paths, hints: named, ..Query::default() }))
}
