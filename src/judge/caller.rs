//! One model of one provider, asked within the run's limits and paid for.

use std::sync::{Mutex, MutexGuard};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value as Json;

use super::Judge;
use super::cache::Entry;
use super::options::Amount;
use super::providers::{Endpoint, Price};
use crate::model::settings::models::{ModelName, Provider};
use crate::runtime::{self, Prompt, Step, Usage};

/// What a provider wraps around the messages.
const FRAMING_TOKENS: usize = 512;

/// The run may not pay for a call. Another provider is no way round that, so this ends the fallback.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct OverBudget(pub anyhow::Error);

/// What the run has spent or set aside, against the user's limit.
pub struct Purse {
    limit: Option<f64>,
    spent: Mutex<f64>,
}

impl Purse {
    pub fn new(limit: Option<Amount>) -> Self {
        Self { limit: limit.map(|dollars| dollars.0), spent: Mutex::new(0.0) }
    }

    fn spent(&self) -> MutexGuard<'_, f64> {
        self.spent.lock().expect("nothing panics while holding it")
    }

    fn set_aside(&self, dollars: f64) -> Result<()> {
        let mut spent = self.spent();
        if let Some(limit) = self.limit.filter(|&limit| *spent + dollars > limit) {
            return Err(runtime::halt(format!(
                "the next call could cost ${dollars:.4}; with the ${spent:.4} spent, that passes the cost limit of ${limit}"
            )));
        }
        *spent += dollars;
        Ok(())
    }
}

pub struct Caller<'a> {
    judge: &'a Judge,
    pub step: &'a Step<'a>,
    endpoint: Endpoint,
    model: ModelName,
    /// `PROVIDER/MODEL`.
    name: String,
    price: Option<Price>,
    provider: Provider,
}

impl<'a> Caller<'a> {
    pub fn new(judge: &'a Judge, step: &'a Step, provider: Provider, model: ModelName) -> Result<Self> {
        let price = (judge.options.prices.get(model.as_str()).copied())
            .or(Price::listed(model.as_str()))
            .or((provider == Provider::Ollama).then_some(Price::FREE));
        let name = format!("{}/{model}", provider.name());
        Ok(Self { judge, step, endpoint: judge.options.endpoint(provider)?, model, name, price, provider })
    }

    /// How much prompt the model takes. Code has fewer bytes to a token than the four of English.
    pub fn prompt_bytes(&self) -> usize {
        (self.endpoint.context_tokens - self.endpoint.output_tokens()).saturating_mul(5) / 2
    }

    /// How much text a reply can repeat, with room left for thinking.
    pub fn reply_bytes(&self) -> usize {
        self.endpoint.output_tokens()
    }

    pub fn needs_closed_objects(&self) -> bool {
        matches!(self.provider, Provider::Anthropic | Provider::Openai)
    }

    pub fn cache_entry(&self, prompt: &Prompt) -> Entry {
        let schema = prompt.schema.to_string();
        self.judge.cache.entry(&[&self.name, self.endpoint.address(), &prompt.system, &prompt.user, &schema])
    }

    pub fn complete(&self, prompt: &Prompt) -> Result<Json> {
        let at_most = self.set_aside(prompt).map_err(OverBudget)?;
        let reply = self.endpoint.send(self.model.as_str(), prompt, self.judge.options.timeout())?;
        let (input_tokens, output_tokens) = (reply.input_tokens, reply.output_tokens);
        let usd = self.price.map_or(0.0, |price| price.of(input_tokens, reply.cache_write_tokens, output_tokens));
        // Where the server does not say what it charged, the limit must go on assuming the worst.
        if input_tokens > 0 {
            *self.judge.purse.spent() += usd - at_most;
        }
        self.step.charge(Usage { model: self.name.clone(), input_tokens, output_tokens, usd });
        let text = reply.text?;
        // llama.cpp lets a model put its JSON in a Markdown fence.
        let json = text.trim().trim_start_matches("```json").trim_matches('`');
        self.endpoint.parse(json).context("the reply is malformed: the model's text is not JSON")
    }

    /// Makes sure of the most that the call can cost, and returns that.
    fn set_aside(&self, prompt: &Prompt) -> Result<f64> {
        let Some(price) = self.price else {
            let unknown = anyhow!("no price is known for {}; give it under `prices` in your own config", self.model);
            let is_unlimited = self.judge.purse.limit.is_none() && self.step.afford(f64::INFINITY).is_ok();
            ensure!(is_unlimited, "the cost limit cannot be kept: {unknown}");
            if !self.endpoint.is_on_this_machine() {
                self.step.notice(format!("the trace counts tokens but no cost: {unknown}"));
            }
            return Ok(0.0);
        };
        // No token is shorter than a byte.
        let input_tokens = prompt.system.len() + prompt.user.len() + prompt.schema.to_string().len() + FRAMING_TOKENS;
        // OpenAI may write all of a prompt to its cache, unasked.
        let at_most = price.of(input_tokens as u64, input_tokens as u64, self.endpoint.output_tokens() as u64);
        self.step.afford(at_most)?;
        self.judge.purse.set_aside(at_most)?;
        Ok(at_most)
    }
}
