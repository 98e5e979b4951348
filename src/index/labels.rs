//! The labels that the docs of one format set, to which any of them can refer.

use rustc_hash::FxHashMap;

use super::{Cache, Index};
use crate::documents::ids::{IdSettings, ids};
use crate::documents::slug::Slugs;
use crate::documents::{AnchorKind, Format};
use crate::git::{File, Kind};
use crate::text::{one_line, spelling};

/// Below this many docs, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 16;

/// The doc and the line of each, in lower case.
pub struct Labels(FxHashMap<String, (String, u32)>);

impl Index {
    /// Where a label is set that a doc in this format refers to.
    pub fn label(&self, format: Format, name: &str) -> Option<(String, u32)> {
        self.labels(format).0.get(&normal(name)).cloned()
    }

    pub fn nearest_label(&self, format: Format, name: &str) -> Option<String> {
        let (labels, name) = (self.labels(format), normal(name));
        let alike = labels
            .0
            .keys()
            .filter(|label| label.len().abs_diff(name.len()) < 2 && spelling::may_be_within(label, &name, 1));
        let is_shown = |label: &&String| {
            let outline = self.file(&labels.0[*label].0).map(|doc| self.outline(doc, format));
            outline.as_deref().and_then(Option::as_ref).is_some_and(|outline| !outline.is_withheld)
        };
        alike.filter(|label| name.len() >= 8 && strsim::osa_distance(label, &name) == 1).filter(is_shown).min().cloned()
    }

    fn labels(&self, format: Format) -> std::sync::Arc<Labels> {
        // MyST's pages and those in reStructuredText share their labels.
        let format = if format == Format::AsciiDoc { format } else { Format::ReStructuredText };
        self.labels.get(format, || {
            let is_myst = |path| self.site_of(path).is_some_and(|site| site.slugs.contains(&Slugs::Docutils));
            let is_read = |file: &File<'_>| match Format::of(file.path) {
                Some(Format::Markdown) => format != Format::AsciiDoc,
                own => own == Some(format),
            };
            let docs = self.under("").filter(|file| file.kind == Kind::File).filter(is_read);
            let docs = docs.filter(|file| Format::of(file.path) == Some(format) || is_myst(file.path));
            // What is being typed is not worth storing.
            let (unsaved, docs): (Vec<_>, Vec<_>) = docs.partition(|doc| self.snapshot().is_unsaved(doc.path));
            let cache = Cache::open(&self.sources.repo, "labels", 1);
            let found = cache.get_all(&docs, PARALLEL_FROM, |doc| (doc.id, format), |&doc| self.labels_of(doc, format));
            let mut all: Vec<_> = docs.into_iter().zip(found).collect();
            all.extend(unsaved.into_iter().map(|doc| (doc, self.labels_of(doc, format))));
            all.sort_by_key(|(doc, _)| doc.path);
            let placed = all.into_iter().flat_map(|(doc, labels)| {
                labels.into_iter().flatten().map(|(name, line)| (name, (doc.path.to_owned(), line)))
            });
            Labels(placed.collect())
        })
    }

    fn labels_of(&self, doc: File, format: Format) -> Option<Vec<(String, u32)>> {
        let outline = self.outline(doc, format);
        let all = &outline.as_ref().as_ref()?.anchors;
        let is_asciidoc = format == Format::AsciiDoc;
        let is_label = |kind: &AnchorKind| {
            matches!(kind, AnchorKind::Label | AnchorKind::Id) || is_asciidoc && *kind == AnchorKind::Definition
        };
        let mut labels: Vec<_> =
            all.iter().filter(|(it, _)| is_label(&it.kind)).map(|(it, line)| (normal(&it.name), *line)).collect();
        // The file that includes a chapter may set how its ids are made.
        for settings in [IdSettings::default(), IdSettings::of_github()].iter().filter(|_| is_asciidoc) {
            let anchors: Vec<_> = all.iter().map(|(anchor, _)| anchor).collect();
            labels
                .extend(ids(&anchors, Slugs::AsciiDoc, settings).into_iter().map(|(id, at)| (normal(&id), all[at].1)));
        }
        Some(labels)
    }
}

fn normal(name: &str) -> String {
    one_line(name).to_lowercase()
}
