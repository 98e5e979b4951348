//! Environment variables, and the constants that are written like them.

use super::{Found, Passage, Stance, Subject, is_shell};
use crate::languages::lexer::{self, Context, Syntax};
use crate::text::word::is_screaming;

pub fn find(passage: &Passage, found: &mut Found) {
    let in_fence =
        passage.language().is_some_and(|language| is_shell(language) || matches!(language, "" | "env" | "dotenv"));
    let is_bare = passage.is_code_span() && is_screaming(passage.text);
    if !in_fence && !passage.is_code_span() || passage.scope.defined.contains(passage.text) {
        return;
    }
    lexer::words(passage.text, Syntax::Script, |word| {
        if word.context == Context::Comment || !is_screaming(word.text) {
            return;
        }
        let (before, after) = (&passage.text[..word.at], &passage.text[word.at + word.text.len()..]);
        let is_read = before.trim_end_matches('{').ends_with('$') || before.ends_with("env.");
        if is_bare || is_read || after.starts_with('=') {
            // A script's own variables look the same.
            let stance = if in_fence { Stance::Supposed } else { Stance::Asserted };
            found.add_as(stance, passage.span_of(word.text), Subject::Variable(word.text.to_owned()));
        }
    });
}
