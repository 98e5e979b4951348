//! COST: what was spent, and the budget that stops a run.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::store::trace::Trace;

/// What one call to a model used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Usage {
    /// The model's name, after its provider's.
    pub model: String,
    /// Tokens sent.
    pub input_tokens: u64,
    /// Tokens received.
    pub output_tokens: u64,
    /// The price in US dollars.
    pub usd: f64,
}

/// The sum of some calls to models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spent {
    /// How many calls were made.
    pub calls: u64,
    /// Tokens sent and received.
    pub tokens: u64,
    /// The price in US dollars.
    pub usd: f64,
}

impl Spent {
    pub(crate) fn add(&mut self, usage: &Usage) {
        self.calls += 1;
        self.tokens = self.tokens.saturating_add(usage.input_tokens).saturating_add(usage.output_tokens);
        self.usd += usage.usd;
    }
}

/// What the runs that are still traced have spent.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CostTotals {
    /// Everything together.
    pub total: Spent,
    /// By run id, for the runs that called a model.
    pub by_run: BTreeMap<String, Spent>,
    /// By the skill's name.
    pub by_skill: BTreeMap<String, Spent>,
    /// By the model's name.
    pub by_model: BTreeMap<String, Spent>,
}

impl CostTotals {
    pub(crate) fn of(traces: &[Trace]) -> Self {
        let mut totals = Self::default();
        for trace in traces {
            for (row, usage) in trace.rows.iter().flat_map(|row| row.usage.iter().map(move |usage| (row, usage))) {
                totals.total.add(usage);
                totals.by_run.entry(trace.run_id.clone()).or_default().add(usage);
                totals.by_skill.entry(row.skill.clone()).or_default().add(usage);
                totals.by_model.entry(usage.model.clone()).or_default().add(usage);
            }
        }
        totals
    }
}

/// The most that one run may spend.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Budget {
    pub usd: Option<f64>,
    pub tokens: Option<u64>,
}

impl Budget {
    pub fn within(self, other: Self) -> Self {
        Self {
            usd: self.usd.into_iter().chain(other.usd).reduce(f64::min),
            tokens: self.tokens.into_iter().chain(other.tokens).min(),
        }
    }

    /// The limit that `spent` is over, in words.
    pub fn passed_by(self, spent: Spent) -> Option<String> {
        let usd = self.usd.filter(|&limit| spent.usd > limit).map(|limit| format!("${limit}"));
        usd.or_else(|| self.tokens.filter(|&limit| spent.tokens > limit).map(|limit| format!("{limit} tokens")))
    }
}
