//! The end of a run: its verdict, and what is kept of it.

use std::time::Instant;

use anyhow::Result;
use serde_json::json;

use super::schedule::Board;
use super::{Engine, Halt, Outcome, Stopped, milliseconds};
use crate::model::finding::{self, Finding};
use crate::model::settings::runtime::RunSettings;
use crate::model::verdict::{Health, Status};
use crate::runtime::event::Signal;
use crate::runtime::health::Metrics;
use crate::runtime::step::{Product, lock};
use crate::runtime::stop::Stop;
use crate::runtime::store::history::{Ending, RunRecord};
use crate::runtime::store::memory::{Fault, Remembered};
use crate::runtime::{Conclusion, halt, redact};
use crate::text::count;

/// How many findings the trace and memory keep of one run.
const FINDINGS_KEPT: usize = 200;

impl Engine<'_> {
    pub(super) fn finish(&self, mut board: Board, clock: Instant, settings: &RunSettings) -> Result<Outcome> {
        let mut stopped = board.stopped.take().map(|(_, stopped)| stopped);
        let mut is_blocked = stopped.as_ref().is_some_and(|stopped| stopped.rejected.conclusion.is_some());
        let mut conclusion = stopped.as_mut().and_then(|stopped| stopped.rejected.conclusion.take());
        conclusion = conclusion.or_else(|| board.products().rev().find_map(|(_, product)| product.conclusion.clone()));

        // Findings that no gate has seen still count, so that a pipeline without one cannot pass by accident.
        let stopped_at = stopped.as_ref().filter(|_| is_blocked).map(|stopped| stopped.skill.as_str());
        let gates = self.pipeline.nodes.iter().filter(|node| Some(node.name()) == stopped_at);
        let merged: Vec<_> =
            gates.chain(board.products().map(|(node, _)| node)).flat_map(|node| &node.merges).collect();
        for (node, product) in board.products() {
            let Some(field) = node.contract().findings.as_ref().filter(|field| !merged.contains(field)) else {
                continue;
            };
            let findings = product.writes.findings(field);
            let errors = findings.iter().filter(|found| found.is_error()).count();
            if errors > 0 && stopped.is_none() {
                let error = halt(format!("it found {}", count(errors, "error")));
                (stopped, is_blocked) = (Some(self.stop(self.row(node), error, Product::default())), true);
            }
            let all = &mut conclusion.get_or_insert_default().findings;
            all.extend(findings);
            finding::sort(all);
        }

        let ending = match &stopped {
            None => Ending::Passed,
            Some(stopped) if !stopped.error.is::<Stop>() => Ending::Failed,
            Some(_) if is_blocked => Ending::Blocked,
            Some(_) => Ending::Halted,
        };
        let halt = stopped.as_ref().map(|stopped| Halt {
            skill: stopped.skill.clone(),
            reason: redact(&format!("{:#}", stopped.error)).into_owned(),
        });
        let nothing = Conclusion::default();
        let concluded = conclusion.as_ref().unwrap_or(&nothing);
        self.close_trace(ending, &concluded.findings);
        self.remember(&board, ending, halt.as_ref(), concluded);
        let health = self.record(ending, concluded.score, clock, settings);

        let rejected = match stopped.map(|stopped| *stopped) {
            Some(Stopped { error, .. }) if ending == Ending::Failed => return Err(error),
            stopped => stopped.map(|stopped| stopped.rejected.writes).unwrap_or_default(),
        };
        Ok(Outcome {
            run_id: self.run_id.to_owned(),
            status: if halt.is_some() { Status::Halted } else { Status::Success },
            halt,
            conclusion,
            judge_score: *lock(&self.judge_score),
            health,
            notices: lock(&self.host.notices).drain(..).chain(lock(&self.journal).notice()).collect(),
            steps: board.products().map(|(node, _)| node.name().to_owned()).collect(),
            state: board.state,
            rejected,
        })
    }

    fn close_trace(&self, ending: Ending, findings: &[Finding]) {
        let passed = (ending == Ending::Passed).then(|| self.bus.publish(Signal::PipelineSucceeded, None, "succeeded"));
        let mut journal = lock(&self.journal);
        if let Some(last) = &mut journal.latest {
            let (errors, warnings) = findings.iter().partition::<Vec<_>, _>(|found| found.is_error());
            last.findings = errors.into_iter().chain(warnings).take(FINDINGS_KEPT).cloned().collect();
            last.events.extend(passed.unwrap_or_default());
        }
        journal.flush();
    }

    /// Records the outcome in MEMORY, and under the keys of the step that asked for that.
    fn remember(&self, board: &Board, ending: Ending, halt: Option<&Halt>, conclusion: &Conclusion) {
        let Some((node, _)) = board.products().find(|(_, product)| product.remembers_outcome) else { return };
        let fault = |f: &Finding| Fault { rule: f.rule.clone(), path: f.path.clone(), text: f.text.clone() };
        let outcome = Remembered {
            ts: self.began,
            run_id: self.run_id.to_owned(),
            pipeline: self.pipeline.name.clone(),
            ending,
            score: conclusion.score,
            halted_at: halt.map(|halt| halt.skill.clone()),
            reason: halt.map(|halt| halt.reason.clone()),
            errors: conclusion.findings.iter().filter(|f| f.is_error()).take(FINDINGS_KEPT).map(fault).collect(),
            cards: conclusion.cards.clone(),
        };
        lock(&self.journal).save(|store| store.remember(&outcome));
        for key in &node.memory.writes {
            self.keep_note(node, key, &json!({"ending": ending, "score": conclusion.score}));
        }
    }

    /// Adds the run to the history, and returns the health that results.
    fn record(&self, ending: Ending, score: Option<f64>, clock: Instant, settings: &RunSettings) -> Health {
        let mut runs = self.store.and_then(|store| store.recent_runs().ok()).unwrap_or_default();
        let mut journal = lock(&self.journal);
        let run = RunRecord {
            ts: self.began,
            run_id: self.run_id.to_owned(),
            number: runs.iter().map(|run| run.number).max().unwrap_or_default().wrapping_add(1),
            pipeline: self.pipeline.name.clone(),
            ending,
            score,
            duration_ms: milliseconds(clock),
            cost: lock(&self.host.spent).usd,
            tally: journal.tally,
        };
        journal.save(|store| store.record_run(&run));
        // Old runs are pruned after a failed write too, since that may be what frees a full disk.
        if let Some(store) = self.store {
            let pruned = store.prune(run.number, settings.keep);
            journal.save(|_| pruned);
        }
        runs.push(run);
        let metrics = Metrics::of(&runs);
        metrics.alerts(&settings.alerts).iter().for_each(|alert| self.host.notice(alert));
        metrics.health()
    }
}
