//! The judges that read prose: offline, a local model, and four providers.

mod cache;
mod caller;
mod choice;
mod local;
mod offline;
mod options;
mod patch;
mod providers;
mod reading;
mod ruling;
mod tasks;
mod turns;

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use serde_json::Value as Json;

use self::cache::Cache;
use self::caller::Purse;
use self::choice::Choice;
pub use self::choice::Choices;
pub use self::options::{Amount, Options};
pub use self::patch::Patch;
pub use self::reading::statements::statements;
pub use self::ruling::{Ruling, UNSUPPORTED_SENTENCE};
pub use self::tasks::claims::Picks;
pub use self::tasks::description::{Review, UNSUPPORTED_DESCRIPTION};
pub use self::tasks::guidance::Guidance;
use self::turns::Backend;
use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::model::settings::models::ModelSettings;
use crate::runtime::{self, Judgement, Prompt, Step};
use crate::text::{Span, Text};

pub const RULES: &[&Rule] = &[&UNSUPPORTED_SENTENCE, &UNSUPPORTED_DESCRIPTION, &tasks::guidance::AGAINST_CARD];

/// The judges of one run. They cost nothing until they are asked, and an error from them is never a pass.
pub struct Judge {
    options: Options,
    models: ModelSettings,
    cache: Cache,
    purse: Purse,
    /// Not asked again in this run, so that one that is down costs one time-out.
    failed: Mutex<Vec<Choice>>,
}

impl Judge {
    pub fn new(options: Options, models: &ModelSettings, caches: Option<PathBuf>) -> Self {
        let purse = Purse::new(options.cost_limit);
        Self { options, models: models.clone(), cache: Cache::new(caches), purse, failed: Mutex::default() }
    }

    /// Whether the user turned on a provider. Only a provider picks claims and reads diffs.
    pub fn has_provider(&self) -> bool {
        self.options.judge.all().iter().any(|choice| matches!(choice, Choice::Provider(..)))
    }

    /// One ruling for each of `sentences`, which are spans of `text`.
    pub fn support(&self, step: &Step, text: &Text, sentences: &[Span], sources: &[Text]) -> Result<Vec<Ruling>> {
        if sentences.is_empty() {
            return Ok(Vec::new());
        }
        self.in_turn(step, |backend| self.support_by(&backend, step, text, sentences, sources))
    }

    /// The claims that a model finds in `sentences`, if the judge in turn is a provider.
    pub fn pick_claims(&self, step: &Step, text: &Text, sentences: &[Span]) -> Result<Option<Picks>> {
        if sentences.is_empty() {
            return Ok(None);
        }
        self.by_provider(step, |caller| tasks::claims::pick(caller, text, sentences))
    }

    /// Holds the sentences of a commit message or a pull request's description against the change.
    pub fn review_description(
        &self,
        step: &Step,
        text: &Text,
        sentences: &[Span],
        patch: &Patch,
    ) -> Result<Option<Review>> {
        self.by_provider(step, |caller| tasks::description::review(caller, text, sentences, patch))
    }

    /// The lines of the change that go against a card's prose.
    pub fn review_change(&self, step: &Step, guidance: &Guidance, patch: &Patch) -> Result<Option<Vec<Finding>>> {
        self.by_provider(step, |caller| tasks::guidance::review(caller, guidance, patch))
    }

    fn support_by(
        &self,
        backend: &Backend,
        step: &Step,
        text: &Text,
        sentences: &[Span],
        sources: &[Text],
    ) -> Result<Vec<Ruling>> {
        match backend {
            Backend::Offline => Ok(offline::judge(text, sentences, sources)),
            Backend::Local(model) => local::judge(step, (model, &self.cache), text, sentences, sources),
            Backend::Provider(caller) => tasks::support::against_sources(caller, text, sentences, sources),
        }
    }
}

impl runtime::Model for Judge {
    fn complete(&self, step: &Step, prompt: &Prompt) -> Result<Json> {
        let ask = |caller: &caller::Caller| {
            let schema = providers::plain(prompt.schema.clone(), caller.needs_closed_objects());
            caller.complete(&Prompt { system: prompt.system.clone(), user: prompt.user.clone(), schema })
        };
        self.by_provider(step, ask)?
            .context("this skill needs a provider; turn one on with --judge anthropic, openai, gemini or ollama")
    }
}

/// The judge of a skill that it knows only by its contract.
impl runtime::Judge for Judge {
    fn judge(&self, step: &Step) -> Result<Judgement> {
        let attempt = tasks::grade::Attempt::of(step);
        self.in_turn(step, |backend| match &backend {
            Backend::Provider(caller) => attempt.graded_by(caller),
            _ => attempt.held_to_its_input(|text, claims, input| self.support_by(&backend, step, text, claims, input)),
        })
    }
}
