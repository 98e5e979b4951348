//! Kotlin.

use super::Kind;
use super::syntax::{bound_names, child};
use super::walk::{Place, Walk};

pub fn visit(walk: &mut Walk) {
    let parameters = || child(walk.node, "function_value_parameters");
    match walk.node.kind() {
        "class_declaration" | "object_declaration" => walk.define_type(),
        "type_alias" => walk.define(Kind::Type, walk.field("type")),
        "function_declaration" => {
            let parameters = parameters();
            extend_receiver(walk);
            walk.define_callable(walk.field("name"), parameters);
        }
        "secondary_constructor" => walk.define_constructor(parameters()),
        "class_parameters" => {
            walk.define_constructor(Some(walk.node));
            walk.descend();
        }
        "class_parameter" if child(walk.node, "val").or(child(walk.node, "var")).is_some() => {
            walk.define(Kind::Field, child(walk.node, "identifier"));
        }
        "property_declaration" => {
            extend_receiver(walk);
            let kind =
                if walk.has_modifier("const") { Kind::Constant } else { walk.member_or(Kind::Field, Kind::Variable) };
            walk.define(kind, child(walk.node, "variable_declaration").map(bound_names).unwrap_or_default());
        }
        "enum_entry" => walk.define(Kind::Variant, child(walk.node, "identifier")),
        "package_header" => walk.define_package(walk.node.named_child(0)),
        "import" => {
            walk.is_private = true;
            walk.define_imports();
        }
        "class_parameter" | "modifiers" | "block" | "lambda_literal" | "function_body" => {}
        _ => walk.descend(),
    }
}

/// An extension, like `fun Url.host()`, belongs to the type before its dot.
fn extend_receiver(walk: &mut Walk) {
    if let Some(dot) = child(walk.node, ".") {
        walk.own(dot.prev_named_sibling());
        walk.place = Place::Type;
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn classes_properties_and_extensions() {
        let source = "const val MAX = 1
typealias Id = Int
class Call(val url: String, tag: Any) {
  var tries = 0
  init { val local = 1 }
  fun send(timeout: Int = DEFAULT): Unit { val local = 1 }
  companion object {
    fun create() = 1
  }
}
enum class State { IDLE }
fun <T> List<T>.second(): T = get(1)
";
        assert_eq!(
            outline("Call.kt", source),
            "Constant MAX, Type Id, Type Call, Constructor Call.Call, Parameter Call.url, Field Call.url, \
             Parameter Call.tag, Field Call.tries, Method Call.send, Parameter send.timeout, Method Call.create, \
             Type State, Variant State.IDLE, Method List.second"
        );
    }
}
