//! Running a pipeline.

mod attempt;
mod finish;
mod journal;
mod perform;
mod schedule;

use std::any::Any;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;

use self::journal::Journal;
use self::schedule::Board;
use super::event::Bus;
use super::redact::{conceal_variable, redacted};
use super::state::State;
use super::step::{Host, Product};
use super::store::checkpoint::{Checkpoint, Header};
use super::store::trace::Row;
use super::store::{Store, new_run_id};
use super::{
    Capability, Class, Conclusion, Contract, Field, Guide, Json, Judge, Model, Pipeline, Policy, Screen, Value, halt,
};
use crate::model::settings::runtime::RunSettings;
use crate::model::verdict::{Health, Status};

/// A run that is being set up.
#[must_use]
pub struct Run<'a> {
    pipeline: &'a Pipeline,
    host: Host,
    inputs: State,
    store: Option<Store>,
    settings: RunSettings,
    invocation: Json,
    resumed: Option<Checkpoint>,
    is_approved: bool,
}

impl<'a> Run<'a> {
    /// A run with no inputs, which keeps nothing on disk.
    pub fn new(pipeline: &'a Pipeline, policy: Policy) -> Self {
        Self {
            pipeline,
            host: Host::new(policy, pipeline.budget),
            inputs: State::default(),
            store: None,
            settings: RunSettings::default(),
            invocation: Json::Null,
            resumed: None,
            is_approved: false,
        }
    }

    /// Sets a field that the caller owns.
    pub fn input<T: Value>(mut self, field: Field<T>, value: impl Into<Arc<T>>) -> Self {
        self.inputs.0.insert(field.name.into(), value.into());
        self
    }

    /// Sets an input for each key of a JSON object, such as a golden anchor's.
    pub(crate) fn inputs(mut self, fields: &Json) -> Self {
        self.inputs.0.extend(State::from_iter(fields.as_object().cloned().unwrap_or_default()).0);
        self
    }

    /// Keeps nothing on disk, as a trial should not.
    pub(crate) fn unrecorded(self) -> Self {
        Self { store: None, ..self }
    }

    /// Hands the skills something that they ask for by its type.
    pub fn service<T: Any + Send + Sync>(mut self, service: Arc<T>) -> Self {
        self.host.services.push(service);
        self
    }

    /// Sets the judge that follows every probabilistic skill.
    pub fn judge(mut self, judge: Arc<dyn Judge>) -> Self {
        self.host.judge = Some(judge);
        self
    }

    pub(crate) fn model(mut self, model: Arc<dyn Model>) -> Self {
        self.host.model = Some(model);
        self
    }

    pub(crate) fn guide(mut self, guide: Arc<dyn Guide>) -> Self {
        self.host.guide = Some(guide);
        self
    }

    pub(crate) fn screen(mut self, screen: Arc<dyn Screen>) -> Self {
        self.host.screen = Some(screen);
        self
    }

    /// Tells `show` of each step as it starts, and of the progress that a skill reports.
    pub(crate) fn progress(mut self, show: impl Fn(&str, usize, usize) + Send + Sync + 'static) -> Self {
        self.host.progress = Some(Box::new(show));
        self
    }

    pub(crate) fn granting(mut self, capabilities: impl IntoIterator<Item = Capability>) -> Self {
        self.host.policy = capabilities.into_iter().fold(self.host.policy, Policy::granting);
        self
    }

    /// Adds a notice of the caller's to the outcome.
    pub(crate) fn noting(self, notice: &str) -> Self {
        self.host.notice(notice);
        self
    }

    /// Keeps the trace, checkpoint and memory below `root`.
    pub(crate) fn store(self, root: impl Into<PathBuf>, settings: &RunSettings) -> Self {
        Self { store: Some(Store::at(root)), settings: settings.clone(), ..self }
    }

    /// Keeps in the checkpoint whatever the caller needs to make this run again.
    pub(crate) fn invocation(self, invocation: Json) -> Self {
        Self { invocation, ..self }
    }

    pub(crate) fn resuming(self, checkpoint: Option<Checkpoint>) -> Self {
        Self { resumed: checkpoint, ..self }
    }

    /// Says whether a person has approved the pipeline's human checkpoint.
    pub fn approved(self, is_approved: bool) -> Self {
        Self { is_approved, ..self }
    }

    /// Runs the pipeline. A halt is an outcome; an error means that the run could not be made.
    pub fn start(self) -> Result<Outcome> {
        let Self { pipeline, host, inputs, store, settings, invocation, resumed, is_approved } = self;
        let (began, clock) = (Timestamp::now(), Instant::now());
        let run_id = &new_run_id(began);
        // Before anything is written, since an input or an earlier step may hold a later tool's secret.
        if host.policy.allows(Capability::EnvRead) {
            pipeline.nodes.iter().flat_map(|node| &node.skill.env).for_each(|name| conceal_variable(name));
        }
        let header = Header {
            pipeline: pipeline.name.clone(),
            digest: pipeline.digest(),
            inputs: inputs.checkpoint(),
            invocation,
        };
        resumed.iter().try_for_each(|checkpoint| check_unchanged(checkpoint, &header))?;
        let engine = Engine {
            pipeline,
            host: &host,
            bus: Bus { subscriptions: &pipeline.events, pipeline: &pipeline.name, run_id, host: &host },
            run_id,
            began,
            store: store.as_ref(),
            resumed: resumed.as_ref(),
            journal: store.clone().map(|store| Journal::open(store, run_id, &header)).unwrap_or_default().into(),
            judge_score: Mutex::default(),
        };
        let mut board = Board::new(&pipeline.nodes, inputs);
        match pipeline.trigger.human_checkpoint.as_ref().filter(|_| !is_approved) {
            Some(checkpoint) => board.stopped = Some((0, engine.await_approval(&checkpoint.reason))),
            None => board.run(&engine),
        }
        engine.finish(board, clock, &settings)
    }
}

fn check_unchanged(Checkpoint { run_id, header: then, .. }: &Checkpoint, now: &Header) -> Result<()> {
    ensure!(then.digest == now.digest, "cannot resume run {run_id}: the pipeline or one of its skills has changed");
    let inputs = redacted(now.inputs.clone());
    let mut fields = [&then.inputs, &inputs].into_iter().filter_map(Json::as_object).flat_map(|inputs| inputs.keys());
    if let Some(field) = fields.find(|field| then.inputs[field] != inputs[field]) {
        bail!("cannot resume run {run_id}: its input `{field}` has changed");
    }
    Ok(())
}

/// What the steps of a run that has started share.
struct Engine<'a> {
    pipeline: &'a Pipeline,
    host: &'a Host,
    bus: Bus<'a>,
    run_id: &'a str,
    began: Timestamp,
    store: Option<&'a Store>,
    resumed: Option<&'a Checkpoint>,
    journal: Mutex<Journal>,
    /// The lowest that the inserted judge gave an attempt that passed.
    judge_score: Mutex<Option<f64>>,
}

impl Engine<'_> {
    fn await_approval(&self, reason: &str) -> Box<Stopped> {
        let first = self.row(&self.pipeline.nodes[0]);
        let row = Row { skill: "human_checkpoint".to_owned(), class: Class::Deterministic, ..first };
        self.stop(row, halt(format!("a person must approve this run: {reason}")), Product::default())
    }
}

/// A step that ended the run.
struct Stopped {
    skill: String,
    error: anyhow::Error,
    /// What its last attempt had made.
    rejected: Product,
}

/// To the microsecond.
fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_micros() as f64 / 1000.0
}

/// Where and why a run halted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Halt {
    /// The skill that halted it.
    pub skill: String,
    /// The cause, in a sentence.
    pub reason: String,
}

/// How a run ended.
pub struct Outcome {
    /// Names the trace.
    pub run_id: String,
    /// Whether the chain completed.
    pub status: Status,
    /// Where it did not, why.
    pub halt: Option<Halt>,
    /// The gate's conclusion, with any findings that no gate saw.
    pub conclusion: Option<Conclusion>,
    /// The lowest score that the inserted judge gave an attempt that passed.
    pub judge_score: Option<f64>,
    /// Over the last 20 runs, this one included.
    pub health: Health,
    /// What the user should know that does not change the verdict.
    pub notices: Vec<String>,
    /// The steps that passed, in order.
    pub steps: Vec<String>,
    state: State,
    rejected: State,
}

impl Outcome {
    /// A field of the final STATE.
    pub fn get<T: Value>(&self, field: Field<T>) -> Option<Arc<T>> {
        self.state.typed(field.name)
    }

    /// The same, or else what the halted attempt wrote, which never entered STATE.
    pub fn attempted<T: Value>(&self, field: Field<T>) -> Option<Arc<T>> {
        self.get(field).or_else(|| self.rejected.typed(field.name))
    }

    /// What a skill wrote, with its findings as `findings`. Null where it wrote nothing.
    pub(crate) fn output_of(&self, skill: &Contract) -> Json {
        let mut output = self.state.json_of(skill.outputs());
        let Some(fields) = output.as_object_mut().filter(|fields| !fields.is_empty()) else { return Json::Null };
        if let Some(findings) = skill.findings.as_deref().and_then(|field| fields.shift_remove(field)) {
            fields.insert("findings".to_owned(), findings);
        }
        redacted(output)
    }

    /// The fields that the pipeline's user-written skills wrote.
    pub(crate) fn outputs(&self, pipeline: &Pipeline) -> Json {
        let contracts = pipeline.nodes.iter().filter(|node| node.skill.source.is_some()).map(|node| node.contract());
        let fields = contracts.flat_map(|own| own.outputs().filter(|field| own.findings.as_deref() != Some(field)));
        redacted(self.state.json_of(fields))
    }
}
