//! How each renderer makes an id of a title.

use std::sync::LazyLock;

use regex_syntax::hir::{Class, Hir, HirKind};
use unicode_normalization::UnicodeNormalization;

use super::{Format, Heading, Piece};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slugs {
    GitHub,
    /// MkDocs' own.
    PythonMarkdown,
    /// MkDocs with `pymdownx.slugs`.
    Pymdown,
    Docutils,
    /// The ids that MyST adds to those of Docutils, down to this level.
    Myst(usize),
    VitePress,
    Docusaurus,
    Astro,
    MdBook,
    Hugo,
    Kramdown,
    AsciiDoc,
}

impl Slugs {
    /// The id of a heading that sets none, before repeats are told apart.
    pub fn of(self, heading: &Heading) -> String {
        let mut title = String::new();
        for (piece, text) in heading.pieces.iter().filter(|(piece, _)| self.reads(*piece)) {
            match (piece, self) {
                // These set dashes in type before they make the id.
                (Piece::Text, Self::Astro | Self::MdBook | Self::Hugo | Self::Kramdown) => {
                    title += &text.replace("---", "—").replace("--", "–");
                }
                (Piece::Text, Self::VitePress) => title += &without_emoji_names(text),
                _ => title += text,
            }
        }
        self.of_title(&title)
    }

    fn reads(self, piece: Piece) -> bool {
        match piece {
            Piece::Text | Piece::Code | Piece::Tag => true,
            Piece::Alt => matches!(self, Self::Docusaurus | Self::Hugo),
            Piece::Character => self != Self::VitePress,
            Piece::Markup => self == Self::VitePress,
            Piece::Footnote => matches!(self, Self::GitHub | Self::Astro | Self::MdBook),
            Piece::Attributes => !self.reads_ids(),
            Piece::Braces => !matches!(self, Self::VitePress | Self::MdBook),
        }
    }

    pub fn applies_to(self, path: &str) -> bool {
        !matches!(self, Self::Myst(_)) || Format::of(path) == Some(Format::Markdown)
    }

    /// Whether a heading can set its own id.
    pub fn reads_ids(self) -> bool {
        !matches!(self, Self::GitHub | Self::Astro | Self::Myst(_))
    }

    pub fn of_title(self, title: &str) -> String {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        match self {
            Self::GitHub | Self::Docusaurus | Self::Astro | Self::Kramdown => hyphenated(title, is_word_to_github),
            Self::Hugo => hyphenated(title.trim(), is_word_to_github),
            Self::MdBook => hyphenated(title.trim(), is_word),
            Self::Myst(_) => hyphenated(title, is_word),
            Self::Pymdown => {
                hyphenated(&joined(without_tags(title).split_whitespace(), " ").nfc().collect::<String>(), is_word)
            }
            Self::PythonMarkdown => {
                let kept: String =
                    title.nfkd().filter(|&c| c.is_ascii() && (is_word(c) || " \t-".contains(c))).collect();
                let mut slug: Vec<_> = hyphenated(kept.trim(), is_word).chars().collect();
                slug.dedup_by(|a, b| (*a, *b) == ('-', '-'));
                slug.into_iter().collect()
            }
            Self::Docutils => {
                let slug = joined(in_ascii(&title.to_lowercase()).split(|c: char| !c.is_ascii_alphanumeric()), "-");
                slug.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').to_owned()
            }
            Self::VitePress => {
                let plain: String = title.nfkd().filter(|c| !('\u{300}'..='\u{36f}').contains(c)).collect();
                let is_sign = |c: char| c.is_whitespace() || c.is_ascii_punctuation() || "“”‘’".contains(c);
                let slug = joined(plain.split(is_sign), "-").to_lowercase();
                if slug.starts_with(|c: char| c.is_ascii_digit()) { format!("_{slug}") } else { slug }
            }
            Self::AsciiDoc => asciidoc(title, "_", "_"),
        }
    }
}

/// What any renderer might make of a heading.
pub(super) fn under_every_rule(heading: &Heading) -> Vec<String> {
    use Slugs::{Docusaurus, Docutils, GitHub, MdBook, Pymdown, PythonMarkdown, VitePress};
    let is_plain = |(piece, text): &(Piece, String)| {
        matches!(piece, Piece::Text | Piece::Code)
            && text.is_ascii()
            && !text.contains(['<', ':'])
            && !text.starts_with(|c: char| c.is_ascii_digit())
    };
    // They all keep the letters and digits of a plain title.
    let rules: &[_] = if heading.pieces.iter().all(is_plain) {
        &[]
    } else {
        &[GitHub, PythonMarkdown, Pymdown, Docutils, VitePress, Docusaurus, MdBook]
    };
    rules.iter().map(|rule| rule.of(heading)).collect()
}

/// Asciidoctor's id, given the attributes `idprefix` and `idseparator`.
pub fn asciidoc(title: &str, prefix: &str, separator: &str) -> String {
    // These become typographic signs first.
    let title =
        [" -- ", "(C)", "(R)", "(TM)", "->", "..."].iter().fold(title.to_owned(), |rest, it| rest.replace(it, ""));
    let kept = title.to_lowercase().replace(|c: char| !is_word_to_github(c) && !" -.".contains(c), "");
    let id = format!("{prefix}{kept}");
    let Some(separator) = separator.chars().next() else { return id.replace(' ', "") };
    let mut id: Vec<_> = id.chars().map(|c| if " -.".contains(c) { separator } else { c }).collect();
    id.dedup_by(|a, b| (*a, *b) == (separator, separator));
    let id: String = id.into_iter().collect();
    let id = id.strip_suffix(separator).unwrap_or(&id);
    id.strip_prefix(separator).filter(|_| prefix.is_empty()).unwrap_or(id).to_owned()
}

/// The id that Sphinx makes of a name, in which it keeps capitals, dots and underscores.
pub fn sphinx_id(name: &str) -> String {
    joined(in_ascii(name).split(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c)), "-")
}

/// Letters, marks, decimal digits and connectors, but not `²` or `½`. github-slugger knows those of Unicode 13.
fn is_word_to_github(c: char) -> bool {
    // Compiling an expression would take the hook longer than looking the class up does.
    static WORD: LazyLock<Hir> =
        LazyLock::new(|| regex_syntax::parse(r"[\w&&\p{Age=13.0}--\p{Join_Control}]").expect("it is a valid class"));
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    let HirKind::Class(Class::Unicode(class)) = WORD.kind() else { unreachable!("it is a class of characters") };
    class.ranges().get(class.ranges().partition_point(|range| range.end() < c)).is_some_and(|range| range.start() <= c)
}

fn hyphenated(title: &str, is_kept: impl Fn(char) -> bool) -> String {
    title.to_lowercase().replace(|c: char| !is_kept(c) && c != ' ' && c != '-', "").replace(' ', "-")
}

fn joined<'a>(words: impl Iterator<Item = &'a str>, separator: &str) -> String {
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(separator)
}

/// As Docutils spells letters that have no decomposition.
fn in_ascii(text: &str) -> String {
    let letters = [("ß", "sz"), ("æ", "ae"), ("œ", "oe"), ("ø", "o"), ("đ", "d"), ("ħ", "h"), ("ı", "i"), ("ł", "l")];
    let text = letters.iter().fold(text.to_owned(), |text, (letter, plain)| text.replace(letter, plain));
    text.nfkd().filter(char::is_ascii).collect()
}

fn without_tags(title: &str) -> String {
    let mut parts = title.split('<');
    let first = parts.next().unwrap_or_default();
    parts.fold(first.to_owned(), |kept, part| kept + part.split_once('>').map_or(part, |(_, after)| after))
}

fn without_emoji_names(text: &str) -> String {
    let is_name = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
    text.split(' ').filter(|word| !is_name(word)).collect::<Vec<_>>().join(" ")
}
