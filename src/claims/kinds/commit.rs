//! Commit ids. Other hashes look the same, so the sentence must call it one.

use super::{Found, MarkKind, Passage, Stance, Subject};
use crate::text::word::is_among;

pub fn find(passage: &Passage, found: &mut Found) {
    if passage.is_code_span()
        && is_id(passage.text)
        && passage.neighbours().iter().any(|word| is_among(word, "commit commits"))
    {
        add(passage, passage.text, found);
    }
    if *passage.kind == MarkKind::Prose {
        for (at, cue) in passage.text.match_indices("ommit ") {
            let word = passage.text[at + cue.len()..].split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            if is_id(word) {
                add(passage, word, found);
            }
        }
    }
}

fn add(passage: &Passage, id: &str, found: &mut Found) {
    let is_placeholder = ["abc", "123", "deadbee", "a1b2"].iter().any(|start| id.starts_with(start));
    let stance = if is_placeholder { Stance::Supposed } else { Stance::Asserted };
    found.add_as(stance, passage.span_of(id), Subject::Commit(id.to_owned()));
}

fn is_id(text: &str) -> bool {
    (7..=64).contains(&text.len()) && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
