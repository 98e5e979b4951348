//! One doc, explained under a session's settings.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::session::Session;
use crate::cards::{self, censor::WITHHELD};
use crate::checks::Page;
use crate::documents::Document;
use crate::git::Snapshot;
use crate::skills::Subject;
use crate::workspace::{Explanation, Workspace, why_skipped};

impl Session {
    /// `unsaved` stands in for the text that the doc has in the snapshot.
    pub fn explain(&self, given: &Path, unsaved: Option<String>) -> Result<Explanation> {
        let (repo, settings) =
            (self.host.repo.as_ref().context("this is not inside a git repository")?, &self.host.settings);
        let workspace = match (&self.host.subject, &unsaved) {
            (Subject::Change { change, .. }, _) => Workspace::of_change(change, settings),
            (Subject::Audit { snapshot, .. }, Some(text)) => {
                Workspace::of_unsaved(snapshot, &repo.relative_path(given)?, text, settings)?
            }
            (Subject::Audit { snapshot, .. }, None) => {
                Workspace::of_snapshot(snapshot, &[repo.relative_path(given)?], settings)?
            }
            (Subject::Text, _) => {
                let answer = Document::parse(self.input.as_deref().context("there is no input")?.clone());
                let workspace = Workspace::of_answers(Snapshot::current(repo)?.into(), settings);
                return Ok(self.explain_page(&workspace, &Page::of_answer(Arc::new(answer))));
            }
        };
        let snapshot = workspace.snapshot();
        let path = snapshot.follow(&repo.relative_path(given)?).context("it leads out of the repository")?;
        let Some(file) = snapshot.get(&path) else {
            bail!(if snapshot.is_folder(&path) { "it is a folder" } else { "it does not exist, or git ignores it" })
        };
        // A change is told what it hides by ruling a doc out.
        let is_hidden_by_change = self.host.change().is_some() && workspace.docs().iter().any(|doc| doc.path == path);
        if let Some(reason) = why_skipped(&path, &settings.docs).filter(|_| !is_hidden_by_change) {
            return Ok(Explanation::skipped(reason));
        }
        Ok(self.explain_page(&workspace, &Page::of_file(snapshot.text(file)?)))
    }

    fn explain_page(&self, workspace: &Workspace, page: &Page) -> Explanation {
        let (text, censor) = (&page.document.text, &self.host.censor);
        if cards::is_sensitive(text, &self.host.settings.cards) {
            return Explanation::skipped((
                "confidential",
                "it is a confidential card, which is checked but never quoted",
            ));
        }
        let (mut explanation, withheld) = (workspace.explain(page), censor.lines_in(&text.name, &text.body));
        for reference in &mut explanation.references {
            if withheld.contains(&(reference.line as usize)) {
                (reference.text, reference.target) = ("…".to_owned(), None);
                reference.message = reference.message.as_ref().map(|_| WITHHELD.to_owned());
            }
            reference.message = reference.message.as_ref().map(|message| censor.message(message, &reference.text));
        }
        explanation
    }
}
