//! A file of instructions, cut at its headings, and at those items of its lists that can be read alone.

use crate::documents::{AnchorKind, Block, BlockKind, Document, Origin, Pointer, TokenKind, authored_parts};
use crate::text::{Span, indentation};

pub struct Section {
    /// Its heading's line and title. What comes before the first heading has none.
    pub heading: Option<(u32, String)>,
    /// The lines and titles of the headings above that, from the outermost, less the title of the whole.
    pub parents: Vec<(Span, String)>,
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

/// Less what a tool generated, and the sections that say nothing: tables of contents, and headings that only hold
/// others.
pub fn of(document: &Document) -> Vec<Section> {
    let (text, authored) = (&document.text, authored_parts(&document.text.body));
    let blocks: Vec<_> =
        document.blocks.iter().enumerate().filter(|(_, block)| block.origin == Origin::Author).collect();
    let runs: Vec<_> = blocks.chunk_by(|_, (_, next)| next.kind != BlockKind::Heading).collect();
    let is_top = |block: &Block| block.kind == BlockKind::Heading && block.heading.is_none();
    let has_title = blocks.iter().filter(|(_, block)| is_top(block)).count() == 1;
    let mut sections = Vec::new();
    for (at, run) in runs.iter().enumerate() {
        let ((position, first), next) = (run[0], runs.get(at + 1).map(|next| next[0].1));
        // A heading may be a rule in itself.
        let is_rule = run.len() == 1
            && first.kind == BlockKind::Heading
            && next.is_none_or(|next| next.heading != Some(position));
        let part = authored.iter().find(|part| part.contains(&first.span.start));
        let Some(part) = part.filter(|_| is_rule || run.iter().any(|(_, block)| says_something(document, block)))
        else {
            continue;
        };
        let start = if first.kind == BlockKind::Heading { line_of(document, first).start } else { part.start };
        let end = next.map_or(part.end, |next| line_of(document, next).start.min(part.end));
        let body = run.iter().map(|&(_, block)| block).filter(|block| block.kind != BlockKind::Heading);
        let pieces = pieces(document, body.clone(), start..without_label(&text.body, start..end));
        let above = document.headings_of(position).skip(1).map(|heading| &document.blocks[heading]);
        let above = above.filter(|heading| !has_title || !is_top(heading));
        let mut parents: Vec<_> = above.filter_map(|it| Some((line_of(document, it), title(document, it)?))).collect();
        parents.reverse();
        sections.push(Section {
            heading: title(document, first).map(|title| (text.line_of(first.span.start) as u32, title)),
            parents,
            has_opening: body.clone().any(|block| pieces[0].span.contains(&block.span.start)),
            pieces,
        });
    }
    sections
}

fn line_of(document: &Document, block: &Block) -> Span {
    document.text.line_span(document.text.line_of(block.span.start))
}

fn title(document: &Document, block: &Block) -> Option<String> {
    let line = line_of(document, block);
    document.anchors.iter().find_map(|anchor| match &anchor.kind {
        AnchorKind::Heading(heading) if (line.start..=line.end).contains(&anchor.at) => Some(heading.title()),
        _ => None,
    })
}

/// Where a section ends, since in reStructuredText the next one's label and overline stand above its title.
fn without_label(body: &str, section: Span) -> usize {
    let is_of_next = |line: &&str| {
        let line = line.trim();
        line.starts_with(".. _") && line.ends_with(':')
            || line.chars().all(|c| "=-*#~".contains(c)) && !line.starts_with("~~~")
    };
    let lines: Vec<_> = body[section.clone()].split_inclusive('\n').skip(2).collect();
    section.end - lines.into_iter().rev().take_while(is_of_next).map(str::len).sum::<usize>()
}

fn pieces<'a>(document: &Document, blocks: impl Iterator<Item = &'a Block>, whole: Span) -> Vec<Piece> {
    let mut pieces = vec![Piece { span: whole.clone(), stands_alone: false }];
    for block in blocks {
        let line = line_of(document, block);
        let (written, last) = (document.slice(&line), pieces.len() - 1);
        let is_led_in = block.lead_in.is_some_and(|it| document.blocks[it].kind != BlockKind::Heading);
        let stands_alone = block.kind == BlockKind::Item && written.starts_with(['-', '*', '+']) && !is_led_in;
        let ends_item = pieces[last].stands_alone && block.kind != BlockKind::Code && indentation(written) == 0;
        let is_inside = (last == 0 || pieces[last].span.start < line.start) && whole.contains(&line.start);
        if (stands_alone || ends_item) && is_inside {
            pieces[last].span.end = line.start;
            pieces.push(Piece { span: line.start..whole.end, stands_alone });
        }
    }
    pieces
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
    let own = String::from_iter(spans.iter().map(|span| document.slice(span).to_lowercase()));
    let is_used = |label: &str| {
        [format!("[{label}]"), format!("{label}`_"), format!("{label}_")]
            .iter()
            .any(|it| own.contains(&it.to_lowercase()))
    };
    outside.filter(|anchor| is_used(&anchor.name)).map(|anchor| text.line_span(text.line_of(anchor.at))).collect()
}
