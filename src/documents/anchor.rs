//! The places in a doc that a link can point to, as its source shows them, and how they are matched loosely.

use super::{Document, Include};
use crate::text::word::Key;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Anchor {
    pub kind: AnchorKind,
    pub name: String,
    pub at: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AnchorKind {
    Heading(Heading),
    /// The text of an `<h2>` or the like, of which only GitHub makes an id.
    HtmlHeading,
    /// An id that the doc spells out.
    Id,
    /// A label, to which Sphinx lets every page refer.
    Label,
    /// The label of a link's definition. No browser can go to it.
    Definition,
    /// A footnote or a table of contents, of whose name Docutils makes an id.
    Named,
    /// The title of one of MkDocs' tabs, with that of its section.
    Tab {
        section: String,
    },
    /// A term of a definition list.
    Term,
    /// The title that a component is given.
    Titled,
    /// Here stand the anchors of another file, or of the part of it that follows a `#`.
    Include(Include),
    /// AsciiDoc sets or unsets this attribute, which the ids below may depend on.
    Attribute(Option<String>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heading {
    pub level: usize,
    pub pieces: Vec<(Piece, String)>,
    /// The one that it sets for itself.
    pub id: Option<String>,
}

/// The parts of a title that renderers treat differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Text,
    Code,
    /// An image's description.
    Alt,
    /// Where an HTML tag stands. It has no text.
    Tag,
    /// What a character reference stands for.
    Character,
    /// A footnote's number.
    Footnote,
    /// The source of the character reference or the footnote before it.
    Markup,
    /// A list of attributes at the end, such as `{#id .class}`.
    Attributes,
    /// Any other braces at the end.
    Braces,
}

impl Heading {
    pub fn add(&mut self, piece: Piece, text: &str) {
        match self.pieces.last_mut() {
            Some((Piece::Text, last)) if piece == Piece::Text => last.push_str(text),
            _ => self.pieces.push((piece, text.to_owned())),
        }
    }

    /// As a reader sees it.
    pub fn title(&self) -> String {
        let is_shown = |piece| matches!(piece, Piece::Text | Piece::Code | Piece::Character | Piece::Braces);
        self.pieces.iter().filter(|&&(piece, _)| is_shown(piece)).map(|(_, text)| text.as_str()).collect()
    }
}

impl Anchor {
    /// The keys that a link to it may have, whatever renders the doc.
    pub fn keys(&self) -> Vec<Key> {
        let texts = match &self.kind {
            AnchorKind::Heading(heading) => {
                // Some sites leave out a badge that follows the title.
                let lead = heading.pieces.iter().take_while(|(piece, _)| *piece != Piece::Tag);
                let mut texts = super::slug::under_every_rule(heading);
                texts.extend([lead.map(|(_, text)| text.as_str()).collect()].into_iter().chain(heading.id.clone()));
                // Others read an id in braces that have signs around them.
                texts.extend(
                    self.name.split_once('{').into_iter().flat_map(|(title, id)| [title, id]).map(str::to_owned),
                );
                texts
            }
            AnchorKind::Include(_) | AnchorKind::Attribute(_) => return Vec::new(),
            _ => Vec::new(),
        };
        texts.iter().chain([&self.name]).map(|text| key(text)).collect()
    }
}

impl Document {
    pub fn has_anchor(&self, anchor: &str) -> bool {
        let wanted = keys(anchor);
        let places = self.anchors.iter().filter(|found| found.kind != AnchorKind::Definition);
        places.flat_map(Anchor::keys).any(|key| wanted.contains(&key))
    }
}

/// Sites disagree on how a title becomes an anchor, but most keep its letters and digits.
pub fn key(title: &str) -> Key {
    Key::of(&title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>())
}

/// The keys of the titles that an anchor may stand for.
pub fn keys(anchor: &str) -> Vec<Key> {
    let anchor = anchor.trim_start_matches("user-content-");
    // A number tells repeated titles apart.
    let unnumbered =
        Some(anchor.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.ends_with(['-', '_']));
    // A site that keeps capitals may put the titles of the sections above before a heading's own.
    let is_nested = anchor.len() < 200 && anchor.contains(char::is_uppercase);
    let endings = anchor.match_indices('-').filter(|_| is_nested).map(|(at, _)| &anchor[at..]);
    std::iter::once(anchor).chain(unnumbered).chain(endings).map(key).collect()
}

/// Whether this is an id that renderers number for themselves, such as a footnote's. Those are not listed.
pub fn is_numbered(id: &str) -> bool {
    const FOOTNOTES: &[&str] = &["fn:", "fnref", "user-content-fn", "footnote-", "fr-", "_footnote"];
    let unnumbered = id.trim_end_matches(|c: char| c.is_ascii_digit());
    FOOTNOTES.iter().any(|start| id.starts_with(start))
        || id.starts_with("__tabbed_")
        || unnumbered != id && matches!(unnumbered, "id" | "index-" | "term-")
}
