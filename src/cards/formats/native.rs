//! skillweave's own cards: `*.card.md`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};
use sha2::{Digest, Sha256};

use super::checks::{self, CheckKeys};
use super::sections::{Sections, locate, locate_nth, tidy};
use super::values::{Filled, as_written, lower_case, some_globs};
use super::{Format, IGNORED_KEY, INVALID};
use crate::cards::card::{Card, CardKind, Review};
use crate::cards::scope::Scope;
use crate::model::finding::Finding;
use crate::model::settings::cards::{Sensitivity, any_case};
use crate::model::yaml::{self, one_or_many};
use crate::text::glob::Globs;
use crate::text::spelling::nearest;
use crate::text::{Text, hex, one_line};

/// The front matter of a skillweave card.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "keys such as `id`")]
pub struct FrontMatter {
    /// Unique in the repository, such as `skill:money-is-cents`.
    id: Filled,
    /// The phases `route` and `call` take policies only.
    #[serde(default, deserialize_with = "any_case")]
    kind: CardKind,
    /// From `confidential` up, the card's text is never shown. Its checks still run.
    #[serde(default, deserialize_with = "any_case")]
    sensitivity: Sensitivity,
    /// Matched against a query's tags.
    #[serde(default, deserialize_with = "one_or_many")]
    tags: Vec<String>,
    /// Whether its tokens are reserved first, whenever it is in scope.
    #[serde(default)]
    always: bool,
    /// Whether a model's finding against its prose is an error, not a warning.
    #[serde(default)]
    binding: bool,
    /// Where it applies. Other keys are allowed, and not enforced.
    pub scope: Option<ScopeKeys>,
    /// Free-form. `reviewed_by` puts the card in force, and `source` names where it came from.
    pub provenance: Option<Map<String, Json>>,
    /// Run on the changed files in scope.
    #[serde(default, deserialize_with = "one_or_many")]
    checks: Vec<CheckKeys>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(expecting = "keys such as `paths`")]
pub struct ScopeKeys {
    /// Globs from the root, in which `*` stops at `/`. One that starts with `!` excludes.
    #[serde(default, deserialize_with = "some_globs", skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "as_written")]
    #[schemars(with = "Option<Vec<String>>")]
    paths: Option<Globs>,
    /// A file or folder, matched as a path suffix.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    module: Vec<Filled>,
    /// Filters only when the caller names a task.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    task: Vec<String>,
    /// Filters only when the caller names a phase.
    #[serde(default, deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    phase: Vec<String>,
    #[serde(flatten)]
    other: BTreeMap<String, Json>,
}

impl FrontMatter {
    /// The front matter and the body.
    pub fn of(text: &Text) -> Result<(Self, String), Box<Finding>> {
        let fault = |span, message: &str| Box::new(text.finding(&INVALID, span, message));
        let Some(sections) = Sections::at(&text.body, 0) else {
            return Err(fault(0..0, "this card does not start with front matter, between two lines of ---"));
        };
        // The opening `---` is valid YAML, and keeps the parser's lines those of the file.
        let front: Self = yaml::parse(&text.name, &text.body[..sections.front.end]).map_err(|cause| {
            let line = text.line_span(cause.line);
            let skipped = text.body[line.clone()].chars().take(cause.column - 1).map(char::len_utf8).sum::<usize>();
            fault(line.start + skipped..line.end, &cause.message)
        })?;
        if let Some((key, nth, message)) = checks::misplaced_key(&front.checks) {
            return Err(fault(locate_nth(&text.body, key, nth, ""), &message));
        }
        match tidy(&text.body[sections.body..]) {
            body if body.is_empty() => {
                Err(fault(sections.front.end..sections.front.end, "this card has no text after its front matter"))
            }
            body => Ok((front, body)),
        }
    }

    /// Covers what a reviewer vouches for, as it is meant rather than as it is laid out.
    fn digest(&self, body: &str) -> String {
        let scope = self.scope.as_ref().map_or_else(|| json!({}), |scope| json!(scope));
        let mut reviewed = json!({"binding": self.binding, "body": body, "checks": self.checks, "scope": scope});
        reviewed.sort_all_objects();
        format!("sha256:{}", hex(&Sha256::digest(reviewed.to_string())))
    }

    fn review(&self, body: &str) -> Review {
        let stated = |key| self.provenance.as_ref().and_then(|keys| keys.get(key));
        let is_reviewer = |reviewer: &Json| match reviewer {
            Json::Null | Json::Bool(_) => false,
            Json::String(name) => !name.trim().is_empty(),
            Json::Array(names) => !names.is_empty(),
            Json::Number(_) | Json::Object(_) => true,
        };
        match (stated("reviewed_by").is_some_and(is_reviewer), stated("digest")) {
            (false, _) => Review::Missing,
            (true, None) => Review::Unsealed,
            (true, Some(digest)) if *digest == self.digest(body) => Review::Sealed,
            (true, Some(_)) => Review::Lapsed,
        }
    }

    /// `scope` and `provenance` take any key, so a slip there would otherwise pass in silence.
    fn slips(&self, text: &Text) -> Vec<Finding> {
        let in_scope = self.scope.iter().flat_map(|scope| scope.other.keys()).filter_map(|key| {
            let means_paths = ["globs", "glob", "files", "applyTo", "include"].contains(&key.as_str());
            Some((key, nearest(key, ["paths", "module", "task", "phase"]).or(means_paths.then_some("paths"))?))
        });
        let in_provenance = self.provenance.iter().flat_map(Map::keys).filter_map(|key| {
            let known = ["reviewed_by", "reviewed_at", "commit", "digest", "source", "watched"];
            (!known.contains(&key.as_str())).then(|| Some((key, nearest(key, ["reviewed_by", "digest"])?)))?
        });
        let remark = |(key, meant): (&String, &str)| {
            let message = format!("the key `{key}` has no effect; did you mean `{meant}`?");
            text.finding(&IGNORED_KEY, locate(&text.body, key, ""), message).with_suggestion(Some(meant.to_owned()))
        };
        let excluding = self.scope.iter().flat_map(|scope| scope.other.keys());
        let excluding = excluding.filter(|key| nearest(key, ["exclude", "ignores"]).is_some()).map(|key| {
            let message = format!("the key `{key}` has no effect; to leave files out, start a glob in `paths` with !");
            text.finding(&IGNORED_KEY, locate(&text.body, key, ""), message)
        });
        in_scope.chain(in_provenance).map(remark).chain(excluding).collect()
    }
}

/// The digest that a review of this card would record.
pub fn digest_of(text: &Text) -> Result<String, Box<Finding>> {
    FrontMatter::of(text).map(|(front, body)| front.digest(&body))
}

pub fn read(text: &Text) -> Result<Card, Box<Finding>> {
    let (front, body) = FrontMatter::of(text)?;
    let (review, remarks) = (front.review(&body), front.slips(text));
    let stated = |key| front.provenance.as_ref().and_then(|keys| keys.get(key));
    let source = stated("source").and_then(Json::as_str).map(str::to_owned);
    let stamp = json!(["reviewed_by", "reviewed_at", "commit"].map(stated)).to_string();
    let checks = checks::read(front.checks, stated("watched").and_then(Json::as_str).unwrap_or_default());
    let keys = front.scope.unwrap_or_default();
    Ok(Card {
        id: one_line(&front.id.0),
        path: text.name.clone(),
        format: Format::Card,
        kind: front.kind,
        sensitivity: front.sensitivity,
        tags: lower_case(&front.tags),
        always: front.always,
        binding: front.binding,
        scope: Scope {
            paths: keys.paths,
            modules: keys.module.into_iter().map(|Filled(module)| module).collect(),
            tasks: lower_case(&keys.task),
            phases: lower_case(&keys.phase),
            ..Scope::default()
        },
        review,
        stamp,
        checks,
        body,
        source,
        remarks,
        ..Card::default()
    })
}
