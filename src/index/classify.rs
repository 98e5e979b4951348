//! What a file is and what it is for, told from its path.

use serde::{Deserialize, Serialize};

use crate::documents::{Format, is_readable};
use crate::languages::{Family, Language, is_code};
use crate::text::path::{extension, file_name, is_within, parent, stem};
use crate::text::word::{is_among, pieces};

/// What a file holds.
#[derive(Clone, Copy)]
pub enum Content {
    /// Real source, or data in a language that we know. Nothing else vouches for a name.
    Source(&'static Language),
    /// Docs, and whatever else is written for people. It is never searched.
    Prose,
    /// Logs, lock files, bundles and media. They are never searched.
    Output,
    /// Perhaps source in a language that we do not know, so a name in it cannot be called absent.
    Other,
}

/// The part of a repository that a file lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Area {
    Product,
    /// The scripts with which the project is built and released.
    Tooling,
    /// The docs, and the site that is made of them.
    Site,
    Examples,
    Tests,
    /// Test data, and other people's code.
    Fixtures,
}

/// Who a text is for, which tells whether an unknown name is a mistake or the reader's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    /// The project's users, whose own files and names fill the examples.
    Users,
    /// A README, which speaks to users and contributors by turns.
    Everyone,
    /// Those who work in the repository: cards, agents' rules, `CONTRIBUTING.md`.
    Contributors,
    /// Whoever asked about the repository: an answer given with `--input`.
    Asker,
}

impl Content {
    pub fn of(path: &str) -> Self {
        const OUTPUTS: &str = "lock sum snap map svg log patch diff png jpg jpeg gif webp ico pdf woff woff2 ttf zip gz jar \
            mp4 wasm golden csv jsonl ndjson";
        let (name, extension) = (file_name(path), extension(path));
        let is_built = stem(name).ends_with("-lock") || stem(name).ends_with(".min") || path.contains("/cassettes/");
        match Language::of_path(path) {
            _ if Format::of(path).is_some() => Self::Prose,
            _ if is_built || path.starts_with(".context/") || path.starts_with(".skillweave/") => Self::Output,
            // Its words are no evidence, and may be confidential.
            _ if may_be_skill_card(path) => Self::Other,
            Some(language) => Self::Source(language),
            None if is_among(extension, "txt text mkd qmd ipynb") => Self::Prose,
            None if extension.is_empty() && !name.contains(char::is_lowercase) => Self::Prose,
            None if is_among(extension, OUTPUTS) => Self::Output,
            None => Self::Other,
        }
    }

    pub fn language(self) -> Option<&'static Language> {
        if let Self::Source(language) = self { Some(language) } else { None }
    }

    pub fn is_searched(self) -> bool {
        matches!(self, Self::Source(_) | Self::Other)
    }
}

impl Area {
    pub fn of(path: &str) -> Self {
        let stem = stem(path);
        let is_test = stem.starts_with("test_")
            || matches!(stem, "tests" | "conftest")
            || ["_test", ".test", ".spec", "_spec", "_mock", ".test-d", "Test", "Tests"]
                .iter()
                .any(|end| stem.ends_with(end));
        let of_name = match () {
            () if is_test => Self::Tests,
            () if stem.ends_with(".config") && is_code(path) => Self::Tooling,
            () => Self::Product,
        };
        Self::of_folder(parent(path)).max(of_name)
    }

    pub fn of_folder(folder: &str) -> Self {
        let of_name = |name: &str| match name {
            "fixture" | "testdata" | "test-data" | "test_data" | "snapshots" | "__snapshots__" | "cassettes"
            | "golden" | "corpus" | "mdtest" | "outputs" => Self::Fixtures,
            _ if is_vendored(name) => Self::Fixtures,
            _ if name.trim_end_matches('_').ends_with("fixtures") => Self::Fixtures,
            "test" | "tests" | "__tests__" | "e2e" | "evals" | "testsuite" | "Tests" | "__mocks__" => Self::Tests,
            _ if ["Test", ".Tests", "_tests", "-tests"].iter().any(|end| name.ends_with(end)) => Self::Tests,
            "spec" | "examples" | "samples" | "demos" | "docs_src" | "playground" | "bench" | "benches"
            | "benchmarks" => Self::Examples,
            "docs" | "doc" | "website" => Self::Site,
            "scripts" | "script" | "ci" | "hack" | ".github" => Self::Tooling,
            _ => Self::Product,
        };
        folder.split('/').map(of_name).max().unwrap_or(Self::Product)
    }

    /// Whether a doc anywhere may mean what is declared here.
    pub fn is_own(self) -> bool {
        self <= Self::Tooling
    }
}

impl Audience {
    pub fn of(path: &str) -> Self {
        const NAMES: &str = "agents claude gemini crush contributing architecture development developing developers hacking \
            maintaining maintainers releasing conventions internals";
        const FOLDERS: &str = ".github .cursor .claude .agents .windsurf .cline .clinerules .kiro .codex .gemini contributing \
            contribute development internals";
        let is_in_their_folder = parent(path).split('/').any(|folder| is_among(folder, FOLDERS));
        if is_card(path) || is_agent_file(path) || is_among(stem(path), NAMES) || is_in_their_folder {
            Self::Contributors
        } else if stem(path).eq_ignore_ascii_case("readme") {
            Self::Everyone
        } else {
            Self::Users
        }
    }
}

/// Whether a path lies in a folder of other people's code.
pub fn is_vendored(path: &str) -> bool {
    path.split('/').any(|folder| {
        matches!(folder, "vendor" | "_vendor" | "vendored" | "deps" | "node_modules" | "site-packages")
            || matches!(folder, "third_party" | "third-party" | "thirdparty" | "3rdparty")
    })
}

pub const CARD_FOLDERS: [&str; 2] = ["cards", ".skillweave/cards"];
pub const CARD_SUFFIX: &str = ".card.md";

/// Whether `path` is one of skillweave's own cards.
pub fn is_card(path: &str) -> bool {
    path.ends_with(CARD_SUFFIX) && is_in_card_folder(path)
}

pub fn may_be_skill_card(path: &str) -> bool {
    path.ends_with(".json") && (is_in_card_folder(path) || path.ends_with(".skillcard.json"))
}

pub fn is_in_card_folder(path: &str) -> bool {
    CARD_FOLDERS.iter().any(|folder| is_within(path, folder))
}

/// Whether a coding agent loads this file by its name, and follows its `@path` imports.
pub fn is_agent_file(path: &str) -> bool {
    matches!(file_name(path), "AGENTS.md" | "CLAUDE.md" | "CLAUDE.local.md" | "GEMINI.md") || path.ends_with(".mdc")
}

/// The README at the top of the repository.
pub fn is_front_page(path: &str) -> bool {
    path.eq_ignore_ascii_case("readme.md")
}

/// Whether a reader or a tool comes to a doc by its name or its folder, with no link to lead there.
pub fn is_found_by_name(path: &str) -> bool {
    const LOADED: &str = ".github commands skills agents rules prompts instructions steering workflows";
    Audience::of(file_name(path)) > Audience::Users
        || is_among(stem(path).split('.').next().unwrap_or_default(), "readme index _index skill security")
        || !is_readable(path)
        || path.starts_with('.') && !path.contains('/')
        || parent(path).split('/').any(|folder| is_among(folder, LOADED))
}

/// Whether a doc is an input or an output of the tests, rather than about them.
pub fn is_test_data(path: &str) -> bool {
    match Area::of_folder(parent(path)) {
        Area::Fixtures => true,
        Area::Tests => Audience::of(file_name(path)) == Audience::Users,
        _ => path.starts_with(".context/"),
    }
}

/// Whether a file of data holds the project's settings, rather than a dump or another tool's settings.
pub fn is_settings(path: &str) -> bool {
    const WORDS: &str = "config configs configuration settings defaults options schema application action";
    Content::of(path).language().is_some_and(|language| language.family == Family::Data)
        && !path.starts_with('.')
        && pieces(path).iter().any(|piece| is_among(piece, WORDS))
}

/// Whether a file's path says that it defines a program's command line.
pub fn is_command_line(path: &str) -> bool {
    pieces(path).iter().any(|piece| is_among(piece, "cli cmd args flags command commands"))
}

/// Whether a doc is guidance that the repository hands out for use in other repositories.
pub fn is_for_export(path: &str) -> bool {
    let is_collection = |(top, _)| is_among(top, "skills agents instructions prompts rules plugins templates");
    path.split_once('/').is_some_and(is_collection) && Audience::of(path) == Audience::Users
}

/// Whether a doc's folder or name is for another language, as in `guide.zh-CN.md` and `README_ja.md`, but not `user_id.md`.
pub fn is_translation(path: &str) -> bool {
    let stem = stem(path);
    let ending =
        stem.split_once('.').or_else(|| stem.split_once('_').filter(|(name, _)| !name.contains(char::is_lowercase)));
    ending.is_some_and(|(_, ending)| is_locale(ending)) || is_in_language_folder(path)
}

pub fn is_in_language_folder(path: &str) -> bool {
    parent(path).split('/').any(|folder| is_locale(folder) || is_among(folder, "i18n translations locales"))
}

fn is_locale(name: &str) -> bool {
    const LANGUAGES: &str = "ar bn de es fa fr he hi id it ja ko nl pl pt ru sv th tr uk vi zh";
    name.len() <= 7 && name.split(['-', '_']).next().is_some_and(|code| is_among(code, LANGUAGES))
}

/// Whether a doc is pasted into other pages, from which its links are then read.
pub fn is_fragment(path: &str) -> bool {
    let is_collection =
        |folder: &str| is_among(folder.trim_start_matches('_'), "snippets partials includes fragments templates");
    Audience::of(path) == Audience::Users && parent(path).split('/').any(is_collection)
}

/// Whether a doc is one that authors copy and fill in. `template.md` alone is as often about templates.
pub fn is_template(path: &str) -> bool {
    let stem = stem(path);
    stem == "TEMPLATE" || stem.rsplit_once(['_', '-', '.']).is_some_and(|(_, last)| is_among(last, "template"))
}

/// Whether a name ends like a file's, rather than like a member's such as `config.timeout`.
pub fn is_file_name(name: &str) -> bool {
    const OTHERS: &str = "txt lock jsonl ndjson csv png jpg svg gif snap ipynb example";
    const LIBRARIES: &str = "node.js next.js vue.js nuxt.js express.js three.js d3.js react.js";
    let (name, extension) = (file_name(name), extension(name));
    let is_known = Language::of_path(name).is_some() || Format::of(name).is_some() || is_among(extension, OTHERS);
    is_known && !extension.contains(char::is_uppercase) && !is_among(name, LIBRARIES)
        || matches!(name, "LICENSE" | "CODEOWNERS")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_follow_the_usual_layouts() {
        assert_eq!(Area::of("src/main/java/com/example/Pay.java"), Area::Product);
        assert_eq!(Area::of("pkg/pay_test.go"), Area::Tests);
        assert_eq!(Area::of("examples/basic/main.ts"), Area::Examples);
        assert_eq!(Area::of("scripts/tests/fixtures/a.sh"), Area::Fixtures);
    }

    #[test]
    fn no_doc_dump_or_log_is_source() {
        for path in
            ["README.MD", "llms-full.txt", "issues.jsonl", "issues.jsonl.new", ".context/sig-index.json", "a.min.js"]
        {
            assert!(Content::of(path).language().is_none(), "{path}");
        }
        assert!(["CMakeLists.txt", "bin/shop", "a.py"].iter().all(|path| Content::of(path).language().is_some()));
    }

    #[test]
    fn a_readme_among_the_tests_is_no_test_data() {
        assert!(!is_test_data("tests/README.md"));
        assert!(is_test_data("tests/input.md") && is_test_data("src/fixtures/README.md"));
    }
}
