//! The built-in skills, one a file: each is a contract and a call into the folders below.

mod check_cards;
mod extract_highlights;
mod gate;
mod ground_claims;
mod host;
mod load_change;
mod load_context;
mod memory_update;
mod parse_input;
mod prose;
mod select_cards;
mod state;
mod validate_coverage;

pub use extract_highlights::{BoundaryJudge, HIGHLIGHTS};
pub use gate::VERDICT;
pub use host::{Host, Subject};
pub use load_context::{context_folder, lacks_a_subject};
pub use state::{INPUT, MESSAGE, SOURCES, Sources};
pub use validate_coverage::COVERAGE;

use crate::model::rule::Rule;
use crate::runtime::Registry;

pub const RULES: &[&Rule] = &[&parse_input::UNREADABLE_DOC];

/// The pipeline for a change, or for a whole repository.
pub const REPO_VERIFY: &str = "repo-verify";
/// The pipeline for one text.
pub const SIGMAP_VERIFY: &str = "sigmap-verify";

/// The built-in skills and the three shipped pipelines.
pub fn registry() -> Registry {
    let mut registry = Registry::new();
    registry.input(INPUT);
    registry.input(SOURCES);
    registry.input(MESSAGE);
    registry.add(load_change::LoadChange);
    registry.add(select_cards::SelectCards);
    registry.add(load_context::LoadContext);
    registry.add(parse_input::ParseInput);
    registry.add(validate_coverage::ValidateCoverage);
    registry.add(extract_highlights::ExtractHighlights);
    registry.add(ground_claims::GroundClaims);
    registry.add(check_cards::CheckCards);
    registry.add(gate::Gate);
    registry.add(memory_update::MemoryUpdate);
    registry.add_pipeline("document-grounding", include_str!("../../pipelines/document-grounding.pipeline.yaml"));
    registry.add_pipeline(SIGMAP_VERIFY, include_str!("../../pipelines/sigmap-verify.pipeline.yaml"));
    registry.add_pipeline(REPO_VERIFY, include_str!("../../pipelines/repo-verify.pipeline.yaml"));
    registry
}
