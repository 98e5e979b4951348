//! What `--judge` names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer};

use crate::model::settings::models::{JUDGES, ModelName, Provider};
use crate::model::yaml;
use crate::text::spelling::did_you_mean;

/// A judge, with the model that the user named for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Offline,
    /// The model is a name on Hugging Face or a folder.
    Local(Option<String>),
    Provider(Provider, Option<ModelName>),
}

impl Choice {
    pub fn with_model(&self, model: &str) -> Result<Self, String> {
        match self {
            Self::Offline => Err("the offline judge has no model; name another with --judge".to_owned()),
            Self::Local(_) => Ok(Self::Local(Some(model.to_owned()))),
            Self::Provider(provider, _) => Ok(Self::Provider(*provider, Some(model.parse()?))),
        }
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, model) = text.trim().split_once('/').unwrap_or((text.trim(), ""));
        let choice = match name.to_lowercase().as_str() {
            "offline" => Self::Offline,
            "local" => Self::Local(None),
            "google" => Self::Provider(Provider::Gemini, None),
            name => match Provider::ALL.into_iter().find(|provider| provider.name() == name) {
                Some(provider) => Self::Provider(provider, None),
                None => {
                    return Err(format!("`{name}` is not one of {}{}", JUDGES.join(", "), did_you_mean(name, JUDGES)));
                }
            },
        };
        if model.is_empty() { Ok(choice) } else { choice.with_model(model) }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (name, model) = match self {
            Self::Offline => ("offline", None),
            Self::Local(model) => ("local", model.as_deref()),
            Self::Provider(provider, model) => (provider.name(), model.as_ref().map(ModelName::as_str)),
        };
        formatter.write_str(name)?;
        model.map_or(Ok(()), |model| write!(formatter, "/{model}"))
    }
}

/// Judges in the order in which they are tried. A later one is asked only when those before it fail.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choices(Vec<Choice>);

impl Choices {
    fn new(choices: Vec<Choice>) -> Result<Self, String> {
        match choices.split_last() {
            None => Err("it names no judge".to_owned()),
            Some((_, before)) if before.contains(&Choice::Offline) => {
                Err("`offline` never fails, so nothing after it would be asked; put it last".to_owned())
            }
            Some(_) => Ok(Self(choices)),
        }
    }

    pub fn all(&self) -> &[Choice] {
        &self.0
    }

    /// Names the first judge's model.
    pub fn set_model(&mut self, model: &str) -> Result<(), String> {
        self.0[0] = self.0[0].with_model(model)?;
        Ok(())
    }
}

impl Default for Choices {
    fn default() -> Self {
        Self(vec![Choice::Offline])
    }
}

impl FromStr for Choices {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::new(text.split(',').filter(|name| !name.trim().is_empty()).map(str::parse).collect::<Result<_, _>>()?)
    }
}

impl<'de> Deserialize<'de> for Choices {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names: Vec<String> = yaml::one_or_many(deserializer)?;
        names.join(",").parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>, String> {
        text.parse::<Choices>().map(|choices| choices.all().iter().map(Choice::to_string).collect())
    }

    #[test]
    fn a_list_keeps_its_order_and_its_models() {
        let expected = ["gemini", "ollama/library/qwen3.5:4b", "local/./nli", "offline"];
        assert_eq!(read("Google, ollama/library/qwen3.5:4b,local/./nli,offline,").unwrap(), expected);
    }

    #[test]
    fn a_list_that_cannot_work_is_refused() {
        assert!(read("antropic").unwrap_err().ends_with("did you mean `anthropic`?"));
        assert!(read("offline,openai").unwrap_err().contains("put it last"));
        assert!(read("gemini/../files?x").unwrap_err().contains("not a model's name"));
        assert_eq!(read(" ").unwrap_err(), "it names no judge");
    }
}
