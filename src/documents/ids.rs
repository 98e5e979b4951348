//! The ids that one renderer gives a page, from its anchors in order.

use rustc_hash::{FxHashMap, FxHashSet};

use super::slug::{self, Slugs};
use super::{Anchor, AnchorKind, Heading, Piece};

/// What a site's config says of ids.
#[derive(Clone, Default)]
pub struct IdSettings {
    /// AsciiDoc's attributes.
    pub attributes: FxHashMap<String, String>,
    /// Whether a tab's id is made of its title, and whether that of its section comes first.
    pub names_tabs: bool,
    pub names_sections_of_tabs: bool,
}

impl IdSettings {
    /// GitHub has AsciiDoc's ids made as it makes Markdown's.
    pub fn of_github() -> Self {
        let attributes =
            [("idprefix", ""), ("idseparator", "-")].map(|(name, value)| (name.to_owned(), value.to_owned()));
        Self { attributes: attributes.into_iter().collect(), ..Self::default() }
    }
}

/// Each id with the position of its anchor.
pub fn ids(anchors: &[&Anchor], rule: Slugs, settings: &IdSettings) -> Vec<(String, usize)> {
    let mut page = Page { rule, settings: settings.clone(), taken: FxHashSet::default(), repeats: Default::default() };
    if matches!(rule, Slugs::PythonMarkdown | Slugs::Pymdown) {
        let own_id = |anchor: &&Anchor| if let AnchorKind::Heading(it) = &anchor.kind { it.id.clone() } else { None };
        page.taken.extend(anchors.iter().filter_map(own_id));
    }
    let mut ids = Vec::new();
    for (position, Anchor { kind, name, .. }) in anchors.iter().enumerate() {
        let id = match (kind, rule) {
            (AnchorKind::Heading(heading), _) => page.of_heading(heading),
            (AnchorKind::Id, Slugs::AsciiDoc) => Some(page.substituted(name)),
            (AnchorKind::Id, _) => Some(name.clone()),
            (AnchorKind::HtmlHeading, Slugs::GitHub) | (AnchorKind::Term, Slugs::MdBook) => {
                Some(page.unique(rule.of_title(name)))
            }
            (AnchorKind::Label | AnchorKind::Named, Slugs::Docutils) => Some(rule.of_title(name)),
            (AnchorKind::Tab { section }, _) if settings.names_tabs => {
                let titles = settings.names_sections_of_tabs.then_some(section).into_iter().chain([name]);
                Some(titles.map(|title| Slugs::Pymdown.of_title(title)).collect::<Vec<_>>().join("-"))
            }
            // A link's name takes an id that is never shown.
            (AnchorKind::Definition, Slugs::Docutils) => {
                page.taken.insert(rule.of_title(name));
                None
            }
            (AnchorKind::Attribute(value), _) => {
                let value = value.as_deref().map_or("!".to_owned(), |value| page.substituted(value));
                page.settings.attributes.insert(name.clone(), value);
                None
            }
            _ => None,
        };
        ids.extend(id.filter(|id| !id.is_empty()).map(|id| (id, position)));
    }
    ids
}

struct Page {
    rule: Slugs,
    settings: IdSettings,
    taken: FxHashSet<String>,
    /// How often each slug has been repeated.
    repeats: FxHashMap<String, usize>,
}

impl Page {
    fn of_heading(&mut self, heading: &Heading) -> Option<String> {
        let rule = self.rule;
        // To these, `{id}` at the end of a route sets an empty id.
        let ends_in_id = heading.pieces.last().is_some_and(|(piece, text)| *piece == Piece::Braces && text == "{id}");
        let empty = (ends_in_id && matches!(rule, Slugs::VitePress | Slugs::MdBook)).then(String::new);
        if let Some(id) = heading.id.as_ref().filter(|_| rule.reads_ids()).map(|id| self.substituted(id)).or(empty) {
            if matches!(rule, Slugs::VitePress | Slugs::Hugo | Slugs::AsciiDoc) {
                self.taken.insert(id.clone());
            }
            return Some(id);
        }
        match rule {
            Slugs::Myst(depth) if heading.level > depth => None,
            // A repeat gets a number that nobody can foresee.
            Slugs::Docutils => Some(rule.of(heading)).filter(|id| self.taken.insert(id.clone())),
            Slugs::Docusaurus => Some(self.unique(rule.of(heading))).filter(|_| heading.level > 1),
            Slugs::Hugo => {
                Some(self.unique(Some(rule.of(heading)).filter(|it| !it.is_empty()).unwrap_or("heading".into())))
            }
            Slugs::AsciiDoc if heading.level == 1 && self.attribute("leveloffset").is_none() => None,
            Slugs::AsciiDoc if self.attribute("sectids") == Some("!") => None,
            Slugs::AsciiDoc => {
                let title: String = heading.pieces.iter().map(|(_, text)| text.as_str()).collect();
                let [prefix, separator] = ["idprefix", "idseparator"].map(|name| self.attribute(name).unwrap_or("_"));
                Some(self.unique(slug::asciidoc(&self.substituted(&title), prefix, separator)))
            }
            _ => Some(self.unique(rule.of(heading))),
        }
    }

    fn unique(&mut self, slug: String) -> String {
        let (separator, first) = match self.rule {
            Slugs::PythonMarkdown | Slugs::Pymdown => ("_".to_owned(), 1),
            Slugs::AsciiDoc => (self.attribute("idseparator").unwrap_or("_").to_owned(), 2),
            _ => ("-".to_owned(), 1),
        };
        let needs_number = slug.is_empty() && matches!(self.rule, Slugs::PythonMarkdown | Slugs::Pymdown);
        let mut id = slug.clone();
        while self.taken.contains(&id) || needs_number && id.is_empty() {
            let repeats = self.repeats.entry(slug.clone()).or_default();
            id = format!("{slug}{separator}{}", first + *repeats);
            *repeats += 1;
        }
        // Kramdown only counts repeats, so a numbered id may come twice.
        self.taken.insert(if self.rule == Slugs::Kramdown { slug } else { id.clone() });
        id
    }

    fn attribute(&self, name: &str) -> Option<&str> {
        self.settings.attributes.get(name).map(String::as_str)
    }

    fn substituted(&self, text: &str) -> String {
        super::asciidoc::substituted(text, |name| self.attribute(name))
    }
}
