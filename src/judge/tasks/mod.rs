//! What a provider's model is asked to do: one file, one template and one set of golden anchors a task.
//!
//! Instructions and anchors make the system message. The text under test travels apart from them, as JSON strings
//! in the user message, where it cannot close a delimiter.

pub mod claims;
pub mod description;
mod evidence;
pub mod grade;
pub mod guidance;
pub mod support;

use anyhow::{Context, Result, ensure};
use minijinja::{Environment, UndefinedBehavior, context};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::cache::Entry;
use super::caller::Caller;
use super::providers::plain;
use crate::model::yaml;
use crate::runtime::{Anchor, Prompt};
use crate::text::{Span, Text, one_line};

/// Ends every task's template.
const FRAME: &str = include_str!("prompts/frame.jinja");
/// With less room than this for evidence, a verdict would mean nothing.
const MIN_EVIDENCE_BYTES: usize = 500;

fn anchors(file: &str) -> Vec<Anchor> {
    yaml::parse("anchors", file).expect("the tests parse every file of anchors")
}

/// A task, put to one model. `R` is the shape of its reply.
struct Task<'a, R> {
    caller: &'a Caller<'a>,
    system: String,
    schema: Json,
    reply: std::marker::PhantomData<R>,
}

/// A reply that has not been checked yet.
struct Unchecked<R> {
    reply: R,
    fresh: Option<(Entry, Json)>,
}

impl<R> Unchecked<R> {
    /// Only a reply that stood its checks is cached, so that running again can mend one that did not.
    fn keep(&self) {
        if let Some((entry, json)) = &self.fresh {
            entry.write(json);
        }
    }
}

impl<'a, R: DeserializeOwned + JsonSchema> Task<'a, R> {
    fn new(caller: &'a Caller, template: &str, anchors_yaml: &str) -> Result<Self> {
        let schema = schema_of::<R>();
        let anchors: Vec<_> = anchors(anchors_yaml)
            .iter()
            .map(|a| context! { input => a.input.to_string(), output => a.output.to_string() })
            .collect();
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::Strict);
        let system =
            templates.render_str(&[template, FRAME].concat(), context! { anchors, schema => schema.to_string() })?;
        Ok(Self { caller, system, schema, reply: std::marker::PhantomData })
    }

    /// The bytes that are left for evidence beside the instructions and the rest of the input.
    fn room(&self, beside: &Json) -> Result<usize> {
        let room = self.caller.prompt_bytes().saturating_sub(self.system.len() + beside.to_string().len());
        ensure!(
            room >= MIN_EVIDENCE_BYTES,
            "its context has no room for evidence; raise `context_tokens` in your config"
        );
        Ok(room)
    }

    fn ask(&self, input: &Json) -> Result<Unchecked<R>> {
        let prompt = Prompt { system: self.system.clone(), user: input.to_string(), schema: self.schema.clone() };
        let entry = self.caller.cache_entry(&prompt);
        if let Some(reply) = entry.read() {
            return Ok(Unchecked { reply, fresh: None });
        }
        let json = self.caller.complete(&prompt)?;
        let reply = R::deserialize(&json).context("the reply is malformed")?;
        Ok(Unchecked { reply, fresh: Some((entry, json)) })
    }
}

fn schema_of<R: JsonSchema>() -> Json {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    // A number's type in Rust is nothing to tell a model.
    let untyped = RecursiveTransform(|schema: &mut Schema| {
        ["format", "minimum"].into_iter().for_each(|key| _ = schema.remove(key))
    });
    plain(settings.with_transform(untyped).into_generator().into_root_schema_for::<R>().to_value(), true)
}

/// No provider enforces a range, so it is checked here.
fn in_range(score: f64) -> Result<f64> {
    ensure!((0.0..=1.0).contains(&score), "the reply has a score of {score}, which is out of the range 0 to 1");
    Ok(score)
}

/// Runs of sentences that are few and short enough for one reply.
fn batches<'a>(caller: &Caller, sentences: &'a [Span], most: usize) -> Vec<&'a [Span]> {
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (at, sentence) in sentences.iter().enumerate() {
        bytes += sentence.len();
        if at > start && (at - start == most || bytes > caller.reply_bytes()) {
            batches.push(&sentences[start..at]);
            (start, bytes) = (at, sentence.len());
        }
    }
    batches.extend(Some(&sentences[start..]).filter(|rest| !rest.is_empty()));
    batches
}

fn lines_of(text: &Text, sentences: &[Span]) -> Vec<String> {
    sentences.iter().map(|span| one_line(&text.body[span.clone()])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An anchor that broke the rules would teach the model to break them.
    fn check<R: DeserializeOwned>(file: &str, quotes: fn(&Json) -> Vec<&Json>) {
        let anchors = anchors(file);
        assert!(!anchors.is_empty());
        for Anchor { input, output } in anchors {
            R::deserialize(&output).unwrap();
            for quote in quotes(&output) {
                assert!(input.to_string().contains(quote.to_string().trim_matches('"')), "{quote} is not in {input}");
            }
        }
    }

    fn list(json: &Json) -> impl Iterator<Item = &Json> {
        json.as_array().unwrap().iter()
    }

    #[test]
    fn every_anchor_fits_its_reply_and_quotes_its_input() {
        for file in [support::ANCHORS, description::ANCHORS] {
            check::<support::Reply>(file, |reply| list(&reply["verdicts"]).flat_map(|v| list(&v["quotes"])).collect());
        }
        check::<claims::Reply>(claims::ANCHORS, |reply| list(&reply["claims"]).collect());
        check::<guidance::Reply>(guidance::ANCHORS, |reply| {
            list(&reply["breaches"]).flat_map(|b| [&b["rule"], &b["quote"]]).collect()
        });
        check::<grade::Reply>(grade::ANCHORS, |reply| list(&reply["quotes"]).collect());
    }
}
