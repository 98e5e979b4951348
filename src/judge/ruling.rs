//! What a judge says of one sentence.

use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::{Span, Text, one_line, quoted};

pub const UNSUPPORTED_SENTENCE: Rule = Rule {
    id: "unsupported-sentence",
    severity: Severity::Error,
    summary: "The sources named with `--source` do not bear a sentence out. The finding shows the nearest evidence.",
    before: "Refunds expire after 60 days.",
    after: "Refunds expire after 30 days.",
};

/// The score from which every judge means "supported". It is also the default prose threshold.
pub const SUPPORTED: f64 = 0.8;

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    /// The sentence, in the text under test.
    pub span: Span,
    /// From 0 to 1.
    pub score: f64,
    /// Why the score is not higher, or what bears the sentence out.
    pub reason: String,
    /// The evidence that comes closest, unless the sources have nothing in common with the sentence.
    pub nearest: Option<Passage>,
}

impl Ruling {
    pub fn holds(&self, threshold: f64) -> bool {
        self.score >= threshold
    }

    /// The finding for a sentence of `text` that does not hold.
    pub fn finding(&self, rule: &Rule, text: &Text) -> Finding {
        let message = format!(
            "{} is not supported: {} (score {})",
            quoted(&text.body[self.span.clone()]),
            self.reason,
            self.score
        );
        let note =
            self.nearest.as_ref().map(|near| format!("nearest evidence, {}:{}: {}", near.source, near.line, near.text));
        Finding { note, ..text.finding(rule, self.span.clone(), message) }
    }
}

/// A piece of a source, on one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub source: String,
    pub line: usize,
    pub text: String,
}

impl Passage {
    pub(super) fn new((source, span): (&Text, Span)) -> Self {
        Self { source: source.name.clone(), line: source.line_of(span.start), text: one_line(&source.body[span]) }
    }
}

/// Stretches a judge's own scale, on which `cut` parts supported from unsupported, so that `cut` is [`SUPPORTED`].
pub(super) fn calibrated(value: f64, cut: f64) -> f64 {
    let score =
        if value < cut { SUPPORTED * value / cut } else { SUPPORTED + (1.0 - SUPPORTED) * (value - cut) / (1.0 - cut) };
    // Rounded down, so that a failing score never prints as the threshold.
    (score * 1000.0 + 1e-9).floor() / 1000.0
}
