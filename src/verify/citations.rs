//! Which docs and cards cite a file or a declaration.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::config::settings_of;
use crate::cards::{self, Cards};
use crate::git::{Repo, Snapshot};
use crate::model::finding::position_after;
use crate::model::settings::Settings;
use crate::workspace::{Citation, Cited, Workspace};

/// In the working tree.
pub fn cited_by(repo: &Arc<Repo>, given: &Path, name: Option<&str>) -> Result<Vec<Citation>> {
    let snapshot = Arc::new(Snapshot::current(repo)?);
    let settings = settings_of(&snapshot)?;
    let workspace = Workspace::of_history(&snapshot, &settings);
    Ok(of(&workspace.cited(&repo.relative_path(given)?, name)?, &workspace, &settings))
}

/// References and cards' watches, in reading order. What a confidential card cites is part of what it says.
pub(super) fn of(cited: &Cited, workspace: &Workspace, settings: &Settings) -> Vec<Citation> {
    let snapshot = workspace.snapshot();
    let cards = Cards::load(snapshot, &settings.cards);
    let (censor, mut all) = (cards.censor(), workspace.citing(cited));
    all.extend(cards::citing(&cards, cited));
    all.sort_unstable();
    let mut withheld = (String::new(), Default::default());
    all.retain(|Citation { path, line, column, text }| {
        if withheld.0 != *path {
            let doc = snapshot.get(path).and_then(|file| snapshot.text(file).ok());
            withheld = (path.clone(), censor.withheld_in(&doc.unwrap_or_default()));
        }
        withheld.1.range(*line as usize..=position_after((*line, *column), text).0 as usize).next().is_none()
    });
    all
}
