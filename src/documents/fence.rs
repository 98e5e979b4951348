//! The language that a code block says that it holds.

use crate::languages::{Family, Language};

/// What a code block says that it holds.
#[derive(Clone, Copy)]
pub enum Label {
    None,
    Language(&'static Language),
    Unknown,
}

impl Label {
    /// A block that starts with an import tells its language, where it has no label or that of a shell.
    pub(super) fn corrected(self, code: &str) -> Self {
        let is_vague = matches!(self, Self::None) || matches!(self, Self::Language(it) if it.family == Family::Shell);
        let first = code.trim_start().lines().next().unwrap_or_default().trim_end_matches([';', ' ']);
        match first.trim_start_matches(">>> ").split(' ').collect::<Vec<_>>()[..] {
            ["from", _, "import", ..] if is_vague => Self::of("python"),
            ["import", .., "from", module] if is_vague && module.ends_with(['"', '\'']) => Self::of("tsx"),
            _ => self,
        }
    }

    /// From the words after a fence.
    pub(super) fn of(info: &str) -> Self {
        match info.split(|c: char| !c.is_alphanumeric() && c != '+' && c != '#').find(|word| !word.is_empty()) {
            None => Self::None,
            Some(word) => Language::of_fence(&word.to_lowercase()).map_or(Self::Unknown, Self::Language),
        }
    }
}
