//! Past runs as one HTML page that loads nothing and runs no script.

use anyhow::Result;
use minijinja::value::Serde;
use serde_json::{Value as Json, json};

use super::runs::{dollars, duration, step_measures, step_name};
use crate::model::finding::Finding;
use crate::runtime::health::Metrics;
use crate::runtime::store::trace::Trace;
use crate::text::{count, printable};

/// `traces` are oldest first.
pub fn render(repository: &str, traces: &[Trace]) -> Result<String> {
    let records: Vec<_> = traces.iter().filter_map(|trace| trace.record.clone()).collect();
    let most_findings = traces.iter().map(|trace| trace.findings().count()).max().unwrap_or_default();
    let ended = |ending: &str| traces.iter().filter(|trace| trace.ending() == ending).count();
    let page = json!({
        "repository": repository,
        "health": (!records.is_empty()).then(|| Metrics::of(&records).health()),
        "cost": dollars(traces.iter().map(Trace::cost).sum()),
        "endings": (["passed", "blocked", "halted", "failed", "unfinished"].map(|name| json!({"name": name, "runs": ended(name)}))),
        "most_findings": most_findings,
        "runs": traces.iter().map(|trace| run(trace, most_findings)).collect::<Json>(),
    });
    // The template's extension makes the engine escape every value.
    let source = include_str!("report.html").replace("/* style */", include_str!("report.css"));
    Ok(printable(&minijinja::Environment::new().render_named_str("report.html", &source, Serde(page))?))
}

fn run(trace: &Trace, most_findings: usize) -> Json {
    let longest = trace.rows.iter().map(|row| row.duration_ms).fold(f64::EPSILON, f64::max);
    let steps = trace.rows.iter().map(|row| {
        json!({
            "name": step_name(row), "status": row.status, "summary": row.summary, "measures": step_measures(row),
            "time": duration(row.duration_ms), "share": (100.0 * row.duration_ms / longest).round(),
            "events": row.events.iter().map(ToString::to_string).collect::<Json>(),
        })
    });
    let errors = trace.findings().filter(|found| found.is_error()).count();
    let tally = [(errors, "error"), (trace.findings().count() - errors, "warning")];
    let tally = tally.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun));
    json!({
        "id": trace.run_id, "pipeline": trace.pipeline(), "ending": trace.ending(), "torn": trace.torn,
        "when": trace.rows.first().map(|row| row.ts.strftime("%F %H:%M:%S").to_string()).unwrap_or_default(),
        "time": duration(trace.duration_ms()), "cost": dollars(trace.cost()),
        "tally": tally.collect::<Vec<_>>().join(", "),
        "height": trace.findings().count() as f64 / most_findings.max(1) as f64,
        "steps": steps.collect::<Json>(),
        "findings": trace.findings().map(finding).collect::<Json>(),
    })
}

/// With its source line in three parts, the middle one being the reference.
fn finding(found: &Finding) -> Json {
    let line = found.excerpt.as_deref().unwrap_or(&found.text);
    let start = super::start_in(line, &found.text, found.column);
    let parts = start.map_or([line, "", ""], |at| [&line[..at], &found.text, &line[at + found.text.len()..]]);
    json!({"is": found, "line": (!line.is_empty()).then_some(parts)})
}
