//! The deliberate references in a source file's comments and docstrings. Their other words are only context.

mod links;
mod parameters;

use rustc_hash::FxHashSet;

use super::builder::Builder;
use super::{BlockKind, Document, Pointer, Style, TokenKind, generated, sphinx};
use crate::languages::Language;
use crate::languages::lexer::{self, Context, Syntax};
use crate::text::Span;
use crate::text::word::is_identifier;

/// A licence and a linter's switches may come before the comment that says who wrote the file.
const HEADER_COMMENTS: usize = 4;

enum Mention<'a> {
    /// What is written, and its value.
    Target(Pointer, &'a str, &'a str),
    /// One of Sphinx's roles, and its content.
    Role(&'a str, &'a str),
}

/// The language of the file at `path`, if its comments can be told from its code.
pub fn language(path: &str) -> Option<&'static Language> {
    Language::of_path(path).filter(|language| !matches!(language.syntax, Syntax::Dashes | Syntax::Plain))
}

pub(super) fn read(builder: &mut Builder, language: &Language) {
    let (source, mut comments) = (builder.body, Vec::<Span>::new());
    lexer::enclosures(source, language.syntax, |span, context| {
        let is_next_line = |last: &&mut Span| {
            let gap = &source[last.end..span.start];
            gap.starts_with('\n')
                && gap[1..].bytes().all(|byte| matches!(byte, b' ' | b'\t'))
                && source.as_bytes()[last.start..last.start + 1] == source.as_bytes()[span.start..span.start + 1]
                && !source[span.clone()].starts_with("/*")
        };
        match comments.last_mut().filter(is_next_line) {
            _ if context != Context::Comment => {}
            Some(last) => last.end = span.end,
            None => comments.push(span),
        }
    });
    // Nobody can mend a comment that a generator writes again.
    if comments.iter().take(HEADER_COMMENTS).any(|comment| generated::is_mark(&source[comment.clone()])) {
        return;
    }
    for comment in comments {
        let text = &source[comment.clone()];
        if let Some(at) = text.find("skillweave") {
            builder.comment(&text[at..]);
            builder.apply_ignore(comment.clone());
        }
        add(builder, comment.clone(), mentions(source, comment, language.name));
    }
}

fn mentions<'a>(source: &'a str, comment: Span, language: &str) -> Vec<Mention<'a>> {
    let (text, mut found) = (&source[comment.clone()], Vec::new());
    let is_doc = ["/**", "///", "//!", "\"\"\"", "'''"].iter().any(|start| text.starts_with(start));
    let has_brackets = language == "go" || is_doc && matches!(language, "rust" | "kotlin" | "python");
    let labels = std::cell::LazyCell::new(|| {
        let definitions = text.lines().filter_map(|line| line.split_once("]: ")?.0.rsplit_once('['));
        definitions.map(|(_, label)| label).collect::<FxHashSet<_>>()
    });
    let (mut is_fenced, mut is_example) = (false, false);
    for line in text.lines() {
        let prose = line.trim_start_matches(['/', '*', '!', '#', ' ', '\t']);
        is_fenced ^= prose.starts_with("```");
        is_example = if prose.starts_with('@') { prose.starts_with("@example") } else { is_example };
        // Go sets code off with a tab.
        if !is_fenced && !is_example && !prose.starts_with(">>>") && !line.contains("//\t") {
            links::tagged(line, &mut found);
            links::paths(line, &mut found);
            if has_brackets {
                links::bracketed(line, language, |label| labels.contains(label), &mut found);
            }
        }
    }
    if language == "go" {
        found.extend(subject(text, &source[comment.end..]));
    } else if is_doc || language == "ruby" {
        parameters::documented(source, comment, language, &mut found);
    }
    found
}

/// By convention, a Go comment starts with the name that is declared below it.
fn subject<'a>(comment: &'a str, code: &'a str) -> Option<Mention<'a>> {
    let code = code.strip_prefix('\n')?;
    let declared = code.strip_prefix("func ").or(code.strip_prefix("type "))?.lines().next()?;
    let declared = declared.strip_prefix('(').map_or(Some(declared), |receiver| Some(receiver.split_once(") ")?.1))?;
    let name = declared.split([' ', '(', '[']).next()?;
    let word = comment.strip_prefix("// ")?.split_whitespace().find(|word| !matches!(*word, "A" | "An" | "The"))?;
    let is_code = comment.split_once(word).is_some_and(|(_, rest)| rest.starts_with(" = ") || rest.starts_with(" := "));
    (is_identifier(word) && is_identifier(name) && !is_code).then_some(Mention::Target(Pointer::Subject, word, name))
}

/// Adds one comment as a paragraph, if it refers to anything.
fn add(builder: &mut Builder, comment: Span, mut mentions: Vec<Mention>) {
    let written = |builder: &Builder, mention: &Mention| match mention {
        Mention::Target(_, written, _) | Mention::Role(_, written) => builder.span_of(written),
    };
    if mentions.is_empty() {
        return;
    }
    mentions.sort_by_key(|mention| written(builder, mention).start);
    builder.open(BlockKind::Comment, comment.clone());
    let mut from = comment.start;
    for mention in mentions {
        let span = written(builder, &mention);
        if span.start >= from {
            builder.text(from..span.start, Style::Plain);
            match mention {
                Mention::Target(pointer, written, value) => builder.target_as(pointer, written, value),
                Mention::Role(name, content) => sphinx::role(builder, name, content),
            }
            from = span.end;
        }
    }
    builder.text(from..comment.end, Style::Plain);
}

impl Document {
    /// The references of a source file that the file's own text does not bear out. Only these need a closer look.
    pub fn open_references(&self) -> FxHashSet<(&str, &str)> {
        let is_open = |token: &&super::Token| match token.kind {
            TokenKind::Target(Pointer::Parameter { is_in_signature, takes_others }) => {
                !is_in_signature && !takes_others
            }
            TokenKind::Target(Pointer::Subject) => token.value.is_some(),
            kind => matches!(kind, TokenKind::Target(_)),
        };
        self.tokens.iter().filter(is_open).map(|token| (self.slice(&token.span), self.value(token))).collect()
    }
}
