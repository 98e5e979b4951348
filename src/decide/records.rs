//! The signals that cover a whole doc: whether it is a doc at all, and whether it describes the present.

use super::{Signal, words};
use crate::documents::{BlockKind, Document, Origin};
use crate::index::classify::{is_agent_file, is_card, is_test_data};
use crate::model::settings::{DocSettings, Pattern};
use crate::text::path::{file_name, parent, stem};
use crate::text::word::{is_among, pieces};

/// Why the doc at `path` is not checked, where its path tells. One that the user has named is a doc wherever it lies.
pub fn of_path(path: &str, settings: &DocSettings, is_named: bool) -> Option<Signal> {
    let is_listed = |patterns: &[Pattern]| patterns.iter().any(|pattern| pattern.matches(path));
    let is_chosen = is_named || is_listed(&settings.include) || is_listed(&settings.current);
    let signal = match () {
        () if is_card(path) => None,
        () if !is_named && (is_listed(&settings.exclude) || !is_chosen && !settings.include.is_empty()) => {
            Some(Signal::Excluded)
        }
        () if !is_chosen && is_test_data(path) => Some(Signal::TestData),
        () if is_listed(&settings.current) => None,
        () => {
            (is_listed(&settings.records) || !is_agent_file(path) && is_named_as_record(path)).then_some(Signal::Record)
        }
    };
    signal.filter(|signal| signal.is_on())
}

/// The same, now that its contents can tell too.
pub fn of_document(document: &Document, settings: &DocSettings, is_named: bool) -> Option<Signal> {
    let path = document.text.name.as_str();
    // It may show or end with a changelog, and that excuses those sections alone.
    let is_root_readme = parent(path).is_empty() && is_among(stem(path), "readme");
    let is_current = || {
        is_card(path)
            || is_agent_file(path)
            || is_root_readme
            || settings.current.iter().any(|pattern| pattern.matches(path))
    };
    let is_generated =
        !document.blocks.is_empty() && document.blocks.iter().all(|block| block.origin == Origin::Generator);
    // A source file is no record, whatever it is called.
    if document.is_source {
        return document.is_ignored.then_some(Signal::Ignored);
    }
    of_path(path, settings, is_named)
        .or(document.is_ignored.then_some(Signal::Ignored))
        .or(is_generated.then_some(Signal::Generated))
        .or_else(|| {
            (!is_current() && reads_as_record(document)).then_some(Signal::Record).filter(|signal| signal.is_on())
        })
}

/// Whether a record at `path` tells how to move to a newer version, unless the config makes it a record outright.
pub fn is_migration_guide(path: &str, settings: &DocSettings) -> bool {
    let is_about_it = |name: &str| name_words(name).iter().any(|word| is_among(word, words::GUIDE_HINTS));
    parent(path).split('/').chain([stem(path)]).any(is_about_it)
        && matches!(of_path(path, settings, false), None | Some(Signal::Record))
        && !settings.records.iter().any(|pattern| pattern.matches(path))
        && crate::documents::is_readable(path)
}

/// The words of a file's or a folder's name, without the number that orders it.
fn name_words(name: &str) -> Vec<&str> {
    pieces(name.trim_start_matches(|c: char| c.is_ascii_digit()))
}

fn is_named_as_record(path: &str) -> bool {
    let is_records = |name: &str| is_among(&name_words(name).concat(), words::RECORD_NAMES);
    let name = stem(path);
    let has_number = || {
        name_words(name)
            .iter()
            .any(|word| word.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit()))
    };
    // As in `peps/pep-0008`.
    let is_proposal = name.split_once('-').is_some_and(|(series, number)| {
        number.len() >= 3 && number.parse::<u32>().is_ok() && file_name(parent(path)).trim_end_matches('s') == series
    });
    is_proposal
        || starts_with_release(name, 2)
        || name.split(['-', '_']).any(|word| starts_with_release(word, 3))
        || is_records(name)
        || hints_at_record(name) && has_number()
        || parent(path).split('/').any(|folder| is_records(folder) || starts_with_release(folder, 3))
}

/// Inside a long title, such as `tls-configuration-history`, only the first and last words say what it is.
fn hints_at_record(name: &str) -> bool {
    let words = name_words(name);
    words.first().into_iter().chain(words.last()).any(|word| is_among(word, words::RECORD_HINTS))
}

fn reads_as_record(document: &Document) -> bool {
    let path = document.text.name.as_str();
    let headings = || document.blocks.iter().filter(|block| block.kind == BlockKind::Heading);
    let dated: Vec<_> = headings().filter(|block| is_release(document.slice(&block.span))).collect();
    let peers = || headings().filter(|block| dated.first().is_some_and(|first| first.heading == block.heading)).count();
    let has_key = |key: &str| has_key(document, key);
    // A manual's page may be signed too, but it has a place in the sidebar.
    let is_post = has_key("date:") && has_key("author") && !["weight", "sidebar", "nav_order"].into_iter().any(has_key);
    if dated.len() >= words::DATED_HEADINGS && 2 * dated.len() > peers() || is_post {
        return true;
    }
    (hints_at_record(stem(path)) || parent(path).split('/').any(hints_at_record))
        && (!dated.is_empty() || has_key("status:") || tells_of_change(document))
}

/// Whether a line of its front matter starts so.
pub(super) fn has_key(document: &Document, key: &str) -> bool {
    let mut front_matter = document.blocks.iter().filter(|block| block.origin == Origin::FrontMatter);
    front_matter.any(|block| document.slice(&block.span).lines().any(|line| line.starts_with(key)))
}

pub(super) fn tells_of_change(document: &Document) -> bool {
    let said = || words::of(&document.text.body).collect::<Vec<_>>();
    document.blocks.iter().any(|block| block.is_unticked)
        || words::count(&said(), words::RECORD_PROSE) >= words::RECORD_PROSE_COUNT
}

/// Whether a heading is a release's: a version or a date, with few other words.
pub fn is_release(heading: &str) -> bool {
    let parts = heading.split(|c: char| c.is_whitespace() || "#[]()*".contains(c)).filter(|part| !part.is_empty());
    parts.take(2).any(|part| starts_with_release(part, 3))
        && words::of(heading.split("](").next().unwrap_or(heading)).count() < 3
}

/// Whether a name starts with a date, or with a version of at least so many parts.
fn starts_with_release(name: &str, parts: usize) -> bool {
    starts_with_date(name)
        || name.trim_start_matches('v').split('.').take_while(|part| part.parse::<u32>().is_ok()).count() >= parts
}

pub(super) fn starts_with_date(name: &str) -> bool {
    name.len() >= 10 && name.starts_with("20") && name.as_bytes()[4] == b'-'
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    fn is_record(path: &str, body: &str) -> bool {
        of_document(&Document::parse(Text::new(path, body)), &DocSettings::default(), false) == Some(Signal::Record)
    }

    #[test]
    fn some_names_are_enough() {
        for path in [
            "CHANGELOG.md",
            "docs/whats-new.md",
            "docs/upgrade-to-v2.md",
            ".changeset/x.md",
            "notes/v1.2.md",
            "docs/v1.10.0/guide.md",
            "announce/release-2.1.0.rst",
            "peps/pep-0008.rst",
        ] {
            assert!(is_record(path, "Text.\n"), "{path}");
        }
        assert!(!is_record("plans/AGENTS.md", "Text.\n"));
    }

    #[test]
    fn a_word_in_a_name_needs_the_contents_to_agree() {
        assert!(!is_record("docs/query-plan.md", "# Query plan\n\nText.\n"));
        assert!(is_record("docs/release-plan.md", "# Plan\n\n- [ ] Ship it\n"));
        assert!(is_record("docs/log.md", "## 1.2.0\n\n## [1.1.0] - 2025-01-02\n\n## v1.0.0\n"));
    }
}
