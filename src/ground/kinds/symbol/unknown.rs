//! A name that the source does not have, and is not known to have had.

use super::MISSING_SYMBOL;
use crate::claims::{Genre, Site, Stance, Symbol};
use crate::evidence::{Seen, Usage};
use crate::ground::case::Case;
use crate::ground::near_miss::{TELLING_LENGTH, near_miss};
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::text::word::{Key, is_among, is_compound};

pub fn unfounded(case: &Case, symbol: &Symbol, is_in_comment: bool, is_respelt: bool) -> Verdict {
    let (vocabulary, name) = (&case.evidence.vocabulary, symbol.name.as_str());
    if case.claim.stance > Stance::Supposed || crate::claims::is_placeholder(name) {
        return Verdict::Unverifiable;
    }
    let is_ours = |name: &String| vocabulary.exactly(name).is_some_and(|usage| usage.is(Seen::Declared));
    let has_our_owner =
        symbol.qualifiers.last().is_some_and(|owner| owner.starts_with(char::is_uppercase) && is_ours(owner));
    let is_imported = symbol.origin.is_some() && symbol.qualifiers.is_empty();
    let is_located = symbol.file.as_ref().is_some_and(|file| case.evidence.ending_in(file).next().is_some());
    let respelt = vocabulary.usages(Key::of(name)).iter().find(|usage| usage.is(Seen::InCode)).filter(|_| is_respelt);
    let near = near_miss(vocabulary, name, |usage| usage.is(Seen::InCode));
    // One plain word is a letter away from many others, unless it is written as a member of something known.
    let has_known_owner =
        symbol.qualifiers.last().is_some_and(|owner| vocabulary.exactly(owner).is_some_and(Usage::is_in_product));
    let is_telling =
        if is_compound(name) { name.len() >= TELLING_LENGTH } else { has_known_owner && case.claim.site == Site::Span };
    // Another package's `BuildInfo` is no slip for this one's `BuildsInfo`.
    let is_plural = |right: &str| right.replace('s', "") == name.replace('s', "");
    let is_typo = near
        .as_ref()
        .is_some_and(|near| near.is_typo && (symbol.qualifiers.is_empty() || !is_plural(&near.usage.spelling)))
        && is_telling
        && !is_in_comment;
    let is_unqualified = symbol.qualifiers.is_empty();
    let is_call = symbol.is_explicit && is_compound(name) && is_unqualified;
    let certainty = match case.genre() {
        _ if is_imported || is_typo => Certainty::Certain,
        _ if !case.is_asserted() => Certainty::Hunch,
        _ if !is_located && !has_our_owner && is_credited_elsewhere(case) => Certainty::Hunch,
        Genre::Answer if is_unqualified && (symbol.is_explicit || is_compound(name)) => Certainty::Certain,
        _ if is_located || has_our_owner => Certainty::when(case.genre() > Genre::Guide),
        Genre::Handbook if is_call => Certainty::Certain,
        Genre::Readme if is_call => Certainty::when(case.folder().is_empty()),
        Genre::Handbook if is_unqualified && is_compound(name) => Certainty::Likely,
        _ if near.is_some() && is_telling && case.claim.site == Site::Span => Certainty::Likely,
        _ => Certainty::Hunch,
    };
    let meant = respelt.or(near.map(|near| near.usage)).and_then(|usage| case.rewritten(name, &usage.spelling));
    let message =
        if is_in_comment { "only a comment has this name" } else { "nothing in the repository has this name" };
    Fault::new(&MISSING_SYMBOL, certainty, message).suggesting(meant).into()
}

/// Whether the words around a name give it to a dependency or to the language.
fn is_credited_elsewhere(case: &Case) -> bool {
    let text = &case.reading.doc.text;
    let line = text.line_span(text.line_of(case.claim.span.start));
    let from = text.body.floor_char_boundary(case.claim.span.start.saturating_sub(40)).max(line.start);
    let to = text.body.floor_char_boundary(case.claim.span.end + 40).min(line.end);
    let project = case.evidence.project();
    let is_foreign = |word: &str| {
        let word = word.to_lowercase();
        is_among(&word, "prefer std stdlib builtin built-in standard")
            || project.depends_on(&word) && !project.is_named(&word)
    };
    let is_hook = case.text().strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        && project.depends_on("react");
    is_hook && case.genre() != Genre::Answer
        || text.body[from..to.max(from)].split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).any(is_foreign)
}
