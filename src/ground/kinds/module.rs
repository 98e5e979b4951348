//! The modules that a snippet imports.

use super::path::went;
use crate::ground::case::Case;
use crate::ground::verdict::{Certainty, Fault, Verdict};
use crate::model::finding::Severity;
use crate::model::role::Role;
use crate::model::rule::Rule;
use crate::text::path;

pub const MISSING_MODULE: Rule = Rule {
    id: "missing-module",
    severity: Severity::Error,
    summary: "A snippet imports a module that the project's own package does not have.",
    before: "from shop.pay import refund",
    after: "from shop.billing import refund",
};

pub fn check(case: &Case, module: &str) -> Verdict {
    let evidence = case.evidence;
    let Some((folder, rest)) = evidence.project().package_of(module) else { return outside_any_package(case, module) };
    let has = |file: &str| path::join(folder, file).is_some_and(|path| evidence.has_path(&path) != Some(false));
    let read = |file: &str| evidence.snapshot.repo.text(evidence.snapshot.get(&path::join(folder, file)?)?.id).ok();
    if rest.is_empty() {
        return Verdict::Grounded;
    }
    let certainty = if has("__init__.py") {
        let file = rest.replace('.', "/");
        if ["", ".py", ".pyi", ".pyx"].iter().any(|ending| has(&format!("{file}{ending}"))) {
            return Verdict::Grounded;
        }
        let place = format!("{folder}/{file}");
        if evidence.is_ignored(&format!("{place}.py")) {
            return Verdict::Unverifiable;
        }
        if let Some(fault) = lost(case, &place, folder) {
            return fault.into();
        }
        // A package can hand out a module that has no file of its own.
        let initialiser = read(&format!("{}/__init__.py", path::parent(&file))).unwrap_or_default();
        Certainty::when(
            !initialiser.contains(path::file_name(&file))
                && !initialiser.contains("sys.modules")
                && !initialiser.contains("__path__"),
        )
    } else if has("go.mod") {
        if has(rest) {
            return Verdict::Grounded;
        }
        Certainty::Certain
    } else {
        let manifest: serde_json::Value =
            read("package.json").and_then(|body| serde_json::from_str(&body).ok()).unwrap_or_default();
        let Some(exports) = manifest["exports"].as_object() else { return Verdict::Unverifiable };
        let offers = |key: &str| key.split_once('*').map_or(key == rest, |(start, _)| rest.starts_with(start));
        if exports.keys().filter_map(|key| key.strip_prefix("./")).any(offers) {
            return Verdict::Grounded;
        }
        Certainty::Certain
    };
    let certainty = if crate::claims::is_placeholder(&rest.replace('.', "/")) { Certainty::Hunch } else { certainty };
    // A bundler's plugin can answer for a module that has no file.
    Fault {
        unless_mentioned: Some(module.to_owned()),
        ..Fault::new(&MISSING_MODULE, certainty, "the package has no such module")
    }
    .into()
}

/// Whether a module is the project's own, by its packages or, as in Java, by its folders.
pub fn is_own(case: &Case, module: &str) -> bool {
    let is_folder = || {
        case.evidence
            .ending_in(&module.replace('.', "/"))
            .any(|folder| Role::of(&format!("{folder}/")) == Role::Product)
    };
    case.evidence.project().package_of(module).is_some() || module.contains('.') && is_folder()
}

fn outside_any_package(case: &Case, module: &str) -> Verdict {
    if is_own(case, module) {
        return Verdict::Grounded;
    }
    if case.evidence.project().depends_on(module) {
        return Verdict::Unverifiable;
    }
    let package = module.split('.').next().unwrap_or(module);
    let initialiser = format!("{package}/__init__.py");
    let is_top =
        |folder: &&str| matches!(path::parent(folder), "" | "src") && Role::of(&format!("{folder}/")) == Role::Product;
    let gone = case.past.removals().ending_in(&initialiser).map(path::parent).find(is_top);
    match gone.filter(|folder| case.was_cited(went(case, folder))) {
        Some(folder) => {
            let now = case.past.successor(folder);
            let renamed =
                now.map(|now| module.replacen(package, path::file_name(&now), 1)).filter(|renamed| renamed != module);
            case.loss(&MISSING_MODULE, Certainty::Certain, went(case, folder), renamed).into()
        }
        None => Fault::new(&MISSING_MODULE, Certainty::Hunch, "the project has no such package").into(),
    }
}

fn lost(case: &Case, place: &str, package: &str) -> Option<Fault> {
    let place = [format!("{place}.py"), place.to_owned()]
        .into_iter()
        .find(|place| !case.past.removals().at(place).is_empty())?;
    let renamed = case.past.successor(&place).filter(|now| path::is_within(now, package)).map(|now| {
        let within = &now[package.len() - path::file_name(package).len()..];
        within.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".")
    });
    Some(case.loss(&MISSING_MODULE, Certainty::Certain, went(case, &place), renamed))
}
