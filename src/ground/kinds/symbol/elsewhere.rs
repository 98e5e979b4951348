//! A name that the source has, but not where the doc puts it.

use super::{MISSING_SYMBOL, weigh};
use crate::claims::{Genre, Site, Symbol};
use crate::evidence::{Seen, Usage};
use crate::git::File;
use crate::ground::case::Case;
use crate::ground::lost_word::{Declaration, Form, Lost, declarations};
use crate::ground::past::Past;
use crate::ground::verdict::{Certainty, Fault};
use crate::languages::Kind;
use crate::languages::lexer::has_word;

pub fn fault_of_living(case: &Case, symbol: &Symbol, usage: &Usage) -> Option<Fault> {
    match displaced(case, symbol, usage) {
        Some(renamed) if renamed.is_fixable => Some(renamed),
        removed => unexported(case, symbol)
            .or(removed)
            .or_else(|| lost_owner(case, symbol))
            .or_else(|| misplaced(case, symbol, usage)),
    }
}

/// The change takes a name out of the file that a snippet imports it from, though it is still defined.
fn unexported(case: &Case, symbol: &Symbol) -> Option<Fault> {
    let module = symbol.origin.as_deref().filter(|_| symbol.qualifiers.is_empty() && case.is_in_change())?;
    let (folder, rest) = case.evidence.project().package_of(module)?;
    let is_from_root = rest.is_empty() && case.claim.site == Site::Fence;
    let is_entry = |path: &str| match path.strip_prefix(folder).unwrap_or("").trim_start_matches('/') {
        "src/lib.rs" => {
            case.reading.doc.text.body[..case.claim.span.start].trim_end_matches('{').ends_with(&format!("{module}::"))
        }
        "index.js" | "index.ts" | "src/index.js" | "src/index.ts" => is_from_root,
        inner => [".py", "/__init__.py"]
            .iter()
            .any(|ending| format!("{}{ending}", rest.replace('.', "/")).trim_start_matches('/') == inner),
    };
    let (edit, moment) = case.past.drops(&symbol.name, is_entry).pop()?;
    let source = case.evidence.snapshot.repo.text(edit.new?.id).ok()?;
    let exports_all = ["import *", "export *", "::*", "__getattr__"].iter().any(|sign| source.contains(sign));
    let fault = || Fault {
        note: Some(format!("`{module}` no longer exports it")),
        ..case.loss(&MISSING_SYMBOL, Certainty::Certain, moment, None)
    };
    (!exports_all && !has_word(&source, &symbol.name)).then(fault)
}

/// The change removes the definition, though the word lives on in other code.
fn displaced(case: &Case, symbol: &Symbol, usage: &Usage) -> Option<Fault> {
    let Past::Change(side) = case.past else { return None };
    side.drops(&symbol.name).next()?;
    let files = usage.files(&case.evidence.snapshot)?;
    let owner_of = |form: &Form| if let Form::Defined { owner, .. } = form { owner.clone() } else { None };
    let is_definition = |form: &Form| matches!(form, Form::Defined { kind, .. } if *kind != Kind::Parameter);
    let lost = case.lost(&symbol.name, |old| {
        let is_meant = old.form.is_callable()
            || is_definition(&old.form) && owner_of(&old.form).as_ref() == symbol.qualifiers.last();
        weigh(case, symbol, old).filter(|_| is_meant && old.is_in_product() && old.spelling == symbol.name)
    })?;
    let owner = owner_of(&lost.form).filter(|owner| Some(owner) == symbol.qualifiers.last());
    let successor = lost.successor(case.evidence);
    let survives = |file: &File| {
        let source = case.evidence.snapshot.repo.text(file.id).unwrap_or_default();
        let is_imported = source.lines().any(|line| {
            line.contains(&symbol.name)
                && ["import ", "use ", "from ", "export ", "require("].iter().any(|sign| line.contains(sign))
        });
        let found = declarations(case.evidence, *file, &source, &symbol.name);
        // A re-export that has not heard of the new name still points at the old one.
        let is_left_behind = successor.as_ref().is_some_and(|new| new.is_certain && !has_word(&source, &new.name));
        let is_dangling = |form: &Form| is_left_behind && matches!(form, Form::Defined { kind: Kind::Export, .. });
        let mut found = found.iter().filter(|found| found.spelling == symbol.name && !is_dangling(&found.form));
        match &owner {
            Some(owner) => found.any(|found| owner_of(&found.form).as_ref() == Some(owner)),
            None => {
                found.any(|found| is_definition(&found.form) || found.form == Form::Guessed)
                    || is_imported && successor.is_none()
            }
        }
    };
    if files.iter().any(survives) {
        return None;
    }
    let mut fault = case.lost_word(&MISSING_SYMBOL, &symbol.name, &lost, str::to_owned);
    // Without a visible rename, it may now be inherited, generated or a dependency's.
    if !fault.is_fixable && !owner.is_some_and(|owner| stands_alone(case, &owner, &lost)) {
        fault.certainty = fault.certainty.weaker();
    }
    Some(fault)
}

/// Whether a type takes no members from another: its first line names no other type, and nothing derives any.
fn stands_alone(case: &Case, owner: &str, lost: &Lost) -> bool {
    let Some(file) = lost.edit.new.as_ref().map(|new| new.file()) else { return false };
    let source = case.evidence.snapshot.repo.text(file.id).unwrap_or_default();
    let definitions = case.evidence.definitions(file);
    let found = definitions.iter().flatten().find(|found| found.name == owner && found.kind == Kind::Type);
    let header = found.and_then(|found| source.lines().nth(found.line as usize - 1)?.split_once(owner));
    header.is_some_and(|(_, rest)| matches!(rest.trim(), "{" | ":" | ";" | "{}"))
}

/// `Ledger::settle`, where `Ledger` is gone and something else has a `settle`.
fn lost_owner(case: &Case, symbol: &Symbol) -> Option<Fault> {
    let owner = symbol
        .qualifiers
        .last()
        .filter(|owner| owner.starts_with(char::is_uppercase) && case.claim.site != Site::Fence)?;
    if case.evidence.vocabulary.exactly(owner).is_some_and(Usage::is_in_product) {
        return None;
    }
    let is_the_type = |old: &Declaration| old.spelling == *owner && old.is_in_product() && old.form.is_callable();
    let lost = case.lost(owner, |old| is_the_type(old).then_some(Certainty::Certain))?;
    Some(case.lost_word(&MISSING_SYMBOL, owner, &lost, str::to_owned))
}

/// The name exists, but not in the file or the type that the doc puts it in.
fn misplaced(case: &Case, symbol: &Symbol, usage: &Usage) -> Option<Fault> {
    let snapshot = &case.evidence.snapshot;
    if !case.is_asserted() {
        return None;
    }
    let lacks = |file: &File| snapshot.repo.text(file.id).is_ok_and(|source| !source.contains(&symbol.name));
    if let Some(stated) = &symbol.file {
        let files: Vec<_> = case
            .evidence
            .ending_in(stated.trim_start_matches("./"))
            .filter_map(|path| snapshot.get(path))
            .take(16)
            .collect();
        let file = files.first().filter(|_| files.iter().all(lacks))?;
        let note = usage.files(snapshot).and_then(|files| Some(format!("it is in {}", files.first()?.path)));
        let left = case.past.drops(&symbol.name, |path| path == file.path).pop();
        let is_certain = left.is_some() && (case.is_in_change() || symbol.qualifiers.is_empty())
            || usage.is(Seen::Declared) && case.genre() > Genre::Guide;
        return Some(Fault {
            is_loss: left.is_some(),
            note,
            ..Fault::new(&MISSING_SYMBOL, Certainty::when(is_certain), format!("it is not in {}", file.path))
        });
    }
    let owner = symbol.qualifiers.last().filter(|owner| owner.starts_with(char::is_uppercase))?;
    let files = case.evidence.vocabulary.exactly(owner).filter(|owner| owner.is(Seen::Declared))?.files(snapshot)?;
    let certainty = if case.genre() == Genre::Answer { Certainty::Certain } else { Certainty::Likely };
    (case.is_for_insiders() && files.iter().all(lacks))
        .then(|| Fault::new(&MISSING_SYMBOL, certainty, format!("`{owner}` has no such member")))
}
