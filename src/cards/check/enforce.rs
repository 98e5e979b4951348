//! Runs each check of each card that a change calls up.

use rustc_hash::FxHashMap;

use super::changed::{ByPath, Changed};
use super::finder::Finder;
use super::findings::Findings;
use super::forbid::Forbid;
use super::kinds::{Check, Test};
use super::standing::Former;
use super::{Options, Report, watch};
use crate::cards::card::{Card, Review};
use crate::cards::lint::too_large_to_compile;
use crate::cards::load::Cards;
use crate::git::{Change, FileChange};

pub struct Checker<'a> {
    pub change: &'a Change,
    pub options: Options,
    pub files: ByPath<'a>,
    /// The same files, against each side that is merged in.
    pub merged: Vec<ByPath<'a>>,
    /// The cards in force that the change writes, as it leaves them, by id.
    rewritten: FxHashMap<&'a str, &'a Card>,
}

pub fn run(policy: &Cards, head: &Cards, change: &Change, former: &Former, options: Options) -> Report {
    let files = Changed::all(change, change);
    let merged: Vec<_> = change.merged.iter().map(|other| Changed::all(other, change)).collect();
    let rewritten = head.all().iter().filter(|card| card.is_in_force() && change.file(&card.path).is_some());
    let checker = Checker {
        change,
        options,
        files: ByPath::of(&files),
        merged: merged.iter().map(|files| ByPath::of(files)).collect(),
        rewritten: rewritten.map(|card| (card.id.as_str(), card)).collect(),
    };
    let (mut findings, mut finders, mut checked) = (Findings::new([policy, head]), FxHashMap::default(), 0);
    let checking = policy.all().iter().filter(|card| card.is_in_force() && !card.checks.is_empty());
    for card in checking.filter(|card| !checker.files.in_scope(card).is_empty()) {
        checked += 1;
        for check in &card.checks {
            match &check.test {
                Test::Forbid(ban) => {
                    let finder = finders.entry(ban).or_insert_with(|| Finder::new(ban));
                    Forbid { checker: &checker, card, check, finder }.run(&mut findings);
                    if finder.has_failed() {
                        findings.add_own(policy, card, too_large_to_compile(policy, card, check));
                    }
                }
                Test::ForbidPath(paths) => checker.forbid_path((card, check), paths, &mut findings),
                Test::Keep(kept) => checker.keep((card, check), kept, &mut findings),
                Test::RequireChange { paths, when } => {
                    checker.require_change((card, check), paths, when.as_deref(), &mut findings);
                }
                Test::Watch(_) => {}
            }
        }
    }
    // A watch asks for a new review, which only the head's card can have. Without one, the base's still binds.
    for card in head.all().iter().filter(|card| card.is_in_force()) {
        let before = former.get(card.path.as_str());
        let is_restamped = change.file(&card.path).is_some() && before.is_none_or(|old| old.stamp != card.stamp);
        let is_loose = before.is_some() && !is_restamped && card.review != Review::Sealed;
        let binding =
            is_loose.then(|| policy.all().iter().find(|old| old.id == card.id && old.is_in_force())).flatten();
        let watcher = watch::Watcher { cards: head, card: binding.unwrap_or(card), change, is_restamped };
        checked += usize::from(watcher.run(&mut findings) && checker.files.in_scope(card).is_empty());
    }
    Report { findings: findings.finish(), notices: Vec::new(), checked }
}

impl Checker<'_> {
    /// A range is judged by its base's cards, whose scope the range may have moved along with the files.
    pub fn ends_in_scope(&self, card: &Card, check: &Check, file: &FileChange) -> bool {
        let mut cards = [card].into_iter().chain(self.rewritten.get(card.id.as_str()).copied());
        file.new.as_ref().is_some_and(|new| cards.any(|card| check.covers(card, &new.path)))
    }
}
