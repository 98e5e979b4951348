//! The parts of raw HTML, and of MDX's tags, that matter to a claim.

use std::convert::Infallible;

use html5gum::Tokenizer;
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};

use super::builder::Builder;
use super::{AnchorKind, Pointer, Style};
use crate::text::Span;
use crate::text::word::{is_among, pieces};

/// Whether the last word of a component's name says that it brings no heading.
fn is_plain(component: &str) -> bool {
    pieces(component).last().is_some_and(|last| is_among(last, "badge icon image img logo card field video link"))
}

pub fn is_one_comment(html: &str) -> bool {
    let html = html.trim();
    html.starts_with("<!--") && html.find("-->").is_none_or(|end| end + 3 == html.len())
}

/// Adds the links, ids, headings and code of `span` to the last block. `is_known` tells the components that the doc
/// imports from other docs.
pub fn read(builder: &mut Builder, span: Span, is_known: &dyn Fn(&str) -> bool) {
    let html = &builder.body[span.clone()];
    let (mut tag, mut attribute) = ("", String::new());
    let (mut heading, mut code) = (None::<(String, usize)>, None);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent, at: html5gum::Span<usize>| {
        let written = html.get(at.start..at.end).unwrap_or(&html[..0]);
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        match event {
            CallbackEvent::OpenStartTag { .. } => {
                tag = written.trim_start_matches('<').trim_end_matches(|c: char| !c.is_alphanumeric());
            }
            CallbackEvent::AttributeName { name } => attribute = text(name),
            CallbackEvent::AttributeValue { value } => read_attribute(builder, tag, &attribute, written, &text(value)),
            CallbackEvent::CloseStartTag { self_closing } => {
                if is_among(tag, "h1 h2 h3 h4 h5 h6") {
                    heading = Some((String::new(), span.start + at.start));
                } else if tag.eq_ignore_ascii_case("code") {
                    code = Some(at.end);
                }
                let is_component = tag.starts_with(char::is_uppercase) && tag.contains(char::is_lowercase);
                builder.document.has_hidden_anchors |= is_component && self_closing && !is_plain(tag) && !is_known(tag);
            }
            CallbackEvent::String { value } => heading.iter_mut().for_each(|(title, _)| *title += &text(value)),
            CallbackEvent::EndTag { name: [b'h', b'1'..=b'6'] } => {
                heading.take().into_iter().for_each(|(it, at)| builder.anchor(AnchorKind::HtmlHeading, it.trim(), at));
            }
            CallbackEvent::EndTag { name: b"code" } => {
                let contents = code.take().and_then(|start| html.get(start..at.start));
                contents.into_iter().for_each(|contents| builder.code(contents, Style::Plain));
            }
            CallbackEvent::Comment { value } => builder.comment(&text(value)),
            _ => {}
        }
        None::<Infallible>
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).for_each(drop);
}

fn read_attribute(builder: &mut Builder, tag: &str, name: &str, written: &str, value: &str) {
    let (written, value) = (written.trim_matches(['"', '\'']).trim(), value.trim());
    let (at, is_component) = (builder.span_of(written).start, tag.starts_with(char::is_uppercase));
    match name {
        // JSX computes what stands in braces.
        _ if value.starts_with('{') => {}
        "href" | "src" | "poster" => builder.target_as(Pointer::Url, written, value),
        "to" if tag == "Link" => builder.target_as(Pointer::Url, written, value),
        "srcset" => {
            let addresses = written.split(", ").filter_map(|candidate| candidate.split_whitespace().next());
            addresses.for_each(|address| builder.target(Pointer::Url, address));
        }
        "path" | "query" | "body" | "header" | "name" if tag.ends_with("Field") => {
            builder.anchor(AnchorKind::Titled, &format!("param-{value}"), at);
        }
        "id" | "name" => builder.anchor(AnchorKind::Id, value, at),
        "title" | "label" if is_component => builder.anchor(AnchorKind::Titled, value, at),
        _ => {}
    }
}
