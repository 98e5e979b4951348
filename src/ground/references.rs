//! Holds each claim of some docs against the evidence, and blames a change only for what it wrote or broke.

use std::sync::Arc;

use super::anchors::Anchors;
use super::case::{Case, Reading};
use super::impact::{Impact, Side};
use super::lost_word::may_be_lost;
use super::past::Past;
use super::verdict::{Certainty, Fault, Verdict};
use super::{Outcome, kinds};
use crate::claims::{Claim, Doc, Genre, Stance, is_doc};
use crate::evidence::{Evidence, History};
use crate::model::finding::{Finding, Severity};
use crate::model::parallel;
use crate::model::role::Role;
use crate::model::settings::{Exemptions, Settings};
use crate::text::count;
use crate::text::word::Key;

/// Below this many claims, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 64;

#[derive(Clone, Copy)]
pub enum Against<'a> {
    Change(&'a Impact),
    Audit(&'a Evidence),
    /// The docs are answers about the repository, and no part of it.
    Input(&'a Evidence),
}

/// A claim that is to be checked.
struct Open<'a> {
    claim: &'a Claim,
    reading: &'a Reading<'a>,
    /// For each parent of a change, where the doc was that made this claim there. `None` where it is new.
    origins: Vec<Option<&'a str>>,
    /// Only the change itself has exempted it.
    is_newly_exempt: bool,
}

pub fn references(against: Against, docs: &[(Arc<Doc>, Vec<Claim>)], settings: &Settings) -> Outcome {
    let (evidence, sides) = match against {
        Against::Change(impact) => (&impact.evidence, impact.sides.as_slice()),
        Against::Audit(evidence) | Against::Input(evidence) => (evidence, &[][..]),
    };
    let readings: Vec<_> = docs.iter().map(|(doc, claims)| reading(against, doc, claims)).collect();
    let readings = readings.iter().filter(|reading| reading.genre != Genre::Record);
    let claims = readings.flat_map(|reading| reading.claims.iter().map(move |claim| (reading, claim)));
    let mut open: Vec<_> = claims.filter_map(|(reading, claim)| Open::of(reading, claim, sides, settings)).collect();
    open.retain(|open| open.could_fail(evidence, sides));

    if !open.is_empty() {
        evidence.snapshot.fetch_absent(|path| Role::of(path) != Role::Mute || is_doc(path, &settings.docs));
    }
    let history = (matches!(against, Against::Audit(_)) && !open.is_empty()).then(|| History::of(&evidence.snapshot));
    learn_words(evidence, history.as_ref(), &open);
    let anchors = Anchors::default();
    let past = history.as_ref().map_or(Past::Unknown, Past::History);
    let judge = |open: &Open| {
        let case = Case { claim: open.claim, reading: open.reading, evidence, past, anchors: &anchors };
        if sides.is_empty() { Some(kinds::check(&case)) } else { judge_in_change(case, sides, &open.origins) }
    };
    let mut verdicts = parallel::map(&open, PARALLEL_FROM, judge);
    excuse_mentioned(evidence, &mut verdicts);

    let mut outcome = Outcome { notices: history.iter().flat_map(History::limits).collect(), ..Outcome::default() };
    let unread = evidence.vocabulary.unread();
    if unread > 0 {
        outcome
            .notices
            .push(format!("{} could not be searched: too large, or not in this clone", count(unread, "source file")));
    }
    for (open, verdict) in open.iter().zip(verdicts) {
        match verdict {
            None => {}
            Some(Verdict::Grounded) => outcome.counts.grounded += 1,
            Some(Verdict::Unverifiable) => outcome.counts.unverifiable += 1,
            Some(Verdict::Fails(mut fault)) => {
                // A word that was never seen may be in a file that was not searched.
                if unread > 0 && !fault.is_loss && !kinds::words(open.claim).is_empty() {
                    fault.certainty = fault.certainty.min(Certainty::Likely);
                }
                outcome.record(open.finding(fault, settings));
            }
        }
    }
    outcome
}

impl Outcome {
    /// Counts a claim that does not hold. Only an error counts against the score.
    pub fn record(&mut self, finding: Option<Finding>) {
        if finding.as_ref().is_some_and(Finding::is_error) {
            self.counts.ungrounded += 1;
        } else {
            self.counts.unverifiable += 1;
        }
        self.findings.extend(finding);
    }
}

fn reading<'a>(against: Against, doc: &'a Doc, claims: &'a [Claim]) -> Reading<'a> {
    let (path, genre) = match against {
        Against::Input(_) => ("", Genre::Answer),
        _ => (doc.text.name.as_str(), Genre::of(&doc.text.name)),
    };
    Reading::new(doc, claims, path, genre)
}

impl<'a> Open<'a> {
    fn of(reading: &'a Reading, claim: &'a Claim, sides: &'a [Side], settings: &Settings) -> Option<Self> {
        let text = &reading.doc.text.body[claim.span.clone()];
        let is_ignored = |settings: &Settings| settings.ignore.iter().any(|pattern| pattern.matches(text));
        let is_exempt = claim.exempt || is_ignored(settings);
        let mut origins = Vec::new();
        let mut was_exempt = sides.is_empty();
        for side in sides {
            let earlier_settings = side.settings.as_ref().unwrap_or(settings);
            let (origin, had_comment) = if side.change().file(reading.path).is_some() {
                let said = side.said(reading.path, text);
                // A claim that was only mentioned, or was in no doc, and is now made in earnest is new.
                let said =
                    said.filter(|said| said.claim.stance < Stance::Elsewhen || claim.stance >= said.claim.stance);
                (said.map(|said| said.path.as_str()), said.is_some_and(|said| said.claim.exempt))
            } else {
                (Some(reading.path), claim.exempt)
            };
            if origin == Some(reading.path) && !side.doubts(claim) {
                return None;
            }
            was_exempt |= had_comment || is_ignored(earlier_settings) || !is_doc(reading.path, &earlier_settings.docs);
            origins.push(origin);
        }
        (!(is_exempt && was_exempt)).then_some(Self { claim, reading, origins, is_newly_exempt: is_exempt })
    }

    /// An old claim about a word fails only where the change took a declaration of it.
    fn could_fail(&self, evidence: &Evidence, sides: &[Side]) -> bool {
        let words = kinds::words(self.claim);
        let mut old_in = sides.iter().zip(&self.origins).filter(|(_, origin)| origin.is_some());
        words.is_empty()
            || old_in.all(|(side, _)| words.iter().any(|word| may_be_lost(evidence, side, self.claim, word)))
    }

    fn finding(&self, fault: Fault, settings: &Settings) -> Option<Finding> {
        let severity = match fault.certainty {
            Certainty::Hunch => return None,
            Certainty::Likely => Severity::Warning,
            Certainty::Certain => Severity::Error,
        };
        let finding = self.reading.doc.text.finding(fault.rule, self.claim.span.clone(), fault.message);
        let fixable = fault.is_fixable && severity == Severity::Error && !self.is_newly_exempt;
        let finding = Finding { severity, fixable, suggestion: fault.suggestion, note: fault.note, ..finding };
        let finding = settings.levelled(finding)?;
        match (self.is_newly_exempt, settings.exemptions) {
            (false, _) => Some(finding),
            (true, _) if !finding.is_error() => None,
            (true, Exemptions::Allow) => {
                Some(finding.with_severity(Severity::Warning).with_note("this change exempts it"))
            }
            (true, Exemptions::Refuse) => Some(finding.with_note("this change exempts it, which the config refuses")),
        }
    }
}

/// Reads the tree once, for as many words as the checks will ask about.
fn learn_words(evidence: &Evidence, history: Option<&History>, open: &[Open]) {
    let words: Vec<&str> = open.iter().flat_map(|open| kinds::words(open.claim)).collect();
    if words.is_empty() {
        return;
    }
    evidence.vocabulary.learn(&words);
    // Only the whole vocabulary can show what a new, unknown name was meant to be.
    let is_new = |open: &&Open| open.origins.iter().all(Option::is_none);
    let is_unknown = |word: &str| !evidence.vocabulary.usages(Key::of(word)).iter().any(|usage| usage.is_in_product());
    if open.iter().filter(is_new).flat_map(|open| kinds::words(open.claim)).any(is_unknown) {
        evidence.vocabulary.learn_all();
    }
    history.into_iter().for_each(History::learn_words);
}

/// `None` for a claim that was false before the change. In a merge, that it was false in any parent is enough.
fn judge_in_change(case: Case, sides: &[Side], origins: &[Option<&str>]) -> Option<Verdict> {
    let mut worst = Verdict::Grounded;
    for (side, origin) in sides.iter().zip(origins) {
        let case = Case { past: Past::Change(side), ..case };
        let verdict = match (kinds::check(&case), origin) {
            (Verdict::Fails(fault), Some(origin)) => Verdict::Fails(blamed(fault, &case, side, origin)?),
            (Verdict::Unverifiable, Some(_)) => return None,
            (verdict, _) => verdict,
        };
        let rank = |verdict: &Verdict| if let Verdict::Fails(fault) = verdict { Some(fault.certainty) } else { None };
        if rank(&verdict) >= rank(&worst) {
            worst = verdict;
        }
    }
    Some(worst)
}

/// The fault of an old claim, if the change is its cause.
fn blamed(fault: Fault, case: &Case, side: &Side, origin: &str) -> Option<Fault> {
    if !kinds::words(case.claim).is_empty() {
        return fault.is_loss.then_some(fault);
    }
    let reading = Reading::new(case.reading.doc, case.reading.claims, origin, case.genre());
    let before = Case { reading: &reading, evidence: side.base(), past: Past::Unknown, ..*case };
    if !matches!(kinds::check(&before), Verdict::Grounded) {
        return None;
    }
    if fault.is_loss {
        return Some(fault);
    }
    // The removal of a path has been weighed already; here only a namesake among the fixtures went.
    if fault.rule.id == kinds::MISSING_PATH.id && origin == case.reading.path {
        return None;
    }
    let certainty = Certainty::when(case.claim.stance < Stance::Negated);
    // Another doc's words may only happen to be the same, so what they meant there is a hint and no more.
    let is_same_doc = side.moved(origin) == Some(case.reading.path);
    let (cause, moved) = if origin == case.reading.path {
        ("this change breaks it", None)
    } else {
        (
            if is_same_doc { "this change moves the doc" } else { "it held in another doc" },
            kinds::relocated(case, origin),
        )
    };
    let message = format!("{cause}: {}", fault.message);
    Some(Fault {
        certainty,
        message,
        is_loss: true,
        is_fixable: is_same_doc && moved.is_some(),
        suggestion: moved.or(fault.suggestion),
        unless_mentioned: None,
        ..fault
    })
}

fn excuse_mentioned(evidence: &Evidence, verdicts: &mut [Option<Verdict>]) {
    let mut faults: Vec<_> = verdicts
        .iter_mut()
        .filter_map(|verdict| if let Some(Verdict::Fails(fault)) = verdict { Some(fault) } else { None })
        .filter(|fault| fault.certainty > Certainty::Hunch)
        .filter_map(|fault| Some((fault.unless_mentioned.take()?, fault)))
        .collect();
    let paths: Vec<_> = faults.iter().map(|(path, _)| path.clone()).collect();
    let mentioned = evidence.mentioned(&paths.iter().map(String::as_str).collect::<Vec<_>>());
    for (_, fault) in faults.iter_mut().filter(|(path, _)| mentioned.contains(path.as_str())) {
        fault.certainty = if fault.is_loss { fault.certainty.weaker() } else { Certainty::Hunch };
    }
}
