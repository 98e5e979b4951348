//! Wires settings, evidence, the judge and the skills into a run.

mod citations;
mod config;
mod editing;
mod explain;
pub mod fix;
mod guide;
mod library;
mod occasion;
mod request;
pub mod rules;
mod selection;
mod session;

pub use citations::cited_by;
pub use config::settings_of;
pub use editing::{Editing, Referent, verify_message};
pub use library::{Subject, VerifyOptions, run_pipeline, run_repo_verify, run_sigmap_verify, sigmap_verify_pipeline};
pub use request::{Mode, PolicyFrom, Request, read_text};
pub use selection::{cards_near, query_for};
pub use session::Session;
