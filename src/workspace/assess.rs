//! One claim, from its resolution to its finding.

use super::fault::Fault;
use super::reading::Reading;
use super::removal::{self, Removed};
use super::side::Side;
use super::{Past, Workspace};
use crate::checks::{Claim, Context, Fit, Reason, Resolution, Target};
use crate::index::Certainty;
use crate::model::finding::Finding;

#[derive(Default)]
pub struct Assessment {
    /// What it resolves to.
    pub target: Option<Target>,
    /// The id and the meaning of each thing that bore on it.
    pub reasons: Vec<(&'static str, &'static str)>,
    pub finding: Option<Finding>,
    /// It did not hold before the change either.
    pub is_old: bool,
}

impl Assessment {
    /// Whether what might have been a claim turned out to be none, as a string does that is given to any parameter.
    pub fn is_no_reference(&self) -> bool {
        self.finding.is_none() && self.reasons.contains(&Reason::NoReference.described())
    }
}

impl Workspace {
    pub(super) fn assess(&self, reading: &Reading, claim: &Claim) -> Assessment {
        let context = Context::new(&self.index, reading.page, claim);
        if self.is_of_release(reading, claim) {
            return self.assess_released(reading, &context);
        }
        let key = (format!("{:?}", claim.reference), claim.site);
        let now = reading.resolutions.get(key, || claim.reference.resolve(&context));
        let holds = |target: &Target| Assessment { target: Some(target.clone()), ..Assessment::default() };
        let problem = match &*now {
            Resolution::Unknown(reason) => {
                return Assessment { reasons: vec![reason.described()], ..Assessment::default() };
            }
            Resolution::Found(target) if target.fit == Fit::Exact => return holds(target),
            Resolution::Found(target) => Err(target),
            Resolution::Absent(problem) | Resolution::Mismatch(problem) => Ok(problem),
        };
        let removal = |side: usize, origin: &str, find: &dyn Fn() -> Option<Removed>| {
            reading
                .removals
                .get((format!("{}{:?}", context.text(), claim.reference), claim.site, origin.to_owned(), side), find)
        };
        let never_held = |once: &Option<Removed>, side: Option<&Side>| match problem {
            Ok(problem) => {
                self.decide(reading, &context, self.never_held(reading, &context, problem, once.as_ref()), side)
            }
            Err(target) => holds(target),
        };
        let against = |(number, side): (usize, &Side)| {
            let origin =
                self.origins(side, reading, claim).next().filter(|_| !self.is_newly_meant(side, reading, claim));
            let path = origin.map_or(context.path, |origin| origin.page.path());
            let removed = removal(number, path, &|| {
                let earlier = side.earlier(&self.index);
                removal::removed(&context, &now, earlier, path)
                    .or_else(|| removal::renamed_within(&context, &now, earlier, self.origins(side, reading, claim)))
            });
            match (origin, &*removed) {
                (Some(origin), Some(removed)) => {
                    let fault = self.broken(&context, removed);
                    // Another doc's words may only happen to be the same, so what they meant there is a hint and no more.
                    let is_own = origin.is_same_doc
                        || removed.target.declared.is_some()
                        || removal::came_with_its_section(&context, side.earlier(&self.index), origin);
                    let certainty = if is_own { fault.certainty } else { Certainty::Guess };
                    self.decide(reading, &context, Fault { certainty, ..fault }, Some(side))
                }
                (Some(_), None) => problem.map_or_else(holds, |problem| {
                    let reasons = problem.open.filter(|&open| open == Reason::NoReference).map(Reason::described);
                    Assessment { is_old: true, reasons: Vec::from_iter(reasons), ..Assessment::default() }
                }),
                (None, once) => never_held(once, Some(side)),
            }
        };
        match &self.past {
            // In a merge, that it was false in any parent is enough.
            Past::Change(sides) => {
                let all = sides.iter().enumerate().map(against);
                all.max_by_key(|one| (one.is_old, one.finding.as_ref().map(|finding| finding.severity)))
                    .unwrap_or_default()
            }
            Past::History(..) => {
                let may_be_rot = problem.map_or_else(
                    |target| target.fit == Fit::Distant,
                    |problem| !matches!(problem.open, Some(Reason::Used | Reason::NoReference)),
                );
                let removed = removal(0, "", &|| may_be_rot.then(|| self.removed_in_history(&context, &now)).flatten());
                let rotten = removed
                    .iter()
                    .find(|removed| self.was_cited(reading, &context, removed))
                    .map(|removed| self.decide(reading, &context, self.broken(&context, removed), None));
                match (rotten, &*removed) {
                    (Some(rotten), _) if rotten.finding.is_some() => rotten,
                    // A name in an open scope is as much a slip for having once been right.
                    (Some(rotten), Some(once)) if !once.is_namesake => {
                        let slip = (!once.suppliers.is_empty()).then(|| never_held(&removed, None));
                        slip.filter(|slip| slip.finding.is_some()).unwrap_or(rotten)
                    }
                    // A link that leads nowhere is as broken for having once led to a namesake.
                    _ => never_held(&removed, None),
                }
            }
            Past::Unknown => never_held(&None, None),
        }
    }
}
