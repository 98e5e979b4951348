//! Whether a doc is one of the notes that are written in the course of a piece of work, and then left as they are.

use super::{records, words};
use crate::documents::{BlockKind, Document, is_readable};
use crate::index::Index;
use crate::index::classify::{Area, is_agent_file, is_found_by_name, is_front_page};
use crate::text::path::{ancestors, file_name, parent, stem};
use crate::text::word::{is_among, pieces};

pub fn is_work_note(index: &Index, document: &Document) -> bool {
    let path = document.text.name.as_str();
    let is_loose = || {
        index.site_of(path).is_none()
            && (is_ticket(document) || lies_with_a_plan(index, path) || reads_as_report(document))
    };
    !document.is_source && !is_agent_file(path) && !is_front_page(path) && (is_dated(document) || is_loose())
}

/// Whether it opens with a line such as "Date: 2026-02-21". A doc that is kept current says when it was last updated.
fn is_dated(document: &Document) -> bool {
    let opening = document.body().take(words::OPENING_BLOCKS).filter(|block| block.kind != BlockKind::Code);
    let mut lines = opening.flat_map(|block| document.slice(&block.span).lines());
    lines.any(|line| {
        let (label, value) = line.split_once([':', '：']).unwrap_or_default();
        let label: Vec<_> = words::of(label).collect();
        records::starts_with_date(value.trim_start_matches(['*', '_', ' ']))
            && label.len() <= words::ABOUT
            && !words::has(&label, words::KEPT_CURRENT)
    })
}

/// Its format, its folder or its front matter is of use only to a generator, which may lie in another repository.
pub fn is_written_for_a_site(document: &Document) -> bool {
    let path = &document.text.name;
    let is_content =
        |folder: &str| is_among(file_name(folder), "content pages") && Area::of_folder(folder) == Area::Site;
    path.ends_with(".mdx")
        || ancestors(path).any(is_content)
        || words::SITE_KEYS.split(' ').any(|key| records::has_key(document, key))
}

/// Trackers that live in the repository keep each ticket's state in its front matter.
fn is_ticket(document: &Document) -> bool {
    !is_found_by_name(&document.text.name) && records::has_key(document, "status:")
}

/// Tools for planning give each piece of work a folder, with a plan or a list of tasks beside its other papers.
fn lies_with_a_plan(index: &Index, path: &str) -> bool {
    ancestors(path).filter(|folder| folder.contains('/')).any(|folder| {
        let entries = index.entries(folder);
        let count = |list| entries.iter().filter(|it| it.ends_with(".md") && is_among(stem(it), list)).count();
        count(words::PLANS) > 0 && count(words::PLANS) + count(words::PAPERS) > 1
    })
}

/// Whether it is one of many numbered docs in its folder, as tickets and decisions are.
pub fn is_one_of_a_series(index: &Index, path: &str) -> bool {
    let is_numbered =
        |name: &str| is_readable(name) && pieces(stem(name)).iter().take(2).any(|it| it.parse::<u32>().is_ok());
    let entries = index.entries(parent(path));
    is_numbered(path) && entries.iter().filter(|name| is_numbered(name)).count() >= words::SERIES
}

/// Its name or its title says that it is one, and it is dated, ticked off or full of change.
fn reads_as_report(document: &Document) -> bool {
    let title = document.blocks.iter().find(|block| block.kind == BlockKind::Heading);
    let title: Vec<_> = title.into_iter().flat_map(|block| words::of(document.slice(&block.span))).collect();
    let name = stem(&document.text.name).trim_end_matches(|c: char| c.is_ascii_digit());
    let ends = [pieces(name).last().copied(), title.iter().rfind(|word| word.len() > 1).map(String::as_str)];
    let body = &document.text.body;
    let opening = &body[..body.floor_char_boundary(words::OPENING_BYTES)];
    let has_date = || opening.split([' ', '\n', '(', '*']).any(records::starts_with_date);
    !is_found_by_name(&document.text.name)
        && ends.into_iter().flatten().any(|word| is_among(word, words::REPORTS))
        && (has_date() || body.contains("- [x]") || body.contains('✅') || records::tells_of_change(document))
}
