//! What `skillweave explain` says of one doc, and whether an expectation agrees with it.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::expectation::{Expectation, Place, UNKNOWN_REASON};

#[derive(Deserialize)]
pub struct Explanation {
    skipped: Option<String>,
    references: Vec<Reference>,
    #[serde(skip)]
    pub path: String,
    #[serde(skip)]
    pub source: String,
}

#[derive(Deserialize)]
struct Reference {
    text: String,
    line: usize,
    column: usize,
    kind: String,
    verdict: String,
    reasons: Vec<String>,
    rule: Option<String>,
    severity: Option<String>,
}

impl Reference {
    fn is_checked(&self) -> bool {
        self.kind != "text"
    }

    fn is_grounded(&self) -> bool {
        self.verdict == "grounded"
    }

    /// Old rot in a change is excused too, whatever its verdict.
    fn is_excused(&self) -> bool {
        !self.is_grounded() && self.severity.is_none()
    }
}

impl Explanation {
    /// Says what `explain` gives instead, where the expectation does not hold.
    pub fn check(&self, expected: &Expectation) -> Result<()> {
        let skipped = self.skipped.as_deref();
        if let Expectation::Skipped { reason, .. } = expected {
            ensure!(skipped.context("the doc is read")? == reason, "it is skipped as `{}`", skipped.unwrap());
            return Ok(());
        }
        ensure!(skipped.is_none(), "the doc is skipped as `{}`", skipped.unwrap());
        let at = |place: &Place| Vec::from_iter(self.references.iter().filter(|it| self.place(it) == *place));
        let (holds, place) = match expected {
            Expectation::Excused(ids, place) => {
                (at(place).iter().any(|it| it.is_excused() && ids.iter().all(|id| it.reasons.contains(id))), place)
            }
            Expectation::Grounded(place) => (at(place).iter().any(|it| it.is_grounded()), place),
            Expectation::Ignored(place) => (!self.overlapping(place)?.iter().any(|it| it.is_checked()), place),
            _ => unreachable!("`{expected}` names no doc"),
        };
        ensure!(holds, "explain gives {}", self.describe_line(place.line));
        Ok(())
    }

    /// The references that have a severity, as `expectation::brief` writes a finding.
    pub fn findings(&self) -> impl Iterator<Item = String> {
        self.references.iter().filter_map(|it| {
            Some(format!("{} {} {}", it.severity.as_ref()?, it.rule.as_deref().unwrap_or_default(), self.place(it)))
        })
    }

    /// Why the doc, or each reference in it that does not hold, gives no finding.
    pub fn excuses(&self) -> Vec<Expectation> {
        if let Some(reason) = self.skipped.clone() {
            return vec![Expectation::Skipped { reason, path: self.path.clone() }];
        }
        let excuse = |it: &Reference| {
            let ids = if it.reasons.is_empty() { vec![UNKNOWN_REASON.to_owned()] } else { it.reasons.clone() };
            Expectation::Excused(ids, self.place(it))
        };
        self.references.iter().filter(|it| it.is_checked() && it.is_excused()).map(excuse).collect()
    }

    pub fn grounded(&self) -> impl Iterator<Item = Expectation> {
        self.references.iter().filter(|it| it.is_grounded()).map(|it| Expectation::Grounded(self.place(it)))
    }

    fn place(&self, reference: &Reference) -> Place {
        Place::new(&self.path, reference.line, &reference.text)
    }

    /// The text must be on its line, or a slip in the case would be ignored too.
    fn overlapping(&self, place: &Place) -> Result<Vec<&Reference>> {
        let source = self.source.replace("\r\n", "\n");
        let line = source.split(['\n', '\r']).nth(place.line - 1).unwrap_or_default();
        let offset = line.find(&place.text).context("that text is not on that line")?;
        let start = line[..offset].chars().count() + 1;
        let end = start + place.text.chars().count();
        let overlaps = |it: &&Reference| it.column < end && start < it.column + it.text.chars().count();
        Ok(self.references.iter().filter(|it| it.line == place.line).filter(overlaps).collect())
    }

    fn describe_line(&self, line: usize) -> String {
        let describe = |it: &Reference| {
            let severity = it.severity.as_deref().unwrap_or("no finding");
            format!("`{}` ({}, {}, {severity}, reasons: {})", it.text, it.kind, it.verdict, it.reasons.join(","))
        };
        let found: Vec<_> = self.references.iter().filter(|it| it.line == line).map(describe).collect();
        if found.is_empty() { "no reference on that line".to_owned() } else { found.join(", ") }
    }
}
