//! Answers the `context` key of a pipeline's step.

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::request::read_text;
use crate::cards::{Cards, Query, tokens};
use crate::git::Snapshot;
use crate::index::sigmap::SigMapContext;
use crate::runtime::{Capability, GuidanceRequest, Guide, Policy, Step};
use crate::skills::{Host, context_folder};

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
