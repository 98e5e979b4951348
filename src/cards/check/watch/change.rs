//! What a change does to the code that a card watches, wherever it takes that code.

use super::target::{Target, Watchable};
use crate::cards::card::Card;
use crate::cards::check::findings::Findings;
use crate::cards::check::rules::{DEAD_WATCH, WATCHED_CHANGED};
use crate::cards::check::{Check, Watch};
use crate::cards::load::Cards;
use crate::decide::{Excuse, excused};
use crate::git::{Change, FileChange, Version};
use crate::languages::lexer::has_word;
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
        let is_named = |file: &&FileChange| file.versions().any(|side| side.path == watch.path);
        let named: Vec<_> = self.change.own_files().filter(is_named).collect();
        if named.is_empty() && !self.is_lost(watch) {
            return false;
        }
        for side in named.iter().flat_map(|file| file.versions()) {
            Watchable::read(&head.repo, side.file())
                .err()
                .into_iter()
                .for_each(|it| findings.add_unchecked(card, &side.path, it));
        }
        let (before, stated) = (self.before(self.change, watch), watch.find(head).ok());
        let after = stated.clone().or_else(|| self.after(before.as_ref()?));
        let now = after.as_ref().map(|after| &after.fingerprint);
        let is_theirs = |other| self.before(other, watch).is_some_and(|(_, theirs)| Some(&theirs.fingerprint) == now);
        let is_changed = match &before {
            Some((_, before)) => Some(&before.fingerprint) != now,
            None => now.is_some() && watch.reviewed.is_some(),
        };
        let is_reviewed = watch.reviewed.as_ref().map_or(self.is_restamped, |reviewed| Some(reviewed) == now);
        let text = self.cards.text_of(card);
        let in_card = check.locate(&text.body, &watch.written);
        if is_changed && !is_reviewed && !self.change.merged.iter().any(is_theirs) {
            let source = after.as_ref().and_then(|after| Some((self.read(&head.get(&after.path)?.into())?, after)));
            let finding = match source {
                Some((file, after)) => {
                    let what =
                        quoted(if after.name.is_some() { &file.text().body[after.span.clone()] } else { &after.path });
                    let what = if card.is_confidential(&self.cards.settings) { "this".to_owned() } else { what };
                    let message = format!("{what} has changed, so the card `{}` needs a new review", card.id);
                    file.text().finding(&WATCHED_CHANGED, after.span.clone(), message)
                }
                None => {
                    let message = format!("this change removes what the card `{}` watches", card.id);
                    text.finding(&WATCHED_CHANGED, in_card.clone(), message)
                }
            };
            findings.add(card, check, finding);
        }
        if let Some(moved) = after.filter(|_| stated.is_none() && text.body[in_card.clone()] == watch.written) {
            let message = format!("what the card `{}` watches has been renamed or moved", card.id);
            let mut finding = text.finding(&DEAD_WATCH, in_card, message).with_suggestion(Some(moved.written()));
            finding.fixable = true;
            findings.add_own(self.cards, card, excused(finding, Some(Excuse::Advisory)));
        }
        before.is_some() || stated.is_some()
    }

    /// Whether an earlier change took it from where the card says, as far as can be told without parsing.
    fn is_lost(&self, watch: &Watch) -> bool {
        let Some(file) = self.change.head.get(&watch.path) else { return true };
        own_name(watch)
            .is_some_and(|name| self.change.head.repo.source(file.id).is_ok_and(|text| !has_word(&text, name)))
    }

    fn read(&self, side: &Version) -> Option<Watchable> {
        Watchable::read(&self.change.head.repo, side.file()).ok()
    }

    /// The version that the change replaces. Where that is not where the card says, it is known by its fingerprint.
    fn before<'c>(&self, change: &'c Change, watch: &Watch) -> Option<(&'c FileChange, Target)> {
        let (name, reviewed) = (watch.name.as_deref(), watch.reviewed.as_deref());
        let is_stated = |file: &FileChange| file.versions().any(|side| side.path == watch.path);
        let in_file = |file: &'c FileChange| {
            let old =
                file.old.as_ref().filter(|old| is_stated(file) || self.may_hold(old, &watch.path, own_name(watch)))?;
            let old = self.read(old)?;
            let is_it =
                |it: &Target| is_stated(file) || reviewed.map_or(name.is_some(), |known| it.fingerprint == known);
            let renamed = || old.with_fingerprint(reviewed.filter(|_| is_stated(file))?, name?, |_| true);
            Some((file, old.target(name).filter(is_it).or_else(renamed)?))
        };
        let (stated, others): (Vec<_>, Vec<_>) = change.files.iter().partition(|file| is_stated(file));
        stated.into_iter().find_map(in_file).or_else(|| only(others.into_iter().filter_map(in_file)))
    }

    /// Where it went: with its file, to a new name in that, or to another file that did not have it.
    fn after(&self, (file, before): &(&FileChange, Target)) -> Option<Target> {
        let sides = |file: &FileChange| {
            Some((file.old.as_ref().and_then(|old| self.read(old)), self.read(file.new.as_ref()?)?))
        };
        let name = before.name.as_deref();
        let renamed = |(old, new): &(Option<Watchable>, Watchable)| {
            let had: Vec<_> = old.iter().flat_map(|old| old.names(name.unwrap_or_default())).collect();
            new.with_fingerprint(&before.fingerprint, name?, |name| !had.iter().any(|had| had == name))
        };
        let in_place = sides(file).and_then(|sides| sides.1.target(name).or_else(|| renamed(&sides)));
        let own = name.and_then(|name| name.rsplit(['.', ':']).next());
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

/// Without its owner.
fn own_name(watch: &Watch) -> Option<&str> {
    watch.name.as_ref()?.rsplit(['.', ':']).next()
}

fn only<T>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|_| all.next().is_none())
}
