//! As much of the working tree as a selection needs.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::formats::{CARD_FOLDERS, Place, RULE_FOLDERS};
use crate::git::{File, Kind, Repo, Snapshot};
use crate::model::settings::CONFIG_PATH;
use crate::text::path;

/// What may hold guidance in any folder, beside the tools' folders of rules.
const NAMES: [&str; 16] = [
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    ".claude/AGENTS.md",
    ".claude/CLAUDE.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".agents/skills",
    ".claude/skills",
    ".codex/skills",
    ".cursor/skills",
    ".gemini/skills",
    ".github/skills",
];

/// Holds, as they are on disk: `paths`, the config, every tracked card, and the new ones that lie at the root or
/// above one of `paths`. To find new ones everywhere would take a walk of the whole tree.
pub fn worktree_near(repo: &Arc<Repo>, paths: &[String]) -> Result<Snapshot> {
    if paths.iter().any(String::is_empty) {
        return Snapshot::of_worktree(repo);
    }
    let folders: BTreeSet<&str> = paths.iter().flat_map(|path| path::ancestors(path)).chain([""]).collect();
    let names = NAMES.into_iter().chain(RULE_FOLDERS.map(|(rules, ..)| rules));
    let rules = folders.into_iter().flat_map(|folder| names.clone().filter_map(move |name| path::join(folder, name)));
    let own = CARD_FOLDERS.into_iter().chain([CONFIG_PATH, "skills"]).map(str::to_owned);
    let searched: Vec<String> = rules.chain(own).chain(paths.iter().cloned()).collect();
    // Any Markdown may be imported or linked as a rule.
    let is_wanted =
        |file: File| file.kind == Kind::Symlink || file.path.ends_with(".md") || Place::of(file.path).is_some();
    Snapshot::of_worktree_part(repo, &searched, is_wanted)
}
