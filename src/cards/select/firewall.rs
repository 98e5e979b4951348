//! What is shown of a card: its text, a summary of an oversized one, or a marker for a confidential one.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser, Tag};

use crate::cards::card::Card;
use crate::model::settings::cards::{CardSettings, name_of};
use crate::text::clipped;

/// A first paragraph can be as oversized as its card.
const MAX_SUMMARY_BYTES: usize = 1000;

pub fn shown<'a>(card: &'a Card, settings: &CardSettings) -> Cow<'a, str> {
    if card.is_confidential(settings) {
        format!("[redacted: {}]", name_of(card.sensitivity)).into()
    } else if card.is_abridged(settings) {
        let summary = clipped(first_paragraph(&card.body), MAX_SUMMARY_BYTES);
        format!("{summary}\n\nThe whole text is in {}.", card.path).into()
    } else {
        card.body.as_str().into()
    }
}

/// The first block that is neither a heading nor a comment.
fn first_paragraph(markdown: &str) -> &str {
    let opening = &markdown[..markdown.floor_char_boundary(4 * MAX_SUMMARY_BYTES)];
    let mut blocks = Parser::new(opening).into_offset_iter();
    let first = blocks.find(|(event, _)| matches!(event, Event::Start(Tag::Paragraph | Tag::List(_))));
    first.map_or(opening, |(_, span)| opening[span].trim_end())
}
