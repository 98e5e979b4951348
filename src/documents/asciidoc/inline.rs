//! The markup within a paragraph of AsciiDoc.

use super::Reader;
use crate::documents::lines::Closings;
use crate::documents::{AnchorKind, Pointer, Resource, Style, html};

impl<'a> Reader<'a, '_> {
    /// Adds the tokens of `text` to the last block, and gives the text as a reader sees it.
    pub(super) fn inline(&mut self, text: &'a str) -> String {
        let (mut shown, mut closings) = (String::new(), Closings::default());
        // The start of the prose that is not yet added, and where the search goes on.
        let (mut from, mut at) = (0, 0);
        while let Some(opening) = text[at..].find(['`', '<', '[', '+']).map(|found| at + found) {
            let pairs =
                [("+++", "+++"), ("``", "``"), ("`", "`"), ("<<", ">>"), ("[[[", "]]]"), ("[[", "]]"), ("[", "]")];
            let pair = pairs.into_iter().find(|(mark, _)| text[opening..].starts_with(mark));
            at = opening + pair.map_or(1, |(mark, _)| mark.len());
            let before = &text[from..opening];
            let Some((mark, closing)) = pair.filter(|_| !before.ends_with('\\')) else { continue };
            let Some(end) = closings.find(text, at, closing) else { continue };
            let content = &text[at..end];
            let (prose, name, target) = if mark == "[" { macro_before(before) } else { (before, "", "") };
            // Brackets that belong to no macro, and the quotes of "`a`", are prose.
            let is_prose = match mark {
                "[" => name.is_empty() && !text[end + 1..].starts_with('#'),
                "`" => {
                    before.ends_with(|c: char| c == '"' || c.is_alphanumeric()) || content.starts_with([' ', '\'', '"'])
                }
                _ => false,
            };
            if is_prose {
                continue;
            }
            self.builder.text(self.builder.span_of(prose), Style::Plain);
            shown += prose;
            shown += &self.markup(mark, name, target, content);
            at = end + closing.len();
            from = at;
        }
        self.builder.text(self.builder.span_of(&text[from..]), Style::Plain);
        shown + &text[from..]
    }

    /// Gives what a reader sees of it.
    fn markup(&mut self, mark: &str, name: &str, target: &'a str, content: &'a str) -> String {
        let (first, at) = (content.split(',').next().unwrap_or(content).trim(), self.builder.span_of(content).start);
        match (mark, name) {
            ("`" | "``", _) => {
                let passed = content.strip_prefix('+').and_then(|rest| rest.strip_suffix('+'));
                self.builder.code(passed.map_or(content, |code| code.trim_matches('+')), Style::Plain);
                return content.to_owned();
            }
            ("+++", _) => {
                html::read(self.builder, self.builder.span_of(content), &|_| false);
                return content.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
            }
            ("<<", _) => self.cross_reference(first, first.contains('#')),
            ("[[" | "[[[", _) if !first.contains(' ') => self.builder.anchor(AnchorKind::Id, first, at),
            (_, "xref") => self.cross_reference(target, self.substituted(target).contains(['#', '.', '$'])),
            (_, "image") => self.image(target),
            (_, "anchor") => self.builder.anchor(AnchorKind::Id, target, at),
            (_, "link" | "http" | "https") => {
                self.refer(Pointer::Url, target);
                return content.to_owned();
            }
            (_, "footnote") => return "1".to_owned(),
            ("[", "") => super::id_in(content).into_iter().for_each(|id| self.builder.anchor(AnchorKind::Id, id, at)),
            _ => {}
        }
        String::new()
    }

    fn cross_reference(&mut self, target: &'a str, names_a_file: bool) {
        match target.strip_prefix('#') {
            Some(id) => self.refer(Pointer::Label, id),
            None => self.refer(if names_a_file { Pointer::Resource(Resource::Page) } else { Pointer::Label }, target),
        }
    }
}

/// The prose before `name:target`, and those two. A URL is its own target.
fn macro_before(before: &str) -> (&str, &str, &str) {
    const REACH: usize = 400;
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let near = near.rsplit('\n').next().unwrap_or(near);
    let word = near.rsplit([' ', '\t']).next().unwrap_or(near);
    // Only a page's name may hold a space.
    let named = ["link:", "image:", "anchor:", "footnote:", "javadoc:", "https:", "http:"].into_iter();
    let start = named.filter_map(|name| word.find(name)).min().map(|at| near.len() - word.len() + at);
    let Some(start) = near.rfind("xref:").filter(|&at| start.is_none() || at + word.len() >= near.len()).or(start)
    else {
        return (before, "", "");
    };
    let (prose, written) = before.split_at(before.len() - near.len() + start);
    let (name, target) = written.split_once(':').unwrap_or_default();
    match name {
        _ if prose.ends_with('\\') || target.starts_with(' ') => (before, "", ""),
        "http" | "https" => (prose, name, written),
        _ => (prose, name, target.trim_start_matches(':').trim_matches('+')),
    }
}
