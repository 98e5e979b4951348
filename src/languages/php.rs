//! PHP.

use super::Kind;
use super::syntax::{bound_names, children};
use super::walk::Walk;

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "namespace_definition" => walk.define_namespace(),
        "class_declaration" | "interface_declaration" | "trait_declaration" | "enum_declaration" => walk.define_type(),
        "function_definition" | "method_declaration" => {
            walk.define_function();
            let parameters = walk.field("parameters").map(children).unwrap_or_default().into_iter();
            let promoted = parameters.filter(|parameter| parameter.kind() == "property_promotion_parameter");
            walk.define(Kind::Field, promoted.flat_map(bound_names));
        }
        "const_element" => walk.define(Kind::Constant, walk.node.named_child(0)),
        "property_element" => walk.define(Kind::Field, walk.field("name").map(bound_names).unwrap_or_default()),
        "enum_case" => walk.define_named(Kind::Variant),
        "function_call_expression" if walk.field_text("function") == "define" => {
            let first = walk.field("arguments").and_then(|arguments| arguments.named_child(0));
            walk.define(Kind::Constant, first.filter(|name| walk.text(*name).starts_with(['"', '\''])));
        }
        "array_element_initializer" => {
            let parts = children(walk.node);
            if let [key, _] = parts[..] {
                walk.define(Kind::Key, Some(key).filter(|key| key.kind().ends_with("string")));
            }
            walk.visit(parts.last().copied());
        }
        "namespace_use_declaration" | "anonymous_function" | "arrow_function" | "anonymous_class" => {}
        _ => walk.descend(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn classes_constants_and_settings() {
        let source = "<?php namespace Shop;
            define('DEBUG', true);
            class Cart { const MAX = 1; public int $total = 0; function __construct(private Clock $clock) { $local = 1; } }
            enum State { case Open; }
            if (!function_exists('cart')) { function cart(...$items) {} }
            return ['driver' => 'file'];";
        assert_eq!(
            outline("cart.php", source),
            "Module Shop, Constant DEBUG, Type Cart, Constant Cart.MAX, Field Cart.total, Method Cart.__construct, \
             Parameter Cart.clock, Field Cart.clock, Type State, Variant State.Open, Function cart, \
             Parameter cart.items, Key driver"
        );
    }
}
