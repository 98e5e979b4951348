//! The places in a doc that a link can point to.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Index;
use crate::documents::Document;
use crate::documents::anchor::{key, keys, slug};
use crate::git::File;
use crate::text::word::Key;
use crate::text::{Text, spelling};

pub struct Anchors {
    /// The line of each.
    lines: FxHashMap<Key, u32>,
    /// Those that can be suggested, in order.
    slugs: Vec<String>,
    /// False where a site's generator adds more.
    pub is_closed: bool,
}

impl Index {
    /// `None` where the doc cannot be read.
    pub fn anchors(&self, file: File) -> Arc<Option<Anchors>> {
        let read = || Some(Anchors::of(&Document::parse(Text::new(file.path, self.sources.repo.text(file.id).ok()?))));
        self.anchors.get((file.id, file.path.ends_with(".mdx")), read)
    }
}

impl Anchors {
    fn of(document: &Document) -> Self {
        let anchors = document.anchors.iter();
        let lines = anchors.clone().rev().map(|anchor| (key(&anchor.title), document.text.line_of(anchor.at) as u32));
        // Sites disagree on the anchor of a title with a dot in it.
        let mut slugs: Vec<_> =
            anchors.filter(|anchor| !anchor.title.contains('.')).map(|anchor| slug(&anchor.title)).collect();
        slugs.sort_unstable();
        slugs.dedup();
        Self { lines: lines.collect(), slugs, is_closed: !document.has_hidden_anchors }
    }

    pub fn line_of(&self, anchor: &str) -> Option<u32> {
        keys(anchor).iter().find_map(|key| self.lines.get(key)).copied()
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        self.lines.keys().copied()
    }

    pub(super) fn has(&self, key: Key) -> bool {
        self.lines.contains_key(&key)
    }

    /// The anchor that is a slip away, or else the only one that goes on from this.
    pub fn nearest(&self, anchor: &str) -> Option<&str> {
        // Only a suggestion rests on this, so a very long page offers the anchors that sort beside it.
        const REACH: usize = 250;
        let at = self.slugs.partition_point(|slug| slug.as_str() < anchor);
        let near = self.slugs[at.saturating_sub(REACH)..self.slugs.len().min(at + REACH)].iter().map(String::as_str);
        let mut longer = near.clone().filter(|slug| slug.starts_with(anchor) || slug.ends_with(anchor));
        spelling::nearest(anchor, near).or(longer.next().filter(|_| longer.next().is_none()))
    }
}
