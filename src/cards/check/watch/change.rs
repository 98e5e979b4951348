//! What a change does to the code that a card watches, wherever it takes that code.

use std::sync::Arc;

use super::target::{Target, Watchable, own_name};
use crate::cards::card::Card;
use crate::cards::check::findings::Findings;
use crate::cards::check::rules::{DEAD_WATCH, WATCHED_CHANGED};
use crate::cards::check::{Check, Watch};
use crate::cards::load::Cards;
use crate::decide::{Excuse, excused};
use crate::git::{Change, FileChange, Version};
use crate::languages::lexer::has_word;
use crate::model::finding::Finding;
use crate::model::iter::only;
use crate::text::{path, quoted};

pub struct Watcher<'a> {
    pub cards: &'a Cards,
    pub card: &'a Card,
    pub change: &'a Change,
    /// Whether the change gives the card a new reviewer, date or commit.
    pub is_restamped: bool,
}

impl Watcher<'_> {
    /// Says whether the change touches any file that the card watches.
    pub fn run(&self, findings: &mut Findings) -> bool {
        let touched = self.card.watches().filter(|(check, watch)| self.check(check, watch, findings));
        touched.count() > 0
    }

    fn check(&self, check: &Check, watch: &Watch, findings: &mut Findings) -> bool {
        let (card, head) = (self.card, &self.change.head);
        let named: Vec<_> = self.change.own_files().filter(|file| is_stated(watch, file)).collect();
        if named.is_empty() && !self.is_lost(watch) {
            return false;
        }
        for side in named.iter().flat_map(|file| file.versions()) {
            if let Err(cause) = self.cards.watched.get(&head.repo, side.file()) {
                findings.add_unchecked(card, &side.path, cause);
            }
        }
        let (before, stated) = (self.before(self.change, watch), watch.find(head, &self.cards.watched).ok());
        let after = stated.clone().or_else(|| self.after(before.as_ref()?));
        let now = after.as_ref().map(|after| &after.fingerprint);
        let is_theirs = |other| self.before(other, watch).is_some_and(|(_, theirs)| Some(&theirs.fingerprint) == now);
        let is_changed = match &before {
            Some((_, before)) => Some(&before.fingerprint) != now,
            None => now.is_some() && watch.reviewed.is_some(),
        };
        let is_reviewed = watch.reviewed.as_ref().map_or(self.is_restamped, |reviewed| Some(reviewed) == now);
        if is_changed && !is_reviewed && !self.change.merged.iter().any(is_theirs) {
            findings.add(
                card,
                check,
                after.as_ref().and_then(|after| self.changed(after)).unwrap_or_else(|| self.removed(check, watch)),
            );
        }
        if let Some(moved) = after.filter(|_| stated.is_none()).and_then(|after| self.moved(check, watch, &after)) {
            findings.add_own(self.cards, card, moved);
        }
        before.is_some() || stated.is_some()
    }

    fn changed(&self, after: &Target) -> Option<Finding> {
        let file = self.read(&self.change.head.get(&after.path)?.into())?;
        let what = match &after.name {
            _ if self.card.is_confidential(&self.cards.settings) => "this".to_owned(),
            name => quoted(name.as_ref().unwrap_or(&after.path)),
        };
        let message = format!("{what} has changed, so the card `{}` needs a new review", self.card.id);
        Some(file.text().finding(&WATCHED_CHANGED, after.span.clone(), message))
    }

    fn removed(&self, check: &Check, watch: &Watch) -> Finding {
        let message = format!("this change removes what the card `{}` watches", self.card.id);
        check.finding(self.cards, self.card, &WATCHED_CHANGED, &watch.written, message)
    }

    /// `None` where the card no longer has the old place.
    fn moved(&self, check: &Check, watch: &Watch, after: &Target) -> Option<Finding> {
        let text = self.cards.text_of(self.card);
        let span =
            Some(check.locate(&text.body, &watch.written)).filter(|span| text.body[span.clone()] == watch.written)?;
        let message = format!("what the card `{}` watches has been renamed or moved", self.card.id);
        let finding = text.finding(&DEAD_WATCH, span, message).with_suggestion(Some(after.written()));
        Some(excused(Finding { fixable: true, ..finding }, Some(Excuse::Advisory)))
    }

    /// Whether an earlier change took it from where the card says, as far as can be told without parsing.
    fn is_lost(&self, watch: &Watch) -> bool {
        let Some(file) = self.change.head.get(&watch.path) else { return true };
        watch
            .name
            .as_deref()
            .map(own_name)
            .is_some_and(|name| self.change.head.repo.source(file.id).is_ok_and(|text| !has_word(&text, name)))
    }

    fn read(&self, side: &Version) -> Option<Arc<Watchable>> {
        self.cards.watched.get(&self.change.head.repo, side.file()).ok()
    }

    /// The version that the change replaces. Where that is not where the card says, it is known by its fingerprint.
    fn before<'c>(&self, change: &'c Change, watch: &Watch) -> Option<(&'c FileChange, Target)> {
        let (name, reviewed) = (watch.name.as_deref(), watch.reviewed.as_deref());
        let in_file = |file: &'c FileChange| {
            let old = file
                .old
                .as_ref()
                .filter(|old| is_stated(watch, file) || self.may_hold(old, &watch.path, name.map(own_name)))?;
            let old = self.read(old)?;
            let is_it = |it: &Target| {
                is_stated(watch, file) || reviewed.map_or(name.is_some(), |known| it.fingerprint == known)
            };
            let renamed = || old.with_fingerprint(reviewed.filter(|_| is_stated(watch, file))?, name?, |_| true);
            Some((file, old.target(name).filter(is_it).or_else(renamed)?))
        };
        let (stated, others): (Vec<_>, Vec<_>) = change.files.iter().partition(|file| is_stated(watch, file));
        stated.into_iter().find_map(in_file).or_else(|| only(others.into_iter().filter_map(in_file)))
    }

    /// Where it went: with its file, to a new name in that, or to another file that did not have it.
    fn after(&self, (file, before): &(&FileChange, Target)) -> Option<Target> {
        let sides = |file: &FileChange| {
            Some((file.old.as_ref().and_then(|old| self.read(old)), self.read(file.new.as_ref()?)?))
        };
        let name = before.name.as_deref();
        let renamed = |(old, new): &(Option<Arc<Watchable>>, Arc<Watchable>)| {
            let had: Vec<_> = old.iter().flat_map(|old| old.names(name.unwrap_or_default())).collect();
            new.with_fingerprint(&before.fingerprint, name?, |name| !had.iter().any(|had| had == name))
        };
        let in_place = sides(file).and_then(|sides| sides.1.target(name).or_else(|| renamed(&sides)));
        let own = name.map(own_name);
        let arrived = |other: &FileChange| {
            let is_candidate = other.new.as_ref().is_some_and(|new| self.may_hold(new, &before.path, own));
            let (old, new) = is_candidate.then(|| sides(other))??;
            let is_it = |it: &Target| name.is_some() || it.fingerprint == before.fingerprint;
            new.target(name).filter(is_it).filter(|_| old.is_none_or(|old| old.target(name).is_none()))
        };
        in_place.or_else(|| only(self.change.files.iter().filter_map(arrived)))
    }

    /// A quick test that a file is of the same kind as the one at `like`, and has the name.
    fn may_hold(&self, side: &Version, like: &str, name: Option<&str>) -> bool {
        path::extension(&side.path) == path::extension(like)
            && name.is_none_or(|name| self.change.head.repo.source(side.id).is_ok_and(|text| has_word(&text, name)))
    }
}

/// Whether either side of the file is where the card says.
fn is_stated(watch: &Watch, file: &FileChange) -> bool {
    file.versions().any(|side| side.path == watch.path)
}
