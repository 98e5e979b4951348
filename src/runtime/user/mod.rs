//! Skills that users write in YAML: a contract, with a program to run or a prompt to ask.

mod definitions;
mod output;
mod process;
mod prompt;
mod tool;

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::Deserialize;

use self::output::Output;
use self::prompt::PromptSkill;
use self::tool::ToolSkill;
use super::contract::MemoryScope;
use super::pipeline::Source;
use super::registry::Registered;
use super::state::{GUIDANCE, ITEM, MEMORY};
use super::template::{Expression, Template};
use super::{Anchor, Capability, Class, Contract, Json, Skill, Step};
use crate::model::settings::Share;
use crate::model::yaml::{YamlError, one_or_many};
use crate::text::spelling::did_you_mean;

/// The keys of a `*.skill.yaml`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SkillFile {
    name: String,
    #[serde(default, rename = "version")]
    #[schemars(extend("type" = ["string", "number"]))]
    _version: String,
    execution_class: Class,
    does: String,
    #[serde(default)]
    does_not: String,
    #[serde(default, deserialize_with = "one_or_many")]
    reads: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    may_read: Vec<String>,
    /// Each field with its JSON Schema.
    #[serde(default)]
    writes: BTreeMap<String, Json>,
    #[serde(default)]
    findings: bool,
    #[serde(default, deserialize_with = "one_or_many")]
    asserts: Vec<Expression>,
    #[serde(default, deserialize_with = "one_or_many")]
    capabilities: Vec<Capability>,
    #[serde(default)]
    memory: MemoryScope,
    #[serde(default)]
    golden_anchors: Vec<Anchor>,
    tool: Option<ToolSkill>,
    prompt: Option<Template>,
    confidence_threshold: Option<Share>,
    retries: Option<u32>,
}

struct UserSkill {
    file: SkillFile,
    output: Output,
}

/// Loads the skill that a pipeline calls `name`.
pub(super) fn load(name: &str, source: Source) -> Result<Registered, YamlError> {
    let file: SkillFile = source.parse()?;
    if let Some((path, message)) = file.problem(name) {
        return Err(source.error_at(&path, message));
    }
    let output = Output::of(&file).map_err(|(field, message)| source.error_at(&format!("writes.{field}"), message))?;
    let (command, env) = file.tool.as_ref().map(|tool| (tool.command.clone(), tool.env.clone())).unwrap_or_default();
    let skill = UserSkill { file, output };
    Ok(Registered { contract: skill.contract(), skill: Box::new(skill), source: Some(source), command, env })
}

impl SkillFile {
    /// The first thing that is wrong, with the path to it.
    fn problem(&self, called: &str) -> Option<(String, String)> {
        let at = |path: &str, message: &str| Some((path.to_owned(), message.to_owned()));
        if self.name != called {
            return at("name", &format!("the file's name says that this skill is `{called}`"));
        }
        match (self.execution_class, &self.tool, &self.prompt) {
            (Class::Tool, Some(tool), None) if tool.command.is_empty() => {
                return at("tool.command", "it names no program");
            }
            (Class::Tool, Some(_), None) | (Class::Probabilistic, None, Some(_)) => {}
            (Class::Tool, ..) => return at("execution_class", "a tool skill has a `tool` and no `prompt`"),
            (Class::Probabilistic, ..) => {
                return at("execution_class", "a probabilistic skill has a `prompt` and no `tool`");
            }
            _ => return at("execution_class", "a skill in a file is a `tool` or `probabilistic`"),
        }
        let is_reserved =
            |field: &&String| output::RESERVED.contains(&field.as_str()) || [ITEM, GUIDANCE].contains(&field.as_str());
        if let Some(field) = self.writes.keys().find(is_reserved) {
            return at(&format!("writes.{field}"), &format!("`{field}` is reserved; choose another name"));
        }
        if !self.memory.reads.is_empty() && (self.findings || !self.writes.is_empty()) {
            return at("memory.reads", "memory never changes a verdict, so a skill that reads it writes only memory");
        }
        let contract = self.declared();
        let in_asserts = self.asserts.iter().flat_map(|assertion| &assertion.variables).map(|field| ("asserts", field));
        let in_prompt = self.prompt.iter().flat_map(|prompt| &prompt.variables).map(|field| ("prompt", field));
        let (key, field) = in_asserts.chain(in_prompt).find(|(_, field)| !contract.can_read(field))?;
        let hint = did_you_mean(field, contract.inputs().chain(contract.outputs()));
        at(key, &format!("`{field}` is not a field that this skill reads or writes{hint}"))
    }

    fn findings_field(&self) -> Option<String> {
        self.findings.then(|| format!("{}_findings", self.name.replace('-', "_")))
    }

    /// The contract, but for its assertions.
    fn declared(&self) -> Contract {
        let names = |names: &[String]| names.iter().cloned().map(Cow::from).collect::<Vec<_>>();
        let mut contract = Contract::new(self.name.clone(), self.execution_class);
        contract.confidence_threshold =
            self.confidence_threshold.map_or(contract.confidence_threshold, |share| share.0);
        contract.retries = self.retries.unwrap_or(contract.retries);
        contract.required = names(&self.reads);
        contract.optional = names(&self.may_read);
        contract.optional.extend((!self.memory.reads.is_empty()).then_some(MEMORY.into()));
        contract.findings = self.findings_field().map(Cow::from);
        contract.written = self.writes.keys().cloned().map(Cow::from).chain(contract.findings.clone()).collect();
        contract.memory = Some(self.memory.clone());
        contract.anchors.clone_from(&self.golden_anchors);
        contract.capabilities.extend(self.tool.iter().flat_map(ToolSkill::capabilities));
        contract.capabilities.extend((!self.memory.writes.is_empty()).then_some(Capability::FsWrite));
        contract.capabilities.extend(contract.can_read(GUIDANCE).then_some(Capability::FsRead));
        contract.capabilities.extend(&self.capabilities);
        contract.does(self.does.trim().to_owned()).does_not(self.does_not.trim().to_owned())
    }
}

impl Skill for UserSkill {
    fn contract(&self) -> Contract {
        self.file.asserts.iter().cloned().fold(self.file.declared(), |contract, assertion| {
            contract.asserts(assertion.to_string(), move |step| {
                let mut fields = step.state.clone();
                fields.0.extend(step.product.writes.0.clone());
                let fields = fields.json_of(assertion.variables.iter().map(String::as_str));
                ensure!(assertion.holds(&fields)?, "`{assertion}` does not hold");
                Ok(())
            })
        })
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let answer = match (&self.file.tool, &self.file.prompt) {
            (Some(tool), _) => tool.call(step)?,
            (None, Some(template)) => PromptSkill { template, output: &self.output }.ask(step)?,
            (None, None) => unreachable!("loading refuses a skill with neither"),
        };
        self.output.accept(answer, step)
    }
}
