//! Telling statements from small talk.

use super::words::{Kind, words};
use crate::text::Span;

/// How a sentence opens when it speaks of the conversation and not of its subject.
const SMALL_TALK: &[&str] = &[
    "feel free",
    "good question",
    "great question",
    "happy to help",
    "hope that helps",
    "hope this helps",
    "i hope that helps",
    "i hope this helps",
    "let me know",
    "please let me know",
    "thank you",
    "thanks",
    "that's right",
    "that's true",
    "you're right",
];

/// The sentences that assert something. Where none does, all are kept, so that such a text cannot pass unjudged.
pub fn statements(body: &str, sentences: Vec<Span>) -> Vec<Span> {
    let asserting: Vec<Span> = sentences.iter().filter(|&span| asserts(&body[span.clone()])).cloned().collect();
    if asserting.is_empty() { sentences } else { asserting }
}

fn asserts(sentence: &str) -> bool {
    let plain = sentence.trim_matches(['*', '_', '"', ')']).to_lowercase();
    let words = words(sentence);
    let has = |kinds: &[Kind]| words.iter().any(|word| kinds.contains(&word.kind));
    let is_lead_in = plain.ends_with(':') && !has(&[Kind::Number]) && (plain.starts_with("here") || words.len() <= 4);
    // After a comma or a colon, a claim may follow the courtesy.
    let is_small_talk = SMALL_TALK.iter().any(|opening| plain.starts_with(opening)) && !plain.contains([',', ':']);
    has(&[Kind::Content, Kind::Name, Kind::Number]) && !plain.ends_with(['?', '？']) && !is_lead_in && !is_small_talk
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::sentence::sentences;

    #[test]
    fn small_talk_is_no_statement_unless_it_is_all_there_is() {
        let kept = |text: &'static str| -> Vec<&str> {
            statements(text, sentences(text, 0..text.len())).into_iter().map(|span| &text[span]).collect()
        };
        let answer = "Sure! Here is a summary:\n\nRefunds expire. Want the details? Let me know what you need.";
        assert_eq!(kept(answer), ["Refunds expire."]);
        assert_eq!(kept("Do refunds expire?"), ["Do refunds expire?"]);
    }
}
