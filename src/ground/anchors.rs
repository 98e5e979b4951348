//! The places in a doc that a link can point to.

use crate::claims::Doc;
use crate::claims::anchor::{key, keys};
use crate::evidence::Memo;
use crate::git::{File, ObjectId, Snapshot};
use crate::text::spelling::nearest;
use crate::text::word::Key;

/// Signs that a site generator adds headings which the source does not show.
const GENERATORS: &[&str] = &[
    "\n::: ",
    "@include",
    "--8<--",
    "{% include",
    "{{#include",
    "{{<",
    "\nimport ",
    "<script setup",
    "gen-context.js",
];

/// Each broken link is compared with this many headings at most, for a suggestion.
const MAX_COMPARED: usize = 500;

#[derive(Default)]
pub struct Anchors(Memo<ObjectId, Option<Targets>>);

pub struct Targets {
    titles: Vec<String>,
    keys: rustc_hash::FxHashSet<Key>,
    pub is_partly_generated: bool,
}

impl Anchors {
    pub fn of(&self, snapshot: &Snapshot, file: File) -> std::sync::Arc<Option<Targets>> {
        self.0.get(file.id, || snapshot.text(file).ok().map(|text| Targets::of(&Doc::parse(text))))
    }
}

impl Targets {
    fn of(doc: &Doc) -> Self {
        let generates = |sign: &&str| match *sign {
            // A line of prose is a callout's; a dotted name is an API's.
            "\n::: " => doc
                .text
                .body
                .split(sign)
                .skip(1)
                .any(|rest| rest.split_whitespace().next().is_some_and(|word| word.contains(['.', '_']))),
            "\nimport " => doc.text.name.ends_with(".mdx") && doc.text.body.contains(sign),
            _ => doc.text.body.contains(sign),
        };
        let keys = doc.anchors.iter().map(|title| key(title)).collect();
        Self { titles: doc.anchors.clone(), keys, is_partly_generated: GENERATORS.iter().any(generates) }
    }

    pub fn has(&self, anchor: &str) -> bool {
        // A site that keeps capitals may put the titles of the sections above before a heading's own.
        let nested =
            anchor.match_indices('-').filter(|_| anchor.contains(char::is_uppercase)).map(|(at, _)| key(&anchor[at..]));
        keys(anchor).into_iter().chain(nested).any(|key| self.keys.contains(&key))
    }

    pub fn nearest(&self, anchor: &str) -> Option<String> {
        // Sites disagree on the anchor of a title with a dot in it.
        let slugs: Vec<_> = self
            .titles
            .iter()
            .take(MAX_COMPARED)
            .filter(|title| !title.contains('.'))
            .map(|title| slug(title))
            .collect();
        let mut longer = slugs.iter().filter(|slug| slug.starts_with(anchor) || slug.ends_with(anchor));
        let longer = longer.next().filter(|_| longer.next().is_none());
        nearest(anchor, slugs.iter().map(String::as_str)).map(str::to_owned).or(longer.cloned())
    }
}

/// As GitHub makes it.
fn slug(title: &str) -> String {
    let kept = title.trim().chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase).map(|c| if c == ' ' { '-' } else { c }).collect()
}
