//! The part of `ground-claims` that needs a judge: an input against its sources, a description against its diff.

use anyhow::Result;

use super::extract_highlights::Highlights;
use super::host::Host;
use super::load_context::Context;
use crate::cards;
use crate::decide::{self, Excuse};
use crate::git::Change;
use crate::judge::{Patch, Review, Ruling, UNSUPPORTED_DESCRIPTION, UNSUPPORTED_SENTENCE};
use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::model::settings::Settings;
use crate::model::verdict::ClaimCounts;
use crate::runtime::Step;
use crate::text::{Span, Text};

#[derive(Default)]
pub struct Judged {
    pub counts: ClaimCounts,
    /// That of the least supported sentence.
    pub score: Option<f64>,
    pub findings: Vec<Finding>,
    /// The claims that were ruled on.
    pub decided: Vec<Span>,
}

pub fn of_input(
    step: &Step,
    input: &Text,
    claims: &[Span],
    sources: &[Text],
    context: Option<&Context>,
) -> Result<Judged> {
    let Host { judge, settings, .. } = step.service()?;
    let named =
        context.filter(|_| judge.has_provider()).and_then(|all| signatures(all, |path| input.body.contains(path)));
    let with_signatures = named.map(|signatures| [sources, &[signatures]].concat());
    let rulings = judge.support(step, input, claims, with_signatures.as_deref().unwrap_or(sources))?;
    Ok(Judged::of(&rulings, &UNSUPPORTED_SENTENCE, input, settings))
}

/// `None` without a provider. `by_git` is what git has shown; a sentence with an error among those is settled.
pub fn of_description(
    step: &Step,
    highlights: &Highlights,
    context: Option<&Context>,
    by_git: &[Finding],
) -> Result<Option<Judged>> {
    let host @ Host { judge, settings, .. } = step.service()?;
    let (Some((message, claims)), Some(change)) = (&highlights.description, host.change()) else { return Ok(None) };
    let errors = || by_git.iter().filter(|finding| finding.is_error() && finding.path == message.name);
    let mut open = claims.clone();
    open.retain(|claim| {
        let lines = message.lines_of(claim);
        !errors()
            .any(|error| lines.contains(&(error.line as usize)) && message.body[claim.clone()].contains(&error.text))
    });
    let whole = crate::checks::message::amended(message, change);
    let change = whole.as_ref().unwrap_or(change);
    if open.is_empty() || change.files.is_empty() {
        return Ok(None);
    }
    let mut patch = patch(change, host);
    let is_changed = |path: &str| change.files.iter().flat_map(|file| file.versions()).any(|file| file.path == path);
    context.and_then(|context| signatures(context, is_changed)).into_iter().for_each(|text| patch.add_context(text));
    let review = judge.review_description(step, message, &open, &patch)?;
    let Some(Review { decided, doubted, unverifiable }) = review else { return Ok(None) };

    let mut judged = Judged::of(&decided, &UNSUPPORTED_DESCRIPTION, message, settings);
    judged.counts.unverifiable += unverifiable + doubted.len();
    let doubts = doubted.iter().filter_map(|doubt| settings.levelled(doubt.finding(&UNSUPPORTED_DESCRIPTION, message)));
    judged.findings.extend(doubts.map(|finding| decide::excused(finding, Some(Excuse::Unproven))));
    Ok(Some(judged))
}

/// What a provider may see of a change.
pub fn patch(change: &Change, host: &Host) -> Patch {
    let confidential = cards::confidential_paths_in(change, &host.settings.cards);
    Patch::of(change, &confidential, |path, body| host.censor.lines_in(path, body))
}

/// What SigMap knows of the wanted files, as one source.
fn signatures(context: &Context, is_wanted: impl Fn(&str) -> bool) -> Option<Text> {
    let listing = |path| format!("{path} defines:\n{}\n\n", context.files.signatures(path).join("\n"));
    let body: String = context.files.files().filter(|path| is_wanted(path)).map(listing).collect();
    (!body.is_empty()).then(|| Text::new(&context.folder, body))
}

impl Judged {
    fn of(rulings: &[Ruling], rule: &Rule, text: &Text, settings: &Settings) -> Self {
        let unsupported: Vec<_> = rulings.iter().filter(|ruling| !ruling.holds(settings.threshold.prose.0)).collect();
        let findings: Vec<_> =
            unsupported.iter().filter_map(|ruling| settings.levelled(ruling.finding(rule, text))).collect();
        let ungrounded = findings.iter().filter(|finding| finding.is_error()).count();
        let (grounded, unverifiable) = (rulings.len() - unsupported.len(), unsupported.len() - ungrounded);
        Self {
            counts: ClaimCounts { grounded, ungrounded, unverifiable },
            score: rulings.iter().map(|ruling| ruling.score).reduce(f64::min),
            findings,
            decided: rulings.iter().map(|ruling| ruling.span.clone()).collect(),
        }
    }
}
