//! What is wrong with a file or a commit message as it stands in an editor.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Editing, text_in};
use crate::cards::{self, Cards, censor};
use crate::checks;
use crate::git::{Repo, Snapshot, TextDiff};
use crate::model::finding::{self, Finding};
use crate::text::Text;
use crate::verify::{Mode, Request, Session};
use crate::workspace;

impl Editing {
    /// Those of an audit and of `cards lint`, and what would stop the commit. `typed` is the editor's text.
    pub fn findings(&self, typed: &Text) -> Result<Vec<Finding>> {
        let path = typed.name.as_str();
        let (in_change, snapshot) = self.in_change()?;
        let (Some(verified), Some(latest)) = (text_in(snapshot, path), self.text(path)) else { return Ok(Vec::new()) };
        let mut in_change: Vec<_> = in_change.iter().filter(|it| it.path == path).cloned().collect();
        carry(&mut in_change, &verified, typed);
        let mut audited = self.audit(&latest);
        carry(&mut audited, &latest, typed);
        // An audit finds whatever never held, so what it no longer finds has been mended on another line.
        let is_same = |a: &Finding, b: &Finding| (a.line, a.column, &a.rule) == (b.line, b.column, &b.rule);
        let is_audited = |it: &Finding| it.cause.is_none() && checks::is_about_a_reference(it);
        let is_current = verified.body == latest.body;
        in_change.retain(|it| is_current || !is_audited(it) || audited.iter().any(|other| is_same(it, other)));
        audited.retain(|it| !in_change.iter().any(|other| is_same(it, other)));
        audited.append(&mut in_change);
        finding::sort(&mut audited);
        Ok(audited)
    }

    fn audit(&self, text: &Text) -> Vec<Finding> {
        let (path, settings) = (text.name.as_str(), self.settings());
        let page = workspace::is_audited(path, &settings.docs).then(|| self.page(text.clone()));
        let mut findings = self.workspace.check(&page).0.findings;
        if !findings.is_empty() && cards::is_sensitive(text, &settings.cards) {
            findings.iter_mut().for_each(censor::conceal);
        }
        if cards::is_card(path) {
            let cards = Cards::load_to_lint(self.workspace.snapshot(), &settings.cards, &[]);
            let linted = cards::lint(&cards, |card| card == path).findings;
            findings.extend(linted.into_iter().filter_map(|found| settings.levelled(found)));
        }
        if !findings.is_empty() {
            self.censor().apply(&mut findings);
        }
        findings
    }

    /// Warnings such as "this change exempts it" are for a reviewer, and would nag the author.
    fn in_change(&self) -> Result<&(Vec<Finding>, Arc<Snapshot>)> {
        if let Some(known) = self.in_change.get() {
            return Ok(known);
        }
        let snapshot = self.workspace.snapshot();
        let mut findings = self.session.verify_again(self.session.host.subject.with_head(snapshot)?)?.findings;
        findings.retain(|finding| finding.is_error() || finding.fixable || finding.rule == cards::FORBIDDEN.id);
        Ok(self.in_change.get_or_init(|| (findings, Arc::clone(snapshot))))
    }
}

/// Moves findings about an earlier text to where their lines are now, and drops those whose lines were edited.
fn carry(findings: &mut Vec<Finding>, earlier: &Text, typed: &Text) {
    if findings.is_empty() || earlier.body == typed.body {
        return;
    }
    let diff = TextDiff::new(earlier.body.clone(), typed.body.clone());
    let moved = |line: &mut u32| diff.kept_line(*line as usize).map(|now| *line = now as u32).is_some();
    findings.retain_mut(|finding| {
        finding.related_edits.retain_mut(|edit| moved(&mut edit.line));
        moved(&mut finding.line) && moved(&mut finding.end_line)
    });
}

/// What the `commit-msg` hook would find in a message that is being written in `git_dir`. Git began it as `template`.
pub fn verify_message(git_dir: &Path, template: &str, message: Text) -> Result<Vec<Finding>> {
    let repo = Repo::committing(git_dir, template)?.context("this is not inside a git repository")?;
    let name = message.name.clone();
    let request = Request { mode: Mode::Staged, message: Some(message), message_only: true, ..Request::default() };
    let mut findings = Session::open(Some(repo), git_dir, request)?.verify_untraced()?.findings;
    findings.retain(|finding| finding.path == name);
    Ok(findings)
}
