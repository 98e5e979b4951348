//! skillweave's own cards: `*.card.md`.

use std::collections::BTreeMap;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::{Map, Value as Json, json};
use sha2::{Digest, Sha256};

use super::sections::{Sections, locate, tidy};
use super::{Format, IGNORED_KEY, INVALID};
use crate::cards::card::{Card, CardKind, Check, Review};
use crate::cards::scope::Scope;
use crate::model::finding::Finding;
use crate::model::settings::cards::{Sensitivity, any_case};
use crate::model::yaml::{self, one_or_many};
use crate::text::Text;
use crate::text::glob::{Anchor, Glob, Globs, split_list};
use crate::text::spelling::nearest;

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

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "`forbid`, `keep` or `require_change`, with a value")]
struct CheckKeys {
    /// A regular expression that no added line may match.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    forbid: Option<Expression>,
    /// Text that the change must not take out of the scope.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    keep: Option<Filled>,
    /// Globs, of which one must match a changed file whenever the scope changes.
    #[serde(default, deserialize_with = "some_globs", skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "as_written")]
    #[schemars(with = "Option<Vec<String>>")]
    require_change: Option<Globs>,
}

impl FrontMatter {
    /// The front matter and the body.
    pub fn of(text: &Text) -> Result<(Self, String), Box<Finding>> {
        let fault = |span, message: &str| Box::new(text.finding(&INVALID, span, message));
        let Some(sections) = Sections::at(&text.body, 0) else {
            return Err(fault(0..0, "this card does not start with front matter, between two lines of ---"));
        };
        // The opening `---` is valid YAML, and keeps the parser's lines those of the file.
        let front = yaml::parse(&text.name, &text.body[..sections.front.end]).map_err(|cause| {
            let line = text.line_span(cause.line);
            let skipped = text.body[line.clone()].chars().take(cause.column - 1).map(char::len_utf8).sum::<usize>();
            fault(line.start + skipped..line.end, &cause.message)
        })?;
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
        let hash = Sha256::digest(reviewed.to_string());
        hash.iter().fold("sha256:".to_owned(), |hex, byte| hex + &format!("{byte:02x}"))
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
            let known = ["reviewed_by", "reviewed_at", "commit", "digest", "source"];
            (!known.contains(&key.as_str())).then(|| Some((key, nearest(key, ["reviewed_by", "digest"])?)))?
        });
        let remark = |(key, meant): (&String, &str)| {
            let message = format!("the key `{key}` has no effect; did you mean `{meant}`?");
            text.finding(&IGNORED_KEY, locate(&text.body, key, ""), message).with_suggestion(Some(meant.to_owned()))
        };
        in_scope.chain(in_provenance).map(remark).collect()
    }
}

/// The digest that a review of this card would record.
pub fn digest_of(text: &Text) -> Result<String, Box<Finding>> {
    FrontMatter::of(text).map(|(front, body)| front.digest(&body))
}

pub fn read(text: &Text) -> Result<Card, Box<Finding>> {
    let (front, body) = FrontMatter::of(text)?;
    let (review, remarks) = (front.review(&body), front.slips(text));
    let source = front.provenance.as_ref().and_then(|keys| keys.get("source")?.as_str()).map(str::to_owned);
    let keys = front.scope.unwrap_or_default();
    let checks = front.checks.into_iter().flat_map(|keys| {
        let forbid = keys.forbid.map(|Expression(expression)| Check::Forbid(expression));
        [forbid, keys.keep.map(|Filled(kept)| Check::Keep(kept)), keys.require_change.map(Check::RequireChange)]
    });
    Ok(Card {
        id: front.id.0.split_whitespace().collect::<Vec<_>>().join(" "),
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
        checks: checks.flatten().collect(),
        body,
        source,
        remarks,
        ..Card::default()
    })
}

pub(super) fn lower_case(lists: &[String]) -> Vec<String> {
    lists.iter().flat_map(|list| split_list(list)).map(str::to_lowercase).collect()
}

/// Text that is not blank.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct Filled(String);

impl FromStr for Filled {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().is_empty() { Err("the value is empty") } else { Ok(Self(text.to_owned())) }
    }
}

/// A regular expression.
#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
struct Expression(String);

impl FromStr for Expression {
    type Err = String;

    /// Compiling is slow, so that waits until a change is in the card's scope.
    fn from_str(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the expression is empty".to_owned());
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

/// One item of a list of globs, which may itself list several.
struct GlobItem(Globs);

impl<'de> Deserialize<'de> for GlobItem {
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
fn given<'de, D: Deserializer<'de>, T: FromStr<Err: std::fmt::Display>>(value: D) -> Result<Option<T>, D::Error> {
    yaml::parsed(value).map(Some)
}

pub(super) fn some_globs<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Globs>, D::Error> {
    let items: Vec<GlobItem> = one_or_many(deserializer)?;
    let globs: Vec<Glob> = items.into_iter().flat_map(|GlobItem(globs)| globs.0).collect();
    if globs.is_empty() {
        return Err(de::Error::custom("a list of globs is empty; one that starts with ! needs quotes"));
    }
    Ok(Some(Globs(globs)))
}

fn as_written<S: serde::Serializer>(globs: &Option<Globs>, serializer: S) -> Result<S::Ok, S::Error> {
    globs.as_ref().map(Globs::written).serialize(serializer)
}
