//! A long card, cut into parts that can be read alone.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use crate::text::Span;
use crate::text::word::pieces;

/// A longer section is cut between its blocks and the items of its lists.
const LONGEST_WHOLE: usize = 2000;

pub struct Part<'a> {
    /// Those above it as they are written, from the outermost. The title of the whole is left out.
    pub headings: Vec<&'a str>,
    pub text: &'a str,
    pub stems: FxHashSet<String>,
}

pub fn of(body: &str) -> Vec<Part<'_>> {
    let blocks = blocks(body);
    let top = blocks.iter().filter_map(|(_, level)| *level).min();
    let has_title = blocks.iter().filter(|(_, level)| level.is_some() && *level == top).count() == 1;
    let (mut parts, mut above) = (Vec::new(), Vec::<(HeadingLevel, &str)>::new());
    for section in blocks.chunk_by(|_, (_, level)| level.is_none()) {
        let mut section = section;
        if let [(span, Some(level)), rest @ ..] = section {
            above.retain(|(outer, _)| outer < level);
            above.extend((!has_title || Some(*level) != top).then(|| (*level, body[span.clone()].trim())));
            section = rest;
        }
        let length = section.iter().map(|(span, _)| span.len()).sum::<usize>();
        // "Run this:" is nothing without the code below it.
        let leads_in = |span: &Span, next: &Span| {
            body[span.clone()].trim_end().ends_with(':') || body[next.clone()].starts_with("```")
        };
        for run in section.chunk_by(|(span, _), (next, _)| length <= LONGEST_WHOLE || leads_in(span, next)) {
            let text = body[run[0].0.start..run[run.len() - 1].0.end].trim_end();
            parts.push(Part {
                headings: above.iter().map(|&(_, heading)| heading).collect(),
                text,
                stems: stems(text).collect(),
            });
        }
    }
    parts
}

/// The outermost blocks, with a list's items in its place, and the level of each that is a heading.
fn blocks(body: &str) -> Vec<(Span, Option<HeadingLevel>)> {
    let (mut blocks, mut depth) = (Vec::new(), 0);
    for (event, span) in Parser::new_ext(body, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::List(_)) | Event::End(TagEnd::List(_)) => {}
            Event::Start(tag) => {
                let level = if let Tag::Heading { level, .. } = tag { Some(level) } else { None };
                blocks.extend((depth == 0).then_some((span, level)));
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    blocks
}

/// So that "Testing" meets `tests/`.
pub fn stems(text: &str) -> impl Iterator<Item = String> {
    let stemmer = Stemmer::create(Algorithm::English);
    let words = pieces(text).into_iter().filter(|word| word.len() > 1);
    words.map(move |word| stemmer.stem(&word.to_lowercase()).into_owned())
}
