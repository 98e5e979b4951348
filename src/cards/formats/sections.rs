//! The layout of a Markdown file with front matter, by position, so that one part can be pointed at or rewritten.

use crate::text::Span;

pub struct Sections {
    /// The lines between the two `---`.
    pub front: Span,
    /// Where the rest starts.
    pub body: usize,
}

impl Sections {
    /// The front matter that opens the text at `from`, if one does and is closed.
    pub fn at(text: &str, from: usize) -> Option<Self> {
        let mut lines = lines(text, from..text.len()).skip_while(|line| text[line.clone()].trim().is_empty());
        let is_fence = |line: &Span| text[line.clone()].trim_end() == "---";
        let opening = lines.next().filter(is_fence)?;
        let closing = lines.find(is_fence)?;
        Some(Self { front: opening.end..closing.start, body: closing.end })
    }
}

/// A key, with the lines that continue its value.
pub struct Entry {
    pub key: Span,
    /// From after the colon to the end of the last line that is neither blank nor a comment.
    pub value: Span,
    pub indent: usize,
}

/// The keys of the block mapping at `span`, found by indentation alone: the text need not be valid YAML.
pub fn entries(text: &str, span: Span) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for line in lines(text, span) {
        let content = text[line.clone()].trim_start();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let start = line.end - content.len();
        let indent = start - line.start;
        let is_nested = entries.first().is_some_and(|first| indent > first.indent);
        let key = content.split_once(':').map(|(key, _)| key).filter(|key| !is_nested && is_key(key));
        match (key, entries.last_mut()) {
            (Some(key), _) => {
                let name = key.trim_end().trim_matches(['"', '\'']);
                let at = start + usize::from(key.starts_with(['"', '\'']));
                entries.push(Entry { key: at..at + name.len(), value: start + key.len() + 1..line.end, indent });
            }
            (None, Some(last)) => last.value.end = line.end,
            (None, None) => {}
        }
    }
    entries
}

fn is_key(text: &str) -> bool {
    let name = text.trim_end().trim_matches(['"', '\'']);
    name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c))
}

/// Where `value` is written after `key`; else where the key is; else the start. The parser keeps no positions.
pub fn locate(text: &str, key: &str, value: &str) -> Span {
    locate_nth(text, key, 0, value)
}

/// The same, where the key is written `nth` times before.
pub fn locate_nth(text: &str, key: &str, nth: usize, value: &str) -> Span {
    let is_key_at = |at: &usize| {
        let starts_word = !text[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let is_comment = text[..*at].rsplit('\n').next().is_some_and(|line| line.trim_start().starts_with('#'));
        starts_word && !is_comment && text[at + key.len()..].trim_start_matches(['"', '\'', ' ']).starts_with(':')
    };
    let Some(at) = text.match_indices(key).map(|(at, _)| at).filter(is_key_at).nth(nth) else { return 0..0 };
    let after = at + key.len();
    let front = &text[after..Sections::at(text, 0).map_or(text.len(), |sections| sections.front.end).max(after)];
    let is_edge = |c: char| c.is_whitespace() || "\"',[]{}:".contains(c);
    let is_whole = |&from: &usize| front[..from].ends_with(is_edge) && front[from + value.len()..].starts_with(is_edge);
    match front.match_indices(value).map(|(from, _)| from).find(is_whole).filter(|_| !value.is_empty()) {
        Some(from) => after + from..after + from + value.len(),
        None => at..after,
    }
}

/// A body as it is shown and digested: the same whatever the editor did to the ends of its lines.
pub fn tidy(body: &str) -> String {
    let mut tidied = String::with_capacity(body.len() + 1);
    for line in body.lines().skip_while(|line| line.trim().is_empty()) {
        tidied.push_str(line.trim_end());
        tidied.push('\n');
    }
    tidied.truncate(tidied.trim_end().len());
    tidied
}

/// Each line, with its ending.
fn lines(text: &str, span: Span) -> impl Iterator<Item = Span> {
    text[span.clone()].split_inclusive('\n').scan(span.start, |start, line| {
        *start += line.len();
        Some(*start - line.len()..*start)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_runs_over_its_nested_lines() {
        let text = "---\r\n# note\r\npaths:\r\n- a: b\r\n  c: d\r\n\r\n\"id\": x\r\n---\r\nBody";
        let sections = Sections::at(text, 0).unwrap();
        let found: Vec<_> = entries(text, sections.front).into_iter().map(|e| (&text[e.key], &text[e.value])).collect();
        assert_eq!(found, [("paths", "\r\n- a: b\r\n  c: d\r\n"), ("id", " x\r\n")]);
        assert_eq!(&text[sections.body..], "Body");
    }

    #[test]
    fn a_value_is_located_whole_and_after_its_key() {
        let text = "---\nid: src\nscope:\n  paths: [src/a, src]\n---\n";
        assert_eq!(locate(text, "paths", "src"), 36..39);
        assert_eq!(&text[locate(text, "paths", "absent")], "paths");
    }
}
