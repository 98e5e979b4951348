//! Why an example does not parse. Examples leave things out and put placeholders in, so a failure counts only if it is
//! still there once those are repaired. A repair moves no offset.

mod json;
mod python;
mod toml;
mod yaml;

use std::sync::LazyLock;

use regex::Regex;

use super::Language;
use crate::text::Span;

/// `<your key>`, `{{ name }}`, `${NAME}` and `{name}`.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"<[^<>\s=][^<>\n]{0,80}>|\{\{[^\n]*?\}\}|\{%[^\n]*?%\}|\$\{[^}\n]*\}|\{[A-Za-z_.]+\}";
    Regex::new(pattern).expect("it is a valid expression")
});

#[derive(Debug)]
pub struct Fault {
    pub at: usize,
    pub message: String,
}

impl Language {
    /// The first fault of an example, with the name of what it is not. Only in these languages is one a mistake more
    /// often than not.
    pub fn fault(&self, example: &str) -> Option<(&'static str, Fault)> {
        match self.name {
            "json" => Some(("JSON", json::fault(example)?)),
            "yaml" => Some(("YAML", yaml::fault(example)?)),
            "toml" => Some(("TOML", toml::fault(example)?)),
            "python" => Some(("Python", python::fault(self, example)?)),
            // Docs label JSON so that its comments are coloured.
            "javascript" if json::is_object(example) => Some(("JSON", json::fault(example)?)),
            _ => None,
        }
    }
}

/// Writes `start` over the start of `span`, and `filler` over the rest of it but its line feeds.
fn overwrite(text: &mut String, span: Span, start: &str, filler: char) {
    let rest = text.as_bytes()[span.start + start.len()..span.end].iter();
    let new: String = start.chars().chain(rest.map(|&byte| if byte == b'\n' { '\n' } else { filler })).collect();
    text.replace_range(span, &new);
}

/// The text with spaces for each line that `is_left_out`, which gets it without its indentation.
fn with_lines_blanked(text: &str, is_left_out: impl Fn(&str) -> bool) -> String {
    let line = |line: &str| if is_left_out(line.trim()) { " ".repeat(line.len() - 1) + "\n" } else { line.to_owned() };
    text.split_inclusive('\n').map(line).collect()
}

fn is_elision(line: &str) -> bool {
    line.trim_start_matches(['[', '(', '<', '-', ' ']).starts_with("...") || line.starts_with('…')
}

/// The offset of a line, counted from 1.
fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum()
}
