//! `ground-claims`: the highlights and the messages, held against the evidence.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::extract_highlights::{HIGHLIGHTS, Highlights};
use super::host::{Host, Subject};
use super::load_change::{CHANGE, Loaded};
use super::load_context::{CONTEXT, Context};
use super::prose::{self, Judged};
use super::state::{MESSAGE, SOURCES};
use crate::evidence::Evidence;
use crate::git::Snapshot;
use crate::ground::{self, Against, Outcome};
use crate::model::finding::Finding;
use crate::model::verdict::{Checked, ClaimCounts};
use crate::runtime::{Capability, Class, Contract, Field, Skill, Step, Value};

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
        let mut checks = Checks { step, host: step.service()?, grounding: Grounding::default(), findings: Vec::new() };
        if let Some(loaded) = step.find(CHANGE)? {
            checks.docs(&loaded, &highlights, context.as_deref());
            checks.messages()?;
            let judged = prose::of_description(step, &highlights, context.as_deref(), &checks.findings)?;
            judged.into_iter().for_each(|judged| checks.add_prose(judged));
        } else {
            checks.input(&highlights, context.as_deref())?;
            checks.prose(&highlights, context.as_deref())?;
        }
        let Checks { grounding, findings, .. } = checks;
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
}

impl Checks<'_> {
    fn docs(&mut self, loaded: &Loaded, highlights: &Highlights, context: Option<&Context>) {
        let Some(against) = loaded.scope.against() else { return };
        let mut outcome = ground::references(against, &highlights.references, &self.host.settings);
        outcome
            .findings
            .iter_mut()
            .filter(|found| highlights.sensitive.contains(&found.path))
            .for_each(Finding::conceal);
        // A change that no doc mentions was still searched for mentions.
        let had_work = self.host.change().map_or(!highlights.references.is_empty(), |change| !change.files.is_empty());
        if had_work {
            self.add(Checked::References, outcome);
        }
        if let (Some(change), Some(context)) = (self.host.change(), context) {
            let outdated = crate::checks::context::outdated_by(change, &context.files, &context.folder);
            // In a change git alone decides errors, so the config can only turn this off.
            self.findings.extend(outdated.filter(|finding| self.host.settings.levelled(finding.clone()).is_some()));
        }
    }

    fn messages(&mut self) -> Result<()> {
        let Subject::Change { change, commits, .. } = &self.host.subject else { return Ok(()) };
        let settings = &self.host.settings;
        if let Some(message) = self.step.find(MESSAGE)? {
            self.add(Checked::Message, crate::checks::message::check(&message, change, settings));
        }
        if commits.iter().any(|commit| commit.parents.len() == 1) {
            self.add(Checked::Message, crate::workspace::commits::range(commits, change, settings));
        }
        Ok(())
    }

    fn input(&mut self, highlights: &Highlights, context: Option<&Context>) -> Result<()> {
        let Some((doc, claims)) = highlights.references.first() else { return Ok(()) };
        let Host { repo, root, settings, .. } = self.host;
        let context = context.map(|context| &context.files).filter(|files| files.files().next().is_some());
        let outcome = if !highlights.listings.is_empty() {
            let read = |path: &str| self.step.read_file(&root.join(path));
            crate::checks::context::listings(&doc.text, &highlights.listings, repo.is_some(), read).levelled(settings)
        } else if claims.is_empty() {
            return Ok(());
        } else if let Some(repo) = repo {
            let evidence = Evidence::new(Arc::new(Snapshot::current(repo)?));
            ground::references(Against::Input(&evidence), &highlights.references, settings)
        } else if let Some(context) = context {
            let spans = claims.iter().map(|claim| claim.span.clone());
            crate::checks::context::references(&doc.text, spans, context).levelled(settings)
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

    fn add_prose(&mut self, Judged { counts, score, findings }: Judged) {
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
        outcome.notices.into_iter().for_each(|notice| self.step.notice(notice));
    }
}
