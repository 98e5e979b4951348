//! Rust.

use tree_sitter::Node;

use super::syntax::child;
use super::walk::{Place, Walk};
use super::{Expr, Kind};

pub fn visit(walk: &mut Walk) {
    let is_item =
        matches!(walk.node.kind(), "function_item" | "struct_item" | "enum_item" | "trait_item" | "const_item");
    walk.is_private |= is_item && walk.place == Place::Module && child(walk.node, "visibility_modifier").is_none();
    match walk.node.kind() {
        "function_item" | "function_signature_item" => walk.define_function(),
        "struct_item" | "enum_item" | "union_item" | "trait_item" => walk.define_type(),
        "type_item" | "associated_type" => walk.define_named(Kind::Type),
        "impl_item" => {
            walk.enter(Place::Type, walk.field("type"));
            walk.field("trait").into_iter().for_each(|implemented| walk.define_base(implemented));
        }
        "mod_item" => walk.define_namespace(),
        "const_item" | "static_item" => walk.define_named(Kind::Constant),
        "field_declaration" => walk.define_named(Kind::Field),
        "macro_definition" => {
            walk.define_named(Kind::Macro);
            fields_in_template(walk);
        }
        "enum_variant" => {
            walk.define_named(Kind::Variant);
            let wrapped = walk.field("body").and_then(|body| body.child_by_field_name("type"));
            let wrapped = wrapped.map(|wrapped| Expr::read(wrapped, walk.source)).unwrap_or_default();
            walk.amend(|variant| variant.written_type = wrapped);
            walk.enter(Place::Type, walk.field("name"));
        }
        "use_declaration" => {
            walk.is_private = child(walk.node, "visibility_modifier").is_none();
            walk.define_imports();
        }
        "macro_invocation" => {
            walk.define_wildcard();
            walk.descend();
        }
        "token_tree" => items_in_macro(walk),
        "attribute_item" | "inner_attribute_item" | "block" => {}
        _ => walk.descend(),
    }
}

/// The arguments of a macro like `cfg_if!` are only tokens, but a keyword still shows what they define.
fn items_in_macro(walk: &mut Walk) {
    let tokens: Vec<_> = walk.node.children(&mut walk.node.walk()).collect();
    let mut in_function = false;
    for pair in tokens.windows(2) {
        let kind = match (pair[0].kind(), pair[1].kind()) {
            ("fn", "identifier") => walk.member_or(Kind::Method, Kind::Function),
            ("struct" | "enum" | "trait" | "type", "identifier") => Kind::Type,
            ("const" | "static", "identifier") if walk.text(pair[1]) != "ref" => Kind::Constant,
            ("mod", "identifier") => Kind::Module,
            (_, "token_tree") if !in_function && walk.text(pair[1]).starts_with('{') => {
                walk.visit([pair[1]]);
                continue;
            }
            _ => continue,
        };
        in_function = pair[0].kind() == "fn";
        walk.define(kind, [pair[1]]);
    }
}

/// Every struct that a macro makes has the public fields of its template.
fn fields_in_template(walk: &mut Walk) {
    let mut pending = vec![walk.node];
    while let Some(node) = pending.pop() {
        let tokens: Vec<_> = node.children(&mut node.walk()).collect();
        let is_field = |three: &&[Node]| three.iter().map(Node::kind).eq(["pub", "identifier", ":"]);
        walk.define(Kind::Field, tokens.windows(3).filter(is_field).map(|three| three[1]));
        pending.extend(tokens);
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn items_and_their_members() {
        let source = "mod store { pub struct Cache<K> { size: u8 } }
            impl<K> Read for &store::Cache<K> { const MAX: u8 = 1; fn get(&self, mut key: K, (a, _): P) { let local = 1; } }
            enum Shape { Dot, Line { length: u8 } }
            macro_rules! twice { () => { fn template() {} } }";
        assert_eq!(
            outline("a.rs", source),
            "Module store, Type store.Cache, Field Cache.size, Base Cache.Read, Constant Cache.MAX, Method Cache.get, \
             Parameter get.key, Parameter get.a, Type Shape, Variant Shape.Dot, Variant Shape.Line, \
             Field Line.length, Macro twice"
        );
    }

    #[test]
    fn a_use_imports_or_gives_a_second_name() {
        assert_eq!(
            outline("a.rs", "use a::hidden; pub use a::{b::c, d as e, f::*};"),
            "Import a.hidden, Wildcard a, Import a.c, Alias e"
        );
    }

    #[test]
    fn public_fields_of_a_macro_s_template() {
        let source = "macro_rules! page { ($name:ident) => { pub struct $name { pub next_cursor: u8, $more: u8 } } }";
        assert_eq!(outline("a.rs", source), "Macro page, Field next_cursor");
    }

    #[test]
    fn items_inside_a_macro_call() {
        let source = "cfg_rt! { pub fn spawn() { const LOCAL: u8 = 1; } pub struct Handle; }";
        assert_eq!(outline("a.rs", source), "Wildcard *, Function spawn, Type Handle");
    }
}
