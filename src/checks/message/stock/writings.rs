//! Whether a change writes tests, docs, a README or a changelog.

use super::super::diff::{Contents, Diff};
use super::super::rules::{NO_DOC_CHANGE, NO_TEST_CHANGE};
use super::super::standing::Standing;
use super::super::statements::{Action, Writing};
use crate::documents::is_readable;
use crate::index::classify::{Area, Content};
use crate::languages::lexer::{self, Context, Syntax};
use crate::languages::{Family, Language};
use crate::text::word::{is_among, is_screaming, pieces};
use crate::text::{Span, Text, path};

/// Words of a path that holds tests, their data or their doubles.
const TEST_PATHS: &str = "test tests testing spec specs eval evals it e2e fuzz bench benches smoke snap feature \
    features stories cy mock mocks";
const CHANGELOG_PATHS: &str =
    "changelog changelogs changes changeset changesets news newsfragments history release releases unreleased whatsnew";

/// Where the tests begin in a file that also holds other code.
const INLINE_TESTS: [&str; 7] =
    ["#[cfg(test)]", "#[cfg(all(test", "#[test]", "::test]", "import.meta.vitest", "\ntest \"", "\ndef test_"];

pub fn judge(writing: Writing, diff: &Diff) -> Standing {
    let has_word = |words| diff.paths(Action::Edit).any(|path| pieces(path).iter().any(|piece| is_among(piece, words)));
    let (holds, words, rule, what) = match writing {
        Writing::Tests => {
            (has_word(TEST_PATHS) || changes_tests(diff), "test tests pytest vitest jest", &NO_TEST_CHANGE, "test")
        }
        Writing::Docs => (
            has_word("doc docs documentation") || changes_docs(diff),
            "doc docs documentation",
            &NO_DOC_CHANGE,
            "doc and no comment",
        ),
        Writing::Readme => (has_word("readme"), "readme", &NO_DOC_CHANGE, "README"),
        Writing::Changelog => (has_word(CHANGELOG_PATHS), "changelog", &NO_DOC_CHANGE, "changelog"),
    };
    // A workflow adds tests by running them, and a manifest adds a README by shipping it.
    let is_wired = || {
        let mut others = diff.files().filter(|(file, _)| {
            let is_program = Language::of_path(file.path()).is_some_and(|it| it.family == Family::Program);
            Content::of(file.path()).is_searched() && (!is_program || Area::of(file.path()) != Area::Product)
        });
        others.any(|(_, Contents { texts, .. })| {
            texts.added_texts().any(|line| pieces(line).iter().any(|piece| is_among(piece, words)))
        })
    };
    match () {
        () if holds => Standing::Holds,
        // A doc in capitals is often called the README of its topic.
        () if writing == Writing::Readme
            && diff.paths(Action::Edit).any(|it| is_readable(it) && is_screaming(path::stem(it))) =>
        {
            Standing::Unverifiable
        }
        () if is_wired() => Standing::Unverifiable,
        () => Standing::fails(rule, format!("the change touches no {what}"), true),
    }
}

fn changes_tests(diff: &Diff) -> bool {
    let has_inline = |contents: &Contents| {
        let (texts, new) = (&contents.texts, &contents.texts.new);
        let first = INLINE_TESTS.iter().filter_map(|mark| new.body.find(mark)).min();
        first.is_some_and(|at| texts.hunks.iter().any(|hunk| hunk.new.end > new.line_of(at)))
            || texts.added_texts().any(|line| [">>> ", "/// assert"].iter().any(|it| line.trim_start().starts_with(it)))
    };
    diff.paths(Action::Edit).any(|path| Area::of(path) >= Area::Tests)
        || diff.files().any(|(_, contents)| has_inline(contents))
}

fn changes_docs(diff: &Diff) -> bool {
    let is_doc = |path: &str| matches!(Content::of(path), Content::Prose) || Area::of(path) == Area::Site;
    let changes_comments = |path: &str, contents: &Contents| {
        let (texts, syntax) = (&contents.texts, Language::of_path(path).map_or(Syntax::Script, |it| it.syntax));
        has_comment(&texts.new, texts.added_lines().collect(), syntax)
            || has_comment(&texts.old, texts.removed_lines().collect(), syntax)
    };
    diff.paths(Action::Edit).any(is_doc)
        || diff.files().any(|(file, contents)| {
            // A program's help and a schema's descriptions are docs too.
            ["help", "description"].iter().any(|word| contents.added.contains(word))
                || changes_comments(file.path(), contents)
        })
}

fn has_comment(text: &Text, lines: Vec<Span>, syntax: Syntax) -> bool {
    let mut found = false;
    lexer::enclosures(&text.body, syntax, |span, context| {
        // A docstring is a string that has its lines to itself.
        let is_comment = context == Context::Comment
            || syntax == Syntax::Python
                && text.body[text.line_span(text.line_of(span.start))]
                    .trim_start()
                    .starts_with(text.body[span.clone()].lines().next().unwrap_or_default())
                && text.body[span.end..].starts_with(['\n', '\r']);
        found |= is_comment
            && lines
                .get(lines.partition_point(|line| line.end <= span.start))
                .is_some_and(|line| line.start < span.end);
    });
    found
}
