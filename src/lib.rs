//! skillweave keeps what is written about a repository true.
//!
//! [`run_repo_verify`] verifies a change or audits the docs, and [`run_sigmap_verify`] holds a text against a
//! repository and its sources. Both give the verdicts of `skillweave verify`.
//!
//! To add a step, implement [`Skill`], add it to the [`skill_registry`], and give a pipeline that names it to
//! [`run_pipeline`]. Nothing in the library prints or exits.

mod cards;
mod checks;
#[doc(hidden)]
pub mod cli;
mod decide;
mod documents;
#[cfg(test)]
mod fuzz;
mod git;
mod index;
mod judge;
mod languages;
mod model;
mod report;
mod runtime;
mod servers;
mod setup;
pub mod sigmap;
mod skills;
mod text;
mod verify;
mod workspace;

/// Every error is this crate's, and a [`Skill`] returns its `Result`.
pub use anyhow;
pub use model::finding::{Finding, Severity};
pub use model::verdict::{Checked, ClaimCounts, DocCounts, Health, SentenceCounts, SkippedDoc, Status, VerifyResult};
pub use runtime::{
    Anchor, Capability, Class, Conclusion, Contract, Field, Json, Pipeline, Policy, Registry, Rejection, Skill, Step,
    Usage, Value, halt, reject,
};
pub use skills::registry as skill_registry;
pub use verify::{Subject, VerifyOptions, run_pipeline, run_repo_verify, run_sigmap_verify, sigmap_verify_pipeline};
