//! Checks the JSON that a tool or a model gave against the skill's schemas, and writes it.

use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, json};

use super::{SkillFile, definitions};
use crate::model::finding::{Finding, Severity};
use crate::runtime::redact::redacted;
use crate::runtime::{Json, Step, Usage, reject};
use crate::text::count;

/// Keys of an answer that speak to the runtime, and so cannot be fields.
pub const RESERVED: [&str; 5] = ["findings", "summary", "confidence", "usage", "memory"];

pub struct Output {
    schemas: boon::Schemas,
    fields: Vec<(String, Json, boon::SchemaIndex)>,
    findings_field: Option<String>,
}

/// A finding as a tool or a model gives it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Reported {
    message: String,
    path: String,
    rule: Option<String>,
    severity: Option<Severity>,
    line: Option<u32>,
    column: Option<u32>,
    text: Option<String>,
    suggestion: Option<String>,
    excerpt: Option<String>,
}

impl Output {
    /// An error names the field whose schema is wrong.
    pub fn of(file: &SkillFile) -> Result<Self, (String, String)> {
        let mut output =
            Self { schemas: boon::Schemas::new(), fields: Vec::new(), findings_field: file.findings_field() };
        for (index, (field, schema)) in file.writes.iter().enumerate() {
            // `count: integer` is short for `count: {type: integer}`.
            let schema = if schema.is_string() { json!({"type": schema}) } else { schema.clone() };
            let (mut compiler, address) = (boon::Compiler::new(), format!("urn:skillweave:{index}"));
            // The default loader would follow a `$ref` to any file on the machine.
            compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
            let refused = |error| (field.clone(), format!("`{field}` has no valid JSON Schema: {}", describe(&error)));
            compiler.add_resource(&address, schema.clone()).map_err(refused)?;
            let compiled = compiler.compile(&address, &mut output.schemas).map_err(refused)?;
            output.fields.push((field.clone(), schema, compiled));
        }
        Ok(output)
    }

    /// The schema of a model's whole answer.
    pub fn schema_for_model(&self, step: &Step) -> Json {
        let mut shared = Map::new();
        let embedded =
            self.fields.iter().map(|(name, schema, _)| (name.clone(), definitions::embed(name, schema, &mut shared)));
        let mut properties: Map<_, _> = embedded.collect();
        if self.findings_field.is_some() {
            let finding = closed_object(json!({
                "severity": {"type": "string", "enum": ["error", "warning"]}, "path": {"type": "string"},
                "line": {"type": "integer"}, "text": {"type": "string"}, "message": {"type": "string"},
            }));
            properties.insert("findings".to_owned(), json!({"type": "array", "items": finding}));
        }
        if !step.node.memory.writes.is_empty() {
            let keys = step.node.memory.writes.iter().map(|key| (key, json!({"type": "string"})));
            properties.insert("memory".to_owned(), closed_object(keys.collect()));
        }
        properties.insert("confidence".to_owned(), json!({"type": "number"}));
        let mut schema = closed_object(properties.into());
        if !shared.is_empty() {
            schema["$defs"] = shared.into();
        }
        schema
    }

    pub fn accept(&self, answer: Json, step: &mut Step) -> Result<()> {
        let Json::Object(mut answer) = answer else { return Err(reject("its output is not a JSON object")) };
        if let Some(usage) = take::<Usage>(&mut answer, "usage")? {
            step.charge(Usage { usd: usage.usd.max(0.0), ..usage });
        }
        step.summary = take(&mut answer, "summary")?.unwrap_or_default();
        step.confidence = take(&mut answer, "confidence")?;
        for (key, value) in take::<Map<_, _>>(&mut answer, "memory")?.unwrap_or_default() {
            step.note(key, value)?;
        }
        if let Some(field) = &self.findings_field {
            let reported: Vec<Reported> =
                take(&mut answer, "findings")?.ok_or_else(|| reject("its output has no `findings`"))?;
            if step.summary.is_empty() {
                step.summary = count(reported.len(), "finding");
            }
            let mut findings: Vec<_> = reported.into_iter().map(|found| found.finding(&step.contract().name)).collect();
            step.host.screen.iter().for_each(|screen| screen.screen(&mut findings));
            step.write(field.clone().into(), Arc::new(redacted(json!(findings))))?;
        }
        // Everything is written before it is checked, so that a retry is shown what was wrong.
        for (field, value) in answer {
            step.write(field.into(), Arc::new(value))?;
        }
        if let Some(confidence) = step.confidence.take_if(|confidence| !(0.0..=1.0).contains(confidence)) {
            return Err(reject(format!("its `confidence` is {confidence}, outside 0 to 1")));
        }
        self.fields.iter().try_for_each(|(field, _, schema)| {
            let value = step.product.writes.typed::<Json>(field);
            let value = value.ok_or_else(|| reject(format!("its output has no `{field}`")))?;
            let misfit = self.schemas.validate(&value, *schema).err();
            misfit
                .map_or(Ok(()), |misfit| Err(reject(format!("`{field}` does not fit its schema: {}", cause(&misfit)))))
        })
    }
}

impl Reported {
    fn finding(self, skill: &str) -> Finding {
        let (rule, severity) =
            (self.rule.unwrap_or_else(|| skill.to_owned()), self.severity.unwrap_or(Severity::Error));
        let start = (self.line.unwrap_or(1).max(1), self.column.unwrap_or(1).max(1));
        let finding =
            Finding::of_rule_id(rule, severity, self.path, self.message).at(start, self.text.unwrap_or_default());
        Finding { suggestion: self.suggestion, excerpt: self.excerpt, ..finding }
    }
}

fn take<T: DeserializeOwned>(answer: &mut Map<String, Json>, key: &str) -> Result<Option<T>> {
    let value = answer.shift_remove(key).map(serde_json::from_value).transpose();
    value.map_err(|error| reject(format!("its `{key}` cannot be read: {error}")))
}

fn closed_object(properties: Json) -> Json {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(Map::keys).collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

/// The innermost of the first causes, which is the one that names what to mend.
fn cause(misfit: &boon::ValidationError) -> String {
    match (misfit.causes.first(), misfit.instance_location.to_string()) {
        (Some(inner), _) => cause(inner),
        (None, place) if place.is_empty() => misfit.kind.to_string(),
        (None, place) => format!("at {place}, {}", misfit.kind),
    }
}

fn describe(error: &boon::CompileError) -> String {
    match error {
        boon::CompileError::ValidationError { src, .. } => cause(src),
        other => other.to_string(),
    }
}
