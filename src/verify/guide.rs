//! Finds guidance for a caller: a pipeline's step, or someone at work on some paths.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::request::read_text;
use super::session::settings_of;
use crate::cards::{Cards, Query, tokens, worktree_near};
use crate::git::{Repo, Snapshot};
use crate::index::sigmap::SigMapContext;
use crate::model::settings::cards::CardSettings;
use crate::runtime::{Capability, GuidanceRequest, Guide, Policy, Step};
use crate::skills::{Host, context_folder};
use crate::text::path;

/// Answers a step's `context`: the selected cards, then SigMap's signatures in what is left of the budget.
/// It reads under the run's policy, since the step that asks may have no capability of its own.
pub struct CardsAndSignatures(pub Policy);

impl Guide for CardsAndSignatures {
    fn guidance(&self, step: &Step, request: &GuidanceRequest) -> Result<Json> {
        let host = step.service::<Host>()?;
        let budget = request.budget.unwrap_or_else(|| host.settings.cards.budgets.of(request.phase));
        let lines = self.signatures(host);
        let (mut cards, mut spent) = (Vec::new(), 0);
        if let Some(repo) = host.repo.as_ref().filter(|_| request.wants_cards()) {
            let snapshot = host.policy.clone().map_or_else(|| Snapshot::current(repo).map(Into::into), Ok)?;
            let mut query = host.change().map(|change| Query::of_change(change)).unwrap_or_default();
            query.hints.extend(lines.iter().cloned());
            let query =
                Query { text: request.query.clone(), phase: Some(request.phase), budget: Some(budget), ..query };
            for selected in Cards::load(&snapshot, &host.settings.cards).select(&query)?.selected {
                spent += selected.tokens;
                cards.push(json!({ "id": selected.id, "text": selected.text }));
            }
        }
        let mut signatures = Vec::new();
        for line in lines.iter().filter(|_| request.wants_signatures()) {
            let cost = tokens(line.len() + 1);
            if spent + cost > budget {
                break;
            }
            spent += cost;
            signatures.push(line);
        }
        Ok(json!({ "cards": cards, "signatures": signatures, "tokens": spent }))
    }
}

/// The working tree's cards, as far as a selection for `paths` needs them, and their settings.
pub fn cards_near(repo: &Arc<Repo>, paths: &[String]) -> Result<(Arc<Snapshot>, CardSettings)> {
    let snapshot = Arc::new(worktree_near(repo, paths)?);
    let settings = settings_of(&snapshot)?.cards;
    match settings.template.as_ref().and_then(|template| path::join("", template)) {
        Some(template) => Ok((Arc::new(worktree_near(repo, &[paths, &[template]].concat())?), settings)),
        None => Ok((snapshot, settings)),
    }
}

/// A query for some files and folders, which need not exist yet, and the snapshot whose cards answer it.
pub fn query_for(repo: &Arc<Repo>, named: Vec<String>) -> Result<(Arc<Snapshot>, Query)> {
    let (snapshot, _) = cards_near(repo, &named)?;
    let below = named.iter().flat_map(|folder| snapshot.under(folder)).map(|file| file.path.to_owned());
    let paths = (!named.is_empty()).then(|| named.iter().cloned().chain(below).collect());
    Ok((snapshot, Query { paths, hints: named, ..Query::default() }))
}

impl CardsAndSignatures {
    /// A CONTEXT that cannot be read lends nothing; `load-context` is the one to report it.
    fn signatures(&self, host: &Host) -> Vec<String> {
        let Some(change) = host.change().filter(|_| self.0.allows(Capability::FsRead)) else { return Vec::new() };
        let context = SigMapContext::read_with(&context_folder(host), |path| {
            self.0.check_readable(path)?;
            Ok(read_text(path)?.body.into_bytes())
        });
        context.unwrap_or_default().signatures_of(change)
    }
}
