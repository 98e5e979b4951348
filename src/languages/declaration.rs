//! One name that a file declares.

use serde::{Deserialize, Serialize};

use crate::text::Span;

/// A name that a file gives to something. Local variables are not declarations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Declaration {
    pub name: String,
    pub kind: Kind,
    /// The enclosing type, impl target, receiver or namespace, without generics.
    pub owner: Option<String>,
    /// Its language keeps it from other packages.
    pub is_private: bool,
    /// The line of the name, counted from 1.
    pub line: u32,
    /// Where the name starts.
    pub at: usize,
    /// The whole item.
    pub span: Span,
}

impl Declaration {
    pub(super) fn new(kind: Kind, name: &str, line: u32, at: usize) -> Self {
        Self { name: name.to_owned(), kind, owner: None, is_private: false, line, at, span: at..at + name.len() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// Of a named function, which is its owner. A constructor's belong to its type.
    Parameter,
    /// A key of an object literal outside any function.
    Key,
    /// A second name for something.
    Alias,
    /// A name that the module imports or exports again, and that is declared elsewhere. Its owner is the package that
    /// it is imported from.
    Import,
    /// A module or a file all of whose names are taken in, or a rule that matches any name.
    Wildcard,
    /// A type from which its owner inherits.
    Base,
    /// A script, a target or a recipe.
    Task,
    /// A string that names something, as in `tool("x")` or `--dry-run`, or an environment variable that is read.
    Literal,
    /// Any other string that is one name and nothing else.
    String,
    /// A key in a file of data.
    Setting,
    /// A word after a keyword such as `func`, where no grammar reads the file.
    Guess,
}

impl Kind {
    /// Whether it is a whole item, as opposed to a part of one or a mention.
    pub fn is_item(self) -> bool {
        use Kind::{Alias, Constant, Function, Macro, Method, Module, Type, Variable, Variant};
        matches!(self, Function | Method | Type | Constant | Variable | Variant | Module | Macro | Alias)
    }

    /// Whether settings and flags may be derived from it, in another convention.
    pub fn is_field(self) -> bool {
        matches!(self, Self::Field | Self::Key | Self::Parameter | Self::Variant)
    }
}
