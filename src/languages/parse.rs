//! Running a grammar, in time that is linear in the source.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use super::lexer::{self, Context, Syntax};

/// Tree-sitter reports its progress once in this many steps.
const STEPS_PER_REPORT: usize = 100;
/// A scanner that looks far ahead takes no steps, but asks for the source again. Small pieces make that countable.
const BYTES_PER_READ: usize = 1024;
const STEPS_PER_READ: usize = 10;
/// Ordinary code takes less than one step a byte.
const STEPS_PER_BYTE: usize = 8;
const LEAST_STEPS: usize = 100_000;

/// Counts steps and not time, so that a busy machine gives the same answer.
pub fn tree(grammar: &Language, syntax: Syntax, source: &str) -> Option<Tree> {
    let source = cleaned(source, syntax);
    let (steps, budget) = (Cell::new(0), LEAST_STEPS + STEPS_PER_BYTE * source.len());
    let spend = |more: usize| steps.replace(steps.get() + more) < budget;
    let mut progress =
        |_: &ParseState| if spend(STEPS_PER_REPORT) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let mut read = |offset: usize, _| {
        let rest = source.get(offset..).filter(|_| spend(STEPS_PER_READ)).unwrap_or_default();
        &rest[..rest.len().min(BYTES_PER_READ)]
    };
    let mut parser = Parser::new();
    parser.set_language(grammar).ok()?;
    let tree = parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut progress)));
    tree.filter(|_| steps.get() < budget)
}

/// The source with spaces for what a grammar reads badly: a NUL byte ends the text for some, and Python's scans a run of
/// comments again for each one of them.
fn cleaned(source: &str, syntax: Syntax) -> Cow<'_, [u8]> {
    let mut bytes = Cow::Borrowed(source.as_bytes());
    memchr::memchr_iter(0, source.as_bytes()).for_each(|at| bytes.to_mut()[at] = b' ');
    if syntax == Syntax::Python {
        lexer::enclosures(source, syntax, |span, context| {
            if context == Context::Comment && source[span.clone()].starts_with('#') {
                bytes.to_mut()[span].fill(b' ');
            }
        });
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::super::outline;
    use super::*;

    #[test]
    fn a_long_run_of_comments_and_a_nul_byte_hide_nothing() {
        let source = format!("def a():\n    pass\n{}B = '\0'\ndef c(): pass\n", "# x = f(1)\n".repeat(50_000));
        assert_eq!(outline("a.py", &source), "Function a, Constant B, Function c");
    }

    #[test]
    fn a_scanner_that_takes_quadratic_time_is_stopped() {
        let source = format!("def a():\n    pass\n{}", "# x = f(1)\n".repeat(50_000));
        assert!(tree(&tree_sitter_python::LANGUAGE.into(), Syntax::Plain, &source).is_none());
    }
}
