//! `--fix`: the renames that are certain, and whatever else those make necessary.

mod file;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use self::file::Draft;
pub use self::file::Rewritten;
use super::rules;
use super::session::Session;
use crate::git::{Change, Snapshot};
use crate::judge;
use crate::model::finding::{self, Finding};
use crate::model::verdict::VerifyResult;
use crate::skills::Subject;
use crate::text::Text;

/// A fix can break something else: a renamed heading breaks the links to it, which the next round fixes.
const MAX_ROUNDS: usize = 8;

/// What `--fix` would do. Nothing is written until [`Self::write`].
pub struct Plan {
    pub files: Vec<Rewritten>,
    /// Each file that cannot be rewritten, and why.
    pub refused: Vec<(String, Error)>,
    /// The findings that it fixes, those that its own edits bring about too.
    pub fixed: Vec<Finding>,
    /// The verdict once the files are rewritten.
    pub left: VerifyResult,
}

impl Plan {
    /// Fixes those findings of the session's `verdict` that are `is_wanted`.
    pub fn new(session: &Session, verdict: &VerifyResult, is_wanted: impl Fn(&Finding) -> bool) -> Result<Self> {
        let mut refused = Vec::new();
        // An edit in one file may count on one in another, so the work starts again without a file that is refused.
        loop {
            let mut work = Work::on(session, session.host.head());
            let is_allowed = |path: &str| refused.iter().all(|(refused, _)| refused != path);
            let left = work.finish(verdict, &is_wanted, is_allowed)?;
            let (known, mut files) = (refused.len(), Vec::new());
            for (path, draft) in work.drafts {
                match draft.on_disk(head_of(session)?) {
                    Ok(file) => files.push(file),
                    Err(cause) => refused.push((path, cause)),
                }
            }
            if refused.len() == known {
                return Ok(Self { files, refused, fixed: work.fixed, left: with_judged(left, verdict) });
            }
        }
    }

    /// A file that cannot be written is refused after all, and its findings are left.
    pub fn write(&mut self) {
        for file in std::mem::take(&mut self.files) {
            let Err(cause) = file.write() else {
                self.files.push(file);
                continue;
            };
            self.left.findings.extend(self.fixed.extract_if(.., |finding| finding.path == file.path));
            self.refused.push((file.path, cause));
        }
        finding::sort(&mut self.left.findings);
    }
}

/// Each file that fixing `findings` rewrites, as it is in `snapshot` and with its new text.
pub(super) fn in_memory(
    session: &Session,
    snapshot: &Arc<Snapshot>,
    findings: &[Finding],
) -> Result<Vec<(Text, String)>> {
    let (mut work, mut wanted) = (Work::on(session, Some(snapshot)), findings);
    // Only the first round takes `findings`. Later ones fix what its edits broke.
    while work.round(std::mem::take(&mut wanted).iter(), |_| true)?.is_some() {}
    Ok(work.drafts.into_values().map(Draft::into_texts).collect())
}

/// Edits that are made in memory, and verified there.
struct Work<'a> {
    session: &'a Session,
    /// With the edits so far. `None` for a text, which is not rewritten.
    snapshot: Option<Arc<Snapshot>>,
    drafts: BTreeMap<String, Draft>,
    fixed: Vec<Finding>,
    /// What the last round's edits broke.
    broken: Vec<Finding>,
    rounds: usize,
}

impl<'a> Work<'a> {
    fn on(session: &'a Session, snapshot: Option<&Arc<Snapshot>>) -> Self {
        let (drafts, fixed, broken, rounds) = Default::default();
        Self { session, snapshot: snapshot.cloned(), drafts, fixed, broken, rounds }
    }

    /// Goes on until the session's verdict has nothing more to fix, and gives that verdict.
    fn finish(
        &mut self,
        verdict: &VerifyResult,
        is_wanted: impl Fn(&Finding) -> bool,
        is_allowed: impl Fn(&str) -> bool,
    ) -> Result<VerifyResult> {
        let mut left = verdict.clone();
        while let Some(edited) = self.round(left.findings.iter().filter(|finding| is_wanted(finding)), &is_allowed)? {
            left = self.session.verify_again(self.session.host.subject.with_head(&edited)?)?;
        }
        // A link from a doc that is not being verified may be one that cannot follow.
        let is_known = |it: &Finding| left.findings.iter().any(|left| place_of(left) == place_of(it));
        self.broken.retain(|finding| finding.cause.is_some() && !is_known(finding));
        left.findings.append(&mut self.broken);
        Ok(left)
    }

    /// Fixes what is `wanted` and what the last round broke, and gives the new snapshot if any edit was made.
    fn round<'f>(
        &mut self,
        wanted: impl Iterator<Item = &'f Finding>,
        is_allowed: impl Fn(&str) -> bool,
    ) -> Result<Option<Arc<Snapshot>>> {
        let Some(before) = self.snapshot.clone().filter(|_| self.rounds < MAX_ROUNDS) else { return Ok(None) };
        // What the last edits broke comes first, since those tell exactly what became of it.
        let mut due: Vec<_> = self.broken.iter().cloned().chain(wanted.cloned()).collect();
        due.retain(|finding| finding.fixable && is_allowed(&finding.path));
        due.sort_by(|a, b| a.path.cmp(&b.path));
        if !self.edit(&before, &due)? {
            return Ok(None);
        }
        let texts = self.drafts.iter().map(|(path, draft)| (path.as_str(), draft.text()));
        let edited = Arc::new(before.with_texts(texts)?);
        let change = Arc::new(Change::of_rewrites(&before, &edited)?);
        self.broken =
            self.session.verify_again(Subject::Change { change, committed: false, commits: Vec::new() })?.findings;
        (self.snapshot, self.rounds) = (Some(Arc::clone(&edited)), self.rounds + 1);
        Ok(Some(edited))
    }

    /// Says whether any edit was made. `due` is sorted by path.
    fn edit(&mut self, snapshot: &Snapshot, due: &[Finding]) -> Result<bool> {
        let before = self.fixed.len();
        for findings in due.chunk_by(|a, b| a.path == b.path) {
            let path = &findings[0].path;
            let Some(file) = snapshot.get(path) else { continue };
            let draft = match self.drafts.remove(path) {
                Some(draft) => draft,
                None => Draft::of(snapshot.text(file)?),
            };
            self.fixed.extend(self.drafts.entry(path.clone()).or_insert(draft).fix(findings).into_iter().cloned());
        }
        Ok(self.fixed.len() > before)
    }
}

fn place_of(finding: &Finding) -> (&str, u32, u32) {
    (&finding.path, finding.line, finding.column)
}

fn head_of(session: &Session) -> Result<&Snapshot> {
    Ok(session.host.head().context("only a repository's files are rewritten")?)
}

/// Models and the repository's own skills are not asked again, so what they found stands.
fn with_judged(mut left: VerifyResult, first: &VerifyResult) -> VerifyResult {
    let is_asked_again =
        |id: &str| rules::all().any(|rule| rule.id == id) && judge::RULES.iter().all(|rule| rule.id != id);
    left.findings.extend(first.findings.iter().filter(|finding| !is_asked_again(&finding.rule)).cloned());
    finding::sort(&mut left.findings);
    left
}
