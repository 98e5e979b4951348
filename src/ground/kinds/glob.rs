//! Patterns that are said to match files.

use globset::GlobBuilder;

use crate::ground::case::Case;
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::parent;

pub const EMPTY_GLOB: Rule = Rule {
    id: "empty-glob",
    severity: Severity::Error,
    summary: "A pattern over one of the repository's folders matches no file.",
    before: "Migrations are `db/*.sql`.",
    after: "Migrations are `db/migrations/*.sql`.",
};

pub fn check(case: &Case, pattern: &str) -> Verdict {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let folder = parent(&pattern[..pattern.find(['*', '{']).unwrap_or(0)]);
    let rest = pattern[folder.len()..].trim_start_matches('/');
    // With no folder to start from, a pattern is a rule for files that may come, not a claim that any exist.
    let glob = GlobBuilder::new(&format!("{{{rest},{rest}/**}}")).literal_separator(true).build();
    let Some(glob) = glob.ok().filter(|_| !folder.is_empty()) else { return Verdict::Unverifiable };
    let (evidence, matcher) = (case.evidence, glob.compile_matcher());
    let matches_under =
        |home: &str| evidence.snapshot.under(home).any(|file| matcher.is_match(&file.path[home.len() + 1..]));
    if evidence.ending_in(folder).any(matches_under) {
        return Verdict::Grounded;
    }
    let places = super::path::places(case, folder);
    if places.iter().any(|place| {
        evidence.has_path(place).is_none() || evidence.is_ignored(&format!("{place}/{}", rest.replace('*', "x")))
    }) {
        return Verdict::Unverifiable;
    }
    let had_match = |place: &&String| {
        case.past
            .removals()
            .at(place)
            .iter()
            .any(|file| file.path.get(place.len() + 1..).is_some_and(|rest| matcher.is_match(rest)))
    };
    if let Some(place) = places.iter().find(had_match) {
        let moment = super::path::went(case, place);
        let certainty = if case.was_cited(moment) {
            Certainty::when(case.is_asserted() || case.is_for_insiders())
        } else {
            Certainty::Hunch
        };
        let renamed = case
            .past
            .successor(place)
            .filter(|now| place == folder && matches_under(now))
            .and_then(|now| case.rewritten(folder, &now));
        return case.loss(&EMPTY_GLOB, certainty, moment, renamed).into();
    }
    let is_ours =
        case.is_asserted() && case.is_for_insiders() && places.iter().any(|place| evidence.snapshot.is_folder(place));
    let fault =
        Fault::new(&EMPTY_GLOB, if is_ours { Certainty::Certain } else { Certainty::Hunch }, "it matches no file");
    Fault { unless_mentioned: Some(pattern.to_owned()), ..fault }.into()
}
