//! What a source file defines, read from its syntax tree.
//!
//! Each language is one `match` from a node's kind to what it defines. Tree-sitter's queries would say the same,
//! but compiling one takes longer than the whole commit hook may.

mod c;
mod csharp;
mod go;
mod java;
mod javascript;
mod kotlin;
pub mod lexer;
mod php;
mod python;
mod ruby;
mod rust;
mod shell;
mod syntax;
mod walk;

use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use crate::text::Span;
use crate::text::path;

/// A name that a file gives to something. Local variables are not definitions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    pub kind: Kind,
    /// The enclosing type, impl target, receiver or namespace, without generics.
    pub owner: Option<String>,
    /// The line of the name, counted from 1.
    pub line: u32,
    /// The whole item.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Function,
    Method,
    Type,
    Constant,
    /// At module level only.
    Variable,
    /// A member of a struct, class or interface, a property, or `self.x = …`.
    Field,
    Variant,
    Module,
    Macro,
    /// Of a named function, which is its owner.
    Parameter,
    /// A key of an object literal outside any function.
    Key,
    /// A re-export or an alias.
    Export,
}

/// The definitions in `source`, in order; with syntax errors, those that can be found.
/// `None` if there is no grammar for the file, or if parsing it takes unreasonably many steps.
pub fn of(path: &str, source: &str) -> Option<Vec<Definition>> {
    let (language, visitor) = grammar(path)?;
    let tree = parse(&language, source)?;
    Some(walk::definitions(path, source, tree.root_node(), visitor))
}

pub fn has_grammar(path: &str) -> bool {
    grammar(path).is_some()
}

fn grammar(path: &str) -> Option<(Language, walk::Visitor)> {
    let (language, visitor): (_, walk::Visitor) = match path::extension(path) {
        "rs" => (tree_sitter_rust::LANGUAGE, rust::visit),
        "py" | "pyi" => (tree_sitter_python::LANGUAGE, python::visit),
        "ts" | "mts" | "cts" => (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, javascript::visit),
        "tsx" => (tree_sitter_typescript::LANGUAGE_TSX, javascript::visit),
        "js" | "jsx" | "mjs" | "cjs" => (tree_sitter_javascript::LANGUAGE, javascript::visit),
        "go" => (tree_sitter_go::LANGUAGE, go::visit),
        "java" => (tree_sitter_java::LANGUAGE, java::visit),
        "kt" | "kts" => (tree_sitter_kotlin_ng::LANGUAGE, kotlin::visit),
        "c" => (tree_sitter_c::LANGUAGE, c::visit),
        // A `.h` may be either language, and the C++ grammar reads nearly all of C.
        "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => (tree_sitter_cpp::LANGUAGE, c::visit),
        "cs" => (tree_sitter_c_sharp::LANGUAGE, csharp::visit),
        "rb" | "rake" => (tree_sitter_ruby::LANGUAGE, ruby::visit),
        "php" => (tree_sitter_php::LANGUAGE_PHP, php::visit),
        "sh" | "bash" | "zsh" => (tree_sitter_bash::LANGUAGE, shell::visit),
        _ => return None,
    };
    Some((language.into(), visitor))
}

/// Tree-sitter reports its progress once in this many steps.
const STEPS_PER_REPORT: usize = 100;

/// Enough for a few megabytes of ordinary code.
const MAX_STEPS: usize = 2_000_000;

/// Counts steps and not time, so that a busy machine gives the same answer.
fn parse(language: &Language, source: &str) -> Option<Tree> {
    let mut steps = 0;
    let mut within_budget = |_: &ParseState| {
        steps += STEPS_PER_REPORT;
        if steps > MAX_STEPS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    let mut read = |offset: usize, _| source.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut within_budget)))
}

/// The definitions as `Kind owner.name`, separated by commas.
#[cfg(test)]
fn outline(path: &str, source: &str) -> String {
    let describe = |Definition { kind, owner, name, .. }| match owner {
        Some(owner) => format!("{kind:?} {owner}.{name}"),
        None => format!("{kind:?} {name}"),
    };
    of(path, source).unwrap().into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_definition_has_the_line_of_its_name_and_the_span_of_its_item() {
        let source = "\u{feff}// café\r\nclass A {\r\n  @Override\r\n  void run() {}\r\n}\r\n";
        let run = &of("A.java", source).unwrap()[1];
        assert_eq!((run.line, &source[run.span.clone()]), (4, "@Override\r\n  void run() {}"));
    }

    #[test]
    fn a_file_without_a_grammar_has_no_answer() {
        assert!(!has_grammar("main.zig") && has_grammar("types.d.ts"));
        assert_eq!(of("main.zig", "fn main() {}"), None);
    }

    #[test]
    fn a_syntax_error_hides_only_its_own_item() {
        assert_eq!(outline("a.rs", "fn before() {}\n) ] ?\nfn after() {}"), "Function before, Function after");
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let source = format!("const deep = {}{{ key: 1 }}{};", "[".repeat(50_000), "]".repeat(50_000));
        assert_eq!(outline("a.js", &source), "Constant deep, Key deep.key");
    }

    #[test]
    fn an_endless_file_is_given_up() {
        assert_eq!(of("a.py", &"x\n".repeat(MAX_STEPS)), None);
    }
}
