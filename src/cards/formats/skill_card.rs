//! weaver-spec's SkillCard, a JSON file.

use jiff::Timestamp;
use serde::Deserialize;

use super::sections::{locate, tidy};
use super::values::{lower_case, some_globs};
use super::{Format, INVALID};
use crate::cards::card::{Card, Review};
use crate::cards::scope::Scope;
use crate::model::finding::Finding;
use crate::model::settings::cards::{Sensitivity, any_case};
use crate::model::yaml::one_or_many;
use crate::text::Text;
use crate::text::glob::Globs;

/// Its `scope` is a level of reuse, such as `team`, and says nothing of paths.
#[derive(Deserialize)]
struct SkillCard {
    skill_id: String,
    name: String,
    description: String,
    #[serde(default, deserialize_with = "any_case")]
    lifecycle_state: Lifecycle,
    #[serde(default, deserialize_with = "any_case")]
    sensitivity: Sensitivity,
    #[serde(default, deserialize_with = "one_or_many")]
    preconditions: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    steps: Vec<String>,
    expires_at: Option<String>,
    metadata: Option<Metadata>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Lifecycle {
    Draft,
    InReview,
    #[default]
    Active,
    Deprecated,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    #[serde(alias = "globs", deserialize_with = "some_globs")]
    paths: Option<Globs>,
    #[serde(deserialize_with = "one_or_many")]
    tags: Vec<String>,
    body: String,
}

/// Other JSON may share the folder, and is no card.
pub fn read(text: &Text) -> Result<Option<Card>, Box<Finding>> {
    if !text.body.contains("\"skill_id\"") {
        return Ok(None);
    }
    let card: SkillCard = serde_json::from_str(&text.body).map_err(|cause| {
        let message = cause.to_string();
        let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
        let line = text.line_span(cause.line());
        text.finding(&INVALID, line.start..line.start, message)
    })?;
    let expiry = card.expires_at.as_deref().map(|date| {
        let fault = |_| {
            Box::new(text.finding(
                &INVALID,
                locate(&text.body, "expires_at", date),
                "the value of expires_at is not a date, such as 2027-01-31",
            ))
        };
        date.parse().or_else(|_| format!("{date}T00:00Z").parse::<Timestamp>()).map_err(fault)
    });
    let expires = expiry.transpose()?.map(|expiry| expiry.as_second());
    let review = if card.lifecycle_state == Lifecycle::Active { Review::NotNeeded } else { Review::Missing };
    let metadata = card.metadata.unwrap_or_default();
    let preconditions: String =
        card.preconditions.iter().map(|condition| format!("- Requires: {condition}\n")).collect();
    let steps: String = card.steps.iter().zip(1..).map(|(step, number)| format!("{number}. {step}\n")).collect();
    let parts = [format!("{}: {}", card.name, card.description), preconditions, steps, metadata.body];
    let parts: Vec<String> = parts.iter().map(|part| tidy(part)).filter(|part| !part.is_empty()).collect();
    Ok(Some(Card {
        id: text.name.clone(),
        path: text.name.clone(),
        format: Format::SkillCard,
        sensitivity: card.sensitivity,
        tags: lower_case(&metadata.tags),
        scope: Scope { paths: metadata.paths, ..Scope::default() },
        review,
        expires,
        description: card.skill_id,
        body: parts.join("\n\n"),
        ..Card::default()
    }))
}
