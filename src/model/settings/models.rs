//! The `models` section of the config.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::model::yaml;

/// What `--judge` and a pipeline's `executor` can name.
pub const JUDGES: [&str; 6] = ["offline", "local", "anthropic", "openai", "gemini", "ollama"];

/// A repository can name a model here, and nothing else about a provider: not its address, its key or its price.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ModelSettings {
    /// The model for `--judge anthropic`.
    anthropic: Option<ModelName>,
    /// The model for `--judge openai`.
    openai: Option<ModelName>,
    /// The model for `--judge gemini`.
    gemini: Option<ModelName>,
    /// The model for `--judge ollama`.
    ollama: Option<ModelName>,
    /// The models for a pipeline that asks for a tier, by provider.
    tiers: BTreeMap<Tier, BTreeMap<Provider, ModelName>>,
}

impl ModelSettings {
    pub fn usual(&self, provider: Provider) -> Option<&ModelName> {
        match provider {
            Provider::Anthropic => self.anthropic.as_ref(),
            Provider::Openai => self.openai.as_ref(),
            Provider::Gemini => self.gemini.as_ref(),
            Provider::Ollama => self.ollama.as_ref(),
        }
    }

    pub fn of_tier(&self, tier: Tier, provider: Provider) -> Option<&ModelName> {
        self.tiers.get(&tier)?.get(&provider)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    Anthropic,
    Openai,
    Gemini,
    Ollama,
}

impl Provider {
    pub const ALL: [Self; 4] = [Self::Anthropic, Self::Openai, Self::Gemini, Self::Ollama];

    pub fn name(self) -> &'static str {
        match self {
            Self::Anthropic => "anthropic",
            Self::Openai => "openai",
            Self::Gemini => "gemini",
            Self::Ollama => "ollama",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    Fast,
    Balanced,
    Powerful,
}

/// A model's id, such as `claude-haiku-5-5` or `qwen3.5:4b`.
#[derive(Clone, Debug, PartialEq, Eq, JsonSchema)]
pub struct ModelName(String);

impl ModelName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ModelName {
    type Err = String;

    /// The name becomes part of an address, so it must not be able to lead elsewhere.
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-:/@+".contains(c));
        if is_plain && !name.is_empty() && !name.contains("..") {
            Ok(Self(name.to_owned()))
        } else {
            Err(format!("`{text}` is not a model's name, which has only letters, digits and . _ - : / @ +"))
        }
    }
}

impl<'de> Deserialize<'de> for ModelName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
