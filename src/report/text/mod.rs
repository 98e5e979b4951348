//! Findings as a compiler shows them, then one line that gives the verdict.

mod diagnostic;
mod totals;
mod verdict;

pub use self::diagnostic::diagnostics;
pub use self::verdict::{summary, summary_or, tally, verdict, word};
use super::Rendered;
use crate::model::finding::Finding;
use crate::model::verdict::VerifyResult;

/// From this many diagnostics on, nobody keeps them all in mind.
const LONG_FROM: usize = 10;

#[derive(Clone, Copy, Default)]
pub struct Layout {
    /// Whether each finding is a diagnostic of its own.
    pub is_verbose: bool,
    /// That of the terminal, to which long source lines are cut.
    pub width: Option<usize>,
}

pub fn render(result: &VerifyResult, layout: Layout) -> Rendered {
    let skipped = if layout.is_verbose { totals::skipped(&result.docs.skipped) } else { String::new() };
    Rendered(findings(&result.findings, layout).0 + &skipped + &verdict(result, None, None).0)
}

/// Each diagnostic with a blank line after it and, if there are many, how they fall by rule and by doc.
pub fn findings<'a>(findings: impl IntoIterator<Item = &'a Finding>, layout: Layout) -> Rendered {
    let findings = Vec::from_iter(findings);
    let diagnostics = diagnostics(&findings, layout);
    let totals = if diagnostics.len() >= LONG_FROM { totals::of(&findings) } else { String::new() };
    Rendered(diagnostics.iter().map(|diagnostic| diagnostic.render(layout).0).chain([totals]).collect())
}
