//! Files and folders that a doc names.

use crate::claims::{Genre, Site, Stance, Subject, is_for_export, is_translation};
use crate::ground::case::Case;
use crate::ground::past::Moment;
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::model::finding::Severity;
use crate::model::role::{Role, is_code_extension, is_fixture};
use crate::model::rule::Rule;
use crate::text::count;
use crate::text::path::{self, extension, file_name, is_within, parent, stem};
use crate::text::word::{is_among, is_compound};

pub const MISSING_PATH: Rule = Rule {
    id: "missing-path",
    severity: Severity::Error,
    summary: "A file or a folder is not in the repository: not from the doc's folder, from one above it, or as the end of a longer path.",
    before: "Refunds live in `src/pay.rs`.",
    after: "Refunds live in `src/billing/pay.rs`.",
};

pub const MISSING_LINE: Rule = Rule {
    id: "missing-line",
    severity: Severity::Error,
    summary: "A reference points past the end of its file.",
    before: "See `src/pay.rs:900`.",
    after: "See `src/pay.rs:42`.",
};

/// What an import leaves off a path, or writes as `.js`.
const IMPLIED_EXTENSIONS: &[&str] = &["ts", "tsx", "js", "mjs", "py", "rs", "rb", "md"];

pub fn check(case: &Case, written: &str, line: Option<u32>) -> Verdict {
    let wanted = without_project_name(case, written.trim_end_matches('/'));
    let places = places(case, wanted);
    let suffix = wanted.trim_start_matches("./").trim_start_matches("../");
    if places.is_empty() {
        return Verdict::Unverifiable;
    }
    for place in &places {
        match case.evidence.has_path(place) {
            Some(true) => return check_line(case, place, line),
            Some(false) => {}
            None => return Verdict::Unverifiable,
        }
    }
    let removals = case.past.removals();
    let vacated = places.iter().map(String::as_str).find(|place| !removals.at(place).is_empty());
    let namesakes: Vec<_> = case.evidence.ending_in(suffix).take(2).collect();
    // `src/cli.rs` that now only ends a longer path has moved, though a bare `cli.rs` has not.
    let has_moved = vacated.is_some_and(|place| wanted.contains('/') && case.was_cited(went(case, place)));
    match namesakes[..] {
        [only] if !has_moved => return check_line(case, only, line),
        [_, _] if !has_moved => return Verdict::Grounded,
        _ => {}
    }
    if places.iter().any(|place| case.evidence.is_ignored(place)) {
        return Verdict::Unverifiable;
    }
    if vacated.is_none() && has_implied_extension(case, suffix) {
        return Verdict::Grounded;
    }
    let by_suffix = || {
        let gone = removals.ending_in(suffix).filter(|place| !is_fixture(place) && !case.evidence.is_ignored(place));
        gone.max_by_key(|place| removals.at(place).iter().map(|file| file.order).max())
    };
    match vacated.or_else(|| by_suffix().filter(|_| !wanted.starts_with("../"))) {
        Some(place) => lost(case, wanted, place, vacated.is_some()).into(),
        None => unfounded(case, wanted, &places).into(),
    }
}

/// A drawing of the tree often starts at a folder named for the project.
fn without_project_name<'a>(case: &Case, path: &'a str) -> &'a str {
    let Some((first, rest)) = path.split_once('/').filter(|_| case.claim.site == Site::Fence) else { return path };
    let is_drawn = !case.text().starts_with(&path[..=first.len()]);
    let is_folder = |place: &String| {
        case.evidence.snapshot.is_folder(place) || !case.past.removals().at(place).is_empty() && case.is_in_change()
    };
    if is_drawn && !places(case, first).iter().any(is_folder) && case.evidence.project().is_named(first) {
        rest
    } else {
        path
    }
}

pub(super) fn places(case: &Case, path: &str) -> Vec<String> {
    case.folders().filter_map(|folder| path::join(folder, path)).collect()
}

pub(super) fn went(case: &Case, place: &str) -> Moment {
    let files = case.past.removals().at(place);
    files.iter().max_by_key(|file| file.order).map_or_else(Moment::default, Moment::from)
}

fn has_implied_extension(case: &Case, suffix: &str) -> bool {
    let bare = suffix.strip_suffix(".js").or(extension(suffix).is_empty().then_some(suffix));
    bare.is_some_and(|bare| {
        IMPLIED_EXTENSIONS.iter().any(|implied| case.evidence.ending_in(&format!("{bare}.{implied}")).next().is_some())
    })
}

pub(super) fn check_line(case: &Case, place: &str, line: Option<u32>) -> Verdict {
    let snapshot = &case.evidence.snapshot;
    let length = line
        .and_then(|_| snapshot.repo.text(snapshot.get(&snapshot.follow(place)?)?.id).ok())
        .map(|body| body.lines().count());
    match line.zip(length) {
        Some((line, length)) if line as usize > length => {
            let certainty = if case.is_asserted() && case.claim.site != Site::Fence {
                Certainty::Certain
            } else {
                Certainty::Hunch
            };
            Fault::new(&MISSING_LINE, certainty, format!("the file has {}", count(length, "line"))).into()
        }
        _ => Verdict::Grounded,
    }
}

fn lost(case: &Case, wanted: &str, place: &str, is_exact: bool) -> Fault {
    let moment = went(case, place);
    let is_near = !case.folder().is_empty() && is_within(place, case.folder());
    let is_deep = wanted.matches('/').count() > 1 && (Role::of(place) != Role::Support || case.is_for_insiders());
    let is_specific = wanted.trim_start_matches("./").contains('/') && (is_exact || is_deep);
    // A name that several folders had is a convention, as `vite-env.d.ts` is, and no one file.
    let is_unique =
        || is_exact || case.past.removals().ending_in(wanted).filter(|other| went(case, other) == moment).count() < 3;
    // A short name such as `config.json` or `src/index.ts` is as likely the reader's own.
    let is_ours = is_specific && (case.genre() > Genre::Guide || case.is_asserted() || wanted.matches('/').count() > 1)
        || is_near
        || case.is_for_insiders()
        || is_compound(stem(wanted)) && case.is_asserted() && is_unique()
        || is_exact && case.genre() == Genre::Readme && case.is_asserted();
    let is_meant = case.was_cited(moment) || case.is_asserted() && is_specific && is_exact;
    // Long after the removal, sample output or a path that any repository may have is no sure sign.
    let is_sample = case.claim.site == Site::Fence && !case.is_asserted() && case.genre() == Genre::Guide;
    let is_ours = is_ours
        && (case.is_in_change()
            || !is_sample && !may_be_the_readers(case, wanted.trim_start_matches("./"), Some(place)));
    let certainty = match (is_ours, is_meant) {
        (true, true) => Certainty::Certain,
        (false, false) => Certainty::Hunch,
        _ if case.is_asserted() => Certainty::Likely,
        _ => Certainty::Hunch,
    };
    let successor = case.past.successor(place).filter(|now| case.evidence.has_path(now) == Some(true));
    let renamed = successor.as_deref().and_then(|now| rewritten(case, wanted, place, now));
    let mut fault = case.loss(&MISSING_PATH, certainty, moment, renamed);
    if fault.suggestion.is_none() {
        fault.note = successor.map(|now| format!("it is now {now}"));
        fault.unless_mentioned =
            (!is_specific || !case.is_asserted()).then(|| wanted.trim_start_matches("./").to_owned());
    }
    fault
}

/// The reference to `now`, written from the folder from which the doc wrote the one to `place`.
fn rewritten(case: &Case, wanted: &str, place: &str, now: &str) -> Option<String> {
    let plain = wanted.trim_start_matches("./");
    if !case.text().contains(plain) {
        return (parent(place) == parent(now)).then(|| case.rewritten(file_name(place), file_name(now))).flatten();
    }
    let new = match place.strip_suffix(plain) {
        _ if wanted.starts_with("../") => path::relative_to(case.folder(), now),
        Some(folder) if !plain.contains('/') && !folder.is_empty() && file_name(now) != plain => {
            file_name(now).to_owned()
        }
        Some(folder) => now.strip_prefix(folder).unwrap_or(now).to_owned(),
        None => now.to_owned(),
    };
    case.rewritten(plain, &new)
}

fn unfounded(case: &Case, wanted: &str, places: &[String]) -> Fault {
    let evidence = case.evidence;
    let plain = wanted.trim_start_matches("./");
    let is_typed = !extension(wanted).is_empty() || case.text().ends_with('/');
    let miscased = evidence.named(file_name(plain)).find_map(|found| {
        let end = found.get(found.len().checked_sub(plain.len())?..)?;
        (end.eq_ignore_ascii_case(plain) && places.iter().any(|place| place.eq_ignore_ascii_case(found))).then_some(end)
    });
    let has_parent = |place: &&String| {
        plain.contains('/') && !parent(place).is_empty() && evidence.snapshot.is_folder(parent(place))
    };
    let homes: Vec<_> = case
        .folders()
        .filter(|folder| is_starting_point(case, folder))
        .filter_map(|folder| path::join(folder, wanted))
        .collect();
    let home = homes.iter().find(has_parent).map(|place| parent(place));
    let home = home.or_else(|| {
        Some(parent(plain)).filter(|folder| folder.contains('/')).and_then(|folder| evidence.ending_in(folder).next())
    });
    let has_top = || {
        plain.split_once('/').is_some_and(|(top, _)| {
            case.folders()
                .filter(|folder| is_starting_point(case, folder))
                .any(|folder| path::join(folder, top).is_some_and(|top| evidence.snapshot.is_folder(&top)))
        })
    };
    let certainty = match case.genre() {
        _ if !case.is_asserted() || was_made_above(case) => Certainty::Hunch,
        Genre::Answer if is_typed || has_top() => Certainty::Certain,
        _ if miscased.is_some() => Certainty::when(plain.contains('/') || case.is_for_insiders()),
        _ if !is_about_the_tree(case) || may_be_the_readers(case, plain, home) => Certainty::Hunch,
        _ if is_translation(case.reading.path) => Certainty::Hunch,
        genre if home.is_some() && is_typed => Certainty::when(genre > Genre::Guide || is_pointed_to(case, plain)),
        Genre::Handbook if is_typed && has_top() => Certainty::when(is_code_extension(extension(wanted))),
        Genre::Handbook if home.is_some() || is_code_extension(extension(wanted)) => Certainty::Likely,
        _ if is_typed && has_top() => Certainty::Likely,
        _ => Certainty::Hunch,
    };
    if certainty == Certainty::Hunch {
        return Fault::new(&MISSING_PATH, certainty, "there is no such path");
    }
    let fault = match miscased {
        Some(right) => Fault::new(&MISSING_PATH, certainty, "its case differs, which matters to git")
            .suggesting(case.rewritten(plain, right)),
        None => {
            Fault::new(&MISSING_PATH, certainty, "there is no such path").suggesting(likely_meant(case, plain, home))
        }
    };
    Fault { unless_mentioned: (case.genre() != Genre::Answer).then(|| plain.to_owned()), ..fault }
}

/// Whether the doc has already told the reader to make the file.
fn was_made_above(case: &Case) -> bool {
    let body = &case.reading.doc.text.body;
    let Some(first) =
        memchr::memmem::find(body.as_bytes(), case.text().as_bytes()).filter(|&at| at < case.claim.span.start)
    else {
        return false;
    };
    let claim =
        case.reading.claims.binary_search_by_key(&first, |claim| claim.span.start).map(|at| &case.reading.claims[at]);
    claim.map_or_else(|_| body[..first].trim_end().ends_with('>'), |claim| claim.stance == Stance::Supposed)
}

/// Every repository has a `.github/`, and guidance for export speaks of whichever it is used in.
fn may_be_the_readers(case: &Case, path: &str, home: Option<&str>) -> bool {
    let is_own = home.is_some_and(|home| is_within(home, case.folder()));
    path.starts_with('.') && !path.starts_with("../") && !case.is_for_insiders()
        || is_for_export(case.reading.path) && !is_own
}

/// The root, the doc's own folder, or a package's.
fn is_starting_point(case: &Case, folder: &str) -> bool {
    let has = |name: &&str| case.evidence.snapshot.get(&format!("{folder}/{name}")).is_some();
    folder.is_empty()
        || folder == case.folder()
        || ["package.json", "Cargo.toml", "pyproject.toml", "go.mod"].iter().any(has)
}

/// In a guide, `docs/intro.md` may be a sample value. A deep path, or one that the reader is sent to, is not.
fn is_pointed_to(case: &Case, path: &str) -> bool {
    let before = case.reading.doc.text.body[..case.claim.span.start].trim_end_matches(['`', '[', '*', ' ', '\r', '\n']);
    let last = before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    case.claim.site != Site::Fence
        && (path.matches('/').count() > 1 || is_among(last, "see in at under from by edit open read run"))
}

/// A like name in the same folder, or the one file of this name elsewhere.
pub(super) fn likely_meant(case: &Case, wanted: &str, home: Option<&str>) -> Option<String> {
    let name = file_name(wanted);
    let siblings = home.into_iter().flat_map(|home| {
        let skipped = home.len() + usize::from(!home.is_empty());
        case.evidence.snapshot.under(home).take(2000).filter_map(move |file| file.path[skipped..].split('/').next())
    });
    let mut close = siblings.filter(|sibling| {
        sibling.len().abs_diff(name.len()) <= 2 && strsim::osa_distance(sibling, name) <= 1 + name.len() / 12
    });
    let mut elsewhere = case.evidence.ending_in(name).filter(|found| !is_fixture(found));
    match (close.next(), elsewhere.next(), elsewhere.next()) {
        (Some(sibling), ..) => case.rewritten(name, sibling),
        (_, Some(only), None) if matches!(case.claim.subject, Subject::Path { .. }) => case.rewritten(wanted, only),
        (_, Some(only), None) => case.rewritten(wanted, &path::relative_to(case.folder(), only)),
        _ => None,
    }
}

/// A doc whose paths mostly lie in folders that are not here is about another tree: the reader's, or a dependency's.
fn is_about_the_tree(case: &Case) -> bool {
    *case.reading.is_about_the_tree.get_or_init(|| {
        let paths = case.reading.claims.iter().filter_map(|claim| match &claim.subject {
            Subject::Path { path, .. } if !extension(path).is_empty() && path.contains('/') => {
                Some(path.trim_start_matches("./"))
            }
            _ => None,
        });
        let paths: rustc_hash::FxHashSet<_> = paths.collect();
        let is_known = |path: &&&str| {
            case.evidence.ending_in(path).next().is_some() || case.past.removals().ending_in(path).next().is_some()
        };
        let known = paths.iter().filter(is_known).count();
        let leeway = if case.is_for_insiders() { 3 } else { 2 };
        let has_no_folder = |path: &&&str| case.evidence.ending_in(parent(path)).next().is_none();
        paths.iter().filter(|path| !is_known(path)).filter(has_no_folder).count() <= leeway + known
    })
}
