//! A card, whichever format it was read from.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check::{Check, Test, Watch};
use super::formats::{Format, Place};
use super::scope::Scope;
use crate::model::finding::Finding;
use crate::model::settings::cards::{CardSettings, Sensitivity};
use crate::text::glob::{Glob, Globs};
use crate::text::{path, quoted};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Card {
    pub id: String,
    /// The file that holds the text, once links are followed.
    pub path: String,
    pub format: Format,
    pub kind: CardKind,
    pub sensitivity: Sensitivity,
    /// In lower case.
    pub tags: Vec<String>,
    /// Whether it is selected whenever it is in scope, whatever the query.
    pub always: bool,
    /// Whether a model's finding against its prose is an error.
    pub binding: bool,
    pub scope: Scope,
    pub review: Review,
    /// Who reviewed it and when, as one text that another review changes.
    pub stamp: String,
    pub checks: Vec<Check>,
    /// What another tool's rule says of when to use it. A query is matched against it too.
    pub description: String,
    /// With `\n` for line endings.
    pub body: String,
    /// Its `provenance.source`.
    pub source: Option<String>,
    /// When it lapses by itself, in seconds since 1970.
    pub expires: Option<i64>,
    /// The coding agents that read this file without our help.
    pub loaded_by: Vec<Agent>,
    /// What is amiss with its keys, though not enough to refuse it. Only a lint reads these, and they are not cached.
    #[serde(skip)]
    pub remarks: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum CardKind {
    /// A rule to follow
    Policy,
    /// Something to know
    #[default]
    DocSnippet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Review {
    /// Another tool's rule file.
    #[default]
    NotNeeded,
    /// It names a reviewer and matches its digest.
    Sealed,
    /// It names a reviewer and has no digest, so an edit goes unnoticed.
    Unsealed,
    Missing,
    /// It was edited after its review, or has expired.
    Lapsed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
    Gemini,
}

impl Card {
    /// Whether it may be selected and enforced.
    pub fn is_in_force(&self) -> bool {
        !matches!(self.review, Review::Missing | Review::Lapsed)
    }

    pub fn is_native(&self) -> bool {
        self.format == Format::Card
    }

    /// False for a rule or a skill that is published here, where no agent looks: it speaks of other repositories.
    pub(super) fn is_installed(&self) -> bool {
        match self.format {
            Format::Card => true,
            Format::AgentSkill => self.id.split('/').any(|folder| folder.starts_with('.')),
            _ => Place::of(&self.id).is_some(),
        }
    }

    pub fn is_confidential(&self, settings: &CardSettings) -> bool {
        self.sensitivity >= settings.sensitivity_floor
    }

    /// Whether it may be shown, but is too long to be shown whole.
    pub fn is_abridged(&self, settings: &CardSettings) -> bool {
        !self.is_confidential(settings) && tokens(self.body.len()) > settings.firewall_tokens
    }

    /// The globs of all its `require_change` checks.
    pub(super) fn required(&self) -> impl Iterator<Item = &Glob> {
        let lists = self.checks.iter().filter_map(|check| match &check.test {
            Test::RequireChange { paths, .. } => Some(paths),
            _ => None,
        });
        lists.flat_map(Globs::plain)
    }

    pub(super) fn watches(&self) -> impl Iterator<Item = (&Check, &Watch)> {
        self.checks
            .iter()
            .filter_map(|check| if let Test::Watch(watch) = &check.test { Some((check, watch)) } else { None })
    }

    /// The files that its source may name: from the root, or from the card's own folder.
    pub(super) fn source_paths(&self) -> impl Iterator<Item = String> {
        let written = self.source.iter().filter_map(|source| source.split('#').next());
        written.flat_map(|written| ["", path::parent(&self.path)].map(|folder| path::join(folder, written))).flatten()
    }

    /// The files and folders outside which a change cannot bear on it.
    pub(super) fn reach(&self) -> Vec<String> {
        let in_scope = self.scope.folders().filter(|_| !self.scope.on_request);
        let named = self.required().map(Glob::folder).chain(self.watches().map(|(_, watch)| watch.path.as_str()));
        in_scope.chain(named).map(str::to_owned).chain(self.source_paths()).collect()
    }

    pub(super) fn how_to_review(&self) -> String {
        format!(
            "once you have read it, run: skillweave cards review {}",
            shlex::try_quote(&self.id).unwrap_or_default()
        )
    }

    /// Marks a finding as this card's, and strips what it quotes if the card is confidential.
    pub(super) fn own(&self, finding: Finding, settings: &CardSettings) -> Finding {
        let finding = Finding { card: Some(self.id.clone()), ..finding };
        if self.is_confidential(settings) { unquoted(finding) } else { finding }
    }
}

/// Keeps the place and the message, so a message about a card may quote nothing but its finding's own text.
pub(super) fn unquoted(finding: Finding) -> Finding {
    let message = finding.message.replace(&quoted(&finding.text), "`…`");
    Finding { message, text: String::new(), suggestion: None, note: None, excerpt: None, fixable: false, ..finding }
}

/// An estimate that holds across models: four bytes of UTF-8 a token.
pub fn tokens(bytes: usize) -> usize {
    bytes.div_ceil(4)
}
