//! The anchors that one version of a doc shows, whatever site it is on.

use std::ops::Range;
use std::sync::Arc;

use super::classify::is_card;
use super::{Index, sensitivity};
use crate::documents::{Anchor, Document, Format};
use crate::git::File;
use crate::model::settings::cards::Sensitivity;
use crate::text::Text;

pub struct Outline {
    /// Each with its line.
    pub anchors: Vec<(Anchor, u32)>,
    pub has_hidden_anchors: bool,
    /// Whether it is a confidential card, whose words must not be shown.
    pub is_withheld: bool,
}

impl Index {
    /// A file that is no doc is read in the `usual` format. `None` where it cannot be read.
    pub(super) fn outline(&self, file: File, usual: Format) -> Arc<Option<Outline>> {
        let format = Format::of(file.path).unwrap_or(usual);
        self.outlines.get((file.id, format), || {
            let text = Text::new(file.path, self.sources.repo.text(file.id).ok()?);
            let level = sensitivity::of(&text);
            let is_withheld = level >= self.floor && (level > Sensitivity::Public || is_card(file.path));
            let Document { text, anchors, has_hidden_anchors, .. } = Document::parse_as(text, format);
            let lines: Vec<_> = anchors.iter().map(|anchor| text.line_of(anchor.at) as u32).collect();
            Some(Outline { anchors: anchors.into_iter().zip(lines).collect(), has_hidden_anchors, is_withheld })
        })
    }
}

/// The lines that an include selects: a range of them, or a region that comments mark. Otherwise all of them.
pub fn selected_lines(source: &str, part: &str) -> Range<u32> {
    let part = part.trim_matches(['}', '"']);
    if let Some((first, last)) = part.split_once("..").or(part.split_once([':', ','])) {
        return first.parse().unwrap_or(0)..last.parse().map_or(u32::MAX, |last: u32| last.saturating_add(1));
    }
    let marks = [
        format!("start:{part}]"),
        format!("end:{part}]"),
        format!("::{part}[]"),
        format!(": {part} "),
        format!("region {part} "),
    ];
    let mut marked =
        source.lines().zip(1..).filter(|(line, _)| marks.iter().any(|mark| line.contains(mark))).map(|(_, at)| at);
    marked.next().zip(marked.last()).map_or(0..u32::MAX, |(first, last)| first..last)
}
