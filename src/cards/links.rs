//! One text under several names: symlinks, and the `@path` imports of an agent's instructions.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::card::{Agent, Card};
use super::formats::{Format, OVERRIDE, Place, holds_rules};
use crate::git::{File, Kind, Snapshot};
use crate::text::path;

impl Format {
    /// How deep the tool that reads it follows imports, and the agent that is then sure to load them.
    fn imports(self) -> (usize, Option<Agent>) {
        match self {
            Self::ClaudeMd | Self::ClaudeRule => (4, Some(Agent::Claude)),
            // Claude Code follows these, where it reads the file at all.
            Self::AgentsMd => (4, None),
            Self::GeminiMd => (5, Some(Agent::Gemini)),
            _ => (0, None),
        }
    }
}

/// The files that a tool would reach through `symlinks`, each with the path that it would see.
pub fn behind<'a>(snapshot: &'a Snapshot, symlinks: &[&str]) -> Vec<(String, File<'a>)> {
    let mut reached = Vec::new();
    for &link in symlinks.iter().filter(|link| Place::of(link).is_some() || holds_rules(link)) {
        let Some(target) = snapshot.follow(link).filter(|target| !target.is_empty()) else { continue };
        let files = snapshot.get(&target).into_iter().chain(snapshot.under(&target));
        let seen = files.filter(|file| file.kind == Kind::File);
        reached.extend(seen.map(|file| (format!("{link}{}", &file.path[target.len()..]), file)));
    }
    reached
}

/// Drops each `AGENTS.md` that has an override beside it.
pub fn apply_overrides(cards: &mut Vec<Card>) {
    let overrides =
        cards.iter().filter(|card| card.format == Format::AgentsMd && path::file_name(&card.id) == OVERRIDE);
    let replaced: Vec<_> = overrides.filter_map(|card| path::join(path::parent(&card.id), "AGENTS.md")).collect();
    cards.retain(|card| card.format != Format::AgentsMd || !replaced.contains(&card.id));
}

/// Keeps one card where a link only gives a file a second name. The link's card must come after the file's own.
pub fn merge_aliases(cards: &mut Vec<Card>) {
    cards.sort_by(|one, other| one.path.cmp(&other.path));
    cards.dedup_by(|alias, card| {
        let is_alias = alias.path == card.path && (card.is_native() || alias.scope.folder == card.scope.folder);
        if is_alias {
            card.loaded_by.append(&mut alias.loaded_by);
        }
        is_alias
    });
}

/// An imported card is marked as one that the importer's agent loads. Any other imported file joins the importer's
/// text.
pub fn resolve_imports(cards: &mut Vec<Card>, snapshot: &Snapshot) {
    let mut imported_cards = Vec::new();
    cards.retain_mut(|card| {
        let (hops, agent) = card.format.imports();
        if hops == 0 {
            return true;
        }
        let mut imports = Imports { snapshot, seen: vec![card.path.clone()], cards: Vec::new(), text: String::new() };
        imports.follow(&card.path, &card.body, hops);
        card.body += &imports.text;
        let only_imports = !imports.cards.is_empty() && card.body.split_whitespace().all(|word| word.starts_with('@'));
        imported_cards.extend(imports.cards.into_iter().map(|path| (path, card.scope.folder.clone(), agent)));
        !only_imports
    });
    for (path, importing_folder, agent) in imported_cards {
        let first = cards.partition_point(|card| card.path < path);
        let named = cards[first..].iter_mut().take_while(|card| card.path == path);
        let loaded = named.filter(|card| path::is_within(&card.scope.folder, &importing_folder));
        loaded.for_each(|card| card.loaded_by.extend(agent));
    }
}

struct Imports<'a> {
    snapshot: &'a Snapshot,
    seen: Vec<String>,
    cards: Vec<String>,
    text: String,
}

impl Imports<'_> {
    fn follow(&mut self, importer: &str, body: &str, hops: usize) {
        let snapshot = self.snapshot;
        let file_of = |mention: &str| {
            let path = snapshot.follow(&path::join(path::parent(importer), mention)?)?;
            snapshot.get(&path).filter(|file| file.kind == Kind::File && !mention.starts_with('/'))
        };
        // Most texts import nothing, and need no parsing.
        if hops == 0 || !mentions(body).any(|mention| file_of(mention).is_some()) {
            return;
        }
        for file in mentions(&outside_code(body)).filter_map(file_of) {
            if self.seen.iter().any(|seen| seen == file.path) {
                continue;
            }
            self.seen.push(file.path.to_owned());
            if Place::of_named(file.path).is_some() {
                self.cards.push(file.path.to_owned());
            } else if let Ok(imported) = snapshot.text(file) {
                self.text += &format!("\n\n{}", imported.body.replace("\r\n", "\n").trim());
                self.follow(file.path, &imported.body, hops - 1);
            }
        }
    }
}

fn mentions(text: &str) -> impl Iterator<Item = &str> {
    let starts = memchr::memchr_iter(b'@', text.as_bytes());
    let starts = starts.filter(|&at| at == 0 || text[..at].ends_with(char::is_whitespace));
    let words = starts.filter_map(|at| text[at + 1..].split(char::is_whitespace).next());
    words.map(|word| word.trim_end_matches(['.', ',', ';', ':', ')']))
}

fn outside_code(markdown: &str) -> String {
    let (mut prose, mut in_code) = (String::new(), false);
    for event in Parser::new(markdown) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Text(text) if !in_code => prose += &text,
            _ => prose.push(' '),
        }
    }
    prose
}
