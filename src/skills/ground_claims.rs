//! `ground-claims`: the highlights and the messages, held against the evidence.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::extract_highlights::{HIGHLIGHTS, Highlights};
use super::host::{Host, Subject};
use super::load_change::{CHANGE, Loaded};
use super::load_context::{CONTEXT, Context};
use super::prose::{self, Judged};
use super::state::{MESSAGE, SOURCES};
use crate::cards::{self, censor};
use crate::checks::sigmap;
use crate::decide::{self, Excuse};
use crate::git::{Snapshot, Version};
use crate::judge::UNSUPPORTED_SENTENCE;
use crate::model::finding::Finding;
use crate::model::outcome::Outcome;
use crate::model::verdict::{Checked, ClaimCounts, DocCounts, SentenceCounts, SkippedDoc};
use crate::runtime::{Capability, Class, Contract, Field, Skill, Step, Value};
use crate::text::{Text, quoted};
use crate::workspace::Workspace;
use crate::workspace::statements::{self, Messages, levelled};

pub const GROUNDING: Field<Grounding> = Field::new("grounding");
pub const CLAIM_FINDINGS: Field<Vec<Finding>> = Field::new("claim_findings");

#[derive(Clone, Default, Serialize)]
pub struct Grounding {
    /// References, and statements about the change.
    pub references: ClaimCounts,
    pub prose: ClaimCounts,
    /// The score of the least supported sentence.
    pub prose_score: Option<f64>,
    pub checked: Vec<Checked>,
    /// What the text has, but there was no evidence for.
    pub not_judged: Vec<Checked>,
    pub docs: DocCounts,
    pub sentences: Option<SentenceCounts>,
    /// The share of the evidence that limits on work kept from being read.
    pub cut_short: f64,
}

impl Value for Grounding {
    fn to_json(&self) -> Json {
        json!(self)
    }
}

pub struct GroundClaims;

impl Skill for GroundClaims {
    fn contract(&self) -> Contract {
        Contract::new("ground-claims", Class::Deterministic)
            .does("holds references against the repository, messages against their change, and prose against sources")
            .does_not("take a text as evidence for itself, or run a command that it quotes")
            .reads(HIGHLIGHTS)
            .may_read(CHANGE)
            .may_read(CONTEXT)
            .may_read(MESSAGE)
            .may_read(SOURCES)
            .writes(GROUNDING)
            .writes_findings(CLAIM_FINDINGS)
            .needs(Capability::FsRead)
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let (highlights, context) = (step.get(HIGHLIGHTS)?, step.find(CONTEXT)?);
        let host = step.service::<Host>()?;
        let files = host.head().map_or(0, |head| head.files().len());
        let mut checks = Checks { step, host, grounding: Grounding::default(), findings: Vec::new(), files, limits: 0 };
        if let Some(loaded) = step.find(CHANGE)? {
            checks.docs(&loaded, &highlights, context.as_deref());
            checks.messages(&highlights, context.as_deref())?;
        } else {
            checks.input(&highlights, context.as_deref())?;
            checks.prose(&highlights, context.as_deref())?;
        }
        checks.withhold(&highlights)?;
        let Checks { mut grounding, findings, files, limits, .. } = checks;
        grounding.cut_short = limits as f64 / (files + limits).max(1) as f64;
        let mut claims = grounding.references;
        claims += grounding.prose;
        let ClaimCounts { grounded, ungrounded, unverifiable } = claims;
        step.summary(format!("{grounded} grounded, {ungrounded} ungrounded, {unverifiable} unverifiable"));
        step.set(CLAIM_FINDINGS, findings)?;
        step.set(GROUNDING, grounding)
    }
}

struct Checks<'a> {
    step: &'a Step<'a>,
    host: &'a Host,
    grounding: Grounding,
    findings: Vec<Finding>,
    /// How many files the evidence has, and at how many places work was cut short.
    files: usize,
    limits: usize,
}

impl Checks<'_> {
    fn docs(&mut self, loaded: &Loaded, highlights: &Highlights, context: Option<&Context>) {
        let Some(workspace) = &loaded.workspace else { return };
        let (outcome, mut docs) = workspace.check(&highlights.references);
        let is_read =
            |doc: &&Version| highlights.references.binary_search_by(|page| page.path().cmp(&doc.path)).is_ok();
        docs.skipped
            .extend(loaded.docs.iter().filter(|doc| !is_read(doc)).map(|doc| SkippedDoc::new(&doc.path, "unreadable")));
        docs.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        self.grounding.docs = docs;
        // A change that no doc mentions was still searched for mentions.
        let had_work = self.host.change().map_or(!highlights.references.is_empty(), |change| !change.files.is_empty());
        if had_work {
            self.add(Checked::References, outcome);
        }
        if let (Some(change), Some(context)) = (self.host.change(), context) {
            let outdated = sigmap::outdated_by(change, &context.files, &context.folder);
            let outdated = outdated.and_then(|finding| self.host.settings.levelled(finding));
            self.findings.extend(outdated.map(|finding| decide::excused(finding, Some(Excuse::Advisory))));
        }
    }

    fn messages(&mut self, highlights: &Highlights, context: Option<&Context>) -> Result<()> {
        let Subject::Change { change, commits, .. } = &self.host.subject else { return Ok(()) };
        let Host { settings, voice, .. } = self.host;
        let given = self.step.find(MESSAGE)?.map(|message| statements::of_message(&message, change, *voice, settings));
        let mut unchecked = given.as_ref().map(|given| given.unchecked.clone()).unwrap_or_default();
        let has_own = commits.iter().any(|commit| commit.parents.len() == 1);
        for Messages { outcome, checked, unchecked } in
            given.into_iter().chain(has_own.then(|| statements::of_range(commits, change, settings)))
        {
            self.add(Checked::Message, outcome);
            let sentences = self.grounding.sentences.get_or_insert_default();
            sentences.checked += checked;
            sentences.unchecked += unchecked.len();
        }
        if let Some(judged) = prose::of_description(self.step, highlights, context, &self.findings)? {
            unchecked.retain(|it| judged.decided.iter().any(|claim| claim.start < it.end && it.start < claim.end));
            let sentences = self.grounding.sentences.get_or_insert_default();
            sentences.checked += unchecked.len();
            sentences.unchecked -= unchecked.len();
            self.add_prose(judged);
        }
        Ok(())
    }

    fn input(&mut self, highlights: &Highlights, context: Option<&Context>) -> Result<()> {
        let Some(page) = highlights.references.first() else { return Ok(()) };
        let (doc, claims) = (&page.document, page.authored_claims().collect::<Vec<_>>());
        let Host { repo, root, settings, .. } = self.host;
        let context = context.map(|context| &context.files).filter(|files| files.files().next().is_some());
        let outcome = if !highlights.listings.is_empty() {
            let read = |path: &str| self.step.read_file(&root.join(path));
            levelled(sigmap::listings(&doc.text, &highlights.listings, repo.is_some(), read), None, settings)
        } else if claims.is_empty() {
            return Ok(());
        } else if let Some(repo) = repo {
            let workspace = Workspace::of_answers(Snapshot::current(repo)?.into(), settings);
            self.files = workspace.snapshot().files().len();
            workspace.check([page]).0
        } else if let Some(context) = context {
            let spans = claims.iter().map(|claim| claim.span.clone());
            levelled(sigmap::references(&doc.text, spans, context), None, settings)
        } else {
            self.grounding.references.unverifiable += claims.len();
            self.grounding.not_judged.push(Checked::References);
            return Ok(());
        };
        self.add(Checked::References, outcome);
        Ok(())
    }

    fn prose(&mut self, highlights: &Highlights, context: Option<&Context>) -> Result<()> {
        let Some(input) = highlights.input().filter(|_| !highlights.statements.is_empty()) else { return Ok(()) };
        let Some(sources) = self.step.find(SOURCES)? else {
            self.grounding.not_judged.push(Checked::Prose);
            return Ok(());
        };
        self.add_prose(prose::of_input(self.step, &input.text, &highlights.statements, &sources.0, context)?);
        Ok(())
    }

    /// Takes out whatever would show a confidential card, be that a doc, the input, the message or a source.
    fn withhold(&mut self, highlights: &Highlights) -> Result<()> {
        if self.findings.is_empty() {
            return Ok(());
        }
        let is_sensitive = |text: &Text| cards::is_sensitive(text, &self.host.settings.cards);
        let message = self.step.find(MESSAGE)?.filter(|message| is_sensitive(message));
        let has_sensitive_source = self.step.find(SOURCES)?.is_some_and(|sources| sources.0.iter().any(is_sensitive));
        for finding in &mut self.findings {
            if highlights.sensitive.contains(&finding.path)
                || message.as_ref().is_some_and(|it| it.name == finding.path)
            {
                censor::conceal(finding);
            } else if has_sensitive_source && finding.rule == UNSUPPORTED_SENTENCE.id {
                finding.message =
                    format!("{} is not supported; a source is confidential, so none is quoted", quoted(&finding.text));
                finding.note = None;
            }
        }
        self.host.censor.apply(&mut self.findings);
        Ok(())
    }

    fn add_prose(&mut self, Judged { counts, score, findings, .. }: Judged) {
        (self.grounding.prose, self.grounding.prose_score) = (counts, score);
        self.grounding.checked.push(Checked::Prose);
        self.findings.extend(findings);
    }

    fn add(&mut self, checked: Checked, outcome: Outcome) {
        if !self.grounding.checked.contains(&checked) {
            self.grounding.checked.push(checked);
        }
        self.grounding.references += outcome.counts;
        self.findings.extend(outcome.findings);
        self.limits += outcome.limits.len();
        outcome.limits.into_iter().for_each(|notice| self.step.notice(notice));
    }
}
