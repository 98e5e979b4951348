//! Wires settings, evidence, the judge and the skills into a run.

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

pub use guide::cards_near;
pub use library::{VerifyOptions, run_pipeline, run_sigmap_verify, sigmap_verify_pipeline};
pub use request::{Mode, PolicyFrom, Request, read_text};
pub use session::{Session, settings_of};
