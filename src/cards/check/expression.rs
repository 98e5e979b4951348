//! A card's regular expression, which is compiled only for a text that it may match.

use std::sync::OnceLock;

use memchr::memmem;
use regex::Regex;
use regex_syntax::hir::literal::{Extractor, Seq};
use regex_syntax::hir::{Class, Hir, HirKind, Look};

pub struct Expression {
    written: String,
    /// Every match starts with one of these. Finding them costs far less than compiling.
    prefixes: Seq,
    compiled: OnceLock<Option<Regex>>,
}

impl Expression {
    pub fn new(written: &str) -> Self {
        let prefixes =
            regex_syntax::parse(written).map_or_else(|_| Seq::infinite(), |hir| Extractor::new().extract(&hir));
        Self { written: written.to_owned(), prefixes, compiled: OnceLock::new() }
    }

    /// `None` where it cannot match `text`, or is too large to compile.
    pub fn for_text(&self, text: &str) -> Option<&Regex> {
        let may_match = self.prefixes.literals().is_none_or(|prefixes| {
            prefixes.iter().any(|prefix| memmem::find(text.as_bytes(), prefix.as_bytes()).is_some())
        });
        may_match.then(|| self.compiled.get_or_init(|| Regex::new(&self.written).ok()).as_ref())?
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.compiled.get(), Some(None))
    }
}

/// Why no line can match an expression, where that is so.
pub fn why_never_matched(written: &str) -> Option<&'static str> {
    let hir = regex_syntax::parse(written).ok()?;
    let matches = |has_breaks| !after(&hir, vec![Progress::default()], has_breaks).is_empty();
    match (matches(false), matches(true)) {
        (true, _) => None,
        (false, true) => Some("it needs a line break, and sees one line at a time; `forbid_code` matches across lines"),
        (false, false) => Some("it needs text before `^` or after `$`; write `\\^` or `\\$` for the sign itself"),
    }
}

/// How far a match has come, as far as that limits what can follow.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Progress {
    has_left_start: bool,
    is_at_end: bool,
}

/// Where a match can be once `hir` has matched too. It errs towards more.
fn after(hir: &Hir, mut states: Vec<Progress>, has_breaks: bool) -> Vec<Progress> {
    let is_in_line = |c: u32| has_breaks || c != u32::from(b'\n') && c != u32::from(b'\r');
    let consume = |states: &mut Vec<Progress>, can: bool| {
        states.retain(|state| can && !state.is_at_end);
        states.iter_mut().for_each(|state| state.has_left_start = true);
    };
    match hir.kind() {
        HirKind::Literal(literal) => consume(&mut states, literal.0.iter().all(|&byte| is_in_line(byte.into()))),
        HirKind::Class(Class::Unicode(class)) => {
            consume(&mut states, class.iter().any(|it| (it.start().into()..=it.end().into()).any(is_in_line)));
        }
        HirKind::Class(Class::Bytes(class)) => {
            consume(&mut states, class.iter().any(|it| (it.start().into()..=it.end().into()).any(is_in_line)));
        }
        // Between several lines, `(?m)` lets these stand anywhere.
        HirKind::Look(Look::StartLF | Look::StartCRLF | Look::EndLF | Look::EndCRLF) if has_breaks => {}
        HirKind::Look(Look::Start | Look::StartLF | Look::StartCRLF) => states.retain(|state| !state.has_left_start),
        HirKind::Look(Look::End | Look::EndLF | Look::EndCRLF) => states.iter_mut().for_each(|it| it.is_at_end = true),
        HirKind::Repetition(repeated) if repeated.min > 0 => return after(&repeated.sub, states, has_breaks),
        HirKind::Capture(group) => return after(&group.sub, states, has_breaks),
        HirKind::Concat(parts) => return parts.iter().fold(states, |states, part| after(part, states, has_breaks)),
        HirKind::Alternation(choices) => {
            states = choices.iter().flat_map(|choice| after(choice, states.clone(), has_breaks)).collect();
        }
        HirKind::Empty | HirKind::Look(_) | HirKind::Repetition(_) => {}
    }
    states.sort_unstable();
    states.dedup();
    states
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_text_that_it_matches_is_turned_away(
            written in r"(\(\?i\))?((a|b|é|\.|\[ab\]|\[\^a\]|\(a\|bé\))[?*+]?|\\b|\^|\$|\|){1,5}",
            text in "[abABéÉ ]{0,8}",
        ) {
            prop_assume!(Regex::new(&written).unwrap().is_match(&text));
            prop_assert!(Expression::new(&written).for_text(&text).is_some());
            prop_assert_eq!(why_never_matched(&written), None);
        }
    }

    #[test]
    fn a_line_has_no_break_and_nothing_past_its_ends() {
        for written in [r"a\nb", r"\r$", r"a[\r\n]+b", r"(a\n|\nb)", r"(?m)a$\n^b"] {
            assert!(why_never_matched(written).unwrap().contains("line break"), "{written}");
        }
        for written in [r"$X.unwrap()", r"a^b", r"(a$|b$)c+"] {
            assert!(why_never_matched(written).unwrap().contains("after `$`"), "{written}");
        }
        for written in [r"a\s+b", r"a\n?b", r"a[^\n]b", r"a\\n", r"(^|\n)a", r"a$\s*", r"\$X"] {
            assert_eq!(why_never_matched(written), None, "{written}");
        }
    }

    #[test]
    fn a_text_without_its_first_letters_needs_no_compiling() {
        let expression = Expression::new(r"\bf(32|64)\b");
        assert!(expression.for_text("let cents: i64;").is_none() && expression.compiled.get().is_none());
    }
}
