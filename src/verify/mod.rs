//! Wires settings, evidence, the judge and the skills into a run.

mod citations;
mod editing;
mod explain;
pub mod fix;
#[cfg(test)]
mod fuzz;
mod guide;
mod library;
mod occasion;
mod request;
pub mod rules;
mod session;

pub use citations::cited_by;
pub use editing::{Editing, Referent, verify_message};
pub use guide::{cards_near, query_for};
pub use library::{Subject, VerifyOptions, run_pipeline, run_repo_verify, run_sigmap_verify, sigmap_verify_pipeline};
pub use request::{Mode, PolicyFrom, Request, read_text};
pub use session::{Session, settings_of};
