//! Questions about one whole source file: where a pattern matches, what a place lies in, and whether two versions
//! differ in more than layout.

mod fingerprint;
mod grammar;
mod layout;
mod macros;
mod parts;
mod rule;

use std::sync::OnceLock;

pub use self::fingerprint::Fingerprint;
use self::grammar::Tree;
pub use self::parts::Part;
pub use self::rule::{CodeRule, Fault, Match, Matcher};
use super::Language;
use super::lexer::{self, Context};
use crate::text::{Span, Text};

/// A text that is parsed on first use, and once.
pub struct Source {
    pub text: Text,
    pub language: Option<&'static Language>,
    tree: OnceLock<Option<Tree>>,
    /// Rust's, with the arguments of macros read as code.
    tree_of_macros: OnceLock<Option<Tree>>,
    enclosures: OnceLock<Vec<(Span, Context)>>,
}

impl Source {
    /// In the language that its name tells.
    pub fn new(text: Text) -> Self {
        let language = Language::of_path(&text.name);
        Self::written_in(language, text)
    }

    pub fn written_in(language: Option<&'static Language>, text: Text) -> Self {
        let (tree, tree_of_macros, enclosures) = Default::default();
        Self { text, language, tree, tree_of_macros, enclosures }
    }

    /// `None` without a grammar, or past the limits on parsing.
    fn tree(&self) -> Option<&Tree> {
        self.tree.get_or_init(|| Tree::of(self.language?, &self.text.body)).as_ref()
    }

    /// The strings and comments, as far as the lexer can tell them.
    fn enclosures(&self) -> &[(Span, Context)] {
        self.enclosures.get_or_init(|| {
            let mut found = Vec::new();
            if let Some(language) = self.language {
                lexer::enclosures(&self.text.body, language.syntax, |span, context| found.push((span, context)));
            }
            found
        })
    }

    /// What the grammar could make no sense of.
    pub fn syntax_errors(&self) -> &[Span] {
        self.tree().map_or(&[], |tree| &tree.errors)
    }
}
