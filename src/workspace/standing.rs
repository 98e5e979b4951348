//! What a doc's place in the repository says of it. This is costly, and is asked only before a finding.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use super::citations::Citations;
use super::docs::{has_read_navigation, is_doc};
use crate::checks::{Binding, Context, Page, Resolution};
use crate::decide::{self, Signal};
use crate::index::Fact;
use crate::index::classify::{self, Area, Audience};
use crate::languages::is_code;
use crate::text::path::{file_name, parent, stem};

/// Up to two of the docs that depend on each fact, of which one is then another doc.
pub type Citers = FxHashMap<u32, Vec<String>>;

impl Workspace {
    pub(super) fn standing_of(&self, page: &Page) -> Option<Signal> {
        let (index, path) = (&self.index, page.path());
        let is_current = self.settings.docs.current.iter().any(|pattern| pattern.matches(path));
        if page.audience == Audience::Asker || classify::is_card(path) || is_current {
            return None;
        }
        let signal = match () {
            () if index.is_frozen(path) || decide::is_work_note(index, &page.document) => Signal::Record,
            () if page.document.is_derived() => Signal::Derived,
            () if !self.is_unlinked(page) => return None,
            () if decide::is_one_of_a_series(index, path) || decide::is_given_up(self.dead_paths(page)) => {
                Signal::Record
            }
            () => Signal::Unlinked,
        };
        signal.is_on().then_some(signal)
    }

    fn is_unlinked(&self, page: &Page) -> bool {
        let path = page.path();
        let is_on_site = self.index.site_of(path).is_some() || decide::is_written_for_a_site(&page.document);
        if page.document.is_source || classify::is_found_by_name(path) || is_on_site {
            return false;
        }
        let (docs, citers) = self.citers.get_or_init(|| self.read_citers());
        let is_linked = |doc: &str| {
            let keys = [file_name(doc), stem(doc)].map(|name| Fact::File(name).key());
            keys.iter().filter_map(|key| citers.get(key)).flatten().any(|citer| citer != doc)
        };
        let others = docs.iter().filter(|doc| !classify::is_found_by_name(doc));
        !is_linked(path) && decide::links_its_docs(others.map(|doc| is_linked(doc))) && !self.is_named_by_source(path)
    }

    /// As Rust's `include_str!` does, or the navigation of a site whose generator is not known.
    fn is_named_by_source(&self, path: &str) -> bool {
        let route = format!("{}/{}", file_name(parent(path)), stem(path));
        let is_named = |source: String| {
            let mut ends = source.match_indices(&route).map(|(at, _)| &source[at + route.len()..]);
            source.contains(&format!("/{}\"", file_name(path)))
                || ends.any(|rest| rest.starts_with(['"', '\'', '\r', '\n']))
        };
        let uses = self.index.uses(stem(path).rsplit(['.', ' ']).next().unwrap_or_default());
        let mut files =
            uses.into_iter().filter(|it| it.is_exact && !it.seen.is_only_in_comments() && it.seen.area <= Area::Site);
        files.any(|it| self.index.sources.text(it.file).is_some_and(is_named))
    }

    fn read_citers(&self) -> (Vec<String>, Citers) {
        let settings = &self.settings.docs;
        let is_read = |path: &str| is_doc(path, settings) || has_read_navigation(path, settings);
        let docs: Vec<_> = self.index.snapshot().files().filter(|file| is_read(file.path)).collect();
        let mut citers = Citers::default();
        for (doc, keys) in docs.iter().zip(Citations::open(&self.index, None).of(&docs)) {
            for key in keys.into_iter().flatten() {
                let known = citers.entry(Fact::key_of(key)).or_default();
                known.extend((known.len() < 2).then(|| doc.path.to_owned()));
            }
        }
        (docs.iter().map(|doc| doc.path.to_owned()).collect(), citers)
    }

    /// How many of a page's paths of source files led nowhere already before the change.
    fn dead_paths(&self, page: &Page) -> usize {
        let index = self.sides().first().map_or(&self.index, |side| &side.earlier(&self.index).index);
        let paths = page.authored_claims().filter(|claim| claim.kind == "path");
        let contexts = paths.map(|claim| Context::new(index, page, claim));
        let dead = contexts.filter(|context| match context.claim.reference.resolve(context) {
            Resolution::Absent(problem) => {
                problem.binding <= Binding::Bare && problem.subject.contains('/') && is_code(&problem.subject)
            }
            _ => false,
        });
        dead.map(|context| context.text()).collect::<FxHashSet<_>>().len()
    }
}
