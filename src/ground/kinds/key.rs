//! Keys of configuration.

use crate::claims::Stance;
use crate::evidence::Seen;
use crate::ground::case::Case;
use crate::ground::lost_word::Form;
use crate::ground::near_miss::{TELLING_LENGTH, near_miss};
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::languages::Kind;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::word::{Key, in_style_of};

pub const MISSING_KEY: Rule = Rule {
    id: "missing-key",
    severity: Severity::Error,
    summary: "The source no longer has the field behind a key of configuration, or has one a slip away from it.",
    before: "max_refund: 500",
    after: "max_refund_cents: 50000",
};

pub fn check(case: &Case, name: &str) -> Verdict {
    let vocabulary = &case.evidence.vocabulary;
    let usages = vocabulary.usages(Key::of(name));
    if usages.iter().any(|usage| usage.is_in_product() || usage.is(Seen::InSupport) && !case.is_in_change()) {
        return respelt(case, name).map_or(Verdict::Grounded, Verdict::from);
    }
    // With a digit it is more likely the id of a model or a version than a key.
    let is_wordy = !name.contains(|c: char| c.is_ascii_digit());
    let lost = case.lost(name, |old| match old.form {
        _ if !old.is_in_product() || !is_wordy => None,
        Form::Defined { kind: Kind::Field | Kind::Key | Kind::Parameter | Kind::Variant, .. } => {
            Some(Certainty::Certain)
        }
        // Code that once read a field of someone else's JSON looks the same.
        Form::Literal if old.spelling == name => Some(Certainty::when(case.is_in_change() || old.is_naming())),
        Form::Setting if old.spelling == name => Some(Certainty::when(case.is_in_change() && old.is_own_setting())),
        _ => None,
    });
    if let Some(lost) = lost.filter(|lost| lost.certainty > Certainty::Hunch) {
        return case.lost_word(&MISSING_KEY, name, &lost, |new| in_style_of(name, &lost.spelling, new)).into();
    }
    if usages.iter().any(|usage| usage.is(Seen::InSupport)) {
        return Verdict::Grounded;
    }
    let is_telling =
        usages.is_empty() && is_wordy && name.len() >= TELLING_LENGTH && case.claim.stance <= Stance::Supposed;
    match is_telling.then(|| near_miss(vocabulary, name, |_| true)).flatten() {
        Some(near) => {
            let meant = in_style_of(name, "", &near.usage.spelling);
            Fault::new(&MISSING_KEY, Certainty::when(near.is_typo), "nothing in the repository has this name")
                .suggesting(Some(meant))
                .into()
        }
        None => Verdict::Unverifiable,
    }
}

/// The change turns `"max_size"` into `"maxSize"`, though a field of the old name may stay.
fn respelt(case: &Case, name: &str) -> Option<Fault> {
    if !case.is_in_change() || case.evidence.vocabulary.exactly(name).is_some_and(|usage| usage.is(Seen::InString)) {
        return None;
    }
    let lost = case.lost(name, |old| {
        (old.form == Form::Literal && old.spelling == name && old.is_in_product()).then_some(Certainty::Certain)
    })?;
    Some(case.lost_word(&MISSING_KEY, name, &lost, str::to_owned)).filter(|fault| fault.is_fixable)
}
