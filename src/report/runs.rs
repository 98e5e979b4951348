//! Past runs as text: one trace, two compared, health and memory.

use std::collections::BTreeMap;

use serde::Serialize;

use super::table::{section, table};
use crate::model::finding::Finding;
use crate::model::settings::runtime::Metric;
use crate::runtime::cost::{CostTotals, Spent};
use crate::runtime::health::Metrics;
use crate::runtime::insight::{Insight, Ranked};
use crate::runtime::store::memory::{FRESH_DAYS, Kept, Note};
use crate::runtime::store::trace::{Row, Trace};
use crate::text::count;

/// How many runs the table of costs shows.
const COSTLY_RUNS: usize = 10;

pub fn duration(milliseconds: f64) -> String {
    match milliseconds {
        1000.0.. => format!("{:.1} s", milliseconds / 1000.0),
        10.0.. => format!("{milliseconds:.0} ms"),
        _ => format!("{milliseconds:.2} ms"),
    }
}

pub fn dollars(usd: f64) -> String {
    if usd == 0.0 { "$0".to_owned() } else { format!("${usd:.*}", if usd < 0.001 { 6 } else { 4 }) }
}

/// A row's skill, with its round and its attempt where there are several.
pub fn step_name(row: &Row) -> String {
    let round = row.round.map(|round| format!("[{round}]")).unwrap_or_default();
    let attempt = if row.attempt > 1 { format!(" (attempt {})", row.attempt) } else { String::new() };
    format!("{}{round}{attempt}", row.skill)
}

/// What the judge and the routing made of a row, and what it cost.
pub fn step_measures(row: &Row) -> String {
    let judged = row.judge_score.map(|score| format!("judge {score:.2}"));
    let routed = row.confidence.zip(row.confidence_band).map(|(level, band)| format!("confidence {level:.2} ({band})"));
    let cost = (row.cost > 0.0).then(|| dollars(row.cost));
    [judged, routed, cost].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn headline(trace: &Trace) -> Vec<String> {
    let (time, cost) = (duration(trace.duration_ms()), dollars(trace.cost()));
    vec![trace.run_id.clone(), trace.pipeline().to_owned(), trace.ending(), time, cost]
}

pub fn trace(trace: &Trace) -> String {
    let step = |row: &Row| {
        let said = [row.summary.clone(), step_measures(row)].into_iter().filter(|part| !part.is_empty());
        vec![step_name(row), row.status.to_string(), duration(row.duration_ms), said.collect::<Vec<_>>().join("; ")]
    };
    let events = trace.rows.iter().flat_map(|row| &row.events).map(|event| vec![event.to_string()]);
    format!(
        "{}\n{}{}{}",
        headline(trace).join("  "),
        table(&trace.rows.iter().map(step).collect::<Vec<_>>()),
        section("Events", events),
        section("Findings", trace.findings().map(finding))
    )
}

fn finding(found: &Finding) -> Vec<String> {
    let kind = format!("{}[{}]", found.severity.as_str(), found.rule);
    vec![format!("{}:{}", found.path, found.line), kind, found.message.clone()]
}

/// Two runs side by side.
#[derive(Serialize)]
pub struct Comparison<'a> {
    runs: [&'a str; 2],
    steps: Vec<StepPair<'a>>,
    /// Findings that only the second run has, wherever their lines have moved.
    new_findings: Vec<&'a Finding>,
    gone_findings: Vec<&'a Finding>,
}

#[derive(Serialize)]
struct StepPair<'a> {
    skill: &'a str,
    /// In the order of `runs`. A run that did not reach the step has none.
    totals: [Option<StepTotal>; 2],
}

#[derive(Serialize)]
struct StepTotal {
    status: String,
    attempts: usize,
    duration_ms: f64,
    cost: f64,
}

impl<'a> Comparison<'a> {
    pub fn of(traces: [&'a Trace; 2]) -> Self {
        let mut steps = Vec::<StepPair>::new();
        let mut longer_first = traces;
        longer_first.sort_by_key(|trace| std::cmp::Reverse(trace.rows.len()));
        for Row { skill, .. } in longer_first.iter().flat_map(|trace| &trace.rows) {
            if steps.iter().all(|seen| seen.skill != skill) {
                steps.push(StepPair { skill, totals: traces.map(|trace| StepTotal::of(trace, skill)) });
            }
        }
        let only_in = |one: &'a Trace, other: &Trace| {
            let is_alike = |a: &Finding, b: &Finding| (&a.rule, &a.path, &a.text) == (&b.rule, &b.path, &b.text);
            one.findings().filter(|found| !other.findings().any(|known| is_alike(found, known))).collect()
        };
        let [first, second] = traces;
        let runs = traces.map(|trace| trace.run_id.as_str());
        Self { runs, steps, new_findings: only_in(second, first), gone_findings: only_in(first, second) }
    }

    pub fn text(&self) -> String {
        let cell = |total: &Option<StepTotal>| match total {
            Some(StepTotal { status, attempts, duration_ms, cost }) => {
                format!("{status}, {}, {}, {}", count(*attempts, "attempt"), duration(*duration_ms), dollars(*cost))
            }
            None => "not run".to_owned(),
        };
        let heading = vec![String::new(), self.runs[0].to_owned(), self.runs[1].to_owned()];
        let steps =
            self.steps.iter().map(|step| vec![step.skill.to_owned(), cell(&step.totals[0]), cell(&step.totals[1])]);
        table(&[heading].into_iter().chain(steps).collect::<Vec<_>>())
            + &section("New findings", self.new_findings.iter().copied().map(finding))
            + &section("Findings that are gone", self.gone_findings.iter().copied().map(finding))
    }
}

impl StepTotal {
    fn of(trace: &Trace, skill: &str) -> Option<Self> {
        let rows: Vec<_> = trace.rows.iter().filter(|row| row.skill == skill).collect();
        Some(Self {
            status: rows.last()?.status.to_string(),
            attempts: rows.len(),
            duration_ms: rows.iter().map(|row| row.duration_ms).sum(),
            cost: rows.iter().map(|row| row.cost).sum(),
        })
    }
}

pub fn health(runs: usize, metrics: &Metrics, alerts: &[String], costs: &CostTotals) -> String {
    if runs == 0 {
        return "No runs are recorded yet.".to_owned();
    }
    let health = metrics.health();
    let figures =
        metrics.0.iter().map(|(metric, value)| vec![metric.to_string(), Metrics::rounded(*value).to_string()]);
    let spent = |(name, spent): (&String, &Spent)| {
        vec![
            name.clone(),
            dollars(spent.usd),
            count(spent.calls as usize, "call"),
            count(spent.tokens as usize, "token"),
        ]
    };
    let blocked = 100.0 * metrics.0[&Metric::BlockRate];
    format!(
        "{} ({}) over the last {}, of which {blocked:.0}% were blocked",
        health.grade,
        health.score,
        count(runs, "run")
    ) + &section("Metrics", figures)
        + &section("Alerts", alerts.iter().map(|alert| vec![alert.clone()]))
        + &section("Cost by model", costs.by_model.iter().map(spent))
        + &section("Cost by skill", costs.by_skill.iter().map(spent))
        + &section("Cost by run, latest first", costs.by_run.iter().rev().take(COSTLY_RUNS).map(spent))
}

pub fn memory(insight: &Insight, keys: &BTreeMap<String, Kept>) -> String {
    let days = insight.trend.iter().map(|day| {
        let score = day.mean_score.map(|score| format!("mean score {score:.2}")).unwrap_or_default();
        vec![day.date.clone(), format!("{} of {} passed", day.passed, day.runs), score]
    });
    let ranked = |entry: &Ranked| vec![count(entry.runs, "run"), entry.what.clone()];
    let note = |name: &str, note: &Note| vec![name.to_owned(), note.value.to_string(), format!("by {}", note.skill)];
    let notes = keys.iter().flat_map(|(key, kept)| {
        [note(key, &kept.current)].into_iter().chain(kept.displaced.iter().map(|lost| note("└ collided with", lost)))
    });
    format!("{} remembered from the last {FRESH_DAYS} days", count(insight.runs, "run"))
        + &section("Trend", days)
        + &section("Repeated failures", insight.repeated_failures.iter().map(ranked))
        + &section("Docs that break most often", insight.breaking_docs.iter().map(ranked))
        + &section("Cards that never applied", insight.unused_cards.iter().map(|id| vec![id.clone()]))
        + &section("Keys", notes)
}
