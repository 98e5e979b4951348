//! The values that a doc states: a default, and the oldest toolchain that the project works with.

mod default;
mod version;

use super::{Check, Claims, Passage};
use crate::documents::{BlockKind, TokenKind};
use crate::text::Span;
use crate::text::sentence::sentences;

pub const CHECK: Check = Check { kind: "value", rules: &[&default::WRONG_DEFAULT, &version::WRONG_VERSION], extract };

/// Marks the edges of a code span in [`Prose`].
const MARK: u8 = b'`';

/// The words of one block at their own offsets, whatever its format: spaces stand for all markup but a code span's edges.
struct Prose {
    text: String,
    start: usize,
}

fn extract(passage: &Passage, claims: &mut Claims) {
    let block = passage.block();
    if passage.position != block.tokens.start || matches!(block.kind, BlockKind::Code | BlockKind::Definition) {
        return;
    }
    default::in_row(passage, claims);
    let written = passage.document.slice(&block.span);
    let (has_default, has_version) = (written.contains("efault"), version::may_be_in(written));
    if has_default || has_version {
        let prose = Prose::of(passage);
        if has_default {
            default::in_prose(passage, &prose, claims);
        }
        if has_version {
            version::in_prose(passage, &prose, claims);
        }
    }
}

impl Prose {
    fn of(passage: &Passage) -> Self {
        let (document, Span { start, end }) = (passage.document, passage.block().span.clone());
        let mut bytes = vec![b' '; end - start];
        let tokens = document.tokens[passage.block().tokens.clone()].iter();
        for token in tokens.filter(|it| {
            matches!(it.kind, TokenKind::Text | TokenKind::Code) && start <= it.span.start && it.span.end <= end
        }) {
            let span = token.span.start - start..token.span.end - start;
            bytes[span.clone()].copy_from_slice(document.slice(&token.span).as_bytes());
            if matches!(token.kind, TokenKind::Code)
                && span.start > 0
                && span.end < bytes.len()
                && bytes[span.start - 1].is_ascii()
            {
                (bytes[span.start - 1], bytes[span.end]) = (MARK, MARK);
            }
        }
        Self { text: String::from_utf8(bytes).unwrap_or_default(), start }
    }

    fn place(&self, span: Span) -> Span {
        self.start + span.start..self.start + span.end
    }

    /// The sentence that holds `at`.
    fn sentence(&self, at: usize) -> Span {
        let all = sentences(&self.text, 0..self.text.len());
        all.into_iter().find(|sentence| sentence.end > at).filter(|sentence| sentence.start <= at).unwrap_or(at..at)
    }
}
