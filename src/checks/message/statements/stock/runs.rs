//! What is offered as proof: "Ran `pytest tests/test_pay.py`", "Fixed in 1a2b3c4".

use super::super::Voice;
use super::super::passages::{Form, Passage};
use super::super::vocabulary::{self as english, Section, Words};
use super::super::words::Sentence;
use super::clause::Clauses;
use super::{Said, Stock};
use crate::documents::commands::commands;
use crate::languages::is_code;
use crate::text::word::is_placeholder;
use crate::text::{Span, span_in};

const RAN: Words =
    Words("ran reran re-ran tested verified validated checked confirmed pass passes passed passing green succeeds");

/// These make, move or look for a file, which therefore need not be there.
const HANDLES_FILES: Words = Words("touch rm mv cp git echo cat tee ls test grep rg find curl wget ln");

pub fn of(clauses: &Clauses) -> Vec<Stock> {
    let (words, passage) = (clauses.words, clauses.passage);
    let is_proof =
        passage.section == Section::Testing && clauses.voice == Voice::Description || passage.form == Form::Ticked;
    if !is_proof && !RAN.is_in(&words.tokens) {
        return Vec::new();
    }
    let spans = (0..clauses.hedge).filter(|&at| words.is_in_backticks(at) && words.written(at).contains(' '));
    spans.flat_map(|at| files_run(words.body, &span_in(words.body, words.written(at)))).collect()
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
    const MENDED: Words = Words("fixed addressed resolved corrected done implemented handled");
    if passage.is_step || english::OTHER_PROJECTS.is_in(&words.tokens) {
        return None;
    }
    (0..words.tokens.len()).filter(|&verb| MENDED.has(words.word(verb))).find_map(|verb| {
        let place = (verb + 1..verb + 4).find(|&at| matches!(words.word(at), "in" | "by"))?;
        let is_called_one = words.word(place + 1) == "commit";
        let at = place + 1 + usize::from(is_called_one);
        let id = words.written(at);
        let is_id = (7..=64).contains(&id.len()) && id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
        let is_mixed = id.contains(char::is_alphabetic) && id.contains(char::is_numeric);
        let is_ours = !matches!(words.word(at + 1), "of" | "in");
        (is_id && is_ours && (is_mixed || is_called_one))
            .then(|| Stock { span: span_in(words.body, id), said: Said::FixedIn { commit: id.to_owned() } })
    })
}
