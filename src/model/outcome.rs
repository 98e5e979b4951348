//! How some claims came out.

use super::finding::Finding;
use super::verdict::ClaimCounts;

#[derive(Debug, Default)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub counts: ClaimCounts,
    /// A notice for each place where work was cut short. These lower the run's coverage.
    pub limits: Vec<String>,
}

impl Outcome {
    /// Counts a claim that does not hold. Only an error counts against the score.
    pub fn record(&mut self, finding: Option<Finding>) {
        if finding.as_ref().is_some_and(Finding::is_error) {
            self.counts.ungrounded += 1;
        } else {
            self.counts.unverifiable += 1;
        }
        self.findings.extend(finding);
    }
}

impl std::ops::AddAssign for Outcome {
    fn add_assign(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.counts += other.counts;
        self.limits.extend(other.limits);
    }
}
