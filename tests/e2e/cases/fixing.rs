//! What `--fix` must make of a case: the files that it lists, and in any case a finished job.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::expectation::{brief, findings};
use super::files::Action;
use super::run::Run;

/// It changes the case's files, so it comes last.
pub fn check(run: &Run) -> Result<()> {
    let before = run.verdict()?;
    let is_fixable = |finding: &Value| finding["fixable"] == true;
    if !findings(&before).any(is_fixable) || run.case.run.is_some() {
        ensure!(run.case.fixed.is_none(), "it lists fixed files, but nothing is fixable");
        return Ok(());
    }
    let mut changed = BTreeMap::from_iter(run.fix()?);
    for edit in run.case.fixed.iter().flatten() {
        let Action::Write(expected) = &edit.action else { bail!("`--fix` only rewrites files") };
        let given = changed.remove(&edit.path).unwrap_or_default();
        ensure!(given == *expected, "after `--fix`, {} holds:\n{}", edit.path, String::from_utf8_lossy(&given));
    }
    ensure!(run.case.fixed.is_none() || changed.is_empty(), "`--fix` also rewrote {:?}", changed.keys());
    let known: Vec<_> = findings(&before).map(brief).collect();
    let after = run.verdict()?;
    let wrong = findings(&after).filter(|finding| is_fixable(finding) || !known.contains(&brief(finding)));
    let wrong: Vec<_> = wrong.map(brief).collect();
    ensure!(wrong.is_empty(), "after `--fix`, these are fixable or new: {wrong:#?}");
    Ok(())
}
