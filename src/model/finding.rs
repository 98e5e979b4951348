//! The one type that every check produces and every output format consumes.

use serde::{Deserialize, Serialize};

use super::rule::Rule;

/// How sure a finding is, and so whether it can fail a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// A likely fault. It never fails a run.
    Warning,
    /// A fault that the evidence shows.
    Error,
}

impl Severity {
    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One thing that is wrong, and where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's id, such as `missing-path`.
    pub rule: String,
    /// Whether this can fail the run.
    pub severity: Severity,
    /// Relative to the root; the name as given for an input or a message; `commit:SHA` in a range.
    pub path: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
    /// The line on which `text` ends. It is 0 in a trace that was stored without it.
    #[serde(default, skip_serializing_if = "is_unknown")]
    pub end_line: u32,
    /// The column just past `text`, or 0 likewise.
    #[serde(default, skip_serializing_if = "is_unknown")]
    pub end_column: u32,
    /// The reference as written.
    pub text: String,
    /// What is wrong, in one line that needs no other field.
    pub message: String,
    /// An id that the findings share which one rename or removal explains.
    #[serde(default)]
    pub cause: Option<String>,
    /// What to write in place of `text`, where that is known.
    pub suggestion: Option<String>,
    /// Context that helps to mend it, such as a card's text or the nearest evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The source line, or the part of a long one that surrounds `text`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// The id of the card whose check raised this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub card: Option<String>,
    /// Whether `suggestion` is a rename certain enough for `--fix` to apply.
    #[serde(default)]
    pub fixable: bool,
    /// What `--fix` must rewrite with it, such as the label of its link.
    #[serde(skip)]
    pub(crate) related_edits: Vec<Edit>,
}

/// Text to put in place of other text, at a line and a column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub line: u32,
    pub column: u32,
    pub old: String,
    pub new: String,
}

fn is_unknown(position: &u32) -> bool {
    *position == 0
}

/// The line and the column just past `text`, where that starts at `start`.
pub fn position_after(start: (u32, u32), text: &str) -> (u32, u32) {
    let step = |(line, column): (u32, u32), c| match c {
        '\n' => (line.saturating_add(1), 1),
        _ => (line, column.saturating_add(1)),
    };
    text.chars().fold(start, step)
}

impl Finding {
    /// A finding about a file as a whole. `Text::finding` makes one that points into it.
    pub(crate) fn new(rule: &Rule, path: impl Into<String>, message: impl Into<String>) -> Self {
        Self::of_rule_id(rule.id.to_owned(), rule.severity, path.into(), message.into())
    }

    /// The same for a rule of the repository's own.
    pub(crate) fn of_rule_id(rule: String, severity: Severity, path: String, message: String) -> Self {
        Self {
            rule,
            severity,
            path,
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
            text: String::new(),
            message,
            cause: None,
            suggestion: None,
            note: None,
            excerpt: None,
            card: None,
            fixable: false,
            related_edits: Vec::new(),
        }
    }

    /// The same finding about `text`, which starts at a line and a column.
    #[must_use]
    pub(crate) fn at(self, (line, column): (u32, u32), text: impl Into<String>) -> Self {
        let text = text.into();
        let (end_line, end_column) = position_after((line, column), &text);
        Self { line, column, end_line, end_column, text, ..self }
    }

    #[must_use]
    pub(crate) fn with_suggestion(self, suggestion: Option<String>) -> Self {
        Self { suggestion, ..self }
    }

    #[must_use]
    pub(crate) fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    /// Keeps the place and drops every word of the file, for text that must not be shown.
    pub(crate) fn conceal(&mut self, message: impl Into<String>) {
        self.text.clear();
        self.related_edits.clear();
        self.message = message.into();
        (self.cause, self.suggestion, self.note, self.excerpt, self.fixable) = (None, None, None, None, false);
    }

    pub(crate) fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// Puts findings in reading order, so that the same input always gives the same output.
pub fn sort(findings: &mut Vec<Finding>) {
    fn key(f: &Finding) -> (&str, u32, u32, &str, &str) {
        (&f.path, f.line, f.column, &f.rule, &f.message)
    }
    findings.sort_by(|a, b| key(a).cmp(&key(b)));
    findings.dedup();
}
