//! What a skill holds during one attempt: its window on STATE, and its only way to files and services.

use std::any::{Any, type_name};
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};

use super::cost::{Budget, Spent};
use super::pipeline::Node;
use super::state::{Name, State};
use super::{
    Capability, Contract, Executor, Field, Guide, Json, Judge, Model, Policy, Rejection, Screen, Usage, Value, halt,
    redact,
};
use crate::model::finding::Finding;
use crate::text::MAX_TEXT_BYTES;

/// What a gate makes of a run. It stands even when the gate halts.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Conclusion {
    /// Every finding, as the user should see it.
    pub findings: Vec<Finding>,
    /// The lowest score that was computed.
    pub score: Option<f64>,
    /// The cards that apply, where the run selected any at all.
    pub cards: Option<Vec<String>>,
}

/// Is told what is under way, how much is done, and of how much.
pub(super) type Progress = dyn Fn(&str, usize, usize) + Send + Sync;

/// What the caller hands a run, and what its steps share.
pub(super) struct Host {
    pub policy: Policy,
    pub services: Vec<Arc<dyn Any + Send + Sync>>,
    pub judge: Option<Arc<dyn Judge>>,
    pub model: Option<Arc<dyn Model>>,
    pub guide: Option<Arc<dyn Guide>>,
    pub screen: Option<Arc<dyn Screen>>,
    pub progress: Option<Box<Progress>>,
    pub budget: Budget,
    pub spent: Mutex<Spent>,
    pub notices: Mutex<Vec<String>>,
}

impl Host {
    pub fn new(policy: Policy, budget: Budget) -> Self {
        let (services, judge, model, guide, screen, progress, spent, notices) = Default::default();
        Self { policy, services, judge, model, guide, screen, progress, budget, spent, notices }
    }

    pub fn progress(&self, label: &str, done: usize, total: usize) {
        self.progress.iter().for_each(|show| show(label, done, total));
    }

    pub fn notice(&self, text: &str) {
        let (text, mut notices) = (redact(text).into_owned(), lock(&self.notices));
        if !notices.contains(&text) {
            notices.push(text);
        }
    }
}

/// A panic in another step is about to end the run, so what it left behind no longer matters.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Everything that an attempt made. The runtime keeps it only if the attempt passes.
#[derive(Default)]
pub(super) struct Product {
    pub writes: State,
    pub conclusion: Option<Conclusion>,
    /// Keyed writes to MEMORY.
    pub notes: Vec<(String, Json)>,
    pub remembers_outcome: bool,
}

/// One attempt of a skill.
pub struct Step<'a> {
    pub(super) node: &'a Node,
    pub(super) host: &'a Host,
    pub(super) state: &'a State,
    pub(super) rejection: Option<&'a Rejection>,
    pub(super) product: Product,
    pub(super) summary: String,
    pub(super) confidence: Option<f64>,
    pub(super) usage: Mutex<Vec<Usage>>,
}

impl<'a> Step<'a> {
    pub(super) fn new(node: &'a Node, host: &'a Host, state: &'a State, rejection: Option<&'a Rejection>) -> Self {
        let (product, summary, usage) = Default::default();
        Self { node, host, state, rejection, product, summary, confidence: None, usage }
    }

    /// The contract of the skill that is running.
    pub fn contract(&self) -> &'a Contract {
        self.node.contract()
    }

    /// Reads a field that must be there.
    pub fn get<T: Value>(&self, field: Field<T>) -> Result<Arc<T>> {
        self.find(field)?.ok_or_else(|| self.breach(&format!("needs `{}`, which nothing wrote", field.name)))
    }

    /// Reads a field that may be absent. The attempt's own writes are seen too.
    pub fn find<T: Value>(&self, field: Field<T>) -> Result<Option<Arc<T>>> {
        let name = field.name;
        if !self.contract().can_read(name) {
            return Err(self.breach(&format!("may not read `{name}`: it is outside its contract")));
        }
        let Some(holder) = [&self.product.writes, self.state].into_iter().find(|state| state.has(name)) else {
            return Ok(None);
        };
        let wrong_type = || self.breach(&format!("expects `{name}` to be a {}", type_name::<T>()));
        holder.typed(name).map(Some).ok_or_else(wrong_type)
    }

    /// Writes a field that the skill owns. It enters STATE only if the attempt passes.
    pub fn set<T: Value>(&mut self, field: Field<T>, value: impl Into<Arc<T>>) -> Result<()> {
        self.write(field.name.into(), value.into())
    }

    pub(super) fn write(&mut self, name: Name, value: Arc<dyn Value>) -> Result<()> {
        if !self.contract().owns(&name) {
            return Err(self.breach(&format!("may not write `{name}`: it is outside its contract")));
        }
        self.product.writes.0.insert(name, value);
        Ok(())
    }

    /// Every field that the skill reads, as one JSON object. In a fold or a loop that includes its last output.
    pub fn input_json(&self) -> Json {
        self.state.json_of(self.contract().inputs().chain(self.contract().outputs()))
    }

    /// Every field that this attempt wrote, as one JSON object.
    pub fn output_json(&self) -> Json {
        self.product.writes.to_json()
    }

    /// For a gate, the findings of every earlier step.
    pub fn findings(&self) -> Result<Vec<Finding>> {
        if !self.contract().is_gate {
            return Err(self.breach("may not read other skills' findings: it is not a gate"));
        }
        Ok(self.node.merges.iter().flat_map(|field| self.state.findings(field)).collect())
    }

    /// For a gate, gives the run its conclusion.
    pub fn conclude(&mut self, conclusion: Conclusion) {
        self.product.conclusion = Some(conclusion);
    }

    /// What this attempt concluded.
    pub fn conclusion(&self) -> Option<&Conclusion> {
        self.product.conclusion.as_ref()
    }

    /// Has the run's outcome recorded in MEMORY when it ends.
    pub fn remember(&mut self) -> Result<()> {
        self.require(Capability::FsWrite)?;
        self.product.remembers_outcome = true;
        Ok(())
    }

    /// Writes one key of MEMORY.
    pub(super) fn note(&mut self, key: String, value: Json) -> Result<()> {
        self.require(Capability::FsWrite)?;
        if !self.node.memory.writes.contains(&key) {
            return Err(self.breach(&format!("may not write the memory key `{key}`: it is outside its contract")));
        }
        self.product.notes.push((key, value));
        Ok(())
    }

    /// A service that the caller handed to the run, by its type.
    pub fn service<T: Any>(&self) -> Result<&'a T> {
        let service = self.host.services.iter().find_map(|service| service.downcast_ref());
        service
            .with_context(|| format!("`{}` needs a {}, which this run lacks", self.contract().name, type_name::<T>()))
    }

    /// Halts unless the contract declares `capability` and the policy grants it.
    pub fn require(&self, capability: Capability) -> Result<()> {
        if !self.contract().capabilities.contains(&capability) {
            return Err(self.breach(&format!("may not use `{capability}`: it is outside its contract")));
        }
        self.host.policy.check(&self.contract().name, capability)
    }

    /// Reads a file that `fs:read` reaches.
    pub fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        self.require(Capability::FsRead)?;
        self.host.policy.check_readable(path)?;
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(bytes.len() <= MAX_TEXT_BYTES, "{} is larger than {} MiB", path.display(), MAX_TEXT_BYTES >> 20);
        Ok(bytes)
    }

    /// On a retry, the output that was rejected and why.
    pub fn rejection(&self) -> Option<&'a Rejection> {
        self.rejection
    }

    /// Says in a line, for the trace, what the attempt did.
    pub fn summary(&mut self, text: impl Into<String>) {
        self.summary = text.into();
    }

    /// Tells the user something that does not change the verdict.
    pub fn notice(&self, text: impl AsRef<str>) {
        self.host.notice(text.as_ref());
    }

    /// Shows how far long work has come, where the caller shows progress.
    pub fn progress(&self, label: &str, done: usize, total: usize) {
        self.host.progress(label, done, total);
    }

    /// How sure a probabilistic skill is, from 0 to 1. Unless it says, the judge's score stands for this.
    pub fn confidence(&mut self, confidence: f64) {
        self.confidence = Some(confidence);
    }

    pub(crate) fn executor(&self) -> &'a Executor {
        &self.node.executor
    }

    /// Halts where a call that costs up to `usd` would pass the pipeline's budget.
    pub fn afford(&self, usd: f64) -> Result<()> {
        let mut after = *lock(&self.host.spent);
        after.add(&Usage { usd, input_tokens: 1, ..Usage::default() });
        let passed = self.host.budget.passed_by(after);
        passed.map_or(Ok(()), |limit| Err(halt(format!("the next call would pass the pipeline's budget of {limit}"))))
    }

    /// Records what a call to a model used.
    pub fn charge(&self, usage: Usage) {
        lock(&self.host.spent).add(&usage);
        lock(&self.usage).push(usage);
    }

    fn breach(&self, what: &str) -> anyhow::Error {
        halt(format!("`{}` {what}", self.contract().name))
    }
}
