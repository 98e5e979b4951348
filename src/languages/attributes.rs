//! The settings in an attribute, a decorator or a tag, as in `serde(rename = "a", default)` and `json:"a,omitempty"`.

use super::Declaration;
use super::lexer::{self, Context, Syntax};
use crate::text::word::{is_listed, pieces};

impl Declaration {
    /// The value of `key` in one of its attributes that `tools` names. A key by itself has an empty one.
    pub fn setting(&self, tools: &str, key: &str) -> Option<&str> {
        self.settings(tools).find(|&(own, _)| own == key).map(|(_, value)| value)
    }

    /// Each key in those attributes, with its value as written.
    pub fn settings(&self, tools: &str) -> impl Iterator<Item = (&str, &str)> {
        let is_wanted = move |name: &str| is_listed(name.rsplit(['.', ':']).next().unwrap_or_default(), tools);
        let mut pending: Vec<&str> = self.attributes.iter().map(String::as_str).collect();
        let mut found = Vec::new();
        while let Some((name, inside)) = pending.pop().map(entry) {
            if name == "cfg_attr" {
                pending.extend(entries(inside));
            } else if is_wanted(name) {
                found.extend(entries(inside).map(entry));
            }
        }
        found.into_iter()
    }

    /// The parts of one of Go's tags, such as the `json` one.
    pub fn tag(&self, name: &str) -> Option<&str> {
        let start = format!("{name}:\"");
        self.attributes.iter().find_map(|tags| tags.split_once(&start)?.1.split('"').next())
    }
}

/// The key and the value of `key = value`, `key(value)` or `key`.
fn entry(text: &str) -> (&str, &str) {
    let (key, rest) = text.split_at(text.find(['=', '(']).unwrap_or(text.len()));
    let value = rest
        .strip_prefix('(')
        .map_or(rest.trim_start_matches('='), |inside| inside.trim_end().strip_suffix(')').unwrap_or(inside));
    (key.trim(), value.trim())
}

/// What the commas outside strings and brackets separate.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    let mut code = list.as_bytes().to_vec();
    lexer::enclosures(list, Syntax::Rust, |span, _| code[span].fill(b' '));
    let (mut depth, mut start, mut found) = (0, 0, Vec::new());
    for (at, &byte) in code.iter().enumerate() {
        depth += i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte));
        if byte == b',' && depth == 0 {
            found.push(&list[start..at]);
            start = at + 1;
        }
    }
    found.into_iter().chain([&list[start..]]).filter(|entry| !entry.trim().is_empty())
}

/// The contents of the strings in a value as written.
pub fn strings(value: &str) -> Vec<&str> {
    let mut found = Vec::new();
    lexer::enclosures(value, Syntax::CLike, |span, context| {
        found.extend(value.get(span.start + 1..span.end - 1).filter(|_| context == Context::String));
    });
    found
}

/// A field's or a variant's name under serde's and clap's `rename_all`.
pub fn renamed(name: &str, rule: &str) -> String {
    let words = || pieces(name).into_iter().map(str::to_lowercase);
    let joined = |separator: &str| words().collect::<Vec<_>>().join(separator);
    let raised = |word: String| word[..word.ceil_char_boundary(1)].to_uppercase() + &word[word.ceil_char_boundary(1)..];
    match rule.trim_matches('"') {
        "kebab-case" | "kebab" => joined("-"),
        "snake_case" | "snake" => joined("_"),
        "SCREAMING_SNAKE_CASE" => joined("_").to_uppercase(),
        "SCREAMING-KEBAB-CASE" => joined("-").to_uppercase(),
        "camelCase" => words().take(1).chain(words().skip(1).map(raised)).collect(),
        "PascalCase" => words().map(raised).collect(),
        "lowercase" | "lower" => name.to_lowercase(),
        "UPPERCASE" => name.to_uppercase(),
        _ => name.to_owned(),
    }
}
