//! The parts of a long card that concern some files.

mod concern;
mod parts;

pub(super) use self::parts::stems;
use std::cmp::Reverse;

use self::concern::Subject;
use self::parts::Part;
use super::card::Card;
use crate::git::Snapshot;
use crate::text::clipped;

/// The most that is given of one card at a time, so that others fit beside it.
const MAX_BYTES: usize = 5000;
/// Each file is parsed for its names.
const MOST_FILES: usize = 20;
const MAX_OUTLINE_BYTES: usize = 600;

pub struct Excerpts<'a> {
    card: &'a Card,
    parts: Vec<Part<'a>>,
    /// The positions of those that concern the files, the closest first.
    wanted: Vec<usize>,
}

impl<'a> Excerpts<'a> {
    pub fn of(card: &'a Card, paths: &[String], snapshot: &Snapshot) -> Self {
        let parts = parts::of(&card.body);
        let covered = paths.iter().filter(|path| card.scope.covers(path)).take(MOST_FILES);
        let subjects: Vec<_> = covered.map(|path| Subject::of(path, &card.scope.folder, snapshot, &parts)).collect();
        let concern = |part| subjects.iter().filter_map(|subject| subject.concern(part)).max();
        let mut wanted: Vec<_> =
            parts.iter().zip(0..).filter_map(|(part, at)| Some((Reverse(concern(part)?), at))).collect();
        wanted.sort_unstable();
        Self { card, wanted: wanted.into_iter().map(|(_, at)| at).collect(), parts }
    }

    pub fn is_empty(&self) -> bool {
        self.wanted.is_empty()
    }

    /// As many as fit in `room` bytes, in the card's order; or its outline, where none concerns the files.
    /// `is_new` is asked once for each text that would be given, and can leave it out.
    pub fn text(&self, room: usize, mut is_new: impl FnMut(&str) -> bool) -> Option<String> {
        let source = format!("This is only part of {}.", self.card.path);
        let mut room = room.min(MAX_BYTES).checked_sub(source.len())?;
        if self.is_empty() {
            let outline = self.outline();
            return (outline.len() <= room && is_new(&self.card.body)).then(|| outline + &source);
        }
        let mut given = Vec::new();
        for &at in &self.wanted {
            let text = clipped(self.parts[at].text, MAX_BYTES / 2);
            let size =
                self.parts[at].headings.iter().chain([&text.as_str()]).map(|block| block.len() + 2).sum::<usize>();
            if size <= room && is_new(&text) {
                room -= size;
                given.push((at, text));
            }
        }
        given.sort_unstable();
        let (mut blocks, mut above) = (Vec::new(), &[][..]);
        for (at, text) in &given {
            let headings = &self.parts[*at].headings[..];
            blocks.extend(&headings[headings.iter().zip(above).take_while(|(new, old)| new == old).count()..]);
            blocks.push(text.as_str());
            above = headings;
        }
        // Whoever has some of the card knows where the rest is, and needs no outline.
        is_new(&self.card.body);
        (!blocks.is_empty()).then(|| format!("{}\n\n{source}", blocks.join("\n\n")))
    }

    fn outline(&self) -> String {
        let titles = self.parts.iter().filter_map(|part| part.headings.first()?.lines().next());
        let mut titles: Vec<_> = titles.map(|title| title.trim_matches(['#', ' '])).collect();
        titles.dedup();
        let titles = clipped(&titles.join("; "), MAX_OUTLINE_BYTES);
        if titles.is_empty() { String::new() } else { format!("Its sections are: {titles}\n\n") }
    }
}
