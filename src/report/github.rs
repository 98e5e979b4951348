//! GitHub Actions' workflow commands. Whatever a repository says stays inside one command or one plain line.

use std::fmt::Write;

use super::Rendered;
use super::outline::{Outline, explanation, is_in_a_file};
use crate::model::finding::{Finding, Severity};
use crate::text::{count, printable};

/// GitHub shows this many annotations of each level for a step, and drops the rest without a word.
const ANNOTATIONS_PER_LEVEL: usize = 10;
const MAX_MESSAGE_CHARS: usize = 4096;

pub fn render(outline: &Outline) -> Rendered {
    let mut log = String::new();
    let mut unannotated = 0;
    for severity in [Severity::Error, Severity::Warning] {
        for (index, finding) in outline.findings.iter().filter(|finding| finding.severity == severity).enumerate() {
            if index < ANNOTATIONS_PER_LEVEL {
                log += &annotation(finding);
            } else {
                log += &line(&format!("{}[{}]: {}", severity.as_str(), finding.rule, located(finding)));
                unannotated += 1;
            }
        }
    }
    if unannotated > 0 {
        let rest = count(unannotated, "more finding");
        log += &command("notice", &[("title", "skillweave")], &format!("See the log for {rest}."));
    }
    for notice in outline.notices {
        log += &command("notice", &[("title", "skillweave")], notice);
    }
    let verdict = format!("skillweave: {}: {}", outline.word(), outline.summary);
    let fails_unexplained = !outline.passed && !outline.findings.iter().any(Finding::is_error);
    log += &if fails_unexplained { error(&verdict).0 } else { line(&verdict) };
    Rendered(log)
}

/// An annotation for a run that failed as a whole.
pub fn error(message: &str) -> Rendered {
    Rendered(command("error", &[("title", "skillweave")], message))
}

fn annotation(finding: &Finding) -> String {
    let (level, title) = (finding.severity.as_str(), format!("skillweave: {}", finding.rule));
    if !is_in_a_file(finding) {
        return command(level, &[("title", &title)], &located(finding));
    }
    let (line, column) = (finding.line.to_string(), finding.column.to_string());
    command(
        level,
        &[("file", &finding.path), ("line", &line), ("col", &column), ("title", &title)],
        &explanation(finding),
    )
}

fn located(finding: &Finding) -> String {
    format!("{}:{}:{}: {}", finding.path, finding.line, finding.column, explanation(finding))
}

fn command(name: &str, properties: &[(&str, &str)], message: &str) -> String {
    let mut command = format!("::{name}");
    for (index, (key, value)) in properties.iter().enumerate() {
        let value = escaped(value).replace(':', "%3A").replace(',', "%2C");
        let _ = write!(command, "{}{key}={value}", if index == 0 { ' ' } else { ',' });
    }
    let message: String = message.chars().take(MAX_MESSAGE_CHARS).collect();
    format!("{command}::{}\n", escaped(&message))
}

fn escaped(text: &str) -> String {
    inert(text).replace('%', "%25").replace('\n', "%0A")
}

/// A line of the log. It must start with a word of ours, since the runner reads `::` after any indentation.
fn line(text: &str) -> String {
    inert(text).replace('\n', " ") + "\n"
}

/// The runner still reads its older form of command, `##[name]`, anywhere in a line.
fn inert(text: &str) -> String {
    printable(&text.replace("\r\n", "\n")).replace("##[", "## [")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::outline::samples::{failed, finding};

    #[test]
    fn a_finding_is_annotated_at_its_place() {
        let found = [Finding { suggestion: Some("b.rs".into()), ..finding("a,b:c.md", "a.rs", "100% gone") }];
        assert_eq!(
            render(&failed(&found)).as_str(),
            "::error file=a%2Cb%3Ac.md,line=1,col=1,title=skillweave%3A missing-path::\
             100%25 gone%0ADid you mean `b.rs`?\nskillweave: failed: summary\n"
        );
    }

    #[test]
    fn a_commit_message_is_no_file_to_annotate() {
        let log = render(&failed(&[finding("commit:abc1234", "a.rs", "gone")]));
        assert!(log.as_str().starts_with("::error title=skillweave%3A missing-path::commit:abc1234:1:1: gone"));
    }

    #[test]
    fn findings_past_the_limit_are_plain_lines_and_none_forges_a_command() {
        let forged = "x\n::add-mask::a\r  ::stop-commands::b ##[error]c";
        let log = render(&failed(&vec![finding(forged, forged, forged); 12]));
        let starts: Vec<_> = log.as_str().split_terminator(['\n', '\r']).map(|line| &line[..7]).collect();
        assert_eq!(starts, [vec!["::error"; 10], vec!["error[m", "error[m", "::notic", "skillwe"]].concat());
        assert!(!log.as_str().contains("##["));
    }

    #[test]
    fn a_long_message_is_cut_to_what_github_keeps() {
        let log = render(&failed(&[finding("a.md", "", &"é".repeat(5000))]));
        assert_eq!(log.as_str().matches('é').count(), MAX_MESSAGE_CHARS);
    }

    #[test]
    fn a_failure_without_findings_is_still_annotated() {
        assert_eq!(render(&failed(&[])).as_str(), "::error title=skillweave::skillweave: failed: summary\n");
    }
}
