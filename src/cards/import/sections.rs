//! A file of instructions, cut at its headings, and at those items of its lists that can be read alone.

use crate::documents::{AnchorKind, Block, BlockKind, Document, Origin, Pointer, TokenKind, authored_parts};
use crate::text::{Span, indentation};

pub struct Section {
    /// Its heading's line and title. What comes before the first heading has none.
    pub heading: Option<(u32, String)>,
    /// In order, and together the whole of it. The first holds the heading.
    pub pieces: Vec<Piece>,
    /// Whether the first holds more than that.
    pub has_opening: bool,
}

pub struct Piece {
    pub span: Span,
    /// Whether it is an item that is in a list with no sentence above it, and no numbers.
    pub stands_alone: bool,
}

/// Less what a tool generated, and the sections that say nothing: bare headings and tables of contents.
pub fn of(document: &Document) -> Vec<Section> {
    let (text, authored) = (&document.text, authored_parts(&document.text.body));
    let line_of = |block: &Block| text.line_span(text.line_of(block.span.start));
    let blocks: Vec<&Block> = document.blocks.iter().filter(|block| block.origin == Origin::Author).collect();
    let runs: Vec<_> = blocks.chunk_by(|_, next| next.kind != BlockKind::Heading).collect();
    let mut sections = Vec::new();
    for (at, run) in runs.iter().enumerate().filter(|(_, run)| run.iter().any(|block| says_something(document, block)))
    {
        let first = line_of(run[0]);
        let Some(part) = authored.iter().find(|part| part.contains(&run[0].span.start)) else { continue };
        let start = if run[0].kind == BlockKind::Heading { first.start } else { part.start };
        let end = runs.get(at + 1).map_or(part.end, |next| line_of(next[0]).start.min(part.end));
        let mut pieces = vec![Piece { span: start..end, stands_alone: false }];
        for &block in &run[usize::from(run[0].kind == BlockKind::Heading)..] {
            let line = line_of(block);
            let (written, last) = (&text.body[line.clone()], pieces.len() - 1);
            let is_led_in = block.lead_in.is_some_and(|it| document.blocks[it].kind != BlockKind::Heading);
            let stands_alone = block.kind == BlockKind::Item && written.starts_with(['-', '*', '+']) && !is_led_in;
            let ends_item = pieces[last].stands_alone && block.kind != BlockKind::Code && indentation(written) == 0;
            let is_inside = (last == 0 || pieces[last].span.start < line.start) && (start..end).contains(&line.start);
            if (stands_alone || ends_item) && is_inside {
                pieces[last].span.end = line.start;
                pieces.push(Piece { span: line.start..end, stands_alone });
            }
        }
        let title = document.anchors.iter().find_map(|anchor| match &anchor.kind {
            AnchorKind::Heading(heading) if (first.start..=first.end).contains(&anchor.at) => Some(heading.title()),
            _ => None,
        });
        let has_opening = run.iter().any(|it| it.kind != BlockKind::Heading && pieces[0].span.contains(&it.span.start));
        sections.push(Section {
            heading: title.map(|title| (text.line_of(first.start) as u32, title)),
            pieces,
            has_opening,
        });
    }
    sections
}

fn says_something(document: &Document, block: &Block) -> bool {
    let mut links =
        document.tokens[block.tokens.clone()].iter().filter(|it| matches!(it.kind, TokenKind::Target(Pointer::Url)));
    let written = document.slice(&block.span).trim();
    let is_entry_of_contents = written.trim_start_matches(|c: char| !c.is_alphabetic() && c != '[').starts_with('[')
        && written.ends_with(')')
        && links.next().is_some_and(|link| document.slice(&link.span).starts_with('#'));
    let is_import = written.split_whitespace().all(|word| word.starts_with('@'));
    !matches!(block.kind, BlockKind::Heading | BlockKind::Definition) && !is_entry_of_contents && !is_import
}

/// The definitions that links in `spans` go by, where those stand elsewhere in the document.
pub fn definitions_for(document: &Document, spans: &[Span]) -> Vec<Span> {
    let (text, is_inside) = (&document.text, |at: usize| spans.iter().any(|span| span.contains(&at)));
    let outside = document.anchors.iter().filter(|it| it.kind == AnchorKind::Definition && !is_inside(it.at));
    let is_used = |label: &str| {
        spans.iter().any(|span| document.slice(span).to_lowercase().contains(&format!("[{}]", label.to_lowercase())))
    };
    outside.filter(|anchor| is_used(&anchor.name)).map(|anchor| text.line_span(text.line_of(anchor.at))).collect()
}
