//! Turns a file's steps into nodes: looks up each skill, and puts an included pipeline's steps in its place.

use std::ops::Range;

use super::file::{PipelineFile, Reliability, StepKeys};
use super::{Invalid, Node, Place, Shape, Source};
use crate::model::yaml::YamlError;
use crate::runtime::cost::Budget;
use crate::runtime::state::{GUIDANCE, ITEM};
use crate::runtime::{Capability, Class, Contract, Executor, Registry};
use crate::text::spelling::did_you_mean;

const MAX_STEPS: usize = 256;
const MAX_RETRIES: u32 = 10;
const MAX_ROUNDS: u32 = 100;

#[derive(Default)]
pub struct Expanded {
    /// In the order written, each with the dependencies that the files state.
    pub nodes: Vec<Node>,
    pub sources: Vec<Source>,
    /// The tightest of the files' budgets.
    pub budget: Budget,
    pub warnings: Vec<YamlError>,
}

pub fn expand(file: &mut PipelineFile, source: Source, registry: &Registry) -> Result<Expanded, Invalid> {
    let placed = |remarks: Vec<(&str, String)>| {
        remarks.into_iter().map(|(key, message)| source.error_at(&format!("trigger.{key}"), message)).collect()
    };
    let out = Expanded { warnings: placed(file.trigger.idle_keys(registry)), ..Expanded::default() };
    let mut expander = Expander { registry, out, problems: placed(file.trigger.problems()), including: Vec::new() };
    expander.file(file, source);
    if expander.problems.is_empty() { Ok(expander.out) } else { Err(Invalid(expander.problems)) }
}

struct Expander<'a> {
    registry: &'a Registry,
    out: Expanded,
    problems: Vec<YamlError>,
    /// The files being expanded, outermost first, each as its origin and its name.
    including: Vec<(String, String)>,
}

impl Expander<'_> {
    fn file(&mut self, file: &mut PipelineFile, source: Source) {
        if file.pipeline.is_empty() {
            self.problems.push(source.error_at("pipeline", "a pipeline needs at least one step"));
        }
        if file.budget.usd.is_some_and(|usd| usd.is_nan() || usd < 0.0) {
            self.problems.push(source.error_at("budget.usd", "a budget cannot be less than 0"));
        }
        self.out.budget = self.out.budget.within(file.budget);
        self.including.push((source.origin.clone(), file.name.clone()));
        self.out.sources.push(source);
        let source = self.out.sources.len() - 1;
        let mut ranges = Vec::new();
        for (step, keys) in file.pipeline.iter_mut().enumerate() {
            let (place, start) = (Place { source, step }, self.out.nodes.len());
            if start.max(self.out.sources.len()) >= MAX_STEPS {
                self.problem(place, "", format!("a pipeline can have at most {MAX_STEPS} steps"));
                break;
            }
            match (&keys.skill, &keys.pipeline) {
                (Some(_), None) => self.skill(keys, &file.reliability, &file.executor, place),
                (None, Some(name)) => self.pipeline(name, keys, place),
                _ => self.problem(place, "", "a step names one `skill` or one `pipeline`"),
            }
            ranges.push(start..self.out.nodes.len());
        }
        self.link(&file.pipeline[..ranges.len()], &ranges, source);
        self.including.pop();
    }

    /// Applies each step's `depends_on`. `ranges` holds the nodes that each step became.
    fn link(&mut self, steps: &[StepKeys], ranges: &[Range<usize>], source: usize) {
        for (step, keys) in steps.iter().enumerate() {
            let mut awaited = Vec::from_iter(step.checked_sub(1).filter(|_| keys.depends_on.is_none()));
            for name in keys.depends_on.iter().flatten() {
                match steps.iter().position(|other| other.name() == name) {
                    Some(other) => awaited.push(other),
                    None => {
                        let hint = did_you_mean(name, steps.iter().map(StepKeys::name));
                        self.problem(Place { source, step }, "depends_on", format!("no step is called `{name}`{hint}"));
                    }
                }
            }
            for node in &mut self.out.nodes[ranges[step].clone()] {
                node.after.extend(awaited.iter().flat_map(|&other| ranges[other].clone()));
            }
        }
    }

    fn pipeline(&mut self, name: &str, keys: &StepKeys, place: Place) {
        if let Some(key) = keys.skill_only_key() {
            self.problem(place, key, format!("`{key}` applies to a skill, not to a pipeline"));
        }
        let source = match self.registry.pipeline_source(name) {
            Ok(source) => source,
            Err(error) => return self.problem(place, "pipeline", format!("{error:#}")),
        };
        if let Some(first) = self.including.iter().position(|(origin, _)| *origin == source.origin) {
            let chain: Vec<_> = self.including[first..].iter().map(|(_, name)| name.as_str()).chain([name]).collect();
            return self.problem(place, "pipeline", format!("a cycle of pipelines: {}", chain.join(" → ")));
        }
        let start = self.out.nodes.len();
        match source.parse::<PipelineFile>() {
            Ok(file) if file.trigger.human_checkpoint.is_some() => {
                self.problem(place, "pipeline", format!("`{name}` has a human checkpoint, which a step would bypass"));
            }
            Ok(mut file) => self.file(&mut file, source),
            Err(error) => self.problems.push(error),
        }
        for node in &mut self.out.nodes[start..] {
            node.always |= keys.always;
            node.when.extend(keys.when.clone());
        }
    }

    fn skill(&mut self, keys: &mut StepKeys, reliability: &Reliability, executor: &Executor, place: Place) {
        let skill = match self.registry.skill(keys.name()).map_err(anyhow::Error::downcast::<YamlError>) {
            Ok(skill) => skill,
            Err(Ok(in_its_own_file)) => return self.problems.push(in_its_own_file),
            Err(Err(error)) => return self.problem(place, "skill", format!("{error:#}")),
        };
        let mut node = Node::new(skill, place);
        self.hold_against(node.contract(), keys, place);
        node.shape = self.shape(node.contract(), keys, place);
        node.always = keys.always;
        node.when.extend(keys.when.take());
        node.guidance = keys.context.take();
        node.executor = keys.executor.take().unwrap_or_default().or(executor);
        node.memory = keys.memory.take().unwrap_or(node.memory);
        if node.contract().class == Class::Probabilistic {
            node.confidence_threshold = keys.confidence_threshold.map_or(node.confidence_threshold, |share| share.0);
            node.retries = keys.retries.or(reliability.retry_budget).unwrap_or(node.retries);
            node.is_judged = reliability.auto_judge_at_probabilistic_boundary != Some(false);
            node.has_negative_context = reliability.retry_with_negative_context != Some(false);
        }
        if node.retries > MAX_RETRIES {
            self.problem(place, "retries", format!("a step can have at most {MAX_RETRIES} retries"));
        }
        self.out.nodes.push(node);
    }

    fn shape(&mut self, contract: &Contract, keys: &mut StepKeys, place: Place) -> Shape {
        let (key, shape) = match (keys.map.take(), keys.reduce.take(), keys.repeat.take()) {
            (None, None, None) => ("skill", Shape::Once),
            (Some(list), None, None) => ("map", Shape::Map(list)),
            (None, Some(reduce), None) => ("reduce", Shape::Reduce(reduce)),
            (None, None, Some(repeat)) => ("repeat", Shape::Repeat(repeat)),
            _ => {
                self.problem(place, "", "a step takes only one of `map`, `reduce` and `repeat`");
                return Shape::Once;
            }
        };
        let name = &contract.name;
        let problem = match &shape {
            Shape::Map(_) | Shape::Reduce(_) if !contract.can_read(ITEM) => {
                Some(format!("`{key}` hands each element over as `item`, which `{name}` does not read"))
            }
            Shape::Once | Shape::Repeat(_) if contract.required.contains(&ITEM.into()) => {
                Some(format!("`{name}` reads `item`, so its step needs `map` or `reduce`"))
            }
            Shape::Reduce(reduce) => (reduce.initial.keys().find(|field| !contract.owns(field)))
                .map(|field| format!("`initial` sets `{field}`, which `{name}` does not write")),
            Shape::Repeat(repeat) if !(1..=MAX_ROUNDS).contains(&repeat.max) => {
                Some(format!("`max` must be from 1 to {MAX_ROUNDS}"))
            }
            _ => None,
        };
        self.problems.extend(problem.map(|message| place.error(&self.out.sources, key, message)));
        shape
    }

    /// Compares what the step says of its skill with the skill's contract.
    fn hold_against(&mut self, contract: &Contract, keys: &StepKeys, place: Place) {
        let (name, class) = (&contract.name, contract.class);
        if let Some(said) = keys.execution_class.filter(|&said| said != class) {
            self.problem(place, "execution_class", format!("`{name}` is {class}, not {said}"));
        }
        if keys.context.is_some() && !contract.can_read(GUIDANCE) {
            self.problem(
                place,
                "context",
                format!("`context` is handed over as `guidance`, which `{name}` does not read"),
            );
        }
        if keys.context.is_none() && contract.required.contains(&GUIDANCE.into()) {
            self.problem(place, "skill", format!("`{name}` reads `guidance`, so its step needs `context`"));
        }
        if let (Some(asked), Some(allowed)) = (&keys.memory, &contract.memory) {
            let reads = asked.reads.iter().filter(|key| !allowed.reads.contains(key));
            for key in reads.chain(asked.writes.iter().filter(|key| !allowed.writes.contains(key))) {
                self.problem(place, "memory", format!("the memory key `{key}` is outside the contract of `{name}`"));
            }
        }
        let mut warn = |key, message| self.out.warnings.push(place.error(&self.out.sources, key, message));
        if keys.golden_anchors.is_some_and(|said| said > contract.anchors.len()) {
            warn("golden_anchors", format!("`{name}` has only {}", contract.anchors.len()));
        }
        if keys.writes.is_some() && !contract.capabilities.contains(&Capability::FsWrite) {
            warn("writes", format!("`{name}` does not declare `fs:write`"));
        }
        if class != Class::Probabilistic && keys.retries.is_some_and(|retries| retries > 0) {
            warn("retries", format!("`{name}` is never retried: its class is {class}"));
        }
    }

    fn problem(&mut self, place: Place, key: &str, message: impl Into<String>) {
        self.problems.push(place.error(&self.out.sources, key, message));
    }
}
