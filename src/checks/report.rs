//! What the checks of messages and of SigMap's CONTEXT answer with.

use crate::model::finding::Finding;

#[derive(Default)]
pub struct Report {
    pub grounded: usize,
    pub unverifiable: usize,
    /// Each statement that does not hold, and whether the evidence leaves no other reading of it.
    pub faults: Vec<(Finding, bool)>,
    /// Where work was cut short, or a file could not be read.
    pub limits: Vec<String>,
}
