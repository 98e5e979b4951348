//! `forbid` and `forbid_code`, on a change.

use super::allow;
use super::blame::{self, Matches, Origin};
use super::changed::{ByPath, Changed};
use super::enforce::Checker;
use super::finder::Finder;
use super::findings::{Aside, Findings};
use super::kinds::Check;
use crate::cards::card::Card;
use crate::decide::Excuse;
use crate::languages::structure::{Match, Source};
use crate::model::parallel;
use crate::text::Span;

/// Below this many files, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

/// One check of one card.
pub struct Forbid<'a> {
    pub checker: &'a Checker<'a>,
    pub card: &'a Card,
    pub check: &'a Check,
    pub finder: &'a Finder,
}

/// What a change leaves in one file.
struct Left<'a> {
    changed: &'a Changed<'a>,
    matches: Vec<(Match, Origin)>,
    /// Why there may be more.
    unchecked: Option<String>,
}

impl<'a> Forbid<'a> {
    pub fn run(&self, findings: &mut Findings) {
        let mut left = self.left_by(&self.checker.files);
        let is_blamed =
            |left: &[Left]| left.iter().flat_map(|it| &it.matches).any(|(_, origin)| *origin != Origin::Old);
        // What a merge brings in is old on the side that it comes from.
        for other in &self.checker.merged {
            for theirs in if is_blamed(&left) { self.left_by(other) } else { Vec::new() } {
                let own = left.iter_mut().find(|own| own.changed.file.path() == theirs.changed.file.path());
                let pairs = own.into_iter().flat_map(|own| &mut own.matches).zip(theirs.matches);
                pairs.filter(|(_, theirs)| theirs.1 == Origin::Old).for_each(|(own, _)| own.1 = Origin::Old);
            }
        }
        left.iter().for_each(|left| self.report(left, findings));
    }

    fn report(&self, left: &Left, findings: &mut Findings) {
        left.unchecked.iter().for_each(|why| findings.add_unchecked(self.card, left.changed.file.path(), why));
        let Ok([_, source]) = left.changed.sources() else { return };
        let mut blamed: Vec<_> = left.matches.iter().filter(|(_, origin)| *origin != Origin::Old).collect();
        blamed.dedup_by_key(|(found, _)| self.finder.place_of(source, found));
        let (checked, exemptions) = ((self.card, self.check), self.checker.options.exemptions);
        for (found, origin) in blamed {
            let reason = allow::reason(source, &found.span, &self.card.id);
            let aside = match (origin, reason.as_deref()) {
                (_, Some(reason)) if allow::holds(Some(reason), exemptions) => {
                    findings.add_allowed(checked, &source.text, found, reason);
                    continue;
                }
                (Origin::MovedIn, _) => {
                    Aside { words: ", which this change moves into its scope", excuse: Some(Excuse::Inherited) }
                }
                (_, reason) => Aside::of_refusal(reason, exemptions),
            };
            findings.add_match(checked, &source.text, found, aside);
        }
    }

    fn left_by(&self, files: &ByPath<'a>) -> Vec<Left<'a>> {
        let mut files = files.in_scope(self.card);
        files.retain(|changed| changed.file.versions().any(|side| self.finder.reads(&side.path)));
        let mut left = parallel::map(&files, PARALLEL_FROM, |changed| self.left_in(changed));
        if left.iter().all(|left| left.matches.is_empty()) {
            return left;
        }
        let before = parallel::map(&left, PARALLEL_FROM, |left| self.matches_of(left));
        let (positions, matches): (Vec<_>, Vec<_>) = (0..).zip(before).filter_map(|(at, it)| Some((at, it?))).unzip();
        for (at, origins) in positions.into_iter().zip(blame::origins(&matches, self.finder)) {
            let own: &mut Left = &mut left[at];
            own.matches.iter_mut().zip(origins).for_each(|(found, origin)| found.1 = origin);
        }
        left
    }

    /// Every match counts as new so far.
    fn left_in(&self, changed: &'a Changed<'a>) -> Left<'a> {
        let mut left = Left { changed, matches: Vec::new(), unchecked: None };
        let Some(new) = changed.file.new.as_ref().filter(|new| self.finder.reads(&new.path)) else { return left };
        let is_moved_only = self.was_in_scope(changed) && changed.file.old.as_ref().is_some_and(|old| old.id == new.id);
        if !self.checker.ends_in_scope(self.card, self.check, changed.file) {
            return left;
        }
        let found = changed.diff().and_then(|diff| Ok((diff, &changed.sources()?[1]))).map_err(ToString::to_string);
        match found.and_then(|(diff, source)| Ok((diff, source, self.finder.find(source)?))) {
            Ok((diff, source, found)) => {
                let error =
                    self.finder.blind_spots(source, &found).into_iter().find(|error| blame::is_edited(diff, error));
                left.unchecked = error.map(|error| Finder::syntax_error(source, error));
                left.matches = found.into_iter().map(|found| (found, Origin::New)).collect();
            }
            Err(why) => left.unchecked = Some(why).filter(|_| !is_moved_only),
        }
        if !left.matches.is_empty() && self.finder.skips_module(&self.checker.change.head, &new.path) {
            left.matches.clear();
        }
        left
    }

    fn was_in_scope(&self, changed: &Changed) -> bool {
        changed
            .file
            .old
            .as_ref()
            .is_some_and(|old| self.check.covers(self.card, &old.path) && self.finder.reads(&old.path))
    }

    /// `None` for a file that cannot be read.
    fn matches_of(&self, left: &Left<'a>) -> Option<Matches<'a>> {
        let (diff, [old, new]) = (left.changed.diff().ok()?, left.changed.sources().ok()?);
        let marked = |source: &Source, span: &Span| {
            let reason = allow::reason(source, span, &self.card.id);
            (span.clone(), allow::holds(reason.as_deref(), self.checker.options.exemptions))
        };
        let found = self.finder.find(old);
        let mut before: Vec<_> = found.iter().flatten().map(|found| marked(old, &found.span)).collect();
        let after: Vec<_> = left.matches.iter().map(|(found, _)| marked(new, &found.span)).collect();
        // A change that mends the syntax brings into view what was there already.
        if found.is_err() || !self.finder.blind_spots(old, &[]).is_empty() {
            let unedited =
                after.iter().filter_map(|(span, is_allowed)| Some((blame::before(diff, span)?, *is_allowed)));
            before.extend(unedited);
            before.sort_by_key(|(span, _)| (span.start, span.end));
            before.dedup();
        }
        let is_test = !before.is_empty() && self.finder.skips_module(self.checker.change.base(), &old.text.name);
        Some(Matches { diff, old: before, new: after, was_outside: is_test || !self.was_in_scope(left.changed) })
    }
}
