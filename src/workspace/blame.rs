//! Which claims a change answers for: those that it writes, and those that held before it. Old rot is not its fault.

use std::sync::Arc;

use super::Workspace;
use super::reading::Reading;
use super::side::{Origin, Side};
use crate::checks::Claim;
use crate::decide::{self, Signal};
use crate::index::classify;

impl Workspace {
    /// Whether a claim is worth assessing: it is not exempt, and in a change it is new or depends on a fact that is lost.
    pub(super) fn is_in_question(&self, reading: &Reading, claim: &Claim) -> bool {
        let is_doubted = |side: &Side| {
            let is_unmoved = |origin: Origin| origin.page.path() == reading.page.path();
            let is_new = || {
                side.change().file(reading.page.path()).is_some()
                    && !self.origins(side, reading, claim).next().is_some_and(is_unmoved)
                    || self.is_newly_meant(side, reading, claim)
            };
            reading.page.keys_of(claim).any(|key| side.losses.has(key)) || !claim.reference.is_in_passing() && is_new()
        };
        let is_exempt = || reading.skips(claim) || decide::is_exempt(reading.page, claim, &self.settings);
        // A change that brings an exemption is still told what that hides.
        let may_be_new = |side: &Side| side.settings.is_some() || side.change().file(reading.page.path()).is_some();
        (!self.sides().is_empty() || !claim.reference.is_in_passing())
            && self.sides().iter().all(is_doubted)
            && (!is_exempt()
                || self.sides().iter().any(|side| may_be_new(side) && !self.was_exempt(side, reading, claim)))
    }

    /// Where the claim stood before the change. One that is new has no place.
    pub(super) fn origins<'a>(
        &self,
        side: &'a Side,
        reading: &Reading<'a>,
        claim: &'a Claim,
    ) -> Box<dyn Iterator<Item = Origin<'a>> + 'a> {
        let page = reading.page;
        if side.change().file(page.path()).is_some() {
            return Box::new(side.origins(page.path(), reading.text(claim), &self.settings));
        }
        let skipped = side
            .settings
            .as_ref()
            .map_or(reading.skipped, |earlier| decide::of_path(page.path(), &earlier.docs, false));
        Box::new(std::iter::once(Origin { page, claim, is_same_doc: true, skipped }))
    }

    /// The signals that the claim had in every place where it stood before the change.
    pub(super) fn old_signals(&self, side: &Side, reading: &Reading, claim: &Claim) -> Arc<Vec<Signal>> {
        let read = || {
            let settings = side.settings.as_ref().unwrap_or(&self.settings);
            let of_origin = |origin: Origin| {
                let is_for_export = classify::is_for_export(origin.page.path()).then_some(Signal::OtherProject);
                self.cues(origin.page, origin.claim, settings)
                    .into_iter()
                    .chain(origin.skipped)
                    .chain(is_for_export)
                    .collect::<Vec<_>>()
            };
            let all = self.origins(side, reading, claim).map(of_origin);
            all.reduce(|all, one| all.into_iter().filter(|signal| one.contains(signal)).collect()).unwrap_or_default()
        };
        if side.change().file(reading.page.path()).is_none() {
            return Arc::new(read());
        }
        reading.old_signals.get((std::ptr::from_ref(side).addr(), reading.text(claim).to_owned()), read)
    }

    fn was_exempt(&self, side: &Side, reading: &Reading, claim: &Claim) -> bool {
        self.old_signals(side, reading, claim).iter().any(|signal| signal.is_exempt())
    }

    /// Whether what was only told of the past is now said of the present, which makes it a new claim.
    pub(super) fn is_newly_meant(&self, side: &Side, reading: &Reading, claim: &Claim) -> bool {
        let is_past = |signals: &[Signal]| signals.iter().any(|signal| matches!(signal, Signal::Past | Signal::Record));
        side.change().file(reading.page.path()).is_some()
            && is_past(&self.old_signals(side, reading, claim))
            && reading.skipped.is_none()
            && !is_past(&self.cues(reading.page, claim, &self.settings))
    }
}
