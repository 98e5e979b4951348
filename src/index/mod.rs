//! What a repository offers: its files, its declarations and its packages. Each part is worked out on first use, since
//! most commits need none.

mod anchors;
pub mod api;
mod cache;
mod certainty;
pub mod classify;
pub mod commands;
mod declared;
mod disturbed;
mod earlier;
mod fact;
mod files;
mod history;
mod includes;
mod labels;
mod losses;
pub mod manifest;
mod memo;
mod moves;
mod names;
mod outline;
mod page_losses;
mod project;
mod renames;
mod sections;
pub mod sensitivity;
pub mod settings;
pub mod sigmap;
mod signatures;
pub mod site;
mod sources;
mod tasks;
mod vanished;
mod words;

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::anchors::Anchors;
pub use self::cache::Cache;
pub use self::certainty::Certainty;
pub use self::declared::{Declared, Use};
pub use self::earlier::Earlier;
pub use self::fact::Fact;
pub use self::history::{History, Moment};
pub use self::includes::Located;
use self::labels::Labels;
pub use self::losses::Losses;
pub use self::memo::Memo;
use self::names::Names;
use self::outline::Outline;
pub use self::project::{Installed, Project};
pub use self::sections::MovedHeading;
use self::site::Site;
pub use self::sources::{Facts, Sources, declarations_of};
pub use self::tasks::TaskList;
use self::words::Words;
use crate::documents::Format;
use crate::git::{File, FileChange, Ignores, ObjectId, Snapshot, Version};
use crate::languages::{Runner, Values};
use crate::model::settings::cards::Sensitivity;
use crate::text::path::file_name;

/// A snapshot, or what it was before some of its files changed. The second shares the work done for the first.
pub struct Index {
    pub sources: Arc<Sources>,
    /// The snapshot, then any files that are put back.
    layers: Vec<Layer>,
    /// The snapshot's paths that are taken away.
    hidden: FxHashSet<String>,
    /// From this level up, a doc's anchors can be linked to, and are never offered or quoted.
    floor: Sensitivity,
    project: Arc<OnceLock<Project>>,
    ignores: Arc<OnceLock<Ignores>>,
    answers: api::Answers,
    task_files: OnceLock<Vec<(Runner, Version)>>,
    task_lists: Memo<(Runner, String), TaskList>,
    programs: Memo<String, Option<commands::Program>>,
    schemas: OnceLock<Vec<Arc<settings::Schema>>>,
    standings: Memo<u64, settings::Standings>,
    entries: Memo<String, Vec<String>>,
    lengths: Memo<String, Option<usize>>,
    outlines: Arc<Memo<(ObjectId, Format), Option<Outline>>>,
    anchors: Memo<String, Option<Anchors>>,
    labels: Memo<Format, Labels>,
    configs: Arc<Memo<ObjectId, Option<Values>>>,
    sites: OnceLock<Vec<Site>>,
    imported: OnceLock<FxHashSet<String>>,
    includers: OnceLock<FxHashMap<String, Vec<String>>>,
}

#[derive(Clone)]
struct Layer {
    snapshot: Arc<Snapshot>,
    names: Arc<OnceLock<Names>>,
    words: Arc<Words>,
}

impl Layer {
    fn of(snapshot: Arc<Snapshot>, sources: &Arc<Sources>, is_whole_tree: bool) -> Self {
        Self { words: Arc::new(Words::of(&snapshot, sources, is_whole_tree)), snapshot, names: Arc::default() }
    }
}

impl Index {
    pub fn of(snapshot: Arc<Snapshot>) -> Self {
        let sources = Sources::of(&snapshot.repo);
        Self::new(vec![Layer::of(snapshot, &sources, true)], sources)
    }

    #[must_use]
    pub fn withholding(self, floor: Sensitivity) -> Self {
        Self { floor, ..self }
    }

    fn new(layers: Vec<Layer>, sources: Arc<Sources>) -> Self {
        Self {
            layers,
            sources,
            hidden: FxHashSet::default(),
            floor: Sensitivity::Confidential,
            project: Arc::default(),
            ignores: Arc::default(),
            answers: api::Answers::default(),
            task_files: OnceLock::new(),
            task_lists: Memo::default(),
            programs: Memo::default(),
            schemas: OnceLock::new(),
            standings: Memo::default(),
            entries: Memo::default(),
            lengths: Memo::default(),
            outlines: Arc::default(),
            configs: Arc::default(),
            anchors: Memo::default(),
            labels: Memo::default(),
            sites: OnceLock::new(),
            imported: OnceLock::new(),
            includers: OnceLock::new(),
        }
    }

    /// The same snapshot with these changes undone.
    fn before(&self, changes: &[FileChange]) -> Self {
        let restored = Snapshot::of_files(&self.sources.repo, changes.iter().flat_map(|change| &change.old));
        let hidden: FxHashSet<_> =
            changes.iter().flat_map(FileChange::versions).map(|version| version.path.clone()).collect();
        let touches = |is_read: fn(&str) -> bool| hidden.iter().any(|path| is_read(path));
        let layers = vec![self.layers[0].clone(), Layer::of(Arc::new(restored), &self.sources, false)];
        Self {
            project: if touches(manifest::is_manifest) { Arc::default() } else { Arc::clone(&self.project) },
            ignores: if touches(|path| file_name(path) == ".gitignore") {
                Arc::default()
            } else {
                Arc::clone(&self.ignores)
            },
            outlines: Arc::clone(&self.outlines),
            configs: Arc::clone(&self.configs),
            hidden,
            floor: self.floor,
            ..Self::new(layers, Arc::clone(&self.sources))
        }
    }

    /// Lays a text over one of the snapshot's docs. Docs are no evidence, so all that is known of the source stays.
    pub fn edit_doc(&mut self, path: &str, text: &str) -> Result<()> {
        let old = self.file(path).with_context(|| format!("`{path}` is not in the snapshot"))?.id;
        self.layers[0].snapshot = Arc::new(self.snapshot().with_texts([(path, text)])?);
        self.outlines.retain(|(id, _), _| *id != old);
        self.anchors.retain(|doc, anchors| doc != path && anchors.as_ref().is_some_and(|it| !it.has_other_files));
        (self.lengths, self.labels) = Default::default();
        Ok(())
    }

    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.layers[0].snapshot
    }

    pub fn project(&self) -> &Project {
        self.project.get_or_init(|| Project::of(self))
    }

    pub fn facts(&self, file: File) -> Arc<Facts> {
        self.sources.facts(file)
    }

    /// What `find` gives in each layer, without what is hidden.
    fn visible<'a, T, I: IntoIterator<Item = (File<'a>, T)>>(
        &'a self,
        find: impl Fn(&'a Layer) -> I,
    ) -> impl Iterator<Item = (File<'a>, T)> {
        self.layers.iter().enumerate().flat_map(move |(depth, layer)| {
            let is_visible = move |file: &File| depth > 0 || self.hidden.is_empty() || !self.hidden.contains(file.path);
            find(layer).into_iter().filter(move |(file, _)| is_visible(file))
        })
    }
}
