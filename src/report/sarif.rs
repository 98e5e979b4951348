//! SARIF 2.1.0, with what GitHub's code scanning requires and within what it accepts.

use std::collections::BTreeSet;

use anyhow::Result;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Rendered;
use super::outline::{Outline, explanation};
use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::text::count;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// Code scanning keeps this many results of a run. With messages cut short, they also fit its 10 MB.
const MAX_RESULTS: usize = 5000;
const MAX_TEXT_CHARS: usize = 1024;

/// Everything but a path's own punctuation. A colon would make `commit:SHA` a URI with a scheme.
const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(outline: &Outline, known: &[&Rule]) -> Result<Rendered> {
    let mut findings: Vec<_> = outline.findings.iter().collect();
    let mut notices = outline.notices.to_vec();
    if findings.len() > MAX_RESULTS {
        notices.push(format!("{} left out", count(findings.len() - MAX_RESULTS, "more finding")));
        findings.sort_by_key(|finding| !finding.is_error());
        findings.truncate(MAX_RESULTS);
    }
    let ids: BTreeSet<_> = findings.iter().map(|finding| finding.rule.as_str()).collect();
    let rules: Vec<_> = ids.into_iter().map(|id| rule(id, known.iter().copied().find(|rule| rule.id == id))).collect();
    let notification = |level, text: &str| json!({"level": level, "message": message(text)});
    let mut notifications: Vec<_> = notices.iter().map(|notice| notification("note", notice)).collect();
    notifications.extend((!outline.is_complete).then(|| notification("error", &outline.summary)));
    super::json::render(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "skillweave", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": outline.is_complete, "toolExecutionNotifications": notifications}],
            "columnKind": "unicodeCodePoints",
            "results": findings.into_iter().map(result).collect::<Vec<_>>(),
        }],
    }))
}

fn rule(id: &str, known: Option<&Rule>) -> Value {
    let summary = known.map_or("A rule of one of this repository's own skills.", |rule| rule.summary);
    let example = known.map(|rule| format!("\n\nBefore:\n{}\n\nAfter:\n{}", rule.before, rule.after));
    json!({
        "id": id,
        "shortDescription": {"text": cut(summary.split_inclusive(". ").next().unwrap_or(id).trim_end())},
        "fullDescription": {"text": cut(summary)},
        "help": {"text": summary.to_owned() + &example.unwrap_or_default()},
    })
}

fn result(finding: &Finding) -> Value {
    let (line, column) = (finding.line.max(1), finding.column.max(1));
    let (end_line, end_column) = (finding.end_line, finding.end_column).max((line, column.saturating_add(1)));
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(&explanation(finding)),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&finding.path, ESCAPED_IN_URI).to_string()},
            "region": {"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column},
        }}],
    })
}

/// Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link.
fn message(text: &str) -> Value {
    json!({"text": cut(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")})
}

fn cut(text: &str) -> String {
    text.chars().take(MAX_TEXT_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::finding::Severity;
    use crate::report::outline::samples::{RULE, failed, finding};

    fn run_of(findings: &[Finding]) -> Value {
        serde_json::from_str::<Value>(render(&failed(findings), &[&RULE]).unwrap().as_str()).unwrap()["runs"][0].take()
    }

    #[test]
    fn a_result_has_a_relative_uri_a_region_and_a_described_rule() {
        let run = run_of(&[finding("docs/a b:é.md", "{0}", "`{0}`: see [here](there)")]);
        let (result, rule) = (&run["results"][0], &run["tool"]["driver"]["rules"][0]);
        let place = &result["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], "docs/a%20b%3A%C3%A9.md");
        assert_eq!(place["region"], json!({"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 4}));
        assert_eq!(result["message"]["text"], "`{{0}}`: see [here] (there)");
        assert_eq!((&rule["id"], &rule["shortDescription"]["text"]), (&result["ruleId"], &json!("It is gone.")));
    }

    #[test]
    fn errors_are_kept_when_there_are_too_many_findings() {
        let mut findings = vec![Finding { severity: Severity::Warning, ..finding("a.md", "a", "gone") }; MAX_RESULTS];
        findings.push(finding("z.md", "z", "gone"));
        let run = run_of(&findings);
        assert_eq!(run["results"].as_array().unwrap().len(), MAX_RESULTS);
        assert_eq!(run["results"][0]["level"], "error");
        assert_eq!(
            run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"],
            "1 more finding left out"
        );
    }
}
