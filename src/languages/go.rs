//! Go.

use super::Kind;
use super::walk::{Place, Walk};

pub fn visit(walk: &mut Walk) {
    walk.is_private |= walk.field_text("name").starts_with(char::is_lowercase);
    match walk.node.kind() {
        "package_clause" => walk.define(Kind::Module, walk.node.named_child(0)),
        "function_declaration" | "method_elem" => walk.define_function(),
        "method_declaration" => {
            let receiver = walk.field("receiver").and_then(|list| list.named_child(0));
            walk.own(receiver.and_then(|receiver| receiver.child_by_field_name("type")));
            walk.place = Place::Type;
            walk.define_function();
        }
        "type_spec" | "type_alias" => walk.define_type(),
        "const_spec" => walk.define_named(Kind::Constant),
        "var_spec" => walk.define_named(Kind::Variable),
        "field_declaration" if walk.field("name").is_none() => {
            walk.field("type").into_iter().for_each(|embedded| walk.define_base(embedded));
        }
        "type_elem" => walk.define_base(walk.node),
        "field_declaration" => {
            walk.define_named(Kind::Field);
            walk.enter(Place::Type, walk.field("name"));
        }
        "struct_type" | "interface_type" => {
            walk.parent = Some(walk.node.start_byte());
            walk.descend();
        }
        "import_spec" => {
            walk.is_private = true;
            walk.define_imports();
        }
        "block" => {}
        _ => walk.descend(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn declarations_and_receivers() {
        let source = "package store
const Min, Max = 1, 2
var ready bool
type Cache[K any] struct { hits, misses int }
type Getter interface { Get(key string) }
func (c *Cache[K]) Put(key K, values ...int) (err error) { var local int }
func New() {}
";
        assert_eq!(
            outline("a.go", source),
            "Module store, Constant Min, Constant Max, Variable ready, Type Cache, Field Cache.hits, \
             Field Cache.misses, Type Getter, Method Getter.Get, Parameter Get.key, Method Cache.Put, \
             Parameter Put.key, Parameter Put.values, Function New"
        );
    }
}
