//! As much of an expression or a type as tells what it stands for. The grammars name their nodes differently, but seldom
//! use one name for two things, so one reader serves them all.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::syntax::{child, children};

/// Deeper than any chain of calls that a person writes.
const MAX_DEPTH: usize = 96;
/// A longer string is no name and no default.
const MAX_TEXT_BYTES: usize = 120;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    #[default]
    Unknown,
    /// It is looked up where it is written.
    Name(String),
    /// As an import spells it.
    Module(String),
    Member(Arc<Expr>, String),
    /// What calling or constructing it gives.
    Call(Arc<Expr>),
    /// What is inside a promise, a result or an option.
    Unwrapped(Arc<Expr>),
    /// A value that is declared to have this type.
    Instance(Arc<Expr>),
    /// The type of this value.
    TypeOf(Arc<Expr>),
    Generic(Arc<Expr>, Vec<Expr>),
    AnyOf(Vec<Expr>),
    AllOf(Vec<Expr>),
    ListOf(Arc<Expr>),
    MapOf(Arc<Expr>),
    /// The type of a function that returns this.
    Returning(Arc<Expr>),
    /// A type that is written in place. Its members have this offset as their parent.
    Object(usize),
    /// The same for an object literal, to which code may add.
    Table(usize),
    Text(String),
    /// A number, a truth value or a null, as written.
    Scalar(String),
}

/// What a node does, where it is one of the few things that a chain of calls is made of.
pub enum Shape<'a> {
    Member {
        object: Node<'a>,
        name: Node<'a>,
    },
    /// In Java one node is both the call and the member, which is then `method`.
    Call {
        callee: Node<'a>,
        method: Option<Node<'a>>,
        arguments: Option<Node<'a>>,
    },
    /// A struct's literal, or an object that is said to have a type.
    Typed {
        written: Node<'a>,
        value: Node<'a>,
    },
    Other,
}

impl<'a> Shape<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let field = |name: &str| node.child_by_field_name(name);
        let (first, last) = (|| node.named_child(0), || children(node).pop());
        let member = |(object, name)| Self::Member { object, name };
        let call = |callee, arguments| Self::Call { callee, method: None, arguments };
        let typed = |(written, value)| Self::Typed { written, value };
        let shape = match node.kind() {
            "attribute"
            | "member_expression"
            | "nested_type_identifier"
            | "nested_identifier"
            | "selector_expression"
            | "qualified_type"
            | "field_expression"
            | "scoped_identifier"
            | "scoped_type_identifier"
            | "field_access"
            | "method_reference"
            | "navigation_expression"
            | "member_access_expression"
            | "qualified_name" => {
                let name =
                    last().map(|name| if name.kind() == "generic_name" { name.named_child(0) } else { Some(name) });
                first().zip(name.flatten()).filter(|(object, name)| object != name && is_name(*name)).map(member)
            }
            "method_invocation" => field("name").map(|name| match field("object") {
                Some(callee) => Self::Call { callee, method: Some(name), arguments: field("arguments") },
                None => call(name, field("arguments")),
            }),
            "call" | "call_expression" | "invocation_expression" | "constructor_invocation" => {
                let arguments = field("arguments").or_else(|| child(node, "value_arguments"));
                first().map(|callee| call(callee, arguments))
            }
            "new_expression" | "object_creation_expression" => {
                field("constructor").or(field("type")).map(|callee| call(callee, field("arguments")))
            }
            "composite_literal" | "struct_expression" => field("type").or(field("name")).zip(field("body")).map(typed),
            "as_expression" | "satisfies_expression" => node.named_child(1).zip(first()).map(typed),
            "cast_expression" => field("type").zip(field("value")).map(typed),
            _ => None,
        };
        shape.unwrap_or(Self::Other)
    }
}

pub fn is_name(node: Node) -> bool {
    node.child_count() == 0
        && (node.kind().ends_with("identifier") || matches!(node.kind(), "self" | "crate" | "super"))
}

/// The contents of a string that has no escape and nothing filled in.
pub fn string_contents(node: Node) -> Option<Node> {
    let is_string = node.kind().ends_with("string") || node.kind().ends_with("string_literal");
    let mut parts = children(Some(node).filter(|_| is_string)?);
    parts.retain(|part| !matches!(part.kind(), "string_start" | "string_end"));
    let is_plain = |part: &Node| part.kind().ends_with("_content") || part.kind().ends_with("_fragment");
    parts.pop().filter(|only| parts.is_empty() && is_plain(only))
}

impl Expr {
    pub fn read(node: Node, source: &str) -> Self {
        Reader { source, depth: 0 }.read(node)
    }

    pub fn member(self, name: &str) -> Self {
        if self == Self::Unknown { self } else { Self::Member(Arc::new(self), name.to_owned()) }
    }

    /// `wrap` of it, unless nothing is known of it.
    pub fn inside(self, wrap: fn(Arc<Self>) -> Self) -> Self {
        if self == Self::Unknown { self } else { wrap(Arc::new(self)) }
    }

    /// `a.b.c`, from its parts.
    pub fn chain<'a>(parts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut parts = parts.into_iter();
        let first = parts.next().map_or(Self::Unknown, |first| Self::Name(first.to_owned()));
        parts.take(MAX_DEPTH).fold(first, Self::member)
    }

    /// What it applies to, and any other operands.
    fn operands(&self) -> (Option<&Self>, &[Self]) {
        use Expr::{AllOf, AnyOf, Call, Generic, Instance, ListOf, MapOf, Member, Returning, TypeOf, Unwrapped};
        match self {
            Member(inner, _)
            | Call(inner)
            | Unwrapped(inner)
            | Instance(inner)
            | TypeOf(inner)
            | ListOf(inner)
            | MapOf(inner)
            | Returning(inner) => (Some(inner), &[]),
            Generic(inner, others) => (Some(inner), others),
            AnyOf(others) | AllOf(others) => (None, others),
            _ => (None, &[]),
        }
    }

    /// Itself and all that is in it, the outermost first.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            let (inner, others) = next.operands();
            pending.extend(others.iter().chain(inner));
            Some(next)
        })
    }

    /// The names, modules and literals in it.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.parts().filter_map(|part| match part {
            Self::Name(word) | Self::Module(word) | Self::Member(_, word) | Self::Text(word) | Self::Scalar(word) => {
                Some(word.as_str())
            }
            _ => None,
        })
    }

    /// What its chain starts from.
    pub fn root(&self) -> &Self {
        let (inner, others) = self.operands();
        inner.or(others.first()).map_or(self, Self::root)
    }

    /// `c` of `a.b.c[T]`.
    pub fn last_name(&self) -> &str {
        match self {
            Self::Name(name) | Self::Member(_, name) => name,
            Self::Generic(inner, _) => inner.last_name(),
            _ => "",
        }
    }

    /// The same, with what `meaning` gives for each name.
    pub fn with_names(&self, meaning: &impl Fn(&str) -> Option<Self>) -> Self {
        let all = |all: &[Self]| all.iter().map(|one| one.with_names(meaning)).collect();
        match self {
            Self::Name(name) => meaning(name).unwrap_or_else(|| self.clone()),
            Self::Member(inner, name) => inner.with_names(meaning).member(name),
            Self::Call(inner) => inner.with_names(meaning).inside(Self::Call),
            Self::Unwrapped(inner) => inner.with_names(meaning).inside(Self::Unwrapped),
            Self::Instance(inner) => inner.with_names(meaning).inside(Self::Instance),
            Self::ListOf(inner) => inner.with_names(meaning).inside(Self::ListOf),
            Self::MapOf(inner) => inner.with_names(meaning).inside(Self::MapOf),
            Self::Generic(inner, arguments) => Self::Generic(Arc::new(inner.with_names(meaning)), all(arguments)),
            Self::AnyOf(options) => Self::AnyOf(all(options)),
            Self::Module(_) | Self::Scalar(_) => self.clone(),
            _ => Self::Unknown,
        }
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    source: &'a str,
    depth: usize,
}

impl Reader<'_> {
    fn read(self, node: Node) -> Expr {
        if self.depth > MAX_DEPTH {
            return Expr::Unknown;
        }
        let deeper = Self { depth: self.depth + 1, ..self };
        match Shape::of(node) {
            Shape::Member { object, name } => deeper.read(object).member(self.text(name)),
            Shape::Call { callee, method, arguments } => deeper.call(callee, method, arguments),
            Shape::Typed { written, .. } => deeper.read(written).inside(Expr::Instance),
            Shape::Other => deeper.value(node).or_else(|| deeper.written_type(node)).unwrap_or_default(),
        }
    }

    fn text(&self, node: Node) -> &str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    fn call(self, callee: Node, method: Option<Node>, arguments: Option<Node>) -> Expr {
        let module = || string_contents(arguments?.named_child(0)?).map(|it| Expr::Module(self.text(it).to_owned()));
        match (self.read(callee), method) {
            (object, Some(method)) => object.member(self.text(method)).inside(Expr::Call),
            _ if matches!(self.text(callee), "require" | "import") => module().unwrap_or_default(),
            (Expr::Member(object, name), _) if callee.kind() == "field_expression" && is_unwrapping(&name) => {
                Expr::Unwrapped(object)
            }
            // Kotlin's lambda after the parentheses is one more argument of the same call.
            (call @ Expr::Call(_), _) if arguments.is_none() => call,
            (callee, _) => callee.inside(Expr::Call),
        }
    }

    fn value(self, node: Node) -> Option<Expr> {
        let text = self.text(node);
        let first = || node.named_child(0).map(|inner| self.read(inner));
        let is_number = || text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        match node.kind() {
            _ if matches!(text, "true" | "false" | "True" | "False" | "None" | "null" | "nil" | "undefined") => {
                Some(Expr::Scalar(text.to_owned()))
            }
            _ if matches!(text, "\"\"" | "''") => Some(Expr::Text(String::new())),
            _ if is_name(node) || matches!(text, "this" | "Self") => Some(Expr::Name(text.to_owned())),
            _ if text.len() < 24 && is_number() && !text.contains([' ', '*', '+', '/', '<']) => {
                Some(Expr::Scalar(text.to_owned()))
            }
            "await" | "await_expression" | "try_expression" => Some(first()?.inside(Expr::Unwrapped)),
            "parenthesized_expression" | "non_null_expression" | "generic_function" | "expression_list" => first(),
            "unary_expression" | "reference_expression" if text.starts_with(['&', '*']) || text.ends_with("!!") => {
                children(node).pop().map(|inner| self.read(inner))
            }
            "object" => Some(Expr::Table(node.start_byte())),
            _ => {
                let contents = self.text(string_contents(node)?);
                (contents.len() <= MAX_TEXT_BYTES).then(|| Expr::Text(contents.to_owned()))
            }
        }
    }

    fn written_type(self, node: Node) -> Option<Expr> {
        let all = |nodes: Vec<Node>| -> Vec<_> {
            nodes.into_iter().filter(|node| !node.is_extra()).map(|node| self.read(node)).collect()
        };
        let field = |name: &str| node.child_by_field_name(name).map(|inner| self.read(inner));
        let first = || node.named_child(0).map(|inner| self.read(inner));
        Some(match node.kind() {
            "type"
            | "type_annotation"
            | "parenthesized_type"
            | "literal_type"
            | "nullable_type"
            | "readonly_type"
            | "pointer_type"
            | "type_projection"
            | "type_elem"
            | "delegation_specifier"
            | "parameter_list" => first()?,
            "reference_type" | "parameter_declaration" => field("type")?,
            "predefined_type" | "primitive_type" => Expr::Name(self.text(node).to_owned()),
            "union_type" => Expr::AnyOf(all(children(node))),
            "binary_operator" if child(node, "|").is_some() => Expr::AnyOf(all(children(node))),
            "intersection_type" => Expr::AllOf(all(children(node))),
            "array_type" | "slice_type" => Expr::ListOf(Arc::new(field("element").or_else(first)?)),
            "map_type" => Expr::MapOf(Arc::new(field("value")?)),
            "function_type" => Expr::Returning(Arc::new(field("return_type").unwrap_or_default())),
            "object_type" | "struct_type" | "interface_type" => Expr::Object(node.start_byte()),
            "type_query" => first()?.inside(Expr::TypeOf),
            "lookup_type" => match &all(children(node))[..] {
                [object, Expr::Text(key)] => object.clone().inside(Expr::Instance).member(key).inside(Expr::TypeOf),
                _ => return None,
            },
            "subscript" => Expr::Generic(Arc::new(first()?), all(children(node).split_off(1))),
            "generic_type" | "generic_name" => {
                Expr::Generic(Arc::new(first()?), all(node.named_child(1).map(children).unwrap_or_default()))
            }
            "user_type" => Expr::chain(children(node).into_iter().filter(|&it| is_name(it)).map(|it| self.text(it))),
            _ => return None,
        })
    }
}

fn is_unwrapping(method: &str) -> bool {
    matches!(method, "unwrap" | "expect")
}
