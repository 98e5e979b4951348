//! The entries under a card's `checks`.
//!
//! They are part of the card's digest as they are serialised here, so a key that is not given must leave no trace.

use std::str::FromStr;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value as Json;

use super::values::{Expression, Filled, Item, as_written, given, some_globs};
use crate::cards::check::{Ban, Check, Pattern, Test, Watch};
use crate::languages::structure::{CodeRule, Part};
use crate::model::finding::Severity;
use crate::model::settings::Level;
use crate::model::settings::cards::{AnyCase, any_case};
use crate::model::yaml::one_or_many;
use crate::text::glob::{Anchor, Glob, Globs};
use crate::text::path;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a check such as `forbid`, `forbid_code` or `watch`, with a value")]
pub struct CheckKeys {
    /// A regular expression, of which the change may add no match. It sees one line at a time.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    forbid: Option<Expression>,
    /// An ast-grep pattern, rule object or whole rule, of which the change may add no match.
    #[serde(default, deserialize_with = "some_code", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Json>")]
    forbid_code: Option<Code>,
    /// Globs of the files that the change may not add.
    #[serde(default, deserialize_with = "some_globs", skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "as_written")]
    #[schemars(with = "Option<Vec<String>>")]
    forbid_path: Option<Globs>,
    /// Text that the change must not take out of the scope.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    keep: Option<Filled>,
    /// Globs, of which one must match a changed file whenever the scope changes.
    #[serde(default, deserialize_with = "some_globs", skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "as_written")]
    #[schemars(with = "Option<Vec<String>>")]
    require_change: Option<Globs>,
    /// `PATH#NAME` or `PATH`: when that declaration or file changes, the card must be reviewed again.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    watch: Option<Watched>,
    /// For `require_change`: a regular expression that a changed line must match.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    when: Option<Expression>,
    /// For `forbid` and `forbid_code`: where a match does not count.
    #[serde(default, deserialize_with = "parts", skip_serializing_if = "Vec::is_empty")]
    skip: Vec<Part>,
    /// For `forbid` and `forbid_code`: code that `cards lint` runs the check on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    examples: Option<Examples>,
    /// The level of its findings.
    #[serde(default, deserialize_with = "some_level", skip_serializing_if = "Option::is_none")]
    severity: Option<Level>,
    /// What its findings say.
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    message: Option<Filled>,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "`bad` and `good`")]
struct Examples {
    /// Each must fail the check.
    #[serde(deserialize_with = "one_or_many")]
    bad: Vec<String>,
    /// Each must pass it.
    #[serde(deserialize_with = "one_or_many")]
    good: Vec<String>,
}

/// The value of `forbid_code`, with what a whole rule says beside its matcher.
struct Code {
    written: Json,
    rule: CodeRule,
    files: Option<Globs>,
}

impl Serialize for Code {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.written.serialize(serializer)
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct Watched(String);

/// The first key that says how to check where its entry has no check to take it, how often it came before, and the
/// fault.
pub fn misplaced_key(entries: &[CheckKeys]) -> Option<(&'static str, usize, String)> {
    let mut seen = FxHashMap::default();
    for keys in entries {
        let forbids = keys.forbid.is_some() || keys.forbid_code.is_some();
        let others =
            [keys.forbid_path.is_some(), keys.keep.is_some(), keys.require_change.is_some(), keys.watch.is_some()];
        let (checks, text) = (forbids || others.contains(&true), "`forbid` or `forbid_code`");
        let options = [
            ("when", keys.when.is_some(), keys.require_change.is_some(), "`require_change`"),
            ("skip", !keys.skip.is_empty(), forbids, text),
            ("examples", keys.examples.is_some(), forbids, text),
            ("severity", keys.severity.is_some(), checks, "a check"),
            ("message", keys.message.is_some(), checks, "a check"),
        ];
        for (key, _, is_taken, taker) in options.into_iter().filter(|&(_, is_given, ..)| is_given) {
            let before = seen.entry(key).or_insert(0);
            if !is_taken {
                return Some((key, *before, format!("`{key}` goes with {taker}, in the same item of the list")));
            }
            *before += 1;
        }
    }
    None
}

/// `watched` is what the review recorded: a fingerprint for each `watch`, in order.
pub fn read(entries: Vec<CheckKeys>, watched: &str) -> Vec<Check> {
    let (mut checks, mut seen, mut fingerprints) = (Vec::new(), FxHashMap::default(), watched.split_whitespace());
    for keys in entries {
        let Examples { bad, good } = keys.examples.unwrap_or_default();
        let ban =
            |pattern| Test::Forbid(Ban { pattern, skip: keys.skip.clone(), bad: bad.clone(), good: good.clone() });
        let plain = |test| (test, None, None);
        let when = keys.when.map(|Expression(when)| when);
        let tests = [
            keys.forbid.map(|Expression(expression)| plain(ban(Pattern::Text(expression)))),
            keys.forbid_code.map(|code| (ban(Pattern::Code(code.rule)), level_of(&code.written), code.files)),
            keys.forbid_path.map(|paths| plain(Test::ForbidPath(paths))),
            keys.keep.map(|Filled(kept)| plain(Test::Keep(kept))),
            keys.require_change.map(|paths| plain(Test::RequireChange { paths, when })),
            keys.watch.and_then(|Watched(written)| watch(&written)).map(|watch| plain(Test::Watch(watch))),
        ];
        for (test, own_level, files) in tests.into_iter().flatten() {
            let level = keys.severity.or(own_level);
            let severity = level.map(|level| if level == Level::Error { Severity::Error } else { Severity::Warning });
            let message = keys.message.as_ref().map(|Filled(message)| message.clone());
            let mut check = Check { test, severity, message, files, nth: 0 };
            let before = seen.entry(check.key()).or_insert(0);
            check.nth = std::mem::replace(before, *before + 1);
            match &mut check.test {
                _ if level == Some(Level::Off) => continue,
                Test::Watch(watch) => watch.reviewed = fingerprints.next().map(str::to_owned),
                _ => {}
            }
            checks.push(check);
        }
    }
    checks
}

/// ast-grep has two more levels below a warning.
fn level_of(rule: &Json) -> Option<Level> {
    Some(rule["severity"].as_str()?.parse().map_or(Level::Warning, |AnyCase(level)| level))
}

fn watch(written: &str) -> Option<Watch> {
    let (path, name) = match path::file_name(written).split_once('#') {
        // Ruby writes a method as `Type#name`.
        Some((_, name)) => {
            (&written[..written.len() - name.len() - 1], Some(name.trim().trim_end_matches("()").replace('#', ".")))
        }
        None => (written, None),
    };
    let path = path::join("", path.trim()).filter(|path| !path.is_empty() && name.as_deref() != Some(""))?;
    Some(Watch { written: written.to_owned(), path, name, reviewed: None })
}

impl FromStr for Watched {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        watch(written).map(|_| Self(written.to_owned())).ok_or("it takes PATH or PATH#NAME, from the repository's root")
    }
}

fn some_code<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Code>, D::Error> {
    let written = Json::deserialize(deserializer)?;
    let fault = |cause| de::Error::custom(format!("in forbid_code, {cause}"));
    let rule = CodeRule::new(&written).map_err(fault)?;
    let listed = |key: &str, sign: &'static str| {
        let globs = written[key].as_array().into_iter().flatten();
        let globs = globs.filter_map(|glob| glob.as_str().or(glob["glob"].as_str()));
        // ast-grep's `*` crosses folders.
        globs.map(move |glob| Glob::new(&format!("{sign}{glob}"), Anchor { folder: "", floats: true }))
    };
    let files: Vec<_> = listed("files", "").chain(listed("ignores", "!")).collect::<Result<_, _>>().map_err(fault)?;
    Ok(Some(Code { files: (!files.is_empty()).then_some(Globs(files)), rule, written }))
}

fn some_level<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Level>, D::Error> {
    any_case(deserializer).map(Some)
}

/// A list, or one string with commas.
fn parts<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Part>, D::Error> {
    struct Listed(Vec<Part>);

    impl FromStr for Listed {
        type Err = de::value::Error;

        fn from_str(list: &str) -> Result<Self, Self::Err> {
            list.split(',').map(|part| part.parse().map(|AnyCase(part)| part)).collect::<Result<_, _>>().map(Self)
        }
    }

    Ok(one_or_many(deserializer)?.into_iter().flat_map(|Item(Listed(parts))| parts).collect())
}
