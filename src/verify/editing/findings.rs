//! What is wrong with a file or a commit message as it stands in an editor.

use std::path::Path;

use anyhow::{Context, Result};

use super::Editing;
use crate::cards::{self, Cards, censor};
use crate::checks;
use crate::git::{Repo, TextDiff};
use crate::model::finding::{self, Finding};
use crate::text::Text;
use crate::verify::{Mode, Request, Session};
use crate::workspace;

impl Editing {
    /// Those of an audit and of `cards lint`, and what would stop the commit. `typed` is the editor's text.
    pub fn findings(&self, typed: &Text) -> Result<Vec<Finding>> {
        let path = typed.name.as_str();
        let Some(saved) = self.saved_text(path) else { return Ok(Vec::new()) };
        let mut stopped: Vec<_> = self.stopped()?.iter().filter(|it| it.path == path).cloned().collect();
        carry(&mut stopped, &saved, typed);
        let mut audited = self.audit(path);
        if !self.counts_unsaved(path) {
            carry(&mut audited, &saved, typed);
        }
        // An audit finds whatever never held, so what it no longer finds has been mended elsewhere in the text.
        let is_same = |a: &Finding, b: &Finding| (a.line, a.column, &a.rule) == (b.line, b.column, &b.rule);
        stopped.retain(|it| {
            it.cause.is_some()
                || it.card.is_some()
                || !checks::is_about_a_reference(it) && !cards::is_card(path)
                || audited.iter().any(|other| is_same(it, other))
        });
        audited.retain(|it| !stopped.iter().any(|other| is_same(it, other)));
        audited.append(&mut stopped);
        finding::sort(&mut audited);
        Ok(audited)
    }

    fn audit(&self, path: &str) -> Vec<Finding> {
        let settings = self.settings();
        let page = workspace::is_audited(path, &settings.docs).then(|| self.page(path)).flatten();
        let mut findings = self.workspace.check(&page).0.findings;
        if page.is_some_and(|page| !findings.is_empty() && cards::is_sensitive(&page.document.text, &settings.cards)) {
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

    fn stopped(&self) -> Result<&[Finding]> {
        if self.stopped.get().is_none() {
            let mut findings = self.session.verify_untraced()?.findings;
            findings.retain(|finding| finding.is_error() || finding.rule == cards::FORBIDDEN.id);
            self.stopped.get_or_init(|| findings);
        }
        Ok(self.stopped.get().expect("it was just set"))
    }
}

/// Moves findings about the saved text to where their lines are now, and drops those whose lines were edited.
fn carry(findings: &mut Vec<Finding>, saved: &Text, typed: &Text) {
    if findings.is_empty() {
        return;
    }
    let diff = TextDiff::new(saved.body.clone(), typed.body.clone());
    let moved = |line: &mut u32| diff.kept_line(*line as usize).map(|now| *line = now as u32).is_some();
    findings.retain_mut(|finding| {
        finding.related_edits.retain_mut(|edit| moved(&mut edit.line));
        moved(&mut finding.line) && moved(&mut finding.end_line)
    });
}

/// What the `commit-msg` hook would find in a message that is being written in `git_dir`.
pub fn verify_message(git_dir: &Path, message: Text) -> Result<Vec<Finding>> {
    let repo = Repo::committing(git_dir)?.context("this is not inside a git repository")?;
    let name = message.name.clone();
    let request = Request { mode: Mode::Staged, message: Some(message), message_only: true, ..Request::default() };
    let mut findings = Session::open(Some(repo), git_dir, request)?.verify_untraced()?.findings;
    findings.retain(|finding| finding.path == name);
    Ok(findings)
}
