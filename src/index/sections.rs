//! Which new heading took the place of an old one, told from the text below it.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Certainty, Earlier, Index};
use crate::documents::{AnchorKind, Format, Heading, is_readable};
use crate::git::Version;
use crate::text::{Text, spelling};

/// With this much of their text in common, two sections are the same one.
const SAME: f64 = 0.6;
/// With this much, one is worth suggesting for the other. If they also have one title, they are the same.
const RELATED: f64 = 0.3;

/// Where a heading stands after a change.
pub struct MovedHeading {
    pub path: String,
    pub line: u32,
    /// Before the change, and after it.
    pub titles: [String; 2],
    pub certainty: Certainty,
}

struct Section {
    heading: Heading,
    line: u32,
    /// A hash of each two words in a row.
    phrases: FxHashSet<u64>,
}

/// Those of one doc, before and after a change.
pub(super) struct Sections {
    old: Vec<Section>,
    new: Vec<Section>,
}

/// A heading that a change wrote, held against an old one.
struct Candidate {
    moved: MovedHeading,
    likeness: f64,
    /// It is in the same doc, with as many headings before and after it as the old one had.
    is_in_place: bool,
}

impl Earlier {
    /// What became of the heading that was on this line of the doc at `path`.
    pub fn moved_heading(&self, path: &str, line: u32) -> Option<MovedHeading> {
        let home = self.changes.get(path).filter(|_| self.moment.is_none())?.path();
        let own = self.sections_of(home);
        let position = own.old.iter().position(|section| section.line == line)?;
        let old = &own.old[position];
        let moved = |path: &str, new: &Section| MovedHeading {
            path: path.to_owned(),
            line: new.line,
            titles: [old, new].map(|section| section.heading.title()),
            certainty: Certainty::Sure,
        };
        if self.keeps_lines {
            return own.new.iter().find(|new| new.line == line).map(|new| moved(home, new));
        }
        let (mut candidates, mut namesakes) = (Vec::new(), Vec::new());
        for doc in self.arrivals.keys().filter(|doc| is_readable(doc)) {
            let sections = self.sections_of(doc);
            let is_written = |new: &Section| sections.old.iter().all(|old| old.heading != new.heading);
            for (at, new) in sections.new.iter().enumerate() {
                let is_in_place = doc == home && at == position && own.old.len() == own.new.len();
                let likeness = old.likeness(new, is_in_place);
                if (is_in_place || old.has_like_title(new)) && is_written(new) {
                    namesakes.push((doc, new.line));
                }
                if likeness >= RELATED && is_written(new) {
                    candidates.push(Candidate { moved: moved(doc, new), likeness, is_in_place });
                }
            }
        }
        // Its text may have been put under a new subheading, while the heading itself lives on above that.
        let best = likeliest(candidates)?;
        let mut above = namesakes.into_iter().filter(|&(doc, line)| *doc == best.path && line <= best.line);
        let is_below_it = above.next_back().is_some_and(|(_, line)| self.is_subsection(&best, line));
        Some(MovedHeading { certainty: best.certainty.unless(is_below_it), ..best })
    }

    /// Whether a heading stands in the section that starts on an earlier `line` of its doc.
    fn is_subsection(&self, inner: &MovedHeading, line: u32) -> bool {
        let sections = self.sections_of(&inner.path);
        let mut between = sections.new.iter().filter(|it| (line..=inner.line).contains(&it.line));
        line < inner.line
            && between.next().is_some_and(|outer| between.all(|it| it.heading.level > outer.heading.level))
    }

    /// `path` is the doc's after the change, unless it was deleted.
    fn sections_of(&self, path: &str) -> Arc<Sections> {
        self.sections.get(path.to_owned(), || {
            let change = self.arrivals.get(path).or(self.changes.get(path));
            let read = |version: Option<&Version>| version.and_then(|it| self.index.sections(it)).unwrap_or_default();
            Sections {
                old: read(change.and_then(|it| it.old.as_ref())),
                new: read(change.and_then(|it| it.new.as_ref())),
            }
        })
    }
}

/// It is certain only where no other is as likely.
fn likeliest(mut candidates: Vec<Candidate>) -> Option<MovedHeading> {
    let rank = |it: &Candidate| {
        let keeps_title = it.moved.titles[0] == it.moved.titles[1];
        (keeps_title || it.likeness >= SAME, keeps_title, it.is_in_place)
    };
    candidates.sort_by(|a, b| {
        let by_place = (&b.moved.path, b.moved.line).cmp(&(&a.moved.path, a.moved.line));
        rank(a).cmp(&rank(b)).then(a.likeness.total_cmp(&b.likeness)).then(by_place)
    });
    let best = candidates.pop()?;
    let certainty = Certainty::of(rank(&best).0, candidates.last().is_none_or(|next| rank(next) < rank(&best)));
    Some(MovedHeading { certainty, ..best.moved })
}

impl Section {
    /// The share of their phrases that they have in common. One that stays in its place may have grown.
    fn likeness(&self, new: &Self, is_in_place: bool) -> f64 {
        let shared = self.phrases.intersection(&new.phrases).count();
        match (self.phrases.len(), new.phrases.len()) {
            // With no text, only the titles can tell.
            (0, 0) if is_in_place => {
                if self.has_like_title(new) {
                    SAME
                } else {
                    RELATED
                }
            }
            (0, 0) => 0.0,
            (old, _) if is_in_place => shared as f64 / old.max(1) as f64,
            (old, new) => 2.0 * shared as f64 / (old + new) as f64,
        }
    }

    fn has_like_title(&self, new: &Self) -> bool {
        let [old, new] = [self, new].map(|section| section.heading.title().to_lowercase());
        old.contains(&new) || new.contains(&old) || spelling::are_alike(&old, &new)
    }
}

impl Index {
    fn sections(&self, doc: &Version) -> Option<Vec<Section>> {
        let (outline, text) = (self.outline(doc.file(), Format::Markdown), self.sources.repo.text(doc.id).ok()?);
        let (anchors, text) = (&Option::as_ref(&outline).filter(|it| !it.is_withheld)?.anchors, Text::new("", text));
        let headings = anchors.iter().filter_map(|(anchor, line)| match &anchor.kind {
            AnchorKind::Heading(heading) => Some((heading, *line)),
            _ => None,
        });
        let (mut sections, mut end) = (Vec::<Section>::new(), text.body.len());
        for (heading, line) in headings.rev() {
            let title = text.line_span(line as usize);
            let mut phrases = phrases(&text.body[title.end.min(end)..end]);
            // A heading with nothing but another below it is known by that one's text.
            if let Some(inner) = sections.last().filter(|next| phrases.is_empty() && next.heading.level > heading.level)
            {
                phrases.extend(&inner.phrases);
            }
            sections.push(Section { heading: heading.clone(), line, phrases });
            end = title.start;
        }
        sections.reverse();
        Some(sections)
    }
}

fn phrases(text: &str) -> FxHashSet<u64> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    match &words.collect::<Vec<_>>()[..] {
        [only] => [FxBuildHasher.hash_one(only)].into_iter().collect(),
        words => words.windows(2).map(|pair| FxBuildHasher.hash_one(pair)).collect(),
    }
}
