//! A rewrite is only certain once its new text resolves, and once what must change with it is known.

use percent_encoding::percent_decode_str;

use super::assess::Assessment;
use super::reading::Reading;
use super::{Workspace, layout};
use crate::checks::{Claim, Context, Page, Resolution};
use crate::decide;
use crate::documents::anchor::key;
use crate::documents::{AnchorKind, Document, Pointer, Token, TokenKind};
use crate::model::finding::{Edit, Finding};
use crate::text::word::is_compound;
use crate::text::{Span, Text, edit, span_in};

impl Workspace {
    /// `assessments` are those of `claims`, which stand page by page.
    pub(super) fn confirm_rewrites(&self, claims: &[(&Reading, &Claim)], assessments: &mut [Assessment]) {
        let findings = claims.iter().zip(assessments).filter_map(|(&(reading, claim), assessment)| {
            Some((reading.page, claim, assessment.finding.as_mut().filter(|finding| finding.fixable)?))
        });
        let mut fixable: Vec<_> = findings.collect();
        for of_page in fixable.chunk_by_mut(|one, other| std::ptr::eq(one.0, other.0)) {
            let edits = of_page.iter().map(|(.., finding)| Edit::suggested_by(finding).expect("it is fixable"));
            let text = &of_page[0].0.document.text;
            let (edited, places) = edit::apply(text.body.as_bytes(), &edits.collect::<Vec<_>>());
            let rewritten = Page::of_file(Text::new(&text.name, String::from_utf8_lossy(&edited)));
            // Of two findings about the same words, one is enough to try.
            for ((page, claim, finding), place) in of_page.iter_mut().zip(places) {
                if place.is_some_and(|place| self.fails(&rewritten, claim.kind, &place)) {
                    (finding.fixable, finding.suggestion) = (false, None);
                    continue;
                }
                let (document, label) = (&*page.document, of_label(&page.document, claim, finding));
                let is_past = label.is_some() && decide::is_in_the_past(page, claim);
                let hindrance = layout::hindrance(document, &rewritten.document, claim, finding)
                    .or(is_past.then_some("its sentence is about the past"));
                if let Some(hindrance) = hindrance {
                    (finding.fixable, finding.note) = (false, Some(format!("--fix leaves it, since {hindrance}")));
                    continue;
                }
                finding.related_edits.extend(label.into_iter().chain(of_definition(document, claim, finding)));
                finding.related_edits.extend(layout::underlines(document, &rewritten.document, claim));
            }
        }
    }

    /// Whether the reference at `place` is known not to resolve. A plain word may be none any more.
    fn fails(&self, page: &Page, kind: &str, place: &Span) -> bool {
        let is_there =
            |claim: &&Claim| claim.kind == kind && claim.span.start < place.end && place.start < claim.span.end;
        let resolve = |claim: &Claim| claim.reference.resolve(&Context::new(&self.index, page, claim));
        let resolutions: Vec<_> = page.claims.iter().filter(is_there).map(resolve).collect();
        resolutions.iter().any(|it| matches!(it, Resolution::Absent(_) | Resolution::Mismatch(_)))
            && !resolutions.iter().any(|it| matches!(it, Resolution::Found(_)))
    }
}

/// For a link whose label spells the end of its target, as in `[pay.rs](../src/pay.rs#L2)`.
fn of_label(document: &Document, claim: &Claim, finding: &Finding) -> Option<Edit> {
    matches!(document.tokens[claim.token].kind, TokenKind::Target(_)).then_some(())?;
    let targets = [&finding.text, finding.suggestion.as_ref()?].map(|it| percent_decode_str(it).decode_utf8_lossy());
    let (old, new) = (&*targets[0], &*targets[1]);
    let label = document.label_of(&claim.span)?;
    let written = document.slice(&label);
    // A plain word is prose, even where a file or a heading has that name.
    (written.contains(['.', '/', '#']) || is_compound(written)).then_some(())?;
    let without_anchor = [old, new].map(|target| target.split('#').next().unwrap_or(target));
    let respelt = [[old, new], without_anchor].into_iter().find_map(|[old, new]| same_end(written, old, new))?;
    (respelt != written).then(|| Edit::between(document.text.position_of(label.start), written, respelt))
}

/// The end of `new` that stands for what `end` is of `old`.
fn same_end<'a>(end: &str, old: &str, new: &'a str) -> Option<&'a str> {
    let start = old.strip_suffix(end)?;
    let after = |sign| new.rsplit(sign).next();
    match start.chars().last() {
        None => Some(new),
        Some(sign @ ('/' | '.' | '#' | ':')) if !end.trim_end_matches('/').contains(sign) => after(sign),
        Some('/' | '.' | ':') => new.strip_prefix(start),
        _ => None,
    }
}

/// For a reference that is also the label by which its link finds its address, as in ``[`Till`]``.
fn of_definition(document: &Document, claim: &Claim, finding: &Finding) -> Option<Edit> {
    let is_label = |token: &&Token| {
        matches!(token.kind, TokenKind::Target(Pointer::Definition { .. }))
            && token.span.start <= claim.span.start
            && claim.span.end <= token.span.end
    };
    let label = key(document.value(document.tokens.iter().find(is_label)?));
    let definition = document.anchors.iter().find(|it| it.kind == AnchorKind::Definition && key(&it.name) == label)?;
    let line = document.slice(&document.text.line_span(document.text.line_of(definition.at)));
    let (_, written) = line.split("]:").next()?.match_indices(&finding.text).next()?;
    let start = document.text.position_of(span_in(&document.text.body, written).start);
    Some(Edit::between(start, written, finding.suggestion.as_ref()?))
}
