//! Reviewed cards, as another tool's own rule files.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::card::{Agent, Card};
use super::formats::{EXPORT_MARK, Format, RULE_FOLDERS, is_exported};
use super::load::Cards;
use super::relocate::relocated;
use super::scope::Scope;
use crate::documents::{Document, TokenKind};
use crate::git::Snapshot;
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::model::settings::cards::Sensitivity;
use crate::text::glob::Glob;
use crate::text::word::slug;
use crate::text::{Text, path};

pub const EXPORTED: Rule = Rule {
    id: "card-exported",
    severity: Severity::Error,
    summary: "A card was exported and has since become confidential, so its text is still in a file that agents load.",
    before: "sensitivity: confidential",
    after: "sensitivity: internal",
};

/// How the name of each file starts.
pub const PREFIX: &str = "skillweave-";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Tool {
    /// Claude Code, in .claude/rules/
    Claude,
    /// Cursor, in .cursor/rules/
    Cursor,
    /// GitHub Copilot, in .github/instructions/
    Copilot,
}

impl Tool {
    /// Where its rules lie, and how their names end.
    pub fn folder_and_ending(self) -> (&'static str, &'static str) {
        let format = match self {
            Self::Claude => Format::ClaudeRule,
            Self::Cursor => Format::Cursor,
            Self::Copilot => Format::Copilot,
        };
        let entry = RULE_FOLDERS.into_iter().find(|&(.., other)| other == format);
        entry.map(|(folder, ending, _)| (folder.trim_end_matches('/'), ending)).unwrap_or_default()
    }

    /// The card's own path names the file, so that no other card can make that change.
    fn path_of(self, card: &Card) -> String {
        let (folder, ending) = self.folder_and_ending();
        let own = card.path.split_once("cards/").map_or("", |(_, own)| own).trim_end_matches(super::CARD_SUFFIX);
        format!("{folder}/{PREFIX}{}{ending}", slug(own))
    }

    /// With no globs, the rule always applies.
    fn front_matter(self, globs: &[String]) -> String {
        // Cursor and Copilot split at every comma.
        let listed =
            Vec::from_iter(globs.iter().map(|glob| glob.replace("\\,", ",").replace([',', '\n'], "?"))).join(",");
        let keys = match (self, globs) {
            (Self::Claude, []) => return String::new(),
            (Self::Claude, _) => {
                globs.iter().fold("paths:".to_owned(), |list, glob| format!("{list}\n  - {}", Json::from(&**glob)))
            }
            (Self::Cursor, []) => "alwaysApply: true".to_owned(),
            (Self::Cursor, _) => format!("globs: {listed}\nalwaysApply: false"),
            (Self::Copilot, []) => "applyTo: \"**\"".to_owned(),
            (Self::Copilot, _) => format!("applyTo: {}", Json::from(listed)),
        };
        format!("---\n{keys}\n---\n")
    }
}

/// Where each tool has the card, if it was exported.
pub(super) fn paths_of(card: &Card) -> impl Iterator<Item = String> {
    [Tool::Claude, Tool::Cursor, Tool::Copilot].into_iter().filter(|_| card.is_native()).map(|tool| tool.path_of(card))
}

/// The files that a confidential card left behind from when it was public.
pub(super) fn leftovers(cards: &Cards, card: &Card) -> Vec<Finding> {
    let is_there = |path: &String| {
        cards.snapshot.get(path).and_then(|it| cards.snapshot.text(it).ok()).is_some_and(|it| is_exported(&it.body))
    };
    let finding = |path: String| {
        let message = format!("the card `{}` is confidential, and agents still load its export", card.id);
        card.own(Finding::new(&EXPORTED, path, message), &cards.settings)
            .with_note("delete the file, or run `skillweave cards export` again")
    };
    is_withheld(cards, card).then(|| paths_of(card)).into_iter().flatten().filter(is_there).map(finding).collect()
}

/// Whether a card is too sensitive for a file that agents load, however high the config sets the floor.
pub fn is_withheld(cards: &Cards, card: &Card) -> bool {
    card.is_confidential(&cards.settings) || card.sensitivity >= Sensitivity::Confidential
}

/// The text of each file, by its path. Cards whose names differ only in signs share one path, and are numbered.
pub fn files(cards: &Cards, tool: Tool) -> BTreeMap<String, String> {
    let (mut files, (_, ending)) = (BTreeMap::new(), tool.folder_and_ending());
    for card in cards.all().iter().filter(|card| card.is_native() && card.is_in_force() && !is_withheld(cards, card)) {
        let first = tool.path_of(card);
        let numbered = (2..).map(|number| format!("{}-{number}{ending}", first.trim_end_matches(ending)));
        let free = [first.clone()].into_iter().chain(numbered).find(|path| !files.contains_key(path));
        files.extend(free.map(|path| (path, text(card, tool, &cards.snapshot))));
    }
    files
}

/// Whether the agent gets the card, as it is now, from an exported file.
pub fn reaches(cards: &Cards, card: &Card, agent: Agent) -> bool {
    let tool = match agent {
        Agent::Claude if card.is_native() => Tool::Claude,
        Agent::Cursor if card.is_native() => Tool::Cursor,
        _ => return false,
    };
    let snapshot = &cards.snapshot;
    let file = (snapshot.is_folder(tool.folder_and_ending().0)).then(|| snapshot.get(&tool.path_of(card))).flatten();
    let exported = file.and_then(|file| snapshot.text(file).ok());
    exported.is_some_and(|exported| exported.body.lines().eq(text(card, tool, snapshot).lines()))
}

fn text(card: &Card, tool: Tool, snapshot: &Snapshot) -> String {
    let Scope { paths, modules, .. } = &card.scope;
    let plain = paths.iter().flat_map(|paths| paths.plain());
    let mut globs: Vec<String> = plain.flat_map(|glob| spelt_out(glob, snapshot)).collect();
    // No tool can say these with globs.
    let mut limits = Vec::new();
    if globs.is_empty() {
        let modules = modules.iter().map(|module| module.trim_start_matches("./").trim_matches('/'));
        globs.extend(modules.flat_map(|module| [format!("**/{module}"), format!("**/{module}/**")]));
    } else if !modules.is_empty() {
        limits.push(format!("This applies only in `{}`.\n\n", modules.join("`, `")));
    }
    let excluded: Vec<_> =
        paths.iter().flat_map(|paths| &paths.0).filter_map(|glob| glob.written.strip_prefix('!')).collect();
    limits.extend((!excluded.is_empty()).then(|| format!("This does not apply to `{}`.\n\n", excluded.join("`, `"))));

    let document = Document::parse(Text::new(&card.path, format!("\n{}", card.body)));
    let body = relocated(&document, &(0..document.text.body.len()), tool.folder_and_ending().0);
    let source = card.path.replace("--", "-\\-").replace('\n', " ");
    let mark = format!("{EXPORT_MARK} Do not edit this file, but {source}. -->");
    format!(
        "{}{mark}\n\n{}{}\n",
        tool.front_matter(&globs),
        limits.concat(),
        without_imports(body).trim_start_matches('\n')
    )
}

/// A glob as plain patterns that any tool reads alike. A name that may be a file's or a folder's is given as what it
/// is.
pub(super) fn spelt_out(glob: &Glob, snapshot: &Snapshot) -> Vec<String> {
    let all = glob.patterns();
    let is_needed = |pattern: &&String| match pattern.strip_suffix("/**").filter(|name| all.iter().any(|it| it == name))
    {
        Some(name) => snapshot.is_folder(name) || snapshot.get(name).is_none() && path::extension(name).is_empty(),
        None => !snapshot.is_folder(pattern),
    };
    let sign = if glob.excludes() { "!" } else { "" };
    let mut patterns: Vec<_> = all.iter().filter(is_needed).map(|pattern| format!("{sign}{pattern}")).collect();
    patterns.sort();
    patterns
}

/// In a rule, `@path` makes the tool read that file in. In a card it is only text.
fn without_imports(body: String) -> String {
    let document = Document::parse(Text::new("", body));
    let mut text = document.text.body.clone();
    let prose = document.tokens.iter().filter(|token| matches!(token.kind, TokenKind::Text));
    let signs =
        prose.flat_map(|token| document.slice(&token.span).match_indices('@').map(|(at, _)| token.span.start + at));
    let mut signs: Vec<_> =
        signs.filter(|&at| !text[..at].ends_with(|c: char| c.is_alphanumeric() || "\\/:=".contains(c))).collect();
    signs.sort_unstable();
    signs.dedup();
    signs.into_iter().rev().for_each(|at| text.insert(at, '\\'));
    text
}
