//! Whether a path is the repository's, or that of a file in the reader's own project.

use super::{Path, Role};
use crate::checks::{Context, Fit, Site};
use crate::documents::{Label, TokenKind};
use crate::index::classify::{Area, Audience, is_for_export, is_vendored};
use crate::text::path::{is_within, stem};
use crate::text::word::is_compound;

/// So many of a doc's paths are enough to tell whose they are.
const MAX_PEERS: usize = 200;

impl Path {
    /// How surely the doc means the file at `place`. A short name such as `config.json` is as likely the reader's own.
    pub(super) fn fit(&self, context: &Context, plain: &str, place: &str, is_exact: bool) -> Fit {
        let is_near = !context.folder().is_empty() && is_within(place, context.folder());
        let depth = plain.matches('/').count();
        let is_ours = is_near
            || context.is_for_insiders()
            || match is_exact {
                true => depth > 0 || context.audience() == Audience::Everyone || is_compound(stem(plain)),
                false => Area::of(place).is_own() && (depth > 1 || is_compound(stem(plain))),
            };
        // A block with no label is as often output or a sample of text.
        let is_sample = self.role == Role::Argument
            && matches!(context.page.document.tokens[context.claim.token].kind, TokenKind::Fence(Label::None));
        let is_vendored = !is_exact && !is_near && is_vendored(place);
        match (
            is_ours && !is_sample && !is_vendored && !may_be_the_readers(context, plain, place),
            is_exact || depth == 0,
        ) {
            (false, _) => Fit::Chance,
            (true, true) => Fit::Exact,
            (true, false) => Fit::Distant,
        }
    }
}

/// Whether a guide names some file of the repository by its whole path. One that never does speaks of the reader's.
pub fn cites_our_files(context: &Context) -> bool {
    let paths = context.page.claims.iter().filter(|claim| claim.kind == "path" && claim.site != Site::Fence);
    let mut texts = paths.map(|claim| context.page.document.slice(&claim.span)).take(MAX_PEERS);
    texts.any(|text| text.matches('/').count() > 1 && context.index.file(text.trim_start_matches("./")).is_some())
}

fn is_in_scaffold(folder: &str) -> bool {
    folder.split('/').any(|name| matches!(name, "template" | "templates"))
}

/// Every repository has a `.github/`, guidance for export speaks of whichever it is used in, and a template is copied to
/// the reader's.
pub fn may_be_the_readers(context: &Context, plain: &str, place: &str) -> bool {
    plain.starts_with('.') && !plain.starts_with("../") && !context.is_for_insiders()
        || is_for_export(context.path) && !is_within(place, context.folder())
        || context.audience() == Audience::Users && place.strip_suffix(plain).is_some_and(is_in_scaffold)
}
