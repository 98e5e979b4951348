//! What became of every reference of one doc, those that were passed over too.

use serde::Serialize;

use super::Workspace;
use super::reading::Reading;
use crate::checks::{Page, Reason};
use crate::documents::TokenKind;
use crate::model::finding::Severity;
use crate::text::Span;

#[derive(Default, Serialize)]
pub struct Explanation {
    /// Why the doc is not checked.
    pub skipped: Option<Because>,
    pub references: Vec<Explained>,
}

#[derive(Serialize)]
pub struct Explained {
    pub text: String,
    pub line: u32,
    pub column: u32,
    pub kind: &'static str,
    pub verdict: Verdict,
    pub target: Option<Place>,
    pub reasons: Vec<Because>,
    /// Those of its finding, if it has one.
    pub rule: Option<String>,
    pub severity: Option<Severity>,
    pub message: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Grounded,
    Ungrounded,
    Unverifiable,
}

#[derive(Serialize)]
pub struct Place {
    pub path: String,
    pub line: u32,
}

/// One thing that bore on a verdict. JSON has its id alone.
#[derive(Clone, Copy, Serialize)]
#[serde(transparent)]
pub struct Because {
    pub id: &'static str,
    #[serde(skip)]
    pub meaning: &'static str,
}

impl From<(&'static str, &'static str)> for Because {
    fn from((id, meaning): (&'static str, &'static str)) -> Self {
        Self { id, meaning }
    }
}

impl Explanation {
    pub fn skipped(because: impl Into<Because>) -> Self {
        Self { skipped: Some(because.into()), references: Vec::new() }
    }
}

impl Workspace {
    /// Assesses every claim of a page, with no filter. A skipped doc has only those that the change hides by skipping it.
    pub fn explain(&self, page: &Page) -> Explanation {
        let (reading, document) = (Reading::of(self, page), &page.document);
        let passed_over = |span: &Span, kind, reasons| {
            let (line, column) = document.text.position_of(span.start);
            let (text, verdict) = (document.slice(span).to_owned(), Verdict::Unverifiable);
            Explained {
                text,
                line,
                column,
                kind,
                verdict,
                target: None,
                reasons,
                rule: None,
                severity: None,
                message: None,
            }
        };
        let is_assessed = reading.skipped.is_none() || reading.is_migration_guide || !self.sides().is_empty();
        let claims: Vec<_> = page.claims.iter().filter(|_| is_assessed).map(|claim| (&reading, claim)).collect();
        let mut references = Vec::new();
        let mut claimed = rustc_hash::FxHashSet::default();
        let assessed = claims.iter().zip(self.assess_all(&claims));
        for ((_, claim), assessment) in assessed.filter(|(_, assessment)| !assessment.is_no_reference()) {
            claimed.insert(claim.token);
            let old = assessment.is_old.then_some(("old", "it did not hold before the change either"));
            let reasons = old.into_iter().chain(assessment.reasons).map(Because::from).collect();
            let (finding, target) = (assessment.finding, assessment.target);
            references.push(Explained {
                verdict: match &finding {
                    Some(finding) if finding.is_error() => Verdict::Ungrounded,
                    None if target.is_some() => Verdict::Grounded,
                    _ => Verdict::Unverifiable,
                },
                target: target
                    .filter(|target| !target.path.is_empty())
                    .map(|target| Place { line: target.line.unwrap_or(1), path: target.path }),
                rule: finding.as_ref().map(|finding| finding.rule.clone()),
                severity: finding.as_ref().map(|finding| finding.severity),
                message: finding.map(|finding| finding.message),
                ..passed_over(&claim.span, claim.kind, reasons)
            });
        }
        for (_, token) in document.tokens.iter().enumerate().filter(|(position, _)| !claimed.contains(position)) {
            let reason = match token.kind {
                TokenKind::Code => Reason::NoReference.described(),
                TokenKind::Target(_) => Reason::External.described(),
                TokenKind::Text | TokenKind::Fence(_) => continue,
            };
            references.push(passed_over(&token.span, "text", vec![reason.into()]));
        }
        references.retain(|reference| reading.skipped.is_none() || reference.severity.is_some());
        references.sort_by_key(|reference| (reference.line, reference.column));
        Explanation { skipped: reading.skipped.map(|signal| signal.described().into()), references }
    }
}
