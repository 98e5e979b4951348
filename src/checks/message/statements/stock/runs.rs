//! What is offered as proof: "Ran `pytest tests/test_pay.py`", "Fixed in 1a2b3c4".

use super::super::Voice;
use super::super::passages::{Form, Passage};
use super::super::vocabulary::{self as english, Section, Words};
use super::super::words::Sentence;
use super::clause::Clauses;
use super::{Said, Stock};
use crate::documents::commands::commands;
use crate::languages::is_code;
use crate::text::word::{is_object_id, is_placeholder};
use crate::text::{Span, span_in};

const RAN: Words = Words(
    "ran reran re-ran executed exercised tested verified validated checked confirmed pass passes passed passing \
     green succeeds",
);

/// These make, move or look for a file, which therefore need not be there.
const HANDLES_FILES: Words = Words("touch rm mv cp git echo cat tee ls test grep rg find curl wget ln");

pub fn of(clauses: &Clauses) -> Vec<Stock> {
    let words = clauses.words;
    if clauses.passage.form == Form::Ticked && words.word(0).ends_with("test") {
        return files_run(words.body, &words.span(0, words.tokens.len() - 1));
    }
    let spans = (0..clauses.hedge).filter(|&at| words.is_in_backticks(at) && words.written(at).contains(' '));
    let run = spans.filter(|_| tells_of_a_run(clauses));
    run.flat_map(|at| files_run(words.body, &span_in(words.body, words.written(at)))).collect()
}

fn tells_of_a_run(clauses: &Clauses) -> bool {
    let (words, passage) = (clauses.words, clauses.passage);
    let has_run = (0..words.tokens.len())
        .any(|at| words.word(at) == "run" && Words("have i've we've was were").has(words.word_before(at)));
    let label = if words.after_prefix() == 2 { english::section(words.word(0)) } else { Section::Plain };
    // A command, and a word or two for its result.
    let stands_alone = words.is_in_backticks(0) && words.tokens.len() <= 4 && passage.section != Section::Instructions;
    let is_proof = stands_alone || [label, passage.section].contains(&Section::Testing);
    has_run
        || RAN.is_in(&words.tokens)
        || passage.form == Form::Ticked
        || is_proof && clauses.voice == Voice::Description
}

/// The source files that the commands in `span` are given.
pub fn files_run(body: &str, span: &Span) -> Vec<Stock> {
    let all = commands(body, span, None);
    if all.iter().any(|command| HANDLES_FILES.has(command.program.text) || command.output.is_some()) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for command in &all {
        let before = std::iter::once(&command.program).chain(&command.arguments);
        for (argument, before) in command.arguments.iter().zip(before) {
            let written = argument.text.split(':').next().unwrap_or_default();
            let path = written.trim_start_matches("./");
            let is_plain =
                path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) && !path.starts_with(['/', '-', '.']);
            let is_output = before.text == "-o" || before.text.starts_with("--out");
            if is_plain && is_code(path) && !is_output && !is_placeholder(path) {
                found.push(Stock {
                    span: argument.at..argument.at + written.len(),
                    said: Said::Ran { path: path.to_owned() },
                });
            }
        }
    }
    found
}

/// It may well be of another time, as in "already fixed in 1a2b3c4".
pub fn fixed_in(words: &Sentence, passage: &Passage) -> Option<Stock> {
    const MENDED: Words = Words("fixed addressed resolved corrected patched solved");
    const DONE: Words = Words("done implemented handled landed");
    // "Fixed the crash from 1a2b3c4" names the commit that broke it.
    const BROKE: Words = Words("introduced regressed regression broke broken caused since from after of");
    if passage.is_step || english::OTHER_PROJECTS.is_in(&words.tokens) {
        return None;
    }
    (0..words.tokens.len()).find_map(|at| {
        let id = words.written(at);
        let is_mixed = id.contains(char::is_alphabetic) && id.contains(char::is_numeric);
        let is_ours = is_object_id(id)
            && (is_mixed || words.word_before(at) == "commit")
            && !matches!(words.word(at + 1), "of" | "in");
        let mends = || {
            MENDED.is_in(&words.tokens)
                || matches!(words.word(at + 1), "fixes" | "addresses" | "resolves")
                || DONE.is_in(&words.tokens[at.saturating_sub(3)..at])
                || (0..words.tokens.len())
                    .any(|it| words.word(it) == "fix" && (words.word_before(it) == "the" || words.word(it + 1) == "is"))
        };
        let said = Said::FixedIn { commit: id.to_owned() };
        (is_ours && mends() && !BROKE.is_in(&words.tokens[at.saturating_sub(3)..at]))
            .then(|| Stock { span: span_in(words.body, id), said })
    })
}
