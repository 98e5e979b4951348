//! How a claim fails and what ties it to the repository: all that the decision table asks, but for the signals in the text.

use super::Workspace;
use super::reading::Reading;
use super::removal::Removed;
use crate::checks::{Binding, Context, Fit, Problem, Reason, Site};
use crate::decide::{self, Failure, Signal, Tie};
use crate::index::classify::Audience;
use crate::index::{Certainty, Fact};
use crate::languages::{Kind, is_code};
use crate::model::rule::Rule;
use crate::text::word::is_placeholder;

/// A claim that does not hold, before signals are read.
pub struct Fault {
    pub rule: &'static Rule,
    pub failure: Failure,
    pub tie: Option<Tie>,
    /// Whether its syntax says that it is this repository's, whatever else does.
    pub is_bound: bool,
    pub reasons: Vec<Reason>,
    /// Those that follow from facts, and not from the text.
    pub signals: Vec<Signal>,
    pub message: String,
    /// The id of the rename or the removal behind it.
    pub cause: Option<String>,
    pub note: Option<String>,
    pub suggestion: Option<String>,
    /// That of the suggestion.
    pub certainty: Certainty,
}

impl Workspace {
    pub(super) fn broken(&self, context: &Context, removed: &Removed) -> Fault {
        let is_supplied = !removed.suppliers.is_empty();
        let is_long_standing = || {
            let days = self.history().zip(removed.moment).and_then(|(history, moment)| history.days_since(moment));
            removed.target.declared.is_some()
                && !removed.is_closed
                && !context.is_for_insiders()
                && days.is_some_and(decide::is_long_standing)
        };
        let is_guess = removed.target.declared.as_ref().is_some_and(|declared| declared.kind == Kind::Guess);
        let signals = [
            (removed.is_namesake, if is_guess { Signal::Guessed } else { Signal::Namesake }),
            (is_long_standing(), Signal::LongStanding),
            (removed.has_left, Signal::Departed),
            (
                !removed.is_namesake && !context.claim.reference.is_followed() && self.is_transient(removed),
                Signal::Transient,
            ),
        ];
        Fault {
            rule: removed.rule,
            failure: if removed.moment.is_some() {
                Failure::Rotten { is_supplied }
            } else {
                Failure::Broken { is_supplied }
            },
            tie: Some(Tie::Held),
            is_bound: removed.is_bound,
            reasons: removed.suppliers.clone(),
            signals: signals.into_iter().filter_map(|(is_raised, signal)| is_raised.then_some(signal)).collect(),
            message: removed.cause.message.clone(),
            cause: Some(removed.cause.id.clone()),
            note: removed.cause.note.clone(),
            suggestion: removed.successor.as_ref().map(|successor| successor.text.clone()),
            certainty: removed.successor.as_ref().map_or(Certainty::Guess, |successor| successor.certainty),
        }
    }

    /// `once` is the removal of what it would have meant, had it been written earlier. The costly questions are asked only
    /// while a finding is still possible.
    pub(super) fn never_held(
        &self,
        reading: &Reading,
        context: &Context,
        problem: &Problem,
        once: Option<&Removed>,
    ) -> Fault {
        let reference = &context.claim.reference;
        let is_old_way = reading.is_migration_guide && once.is_some();
        let once = once.filter(|once| !once.is_namesake && once.suppliers.is_empty() && once.target.fit == Fit::Exact);
        let slip = reference.nearest(context);
        let mut reasons = Vec::from_iter(problem.open.filter(|_| once.is_none()));
        let tie = match problem.binding {
            Binding::Bound => Some(Tie::Bound),
            _ if slip.as_ref().is_some_and(|slip| slip.is_misspelling) => Some(Tie::Spelling),
            // A comment as often tells from which file of another project some code comes.
            Binding::Bare if context.page.document.is_source && is_code(&problem.subject) => None,
            Binding::Bare if context.audience() > Audience::Users => Some(Tie::Purpose),
            Binding::Bare | Binding::Plain if reasons.is_empty() || slip.is_some() => {
                // What a list says of its entries may name anything.
                let is_aside = matches!(context.claim.kind, "symbol" | "variable")
                    && context.claim.site != Site::Fence
                    && !context.page.document.leads_entry(context.claim.token);
                ((!is_aside || slip.is_some()) && reading.peers.are_siblings(context)).then_some(Tie::Siblings)
            }
            _ => None,
        };
        let (mut signals, mut is_supplied) = (Vec::from_iter(is_old_way.then_some(Signal::Past)), false);
        if tie.is_some() && (reasons.is_empty() || slip.is_some()) {
            let suppliers = reference.suppliers(context);
            // That its scope is open is no sign that this name is in it.
            let is_openness = |reason| {
                problem.open.is_some()
                    && matches!(
                        reason,
                        Reason::Wildcard | Reason::ForeignBase | Reason::Unreadable | Reason::UnlistedCommands
                    )
            };
            is_supplied = suppliers.iter().any(|it| it.place.is_some() || !is_openness(it.reason));
            reasons.extend(suppliers.iter().map(|supplier| supplier.reason));
            let is_loose = problem.binding > Binding::Bound && context.audience() != Audience::Asker;
            signals.extend(
                (is_loose && !is_supplied && once.is_none() && reading.peers.are_strangers(context))
                    .then_some(Signal::OtherProject),
            );
        }
        let is_folder =
            context.claim.kind == "path" && context.claim.site != Site::Fence && context.text().ends_with('/');
        signals
            .extend((is_folder && once.is_none() && context.audience() != Audience::Asker).then_some(Signal::Folder));
        let depends_on_sources = || reference.depends_on().iter().any(|fact| matches!(fact, Fact::Name(_)));
        signals
            .extend((!self.index.sources.unread().is_empty() && depends_on_sources()).then_some(Signal::UnreadSource));
        signals.extend(is_placeholder(&problem.subject).then_some(Signal::Placeholder));
        let failure = match (reasons.is_empty(), slip.is_some() && !is_supplied) {
            (true, _) => Failure::Absent,
            (false, true) => Failure::NearMiss,
            (false, false) => Failure::Unlisted,
        };
        let successor = once.and_then(|once| once.successor.clone());
        Fault {
            rule: problem.rule,
            failure,
            tie,
            is_bound: problem.binding == Binding::Bound,
            reasons,
            signals,
            message: once.map_or(&problem.message, |once| &once.cause.message).clone(),
            cause: once.map(|once| once.cause.id.clone()),
            note: once.and_then(|once| once.cause.note.clone()),
            certainty: successor
                .as_ref()
                .filter(|_| self.history().is_none())
                .map_or(Certainty::Guess, |it| it.certainty),
            suggestion: successor.map(|successor| successor.text).or(slip.map(|slip| slip.meant)),
        }
    }
}
