//! Links to files and headings, and the files that an agent's instructions take in.

use super::path::{check_line, likely_meant, went};
use crate::claims::{Genre, Subject, is_markdown};
use crate::ground::case::Case;
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{self, extension, file_name, parent};
use crate::text::word::is_among;

pub const BROKEN_LINK: Rule = Rule {
    id: "broken-link",
    severity: Severity::Error,
    summary: "A link or an image points to a file that is not in the repository. A full URL to the repository's own main branch counts too.",
    before: "See [the guide](docs/setup.md).",
    after: "See [the guide](docs/install.md).",
};

pub const BROKEN_ANCHOR: Rule = Rule {
    id: "broken-anchor",
    severity: Severity::Error,
    summary: "A link points to a heading that its doc does not have.",
    before: "See [limits](#limits).",
    after: "See [limits](#known-limits).",
};

pub const MISSING_INCLUDE: Rule = Rule {
    id: "missing-include",
    severity: Severity::Error,
    summary: "An `@path` import in an agent's instruction file names no file, so the agent never reads it.",
    before: "Follow @docs/style.md.",
    after: "Follow @docs/code-style.md.",
};

/// A link to a tag or a commit cannot go stale.
const MOVING_BRANCHES: &str = "main master head trunk";
/// How a docs site finds the source of a page.
const PAGE_ENDINGS: &[&str] = &[".md", ".mdx", "/index.md", "/index.mdx", "/README.md", ".rst", ".html"];

pub fn check(case: &Case, target: &str, anchor: Option<&str>) -> Verdict {
    if target.is_empty() {
        return check_anchor(case, case.reading.path, anchor);
    }
    // A template's links are read on the page of an issue or a pull request.
    if case.reading.path.to_lowercase().contains("_template") && case.folder().starts_with(".github") {
        return Verdict::Unverifiable;
    }
    let is_rooted = target.starts_with('/');
    let Some(place) = path::join(if is_rooted { "" } else { case.folder() }, target) else {
        return Verdict::Unverifiable;
    };
    let mut places = vec![place];
    let is_page = !is_markdown(target);
    if is_rooted || case.is_for_insiders() {
        // A site's root is some folder above the doc, and an agent reads a path from the repository's.
        places.extend(case.folders().filter_map(|folder| path::join(folder, target)));
        places.extend(
            case.folders()
                .flat_map(|folder| ["public", "static"].map(|assets| path::join(folder, &format!("{assets}/{target}"))))
                .flatten(),
        );
    }
    if is_page && !is_rooted && case.genre() == Genre::Guide {
        // A site that serves `a/b.md` as `a/b/` starts a relative link one folder deeper.
        places.extend(path::join(&format!("{}/page", case.folder()), target));
    }
    let pages = |place: &String| -> Vec<String> {
        let bare = place.trim_end_matches(".html");
        PAGE_ENDINGS.iter().filter(|_| is_page).map(|ending| format!("{bare}{ending}")).chain([place.clone()]).collect()
    };
    let mut candidates: Vec<_> = places.iter().flat_map(pages).collect();
    // mdBook serves a folder's README as its index.
    let readmes = places.iter().filter(|place| path::stem(place) == "index" && case.genre() != Genre::Readme);
    candidates.extend(
        readmes.filter_map(|place| path::join(parent(place), "README.md")).filter(|readme| readme != "README.md"),
    );
    let has_file_name = !extension(target).is_empty()
        && extension(target).len() <= 10
        && !extension(target).contains(char::is_uppercase)
        && extension(target) != "html";
    let is_on_site =
        case.genre() == Genre::Guide || case.folders().any(|folder| is_among(file_name(folder), "docs website site"));
    let certainty = match (is_rooted, has_file_name) {
        _ if crate::claims::is_placeholder(target) => Certainty::Hunch,
        (true, _) if is_on_site => Certainty::Hunch,
        (true, _) => Certainty::when(case.is_for_insiders() || has_file_name),
        (false, true) => Certainty::Certain,
        (false, false) if is_on_site => Certainty::Hunch,
        (false, false) if target.contains('/') || target.contains(char::is_uppercase) && !target.contains('.') => {
            Certainty::Certain
        }
        (false, false) => Certainty::Hunch,
    };
    follow(case, &Target { written: target, candidates, anchor, rule: &BROKEN_LINK, certainty })
}

pub fn check_url(case: &Case, repository: &str, path: &str, anchor: Option<&str>) -> Verdict {
    let Some((branch, path)) = path.split_once('/') else { return Verdict::Unverifiable };
    if !is_among(branch, MOVING_BRANCHES) || !case.evidence.project().is_own_repository(repository) {
        return Verdict::Unverifiable;
    }
    let candidates = path::join("", path).into_iter().collect();
    let certainty = if crate::claims::is_placeholder(path) { Certainty::Hunch } else { Certainty::Certain };
    follow(case, &Target { written: path, candidates, anchor, rule: &BROKEN_LINK, certainty })
}

pub fn check_include(case: &Case, path: &str) -> Verdict {
    let candidates = super::path::places(case, path);
    follow(
        case,
        &Target { written: path, candidates, anchor: None, rule: &MISSING_INCLUDE, certainty: Certainty::Certain },
    )
}

/// The link of a doc that has moved from `origin`, as it must be written now.
pub fn relocated(case: &Case, origin: &str) -> Option<String> {
    let (Subject::Link { target, .. } | Subject::Include(target)) = &case.claim.subject else { return None };
    let place = path::join(parent(origin), target).filter(|_| !target.is_empty())?;
    let place = case.past.successor(&place).unwrap_or(place);
    case.evidence.has_path(&place)?.then(|| respelt(case, target, &path::relative_to(case.folder(), &place)))?
}

struct Target<'a> {
    written: &'a str,
    /// The paths that it may mean, likeliest first.
    candidates: Vec<String>,
    anchor: Option<&'a str>,
    rule: &'static Rule,
    /// That it is a fault, if it never led anywhere.
    certainty: Certainty,
}

fn follow(case: &Case, target: &Target) -> Verdict {
    let Target { written, candidates, anchor, rule, certainty } = target;
    let evidence = case.evidence;
    if let Some(place) = candidates.iter().find(|place| evidence.has_path(place) == Some(true)) {
        return check_anchor(case, place, *anchor);
    }
    if candidates.is_empty() || candidates.iter().any(|place| evidence.has_path(place).is_none()) {
        return Verdict::Unverifiable;
    }
    let plain = candidates
        .iter()
        .find(|place| file_name(place) == file_name(written.trim_end_matches('/')))
        .unwrap_or(&candidates[0]);
    if evidence.is_ignored(plain) || plain != &candidates[0] && evidence.is_ignored(&candidates[0]) {
        return Verdict::Unverifiable;
    }
    let is_untranslated =
        crate::claims::is_translation(case.reading.path) && matches!(case.claim.subject, Subject::Link { .. });
    if is_untranslated
        && evidence.ending_in(written.trim_start_matches(['.', '/'])).any(|page| !crate::claims::is_translation(page))
    {
        return Verdict::Unverifiable;
    }
    if let Some(place) = candidates.iter().find(|place| !case.past.removals().at(place).is_empty()) {
        let now = case.past.successor(place).filter(|now| evidence.has_path(now) == Some(true));
        let renamed = now.filter(|_| place == plain).and_then(|now| match case.claim.subject {
            Subject::Url { .. } => respelt(case, written, &now),
            _ if written.starts_with('/') => {
                respelt(case, written, &format!("/{}", now.strip_prefix(place.strip_suffix(&written[1..])?)?))
            }
            _ if path::join(case.folder(), written).as_ref() != Some(place) => respelt(case, written, &now),
            _ => respelt(case, written, &path::relative_to(case.folder(), &now)),
        });
        // A site may redirect the route of a page that it once had.
        let is_certain = *certainty == Certainty::Certain
            || case.was_cited(went(case, place)) && !written.starts_with('/')
            || case.is_in_change();
        return case.loss(rule, Certainty::when(is_certain), went(case, place), renamed).into();
    }
    let certainty = if is_untranslated || is_fragment(case) { certainty.weaker() } else { *certainty };
    let suggestion = (certainty > Certainty::Hunch && !matches!(case.claim.subject, Subject::Url { .. }))
        .then(|| likely_meant(case, written, Some(parent(plain))))
        .flatten();
    Fault::new(rule, certainty, "there is no such file").suggesting(suggestion).into()
}

/// Whether a doc is pasted into other pages, from which its links are then read.
fn is_fragment(case: &Case) -> bool {
    let is_collection =
        |folder: &str| is_among(folder.trim_start_matches('_'), "snippets partials includes fragments templates");
    case.genre() == Genre::Guide
        && (case.folder().split('/').any(is_collection)
            || case.reading.doc.text.body.contains("{% for")
            || case.reading.doc.text.body.contains("{%- for"))
}

/// The link with another path, in the style of the one that it has.
fn respelt(case: &Case, old: &str, new: &str) -> Option<String> {
    let dot = if old.starts_with("./") && !new.starts_with("../") { "./" } else { "" };
    let slash = if old.ends_with('/') { "/" } else { "" };
    let encoded = |path: &str| path.replace('%', "%25").replace(' ', "%20").replace('(', "%28").replace(')', "%29");
    let new = encoded(&format!("{dot}{new}{slash}"));
    case.rewritten(old, &new).or_else(|| case.rewritten(&encoded(old), &new))
}

fn check_anchor(case: &Case, place: &str, anchor: Option<&str>) -> Verdict {
    let Some(anchor) = anchor.filter(|anchor| !is_among(anchor, "top readme")) else { return Verdict::Grounded };
    let line = anchor.strip_prefix('L').and_then(|lines| lines.split(['-', 'C']).next()?.parse().ok());
    if line.is_some() {
        return check_line(case, place, line);
    }
    let snapshot = &case.evidence.snapshot;
    let file = snapshot.follow(place).and_then(|place| snapshot.get(&place)).filter(|file| is_markdown(file.path));
    let Some(file) = file else { return if place.is_empty() { Verdict::Unverifiable } else { Verdict::Grounded } };
    let targets = case.anchors.of(snapshot, file);
    let Some(targets) = targets.as_ref() else { return Verdict::Unverifiable };
    if targets.has(anchor) {
        return Verdict::Grounded;
    }
    // Sites differ in what they keep of accents and of other scripts.
    let certainty = if targets.is_partly_generated {
        Certainty::Hunch
    } else {
        Certainty::when(
            anchor.is_ascii()
                && !anchor.contains(['.', ':', '/'])
                && !crate::claims::is_translation(place)
                && !is_fragment(case),
        )
    };
    let message = if place == case.reading.path {
        "this doc has no such heading".to_owned()
    } else {
        format!("{} has no such heading", file_name(place))
    };
    Fault::new(&BROKEN_ANCHOR, certainty, message)
        .suggesting(targets.nearest(anchor).and_then(|right| case.rewritten(anchor, &right)))
        .into()
}
