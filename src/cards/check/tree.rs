//! The cards' checks on all the code that is there, with no change to blame.

use rustc_hash::FxHashMap;

use super::changed::read;
use super::files::is_kept;
use super::finder::Finder;
use super::findings::{Aside, Findings};
use super::kinds::{Check, Test};
use super::rules::NOT_KEPT;
use super::{Report, allow, watch};
use crate::cards::card::Card;
use crate::cards::formats::is_card;
use crate::cards::lint;
use crate::cards::load::Cards;
use crate::cards::touched::Touched;
use crate::git::{File, Kind};
use crate::languages::structure::{Match, Source};
use crate::model::parallel;
use crate::model::settings::Exemptions;
use crate::text::{Text, count};

/// Below this many files, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 8;

type Search<'a> = (&'a Card, &'a Check, &'a Finder);

/// What one search finds in one file: each match with the reason that a comment gives for it, and why there may be
/// more.
type Found = (Vec<(Match, Option<String>)>, Option<String>);

/// `require_change` needs a change, and is left out.
pub fn check_tree(cards: &Cards, chosen: &[&Card], exemptions: Exemptions) -> Report {
    let snapshot = &cards.snapshot;
    let all: Touched<File> =
        snapshot.files().filter(|file| !is_card(file.path)).map(|file| (file.path, file)).collect();
    let checks = || chosen.iter().flat_map(|&card| card.checks.iter().map(move |check| (card, check)));
    let bans = checks().filter_map(|(_, check)| if let Test::Forbid(ban) = &check.test { Some(ban) } else { None });
    let finders: FxHashMap<_, _> = bans.map(|ban| (ban, Finder::new(ban))).collect();
    let (mut findings, mut linter, mut faults) = (Findings::new([cards]), lint::Checks::of(cards), Vec::new());
    let mut searches = FxHashMap::<&str, (File, Vec<Search>)>::default();
    for (card, check) in checks() {
        faults.extend(linter.faults(card, check));
        let mut files: Vec<File> = all.in_scope(&card.scope).map(|&(_, file)| file).collect();
        files.sort_by_key(|file| file.path);
        files.dedup();
        match &check.test {
            Test::Forbid(ban) => {
                for file in
                    files.into_iter().filter(|file| check.covers(card, file.path) && finders[ban].reads(file.path))
                {
                    searches.entry(file.path).or_insert((file, Vec::new())).1.push((card, check, &finders[ban]));
                }
            }
            Test::ForbidPath(paths) => {
                files
                    .iter()
                    .filter(|file| paths.matches(file.path))
                    .for_each(|it| findings.add_path(card, check, it.path));
            }
            Test::Keep(kept) if !is_kept(snapshot, card, kept, &mut findings) => {
                let message = format!("no file in the scope of `{}` has its `keep` text", card.id);
                findings.add(card, check, check.finding(cards, card, &NOT_KEPT, kept, message));
            }
            Test::Watch(watched) => faults.extend(watch::outdated(cards, card, check, watched)),
            Test::Keep(_) | Test::RequireChange { .. } => {}
        }
    }
    let allowed = search(cards, &Vec::from_iter(searches.into_values()), exemptions, &mut findings);
    let notices = (allowed > 0).then(|| format!("comments allow {}", count(allowed, "line")));
    Report { findings: [findings.finish(), faults].concat(), notices: Vec::from_iter(notices), checked: chosen.len() }
}

/// Parses each file once for all its searches. Gives the number of matches that comments allow.
fn search(cards: &Cards, files: &[(File, Vec<Search>)], exemptions: Exemptions, findings: &mut Findings) -> usize {
    let (snapshot, mut allowed) = (&cards.snapshot, 0);
    snapshot.repo.fetch_absent(files.iter().filter(|(file, _)| file.kind == Kind::File).map(|(file, _)| file.id));
    let in_file = |(file, searches): &(File, Vec<Search>)| {
        let source = read(&snapshot.repo, *file).map(|body| Source::new(Text::new(file.path, body)));
        let run = |search: &Search| match &source {
            Ok(source) => search_in(cards, source, search),
            Err(cause) => (Vec::new(), Some(cause.to_string())),
        };
        let found: Vec<Found> = searches.iter().map(run).collect();
        let text =
            source.ok().filter(|_| found.iter().any(|(matches, _)| !matches.is_empty())).map(|source| source.text);
        (text.unwrap_or_default(), found)
    };
    for ((file, searches), (text, found)) in files.iter().zip(parallel::map(files, PARALLEL_FROM, in_file)) {
        for (&(card, check, _), (matches, unchecked)) in searches.iter().zip(found) {
            unchecked.into_iter().for_each(|why| findings.add_unchecked(card, file.path, why));
            for (found, reason) in matches {
                if allow::holds(reason.as_deref(), exemptions) {
                    allowed += 1;
                } else {
                    findings.add_match((card, check), &text, &found, Aside::of_refusal(reason.as_deref(), exemptions));
                }
            }
        }
    }
    allowed
}

fn search_in(cards: &Cards, source: &Source, &(card, _, finder): &Search) -> Found {
    let mut matches = match finder.find(source) {
        Ok(matches) if !matches.is_empty() && finder.skips_module(&cards.snapshot, &source.text.name) => Vec::new(),
        Ok(matches) => matches,
        Err(why) => return (Vec::new(), Some(why)),
    };
    matches.dedup_by_key(|found| finder.place_of(source, found));
    let error = finder.blind_spots(source, &matches).first().map(|it| Finder::syntax_error(source, it));
    let with_reason = |found: Match| {
        let reason = allow::reason(source, &found.span, &card.id);
        (found, reason)
    };
    (matches.into_iter().map(with_reason).collect(), error)
}
