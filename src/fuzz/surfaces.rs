//! No damaged example, argument parser or task file makes its reader panic, or point at what is not in its text.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::select;

use super::garble::{garbled, seeded};
use crate::checks::Page;
use crate::languages::{Language, Runner};
use crate::text::Text;

const FOLDERS: &[&str] = &["commands", "examples", "missing-feature", "missing-script", "settings", "values"];

/// The text of those cases, in the order of their names.
static CASES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let folders = FOLDERS.iter().map(|folder| format!("{}/tests/cases/{folder}", env!("CARGO_MANIFEST_DIR")));
    let mut paths: Vec<_> =
        folders.flat_map(|folder| std::fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
});

/// Each file of each case, with its path.
fn samples() -> Vec<(&'static str, &'static str)> {
    let files = CASES.iter().flat_map(|case| case.split("\n== ")).flat_map(|part| part.split("\n-- ").skip(1));
    files.filter_map(|file| file.split_once(" --\n")).collect()
}

fn read(path: &str, body: &str) {
    let declared = match Runner::of(path) {
        Some(runner) => runner.read(body),
        None => Language::of_path(path).map(|language| language.outline(body).declarations).unwrap_or_default(),
    };
    for declaration in declared {
        assert!(body.is_char_boundary(declaration.at), "{declaration:?}");
    }
    let page = Page::of_file(Text::new(path, body));
    for claim in &page.claims {
        claim.reference.depends_on();
        assert!(page.document.text.body.get(claim.span.clone()).is_some_and(|it| !it.trim().is_empty()), "{claim:?}");
    }
}

#[test]
fn a_character_of_several_bytes_for_any_one_space() {
    for (path, body) in samples().into_iter().filter(|(path, _)| path.ends_with(".md")) {
        for (at, _) in body.match_indices(' ') {
            read(path, &format!("{}\u{a0}{}", &body[..at], &body[at + 1..]));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn the_files_of_the_cases((path, body) in select(samples()).prop_flat_map(|(path, body)| (Just(path), garbled(body, 6)))) {
        read(path, &body);
    }
}
