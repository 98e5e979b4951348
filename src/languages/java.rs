//! Java.

use super::Kind;
use super::syntax::{bound_names, fields};
use super::walk::Walk;

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "class_declaration" | "interface_declaration" | "enum_declaration" | "annotation_type_declaration" => {
            walk.define_type();
        }
        "record_declaration" => {
            walk.define_type();
            walk.define(Kind::Field, walk.field("parameters").map(bound_names).unwrap_or_default());
        }
        "method_declaration" | "annotation_type_element_declaration" => walk.define_function(),
        "constructor_declaration" => walk.define_parameters(walk.owner, walk.field("parameters")),
        "enum_constant" => walk.define_named(Kind::Variant),
        "constant_declaration" => members(walk, Kind::Constant),
        "field_declaration" if walk.has_modifier("static") && walk.has_modifier("final") => {
            members(walk, Kind::Constant)
        }
        "field_declaration" => members(walk, Kind::Field),
        "import_declaration" | "modifiers" | "block" => {}
        _ => walk.descend(),
    }
}

fn members(walk: &mut Walk, kind: Kind) {
    walk.define(kind, fields(walk.node, "declarator").into_iter().flat_map(bound_names));
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn types_and_their_members() {
        let source = "class Call<T> {
              static final int MAX = 1; private int tries, delay;
              Call(Client client) { int local; }
              void send(String url, int... codes) { class Local {} }
              enum State { IDLE }
            }
            record Point(int x) {}";
        assert_eq!(
            outline("Call.java", source),
            "Type Call, Constant Call.MAX, Field Call.tries, Field Call.delay, Parameter Call.client, \
             Method Call.send, Parameter send.url, Parameter send.codes, Type Call.State, Variant State.IDLE, \
             Type Point, Field Point.x"
        );
    }
}
