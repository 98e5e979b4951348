//! The three adapters for a SigMap integration: its context, the pipelines' health, and what they cost.

use std::path::Path;

use anyhow::Result;

pub use crate::index::sigmap::SigMapContext as Context;
use crate::model::verdict::Health;
pub use crate::runtime::cost::{CostTotals, Spent};
use crate::runtime::health::Metrics;
use crate::runtime::store::Store;

/// The health of the last 20 runs in the repository whose top is `root`.
pub fn health(root: impl AsRef<Path>) -> Result<Health> {
    Ok(Metrics::of(&Store::at(root.as_ref()).recent_runs()?).health())
}

/// What the runs that are still traced there have spent on models.
pub fn cost(root: impl AsRef<Path>) -> Result<CostTotals> {
    Ok(CostTotals::of(&Store::at(root.as_ref()).traces()?))
}
