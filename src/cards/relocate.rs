//! Text that is copied to another file, with its links leading where they did.

use crate::documents::{Document, Pointer, TokenKind};
use crate::text::{Span, path};

/// The part of a document at `span`, as it must read in a file in `folder`.
pub fn relocated(document: &Document, span: &Span, folder: &str) -> String {
    let (body, own) = (&document.text.body, &document.text.name);
    let links = document.tokens.iter().filter(|token| matches!(token.kind, TokenKind::Target(Pointer::Url)));
    let mut links: Vec<&Span> =
        links.map(|token| &token.span).filter(|it| span.start <= it.start && it.end <= span.end).collect();
    links.sort_by_key(|link| link.start);
    let (mut text, mut from) = (String::new(), span.start);
    for link in links {
        let written = &body[link.clone()];
        let (target, rest) = written.split_at(written.find(['#', '?']).unwrap_or(written.len()));
        let is_relative = !target.starts_with('/') && !target.contains(':') && !written.is_empty();
        let place =
            if target.is_empty() { Some(own.replace(' ', "%20")) } else { path::join(path::parent(own), target) };
        if let Some(place) = place.filter(|_| is_relative && link.start >= from) {
            let way = path::relative_to(folder, &place);
            text.extend([&body[from..link.start], if way.is_empty() { "." } else { &way }, rest]);
            from = link.end;
        }
    }
    text + &body[from..span.end]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    #[test]
    fn only_relative_links_change() {
        let text = "[a](../src/a.rs#L1) [b](#b) [c](https://example.com/c) [d](/d) `[e](e)` ![f](f.png)\n\n[g]: g.md";
        let document = Document::parse(Text::new("docs/rules.md", text));
        assert_eq!(
            relocated(&document, &(0..text.len()), "cards"),
            "[a](../src/a.rs#L1) [b](../docs/rules.md#b) [c](https://example.com/c) [d](/d) `[e](e)` \
             ![f](../docs/f.png)\n\n[g]: ../docs/g.md"
        );
    }
}
