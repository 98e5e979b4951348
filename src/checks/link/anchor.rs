//! The heading or the line that a link points to in its file.

use std::sync::Arc;

use crate::checks::path::with_line;
use crate::checks::{Binding, Context, Problem, Reason, Resolution, Target};
use crate::documents;
use crate::index::Anchors;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;
use crate::text::word::is_among;

pub const BROKEN_ANCHOR: Rule = Rule {
    id: "broken-anchor",
    severity: Severity::Error,
    summary: "A link points to a heading that its doc does not have.",
    before: "See [limits](#limits).",
    after: "See [limits](#known-limits).",
};

/// The line of `L12` or `L12-L20`.
pub fn line(anchor: &str) -> Option<u32> {
    anchor.strip_prefix('L')?.split(['-', 'C']).next()?.parse().ok()
}

pub fn resolve(context: &Context, file: Target, anchor: Option<&str>) -> Resolution {
    let Some(anchor) = anchor.filter(|anchor| !is_among(anchor, "top readme")) else { return Resolution::Found(file) };
    if line(anchor).is_some() {
        return with_line(context, file, line(anchor), Binding::Bound);
    }
    let Some(anchors) = anchors(context, &file.path) else {
        return if file.path.is_empty() { Resolution::Unknown(Reason::Outside) } else { Resolution::Found(file) };
    };
    let Some(anchors) = anchors.as_ref() else { return Resolution::Unknown(Reason::Unreadable) };
    if let Some(line) = anchors.line_of(anchor) {
        return Resolution::Found(Target { line: Some(line), ..file });
    }
    // Sites differ in what they keep of accents and of other scripts, and make anchors of an API's dotted names.
    let is_closed = anchors.is_closed && anchor.is_ascii() && !anchor.contains(['.', ':', '/']);
    Resolution::Absent(Problem {
        rule: &BROKEN_ANCHOR,
        subject: String::new(),
        message: format!("{} has no heading for `#{anchor}`", file.path),
        binding: Binding::Bound,
        open: (!is_closed).then_some(Reason::HiddenAnchors),
    })
}

pub fn nearest(context: &Context, place: &str, anchor: &str) -> Option<Slip> {
    let anchors = anchors(context, place)?;
    let anchors = anchors.as_ref().as_ref().filter(|anchors| anchors.is_closed && line(anchor).is_none())?;
    Some(Slip { meant: context.rewritten(anchor, anchors.nearest(anchor)?)?, is_misspelling: false })
}

/// `None` where the place is no doc.
fn anchors(context: &Context, place: &str) -> Option<Arc<Option<Anchors>>> {
    let file = context.index.file(&context.index.follow(place)?).filter(|file| documents::is_readable(file.path))?;
    Some(context.index.anchors(file))
}
