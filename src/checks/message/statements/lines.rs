//! The lines of a message that are its author's own.

use crate::text::Span;

/// What `git commit --verbose` puts above the diff, after the comment character.
pub const SCISSORS: &str = " ------------------------ >8 ------------------------";

pub struct Line {
    pub span: Span,
    /// Whether it is all that a fenced block holds.
    pub is_fence: bool,
}

/// Those above the scissors, without quotations, HTML comments and folded details.
pub fn lines(body: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    // What closes the open block, and where its contents start if it is a fence.
    let mut open: Option<(&str, Option<usize>)> = None;
    let mut next = 0;
    for whole in body.split_inclusive('\n') {
        let start = next;
        next += whole.len();
        let line = whole.trim_end();
        if line.ends_with(SCISSORS) {
            break;
        }
        if let Some((mark, contents)) = open {
            if line.contains(mark) {
                lines.extend(contents.map(|from| Line { span: from..start, is_fence: true }));
                open = None;
            }
            continue;
        }
        let content = list_item(line.trim_start()).unwrap_or(line.trim_start());
        let is_fence =
            |mark: &&str| content.strip_prefix(mark).is_some_and(|info| !info.trim_start_matches('`').contains('`'));
        if let Some(fence) = ["````", "```", "~~~"].into_iter().find(is_fence) {
            open = Some((fence, Some(next)));
        } else if let Some((at, mark)) = opened_html(line) {
            open = (!line[at..].contains(mark)).then_some((mark, None));
            lines.push(Line { span: start..start + at, is_fence: false });
        } else if !content.starts_with('>') {
            lines.push(Line { span: start..start + line.len(), is_fence: false });
        }
    }
    lines
}

/// Where an HTML comment or a folded section opens, outside backticks, and what closes it.
fn opened_html(line: &str) -> Option<(usize, &'static str)> {
    let marks = [("<!--", "-->"), ("<details", "</details>"), ("<pre", "</pre>"), ("<blockquote", "</blockquote>")];
    let opened = marks.into_iter().filter_map(|(opening, closing)| Some((line.find(opening)?, closing)));
    opened.filter(|&(at, _)| line[..at].matches('`').count().is_multiple_of(2)).min()
}

pub fn list_item(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if numbered.len() < line.len() {
        numbered.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['-', '*', '+', '•'])
    };
    rest?.strip_prefix(' ').map(str::trim_start)
}

/// As in the header above each message of a log.
pub fn is_full_id(word: &str) -> bool {
    word.len() >= 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}
