//! Which files are docs, and what kind of doc each is.

use crate::model::role::{is_fixture, is_test_folder};
use crate::model::settings::DocSettings;
use crate::text::path::{extension, file_name, parent, stem};
use crate::text::word::{is_among, pieces};

/// Who a text is for, which tells whether an unknown name is a mistake or the reader's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Genre {
    /// A changelog, a plan or a post: about another time, and so never stale.
    Record,
    /// For the project's users, whose own files and names fill its examples.
    Guide,
    /// A README, which speaks to users and contributors by turns.
    Readme,
    /// For those who work in the repository: cards, agents' rules, `CONTRIBUTING.md`.
    Handbook,
    /// An answer about the repository, given with `--input`.
    Answer,
}

const RECORD_WORDS: &str = "changelog changelogs changes changeset history news migration migrations migrating migrate \
    upgrade upgrading roadmap todo future plan plans proposal proposals rfc rfcs adr adrs decisions blog posts \
    archive archived postmortem deprecations deprecated legacy releases relnotes releasenotes announcing";
const RECORD_PHRASES: &[&str] = &["whatsnew", "releasenotes", "versioneddocs", "newsfragments"];
const HANDBOOK_NAMES: &str = "agents claude gemini crush contributing architecture development developing developers \
    hacking maintaining maintainers releasing conventions internals";
const HANDBOOK_FOLDERS: &str = ".github .cursor .claude .agents .windsurf .clinerules .kiro .codex .gemini \
    contributing contribute development internals";

impl Genre {
    pub fn of(path: &str) -> Self {
        let name = stem(path);
        let in_folder = |list| parent(path).split('/').any(|folder| is_among(folder, list));
        if is_card(path) || is_agent_file(path) {
            Self::Handbook
        } else if is_record(path) {
            Self::Record
        } else if is_among(name, HANDBOOK_NAMES) || in_folder(HANDBOOK_FOLDERS) {
            Self::Handbook
        } else if name.eq_ignore_ascii_case("readme") {
            Self::Readme
        } else {
            Self::Guide
        }
    }
}

/// Whether `path` is a doc or a card whose claims are checked.
pub fn is_doc(path: &str, settings: &DocSettings) -> bool {
    let is_markdown = is_markdown(path);
    if is_markdown && is_card(path) {
        return true;
    }
    let is_included = if settings.include.is_empty() {
        is_markdown && !is_test_data(path)
    } else {
        settings.include.iter().any(|pattern| pattern.matches(path)) && (is_markdown || is_plain_text(path))
    };
    is_included && !settings.exclude.iter().any(|pattern| pattern.matches(path))
}

/// Whether a doc is guidance that the repository hands out for use in other repositories.
pub fn is_for_export(path: &str) -> bool {
    let is_collection = |(top, _)| is_among(top, "skills agents instructions prompts rules plugins templates");
    path.split_once('/').is_some_and(is_collection) && Genre::of(path) == Genre::Guide
}

/// Whether a doc lies in a folder for another language, where a site falls back on the original's pages.
pub fn is_translation(path: &str) -> bool {
    const LANGUAGES: &str = "ar bn de es fa fr he hi id it ja ko nl pl pt ru sv th tr uk vi zh";
    let is_language = |folder: &str| {
        folder.len() <= 7 && folder.split(['-', '_']).next().is_some_and(|code| is_among(code, LANGUAGES))
    };
    parent(path).split('/').any(|folder| is_language(folder) || is_among(folder, "i18n translations locales"))
}

/// Whether a coding agent loads this file by its name, and follows its `@path` imports.
pub(super) fn is_agent_file(path: &str) -> bool {
    matches!(file_name(path), "AGENTS.md" | "CLAUDE.md" | "CLAUDE.local.md" | "GEMINI.md") || path.ends_with(".mdc")
}

/// Whether some setting could make this file a doc.
pub fn may_be_doc(path: &str) -> bool {
    is_markdown(path) || is_plain_text(path)
}

pub fn is_markdown(path: &str) -> bool {
    // This runs on every path of the tree, so it looks at the ending alone.
    let ends_with = |end: &str| {
        path.len() >= end.len() && path.as_bytes()[path.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes())
    };
    [".md", ".mdx", ".mdc", ".markdown", ".cursorrules", ".windsurfrules", ".clinerules"].into_iter().any(ends_with)
}

fn is_plain_text(path: &str) -> bool {
    matches!(extension(path), "" | "txt" | "text" | "rst" | "adoc" | "mkd" | "qmd")
}

fn is_card(path: &str) -> bool {
    path.ends_with(".card.md") && (path.starts_with("cards/") || path.starts_with(".skillweave/cards/"))
}

fn is_test_data(path: &str) -> bool {
    let is_about_the_tests = Genre::of(file_name(path)) >= Genre::Readme;
    is_fixture(path)
        || path.starts_with(".context/")
        || parent(path).split('/').any(is_test_folder) && !is_about_the_tests
}

fn is_record(path: &str) -> bool {
    let names_a_record = |name: &str| {
        let words = pieces(name.trim_start_matches(|c: char| c.is_ascii_digit()));
        let joined = words.concat().to_ascii_lowercase();
        // Inside a long title, such as `tls-configuration-history`, only the first and last words say what it is.
        let telling = words.first().into_iter().chain(words.last());
        telling.into_iter().any(|word| is_among(word, RECORD_WORDS))
            || RECORD_PHRASES.iter().any(|phrase| joined.contains(phrase))
    };
    let name = stem(path);
    let is_dated = name.len() >= 10 && name.starts_with("20") && name.as_bytes()[4] == b'-';
    let is_version = name.trim_start_matches('v').split('.').filter(|part| part.parse::<u32>().is_ok()).count() > 1;
    is_dated || is_version || names_a_record(name) || parent(path).split('/').any(names_a_record)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doc_about_another_time_is_a_record() {
        for path in ["CHANGELOG.md", "docs/whats-new.md", "docs/upgrade-to-v2.md", ".changeset/x.md", "notes/v1.2.md"] {
            assert_eq!(Genre::of(path), Genre::Record, "{path}");
        }
        assert_eq!(Genre::of("db/migrations/AGENTS.md"), Genre::Handbook);
        assert_eq!(Genre::of("docs/explanation.md"), Genre::Guide);
    }

    #[test]
    fn markdown_among_test_data_is_no_doc() {
        let is_doc = |path| is_doc(path, &DocSettings::default());
        assert!(is_doc("tests/README.md") && is_doc(".cursorrules") && is_doc("README.MD"));
        assert!(!is_doc("tests/input.md") && !is_doc("src/fixtures/README.md"));
    }
}
