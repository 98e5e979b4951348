//! Our grammars, as ast-grep wants them.

use std::borrow::Cow;

use ast_grep_core::matcher::{PatternBuilder, PatternNode};
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_core::{AstGrep, Pattern, PatternError};
use serde::{Deserialize, Deserializer, de};
use tree_sitter::Node;

use crate::languages::lexer::Syntax;
use crate::languages::{Language, Reader, parse};
use crate::text::{Span, quoted};

/// ast-grep compares trees by recursion, which a deeper one would take past the stack.
const MAX_DEPTH: usize = 1000;
/// Tree-sitter's id for a node that is a syntax error.
const ERROR: u16 = u16::MAX;
pub const CLOSERS: [&str; 4] = [")", "]", "}", ">"];

#[derive(Clone, Copy)]
pub struct Grammar {
    pub language: &'static Language,
    grammar: fn() -> tree_sitter::Language,
    /// Whether a pattern may have syntax errors, as it may for ast-grep itself.
    pub is_lenient: bool,
}

pub struct Tree {
    pub code: AstGrep<StrDoc<Grammar>>,
    pub errors: Vec<Span>,
}

impl Grammar {
    pub fn of(language: &'static Language) -> Option<Self> {
        let Reader::Grammar(grammar, _) = language.reader else { return None };
        // A pattern has no `<?php` before it.
        let without_html: fn() -> _ = || tree_sitter_php::LANGUAGE_PHP_ONLY.into();
        Some(Self { language, grammar: if language.name == "php" { without_html } else { grammar }, is_lenient: false })
    }

    /// The text with its tree, the syntax errors in that, and whether a bracket is left open.
    fn parse(self, text: &str) -> Option<(StrDoc<Self>, Vec<Span>, bool)> {
        // As plain text, so that a rule can match Python's comments.
        let tree = parse::tree(&(self.grammar)(), Syntax::Plain, text)?;
        let (mut cursor, mut depth, mut errors, mut is_left_open) = (tree.walk(), 0, Vec::new(), false);
        'walk: loop {
            let node = cursor.node();
            errors.extend(node.is_error().then(|| node.byte_range()));
            is_left_open |= node.is_missing() && CLOSERS.contains(&node.kind());
            if cursor.goto_first_child() {
                depth += 1;
                if depth > MAX_DEPTH {
                    return None;
                }
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    break 'walk;
                }
                depth -= 1;
            }
        }
        drop(cursor);
        Some((StrDoc { src: text.to_owned(), lang: self, tree }, errors, is_left_open))
    }
}

impl Tree {
    pub fn of(language: &'static Language, text: &str) -> Option<Self> {
        let (doc, errors, _) = Grammar::of(language)?.parse(text)?;
        Some(Self { code: AstGrep::doc(doc), errors })
    }

    pub fn root(&self) -> Node<'_> {
        self.code.root().get_inner_node()
    }

    /// The nodes that hold all of `span`, from the root inwards.
    pub fn nodes_around(&self, span: &Span) -> Vec<Node<'_>> {
        let Some(inmost) = self.root().descendant_for_byte_range(span.start, span.end) else { return Vec::new() };
        let inwards = |node: &Node<'_>| *node != inmost;
        std::iter::successors(Some(self.root()), |node| inwards(node).then(|| node.child_with_descendant(inmost))?)
            .collect()
    }
}

impl ast_grep_core::Language for Grammar {
    /// What stands for the `$` of a metavariable where no name may hold one. They are the ones that ast-grep takes.
    fn expando_char(&self) -> char {
        match self.language.name {
            "javascript" | "typescript" | "tsx" | "java" | "shell" => '$',
            "c" | "c++" => '𐀀',
            _ => 'µ',
        }
    }

    fn pre_process_pattern<'q>(&self, pattern: &'q str) -> Cow<'q, str> {
        let (mut done, mut rest) = (String::new(), pattern);
        while let Some(at) = rest.find('$') {
            let after = rest[at..].trim_start_matches('$');
            let signs = rest.len() - at - after.len();
            let is_variable = signs == 3 || after.starts_with(|c: char| c.is_ascii_uppercase() || c == '_');
            done += &rest[..at];
            done.extend(std::iter::repeat_n(if is_variable { self.expando_char() } else { '$' }, signs));
            rest = after;
        }
        (done + rest).into()
    }

    fn kind_to_id(&self, kind: &str) -> u16 {
        (self.grammar)().id_for_node_kind(kind, true)
    }

    fn field_to_id(&self, field: &str) -> Option<u16> {
        (self.grammar)().field_id_for_name(field).map(Into::into)
    }

    /// A pattern that fails is given back as it was written, for the caller to point at.
    fn build_pattern(&self, builder: &PatternBuilder) -> Result<Pattern, PatternError> {
        let (mut written, mut is_left_open) = (String::new(), false);
        let built = builder.build(|pattern| {
            written = pattern.replace(self.expando_char(), "$");
            let doc;
            (doc, _, is_left_open) = self.parse(pattern).ok_or_else(|| written.clone())?;
            Ok(doc)
        });
        match built {
            Ok(pattern) if self.is_lenient || !is_left_open && !has_error(&pattern.node) => Ok(pattern),
            Ok(_) | Err(PatternError::MultipleNode(_) | PatternError::NoContent(_)) => {
                Err(PatternError::Parse(written))
            }
            Err(other) => Err(other),
        }
    }
}

impl LanguageExt for Grammar {
    fn get_ts_language(&self) -> tree_sitter::Language {
        (self.grammar)()
    }
}

impl<'de> Deserialize<'de> for Grammar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let grammar = Language::of_fence(&name.to_lowercase()).and_then(Self::of);
        grammar.ok_or_else(|| de::Error::custom(format!("there is no grammar for the language {}", quoted(&name))))
    }
}

fn has_error(node: &PatternNode) -> bool {
    match node {
        PatternNode::MetaVar { .. } => false,
        PatternNode::Terminal { kind_id, .. } => *kind_id == ERROR,
        PatternNode::Internal { kind_id, children } => *kind_id == ERROR || children.iter().any(has_error),
    }
}
