//! COST: which model a step asks for, what was spent, and the budget that stops a run.

use std::collections::BTreeMap;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

use super::store::trace::Trace;
use crate::model::settings::models::Tier;
use crate::model::yaml::{self, one_or_many};
use crate::text::spelling::did_you_mean;

const PROVIDERS: [&str; 6] = ["anthropic", "openai", "gemini", "ollama", "local", "offline"];

/// What one call to a model used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Usage {
    /// The model's name, after its provider's.
    pub model: String,
    /// Tokens sent.
    pub input_tokens: u64,
    /// Tokens received.
    pub output_tokens: u64,
    /// The price in US dollars.
    pub usd: f64,
}

/// The sum of some calls to models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spent {
    /// How many calls were made.
    pub calls: u64,
    /// Tokens sent and received.
    pub tokens: u64,
    /// The price in US dollars.
    pub usd: f64,
}

impl Spent {
    pub(crate) fn add(&mut self, usage: &Usage) {
        self.calls += 1;
        self.tokens = self.tokens.saturating_add(usage.input_tokens).saturating_add(usage.output_tokens);
        self.usd += usage.usd;
    }
}

/// What the runs that are still traced have spent.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CostTotals {
    /// Everything together.
    pub total: Spent,
    /// By run id, for the runs that called a model.
    pub by_run: BTreeMap<String, Spent>,
    /// By the skill's name.
    pub by_skill: BTreeMap<String, Spent>,
    /// By the model's name.
    pub by_model: BTreeMap<String, Spent>,
}

impl CostTotals {
    pub(crate) fn of(traces: &[Trace]) -> Self {
        let mut totals = Self::default();
        for trace in traces {
            for (row, usage) in trace.rows.iter().flat_map(|row| row.usage.iter().map(move |usage| (row, usage))) {
                totals.total.add(usage);
                totals.by_run.entry(trace.run_id.clone()).or_default().add(usage);
                totals.by_skill.entry(row.skill.clone()).or_default().add(usage);
                totals.by_model.entry(usage.model.clone()).or_default().add(usage);
            }
        }
        totals
    }
}

/// The most that one run may spend.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Budget {
    pub usd: Option<f64>,
    pub tokens: Option<u64>,
}

impl Budget {
    pub fn within(self, other: Self) -> Self {
        Self {
            usd: self.usd.into_iter().chain(other.usd).reduce(f64::min),
            tokens: self.tokens.into_iter().chain(other.tokens).min(),
        }
    }

    /// The limit that `spent` is over, in words.
    pub fn passed_by(self, spent: Spent) -> Option<String> {
        let usd = self.usd.filter(|&limit| spent.usd > limit).map(|limit| format!("${limit}"));
        usd.or_else(|| self.tokens.filter(|&limit| spent.tokens > limit).map(|limit| format!("{limit} tokens")))
    }
}

/// A step's wishes among the providers that the user turned on.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "ExecutorKeys")]
pub struct Executor {
    pub tier: Option<Tier>,
    /// The primary, then the fallbacks.
    pub choices: Vec<ModelChoice>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct ExecutorKeys {
    tier: Option<Tier>,
    primary: Option<ModelChoice>,
    #[serde(deserialize_with = "one_or_many")]
    fallback: Vec<ModelChoice>,
    #[serde(rename = "requires")]
    #[schemars(with = "serde_json::Value")]
    _requires: IgnoredAny,
}

impl From<ExecutorKeys> for Executor {
    fn from(keys: ExecutorKeys) -> Self {
        Self { tier: keys.tier, choices: keys.primary.into_iter().chain(keys.fallback).collect() }
    }
}

impl Executor {
    /// Takes from `outer` what this one leaves unsaid.
    pub(super) fn or(self, outer: &Self) -> Self {
        let choices = if self.choices.is_empty() { outer.choices.clone() } else { self.choices };
        Self { tier: self.tier.or(outer.tier), choices }
    }
}

/// `PROVIDER` or `PROVIDER/MODEL`.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
#[schemars(with = "String")]
pub struct ModelChoice {
    pub provider: String,
    pub model: Option<String>,
}

impl FromStr for ModelChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (provider, model) = text.split_once('/').map_or((text, None), |(provider, model)| (provider, Some(model)));
        let provider = if provider == "google" { "gemini" } else { provider };
        if !PROVIDERS.contains(&provider) {
            return Err(format!("unknown provider `{provider}`{}", did_you_mean(provider, PROVIDERS)));
        }
        Ok(Self { provider: provider.to_owned(), model: model.map(str::to_owned) })
    }
}

impl<'de> Deserialize<'de> for ModelChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}
