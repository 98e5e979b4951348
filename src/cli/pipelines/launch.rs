//! One pipeline from its trigger to its verdict, and the pipelines that its completion starts.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::resume::Invocation;
use super::{approval, versioned};
use crate::cli::output;
use crate::cli::verify::{Args, Display};
use crate::model::finding::Finding;
use crate::model::verdict::VerifyResult;
use crate::report::{Format, text};
use crate::runtime::store::checkpoint::Checkpoint;
use crate::runtime::trigger::{Held, Kind, Occasion};
use crate::runtime::{Capability, EVENT, Pipeline};
use crate::verify::Session;

pub struct Launcher<'a> {
    pub session: &'a Session,
    pub allowed: &'a [Capability],
    pub is_approved: bool,
    pub display: Display,
    /// The flags that opened the session, which `--resume` needs again.
    pub flags: Option<&'a Args>,
}

pub enum Launched {
    Ran(Box<Ran>),
    Held { pipeline: String, held: Held },
}

pub struct Ran {
    pipeline: String,
    pub result: VerifyResult,
    /// The steps that passed.
    steps: Vec<String>,
    /// What the repository's own skills wrote.
    outputs: Json,
    /// Findings that the user has just been shown.
    pub shown_before: Vec<Finding>,
}

impl Launched {
    pub fn passed(&self) -> bool {
        self.result().is_none_or(|result| result.grounded)
    }

    pub fn result(&self) -> Option<&VerifyResult> {
        match self {
            Self::Ran(ran) => Some(&ran.result),
            Self::Held { .. } => None,
        }
    }

    pub fn json(&self) -> Json {
        match self {
            Self::Ran(ran) => {
                let mut verdict = json!(ran.result);
                verdict["pipeline"] = json!(ran.pipeline);
                verdict["outputs"] = ran.outputs.clone();
                verdict
            }
            Self::Held { pipeline, held } => {
                versioned(json!({"status": "skipped", "pipeline": pipeline, "reason": held.reason, "findings": []}))
            }
        }
    }
}

impl Ran {
    fn outputs_as_text(&self) -> String {
        let line = |(field, value): (&String, &Json)| match value {
            Json::String(text) => format!("{field}: {}\n", text.trim_end()),
            other => format!("{field}: {other}\n"),
        };
        self.outputs.as_object().into_iter().flatten().map(line).collect()
    }

    /// What it did, for a verdict that has no claims to count.
    fn work(&self) -> String {
        if self.steps.is_empty() { "no step ran".to_owned() } else { format!("ran {}", self.steps.join(", ")) }
    }
}

impl<'a> Launcher<'a> {
    /// With nothing granted or approved on the command line.
    pub fn new(session: &'a Session) -> Self {
        Self { session, allowed: &[], is_approved: false, display: Display::default(), flags: None }
    }

    /// Runs `pipeline`, which was found as `name`, and then those that wait for it.
    pub fn launch(
        &self,
        name: &str,
        pipeline: &Pipeline,
        occasion: &Occasion,
        resumed: Option<Checkpoint>,
    ) -> Result<Launched> {
        let mut launched = self.launch_one(name, pipeline, occasion, resumed)?;
        if let Launched::Ran(ran) = &mut launched {
            let notices = self.follow([name, pipeline.name()], &ran.result, &mut vec![name.to_owned()]);
            ran.result.notices.extend(notices);
        }
        Ok(launched)
    }

    fn launch_one(
        &self,
        name: &str,
        pipeline: &Pipeline,
        occasion: &Occasion,
        resumed: Option<Checkpoint>,
    ) -> Result<Launched> {
        if let Some(held) = pipeline.trigger.holds_back(occasion)? {
            return Ok(Launched::Held { pipeline: pipeline.name().to_owned(), held });
        }
        let checkpoint = pipeline.trigger.human_checkpoint.as_ref();
        let is_approved = self.is_approved || checkpoint.is_some_and(|at| approval::ask(pipeline.name(), &at.reason));
        let invocation = self.flags.map(|flags| Invocation::new(name, flags)).transpose()?;
        let progress = output::Progress::start(self.display.quiet);
        let run = self.session.prepare(pipeline).input(EVENT, occasion.clone()).granting(self.allowed.iter().copied());
        let run = run.approved(is_approved).invocation(serde_json::to_value(invocation)?).resuming(resumed);
        let outcome = run.progress(progress.reporter()).start()?;
        Ok(Launched::Ran(Box::new(Ran {
            pipeline: pipeline.name().to_owned(),
            result: self.session.result(&outcome),
            outputs: outcome.outputs(pipeline),
            steps: outcome.steps,
            shown_before: Vec::new(),
        })))
    }

    /// Runs the pipelines that wait for one that was found as `found_as` and calls itself `ended`, and says how each
    /// went. None in `chain` runs again, so that two pipelines cannot start each other for ever.
    fn follow(&self, [found_as, ended]: [&str; 2], verdict: &VerifyResult, chain: &mut Vec<String>) -> Vec<String> {
        let followers =
            match self.session.registry.triggered(|trigger| trigger.follows(found_as) || trigger.follows(ended)) {
                Ok(followers) if followers.is_empty() => return Vec::new(),
                Ok(followers) => followers,
                Err(cause) => return vec![format!("no pipeline was started after `{ended}`: {cause:#}")],
            };
        let occasion = self.session.occasion(Kind::PipelineCompletion);
        let occasion = Occasion { pipeline: Some(ended.to_owned()), payload: json!(verdict), ..occasion };
        let mut notices = Vec::new();
        for (name, pipeline) in followers.iter().filter(|(_, pipeline)| pipeline.name() != ended) {
            if chain.contains(name) {
                continue;
            }
            match self.launch_one(name, pipeline, &occasion, None) {
                Ok(Launched::Ran(ran)) => {
                    chain.push(name.clone());
                    let Ran { result, .. } = &*ran;
                    let (word, summary) = (text::word(result), text::summary_or(result, Some(&ran.work())));
                    notices.extend(result.notices.iter().cloned());
                    notices.push(format!("after `{ended}`, `{name}` {word}: {summary} (run {})", result.run_id));
                    notices.extend(self.follow([name, pipeline.name()], result, chain));
                }
                Ok(Launched::Held { held, .. }) => {
                    notices.extend(held.is_doubtful.then(|| format!("`{name}` was not run: {}", held.reason)));
                }
                Err(cause) => notices.push(format!("after `{ended}`, `{name}` could not run: {cause:#}")),
            }
        }
        notices
    }

    pub fn show(&self, launched: &Launched) -> Result<()> {
        let Display { format, quiet, .. } = self.display;
        if format == Format::Json {
            self.notices(launched);
            return output::json(&launched.json());
        }
        match launched {
            Launched::Ran(ran) if format == Format::Text => {
                self.notices(launched);
                if quiet && ran.result.grounded && ran.result.findings.is_empty() {
                    return Ok(());
                }
                if self.flags.is_some() && !quiet {
                    output::print(ran.outputs_as_text())?;
                }
                let fresh = ran.result.findings.iter().filter(|finding| !ran.shown_before.contains(finding));
                output::rendered(&text::findings(fresh, self.display.layout()))?;
                output::rendered(&text::verdict(&ran.result, Some(&ran.pipeline), Some(&ran.work())))
            }
            Launched::Ran(ran) => self.display.show(&ran.result),
            Launched::Held { .. } => {
                self.notices(launched);
                Ok(())
            }
        }
    }

    pub fn notices(&self, launched: &Launched) {
        match launched {
            _ if self.display.quiet => {}
            Launched::Ran(ran) => ran.result.notices.iter().for_each(output::notice),
            // A hook that passes a pipeline over, as its condition asks, has nothing to say.
            Launched::Held { pipeline, held } if held.is_doubtful || self.flags.is_some() => {
                output::notice(format_args!("`{pipeline}` was not run: {}", held.reason));
            }
            Launched::Held { .. } => {}
        }
    }
}

/// Runs the pipelines that wait for `ended`, which ran outside `run`, and returns notices of how they went.
pub fn follow(session: &Session, ended: &str, verdict: &VerifyResult) -> Vec<String> {
    Launcher::new(session).follow([ended; 2], verdict, &mut vec![ended.to_owned()])
}
