//! What a declaration's node says beside its name: its type, its value, its attributes and its modifiers.

use tree_sitter::Node;

use super::expression::{Expr, Shape};
use super::syntax::{child, children};
use super::{Declaration, Kind, Mark};

/// Of a longer attribute, only the start is kept.
const MAX_ATTRIBUTE_BYTES: usize = 4000;

/// `nodes` are the declarator and then the whole item, each of which may say a part.
pub fn describe(declaration: &mut Declaration, nodes: [Node; 2], source: &str) {
    let kind = declaration.kind;
    let is_function = matches!(kind, Kind::Function | Kind::Method);
    let read = |node: Option<Node>| node.map_or(Expr::Unknown, |node| Expr::read(node, source));
    declaration.written_type = read(nodes.into_iter().find_map(written_type));
    let value = nodes.into_iter().find_map(value).filter(|_| !is_function);
    declaration.value = read(value);
    if kind == Kind::Type && child(nodes[1], "=").is_some() {
        declaration.marks.set(Mark::Alias, true);
        declaration.value = read(children(nodes[1]).pop());
    }
    if is_function && declaration.written_type == Expr::Unknown {
        declaration.written_type = evident_result(nodes[0], source).unwrap_or_default();
    }
    declaration.attributes = attributes(nodes[1], kind).map(|node| attribute_text(node, source)).collect();
    let has = |keyword: &str| has_modifier(nodes[1], keyword, source);
    let is_optional = value.is_some() || child(nodes[0], "?").is_some();
    declaration.marks.set(Mark::Optional, is_optional);
    declaration.marks.set(Mark::Private, has("private") || source[..declaration.at].ends_with('#'));
}

/// Whether an item has this keyword among its modifiers.
pub fn has_modifier(item: Node, keyword: &str, source: &str) -> bool {
    let is_modifier = |node: &Node| node.kind().contains("modifier") || node.kind() == "type_qualifier";
    let mut modifiers = children(item).into_iter().filter(is_modifier);
    modifiers.any(|node| source[node.byte_range()].split_whitespace().any(|word| word == keyword))
}

/// For a function, the type of its result.
pub fn written_type(node: Node) -> Option<Node> {
    let named =
        ["return_type", "result", "returns", "type"].into_iter().find_map(|name| node.child_by_field_name(name));
    // Kotlin's grammar names no fields, and C#'s nests a field's type.
    let after_colon = || child(node, ":")?.next_named_sibling().filter(|next| next.kind().ends_with("_type"));
    named.or_else(after_colon).or_else(|| written_type(child(node, "variable_declaration")?))
}

pub fn value(node: Node) -> Option<Node> {
    let named = node.child_by_field_name("value").or_else(|| node.child_by_field_name("right"));
    named.or_else(|| child(node, "=")?.next_named_sibling())
}

/// The type of a function that declares none, where its one `return` gives its own object or a new one.
fn evident_result(function: Node, source: &str) -> Option<Expr> {
    let body = function.child_by_field_name("body")?;
    let last = children(body).pop().filter(|last| last.kind() == "return_statement")?;
    let result = last.named_child(0).filter(|_| !source[body.start_byte()..last.start_byte()].contains("return"))?;
    match Shape::of(result) {
        _ if matches!(&source[result.byte_range()], "self" | "this") => Some(Expr::Name("Self".to_owned())),
        Shape::Call { callee, .. } if &source[callee.byte_range()] == "cls" => Some(Expr::Name("Self".to_owned())),
        Shape::Call { callee, .. } => constructed(Expr::read(callee, source)),
        _ => None,
    }
}

/// A callee that is by its name a class.
pub fn constructed(callee: Expr) -> Option<Expr> {
    matches!(&callee, Expr::Name(name) if name.starts_with(char::is_uppercase)).then_some(callee)
}

/// Decorators, annotations and tags, whether they stand before the item or in it.
pub fn attributes(item: Node, kind: Kind) -> impl Iterator<Item = Node> {
    let is_attribute = |node: &Node| {
        matches!(node.kind(), "decorator" | "attribute_item" | "attribute_list" | "annotation" | "marker_annotation")
    };
    let may_follow_them =
        matches!(kind, Kind::Type | Kind::Function | Kind::Method | Kind::Macro | Kind::Field | Kind::Variant);
    let before = std::iter::successors(Some(item).filter(|_| may_follow_them), Node::prev_named_sibling).skip(1);
    let before = before.take_while(move |node| is_attribute(node) || node.is_extra());
    let inside = children(child(item, "modifiers").unwrap_or(item));
    before.chain(inside).filter(is_attribute).chain(item.child_by_field_name("tag"))
}

/// Without the signs that mark it as one: `serde(default)` for `#[serde(default)]`.
pub fn attribute_text(node: Node, source: &str) -> String {
    let text = source[node.byte_range()].trim_start_matches(['@', '#', '[', '`']).trim_end_matches([']', '`']);
    text[..text.floor_char_boundary(MAX_ATTRIBUTE_BYTES)].to_owned()
}
