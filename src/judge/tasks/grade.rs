//! Scoring one attempt of a skill that a user wrote, against its input and its contract.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::evidence::Evidence;
use super::{Task, in_range};
use crate::judge::caller::Caller;
use crate::judge::reading::index::Index;
use crate::judge::reading::words::{words, words_of_each};
use crate::judge::ruling::Ruling;
use crate::runtime::{Judgement, Step};
use crate::text::sentence::sentences;
use crate::text::{Span, Text, one_line};

const TEMPLATE: &str = include_str!("prompts/grade.jinja");
pub(super) const ANCHORS: &str = include_str!("prompts/grade.anchors.yaml");

#[derive(Deserialize, JsonSchema)]
pub(super) struct Reply {
    reason: String,
    quotes: Vec<String>,
    score: f64,
}

pub struct Attempt {
    /// One text for each field that the skill read.
    input: Vec<Text>,
    output: Json,
    /// The strings of the output, and the sentences in them.
    said: (Text, Vec<Span>),
}

impl Attempt {
    pub fn of(step: &Step) -> Self {
        let (input, output) = (step.input_json(), step.output_json());
        let fields = input.as_object().into_iter().flatten();
        let said = Text::new("output", strings(&output).join("\n\n"));
        let spans = sentences(&said.body, 0..said.body.len());
        Self {
            input: fields.map(|(name, value)| Text::new(name, as_text(value))).collect(),
            output,
            said: (said, spans),
        }
    }

    pub fn graded_by(&self, caller: &Caller) -> Result<Judgement> {
        let task = Task::<Reply>::new(caller, TEMPLATE, ANCHORS)?;
        let contract = caller.step.contract();
        let examples: Json = contract.anchors.iter().map(|a| json!({"input": a.input, "output": a.output})).collect();
        let skill = json!({"does": contract.does, "does_not": contract.does_not, "golden_anchors": examples});
        let mut input = json!({"skill": skill, "input": [], "output": self.output});
        let room = task.room(&input)?;
        let evidence = Evidence::whole(&self.input, room).unwrap_or_else(|| {
            caller
                .step
                .notice("the skill's input is too long for the judge; it read the passages nearest to the output");
            let claims = words_of_each(&self.said.0.body, &self.said.1);
            Evidence::nearest(&Index::new(&self.input, &claims), &claims, room)
        });
        input["input"] = evidence.to_json();

        let asked = task.ask(&input)?;
        let score = in_range(asked.reply.score)?;
        let has_text = self.input.iter().any(|text| words(&text.body).len() > 1);
        Ok(match evidence.check(&asked.reply.quotes) {
            Err(fault) if has_text && score >= contract.confidence_threshold => {
                Judgement { score: 0.0, reason: format!("the judge accepts the output, but {fault}") }
            }
            _ => {
                asked.keep();
                Judgement { score, reason: one_line(&asked.reply.reason) }
            }
        })
    }

    /// Without a provider, the input must bear out every sentence of the output.
    pub fn held_to_its_input(
        &self,
        support: impl FnOnce(&Text, &[Span], &[Text]) -> Result<Vec<Ruling>>,
    ) -> Result<Judgement> {
        let (said, spans) = &self.said;
        let weakest = support(said, spans, &self.input)?.into_iter().min_by(|a, b| a.score.total_cmp(&b.score));
        Ok(match weakest {
            Some(Ruling { span, score, reason, .. }) => {
                Judgement { score, reason: format!("\"{}\": {reason}", &said.body[span]) }
            }
            None => Judgement { score: 0.0, reason: "only a provider can judge an output without text".to_owned() },
        })
    }
}

fn strings(json: &Json) -> Vec<&str> {
    match json {
        Json::String(text) => vec![text],
        Json::Array(items) => items.iter().flat_map(strings).collect(),
        Json::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// Strings stay as they were written, without JSON's escapes, so that they can be quoted.
fn as_text(json: &Json) -> String {
    let lines = |lines: Vec<String>| lines.join("\n");
    match json {
        Json::String(text) => text.clone(),
        Json::Array(items) => lines(items.iter().map(|item| format!("- {}", as_text(item))).collect()),
        Json::Object(fields) => {
            lines(fields.iter().map(|(name, value)| format!("{name}: {}", as_text(value))).collect())
        }
        other => other.to_string(),
    }
}
