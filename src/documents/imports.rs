//! The files that an agent's instructions take in.

use crate::text::word::prose_words;

/// The path of each `@path` in running text.
pub fn of_claude(prose: &str) -> impl Iterator<Item = &str> {
    let words = prose_words(if prose.contains('@') { prose } else { "" }).filter_map(|word| word.strip_prefix('@'));
    let paths = words.filter_map(|word| word.trim_end_matches(')').split('#').next());
    paths.filter(|path| !path.is_empty() && path.chars().all(|c| c.is_alphanumeric() || "/._-+~".contains(c)))
}

/// The path of each `#[[file:path]]`.
pub fn of_kiro(prose: &str) -> impl Iterator<Item = &str> {
    prose.split("#[[file:").skip(1).filter_map(|rest| Some(rest.split_once("]]")?.0.trim()))
}
