//! MyST, which writes Sphinx's directives as fences.

use super::Reader;
use crate::documents::sphinx::{Contents, Directive};
use crate::documents::{html, rst};
use crate::text::Span;

/// Directives inside more than this many others are passed over, so that no doc costs quadratic time.
const MAX_DEPTH: usize = 6;

/// The name and the argument of the directive that a line opens.
pub fn opening(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim().trim_start_matches(['`', '~', ':']);
    let (name, argument) = rest.strip_prefix('{').filter(|_| line.trim().len() >= rest.len() + 3)?.split_once('}')?;
    let is_name = name.starts_with(char::is_alphabetic) && !name.contains([' ', ',', '=']);
    // R Markdown and Quarto name a language so.
    (is_name && !matches!(name, "r" | "python" | "bash")).then(|| (name, argument.trim()))
}

/// The name of the role that `before` ends with, as in ``{ref}`label` ``.
pub fn role(before: &str) -> Option<&str> {
    let rest = before.strip_suffix('}')?;
    let start = rest.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || ":-+".contains(c));
    Some(&rest[start.len()..]).filter(|name| start.ends_with('{') && !name.is_empty())
}

impl<'a> Reader<'a, '_> {
    /// Reads the directive that fills `span`, from its opening line on.
    pub(super) fn directive(&mut self, span: Span) {
        let written: &'a str = &self.builder.body[span];
        let (first, rest) = written.split_at(written.find('\n').map_or(written.len(), |at| at + 1));
        let Some((name, argument)) = opening(first) else { return };
        let mut contents = rest.trim_end().trim_end_matches(['`', '~', ':']);
        let mut options = Vec::new();
        while let Some(line) = contents.split_inclusive('\n').next()
            && let Some((option, value)) = line.trim().strip_prefix(':').and_then(|line| line.split_once(':'))
        {
            options.push((option, value.trim()));
            contents = &contents[line.len()..];
        }
        let directive =
            Directive { name, argument, options, indentation: 0, has_contents: !contents.trim().is_empty() };
        let span = self.builder.span_of(contents);
        match self.scope.directive(self.builder, &directive) {
            Contents::Code(label) => self.builder.fence(label, span),
            kind @ (Contents::Pages | Contents::Objects) => {
                contents.lines().for_each(|line| self.scope.entry(self.builder, &kind, line));
            }
            Contents::Html => html::read(self.builder, span, &|_| false),
            Contents::ReStructuredText => rst::read(self.builder, span),
            Contents::Prose | Contents::Glossary if self.depth < MAX_DEPTH && !first.trim_start().starts_with(':') => {
                self.depth += 1;
                self.parse(span);
                self.depth -= 1;
            }
            _ => {}
        }
        self.builder.is_open = false;
    }
}
