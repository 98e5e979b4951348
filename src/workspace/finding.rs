//! A fault as a finding: its signals are read, the table gives its level, and a change that excuses itself is told so.

use rustc_hash::FxHashSet;

use super::Workspace;
use super::assess::Assessment;
use super::cause::place_of;
use super::fault::Fault;
use super::reading::Reading;
use super::side::Side;
use crate::checks::{Claim, Context, Page, Reason, Site};
use crate::decide::{self, Case, Failure, Signal, Tie};
use crate::documents::TokenKind;
use crate::index::classify::{self, Audience};
use crate::model::finding::Finding;
use crate::model::settings::Settings;

impl Workspace {
    /// Reads the signals, and asks the table.
    pub(super) fn decide(&self, reading: &Reading, context: &Context, fault: Fault, side: Option<&Side>) -> Assessment {
        let Fault { rule, failure, tie, is_bound, mut reasons, mut signals, certainty, .. } = fault;
        let is_possible = decide::level(Case { rule, failure, tie, is_answer: false, signals: &[] }).is_some();
        let standing = is_possible.then(|| *reading.standing.get_or_init(|| self.standing_of(reading.page))).flatten();
        if standing == Some(Signal::Record) {
            return Assessment { reasons: vec![Signal::Record.described()], ..Assessment::default() };
        }
        signals.extend(standing.filter(|&it| it != Signal::Unlinked || !context.claim.reference.is_followed()));
        if is_possible || reasons.contains(&Reason::GitIgnored) {
            signals.extend(self.signals(reading, context, is_bound, certainty.is_rename()));
        }
        match (tie, fault.suggestion.as_deref()) {
            // A sentence that has both names tells of the change.
            (Some(Tie::Held), Some(new)) if certainty.is_rename() && is_said_beside(context, new) => {
                signals.push(Signal::NearPast)
            }
            // Nobody misspells a name on purpose without giving the right one.
            (Some(Tie::Spelling), Some(right))
                if context.claim.site == Site::Span && !is_said_beside(context, right) =>
            {
                signals.retain(|signal| !matches!(signal, Signal::Denied | Signal::Example));
            }
            _ => {}
        }
        signals.retain(|signal| signal.is_on());
        signals.sort_unstable();
        signals.dedup();
        reasons.sort_unstable();
        reasons.dedup();
        let case = Case { rule, failure, tie, is_answer: context.audience() == Audience::Asker, signals: &signals };
        let mut level = self.settings.level(rule.id, decide::level(case));
        let mut exemption = None;
        if let Some(side) = side {
            let old = self.old_signals(side, reading, context.claim);
            let is_new_doc = self.origins(side, reading, context.claim).next().is_none_or(|origin| !origin.is_same_doc);
            // What is written as a record or by a generator excuses no break; an ignore comment on new text does.
            let is_new = |signal: &Signal| {
                signal.is_exemption() && !old.contains(signal) && (!is_new_doc || *signal == Signal::Ignored)
            };
            let kept: Vec<_> = signals.iter().copied().filter(|signal| !is_new(signal)).collect();
            let is_supplied = reasons.iter().any(|&reason| reason != Reason::GitIgnored);
            let failure =
                if matches!(failure, Failure::Broken { .. }) { Failure::Broken { is_supplied } } else { failure };
            let before = side
                .settings
                .as_ref()
                .unwrap_or(&self.settings)
                .level(rule.id, decide::level(Case { failure, signals: &kept, ..case }));
            if let Some(excused) = decide::self_exempted(before, level, self.settings.exemptions) {
                let cause = signals.iter().find(|signal| is_new(signal)).map(|signal| signal.described().1);
                exemption = Some(cause.unwrap_or(if reasons.is_empty() {
                    "the config lowers its rule"
                } else {
                    "git ignores it"
                }));
                level = Some(excused);
            }
        }
        let finding = level.map(|severity| {
            let finding = reading.page.document.text.finding(rule, context.claim.span.clone(), fault.message);
            let note = fault.note.or_else(|| {
                context.claim.reference.scope(context).filter(|_| fault.cause.is_none()).as_ref().map(place_of)
            });
            let finding = Finding { severity, cause: fault.cause, suggestion: fault.suggestion, note, ..finding };
            match (exemption, finding.is_error()) {
                (Some(cause), true) => {
                    finding.with_note(format!("this change exempts it, which the config refuses: {cause}"))
                }
                (Some(cause), false) => finding.with_note(format!("this change exempts it: {cause}")),
                (None, _) => Finding { fixable: certainty.is_sure() && decide::is_certain(case), ..finding },
            }
        });
        let tie = tie.map_or(("no-tie", "nothing ties it to this repository"), Tie::described);
        let reasons =
            reasons.iter().map(|reason| reason.described()).chain(signals.iter().map(|signal| signal.described()));
        Assessment { reasons: std::iter::once(tie).chain(reasons).collect(), finding, ..Assessment::default() }
    }

    fn signals(&self, reading: &Reading, context: &Context, is_bound: bool, is_renamed: bool) -> Vec<Signal> {
        let (page, claim) = (reading.page, context.claim);
        let mut signals = self.cues(page, claim, &self.settings);
        let is_example = |claim: &&Claim| {
            claim.site != Site::Fence && self.cues(page, claim, &self.settings).contains(&Signal::Example)
        };
        let examples = reading.examples.get_or_init(|| {
            let mut seen = FxHashSet::default();
            let firsts = page.claims.iter().filter(|claim| seen.insert(reading.text(claim)));
            firsts.filter(is_example).map(|claim| reading.text(claim).to_owned()).collect()
        });
        signals
            .extend((!claim.reference.is_followed() && examples.contains(context.text())).then_some(Signal::Example));
        // An example must still import what exists, and "never call `x`" is stale once `x` has another name.
        signals.retain(|&signal| match signal {
            Signal::Example => !(is_bound && (claim.site == Site::Fence || claim.kind == "value")),
            // Old code parsed too.
            Signal::NearPast | Signal::PastSection => claim.kind != "syntax",
            Signal::Denied | Signal::OtherProject => !is_renamed,
            _ => true,
        });
        let is_followed = claim.reference.is_followed();
        // A link needs no cue, but a site may fall back on the original's pages.
        let is_translated = if is_followed { classify::is_in_language_folder } else { classify::is_translation };
        // Many projects have a file of one name.
        let is_any_file = claim.kind == "path" && !context.text().contains('/') && !is_renamed;
        let of_place = [
            (is_any_file && claim.site != Site::Fence && signals.contains(&Signal::Example), Signal::OtherProject),
            (is_translated(context.path), Signal::Translation),
            ((is_followed || claim.kind == "syntax") && classify::is_fragment(context.path), Signal::Fragment),
            // Only the original can tell whether a block is meant to be wrong.
            (claim.kind == "syntax" && classify::is_translation(context.path), Signal::Failing),
            (classify::is_template(context.path), Signal::Placeholder),
            (!is_followed && !is_renamed && !is_bound && classify::is_for_export(context.path), Signal::OtherProject),
        ];
        signals.extend(of_place.into_iter().filter_map(|(is_raised, signal)| is_raised.then_some(signal)));
        if reading.is_migration_guide && !reading.skips(claim) && is_bound {
            // Every heading of such a guide speaks of migrating.
            signals.retain(|&signal| signal != Signal::PastSection);
            signals.push(Signal::Migration);
        } else {
            signals.extend(reading.skipped);
        }
        signals
    }

    pub(super) fn cues(&self, page: &Page, claim: &Claim, settings: &Settings) -> Vec<Signal> {
        let is_foreign = |word: &str| self.index.project().depends_on(word) && !self.index.project().is_named(word);
        decide::of_claim(page, claim, settings, &is_foreign)
    }
}

/// Whether the line on which the doc first has this reference, or this line, has the other one too.
fn is_said_beside(context: &Context, other: &str) -> bool {
    let document = &context.page.document;
    let has_it = |claim: &Claim| {
        let tokens = &document.tokens[document.block_of(claim.token).tokens.clone()];
        let line = document.text.line_span(document.text.line_of(claim.span.start));
        let from_line = &tokens[tokens.partition_point(|it| it.span.end < line.start)..];
        let mut beside = from_line.iter().take_while(|it| it.span.start < line.end);
        beside.any(|it| matches!(it.kind, TokenKind::Code) && document.slice(&it.span) == other)
    };
    let first = || context.page.claims.iter().find(|claim| document.slice(&claim.span) == context.text());
    !context.claim.reference.is_followed() && (has_it(context.claim) || first().is_some_and(has_it))
}
