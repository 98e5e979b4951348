//! Java.

use super::syntax::{bound_names, children, fields};
use super::walk::Walk;
use super::{Kind, Mark};

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "class_declaration" | "interface_declaration" | "enum_declaration" | "annotation_type_declaration" => {
            walk.define_type();
        }
        "record_declaration" => {
            walk.define_type();
            for component in walk.field("parameters").map(children).unwrap_or_default() {
                walk.declarator = component;
                walk.define(Kind::Field, bound_names(component));
            }
            walk.define_constructor(walk.field("parameters"));
        }
        "method_declaration" | "annotation_type_element_declaration" => walk.define_function(),
        "constructor_declaration" => walk.define_constructor(walk.field("parameters")),
        "enum_constant" => walk.define_named(Kind::Variant),
        "constant_declaration" => members(walk, Kind::Constant),
        "field_declaration" if walk.has_modifier("static") && walk.has_modifier("final") => {
            members(walk, Kind::Constant)
        }
        "field_declaration" => members(walk, Kind::Field),
        "package_declaration" => walk.define_package(children(walk.node).pop()),
        "import_declaration" => {
            walk.is_private = true;
            walk.define_imports();
        }
        "modifiers" | "block" => {}
        _ => walk.descend(),
    }
}

fn members(walk: &mut Walk, kind: Kind) {
    // Without `public`, a field is for its own package, and an example that calls its name means a method.
    let is_hidden = kind == Kind::Field && !walk.has_modifier("public");
    for declarator in fields(walk.node, "declarator") {
        walk.declarator = declarator;
        walk.define(kind, bound_names(declarator));
        walk.amend(|field| field.marks.set(Mark::Private, is_hidden));
    }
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
            "Type Call, Constant Call.MAX, Field Call.tries, Field Call.delay, Constructor Call.Call, \
             Parameter Call.client, Method Call.send, Parameter send.url, Parameter send.codes, Type Call.State, \
             Variant State.IDLE, Type Point, Constructor Point.Point, Field Point.x, Parameter Point.x"
        );
    }
}
