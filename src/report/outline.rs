//! What the formats for GitHub show, whether of a verdict or of bare findings.

use super::text;
use crate::model::finding::Finding;
use crate::model::verdict::VerifyResult;
use crate::text::count;

/// The `path` of a finding in a pull request's title or body.
pub const DESCRIPTION: &str = "pull-request:description";

pub struct Outline<'a> {
    pub(super) passed: bool,
    /// Whether every check ran, so that a finding's absence means something.
    pub(super) is_complete: bool,
    pub(super) summary: String,
    pub(super) findings: &'a [Finding],
    pub(super) notices: &'a [String],
    pub(super) cards: &'a [String],
}

impl<'a> Outline<'a> {
    pub fn of(result: &'a VerifyResult) -> Self {
        Self {
            passed: result.grounded,
            is_complete: result.halted_at.as_deref().is_none_or(|skill| skill == "gate"),
            summary: text::summary(result),
            findings: &result.findings,
            notices: &result.notices,
            cards: &result.cards,
        }
    }

    pub fn of_findings(findings: &'a [Finding]) -> Self {
        let passed = !findings.iter().any(Finding::is_error);
        Self {
            passed,
            is_complete: true,
            summary: count(findings.len(), "finding"),
            findings,
            notices: &[],
            cards: &[],
        }
    }

    pub(super) fn word(&self) -> &'static str {
        if self.passed { "passed" } else { "failed" }
    }
}

/// The cause, led by the text that it is about, since these formats show no source line.
pub(super) fn headline(finding: &Finding) -> String {
    let Finding { text, message, .. } = finding;
    if text.is_empty() || message.contains(&format!("`{text}`")) {
        message.clone()
    } else {
        format!("`{}`: {message}", text.replace('`', ""))
    }
}

/// The headline, the suggestion and the note, a line each.
pub(super) fn explanation(finding: &Finding) -> String {
    let suggestion = finding.suggestion.as_ref().map(|suggestion| format!("Write `{suggestion}`."));
    [Some(headline(finding)), suggestion, finding.note.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n")
}

pub(super) fn is_in_a_file(finding: &Finding) -> bool {
    finding.path != DESCRIPTION && !finding.path.starts_with("commit:")
}

#[cfg(test)]
pub(super) mod samples {
    use super::*;
    use crate::model::finding::Severity;
    use crate::model::rule::Rule;

    pub const RULE: Rule = Rule {
        id: "missing-path",
        severity: Severity::Error,
        summary: "It is gone. Mend it.",
        before: "a",
        after: "b",
    };

    pub fn finding(path: &str, text: &str, message: &str) -> Finding {
        Finding { text: text.to_owned(), ..Finding::new(&RULE, path, message) }
    }

    pub fn failed(findings: &[Finding]) -> Outline<'_> {
        Outline { passed: false, summary: "summary".to_owned(), ..Outline::of_findings(findings) }
    }
}
