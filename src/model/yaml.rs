//! Reading the YAML that people write (config, pipelines, skills and front matter), and quoting a value for it.

use std::fmt::Display;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::de::{self, DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use crate::text::spelling::did_you_mean;

/// What is wrong with a YAML text, and where. Lines and columns count from 1.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, thiserror::Error)]
#[error("{name}:{line}:{column}: {message}")]
pub struct YamlError {
    #[serde(rename = "path")]
    pub name: String,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

/// What the parser says of a bare value with `: ` or a leading `*`, and of a backslash between double quotes.
const NEEDS_QUOTES: [&str; 3] =
    ["mapping values are not allowed", "while scanning an alias", "unknown escape character"];

/// Parses `body`, which errors call `name`. A misspelt key gets a suggestion.
pub fn parse<T: DeserializeOwned>(name: &str, body: &str) -> Result<T, YamlError> {
    let error = |line, column, message| YamlError { name: name.to_owned(), line, column, message };
    if let Some(excess) = super::yaml_limits::excess(body) {
        return Err(error(1, 1, format!("{excess}, the limit for YAML")));
    }
    serde_yaml::from_str(body).map_err(|cause| {
        let (line, column) = cause.location().map_or((1, 1), |at| (at.line(), at.column()));
        let message = cause.to_string().replacen(&format!(" at line {line} column {column}"), "", 1);
        let found = body.lines().nth(line - 1).and_then(|text| text.chars().nth(column - 1));
        let message = match found.filter(|_| message.contains("cannot start any token")) {
            Some('\t') => "YAML is indented with spaces, and this is a tab".to_owned(),
            Some(mark) => format!("a value that begins with {mark} must be in quotes"),
            None if NEEDS_QUOTES.iter().any(|sign| message.contains(sign)) => {
                format!("{message}; put the value in single quotes")
            }
            None => with_suggestion(message),
        };
        error(line, column, message)
    })
}

/// serde lists every known name after an unknown one; the nearest is more use.
fn with_suggestion(message: String) -> String {
    let message = message.replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    let Some((unknown, expected)) = message.split_once(", expected ").filter(|(head, _)| head.contains("unknown "))
    else {
        return message;
    };
    let typed = unknown.rsplit('`').nth(1).unwrap_or_default();
    match did_you_mean(typed, expected.split('`').skip(1).step_by(2)) {
        hint if hint.is_empty() => message,
        hint => format!("{unknown}{hint}"),
    }
}

/// Reads a scalar with its `FromStr`, inside the visitor so that an error keeps the scalar's line.
pub fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(deserializer: D) -> Result<T, D::Error> {
    struct Visitor<T>(PhantomData<T>);

    impl<T: FromStr<Err: Display>> de::Visitor<'_> for Visitor<T> {
        type Value = T;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a single value")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Visitor(PhantomData))
}

/// For `#[serde(deserialize_with)]`: a list, one string where a list is usual, or nothing.
pub fn one_or_many<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct Visitor<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Visitor<T> {
        type Value = Vec<T>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a string or a list")
        }

        fn visit_unit<E: de::Error>(self) -> Result<Vec<T>, E> {
            Ok(Vec::new())
        }

        fn visit_str<E: de::Error>(self, one: &str) -> Result<Vec<T>, E> {
            T::deserialize(one.into_deserializer()).map(|item| vec![item])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, many: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(many))
        }
    }

    deserializer.deserialize_any(Visitor(PhantomData))
}

/// A string as YAML, in quotes unless every parser would read it back bare.
pub fn scalar(text: &str) -> String {
    let is_bare = text.starts_with(char::is_alphabetic)
        && text.ends_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || " _-./:#".contains(c))
        && !text.contains(": ")
        && !text.contains(" #")
        && !["true", "false", "null", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    if is_bare { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        #[serde(deserialize_with = "one_or_many")]
        paths: Vec<String>,
    }

    #[test]
    fn a_misspelt_key_is_named_with_its_line_and_a_suggestion() {
        let error = parse::<Sample>("a.yaml", "# note\npahts: x\n").unwrap_err();
        assert_eq!(error.to_string(), "a.yaml:2:1: unknown key `pahts`; did you mean `paths`?");
    }

    #[test]
    fn a_character_that_yaml_refuses_is_named() {
        let message = |body| parse::<Sample>("a", body).unwrap_err().to_string();
        assert_eq!(message("paths:\n\t- x"), "a:2:1: YAML is indented with spaces, and this is a tab");
        assert!(
            ["paths: *.js", "paths: \"\\.js\"", "paths: a: b"]
                .map(message)
                .iter()
                .all(|it| it.ends_with("single quotes"))
        );
        assert_eq!(message("paths: @scope"), "a:1:8: a value that begins with @ must be in quotes");
    }

    #[test]
    fn one_string_stands_for_a_list() {
        assert_eq!(parse::<Sample>("a", "paths: x").unwrap().paths, ["x"]);
        assert_eq!(parse::<Sample>("a", "paths: [x, y]").unwrap().paths, ["x", "y"]);
    }
}
