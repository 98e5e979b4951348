//! One step from start to end: whether it runs, what it is lent, how often its skill runs, and its checkpoint.

use std::borrow::Cow;

use anyhow::{Context, Result, anyhow};
use jiff::Timestamp;

use super::{Engine, Stopped};
use crate::runtime::pipeline::{Node, Reduce, Repeat, Shape};
use crate::runtime::redact::redacted;
use crate::runtime::state::{GUIDANCE, ITEM, MEMORY, State};
use crate::runtime::step::{Product, lock};
use crate::runtime::store::checkpoint::Entry;
use crate::runtime::store::memory::Note;
use crate::runtime::store::trace::{Row, RowStatus};
use crate::runtime::template::Expression;
use crate::runtime::{Capability, Class, Json, Step, halt};
use crate::text::count;

/// What a step made, or nothing if it was skipped.
pub type Performed = Result<Option<Product>, Box<Stopped>>;

impl Engine<'_> {
    /// `idle` holds the earlier steps that wrote nothing because they were skipped or halted.
    pub(super) fn perform(&self, node: &Node, state: &State, idle: &[&Node]) -> Performed {
        if let Some(reason) = reason_to_skip(node, state, idle).map_err(|error| self.refuse(node, error))? {
            lock(&self.journal).add(Row { status: RowStatus::Skipped, summary: reason, ..self.row(node) });
            return Ok(None);
        }
        let product = match self.restore(node) {
            Some(product) => product,
            None => match self.run(node, state) {
                Err(stopped) if node.contract().is_advisory() => {
                    self.host.notice(&format!("`{}` failed, but only advises: {:#}", node.name(), stopped.error));
                    return Ok(None);
                }
                product => product?,
            },
        };
        self.commit(node, &product)?;
        Ok(Some(product))
    }

    fn refuse(&self, node: &Node, error: anyhow::Error) -> Box<Stopped> {
        self.stop(self.row(node), error, Product::default())
    }

    fn run(&self, node: &Node, state: &State) -> Result<Product, Box<Stopped>> {
        let state = self.lend(node, state).map_err(|error| self.refuse(node, error))?;
        let list = |list: &Expression| list.list(&fields(list, &state)).map_err(|error| self.refuse(node, error));
        match &node.shape {
            Shape::Once => self.attempts(node, &state, None),
            Shape::Map(over) => self.over_list(node, list(over)?, &state, None),
            Shape::Reduce(reduce) => self.over_list(node, list(&reduce.over)?, &state, Some(reduce)),
            Shape::Repeat(repeat) => self.repeat(node, repeat, state.into_owned()),
        }
    }

    /// Checks that the step may start, and adds to its view of STATE the guidance and memory that it asks for.
    fn lend<'s>(&self, node: &Node, state: &'s State) -> Result<Cow<'s, State>> {
        let (contract, mut state) = (node.contract(), Cow::Borrowed(state));
        for &needed in &contract.capabilities {
            self.host.policy.check(node.name(), needed).map_err(|refusal| self.with_remedy(refusal, needed))?;
        }
        if let Some(request) = &node.guidance {
            let guide = self.host.guide.as_ref().context("this caller cannot answer a step's `context`")?;
            let guidance = guide.guidance(&Step::new(node, self.host, &state, None), request)?;
            state.to_mut().set_json(GUIDANCE, guidance);
        }
        if contract.is_advisory() && !state.has(MEMORY) {
            let mut notes = self.store.map(|store| store.notes()).transpose()?.unwrap_or_default();
            let values = node.memory.reads.iter().filter_map(|key| Some((key, notes.remove(key)?.current.value)));
            state.to_mut().set_json(MEMORY, values.collect());
        }
        match contract
            .required
            .iter()
            .find(|field| !state.has(field) && (*field != ITEM || matches!(node.shape, Shape::Once)))
        {
            Some(field) => Err(halt(format!("`{}` reads `{field}`, which this run does not have", node.name()))),
            None => Ok(state),
        }
    }

    /// Names all that the pipeline lacks, so that one grant is enough.
    fn with_remedy(&self, refusal: anyhow::Error, needed: Capability) -> anyhow::Error {
        let (policy, name) = (&self.host.policy, self.pipeline.argument());
        if policy.denies(needed) {
            return refusal;
        }
        let lacking = self.pipeline.privileges().into_iter().filter(|&privilege| !policy.allows(privilege));
        let lacking = lacking.map(|privilege| privilege.to_string()).collect::<Vec<_>>().join(",");
        halt(format!("{refusal}; grant it with `skillweave trust {name}`, or for one run with --allow {lacking}"))
    }

    /// A map gathers each field into a list. A fold shows the skill its last output, and keeps the last. Both keep
    /// every finding.
    fn over_list(
        &self,
        node: &Node,
        items: Vec<Json>,
        state: &State,
        fold: Option<&Reduce>,
    ) -> Result<Product, Box<Stopped>> {
        let (contract, mut state, mut notes) = (node.contract(), state.clone(), Vec::new());
        let is_findings = |field: &str| contract.findings.as_deref() == Some(field);
        let gathered = contract.outputs().filter(|field| fold.is_none() || is_findings(field));
        let mut lists: Vec<_> = gathered.map(|field| (field.to_owned(), Vec::new())).collect();
        let mut folded: State = fold.iter().flat_map(|fold| fold.initial.clone()).collect();
        if items.is_empty() {
            lock(&self.journal).add(Row { summary: "the list is empty".to_owned(), ..self.row(node) });
        }
        for (index, item) in items.into_iter().enumerate() {
            state.0.extend(folded.0.clone());
            state.set_json(ITEM, item);
            let mut product = self.attempts(node, &state, Some(index + 1))?;
            for (field, list) in &mut lists {
                match product.writes.0.remove(field.as_str()).map(|value| value.to_json()) {
                    Some(Json::Array(findings)) if is_findings(field) => list.extend(findings),
                    value => list.push(value.unwrap_or_default()),
                }
            }
            folded.0.append(&mut product.writes.0);
            notes.append(&mut product.notes);
        }
        lists.into_iter().for_each(|(field, list)| folded.set_json(field, list.into()));
        Ok(Product { writes: folded, notes, ..Product::default() })
    }

    fn repeat(&self, node: &Node, Repeat { until, max }: &Repeat, mut state: State) -> Result<Product, Box<Stopped>> {
        let max = *max as usize;
        for round in 1..=max {
            let product = self.attempts(node, &state, Some(round))?;
            state.0.extend(product.writes.0.clone());
            if until.holds(&fields(until, &state)).map_err(|error| self.refuse(node, error))? {
                return Ok(product);
            }
        }
        Err(self.refuse(node, halt(format!("`{until}` still does not hold after {}", count(max, "round")))))
    }

    fn recorded(&self, node: &Node) -> Option<(&str, &Entry)> {
        let checkpoint = self.resumed?;
        Some((&checkpoint.run_id, checkpoint.entries.iter().find(|entry| entry.skill == node.name())?))
    }

    /// On a resumed run, the output of a tool or a model that need not be asked again.
    fn restore(&self, node: &Node) -> Option<Product> {
        let (run_id, entry) = self.recorded(node).filter(|(_, entry)| entry.whole)?;
        let writes = entry.writes.as_object()?.clone().into_iter().filter(|(field, _)| node.contract().owns(field));
        let summary = format!("taken from run {run_id}");
        lock(&self.journal).add(Row { status: RowStatus::Restored, summary, ..self.row(node) });
        Some(Product { writes: writes.collect(), ..Product::default() })
    }

    /// Checkpoints a step's writes. On a resumed run, a deterministic step must write what it wrote before.
    fn commit(&self, node: &Node, product: &Product) -> Result<(), Box<Stopped>> {
        let is_deterministic = node.contract().class == Class::Deterministic;
        let writes = product.writes.checkpoint();
        if let Some((run_id, entry)) = self.recorded(node)
            && is_deterministic
            && entry.writes != redacted(writes.clone())
        {
            let changed = anyhow!("cannot resume run {run_id}: what `{}` reads has changed", node.name());
            return Err(self.refuse(node, changed));
        }
        let is_plain = || product.writes.0.keys().all(|field| product.writes.typed::<Json>(field).is_some());
        let whole = !is_deterministic && is_plain() && redacted(writes.clone()) == writes;
        lock(&self.journal).add_checkpoint(&Entry { skill: node.name().to_owned(), writes, whole });
        product.notes.iter().for_each(|(key, value)| self.keep_note(node, key, value));
        Ok(())
    }

    pub(super) fn keep_note(&self, node: &Node, key: &str, value: &Json) {
        let note = Note {
            ts: Timestamp::now(),
            key: key.to_owned(),
            value: value.clone(),
            skill: node.name().to_owned(),
            run_id: self.run_id.to_owned(),
            run_began: self.began,
        };
        lock(&self.journal).save(|store| store.keep_note(&note));
    }
}

fn reason_to_skip(node: &Node, state: &State, idle: &[&Node]) -> Result<Option<String>> {
    let list = match &node.shape {
        Shape::Map(list) | Shape::Reduce(Reduce { over: list, .. }) => &list.variables[..],
        _ => &[],
    };
    let unwritten = |field: &str| {
        let owner = idle.iter().find(|other| other.contract().owns(field))?;
        Some(format!("`{}` did not write `{field}`", owner.name()))
    };
    let mut needed = node.contract().required.iter().map(AsRef::as_ref).chain(list.iter().map(String::as_str));
    if let Some(reason) = needed.find_map(unwritten) {
        return Ok(Some(reason));
    }
    for condition in &node.when {
        match condition.holds(&fields(condition, state)) {
            Ok(true) => {}
            Ok(false) => return Ok(Some(format!("`{condition}` does not hold"))),
            // A condition may ask whether a skipped step's field `is defined`, so it is tried first.
            Err(cause) => return condition.variables.iter().find_map(|field| unwritten(field)).map(Some).ok_or(cause),
        }
    }
    Ok(None)
}

fn fields(expression: &Expression, state: &State) -> Json {
    state.json_of(expression.variables.iter().map(String::as_str))
}
