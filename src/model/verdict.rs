//! The outcome of a run, as the library returns it and `--format json` prints it.

use serde::{Deserialize, Serialize};

use super::finding::Finding;

/// Whether a pipeline ran to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// Every step ran and its assertions held.
    Success,
    /// A step stopped the run.
    Halted,
}

/// What a run really judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Checked {
    /// Paths, names, commands and links, against the repository.
    References,
    /// A commit message or a pull request's description, against its change.
    Message,
    /// Sentences, against sources.
    Prose,
    /// The cards whose scope meets the change.
    Cards,
}

/// How the claims came out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ClaimCounts {
    /// The evidence bears them out.
    pub grounded: usize,
    /// The evidence shows them to be false; each is an `error` finding.
    pub ungrounded: usize,
    /// The evidence does not decide.
    pub unverifiable: usize,
}

impl ClaimCounts {
    /// Grounded ÷ (grounded + ungrounded), where anything was decided.
    pub(crate) fn score(self) -> Option<f64> {
        let decided = self.grounded + self.ungrounded;
        (decided > 0).then(|| self.grounded as f64 / decided as f64)
    }
}

impl std::ops::AddAssign for ClaimCounts {
    fn add_assign(&mut self, other: Self) {
        self.grounded += other.grounded;
        self.ungrounded += other.ungrounded;
        self.unverifiable += other.unverifiable;
    }
}

/// How much of the messages could be checked. One that passes may still be false in its unchecked sentences.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SentenceCounts {
    /// They say something of the change that was found true or false.
    pub checked: usize,
    /// All the others.
    pub unchecked: usize,
}

/// Which docs a run checked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DocCounts {
    /// How many docs and cards were checked.
    pub checked: usize,
    /// Those that an audit covers, or that a change writes or may affect, and that were not checked.
    pub skipped: Vec<SkippedDoc>,
}

/// A doc that was not checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SkippedDoc {
    /// Relative to the root.
    pub path: String,
    /// An id, such as `record`.
    pub reason: String,
}

impl SkippedDoc {
    pub(crate) fn new(path: &str, reason: &str) -> Self {
        Self { path: path.to_owned(), reason: reason.to_owned() }
    }
}

/// How well the pipelines themselves have run lately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Health {
    /// `A` from 90, `B` from 75, `C` from 60, else `D`.
    pub grade: char,
    /// From 0 to 100.
    pub score: u8,
}

/// The verdict of one run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VerifyResult {
    /// The version of this format.
    pub schema: u32,
    /// Whether the chain completed.
    pub status: Status,
    /// True when the chain completed and every judge passed.
    pub grounded: bool,
    /// The lowest score that was computed.
    pub judge_score: Option<f64>,
    /// The share of the input that could be read, once `validate-coverage` has run.
    pub coverage: Option<f64>,
    /// How many things were picked for checking.
    pub highlights: usize,
    /// The skill that halted the run.
    pub halted_at: Option<String>,
    /// Why it halted.
    pub reason: Option<String>,
    /// Over the last 20 runs, this one included.
    pub health: Health,
    /// Names the trace in `.skillweave/runs`.
    pub run_id: String,
    /// What was really judged.
    pub checked: Vec<Checked>,
    /// What the text has but there was no evidence for, such as prose without a source.
    pub not_judged: Vec<Checked>,
    /// References, statements about the change and sentences, together.
    pub claims: ClaimCounts,
    /// Which docs were checked, and which were not.
    #[serde(default)]
    pub docs: DocCounts,
    /// Those of the messages, where any was verified.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sentences: Option<SentenceCounts>,
    /// The ids of the cards that apply.
    pub cards: Vec<String>,
    /// Errors and warnings, in reading order.
    pub findings: Vec<Finding>,
    /// What could not be read, known or stored.
    pub notices: Vec<String>,
}
