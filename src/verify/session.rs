//! One request, ready to run.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::config::{Committed, settings};
use super::guide::CardsAndSignatures;
use super::request::{Mode, Request};
use crate::cards;
use crate::checks::message::statements::Voice;
use crate::git::Repo;
use crate::judge::{self, Judge};
use crate::model::verdict::{Status, VerifyResult};
use crate::runtime::{Definitions, Folder, Outcome, Pipeline, Policy, Registry, Run};
use crate::skills::{self, BoundaryJudge, COVERAGE, HIGHLIGHTS, Host, Sources, Subject, VERDICT};
use crate::text::Text;

const VERDICT_SCHEMA: u32 = 1;

pub struct Session {
    pub host: Arc<Host>,
    pub registry: Registry,
    pub input: Option<Arc<Text>>,
    sources: Option<Arc<Sources>>,
    message: Option<Arc<Text>>,
    policy: Policy,
    /// A caller's own policy is the whole of what is granted.
    pub(super) heeds_trust: bool,
}

impl Session {
    /// Reads the snapshots and the settings. Outside a repository, `folder` is the root.
    pub fn open(repo: Option<Arc<Repo>>, folder: &Path, request: Request) -> Result<Self> {
        let root = repo.as_ref().map_or(folder, |repo| repo.root().unwrap_or(repo.git_dir())).to_owned();
        let (subject, policy_snapshot) = request.mode.resolve(repo.as_ref())?;
        let definitions: Arc<dyn Definitions> = match &policy_snapshot {
            Some(snapshot) => Arc::new(Committed(Arc::clone(snapshot))),
            None => Arc::new(Folder(root.clone())),
        };
        let mut settings = settings(&*definitions)?;
        settings.threshold.references = request.threshold.unwrap_or(settings.threshold.references);
        settings.threshold.prose = request.prose_threshold.unwrap_or(settings.threshold.prose);
        let mut registry = skills::registry();
        registry.read_from(definitions);
        let default_policy =
            || request.context.iter().fold(Policy::new(&root), |policy, folder| policy.reading(folder));
        let heeds_trust = request.policy.is_none();
        let policy = request.policy.unwrap_or_else(default_policy).narrowed(&settings.policy);
        let judge = Judge::new(request.judge, &settings.models, repo.as_ref().map(|repo| repo.cache_dir()));
        for text in
            request.input.iter().chain(&request.sources).chain(&request.message).filter(|_| judge.has_provider())
        {
            let is_confidential = cards::is_sensitive(text, &settings.cards);
            ensure!(
                !is_confidential,
                "{} is a confidential card, which no provider may read; use --judge offline or local",
                text.name
            );
        }
        let host = Host {
            censor: subject.censor(repo.as_ref(), policy_snapshot.as_ref(), &settings),
            settings,
            judge: Arc::new(judge),
            repo,
            root,
            policy: policy_snapshot,
            subject,
            context: request.context,
            waive: request.waive,
            message_only: request.message_only,
            voice: if matches!(request.mode, Mode::Conversation(_)) { Voice::Reply } else { Voice::Description },
        };
        Ok(Self {
            host: Arc::new(host),
            registry,
            input: request.input.map(Arc::new),
            sources: (!request.sources.is_empty()).then(|| Arc::new(Sources(request.sources))),
            message: request.message.map(Arc::new),
            policy,
            heeds_trust,
        })
    }

    /// The pipeline that `verify` runs for this request.
    pub fn pipeline(&self) -> Result<Pipeline> {
        self.registry.pipeline(self.pipeline_name())
    }

    fn pipeline_name(&self) -> &'static str {
        if matches!(self.host.subject, Subject::Text) { skills::SIGMAP_VERIFY } else { skills::REPO_VERIFY }
    }

    pub fn verify(&self) -> Result<VerifyResult> {
        Ok(self.result(&self.prepare(&self.pipeline()?).start()?))
    }

    /// The verdict of the shipped pipeline, which runs nothing of the repository's. It leaves no trace.
    pub fn verify_untraced(&self) -> Result<VerifyResult> {
        let pipeline = skills::registry().pipeline(self.pipeline_name())?;
        Ok(self.result(&self.prepare(&pipeline).unrecorded().start()?))
    }

    /// The same on another subject, with the offline judge.
    pub(super) fn verify_again(&self, subject: Subject) -> Result<VerifyResult> {
        let Host { settings, repo, root, policy, context, waive, .. } = &*self.host;
        let is_own_policy =
            policy.as_ref().zip(self.host.head()).is_some_and(|(policy, head)| Arc::ptr_eq(policy, head));
        let host = Host {
            censor: subject.censor(repo.as_ref(), policy.as_ref(), settings),
            settings: settings.clone(),
            judge: Arc::new(Judge::new(judge::Options::default(), &settings.models, None)),
            repo: repo.clone(),
            root: root.clone(),
            policy: if is_own_policy { subject.head().cloned() } else { policy.clone() },
            subject,
            context: context.clone(),
            waive: waive.clone(),
            message_only: false,
            voice: self.host.voice,
        };
        let again = Self {
            host: Arc::new(host),
            registry: skills::registry(),
            input: None,
            sources: None,
            message: self.message.clone(),
            policy: self.policy.clone(),
            heeds_trust: false,
        };
        again.verify_untraced()
    }

    /// A run with the request's inputs, services and policy.
    pub fn prepare<'a>(&self, pipeline: &'a Pipeline) -> Run<'a> {
        let host = &self.host;
        let mut run = Run::new(pipeline, self.policy.clone())
            .service(Arc::clone(host))
            .judge(Arc::new(BoundaryJudge(host.judge.clone())))
            .model(host.judge.clone())
            .guide(Arc::new(CardsAndSignatures(self.policy.clone())))
            .screen(host.censor.clone())
            .store(&host.root, &host.settings.runs);
        for (field, text) in [(skills::INPUT, &self.input), (skills::MESSAGE, &self.message)] {
            if let Some(text) = text {
                run = run.input(field, Arc::clone(text));
            }
        }
        if let Some(sources) = &self.sources {
            run = run.input(skills::SOURCES, Arc::clone(sources));
        }
        self.with_event_and_trust(run, pipeline)
    }

    pub fn result(&self, outcome: &Outcome) -> VerifyResult {
        let verdict = outcome.attempted(VERDICT);
        let grounding = verdict.as_ref().map(|verdict| verdict.grounding.clone()).unwrap_or_default();
        let mut claims = grounding.references;
        claims += grounding.prose;
        let conclusion = outcome.conclusion.clone().unwrap_or_default();
        let highlights = outcome.attempted(HIGHLIGHTS).map(|found| found.count());
        // That a text says its own highlights tells nothing of its truth, so a gate's verdict is not given that 1.0.
        let boundary = outcome.judge_score.filter(|&score| score < 1.0 || verdict.is_none());
        VerifyResult {
            schema: VERDICT_SCHEMA,
            status: outcome.status,
            grounded: outcome.status == Status::Success,
            judge_score: conclusion.score.into_iter().chain(boundary).reduce(f64::min),
            coverage: outcome.attempted(COVERAGE).map(|coverage| *coverage * (1.0 - grounding.cut_short)),
            highlights: highlights.unwrap_or_default(),
            halted_at: outcome.halt.as_ref().map(|halt| halt.skill.clone()),
            reason: outcome.halt.as_ref().map(|halt| halt.reason.clone()),
            health: outcome.health,
            run_id: outcome.run_id.clone(),
            checked: grounding.checked,
            not_judged: grounding.not_judged,
            claims,
            docs: grounding.docs,
            sentences: grounding.sentences,
            cards: conclusion.cards.unwrap_or_default(),
            findings: conclusion.findings,
            notices: outcome.notices.clone(),
        }
    }
}
