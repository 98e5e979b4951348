//! The languages that source files and snippets are written in, and what a file in one declares.
//!
//! A visitor is one `match` from a node's kind to what it declares. Tree-sitter's queries would say the same, but
//! compiling one takes longer than the whole commit hook may.

pub mod attributes;
mod c;
pub mod command_line;
mod csharp;
mod data;
mod declaration;
mod details;
pub mod example;
mod expression;
mod faults;
mod go;
mod imports;
mod java;
mod javascript;
mod kotlin;
pub mod lexer;
mod literals;
mod parse;
mod php;
mod python;
mod ruby;
mod rust;
pub mod shell;
pub mod signature;
pub mod structure;
mod syntax;
mod table;
mod tasks;
mod values;
mod walk;

pub use self::command_line::Parser;
pub use self::declaration::{Declaration, Kind, Mark, split_owner};
pub use self::expression::Expr;
use self::lexer::Syntax;
pub use self::literals::introduces_a_name;
use self::table::LANGUAGES;
pub use self::tasks::Runner;
pub use self::values::{Value, Values};
use crate::text::path;

pub struct Language {
    pub name: &'static str,
    pub family: Family,
    pub syntax: Syntax,
    pub ecosystem: Ecosystem,
    extensions: &'static [&'static str],
    /// Whole names, such as `Makefile`. They outrank any language's extensions.
    file_names: &'static [&'static str],
    /// What a fence may call it, beside its name and its extensions.
    aliases: &'static [&'static str],
    reader: Reader,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Program,
    Shell,
    /// Schemas, styles, templates and build scripts: source, though not of a program.
    Support,
    /// Keys and values.
    Data,
    /// A list of tasks for a runner.
    Tasks,
}

/// Languages that import from each other, by the same rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ecosystem {
    Python,
    JavaScript,
    Go,
    Rust,
    Java,
    DotNet,
    /// Its imports are not followed.
    Other,
}

impl Ecosystem {
    pub fn of(path: &str) -> Self {
        Language::of_extension(path::extension(path)).map_or(Self::Other, |language| language.ecosystem)
    }
}

enum Reader {
    Grammar(fn() -> tree_sitter::Language, walk::Visitor),
    /// Only the lexer reads it.
    Words,
}

/// What one file declares.
#[derive(Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Outline {
    pub declarations: Vec<Declaration>,
    /// The kind of argument parser that the file uses, if any.
    pub parser: Option<Parser>,
    pub command_line: command_line::CommandLine,
    /// False where parsing took too long, so that declarations were only guessed at.
    pub is_complete: bool,
}

impl Language {
    pub fn of_path(path: &str) -> Option<&'static Self> {
        let (name, extension) = (path::file_name(path), path::extension(path));
        let by_name = LANGUAGES.iter().find(|language| language.file_names.contains(&name));
        let is_script =
            extension.is_empty() && matches!(path::file_name(path::parent(path)), "bin" | "exe" | "scripts");
        by_name.or_else(|| if is_script { Self::of_fence("script") } else { Self::of_extension(extension) })
    }

    pub fn of_extension(extension: &str) -> Option<&'static Self> {
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn of_fence(label: &str) -> Option<&'static Self> {
        let named = LANGUAGES.iter().find(|language| language.name == label || language.aliases.contains(&label));
        named.or_else(|| Self::of_extension(label))
    }

    /// Whether a program can be written in it.
    pub fn is_code(&self) -> bool {
        matches!(self.family, Family::Program | Family::Shell)
    }

    /// Whether a grammar reads it. Otherwise its files are only searched for words.
    pub fn is_parsed(&self) -> bool {
        matches!(self.reader, Reader::Grammar(..))
    }

    fn tree(&self, source: &str) -> Option<tree_sitter::Tree> {
        if let Reader::Grammar(grammar, _) = self.reader { parse::tree(&grammar(), self.syntax, source) } else { None }
    }

    /// What the grammar finds in `source`, in order; with syntax errors, all that can be found.
    /// `None` if there is no grammar, or if parsing takes unreasonably long.
    pub fn parse(&self, source: &str) -> Option<Vec<Declaration>> {
        match self.reader {
            Reader::Grammar(_, visitor) => Some(walk::declarations(source, self.tree(source)?.root_node(), visitor)),
            Reader::Words => None,
        }
    }

    /// What [`Self::parse`] finds, what the file gives to an argument parser, and the names that it spells out in strings
    /// and keys.
    pub fn outline(&self, source: &str) -> Outline {
        let mut outline = Outline { parser: self.parser(source), is_complete: true, ..Outline::default() };
        let tree = self.tree(source);
        if let Reader::Grammar(_, visitor) = self.reader {
            outline.is_complete = tree.is_some();
            if let Some(root) = tree.as_ref().map(tree_sitter::Tree::root_node) {
                outline.declarations = walk::declarations(source, root, visitor);
                outline.command_line = self.command_line(source, root, &mut outline.declarations);
            }
        }
        outline.declarations.extend(literals::of(source, self, tree.is_none() && self.family != Family::Tasks));
        outline
    }

    /// Whether a block of it is made of command lines.
    pub fn has_commands(&self) -> bool {
        self.family == Family::Shell || self.name == "powershell"
    }

    pub fn parser(&self, source: &str) -> Option<Parser> {
        self.is_code().then(|| Parser::used_by(source)).flatten()
    }
}

/// Whether a program could be written in the file at `path`.
pub fn is_code(path: &str) -> bool {
    Language::of_extension(path::extension(path)).is_some_and(Language::is_code)
}

/// Whether a function of this name is a constructor, whose parameters belong to its type.
pub fn is_constructor(name: &str) -> bool {
    matches!(name, "__init__" | "constructor" | "__construct" | "initialize" | "new")
}

/// What the grammar for `path` finds in `source`.
pub fn parse(path: &str, source: &str) -> Option<Vec<Declaration>> {
    Language::of_path(path).filter(|language| language.is_code())?.parse(source)
}

/// The declarations as `Kind owner.name`, separated by commas.
#[cfg(test)]
fn outline(path: &str, source: &str) -> String {
    let describe = |Declaration { kind, owner, name, .. }| match owner {
        Some(owner) => format!("{kind:?} {owner}.{name}"),
        None => format!("{kind:?} {name}"),
    };
    Language::of_path(path).unwrap().parse(source).unwrap().into_iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_declaration_has_the_line_of_its_name_and_the_span_of_its_item() {
        let source = "\u{feff}// café\r\nclass A {\r\n  @Override\r\n  void run() {}\r\n}\r\n";
        let run = &parse("A.java", source).unwrap()[1];
        assert_eq!((run.line, &source[run.span.clone()]), (4, "@Override\r\n  void run() {}"));
    }

    #[test]
    fn without_a_grammar_a_keyword_gives_a_guess() {
        let outline = Language::of_path("main.zig").unwrap().outline("fn main() {}");
        let [main] = &outline.declarations[..] else { panic!("{outline:?}") };
        assert_eq!((main.kind, main.name.as_str(), outline.is_complete), (Kind::Guess, "main", true));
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
    fn no_two_languages_claim_one_extension() {
        for language in LANGUAGES {
            for extension in language.extensions {
                assert_eq!(Language::of_extension(extension).unwrap().name, language.name, "{extension}");
            }
        }
    }

    #[test]
    fn what_a_module_keeps_to_itself_is_private() {
        let private = |path, source| -> Vec<_> {
            parse(path, source).unwrap().into_iter().filter(|found| found.is_private).map(|found| found.name).collect()
        };
        let source = "interface A { a(): void } class B { b() {} } export class C { c() {} } export { B }";
        assert_eq!(private("a.ts", source), ["A", "a"]);
        assert_eq!(private("a.js", "function script() {}"), [""; 0]);
        assert_eq!(private("a.rs", "struct A { a: u8 } pub struct B; impl B { pub fn b() {} }"), ["A", "a"]);
        assert_eq!(private("a.go", "package P\nfunc a() {}\nfunc B() {}"), ["a"]);
    }
}
