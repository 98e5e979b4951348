//! Functions, types and members.

mod elsewhere;
mod unknown;

use self::elsewhere::fault_of_living;
use self::unknown::unfounded;
use crate::claims::{Genre, Site, Stance, Symbol};
use crate::evidence::Seen;
use crate::ground::case::Case;
use crate::ground::lost_word::{Declaration, Form};
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::languages::Kind;
use crate::model::finding::Severity;
use crate::model::role::is_tooling;
use crate::model::rule::Rule;
use crate::text::word::{Key, is_compound, pieces};

pub const MISSING_SYMBOL: Rule = Rule {
    id: "missing-symbol",
    severity: Severity::Error,
    summary: "A function, a type or a member is not defined in the repository. A name that survives only in comments, tests or docs is gone.",
    before: "Refunds go through `issue_refund()`.",
    after: "Refunds go through `send_refund()`.",
};

pub fn check(case: &Case, symbol: &Symbol) -> Verdict {
    if symbol.origin.as_ref().is_some_and(|module| !super::module::is_own(case, module)) {
        return Verdict::Unverifiable;
    }
    let vocabulary = &case.evidence.vocabulary;
    let name = symbol.name.as_str();
    let usage = vocabulary.exactly(name);
    if let Some(usage) = usage.filter(|usage| usage.is(Seen::InCode)) {
        return fault_of_living(case, symbol, usage).map_or(Verdict::Grounded, Verdict::from);
    }
    let is_in_string = usage.is_some_and(|usage| usage.is(Seen::InString));
    let is_in_support = usage.is_some_and(|usage| usage.is(Seen::InSupport));
    // A test that still calls it keeps nothing alive, but in an audit such a test would have failed long ago.
    if is_in_support && !case.is_in_change() {
        return Verdict::Grounded;
    }
    let has_moved = usage.is_some_and(|usage| usage.is(Seen::DeclaredInSupport));
    let is_respelt =
        vocabulary.usages(Key::of(name)).iter().any(|other| *other.spelling != *name && other.is_in_product());
    let lost = case.lost(name, |old| match old.form {
        _ if !old.is_in_product() && (is_in_support || is_in_string || is_respelt) => None,
        Form::Defined { .. } if is_in_string || has_moved => weigh(case, symbol, old).map(Certainty::weaker),
        _ if is_in_string || is_respelt && old.spelling != name => None,
        _ => weigh(case, symbol, old),
    });
    if let Some(lost) = lost.filter(|lost| lost.certainty > Certainty::Hunch) {
        let fault = case
            .lost_word(&MISSING_SYMBOL, name, &lost, |new| crate::text::word::in_style_of(name, &lost.spelling, new));
        // `max_size` may now be derived from `maxSize`, unless the one visibly became the other.
        if fault.is_fixable && is_in_string && symbol.is_explicit && case.is_in_change() {
            return Fault { certainty: Certainty::Certain, ..fault }.into();
        }
        let is_quoted = vocabulary.usages(Key::of(name)).iter().any(|other| other.is(Seen::InString));
        let is_derived = is_respelt
            && fault.suggestion.is_none()
            && !lost.form.is_callable()
            && !(lost.form == Form::Literal && is_quoted);
        return if is_derived { Verdict::Unverifiable } else { fault.into() };
    }
    if is_in_string || is_in_support {
        return Verdict::Grounded;
    }
    if let Some(right) = miscased(case, name) {
        return Fault::new(&MISSING_SYMBOL, Certainty::Certain, "its case differs")
            .suggesting(case.rewritten(name, right))
            .into();
    }
    if is_respelt && !symbol.is_explicit && case.genre() != Genre::Answer {
        return Verdict::Grounded;
    }
    unfounded(case, symbol, usage.is_some(), is_respelt)
}

/// The name with one capital inside it changed, as `toEqualTypeOf` is to `toEqualTypeof`.
fn miscased<'a>(case: &Case<'a>, name: &str) -> Option<&'a str> {
    let usages = case
        .evidence
        .vocabulary
        .usages(Key::of(name))
        .iter()
        .filter(|usage| usage.is(Seen::InCode) || usage.is(Seen::InSupport));
    let is_slip = |right: &&str| {
        right.eq_ignore_ascii_case(name) && right.get(..1) == name.get(..1) && strsim::hamming(right, name) == Ok(1)
    };
    let is_telling = pieces(name).len() >= 3 && case.claim.stance <= Stance::Supposed;
    usages.map(|usage| &*usage.spelling).find(is_slip).filter(|_| is_telling)
}

/// How sure it is that the doc means this declaration.
fn weigh(case: &Case, symbol: &Symbol, old: &Declaration) -> Option<Certainty> {
    let is_distinctive = is_compound(&symbol.name);
    let is_exact = old.spelling == symbol.name;
    let certainty = match &old.form {
        Form::Defined { kind, owner } => {
            let is_owned = owner.is_some() && owner.as_ref() == symbol.qualifiers.last();
            let is_shaped =
                symbol.is_explicit || symbol.file.is_some() || *kind == Kind::Type && case.claim.site == Site::Span;
            match kind {
                Kind::Field | Kind::Variant | Kind::Key | Kind::Parameter if !is_exact => {
                    Certainty::when(is_distinctive)
                }
                _ if !is_exact => return None,
                _ if is_distinctive || is_owned || is_shaped && old.form.is_callable() => Certainty::Certain,
                _ if case.claim.site == Site::Span => Certainty::Likely,
                _ => Certainty::Hunch,
            }
        }
        Form::Literal if is_exact && is_distinctive => Certainty::when(
            !symbol.name.contains(|c: char| c.is_ascii_digit()) && (case.is_in_change() || old.is_naming()),
        ),
        Form::Setting if is_exact && (is_distinctive || !symbol.qualifiers.is_empty()) => {
            Certainty::when(case.is_in_change() && old.is_own_setting())
        }
        Form::Guessed if is_exact && is_distinctive => Certainty::Likely,
        Form::Guessed if is_exact && symbol.is_explicit => Certainty::Likely,
        _ => return None,
    };
    // Declarations of types are often generated, or copied from a dependency.
    if old.path.ends_with(".d.ts") && !case.is_in_change()
        || is_tooling(old.path) && !(is_distinctive && case.is_in_change()) && !case.is_for_insiders()
    {
        return Some(certainty.weaker());
    }
    if old.is_in_product() {
        return Some(certainty);
    }
    // A test's helper matters to a contributor. To a user, it shares a name with their own.
    let is_near = !case.folder().is_empty() && crate::text::path::is_within(old.path, case.folder());
    ((case.is_for_insiders() || is_near) && old.form.is_callable() && case.claim.site != Site::Fence)
        .then_some(certainty)
}
