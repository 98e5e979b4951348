//! C#.

use super::Kind;
use super::syntax::{bound_names, child};
use super::walk::Walk;

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "namespace_declaration" => walk.define_namespace(),
        "file_scoped_namespace_declaration" => {
            walk.define_namespace();
            walk.descend();
        }
        "class_declaration" | "struct_declaration" | "interface_declaration" | "enum_declaration" => {
            walk.define_type();
            walk.define_parameters(walk.owner, child(walk.node, "parameter_list"));
        }
        "record_declaration" => {
            walk.define_type();
            walk.define(Kind::Field, child(walk.node, "parameter_list").map(bound_names).unwrap_or_default());
        }
        "delegate_declaration" => walk.define_named(Kind::Type),
        "method_declaration" | "local_function_statement" => walk.define_function(),
        "constructor_declaration" => walk.define_parameters(walk.owner, walk.field("parameters")),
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
            "Module Shop, Module Shop.Billing, Type Billing.Line, Field Line.Cents, Type Billing.Invoice, \
             Constant Invoice.Max, Field Invoice.Total, Field Invoice.Paid, Parameter Invoice.clock, \
             Method Invoice.Add, Parameter Add.line, Parameter Add.codes, Type Billing.State, Variant State.Open"
        );
    }
}
