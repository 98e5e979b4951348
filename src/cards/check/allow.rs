//! The comment that allows one line: `skillweave: allow CARD_ID reason`, or `allow-next-line` where a formatter would
//! move that.

use crate::languages::structure::{Part, Source};
use crate::model::settings::Exemptions;
use crate::text::{Span, span_in};

/// Whether a comment with this [`reason`] does allow its line.
pub fn holds(reason: Option<&str>, exemptions: Exemptions) -> bool {
    exemptions == Exemptions::Allow && reason.is_some_and(|reason| reason.contains(char::is_alphanumeric))
}

/// The reason that a comment gives for allowing a match, on the first or the last of its lines or above them. It may be
/// empty.
pub fn reason(source: &Source, found: &Span, card: &str) -> Option<String> {
    let text = &source.text;
    let on_line = |number: usize, verb: &str| {
        let line = &text.body[text.line_span(number)];
        let mut comments = line.match_indices("skillweave:").map(|(at, mark)| (mark, &line[at + mark.len()..]));
        comments.find_map(|(mark, rest)| {
            let rest = rest.trim_start().strip_prefix(verb)?.trim_start().strip_prefix(card)?;
            let rest = rest.strip_prefix([':', ',']).unwrap_or(rest);
            let is_whole_id = rest.is_empty() || rest.starts_with(char::is_whitespace);
            let reason = rest.split("*/").next()?.split("-->").next()?.split("skillweave:").next()?;
            let reason = reason.trim_matches(|c: char| c.is_whitespace() || "-–—#/".contains(c));
            (is_whole_id && !source.is_in(Part::Strings, &span_in(&text.body, mark))).then(|| reason.to_owned())
        })
    };
    let (first, last) = text.lines_of(found).into_inner();
    let above = || (first > 1).then(|| on_line(first - 1, "allow-next-line "))?;
    on_line(first, "allow ").or_else(|| on_line(last, "allow ")).or_else(above)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    #[test]
    fn the_comment_names_the_whole_id_and_stands_in_no_string() {
        let cases = [
            ("a.rs", "x(); // skillweave: allow skill:a checked above", Some("checked above")),
            ("a.c", "x(); /* skillweave:allow skill:a: checked */ y();", Some("checked")),
            ("a.md", "x <!-- skillweave: allow skill:a - a quote -->", Some("a quote")),
            ("a.py", "x()  # skillweave: allow b one # skillweave: allow skill:a two", Some("two")),
            ("a.py", "x()  # skillweave: allow skill:a", Some("")),
            ("a.py", "x()  # skillweave: allow skill:ab why", None),
            ("a.py", "x('# skillweave: allow skill:a why')", None),
            ("a.py", "x()\n# skillweave: allow skill:a why", None),
            ("a.py", "# skillweave: allow skill:a why\nx()", None),
            ("a.py", "# skillweave: allow-next-line skill:a why\nx()", Some("why")),
            ("a.py", "# skillweave: allow-next-line skill:a why\n\nx()", None),
        ];
        for (path, text, expected) in cases {
            let at = text.find('x').filter(|_| !text.starts_with('#')).unwrap_or(text.len() - 3);
            assert_eq!(
                reason(&Source::new(Text::new(path, text)), &(at..at + 1), "skill:a").as_deref(),
                expected,
                "{text}"
            );
        }
    }
}
