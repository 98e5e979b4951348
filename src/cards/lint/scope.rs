//! Globs and modules that match no file.

use super::history::{Departure, History};
use crate::cards::card::Card;
use crate::cards::check::Test;
use crate::cards::formats::locate;
use crate::cards::load::Cards;
use crate::cards::scope::is_in_module;
use crate::cards::touched::Touched;
use crate::decide::{Excuse, excused};
use crate::git::{Change, FileChange, Snapshot};
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::glob::Glob;
use crate::text::quoted;

pub const DEAD_SCOPE: Rule = Rule {
    id: "card-dead-scope",
    severity: Severity::Error,
    summary: "A card's scope matches no file, so the card never applies. It is a warning where other parts of the \
              scope still match, where another tool's rule never matched anything, and in the change that moves \
              the files.",
    before: "paths: [\"src/billing/**\"]",
    after: "paths: [\"src/payments/**\"]",
};

/// One glob or module, and the key that it stands under.
#[derive(Clone, Copy)]
enum Part<'a> {
    Glob(&'static str, &'a Glob),
    Module(&'a str),
}

impl<'a> Part<'a> {
    fn all_in_scope(card: &'a Card) -> impl Iterator<Item = Self> {
        let key = card.format.glob_key().unwrap_or_default();
        let globs = card.scope.paths.iter().flat_map(|globs| globs.plain()).map(move |glob| Self::Glob(key, glob));
        globs.chain(card.scope.modules.iter().map(|module| Self::Module(module))).filter(|_| !may_be_empty(card))
    }

    fn all_required(card: &'a Card) -> impl Iterator<Item = Self> {
        card.required().map(|glob| Self::Glob("require_change", glob))
    }

    fn matches(self, path: &str) -> bool {
        match self {
            Self::Glob(_, glob) => glob.matches(path),
            Self::Module(module) => is_in_module(path, module),
        }
    }

    fn folder(self) -> &'a str {
        if let Self::Glob(_, glob) = self { glob.folder() } else { "" }
    }

    fn is_dead(self, snapshot: &Snapshot) -> bool {
        !snapshot.under(self.folder()).any(|file| self.matches(file.path))
    }

    /// Whether this would match `path` if it were written as `rewritten`.
    fn would_match(self, card: &Card, rewritten: &str, path: &str) -> bool {
        match self {
            Self::Glob(..) => {
                Glob::new(rewritten, card.format.anchor(&card.scope.folder)).is_ok_and(|glob| glob.matches(path))
            }
            Self::Module(_) => is_in_module(path, rewritten),
        }
    }

    fn finding(self, cards: &Cards, card: &Card, departure: Option<&Departure>) -> Finding {
        let (key, written) = match self {
            Self::Glob(key, glob) => (key, glob.written.as_str()),
            Self::Module(module) => ("module", module),
        };
        let text = cards.text_of(card);
        let span = locate(&text.body, key, written);
        let part = if text.body[span.clone()] == *written { quoted(written) } else { "an entry".to_owned() };
        let mut finding = text.finding(&DEAD_SCOPE, span, format!("no file matches {part} in the card's `{key}`"));
        let moved = departure.and_then(|departure| Some((departure.from.as_str(), departure.to.as_deref()?)));
        let suggestion = match moved {
            Some((from, to)) => rewrites(written, from, to).find(|rewritten| self.would_match(card, rewritten, to)),
            // The usual slip: `*.ts` holds at the root only.
            None => Some(format!("**/{written}")).filter(|anywhere| {
                let glob = Glob::new(anywhere, card.format.anchor(&card.scope.folder));
                let is_plain_glob = matches!(self, Self::Glob(..)) && !written.starts_with("**");
                is_plain_glob && glob.is_ok_and(|glob| !Part::Glob(key, &glob).is_dead(&cards.snapshot))
            }),
        };
        finding.note = departure.map(ToString::to_string);
        let is_located = finding.text == written;
        finding.with_suggestion(suggestion.filter(|_| is_located))
    }
}

/// A card that only forbids files has done its job where its scope has none.
fn may_be_empty(card: &Card) -> bool {
    !card.checks.is_empty() && card.checks.iter().all(|check| matches!(check.test, Test::ForbidPath(_)))
}

/// `written` with the folders or the name that differ between `from` and `to` exchanged, in each way that fits.
fn rewrites<'a>(written: &'a str, from: &'a str, to: &'a str) -> impl Iterator<Item = String> {
    let (old, new): (Vec<_>, Vec<_>) = (from.split('/').collect(), to.split('/').collect());
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(one, other)| one == other).count();
    let same_start = old.iter().zip(&new).take_while(|(one, other)| one == other).count();
    let cuts = (0..=same_end).rev().flat_map(move |end| (0..=same_start).map(move |start| (start, end)));
    cuts.filter_map(move |(start, end)| {
        let (gone, come) = (old.get(start..old.len() - end)?.join("/"), new.get(start..new.len() - end)?.join("/"));
        let (padded, gone_padded) = (format!("/{written}/"), format!("/{gone}/"));
        let rewritten = padded.replacen(&gone_padded, &format!("/{come}/"), 1);
        (!gone.is_empty() && !come.is_empty() && rewritten != padded)
            .then(|| rewritten[1..rewritten.len() - 1].to_owned())
    })
}

/// Other tools' rules list globs for files that a project may never have, so one of several counts only if it once matched.
pub fn dead_parts(cards: &Cards, card: &Card, history: &History) -> Vec<Finding> {
    let snapshot = &cards.snapshot;
    if may_be_empty(card) || card.scope.paths.as_ref().is_some_and(|globs| globs.0.is_empty()) {
        return Vec::new();
    }
    let mut folders: Vec<&str> = Part::all_in_scope(card).map(Part::folder).collect();
    if folders.is_empty() {
        folders.push("");
    }
    let is_empty = !folders.iter().any(|folder| snapshot.under(folder).any(|file| card.scope.covers(file.path)));
    let mut findings = Vec::new();
    for part in Part::all_in_scope(card).filter(|part| part.is_dead(snapshot)) {
        let departure = history.departure(&|path| part.matches(path));
        let is_known_dead = card.is_native() || departure.is_some();
        if is_known_dead || (is_empty && findings.is_empty()) {
            let excuse = if is_empty { (!is_known_dead).then_some(Excuse::Unproven) } else { Some(Excuse::Advisory) };
            findings.push(excused(part.finding(cards, card, departure.as_ref()), excuse));
        }
    }
    if is_empty && findings.is_empty() {
        let text = cards.text_of(card);
        let span = locate(&text.body, card.format.glob_key().unwrap_or_default(), "");
        let finding =
            text.finding(&DEAD_SCOPE, span, format!("no file matches every part of the scope of `{}`", card.id));
        findings.push(excused(finding, (!card.is_native()).then_some(Excuse::Unproven)));
    }
    for part in Part::all_required(card).filter(|part| part.is_dead(snapshot)) {
        let departure = history.departure(&|path| part.matches(path));
        findings.push(excused(part.finding(cards, card, departure.as_ref()), Some(Excuse::Advisory)));
    }
    findings
}

/// The parts that `change` leaves without a file. Where it only moves them, `--fix` can follow.
pub fn emptied_scopes(cards: &Cards, change: &Change) -> Vec<Finding> {
    let vacated: Touched<&FileChange> = change.own_files().filter_map(|file| Some((file.vacated()?, file))).collect();
    let mut findings = Vec::new();
    for card in cards.all().iter().filter(|card| card.is_in_force()) {
        for part in Part::all_in_scope(card).chain(Part::all_required(card)) {
            let vacating = || vacated.within(part.folder()).map(|&(_, file)| file);
            let Some(departure) = Departure::among(vacating(), &|path| part.matches(path)) else { continue };
            if !part.is_dead(&cards.snapshot) {
                continue;
            }
            let mut finding = excused(part.finding(cards, card, Some(&departure)), Some(Excuse::Advisory));
            finding.fixable = finding.suggestion.as_deref().is_some_and(|rewritten| {
                // The scope must come to hold the very files that it held: a reviewer agreed to no others.
                let held = vacating().filter(|file| file.vacated().is_some_and(|path| part.matches(path)));
                let mut held: Vec<&str> = held.filter_map(|file| Some(file.new.as_ref()?.path.as_str())).collect();
                held.sort_unstable();
                let Ok(glob) = Glob::new(rewritten, card.format.anchor(&card.scope.folder)) else { return false };
                let part = if let Part::Glob(key, _) = part { Part::Glob(key, &glob) } else { Part::Module(rewritten) };
                cards.snapshot.under(part.folder()).map(|file| file.path).filter(|path| part.matches(path)).eq(held)
            });
            findings.push(card.own(finding, &cards.settings));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_carried_over_to_the_glob() {
        let cases = [
            ("src/billing/**", "src/billing/a/pay.rs", "src/payments/a/pay.rs", Some("src/payments/**")),
            ("src/billing/*.rs", "src/billing/pay.rs", "crates/core/billing/pay.rs", Some("crates/core/billing/*.rs")),
            ("billing/pay.rs", "src/billing/pay.rs", "src/billing/charge.rs", Some("billing/charge.rs")),
            ("src/billing/**", "src/billing/pay.rs", "src/core/billing/pay.rs", Some("src/core/billing/**")),
            ("**/*.js", "a.js", "a.ts", None),
        ];
        for (written, from, to, expected) in cases {
            assert_eq!(rewrites(written, from, to).next().as_deref(), expected, "{written}");
        }
    }
}
