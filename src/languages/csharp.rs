//! C#.

use super::Kind;
use super::syntax::{bound_names, child};
use super::walk::{Place, Walk};

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "namespace_declaration" | "file_scoped_namespace_declaration" => {
            walk.define_package(walk.field("name"));
            walk.define_namespace();
            if walk.field("body").is_none() {
                walk.descend();
            }
        }
        "class_declaration" | "struct_declaration" | "interface_declaration" | "enum_declaration" => {
            walk.define_type();
            walk.define_constructor(child(walk.node, "parameter_list"));
        }
        "record_declaration" => {
            walk.define_type();
            walk.define(Kind::Field, child(walk.node, "parameter_list").map(bound_names).unwrap_or_default());
            walk.define_constructor(child(walk.node, "parameter_list"));
        }
        "delegate_declaration" => walk.define_named(Kind::Type),
        "method_declaration" | "local_function_statement" => {
            // An extension method belongs to the type of its first parameter.
            let first = walk.field("parameters").and_then(|list| list.named_child(0));
            if let Some(receiver) = first.filter(|&first| walk.text(first).starts_with("this ")) {
                let outer = (walk.owner, walk.parent);
                walk.own(receiver.child_by_field_name("type"));
                walk.define_named(Kind::Method);
                (walk.owner, walk.parent) = outer;
            }
            walk.define_function();
        }
        "extension_declaration" => {
            let receiver = child(walk.node, "receiver_parameter").and_then(|it| it.child_by_field_name("type"));
            walk.enter(Place::Type, receiver);
        }
        "constructor_declaration" => walk.define_constructor(walk.field("parameters")),
        "property_declaration" | "event_declaration" => walk.define_named(Kind::Field),
        "enum_member_declaration" => walk.define_named(Kind::Variant),
        "field_declaration" | "event_field_declaration" => {
            let kind = if walk.has_modifier("const") { Kind::Constant } else { Kind::Field };
            walk.define(kind, child(walk.node, "variable_declaration").map(bound_names).unwrap_or_default());
        }
        "using_directive" | "attribute_list" | "block" => {}
        _ => walk.descend(),
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn an_extension_block_adds_to_its_receiver() {
        let source = "static class More { extension(Till till) { public void Open() {} } }";
        assert_eq!(outline("More.cs", source), "Type More, Method Till.Open");
    }

    #[test]
    fn types_and_their_members() {
        let source = "namespace Shop.Billing;
            record Line(int Cents);
            class Invoice {
              const int Max = Other; public int Total { get; set; } event Handler Paid;
              Invoice(Clock clock) { var local = 1; }
              void Add(Line line, params int[] codes) { void Local() {} }
            }
            enum State { Open }";
        assert_eq!(
            outline("Invoice.cs", source),
            "Package Shop.Billing, Module Shop, Module Shop.Billing, Type Billing.Line, Constructor Line.Line, \
             Field Line.Cents, Parameter Line.Cents, Type Billing.Invoice, Constant Invoice.Max, Field Invoice.Total, \
             Field Invoice.Paid, Constructor Invoice.Invoice, Parameter Invoice.clock, Method Invoice.Add, \
             Parameter Add.line, Parameter Add.codes, Type Billing.State, Variant State.Open"
        );
    }
}
