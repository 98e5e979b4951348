//! Markdown for a step summary or a comment. A repository's text can add no markup, link or mention to it.

use super::Rendered;
use super::outline::{Outline, advice};
use crate::model::finding::Finding;
use crate::text::{count, printable};

/// A comment holds 65,536 characters, and a step summary more. The rest is room for the closing lines.
const MAX_BYTES: usize = 60_000;
const MAX_FIELD_CHARS: usize = 1000;

pub fn render(outline: &Outline) -> Rendered {
    let mut page = format!("## skillweave: {}\n\n{}\n", outline.word(), prose(&outline.summary));
    let (errors, warnings): (Vec<_>, Vec<_>) = outline.findings.iter().partition(|finding| finding.is_error());
    list(&mut page, "Errors", "more error", errors.into_iter().map(item));
    list(&mut page, "Warnings", "more warning", warnings.into_iter().map(item));
    list(&mut page, "Notices", "more notice", outline.notices.iter().map(|notice| prose(notice)));
    list(&mut page, "Cards that apply", "more card", outline.cards.iter().map(|id| code(id)));
    Rendered(page)
}

/// The page for a run that gave no verdict.
pub fn error(message: &str) -> Rendered {
    Rendered(format!("## skillweave: could not run\n\n{}\n", prose(message)))
}

fn list(page: &mut String, heading: &str, left_out: &str, items: impl ExactSizeIterator<Item = String>) {
    let total = items.len();
    if total > 0 {
        *page += &format!("\n### {heading}\n\n");
    }
    for (index, item) in items.enumerate() {
        if page.len() + item.len() > MAX_BYTES {
            *page += &format!("- {} left out; `--format json` has them all.\n", count(total - index, left_out));
            return;
        }
        *page += &format!("- {item}\n");
    }
}

fn item(finding: &Finding) -> String {
    let place = code(&format!("{}:{}", finding.path, finding.line));
    let mut item = format!("{place} ({}): {}", prose(&finding.rule), prose(&finding.message));
    if let Some(suggestion) = &finding.suggestion {
        item += &format!("\n  - {}", advice(finding, &code(suggestion)));
    }
    if let Some(note) = &finding.note {
        item += &format!("\n  - {}", prose(note));
    }
    item
}

/// A sentence in which backticks mark code, and nothing else marks anything.
fn prose(text: &str) -> String {
    let text = field(text);
    let mut written = String::new();
    let mut rest = text.as_str();
    while let Some((before, (inside, after))) = rest.split_once('`').and_then(|(a, b)| Some((a, b.split_once('`')?))) {
        written += &escaped(before);
        if inside.trim().is_empty() {
            written += &escaped(&format!("`{inside}`"));
        } else {
            // Two spans that touch would read as one with a longer delimiter.
            written += if written.ends_with('`') { " " } else { "" };
            written += &code(inside);
        }
        rest = after;
    }
    written + &escaped(rest)
}

/// A block that nothing in `text` can end.
pub fn fenced(language: &str, text: &str) -> String {
    format!("{0}{language}\n{text}\n{0}", "`".repeat(longest_backticks(text).max(2) + 1))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or_default()
}

pub fn code(text: &str) -> String {
    let text = field(text);
    match longest_backticks(&text) {
        _ if text.is_empty() => String::new(),
        0 => format!("`{text}`"),
        longest => format!("{0} {text} {0}", "`".repeat(longest + 1)),
    }
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(c) = characters.next() {
        let joins_a_word = characters.peek().is_some_and(|next| !next.is_whitespace());
        match c {
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            // GitHub finds mentions and issue numbers after rendering, so only a word joiner keeps them text.
            '@' | '#' => escaped.extend(['\\', c, '\u{2060}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '|' | '$' => escaped.extend(['\\', c]),
            // These make a link of a bare address.
            ':' | '.' if joins_a_word => escaped.extend(['\\', c]),
            // These start a list or a rule.
            '-' | '+' | '.' | ')' if escaped.chars().all(|c| c.is_ascii_digit()) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Printable, on one line, and cut to [`MAX_FIELD_CHARS`].
fn field(text: &str) -> String {
    let line = printable(&crate::text::one_line(text));
    match line.char_indices().nth(MAX_FIELD_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::report::outline::samples::{failed, finding};

    #[test]
    fn a_finding_is_an_item_with_its_place_and_its_mend() {
        let found = [Finding { suggestion: Some("b_c.rs".into()), ..finding("a.md", "a_b.rs", "`a_b.rs` is gone") }];
        assert_eq!(
            render(&failed(&found)).as_str(),
            "## skillweave: failed\n\nsummary\n\n### Errors\n\n\
             - `a.md:1` (missing-path): `a_b.rs` is gone\n  - Did you mean `b_c.rs`?\n"
        );
    }

    #[test]
    fn backticks_around_nothing_are_kept_so_that_what_follows_starts_no_list() {
        assert_eq!(prose("``\n-"), r"\`\` -");
        assert_eq!(prose("` ` 1. a"), r"\` \` 1. a");
    }

    #[test]
    fn a_long_report_fits_a_comment_and_counts_what_it_leaves_out() {
        let page = render(&failed(&vec![finding("a.md", "a.rs", &"gone ".repeat(500)); 5000]));
        let shown = page.as_str().matches("a.md").count();
        assert!(page.as_str().len() < 65_536);
        assert!(page.as_str().contains(&format!("- {} more errors left out", 5000 - shown)));
    }

    proptest! {
        #[test]
        fn any_text_stays_text(text in r"(`|``|\\|\n|\r| |@you|#1|<b>|<!--|&#64;|!?\[a\]\(b\)|\*|_|~~|\||-|1\.|>|\$|a){1,12}") {
            let said = Some(text.clone());
            let found = [Finding { note: said.clone(), suggestion: said, ..finding(&text, &text, &text) }];
            let page = render(&failed(&found));
            let (mut blocks, mut outside_code) = (0, String::new());
            for event in Parser::new_ext(page.as_str(), Options::all()) {
                match event {
                    Event::Start(Tag::Heading { .. } | Tag::List(_) | Tag::Item | Tag::Paragraph) => blocks += 1,
                    Event::Text(text) => outside_code += &text,
                    Event::Code(_) | Event::End(_) => {}
                    markup => prop_assert!(false, "{markup:?} in {}", page.as_str()),
                }
            }
            prop_assert_eq!(blocks, 8, "{}", page.as_str());
            prop_assert!(!outside_code.contains("@you") && !outside_code.contains("#1"), "{}", page.as_str());
        }
    }
}
