//! What `explain` prints: each reference with its verdict, and under it the reasons.

use annotate_snippets::renderer::{AnsiColor, Style};

use super::Rendered;
use crate::model::finding::Severity;
use crate::text::printable;
use crate::workspace::{Explained, Explanation, Verdict};

pub fn render(path: &str, explanation: &Explanation) -> Rendered {
    let path = printable(path);
    let mut lines =
        Vec::from_iter(explanation.skipped.map(|why| format!("{path} is skipped [{}]: {}", why.id, why.meaning)));
    for reference in &explanation.references {
        let Explained { text, line, column, kind, .. } = reference;
        let (style, verdict) = verdict(reference);
        let text = printable(text.lines().next().unwrap_or_default());
        lines.push(format!("{path}:{line}:{column}: {kind} `{text}`: {style}{verdict}{style:#}"));
        lines.extend(reference.message.iter().map(|message| format!("    {}", printable(message))));
        lines.extend(reference.reasons.iter().map(|why| format!("    {}: {}", why.id, why.meaning)));
    }
    lines.extend(lines.is_empty().then(|| format!("{path} has no reference there")));
    Rendered(lines.join("\n") + "\n")
}

fn verdict(Explained { verdict, severity, rule, target, .. }: &Explained) -> (Style, String) {
    match (severity.zip(rule.as_ref()), target) {
        (Some((severity, rule)), _) => {
            let colour = if severity == Severity::Error { AnsiColor::Red } else { AnsiColor::Yellow };
            (colour.on_default().bold(), format!("{}[{rule}]", severity.as_str()))
        }
        (None, Some(place)) => {
            (AnsiColor::Green.on_default(), format!("grounded at {}:{}", printable(&place.path), place.line))
        }
        (None, None) if *verdict == Verdict::Grounded => (AnsiColor::Green.on_default(), "grounded".to_owned()),
        (None, None) => (Style::new(), "unverifiable".to_owned()),
    }
}
