//! JSON that keeps a user's text exactly and is still safe on a terminal.

use std::fmt::Write;

use anyhow::Result;
use serde::Serialize;

use super::Rendered;
use crate::text::is_hidden;

pub fn render(value: &impl Serialize) -> Result<Rendered> {
    // serde escapes only the control characters below a space. The others can stand nowhere but in a string.
    let mut escaped = String::new();
    for c in serde_json::to_string_pretty(value)?.chars() {
        if c > ' ' && is_hidden(c) {
            write!(escaped, "\\u{:04x}", u32::from(c))?;
        } else {
            escaped.push(c);
        }
    }
    Ok(Rendered(escaped))
}

#[cfg(test)]
mod tests {
    #[test]
    fn hidden_characters_are_escaped_and_not_lost() {
        let text = "a\x1b\u{9b}\u{202e}é";
        let json = super::render(&text).unwrap();
        assert_eq!(json.as_str(), r#""a\u001b\u009b\u202eé""#);
        assert_eq!(serde_json::from_str::<String>(json.as_str()).unwrap(), text);
    }
}
