//! The `executor` key: which providers and models a step asks for.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};

use crate::model::settings::models::{JUDGES, Tier};
use crate::model::yaml::{self, one_or_many};
use crate::text::spelling::did_you_mean;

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
        if !JUDGES.contains(&provider) {
            return Err(format!("unknown provider `{provider}`{}", did_you_mean(provider, JUDGES)));
        }
        Ok(Self { provider: provider.to_owned(), model: model.map(str::to_owned) })
    }
}

impl<'de> Deserialize<'de> for ModelChoice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}
