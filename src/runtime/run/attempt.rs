//! Runs one skill until an attempt passes: assertions, the inserted judge, routing, and retries.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::{Engine, Stopped, milliseconds};
use crate::runtime::event::Signal;
use crate::runtime::judge::{Band, LEAST_CONFIDENCE};
use crate::runtime::pipeline::Node;
use crate::runtime::state::State;
use crate::runtime::step::{Product, lock};
use crate::runtime::stop::Stop;
use crate::runtime::store::trace::{Row, RowStatus};
use crate::runtime::{Class, Judgement, Rejection, Step, halt, reject};
use crate::text::count;

impl Engine<'_> {
    pub(super) fn attempts(&self, node: &Node, state: &State, round: Option<usize>) -> Result<Product, Box<Stopped>> {
        let mut rejection = None;
        let mut attempt = 0;
        loop {
            attempt += 1;
            lock(&self.journal).flush();
            let (mut row, began) = (Row { attempt, round, ..self.row(node) }, Instant::now());
            let mut step = Step::new(node, self.host, state, rejection.as_ref().filter(|_| node.has_negative_context));
            let result = self.attempt(&mut step, &mut row);
            row.duration_ms = milliseconds(began);
            row.usage = std::mem::take(&mut lock(&step.usage));
            row.cost = row.usage.iter().fold(0.0, |sum, usage| sum + usage.usd);

            let Err(mut error) = result else {
                let mut lowest = lock(&self.judge_score);
                *lowest = lowest.iter().copied().chain(row.judge_score).reduce(f64::min);
                lock(&self.journal).add(Row { summary: step.summary, ..row });
                return Ok(step.product);
            };
            if let Some(Stop::Reject(reason)) = error.downcast_ref() {
                if attempt <= node.retries {
                    lock(&self.journal).add(Row { status: RowStatus::Retry, summary: reason.clone(), ..row });
                    rejection = Some(Rejection { output: step.output_json(), reason: reason.clone() });
                    continue;
                }
                if node.contract().class == Class::Probabilistic {
                    error = halt(format!("gave up after {}: {reason}", count(attempt as usize, "attempt")));
                }
            }
            return Err(self.stop(row, error, step.product));
        }
    }

    fn attempt(&self, step: &mut Step, row: &mut Row) -> Result<()> {
        let node = step.node;
        node.skill.skill.run(step)?;
        for assertion in &node.contract().assertions {
            (assertion.check)(step).map_err(|error| match error.is::<Stop>() {
                true => error,
                false => reject(format!("{error:#}")),
            })?;
        }
        let routed = if node.contract().class == Class::Probabilistic { self.route(step, row) } else { Ok(()) };
        match self.host.budget.passed_by(*lock(&self.host.spent)).filter(|_| !lock(&step.usage).is_empty()) {
            Some(limit) => Err(halt(format!("the run has passed the pipeline's budget of {limit}"))),
            None => routed,
        }
    }

    /// Judges a probabilistic attempt, and routes it by its confidence.
    fn route(&self, step: &Step, row: &mut Row) -> Result<()> {
        let node = step.node;
        let judgement = self.judge(step)?;
        row.judge_score = judgement.as_ref().map(|judgement| judgement.score);
        row.confidence = step.confidence.or(row.judge_score);
        row.confidence_band = row.confidence.map(Band::of);

        let confidence = row.confidence.unwrap_or(1.0);
        if Band::of(confidence) != Band::High {
            let what = format!("has a confidence of {confidence:.2} at {}", node.name());
            row.events = self.bus.publish(Signal::LowConfidenceDetected, Some(node.name()), &what);
            if self.bus.halts_on(Signal::LowConfidenceDetected) {
                return Err(halt(format!("its confidence is {confidence:.2}, and that event has `continue: false`")));
            }
        }
        match judgement {
            Some(Judgement { score, reason }) if score < node.confidence_threshold => {
                Err(reject(format!("the judge gave {score:.2}, below {:.2}: {reason}", node.confidence_threshold)))
            }
            _ if step.confidence.map(Band::of) == Some(Band::Low) => {
                Err(reject(format!("its confidence is {confidence:.2}, below {LEAST_CONFIDENCE}")))
            }
            _ => Ok(()),
        }
    }

    fn judge(&self, step: &Step) -> Result<Option<Judgement>> {
        let name = step.node.name();
        if !step.node.is_judged {
            step.notice(format!("`{name}` was not judged: the pipeline turns the inserted judge off"));
            return Ok(None);
        }
        let judge =
            self.host.judge.as_ref().with_context(|| format!("`{name}` needs a judge, and the run has none"))?;
        let judgement = judge.judge(step)?;
        ensure!((0.0..=1.0).contains(&judgement.score), "the judge gave `{name}` {}, outside 0 to 1", judgement.score);
        let tally = &mut lock(&self.journal).tally;
        tally.judged += 1;
        tally.failed_judge += u32::from(judgement.score < step.node.confidence_threshold);
        Ok(Some(judgement))
    }

    pub(super) fn row(&self, node: &Node) -> Row {
        Row {
            ts: Timestamp::now(),
            pipeline: self.pipeline.name.clone(),
            skill: node.name().to_owned(),
            class: node.contract().class,
            attempt: 1,
            ..Row::default()
        }
    }

    /// Ends a step with `error`, and tells the trace and the subscribers.
    pub(super) fn stop(&self, mut row: Row, error: anyhow::Error, rejected: Product) -> Box<Stopped> {
        let (skill, reason) = (row.skill.clone(), format!("{error:#}"));
        row.events.extend(self.bus.publish(Signal::SkillFailed, Some(&skill), &format!("failed at {skill}: {reason}")));
        lock(&self.journal).add(Row { status: RowStatus::Halted, summary: reason, ..row });
        Box::new(Stopped { skill, error, rejected })
    }
}
