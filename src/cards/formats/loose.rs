//! Front matter as other tools accept it. Most Cursor rules are not valid YAML, so each key is read by itself.

use serde_yaml::Value;

use super::sections::{Entry, Sections, entries};
use crate::model::yaml;
use crate::text::Span;
use crate::text::glob::split_list;

#[derive(Default)]
pub struct LooseKeys<'a> {
    text: &'a str,
    entries: Vec<Entry>,
}

impl<'a> LooseKeys<'a> {
    pub fn new(text: &'a str, sections: &Sections) -> Self {
        Self { text, entries: entries(text, sections.front.clone()) }
    }

    pub fn keys(&self) -> impl Iterator<Item = (&'a str, Span)> {
        self.entries.iter().map(|entry| (&self.text[entry.key.clone()], entry.key.clone()))
    }

    /// Whether no key says anything, as in the block that Cursor puts at the top of a new rule.
    pub fn is_blank(&self) -> bool {
        self.entries.iter().all(|entry| matches!(self.text[entry.value.clone()].trim(), "" | "false"))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        Some(self.values(key)?.join(" ").trim().to_owned())
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.text(key).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    /// A list, or one string with commas. `None` for a key that is absent or left empty, but not for `[]`.
    pub fn list(&self, key: &str) -> Option<Vec<String>> {
        Some(self.values(key)?.iter().flat_map(|list| split_list(list)).map(str::to_owned).collect())
    }

    fn values(&self, key: &str) -> Option<Vec<String>> {
        let entry = self.entries.iter().rfind(|entry| self.text[entry.key.clone()] == *key)?;
        let raw = &self.text[entry.value.clone()];
        let parsed = yaml::parse::<Value>("", &format!("value: {raw}")).ok();
        let scalar = |value: &Value| match value {
            Value::String(text) => Some(text.clone()),
            Value::Bool(flag) => Some(flag.to_string()),
            _ => None,
        };
        let values = match parsed.as_ref().and_then(|parsed| parsed.get("value")) {
            Some(Value::Null) => return None,
            Some(Value::String(text)) if text.trim().is_empty() => return None,
            Some(Value::Sequence(items)) => items.iter().map(scalar).collect(),
            value => value.and_then(scalar).map(|one| vec![one]),
        };
        Some(values.unwrap_or_else(|| as_typed(raw)))
    }
}

/// The items of a value that YAML refuses or misreads, such as `**/*.ts` or `[*.ts, !dist/**]`.
fn as_typed(raw: &str) -> Vec<String> {
    let lines = raw.lines().map(|line| line.split(" #").next().unwrap_or(line).trim());
    let items = lines.filter(|line| !line.starts_with('#')).map(|line| line.strip_prefix("- ").unwrap_or(line));
    let joined = items.filter(|item| !item.is_empty()).collect::<Vec<_>>().join(", ");
    vec![joined.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(&joined).to_owned()]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn globs(value: &str) -> Option<Vec<String>> {
        let text = format!("---\ndescription: Use when: testing\nglobs:{value}\nalwaysApply: false\n---\n");
        LooseKeys::new(&text, &Sections::at(&text, 0).unwrap()).list("globs")
    }

    #[test]
    fn every_form_of_a_list_gives_the_same_globs() {
        let forms = [
            " *.{ts,tsx}, !dist/**",
            "*.{ts,tsx},!dist/** # sources",
            " \"*.{ts,tsx}, !dist/**\"",
            " \"*.{ts,tsx}\", \"!dist/**\"",
            " ['*.{ts,tsx}', '!dist/**']",
            " [*.{ts,tsx}, !dist/**]",
            "\n  - \"*.{ts,tsx}\"\n  - !dist/**",
            "\n- *.{ts,tsx}\n# built\n- '!dist/**'",
        ];
        for form in forms {
            assert_eq!(globs(form).unwrap(), ["*.{ts,tsx}", "!dist/**"], "{form}");
        }
    }

    #[test]
    fn an_empty_list_differs_from_no_value() {
        assert_eq!((globs(" []"), globs(""), globs(" ''")), (Some(Vec::new()), None, None));
    }
}
