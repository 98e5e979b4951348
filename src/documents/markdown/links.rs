//! Links: where a destination is written, and which labels need a definition.

use pulldown_cmark::LinkType;

use crate::documents::builder::Builder;
use crate::documents::{AnchorKind, Pointer};
use crate::text::word::is_identifier;

/// Adds the destination of a link or a definition whose source is `written`.
pub fn destination(builder: &mut Builder, written: &str, decoded: &str) {
    // The label before it, and the title after it, may repeat it.
    let from = written.rfind("](").or_else(|| written.find("]:")).map_or(0, |at| at + 2);
    let rest = written[from..].trim_start();
    let spelt = match (rest.find(decoded), rest.strip_prefix('<')) {
        (Some(at), _) if at <= 1 => &rest[at..at + decoded.len()],
        (_, Some(bracketed)) => bracketed.split('>').next().unwrap_or(rest),
        _ => rest.strip_suffix(')').unwrap_or(rest).split_whitespace().next().unwrap_or(rest),
    };
    builder.target_as(Pointer::Url, spelt, decoded);
}

/// Adds the label of `[text][label]`, `[label][]` or `[label]`.
pub fn label(builder: &mut Builder, written: &str, form: LinkType, is_defined: bool) {
    let before = &builder.body[..builder.span_of(written).start];
    let Some((_, label)) = written.trim_end_matches("[]").strip_suffix(']').and_then(|it| it.rsplit_once('[')) else {
        return;
    };
    let name = label.trim().trim_matches('`');
    let span = builder.span_of(written);
    // Python-Markdown takes a definition that follows a paragraph with no blank line, and a template may fill one in.
    if form == LinkType::Shortcut
        && before.trim_end_matches(' ').ends_with('\n')
        && builder.body[span.end..].starts_with(": ")
    {
        return builder.anchor(AnchorKind::Definition, label, span.start);
    }
    // mkdocstrings' autorefs take a dotted name for an object of the API, and `a.b(c)` for a parameter of one.
    let object = name.strip_suffix(')').and_then(|it| it.split_once('(')).map_or(name, |(function, _)| function);
    if !is_defined && form != LinkType::Shortcut && object.contains('.') && object.split('.').all(is_identifier) {
        builder.aside(object);
        return builder.target(Pointer::Object { is_needed: true }, object);
    }
    // `[ ]`, `[!NOTE]`, `rows[0][1]` and `[feat][docs][fix]` are no links.
    let is_in_a_row = builder.body[span.end..].strip_prefix('[').is_some_and(|next| !next.starts_with(']'));
    let is_index = before.ends_with(|c: char| c.is_ascii_alphanumeric() || "_[])".contains(c)) || is_in_a_row;
    let is_sure = form != LinkType::Shortcut && !is_index && !written.contains(['"', '\'', ',', '|', '<']);
    let is_wordy = name.len() > 1 && name.starts_with(char::is_alphabetic) && !name.contains('\n');
    if is_defined || !is_index && (is_wordy || is_sure && !name.starts_with('^')) {
        builder.aside(label);
        builder.target(Pointer::Definition { is_sure: is_sure && is_wordy }, name);
    }
}
