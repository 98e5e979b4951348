//! Environment variables, and constants.

use crate::claims::{Genre, Site, Stance, Subject};
use crate::evidence::{Seen, Usage};
use crate::ground::case::Case;
use crate::ground::lost_word::Form;
use crate::ground::near_miss::{TELLING_LENGTH, near_miss};
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::word::{Key, is_among, is_screaming};

pub const MISSING_VARIABLE: Rule = Rule {
    id: "missing-variable",
    severity: Severity::Error,
    summary: "The source no longer reads this environment variable or defines this constant, or never had one of this name.",
    before: "Set `SHOP_TOKEN` first.",
    after: "Set `SHOP_API_TOKEN` first.",
};

/// The first words of variables that a platform reads whether or not the project does.
const PLATFORMS: &str =
    "node npm rust cargo python pip uv java gradle git github http https no xdg ld aws ssl docker lc cgo";

pub fn check(case: &Case, name: &str) -> Verdict {
    let vocabulary = &case.evidence.vocabulary;
    let usage = vocabulary.exactly(name);
    if usage.is_some_and(|usage| usage.is_in_product() || usage.is(Seen::InSupport) && !case.is_in_change()) {
        return Verdict::Grounded;
    }
    let (prefix, rest) = name.split_once('_').unwrap_or((name, ""));
    let is_ours = case.evidence.project().is_named(prefix);
    let lost = case.lost(name, |old| {
        let is_read = !matches!(old.form, Form::Used | Form::Setting)
            || old.path.contains(".env")
            || old.source.contains(&format!("env.{name}"))
            || old.source.contains(&format!("${name}"))
            || is_ours;
        let is_certain = is_read && (is_ours || !is_among(prefix, PLATFORMS) && !old.path.ends_with(".d.ts"));
        (old.spelling == name && old.is_in_product()).then_some(if is_certain {
            Certainty::Certain
        } else {
            Certainty::Hunch
        })
    });
    if let Some(lost) = lost.filter(|lost| lost.certainty > Certainty::Hunch) {
        let mut fault = case.lost_word(&MISSING_VARIABLE, name, &lost, str::to_owned);
        // A doc full of variables that the source lacks is listing those that a dependency reads.
        let unknown = || case.tally(|subject| if let Subject::Variable(name) = subject { Some(name) } else { None }).1;
        if !case.is_in_change() && !is_ours && !fault.is_fixable && unknown() > 5 {
            fault.certainty = fault.certainty.weaker();
        }
        return fault.into();
    }
    if vocabulary.usages(Key::of(name)).iter().any(|usage| usage.is_in_product() || usage.is(Seen::InSupport)) {
        return Verdict::Grounded;
    }
    // A library for settings makes `SHOP_MAX_SIZE` of a prefix and a field called `max_size`.
    let mut endings = name.match_indices('_').map(|(at, _)| &name[at + 1..]);
    let is_field = |usage: &Usage| usage.is_in_product() && !is_screaming(&usage.spelling);
    let has_prefix = [prefix, &name[..name.len() - rest.len()]]
        .iter()
        .any(|start| vocabulary.exactly(start).is_some_and(|usage| usage.is(Seen::InString)));
    let is_derived = (has_prefix || vocabulary.exactly("SetEnvPrefix").is_some())
        && endings.any(|ending| vocabulary.usages(Key::of(ending)).iter().any(is_field));
    if is_derived || usage.is_some() || case.claim.stance > Stance::Supposed || crate::claims::is_placeholder(name) {
        return Verdict::Unverifiable;
    }
    let near = near_miss(vocabulary, name, |usage| is_screaming(&usage.spelling));
    let certainty = match case.genre() {
        _ if near.as_ref().is_some_and(|near| near.is_typo) && name.len() >= TELLING_LENGTH => Certainty::Certain,
        _ if is_among(prefix, PLATFORMS) => Certainty::Hunch,
        Genre::Answer => Certainty::when(case.is_asserted()),
        genre if is_ours => Certainty::when(case.is_asserted() && genre > Genre::Guide),
        Genre::Handbook if case.is_asserted() && case.claim.site == Site::Span => Certainty::Likely,
        _ => Certainty::Hunch,
    };
    Fault::new(&MISSING_VARIABLE, certainty, "nothing in the repository has this name")
        .suggesting(near.map(|near| near.usage.spelling.to_string()))
        .into()
}
