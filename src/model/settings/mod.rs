//! `.skillweave/config.yaml`.

pub mod cards;
pub mod models;
pub mod runtime;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};

use super::finding::{Finding, Severity};
use super::yaml::{self, YamlError, one_or_many};
use crate::text::glob::Glob;

pub const CONFIG_PATH: &str = ".skillweave/config.yaml";
const CONFIG_VERSION: u32 = 1;

/// A repository's settings for skillweave. Every key is optional.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The version of this format.
    #[serde(rename = "version", deserialize_with = "known_version")]
    _version: Option<u32>,
    /// The scores that a run must reach.
    pub threshold: Thresholds,
    /// Which files are docs.
    pub docs: DocSettings,
    /// References that are never checked, as globs over their text.
    #[serde(deserialize_with = "one_or_many")]
    pub ignore: Vec<Pattern>,
    /// The severity of a rule's findings, by rule id.
    pub rules: BTreeMap<String, Level>,
    /// Whether a change may exempt or waive its own findings.
    pub exemptions: Exemptions,
    /// How cards are selected.
    pub cards: cards::CardSettings,
    /// The models that a provider uses, once the user has turned it on.
    pub models: models::ModelSettings,
    /// Capabilities to take away from the default policy.
    pub policy: runtime::PolicySettings,
    /// What is kept of past runs, and alerts over them.
    pub runs: runtime::RunSettings,
}

impl Settings {
    pub fn parse(body: &str) -> Result<Self, YamlError> {
        yaml::parse::<Option<Self>>(CONFIG_PATH, body).map(Option::unwrap_or_default)
    }

    /// The finding with the severity that `rules` gives it, or nothing where its rule is off.
    pub fn levelled(&self, finding: Finding) -> Option<Finding> {
        Some(Finding { severity: self.level(&finding.rule, Some(finding.severity))?, ..finding })
    }

    /// The level that `rules` gives to a finding that would have this one.
    pub fn level(&self, rule: &str, level: Option<Severity>) -> Option<Severity> {
        match self.rules.get(rule) {
            None => level,
            Some(Level::Off) => None,
            Some(Level::Warning) => level.and(Some(Severity::Warning)),
            Some(Level::Error) => level.and(Some(Severity::Error)),
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Thresholds {
    /// The share of decided references that must hold.
    pub references: Share,
    /// The score that prose must reach against its sources.
    pub prose: Share,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { references: Share(1.0), prose: Share(0.8) }
    }
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DocSettings {
    /// When given, only these paths are docs, whatever their names. Cards are always read.
    #[serde(deserialize_with = "one_or_many")]
    pub include: Vec<Pattern>,
    /// Paths that are not docs.
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<Pattern>,
    /// Docs that describe the present, although they look like a changelog or a plan.
    #[serde(deserialize_with = "one_or_many")]
    pub current: Vec<Pattern>,
    /// Docs that are a record of another time, and so are never stale.
    #[serde(deserialize_with = "one_or_many")]
    pub records: Vec<Pattern>,
    /// Docs that describe the latest tag, and are held against it.
    #[serde(deserialize_with = "one_or_many")]
    pub released: Vec<Pattern>,
    /// Whether the comments of source files are read.
    pub comments: bool,
}

impl Default for DocSettings {
    fn default() -> Self {
        let (include, exclude, current, records, released) = Default::default();
        Self { include, exclude, current, records, released, comments: true }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Exemptions {
    /// The finding is shown as a warning.
    #[default]
    Allow,
    /// The finding stays an error.
    Refuse,
}

/// A number from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, JsonSchema)]
pub struct Share(#[schemars(range(min = 0, max = 1))] pub f64);

impl std::str::FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let share = text.trim().parse().ok().filter(|number| (0.0..=1.0).contains(number));
        share.map(Self).ok_or_else(|| format!("`{text}` is not a number from 0 to 1, such as 0.8"))
    }
}

/// As text, which is what it is read from.
impl serde::Serialize for Share {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Share {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}

/// A glob in which `*` stops at `/`. One that names a folder covers what is in it.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(with = "String")]
pub struct Pattern(Glob);

impl Pattern {
    pub fn matches(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        folders.chain([path]).any(|part| self.0.matches(part))
    }
}

impl std::str::FromStr for Pattern {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let is_modest = text.chars().count() <= 1000 && text.matches('{').count() <= 16;
        anyhow::ensure!(is_modest, "a glob may have at most 1000 characters and 16 `{{`");
        let glob = text.trim_start_matches("./").trim_end_matches('/');
        Glob::strict(glob).map(Self).map_err(anyhow::Error::msg)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        yaml::parsed(deserializer)
    }
}

pub(crate) fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    match u32::deserialize(deserializer)? {
        CONFIG_VERSION => Ok(Some(CONFIG_VERSION)),
        other => Err(de::Error::custom(format!(
            "version {other} is unknown to this skillweave, which reads version {CONFIG_VERSION}"
        ))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// How version 0.1.0 matched, which stored configs rely on.
    fn matches_as_released(glob: &str, path: &str) -> Option<bool> {
        let glob = glob.trim_start_matches("./").trim_end_matches('/');
        let matcher = globset::GlobBuilder::new(glob).literal_separator(true).build().ok()?.compile_matcher();
        Some(path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]).any(|part| matcher.is_match(part)))
    }

    const NAME: &str = r"(a|b|é|!|,|\.|\*|\?|\\\*|\\\{|\[ab\]|\[!a\]|\[\],\\\{\]|\[\[:alpha:\],\]|\{a,b\}|\{,a\}|\{\}|\{a,\{b,\*a\}\}|\{a/b,b\*\}){1,3}";

    fn globs() -> impl Strategy<Value = String> {
        let folders = r"\*\*|\*\*\*|\{a/\*\*,b\}a?|\{\*\*/a,b\}|\{\*\*,a\}|\[a|\{a";
        let components = proptest::collection::vec(prop_oneof![3 => NAME, 1 => folders], 1..4);
        (r"(\./|/)?", components, "/?").prop_map(|(start, components, end)| start + &components.join("/") + &end)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_pattern_matches_what_it_matched_when_released(
            glob in globs(),
            paths in proptest::collection::vec(r"/?((a|b|a|b|é|!|,|\.|\*|\\|\{|\]){1,2}/){0,3}[ab,]{0,2}", 40),
        ) {
            let pattern = glob.parse::<Pattern>().ok();
            for path in paths {
                let found = pattern.as_ref().map(|pattern| pattern.matches(&path));
                prop_assert_eq!(found, matches_as_released(&glob, &path), "{} on {}", glob, path);
            }
        }
    }

    #[test]
    fn sixteen_braces_are_expanded_in_full() {
        let pattern: Pattern = "{a,b}".repeat(16).parse().unwrap();
        assert!(pattern.matches(&"ab".repeat(8)) && !pattern.matches(&"ab".repeat(7)));
    }
}
