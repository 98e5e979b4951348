//! One line a finding, as `path:line:column: severity[rule]: message`.

use super::Rendered;
use crate::model::finding::Finding;

pub fn render(findings: &[Finding]) -> Rendered {
    let line = |Finding { path, line, column, severity, rule, message, .. }: &Finding| {
        format!("{path}:{line}:{column}: {}[{rule}]: {message}", severity.as_str()).replace(['\r', '\n'], " ") + "\n"
    };
    Rendered::plain(&findings.iter().map(line).collect::<String>())
}
