//! `trace`, `health`, `memory` and `report`: what past runs left behind.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::{Value as Json, json};

use super::{Format, root, survey};
use crate::cards::Cards;
use crate::cli::{Exit, output};
use crate::git::Snapshot;
use crate::report::runs::{self, Comparison};
use crate::report::{html, table};
use crate::runtime::cost::CostTotals;
use crate::runtime::health::Metrics;
use crate::runtime::insight::Insight;
use crate::runtime::store::Store;
use crate::runtime::store::trace::Trace;
use crate::setup::files;
use crate::text::count;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Show a run's steps, or compare two runs
    Trace {
        /// A run's id, or its beginning or end [default: the latest]
        run_id: Option<String>,
        /// Show what has changed since this other run
        #[arg(long, value_name = "RUN_ID")]
        compare: Option<String>,
        /// List the runs that are kept
        #[arg(long, conflicts_with_all = ["run_id", "compare"])]
        list: bool,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Show how the latest runs went and what they cost
    ///
    /// An alert exits with 1.
    Health {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Show trends, the docs that break most, and unused cards
    Memory {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Write past runs as one HTML page
    Report {
        /// [default: .skillweave/runs/report.html]
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

pub fn run(command: Command) -> Result<Exit> {
    let store = Store::at(root()?);
    match command {
        Command::Trace { list: true, format, .. } => list(&store, format)?,
        Command::Trace { run_id, compare: None, format, .. } => {
            let trace = read(&store, run_id.as_deref())?;
            format.show(runs::trace(&trace), json!(trace))?;
        }
        Command::Trace { run_id, compare: Some(other), format, .. } => {
            let (before, after) = (read(&store, Some(&other))?, read(&store, run_id.as_deref())?);
            let comparison = Comparison::of([&before, &after]);
            format.show(comparison.text(), json!(comparison))?;
        }
        Command::Health { format } => return health(&store, format),
        Command::Memory { format } => memory(&store, format)?,
        Command::Report { output } => report(&store, output)?,
    }
    Ok(Exit::Passed)
}

fn read(store: &Store, given: Option<&str>) -> Result<Trace> {
    let trace = store.trace(store.find_run(given)?).context("cannot read the trace")?;
    if trace.torn > 0 {
        output::notice(format_args!("{} of run {} could not be read", count(trace.torn, "line"), trace.run_id));
    }
    Ok(trace)
}

fn list(store: &Store, format: Format) -> Result<()> {
    let traces = store.traces()?;
    let described = traces.iter().map(|trace| {
        json!({
            "run_id": trace.run_id, "pipeline": trace.pipeline(), "ending": trace.ending(),
            "duration_ms": trace.duration_ms(), "cost": trace.cost(),
        })
    });
    let rows: Vec<_> = traces.iter().map(runs::headline).collect();
    format.show(table::table(&rows), json!({"runs": described.collect::<Json>()}))
}

fn health(store: &Store, format: Format) -> Result<Exit> {
    let (recent, costs) = (store.recent_runs()?, CostTotals::of(&store.traces()?));
    let metrics = Metrics::of(&recent);
    let alerts = metrics.alerts(&survey()?.host.settings.runs.alerts);
    let health = metrics.health();
    let json = json!({
        "grade": health.grade, "score": health.score, "runs": recent.len(),
        "metrics": metrics, "alerts": alerts, "cost": costs,
    });
    format.show(runs::health(recent.len(), &metrics, &alerts, &costs), json)?;
    Ok(Exit::passed_if(alerts.is_empty()))
}

fn memory(store: &Store, format: Format) -> Result<()> {
    let host = survey()?.host;
    let snapshot = host.repo.as_ref().map(Snapshot::current).transpose()?.map(Arc::new);
    let cards = snapshot.map(|snapshot| Cards::load(&snapshot, &host.settings.cards));
    let in_force = cards.iter().flat_map(Cards::all).filter(|card| card.is_in_force()).map(|card| card.id.clone());
    let (insight, keys) = (Insight::of(&store.outcomes()?, in_force.collect()), store.notes()?);
    let mut json = json!(insight);
    json["keys"] = json!(keys);
    format.show(runs::memory(&insight, &keys), json)
}

fn report(store: &Store, named: Option<PathBuf>) -> Result<()> {
    let root = root()?;
    let page = html::render(&root.file_name().unwrap_or_default().to_string_lossy(), &store.traces()?)?;
    let path = match named {
        Some(path) if path == *"-" => return output::print(page),
        Some(path) => files::real(&std::path::absolute(path)?),
        None => store.prepare().and_then(|()| store.locate("report.html"))?,
    };
    // A device or a pipe is written to, where a file is replaced.
    match path.metadata() {
        Ok(found) if !found.is_file() => {
            std::fs::write(&path, page).with_context(|| format!("cannot write {}", path.display()))?;
        }
        _ => files::write(&path, page.as_bytes(), 0o666)?,
    }
    output::print(path.display())
}
