//! The places in a doc that a link can point to, with those of the files that it includes.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::classify::{Area, Audience};
use super::outline::selected_lines;
use super::site::Site;
use super::{Index, Located};
use crate::documents::anchor::{key, keys};
use crate::documents::ids::{IdSettings, ids};
use crate::documents::slug::Slugs;
use crate::documents::{Anchor, AnchorKind, Format, Include};
use crate::model::iter::only;
use crate::text::path::parent;
use crate::text::spelling;
use crate::text::word::Key;

/// Past this many includes, a page's anchors are open, so that no page costs more than linear time.
const MAX_INCLUDES: usize = 100;

#[derive(Default)]
pub struct Anchors {
    /// The line of each id that its site or GitHub gives it, in lower case.
    exact: FxHashMap<String, u32>,
    /// The same for those that some renderer might.
    loose: FxHashMap<Key, u32>,
    /// The same for the labels that its links may go by.
    definitions: FxHashMap<Key, u32>,
    /// Those that can be suggested, in order, each with its line.
    suggested: Vec<(String, u32)>,
    /// Whether it is known which renderer makes its ids.
    pub has_known_rule: bool,
    /// False where a plugin, a component or a file that cannot be read may add more.
    pub is_closed: bool,
    /// Whether it is read through a link, or includes other files.
    pub(super) has_other_files: bool,
}

/// A page's anchors, with those of the files that it includes.
#[derive(Default)]
pub(super) struct Gathered {
    /// Each anchor has its line in the page. The ids of one run are told apart from each other, and not from another's.
    pub runs: Vec<Vec<(Anchor, u32)>>,
    is_open: bool,
    is_withheld: bool,
    /// The files that are being added, each with its part, and how many there have been.
    including: Vec<(String, String)>,
    files: usize,
}

impl Gathered {
    /// Each id with its line.
    pub fn ids(&self, rule: Slugs, settings: &IdSettings) -> Vec<(String, u32)> {
        let of_run = |run: &Vec<(Anchor, u32)>| {
            let anchors: Vec<_> = run.iter().map(|(anchor, _)| anchor).collect();
            ids(&anchors, rule, settings).into_iter().map(|(id, position)| (id, run[position].1)).collect::<Vec<_>>()
        };
        self.runs.iter().flat_map(of_run).collect()
    }
}

impl Index {
    /// `None` where the doc cannot be read.
    pub fn anchors(&self, path: &str) -> Arc<Option<Anchors>> {
        self.anchors.get(path.to_owned(), || {
            let gathered = self.gather(path)?;
            let has_other_files = gathered.files > 1 || self.follow(path).is_none_or(|real| real != path);
            Some(Anchors { has_other_files, ..Anchors::of(path, &gathered, self.site_of(path)) })
        })
    }

    pub(super) fn gather(&self, path: &str) -> Option<Gathered> {
        let mut gathered = Gathered { runs: vec![Vec::new()], ..Gathered::default() };
        let format = Format::of(path).unwrap_or(Format::Markdown);
        self.add_anchors(&mut gathered, (path, ""), format, 0, None).then_some(gathered)
    }

    /// Adds one part of a file to a run, and says whether the file could be read. `line` is that of its include.
    fn add_anchors(
        &self,
        all: &mut Gathered,
        (path, part): (&str, &str),
        format: Format,
        run: usize,
        line: Option<u32>,
    ) -> bool {
        // A file that includes itself brings nothing new.
        let include = (path.to_owned(), part.to_owned());
        if all.including.contains(&include) {
            return true;
        }
        all.files += 1;
        let file = self.follow(path).and_then(|real| self.file(&real)).filter(|_| all.files <= MAX_INCLUDES);
        let outline = file.map(|file| self.outline(file, format));
        let Some(outline) = outline.as_deref().and_then(Option::as_ref) else { return false };
        let lines =
            if part.is_empty() { 0..u32::MAX } else { selected_lines(&self.text(path).unwrap_or_default(), part) };
        all.is_open |= outline.has_hidden_anchors;
        all.is_withheld |= outline.is_withheld;
        all.including.push(include);
        for (anchor, own_line) in outline.anchors.iter().filter(|(_, line)| lines.contains(line)) {
            let line = line.unwrap_or(*own_line);
            let AnchorKind::Include(syntax) = anchor.kind else {
                all.runs[run].push((anchor.clone(), line));
                continue;
            };
            let (target, part) = anchor.name.split_once('#').unwrap_or((&anchor.name, ""));
            // Each MDX file is compiled by itself.
            let run = if syntax == Include::Module { all.runs.len() } else { run };
            all.runs.resize_with(all.runs.len().max(run + 1), Vec::new);
            all.is_open |= match self.included(path, syntax, target) {
                Located::File(file) | Located::Guess(file) => {
                    !self.add_anchors(all, (&file, part), format, run, Some(line))
                }
                _ => true,
            };
        }
        all.including.pop();
        true
    }
}

impl Anchors {
    fn of(path: &str, gathered: &Gathered, site: Option<&Site>) -> Self {
        let (format, folder) = (Format::of(path), parent(path));
        let is_read_on_github = format == Some(Format::Markdown)
            && Area::of_folder(folder) != Area::Site
            && (folder.is_empty() || Audience::of(path) != Audience::Users);
        let has_known_rule = site.map_or(is_read_on_github, |site| !site.slugs.is_empty());
        let mut anchors = Self { has_known_rule, is_closed: !gathered.is_open, ..Self::default() };
        let (usual, on_github) = match format {
            Some(Format::AsciiDoc) => (Slugs::AsciiDoc, Slugs::AsciiDoc),
            Some(Format::ReStructuredText) => (Slugs::Docutils, Slugs::GitHub),
            _ => (Slugs::GitHub, Slugs::GitHub),
        };
        let own = match site.filter(|_| has_known_rule) {
            Some(site) => site
                .slugs
                .iter()
                .filter(|rule| rule.applies_to(path))
                .flat_map(|&rule| gathered.ids(rule, &site.ids))
                .collect(),
            None => gathered.ids(usual, &IdSettings::default()),
        };
        // An attribute that the build sets is part of it.
        anchors.is_closed &= !own.iter().any(|(id, _)| id.contains('{'));
        anchors.suggested = if gathered.is_withheld { Vec::new() } else { own.clone() };
        anchors.suggested.sort_unstable();
        anchors.suggested.dedup_by(|one, other| one.0 == other.0);
        // A page of a site is read on GitHub too, and a link that works there is meant.
        let mut exact = [own, gathered.ids(on_github, &IdSettings::of_github())].concat();
        for (anchor, line) in gathered.runs.iter().flatten() {
            match &anchor.kind {
                AnchorKind::Definition => _ = anchors.definitions.entry(key(&anchor.name)).or_insert(*line),
                AnchorKind::Heading(heading) => exact.extend(heading.id.clone().map(|id| (id, *line))),
                AnchorKind::Titled => exact.push((Slugs::GitHub.of_title(&anchor.name), *line)),
                AnchorKind::Label => exact.push((anchor.name.clone(), *line)),
                _ => {}
            }
            if anchor.kind != AnchorKind::Definition {
                anchor.keys().into_iter().for_each(|key| _ = anchors.loose.entry(key).or_insert(*line));
            }
        }
        anchors.exact = exact.into_iter().rev().map(|(id, line)| (id.to_lowercase(), line)).collect();
        anchors
    }

    pub fn line_of(&self, anchor: &str) -> Option<u32> {
        let anchor = anchor.to_lowercase();
        self.exact.get(&anchor).or_else(|| self.exact.get(anchor.strip_prefix("user-content-")?)).copied()
    }

    /// The id of the heading on this line.
    pub fn id_at(&self, line: u32) -> Option<&str> {
        self.suggested.iter().find(|(_, own)| *own == line).map(|(id, _)| id.as_str())
    }

    /// The line of a heading that some renderer might give this id.
    pub fn loose_line_of(&self, anchor: &str) -> Option<u32> {
        keys(anchor).iter().find_map(|key| self.loose.get(key)).copied()
    }

    pub fn line_of_definition(&self, label: &str) -> Option<u32> {
        self.definitions.get(&key(label)).copied()
    }

    /// The id that is spelt nearly alike, or else the only one that goes on from this.
    pub fn nearest(&self, anchor: &str) -> Option<&str> {
        // Only a suggestion rests on this, so a very long page offers the ids that sort beside it.
        const REACH: usize = 250;
        let (all, at) = (&self.suggested, self.suggested.partition_point(|(id, _)| id.as_str() < anchor));
        let near = all[at.saturating_sub(REACH)..all.len().min(at + REACH)].iter().map(|(id, _)| id.as_str());
        let longer = near.clone().filter(|id| id.starts_with(anchor) || id.ends_with(anchor));
        spelling::nearest(anchor, near).or(only(longer))
    }
}
