//! References by name: to a label that some doc sets, and to a link's definition in the same doc.

use super::anchor::{self, BROKEN_ANCHOR};
use crate::checks::{Binding, Context, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::documents::anchor::{key, keys};
use crate::documents::{AnchorKind, Format, Pointer, Token, TokenKind};
use crate::index::{Certainty, Earlier, Fact};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;
use crate::text::word::is_identifier;

pub const UNDEFINED_LINK: Rule = Rule {
    id: "undefined-link",
    severity: Severity::Warning,
    summary: "A link goes by a label that its doc does not define, so it is shown as plain text.",
    before: "Read [the guide][guide].",
    after: "Read [the guide](docs/guide.md).",
};

/// Sphinx's `:ref:` or AsciiDoc's `<<id>>`.
#[derive(Debug)]
pub struct Label(pub String);

#[derive(Debug)]
pub struct Definition {
    pub label: String,
    /// Whether its markup can only be meant as a link.
    pub is_sure: bool,
}

fn format(context: &Context) -> Format {
    Format::of(context.path).unwrap_or(Format::ReStructuredText)
}

/// Each page of Antora's is a document by itself. Elsewhere a file may be one chapter of a book.
fn is_antora_page(context: &Context) -> bool {
    context.path.contains("/pages/") && context.index.site_of(context.path).is_some_and(|site| site.component.is_some())
}

impl Reference for Label {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        keys(&self.0).into_iter().map(Fact::Heading).chain([Fact::AnyHeading, Fact::Site]).collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (index, name, is_asciidoc) = (context.index, self.0.as_str(), format(context) == Format::AsciiDoc);
        if name.contains('{') {
            return Resolution::Unknown(Reason::Outside);
        }
        let own = is_asciidoc.then(|| anchor::anchors(context, context.path)).flatten();
        let own = own.as_deref().and_then(Option::as_ref);
        let by_title =
            || own?.line_of_definition(name).filter(|_| name.contains(|c: char| c == ' ' || c.is_uppercase()));
        if let Some(line) = own.and_then(|own| own.line_of(name)).or_else(by_title) {
            return Resolution::Found(Target::line(&BROKEN_ANCHOR, context.path, line));
        }
        let is_page = is_antora_page(context);
        if let Some((path, line)) = (!is_page).then(|| index.label(format(context), name)).flatten() {
            return Resolution::Found(Target::line(&BROKEN_ANCHOR, &path, line));
        }
        let is_closed = match own {
            Some(own) => own.is_closed && (is_page || own.loose_line_of(name).is_none()),
            None => {
                index.site_of(context.path).is_some_and(|site| !site.has_hidden_labels)
                    && !name.ends_with("index")
                    && name != "search"
            }
        };
        Resolution::Absent(Problem {
            rule: &BROKEN_ANCHOR,
            subject: name.to_owned(),
            message: if is_page {
                format!("this page has no section or anchor `{name}`")
            } else {
                format!("no doc defines the label `{name}`")
            },
            binding: Binding::Bound,
            open: (!is_closed).then_some(Reason::HiddenAnchors),
        })
    }

    fn is_followed(&self) -> bool {
        true
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        if is_antora_page(context) {
            return anchor::nearest(context, context.path, &self.0);
        }
        Some(Slip::near(context.index.nearest_label(format(context), &self.0)?))
    }

    /// AsciiDoc refers to a heading of the same doc by the id that is made of its title.
    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let (heading, id) = anchor::successor(context, earlier, &target.path, target.line?)?;
        let certainty = if format(context) == Format::AsciiDoc { heading.certainty } else { Certainty::Guess };
        (heading.path == context.path).then_some(Successor { text: context.rewritten(&self.0, &id)?, certainty })
    }
}

impl Reference for Definition {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Heading(key(&self.label))]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let anchors = anchor::anchors(context, context.path);
        let line = match anchors.as_deref().and_then(Option::as_ref) {
            Some(anchors) => anchors.line_of_definition(&self.label),
            // An answer is no file of the repository.
            None => {
                let (document, wanted) = (&context.page.document, key(&self.label));
                let mut definitions = document.anchors.iter().filter(|anchor| anchor.kind == AnchorKind::Definition);
                definitions.find(|it| key(&it.name) == wanted).map(|it| document.text.line_of(it.at) as u32)
            }
        };
        if let Some(line) = line {
            return Resolution::Found(Target::line(&UNDEFINED_LINK, context.path, line));
        }
        Resolution::Absent(Problem {
            rule: &UNDEFINED_LINK,
            subject: self.label.clone(),
            message: format!("the link label `{}` is not defined in this doc", self.label),
            binding: if self.is_sure { Binding::Bound } else { Binding::Loose },
            open: None,
        })
    }

    fn is_followed(&self) -> bool {
        true
    }

    /// In reStructuredText, a title is the label of its section.
    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let heading = earlier.moved_heading(&target.path, target.line?).filter(|it| it.path == context.path)?;
        let title = heading.titles[1].trim();
        // Without quotes, only one word is a label.
        let is_quoted = context.page.document.text.body[..context.claim.span.start].ends_with(['`', '<']);
        let certainty = heading.certainty.min(Certainty::of(is_quoted || !title.contains(' '), true));
        Some(Successor { text: title.to_owned(), certainty })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let is_shared = context.index.site_of(context.path).is_some_and(|site| site.has_hidden_labels);
        // rustdoc reads a label as the name of an item, in a doc that a crate includes.
        // So does mkdocstrings, in a doc that links to other objects.
        let is_object = |token: &Token| matches!(token.kind, TokenKind::Target(Pointer::Object { is_needed: true }));
        let is_item = self.label.contains("::")
            || is_identifier(&self.label) && context.page.document.tokens.iter().any(is_object);
        Vec::from_iter(
            (is_shared || is_item || anchor::is_open(context, context.path)).then(|| Reason::Wildcard.into()),
        )
    }
}
