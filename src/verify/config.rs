//! The config, pipelines and skills of a snapshot or a folder.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::rules;
use crate::git::{Kind, Snapshot};
use crate::model::settings::{CONFIG_PATH, Settings};
use crate::runtime::Definitions;

/// The config of a snapshot.
pub fn settings_of(snapshot: &Arc<Snapshot>) -> Result<Settings> {
    settings(&Committed(Arc::clone(snapshot)))
}

pub(super) fn settings(definitions: &dyn Definitions) -> Result<Settings> {
    let Some(body) = definitions.read(CONFIG_PATH)? else {
        let misnamed = CONFIG_PATH.replace(".yaml", ".yml");
        ensure!(definitions.read(&misnamed)?.is_none(), "{misnamed} is not read; rename it to {CONFIG_PATH}");
        return Ok(Settings::default());
    };
    let settings = Settings::parse(&body)?;
    rules::refuse_unknown(&settings, &body)?;
    Ok(settings)
}

/// The config, pipelines and skills of a snapshot.
pub(super) struct Committed(pub Arc<Snapshot>);

impl Definitions for Committed {
    fn list(&self, folder: &str) -> Result<Vec<String>> {
        Ok(self.0.under(folder).map(|file| file.path.to_owned()).collect())
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        let file = self.0.follow(path).and_then(|target| self.0.get(&target)).filter(|file| file.kind == Kind::File);
        let Some(file) = file else { return Ok(None) };
        self.0.repo.fetch_absent([file.id]);
        self.0.repo.text(file.id).map(Some).with_context(|| format!("cannot read {path}"))
    }
}
