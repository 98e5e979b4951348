//! What only the user decides: which judges are on, where they are, and what they may cost.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::{Deserialize, Deserializer};

use super::choice::{Choice, Choices};
use super::local;
use super::providers::{Endpoint, Price};
use crate::model::settings::known_version;
use crate::model::settings::models::{ModelName, Provider};
use crate::model::yaml;
use crate::text;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const LONGEST_TIMEOUT_SECONDS: f64 = 86_400.0;

/// The user's own config, which no repository can write. The default is the offline judge.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    #[serde(rename = "version", deserialize_with = "known_version")]
    _version: Option<u32>,
    pub judge: Choices,
    /// In dollars, for one run.
    pub cost_limit: Option<Amount>,
    /// In seconds, for one request.
    pub timeout: Option<Amount>,
    pub(super) local_model: Option<String>,
    pub(super) providers: BTreeMap<Provider, ProviderOptions>,
    /// By model.
    pub(super) prices: BTreeMap<String, Price>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProviderOptions {
    pub address: Option<String>,
    pub model: Option<ModelName>,
    pub context_tokens: Option<usize>,
}

impl Options {
    /// The user's config file, under the `SKILLWEAVE_` variables.
    pub fn of_user() -> Result<Self> {
        let mut options = Self::from_file()?;
        if let Some(judge) = parsed_variable("SKILLWEAVE_JUDGE")? {
            options.judge = judge;
        }
        options.cost_limit = parsed_variable("SKILLWEAVE_COST_LIMIT")?.or(options.cost_limit);
        options.timeout = parsed_variable("SKILLWEAVE_JUDGE_TIMEOUT")?.or(options.timeout);
        Ok(options)
    }

    fn from_file() -> Result<Self> {
        let Some(path) = dirs::config_dir().map(|folder| folder.join("skillweave").join("config.yaml")) else {
            return Ok(Self::default());
        };
        match std::fs::read(&path) {
            Ok(bytes) => {
                Ok(yaml::parse::<Option<Self>>(&path.to_string_lossy(), &text::decode(&bytes))?.unwrap_or_default())
            }
            Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(Self::default()),
            Err(cause) => Err(cause).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// The judges in the order in which they are tried, such as `anthropic, then offline`.
    pub fn describe(&self) -> String {
        self.judge.all().iter().map(Choice::to_string).collect::<Vec<_>>().join(", then ")
    }

    /// Why a chosen judge could not answer, as far as that is known without asking it.
    pub fn problems(&self) -> Vec<String> {
        let problem = |choice: &Choice| match choice {
            Choice::Offline => None,
            Choice::Local(_) => local::ensure_built().err(),
            Choice::Provider(provider, _) => self.endpoint(*provider).err(),
        };
        self.judge.all().iter().filter_map(|choice| Some(format!("{choice}: {}", problem(choice)?))).collect()
    }

    pub(super) fn endpoint(&self, provider: Provider) -> Result<Endpoint> {
        Endpoint::new(provider, self.providers.get(&provider), variable)
    }

    pub(super) fn timeout(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |seconds| Duration::from_secs_f64(seconds.0.min(LONGEST_TIMEOUT_SECONDS)))
    }
}

/// CI sets a variable to nothing where a secret is missing, so an empty one counts as unset.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn parsed_variable<T: FromStr<Err = String>>(name: &str) -> Result<Option<T>> {
    variable(name).map(|value| value.parse().map_err(|cause| anyhow!("{name}: {cause}"))).transpose()
}

/// A number that is not negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount(pub f64);

impl FromStr for Amount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim().trim_start_matches('$').parse().ok().filter(|n: &f64| n.is_finite() && *n >= 0.0);
        number.map(Self).ok_or_else(|| format!("`{text}` is not a number from 0 up, such as 0.5 or 30"))
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}
