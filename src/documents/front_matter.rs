//! The settings at the top of a page.

use crate::languages::{Language, Values};
use crate::text::span_in;
use crate::text::word::is_among;

/// The fence of YAML's or TOML's front matter, and what stands between the two.
fn split(body: &str) -> Option<(&str, &str)> {
    let (fence, rest) = body.split_at_checked(body.find('\n')?)?;
    let fence = Some(fence.trim_end()).filter(|fence| matches!(*fence, "---" | "+++"))?;
    Some((fence, &rest[..memchr::memmem::find(rest.as_bytes(), format!("\n{fence}").as_bytes())?]))
}

/// Where the front matter ends, or 0.
pub fn end(body: &str) -> usize {
    split(body).map_or(0, |(_, inner)| span_in(body, inner).end + "\n---".len())
}

/// There are none in front matter that does not parse.
pub fn values(body: &str) -> Values {
    let read = |(fence, inner)| Language::of_extension(if fence == "---" { "yaml" } else { "toml" })?.values(inner);
    split(body).and_then(read).unwrap_or_default()
}

/// The value of an attribute that an AsciiDoc page sets.
pub fn attribute<'a>(body: &'a str, name: &str) -> Option<&'a str> {
    body.lines().filter_map(super::asciidoc::attribute_entry).find(|&(own, _)| own == name).map(|(_, value)| value)
}

/// The lines that can change where a site serves the page.
pub fn routing(body: &str) -> Vec<&str> {
    const KEYS: &str = "slug id url path permalink aliases redirect_from page-aliases";
    let settings = split(body).map_or(&body[..body.floor_char_boundary(500)], |(_, inner)| inner);
    let is_routing = |line: &&str| {
        let key = line.trim_start_matches(':').split([':', '=', ' ']).next().unwrap_or_default();
        is_among(key, KEYS) || line.trim_start().starts_with("- /")
    };
    settings.lines().filter(is_routing).collect()
}
