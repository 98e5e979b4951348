//! `forbid_path`, `keep` and `require_change`, on a change.

use rustc_hash::FxHashMap;

use super::changed::{Changed, read};
use super::enforce::Checker;
use super::expression::Expression;
use super::findings::{Aside, Findings};
use super::kinds::Check;
use super::rules::{CHANGE_REQUIRED, NOT_KEPT};
use crate::cards::card::Card;
use crate::cards::formats::is_card;
use crate::decide::Excuse;
use crate::git::{File, FileChange, Kind, Snapshot, TextDiff, Unreadable, Version};
use crate::model::finding::Finding;
use crate::text::glob::Globs;
use crate::text::{Span, Text, quoted};

impl Checker<'_> {
    pub fn forbid_path(&self, (card, check): (&Card, &Check), paths: &Globs, findings: &mut Findings) {
        let is_forbidden = |side: &Option<Version>| {
            side.as_ref().is_some_and(|it| card.scope.covers(&it.path) && paths.matches(&it.path))
        };
        for Changed { file, .. } in self.files.in_scope(card) {
            let mut sides = self.change.merged.iter().filter_map(|other| other.file(file.path())).chain([*file]);
            if is_forbidden(&file.new) && !sides.any(|side| is_forbidden(&side.old)) {
                findings.add_path(card, check, file.path());
            }
        }
    }

    pub fn keep(&self, (card, check): (&Card, &Check), kept: &str, findings: &mut Findings) {
        let may_have_had =
            |file: &FileChange| match file.old.as_ref().map(|old| read(&self.change.head.repo, old.file())) {
                Some(Ok(text)) => find(&text, kept).is_some(),
                Some(Err(cause)) => cause != Unreadable::Binary,
                None => false,
            };
        let mut lost = None;
        for changed in self.files.in_scope(card) {
            let diff = match changed.diff() {
                Ok(diff) => diff,
                Err(_) if !may_have_had(changed.file) => continue,
                Err(cause) => {
                    findings.add_unchecked(card, changed.file.path(), cause);
                    continue;
                }
            };
            if self.ends_in_scope(card, check, changed.file) && find(&diff.new.body, kept).is_some() {
                return;
            }
            // What one of the other sides lacked already was taken out there.
            let others = self.change.merged.iter().filter_map(|other| other.file(changed.file.path()));
            let mut others = others.filter_map(|theirs| theirs.diff(&self.change.head.repo).ok());
            if lost.is_none()
                && card.scope.covers(&diff.old.name)
                && others.all(|it| find(&it.old.body, kept).is_some())
            {
                lost = find(&diff.old.body, kept).map(|span| (&diff.old, span));
            }
        }
        if let Some((old, span)) = lost.filter(|_| !is_kept(&self.change.head, card, kept, findings)) {
            let kept = quoted(&old.body[span.clone()]);
            let message = format!("the card `{}` requires {kept}, which this change takes out of its scope", card.id);
            findings.add(card, check, old.finding(&NOT_KEPT, span, message));
        }
    }

    pub fn require_change(
        &self,
        (card, check): (&Card, &Check),
        paths: &Globs,
        when: Option<&str>,
        findings: &mut Findings,
    ) {
        if self.change.files.iter().flat_map(FileChange::versions).any(|version| paths.matches(&version.path)) {
            return;
        }
        // To resolve a conflict is not to change the file.
        let is_merged_in = |file: &FileChange| {
            let commits = self.change.merged.iter().filter(|other| other.base_commit != self.change.base_commit);
            commits.filter_map(|other| other.file(file.path())).any(|theirs| theirs.old != file.old)
        };
        let when = when.map(Expression::new);
        for changed in self.files.in_scope(card).into_iter().filter(|changed| !is_merged_in(changed.file)) {
            let path = changed.file.path();
            let message = format!("the card `{}` requires other files to change along with `{path}`", card.id);
            let finding = match (changed.diff(), &when) {
                (Ok(diff), Some(when)) => match changed_match(diff, when) {
                    Some((text, span)) => text.finding(&CHANGE_REQUIRED, span, message),
                    None if when.has_failed() => {
                        return findings.add_unchecked(card, path, "`when` is too large to compile");
                    }
                    None => continue,
                },
                (Err(cause), Some(_)) => {
                    findings.add_unchecked(card, path, cause);
                    continue;
                }
                (diff, None) => match diff.ok().and_then(|diff| Some((diff, diff.added_lines().next()?))) {
                    Some((diff, line)) => diff.new.finding(&CHANGE_REQUIRED, line.start..line.start, message),
                    None => Finding::new(&CHANGE_REQUIRED, path, message),
                },
            };
            let excuse = (!self.options.is_whole_branch).then_some(Excuse::Unproven);
            return findings.add_with(card, check, finding, Aside { excuse, ..Aside::default() });
        }
    }
}

/// Whether some file in the card's scope has the text.
pub fn is_kept(snapshot: &Snapshot, card: &Card, kept: &str, findings: &mut Findings) -> bool {
    let scope = card.scope.folders().flat_map(|folder| snapshot.under(folder));
    let scope: Vec<File> = scope.filter(|file| card.scope.covers(file.path) && !is_card(file.path)).collect();
    snapshot.repo.fetch_absent(scope.iter().filter(|file| file.kind == Kind::File).map(|file| file.id));
    let mut unread = Vec::new();
    let is_kept = scope.into_iter().any(|file| {
        read(&snapshot.repo, file)
            .map_err(|cause| unread.push((file.path, cause)))
            .is_ok_and(|it| find(&it, kept).is_some())
    });
    unread.into_iter().filter(|_| !is_kept).for_each(|(path, cause)| findings.add_unchecked(card, path, cause));
    is_kept
}

/// With either kind of line ending.
fn find(text: &str, kept: &str) -> Option<Span> {
    let kept = kept.trim_end_matches('\n');
    [kept, &kept.replace('\n', "\r\n")].into_iter().find_map(|kept| text.find(kept).map(|at| at..at + kept.len()))
}

/// The first match on a line that is added, or else on one that is removed. A line that only moves is neither.
fn changed_match<'a>(diff: &'a TextDiff, expression: &Expression) -> Option<(&'a Text, Span)> {
    let mut surplus = FxHashMap::<&str, isize>::default();
    diff.added_texts().for_each(|line| *surplus.entry(line.trim()).or_default() += 1);
    diff.removed_texts().for_each(|line| *surplus.entry(line.trim()).or_default() -= 1);
    let added = diff.added_lines().map(|line| (&diff.new, line));
    let mut lines = added.chain(diff.removed_lines().map(|line| (&diff.old, line)));
    lines.find_map(|(text, span)| {
        let line = Some(&text.body[span.clone()]).filter(|line| surplus[line.trim()] != 0)?;
        let found = expression.for_text(line)?.find(line)?;
        Some((text, span.start + found.start()..span.start + found.end()))
    })
}
