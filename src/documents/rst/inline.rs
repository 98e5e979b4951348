//! The markup within a paragraph of reStructuredText.

use crate::documents::builder::Builder;
use crate::documents::lines::Closings;
use crate::documents::{AnchorKind, Pointer, Style, sphinx};

/// Adds the tokens of `text` to the last block, and gives the text as a reader sees it.
pub fn read(builder: &mut Builder, text: &str) -> String {
    let (mut shown, mut closings) = (String::new(), Closings::default());
    // The start of the prose that is not yet added, and where the search goes on.
    let (mut from, mut at) = (0, 0);
    while let Some(opening) = text[at..].find('`').map(|found| at + found) {
        let mark = if text[opening..].starts_with("``") { "``" } else { "`" };
        at = opening + mark.len();
        let before = &text[from..opening];
        let may_open = !before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\')
            && text[at..].starts_with(|c: char| !c.is_whitespace());
        let Some(closing) = may_open.then(|| closings.find(text, at, mark)).flatten() else { continue };
        let (content, after) = (&text[at..closing], &text[closing + mark.len()..]);
        let (prose, role) = role_before(before).filter(|_| mark == "`").unwrap_or((before, ""));
        add_prose(builder, prose, &mut shown);
        let underscores = if mark == "`" { after.len() - after.trim_start_matches('_').len() } else { 0 };
        let (target, label) = sphinx::titled(content);
        match (role, underscores) {
            ("", 0) if mark == "`" && prose.ends_with('_') => define(builder, content),
            ("", 0) => builder.code(content, Style::Plain),
            ("", _) => reference(builder, target, label, underscores == 1),
            _ => sphinx::role(builder, role, content),
        }
        shown += if mark == "``" || role == "html" { content } else { label };
        at = closing + mark.len() + underscores;
        from = at;
    }
    add_prose(builder, &text[from..], &mut shown);
    shown
}

/// The prose before `:name:`, and that name.
fn role_before(before: &str) -> Option<(&str, &str)> {
    let rest = before.strip_suffix(':')?;
    let start = rest.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || ":-+_.".contains(c)).len();
    let start = start + rest[start..].find(':')?;
    Some((&before[..start], &rest[start + 1..]))
}

fn reference(builder: &mut Builder, target: &str, label: &str, is_named: bool) {
    // A label may spell its address, so only their places tell whether there are two.
    let has_address = !std::ptr::eq(target, label);
    match target.strip_suffix('_') {
        _ if !has_address && is_named => builder.target(Pointer::Definition { is_sure: true }, target),
        _ if !has_address => {}
        Some(name) if !name.contains('/') => {
            builder.target(Pointer::Definition { is_sure: true }, name.trim_matches('`'))
        }
        _ => builder.target_as(Pointer::Url, target, &target.split_whitespace().collect::<String>()),
    }
    if has_address && is_named {
        builder.anchor(AnchorKind::Definition, label, builder.span_of(label).start);
    }
}

/// A name that this doc, and with Sphinx any other, can refer to.
pub fn define(builder: &mut Builder, name: &str) {
    let at = builder.span_of(name).start;
    builder.anchor(AnchorKind::Label, name, at);
    builder.anchor(AnchorKind::Definition, name, at);
}

/// A word that ends in an underscore is a link.
fn add_prose(builder: &mut Builder, mut prose: &str, shown: &mut String) {
    shown.extend(prose.split_inclusive(' ').filter(|word| !word.trim_end().ends_with("]_")));
    let is_in_name = |c: char| c.is_alphanumeric() || "-.".contains(c);
    let mut at = 0;
    while let Some(end) = prose[at..].find('_').map(|found| at + found) {
        let name = &prose[at + prose[at..end].trim_end_matches(is_in_name).len()..end];
        let stands_alone = prose[..end - name.len()].chars().next_back().is_none_or(|c| c.is_whitespace() || c == '(')
            && prose[end + 1..].chars().next().is_none_or(|c| c.is_whitespace() || ".,;:)".contains(c));
        at = end + 1;
        if stands_alone && name.starts_with(char::is_alphanumeric) {
            builder.text(builder.span_of(&prose[..end - name.len()]), Style::Plain);
            builder.target(Pointer::Definition { is_sure: false }, name);
            (prose, at) = (&prose[at..], 0);
        }
    }
    builder.text(builder.span_of(prose), Style::Plain);
}
