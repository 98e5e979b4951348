//! One name that a file declares.

use serde::{Deserialize, Serialize};

use super::Expr;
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
    /// Where the name of its type, function or namespace starts, or the brace of the nameless type that it is in.
    pub parent: Option<usize>,
    /// A parameter's place in its list, counted from 0.
    pub position: u16,
    /// Its type, or that of its result.
    pub written_type: Expr,
    /// Its value or its default, or what it is another name for.
    pub value: Expr,
    /// Its decorators, annotations or tags.
    pub attributes: Vec<String>,
    pub marks: Marks,
}

#[derive(Clone, Copy)]
pub enum Mark {
    /// It has a default, or may be left out.
    Optional,
    /// A parameter that takes any number of values.
    Rest,
    /// A parameter that takes any keywords.
    AnyKeyword,
    KeywordOnly,
    /// A key that a parameter's pattern takes out of its argument.
    Destructured,
    /// A member that only its own type can use.
    Private,
    /// A type whose code gives it members by name while it runs.
    Dynamic,
    /// A model that takes other keys than its fields' names.
    OtherKeys,
    /// A type that is only another name for its value.
    Alias,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Marks(u16);

impl Marks {
    pub(super) fn set(&mut self, mark: Mark, is_set: bool) {
        self.0 |= u16::from(is_set) << mark as u16;
    }
}

impl Declaration {
    pub(super) fn new(kind: Kind, name: &str, line: u32, at: usize) -> Self {
        let (owner, parent, written_type, value, attributes, marks) = Default::default();
        let (name, span) = (name.to_owned(), at..at + name.len());
        Self {
            name,
            kind,
            owner,
            is_private: false,
            line,
            at,
            span,
            parent,
            position: 0,
            written_type,
            value,
            attributes,
            marks,
        }
    }

    pub fn is(&self, mark: Mark) -> bool {
        self.marks.0 >> mark as u16 & 1 == 1
    }

    pub fn is_on_the_command_line(&self) -> bool {
        matches!(self.kind, Kind::Command | Kind::Flag)
    }

    /// Whether this is its whole name, or a way to write it on a command line.
    pub fn is_written(&self, text: &str) -> bool {
        self.name == text || self.is_on_the_command_line() && self.attributes.iter().any(|it| it == text)
    }

    /// Whether a call must give this parameter.
    pub fn is_required(&self) -> bool {
        ![Mark::Optional, Mark::Rest, Mark::AnyKeyword].into_iter().any(|mark| self.is(mark))
    }
}

/// The owner and the name in `NAME`, `Owner.NAME` or `Owner::NAME`.
pub fn split_owner(written: &str) -> (Option<&str>, &str) {
    let mut parts = written.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let name = parts.next().unwrap_or(written);
    (parts.next(), name)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Kind {
    Function,
    Method,
    /// One that has its type's name. Others, such as `__init__`, are methods.
    Constructor,
    Type,
    /// Its span is that of the type or the function which has it.
    TypeParameter,
    Constant,
    /// At module level only.
    Variable,
    /// A member of a struct, class or interface, a property, or `self.x = …`.
    Field,
    Variant,
    Module,
    /// The whole name of the package or the namespace that a file belongs to.
    Package,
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
    /// A task file that another takes in, by its path. Its owner is the namespace that its tasks get.
    Include,
    /// A feature of a crate, or an extra of a Python package.
    Feature,
    /// A language or a runtime, whose value is the oldest version that the package allows.
    Toolchain,
    /// A subcommand or a flag, named as the source spells it. Its attributes are the ways to write it on a command line.
    Command,
    Flag,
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
