//! The examples and the qualified names in a message, held against the API as those of a doc are.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Workspace;
use super::reading::Reading;
use crate::checks::message::statements::own_text;
use crate::checks::{Claim, Page, Site};
use crate::decide::{self, Excuse};
use crate::documents::{Document, Format};
use crate::git::Change;
use crate::index::classify::Audience;
use crate::model::finding::Finding;
use crate::model::settings::Settings;
use crate::text::Text;

/// Each finding, with where it starts. A message also shows the old way, so only what holds on neither side is false.
pub fn findings(text: &Text, change: &Change, settings: &Settings) -> Vec<(usize, Finding)> {
    let own = own_text(text, change.comment_prefix().as_deref());
    let document = Arc::new(Document::parse_as(Text::new("", own.body), Format::Markdown));
    let after = LazyCell::new(|| Workspace::of_answers(Arc::clone(&change.head), settings));
    let before = LazyCell::new(|| Workspace::of_answers(Arc::clone(change.base()), settings));
    let mut found = Vec::new();
    // Its code may be pasted from anywhere. Its prose is about this repository, but also tells of what was tried.
    for (site, audience, excuse) in
        [(Site::Fence, Audience::Users, None), (Site::Span, Audience::Contributors, Some(Excuse::Unproven))]
    {
        let mut page = Page::read(Arc::clone(&document), audience);
        page.claims.retain(|claim| claim.site == site && is_of_the_api(claim, &document));
        if page.claims.is_empty() {
            continue;
        }
        for finding in after.check([&page]).0.findings {
            let is_there =
                |claim: &&Claim| document.text.position_of(claim.span.start) == (finding.line, finding.column);
            let Some(claim) = page.claims.iter().find(is_there) else { continue };
            if before.assess(&Reading::of(&before, &page), claim).target.is_none() {
                let finding = Finding { path: text.name.clone(), fixable: false, ..decide::excused(finding, excuse) };
                found.extend(settings.levelled(finding).map(|finding| (claim.span.start, finding)));
            }
        }
    }
    found
}

/// A bare name is the business of the statement that it stands in.
fn is_of_the_api(claim: &Claim, document: &Document) -> bool {
    let is_qualified = || document.slice(&claim.span).split('(').next().is_some_and(|name| name.contains(['.', ':']));
    matches!(claim.kind, "argument" | "module")
        || claim.kind == "symbol" && (claim.site == Site::Fence || is_qualified())
}
