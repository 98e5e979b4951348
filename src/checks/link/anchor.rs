//! The heading or the line that a link points to in its file.

use std::sync::Arc;

use crate::checks::path::with_line;
use crate::checks::{Binding, Context, Problem, Reason, Resolution, Target};
use crate::documents::anchor::is_numbered;
use crate::documents::{Format, is_readable};
use crate::index::{Anchors, Earlier, MovedHeading};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;
use crate::text::word::{Key, is_among};

pub const BROKEN_ANCHOR: Rule = Rule {
    id: "broken-anchor",
    severity: Severity::Error,
    summary: "A link points to a heading that its doc does not have, or a cross reference to a label that no doc sets.",
    before: "See [limits](#limits).",
    after: "See [limits](#known-limits).",
};

/// The line of `L12` or `L12-L20`.
pub fn line(anchor: &str) -> Option<u32> {
    anchor.strip_prefix('L')?.split(['-', 'C']).next()?.parse().ok()
}

/// Whether a browser, a theme or GitHub gives it its meaning, and not the doc. `#badge` keeps an image from being a link.
fn is_given(anchor: &str) -> bool {
    is_among(anchor, "top _top readme badge") || anchor.ends_with("-ov-file") || anchor.starts_with([':', '/', '!'])
}

pub fn resolve(context: &Context, file: Target, anchor: Option<&str>) -> Resolution {
    let Some(anchor) = anchor.filter(|anchor| !is_given(anchor)) else { return Resolution::Found(file) };
    if line(anchor).is_some() {
        return with_line(context, file, line(anchor), Binding::Bound);
    }
    let Some(anchors) = anchors(context, &file.path) else {
        // An answer is in no file, and nor was a new doc before it was written.
        let is_no_file = file.path.is_empty() || context.index.has_path(&file.path) == Some(false);
        return if is_no_file { Resolution::Unknown(Reason::Outside) } else { Resolution::Found(file) };
    };
    let Some(anchors) = anchors.as_ref() else { return Resolution::Unknown(Reason::Unreadable) };
    if let Some(line) = anchors.line_of(anchor) {
        return Resolution::Found(Target { line: Some(line), ..file });
    }
    // In MyST, an anchor by itself may name the label of any page.
    let is_myst = || context.index.site_of(context.path).is_some_and(|site| site.name() == "Sphinx");
    if let Some((path, line)) =
        (file.path == context.path && is_myst()).then(|| context.index.label(Format::Markdown, anchor)).flatten()
    {
        return Resolution::Found(Target { path, line: Some(line), ..file });
    }
    // Sites differ in what they keep of accents and of other scripts, and make anchors of an API's dotted names.
    let is_plain = anchors.has_known_rule || anchor.is_ascii() && !anchor.contains(['.', ':', '/']);
    let problem = Problem {
        rule: &BROKEN_ANCHOR,
        subject: String::new(),
        message: format!("`{}` has no heading with the anchor `#{anchor}`", file.path),
        binding: Binding::Bound,
        open: (!anchors.is_closed || !is_plain || is_numbered(anchor) || is_tooltip(context))
            .then_some(Reason::HiddenAnchors),
    };
    match anchors.loose_line_of(anchor).filter(|_| !anchors.has_known_rule) {
        Some(line) => Resolution::Found(Target { line: Some(line), ..file }.doubted(problem)),
        None => Resolution::Absent(problem),
    }
}

/// Whether the link is only there to give an emoji a title, as in a table of contributors.
fn is_tooltip(context: &Context) -> bool {
    let rest = &context.page.document.text.body[context.claim.span.end..];
    let label = rest.strip_prefix("\" title=\"").and_then(|rest| rest.split(['>', '<']).nth(1));
    context.text().starts_with('#')
        && label.is_some_and(|label| !label.is_empty() && !label.contains(char::is_alphanumeric))
}

pub fn nearest(context: &Context, place: &str, anchor: &str) -> Option<Slip> {
    let anchors = anchors(context, place)?;
    let anchors = anchors.as_ref().as_ref().filter(|_| line(anchor).is_none() && !is_numbered(anchor))?;
    // A hidden anchor would hardly differ from a known one in its separators alone.
    let is_respelt =
        |meant: &&str| anchors.has_known_rule && Key::of(meant) == Key::of(anchor) && !anchor.contains('.');
    let meant = anchors.nearest(anchor).filter(|meant| anchors.is_closed || is_respelt(meant))?;
    Some(Slip::near(context.rewritten(anchor, meant)?))
}

/// The heading that took the place of the one on a line of the doc at `place`, and its id.
pub fn successor(context: &Context, earlier: &Earlier, place: &str, line: u32) -> Option<(MovedHeading, String)> {
    let heading = earlier.moved_heading(&earlier.index.follow(place)?, line)?;
    let id = Option::as_ref(&*anchors(context, &heading.path)?)?.id_at(heading.line)?.to_owned();
    Some((heading, id))
}

/// Whether the doc at `place` may have anchors that its source does not show.
pub fn is_open(context: &Context, place: &str) -> bool {
    anchors(context, place).is_some_and(|anchors| anchors.iter().any(|anchors| !anchors.is_closed))
}

/// Whether some renderer might give the doc at `place` this anchor.
pub fn is_loose(context: &Context, place: &str, anchor: &str) -> bool {
    let matches = |anchors: &Anchors| !anchors.has_known_rule && anchors.loose_line_of(anchor).is_some();
    anchors(context, place).is_some_and(|anchors| anchors.iter().any(matches))
}

/// `None` where the place is no doc.
pub fn anchors(context: &Context, place: &str) -> Option<Arc<Option<Anchors>>> {
    let file = context.index.file(&context.index.follow(place)?).filter(|file| is_readable(file.path))?;
    // A doc that is linked into a site's folder is a page of that site.
    Some(context.index.anchors(if is_readable(place) { place } else { file.path }))
}
