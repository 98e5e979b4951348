//! The text that a reader sees of a link, found from where its target is written.

use super::Document;
use crate::text::{Span, span_in};

/// No label that spells a path is longer.
const REACH: usize = 300;

impl Document {
    /// Without the marks of code or emphasis around it.
    pub fn label_of(&self, target: &Span) -> Option<Span> {
        let body = &self.text.body;
        let before = &body[body.floor_char_boundary(target.start.saturating_sub(REACH))..target.start];
        let after = &body[target.end..body.floor_char_boundary(target.end + REACH)];
        let in_markdown = ["](", "](<", "]["].into_iter().find_map(|mark| before.strip_suffix(mark));
        let label = match (in_markdown, before.strip_suffix(" <"), after.strip_prefix('[')) {
            (Some(before), ..) => before.rsplit_once('[')?.1,
            (_, Some(before), _) if after.starts_with(">`") => before.rsplit_once('`')?.1,
            (.., Some(in_asciidoc)) => in_asciidoc.split_once(']')?.0,
            _ if before.ends_with("href=\"") => after.split_once('>')?.1.split_once("</a>")?.0,
            _ => return None,
        };
        let label = label.trim().trim_start_matches("<code>").trim_end_matches("</code>").trim_matches(['`', '*']);
        Some(span_in(body, label))
    }
}
