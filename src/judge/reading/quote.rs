//! Finding what a model says that it quotes.

use crate::text::Span;

/// Where `body[within]` says `quote`. Case, spacing, emphasis and the shape of quotation marks may differ.
pub fn find(body: &str, within: Span, quote: &str) -> Option<Span> {
    let wanted: String = folded(quote).map(|(_, character)| character).collect();
    let text = &body[within.clone()];
    let searched: String = folded(text).map(|(_, character)| character).collect();
    let before = searched[..searched.find(&wanted)?].chars().count();
    let mut origins = folded(text).map(|(origin, _)| origin).skip(before).take(wanted.chars().count());
    let first = origins.next()?;
    let (start, end) = (first.start, origins.last().unwrap_or(first).end);
    Some(within.start + start..within.start + end)
}

/// The characters that count, each with its place in `text`.
fn folded(text: &str) -> impl Iterator<Item = (Span, char)> {
    let counts = |(_, character): &(usize, char)| !character.is_whitespace() && !matches!(character, '*' | '`');
    text.char_indices().filter(counts).flat_map(|(at, character)| {
        let plain = match character {
            '‘' | '’' | '“' | '”' | '"' => '\'',
            '–' | '—' => '-',
            other => other,
        };
        plain.to_lowercase().map(move |lower| (at..at + character.len_utf8(), lower))
    })
}

#[cfg(test)]
mod tests {
    use super::find;

    fn found<'a>(body: &'a str, quote: &str) -> Option<&'a str> {
        find(body, 0..body.len(), quote).map(|span| &body[span])
    }

    #[test]
    fn a_quote_may_differ_in_form_but_not_in_words_or_signs() {
        let body = "İn the café, **refunds** don’t\r\n  expire if `a != b`.";
        assert_eq!(found(body, "Refunds don't expire"), Some("refunds** don’t\r\n  expire"));
        assert_eq!(found(body, "refunds expire"), None);
        assert_eq!(found(body, "if a == b"), None);
        assert_eq!(found(body, " * "), None);
    }
}
