//! What the formats for GitHub show, whether of a verdict or of bare findings.

use super::text;
use crate::model::finding::Finding;
use crate::model::verdict::VerifyResult;
use crate::text::count;

/// The `path` of a finding in a pull request's title or body.
pub const DESCRIPTION: &str = "pull-request:description";
/// That of a finding in an agent's final message.
pub const REPLY: &str = "agent:final-message";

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

/// The message, the suggestion and the note, a line each.
pub(super) fn explanation(finding: &Finding) -> String {
    let advice = finding.suggestion.as_ref().map(|suggestion| advice(finding, &format!("`{suggestion}`")));
    [Some(finding.message.clone()), advice, finding.note.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// A sentence that offers `suggestion`, as surely as the finding does.
pub(super) fn advice(finding: &Finding, suggestion: &str) -> String {
    if finding.fixable { format!("Write {suggestion}.") } else { format!("Did you mean {suggestion}?") }
}

pub(super) fn is_in_a_file(finding: &Finding) -> bool {
    ![DESCRIPTION, REPLY].contains(&finding.path.as_str()) && !finding.path.starts_with("commit:")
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
        Finding::new(&RULE, path, message).at((1, 1), text)
    }

    pub fn failed(findings: &[Finding]) -> Outline<'_> {
        Outline { passed: false, summary: "summary".to_owned(), ..Outline::of_findings(findings) }
    }
}
