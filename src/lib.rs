//! skillweave keeps what is written about a repository true.
//!
//! [`run_sigmap_verify`] holds a text against a repository and its sources, as `skillweave verify --input` does.
//! To add a step, implement [`Skill`], add it to the [`skill_registry`], and give a pipeline that names it to
//! [`run_pipeline`]. Nothing in the library prints or exits.

mod cards;
mod checks;
#[doc(hidden)]
pub mod cli;
mod decide;
mod documents;
mod git;
mod index;
mod judge;
mod languages;
mod model;
mod report;
mod runtime;
mod setup;
pub mod sigmap;
mod skills;
mod text;
mod verify;
mod workspace;

pub use model::finding::{Finding, Severity};
pub use model::verdict::{Checked, ClaimCounts, DocCounts, Health, SentenceCounts, SkippedDoc, Status, VerifyResult};
pub use runtime::{
    Anchor, Capability, Class, Contract, Field, Pipeline, Policy, Registry, Rejection, Skill, Step, Value, halt, reject,
};
pub use skills::registry as skill_registry;
pub use verify::{VerifyOptions, run_pipeline, run_sigmap_verify, sigmap_verify_pipeline};
