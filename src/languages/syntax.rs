//! Shapes of syntax that the grammars share.

use tree_sitter::Node;

use crate::text::word::is_listed;

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

/// Every named child in `field`; `a, b int` has two names.
pub fn fields<'a>(node: Node<'a>, field: &str) -> Vec<Node<'a>> {
    node.children_by_field_name(field, &mut node.walk()).filter(Node::is_named).collect()
}

/// The first child of a kind, which may be a keyword.
pub fn child<'a>(node: Node<'a>, kind: &str) -> Option<Node<'a>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}

/// The names that a parameter list, a pattern or a declarator binds, without their types and default values.
pub fn bound_names(root: Node<'_>) -> Vec<Node<'_>> {
    let mut names = Vec::new();
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "identifier" | "field_identifier" | "shorthand_property_identifier_pattern" | "name" => names.push(node),
            "pair_pattern" => pending.extend(node.child_by_field_name("value")),
            kind if binds(kind) => pending.extend(binding_children(node).into_iter().rev()),
            _ => {}
        }
    }
    names
}

fn binds(kind: &str) -> bool {
    const ENDINGS: [&str; 9] = [
        "parameter",
        "parameters",
        "parameter_list",
        "parameter_declaration",
        "pattern",
        "pattern_list",
        "declarator",
        "variable_declaration",
        "variable_name",
    ];
    ENDINGS.iter().any(|ending| kind.ends_with(ending))
}

fn binding_children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut found = Vec::new();
    let mut cursor = node.walk();
    let mut is_default_value = false;
    let mut more = cursor.goto_first_child();
    while more {
        if !is_default_value && matches!(cursor.field_name(), None | Some("name" | "pattern" | "declarator" | "left")) {
            found.push(cursor.node());
        }
        is_default_value = cursor.node().kind() == "=";
        more = cursor.goto_next_sibling();
    }
    found
}

/// Whether a node lists the types that a type inherits from.
pub fn lists_bases(node: Node) -> bool {
    const KINDS: &str = "class_heritage extends_clause implements_clause extends_type_clause superclass super_interfaces \
        extends_interfaces type_list base_list delegation_specifiers base_clause class_interface_clause trait_bounds";
    is_listed(node.kind(), KINDS)
}

/// The last name of a type as written: `Cache` for `&'a mut store::Cache<K>` or `*Cache[K]`.
pub fn bare_name(written: &str) -> &str {
    let plain = written.split(['<', '[']).next().unwrap_or(written);
    plain.rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').find(|word| !word.is_empty()).unwrap_or("")
}
