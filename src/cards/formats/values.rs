//! The kinds of value in a card's front matter.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::model::yaml::{self, one_or_many};
use crate::text::glob::{Anchor, Glob, Globs, split_list};

pub fn lower_case(lists: &[String]) -> Vec<String> {
    lists.iter().flat_map(|list| split_list(list)).map(str::to_lowercase).collect()
}

/// Text that is not blank.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Filled(pub String);

impl FromStr for Filled {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().is_empty() { Err("the value is empty") } else { Ok(Self(text.to_owned())) }
    }
}

/// A regular expression.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Expression(pub String);

impl FromStr for Expression {
    type Err = String;

    /// Compiling is slow, so that waits until a change is in the card's scope.
    fn from_str(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the expression is empty; one that starts with # or ! needs single quotes".to_owned());
        }
        if text.contains('\u{8}') {
            return Err("between double quotes \\b is a backspace; use single quotes".to_owned());
        }
        // A block scalar ends in a line break, which no line holds.
        let text = text.trim_end_matches('\n');
        let cause = match regex_syntax::parse(text) {
            Ok(_) => return Ok(Self(text.to_owned())),
            Err(regex_syntax::Error::Parse(cause)) => cause.kind().to_string(),
            Err(regex_syntax::Error::Translate(cause)) => cause.kind().to_string(),
            Err(_) => "it cannot be parsed".to_owned(),
        };
        Err(format!("the regular expression is not valid: {cause}"))
    }
}

impl FromStr for Globs {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        split_list(list).map(|glob| Glob::new(glob, Anchor::default())).collect::<Result<_, _>>().map(Self)
    }
}

/// One item of a list, which may itself list several.
pub struct Item<T>(pub T);

impl<'de, T: FromStr<Err: std::fmt::Display>> Deserialize<'de> for Item<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer).map(Self)
    }
}

impl<'de> Deserialize<'de> for Filled {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}

/// Unlike `Option`'s own reading, this refuses a key that is left without a value.
pub fn given<'de, D: Deserializer<'de>, T: FromStr<Err: std::fmt::Display>>(value: D) -> Result<Option<T>, D::Error> {
    yaml::parsed(value).map(Some)
}

pub fn some_globs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Globs>, D::Error> {
    let items: Vec<Item<Globs>> = one_or_many(deserializer)?;
    let globs: Vec<Glob> = items.into_iter().flat_map(|Item(globs)| globs.0).collect();
    if globs.is_empty() {
        return Err(de::Error::custom("a list of globs is empty; one that starts with ! needs quotes"));
    }
    Ok(Some(Globs(globs)))
}

pub fn as_written<S: serde::Serializer>(globs: &Option<Globs>, serializer: S) -> Result<S::Ok, S::Error> {
    globs.as_ref().map(Globs::written).serialize(serializer)
}
