//! JavaScript and TypeScript, whose grammars share their names.

use tree_sitter::Node;

use super::imports::DEFAULT;
use super::syntax::{bound_names, child, children, fields};
use super::walk::{Place, Walk};
use super::{Expr, Kind};

pub fn visit(walk: &mut Walk) {
    if walk.place == Place::Body {
        return fields_of_this(walk);
    }
    match walk.node.kind() {
        "program" => {
            // A script that exports nothing has no way to mark what is public.
            walk.is_private = child(walk.node, "export_statement").is_some();
            walk.descend();
        }
        "export_statement" => export(walk),
        "ambient_declaration" => {
            walk.is_private = false;
            walk.descend();
        }
        "import_statement" => {
            walk.is_private = true;
            walk.define_imports();
        }
        "object" | "object_type" => {
            walk.parent = Some(walk.node.start_byte());
            walk.descend();
        }
        "index_signature" => walk.define_wildcard(),
        // What can be called or constructed is a function, which has members of its own.
        "call_signature" | "construct_signature" => {
            walk.define_wildcard();
            walk.descend();
        }
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            function(walk, walk.field("name"), walk.node);
        }
        "method_definition" | "method_signature" | "abstract_method_signature" => method(walk),
        "class" | "class_declaration" | "abstract_class_declaration" => {
            let signs = ["this[", "assign(this", "defineProperty(this", "new Proxy(this", "(this as"];
            if signs.iter().any(|sign| walk.text(walk.node).contains(sign)) {
                let outer = (walk.owner, walk.parent);
                walk.own(walk.field("name"));
                walk.define_wildcard();
                (walk.owner, walk.parent) = outer;
            }
            walk.define_type();
        }
        "interface_declaration" | "type_alias_declaration" | "enum_declaration" => walk.define_type(),
        "enum_body" => {
            walk.define_named(Kind::Variant);
            walk.descend();
        }
        "enum_assignment" => walk.define_named(Kind::Variant),
        "internal_module" | "module" => walk.define_namespace(),
        "lexical_declaration" | "variable_declaration" => variables(walk),
        "public_field_definition" | "property_signature" => member(walk, Kind::Field, walk.field("name")),
        "field_definition" => member(walk, Kind::Field, walk.field("property")),
        "pair" => member(walk, Kind::Key, walk.field("key")),
        "shorthand_property_identifier" => walk.define(Kind::Key, [walk.node]),
        "export_specifier" => {
            let (name, alias) = (walk.field("name"), walk.field("alias"));
            walk.define(if alias.is_some() { Kind::Alias } else { Kind::Import }, alias.or(name));
            let local = Expr::Name(walk.field_text("name").to_owned());
            walk.amend(|export| export.value = local);
        }
        "assignment_expression" => assignment(walk),
        // What these declare is local to them.
        "if_statement" | "for_statement" | "for_in_statement" | "while_statement" | "try_statement" => {}
        "switch_statement" | "class_static_block" | "decorator" => {}
        _ if is_function(walk.node) => {}
        _ => walk.descend(),
    }
}

fn export(walk: &mut Walk) {
    walk.is_private = false;
    if walk.field("source").is_some() {
        return walk.define_imports();
    }
    if let Some(keyword) = child(walk.node, DEFAULT) {
        let name = walk.field("declaration").and_then(|declaration| declaration.child_by_field_name("name"));
        let value = name.or(walk.field("value")).map(|value| Expr::read(value, walk.source)).unwrap_or_default();
        walk.define(Kind::Import, [keyword]);
        walk.amend(|export| export.value = value);
    } else if child(walk.node, "=").is_some() {
        walk.define_wildcard();
    }
    walk.descend();
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

fn function<'a>(walk: &mut Walk<'a>, name: Option<Node<'a>>, function: Node<'a>) {
    let parameters = function.child_by_field_name("parameters").or(function.child_by_field_name("parameter"));
    walk.declarator = function;
    walk.define_callable(name, parameters);
    walk.declarator = walk.node;

    // The members of an options type written in place are documented as a named type's are.
    let types = parameters.map(children).unwrap_or_default().into_iter();
    let outer = (walk.place, walk.owner, walk.parent);
    walk.own(name);
    walk.place = Place::Type;
    walk.visit(types.filter_map(|parameter| parameter.child_by_field_name("type")));
    (walk.place, walk.owner, walk.parent) = outer;
}

fn method(walk: &mut Walk) {
    let name = walk.field("name").filter(|name| name.kind() != "computed_property_name");
    if child(walk.node, "get").or(child(walk.node, "set")).is_some() {
        return walk.define(Kind::Field, name);
    }
    let in_class = walk.place == Place::Type;
    walk.place = Place::Type;
    if name.is_some() {
        function(walk, name, walk.node);
    }
    for parameter in walk.field("parameters").map(children).unwrap_or_default() {
        if child(parameter, "accessibility_modifier").or(child(parameter, "readonly")).is_some() {
            walk.declarator = parameter;
            walk.define(Kind::Field, bound_names(parameter));
        }
    }
    if in_class {
        walk.place = Place::Body;
        walk.visit(walk.field("body"));
    }
}

/// A field or a key, which is a method if it holds a function.
fn member<'a>(walk: &mut Walk<'a>, kind: Kind, name: Option<Node<'a>>) {
    let name = name.filter(|name| !matches!(name.kind(), "computed_property_name" | "number"));
    match walk.field("value") {
        Some(value) if is_function(value) && name.is_some() => {
            walk.place = Place::Type;
            function(walk, name, value);
        }
        value => {
            walk.define(kind, name);
            walk.own(name);
            walk.visit(value.into_iter().chain(walk.field("type")));
        }
    }
}

fn variables(walk: &mut Walk) {
    let kind = if walk.field_text("kind") == "const" { Kind::Constant } else { Kind::Variable };
    let outer = (walk.owner, walk.parent);
    for declarator in children(walk.node) {
        let Some(name) = declarator.child_by_field_name("name") else { continue };
        (walk.owner, walk.parent) = outer;
        // What a pattern takes out of a value is not that value.
        walk.declarator = if name.kind() == "identifier" { declarator } else { name };
        match declarator.child_by_field_name("value") {
            Some(value) if is_function(value) => function(walk, Some(name), value),
            Some(value) if is_import(walk.text(value)) => {}
            value => {
                walk.define(kind, bound_names(name));
                walk.own(Some(name).filter(|name| name.kind() == "identifier"));
                walk.visit(value.into_iter().chain(fields(declarator, "type")));
            }
        }
    }
}

fn is_import(value: &str) -> bool {
    value.starts_with("require(") || value.starts_with("await import(")
}

/// CommonJS exports, and methods put on a prototype.
fn assignment(walk: &mut Walk) {
    let (Some(left), Some(value)) = (walk.field("left"), walk.field("right")) else { return };
    let property = left.child_by_field_name("property");
    let object = left.child_by_field_name("object").map_or("", |object| walk.text(object));
    if let Some(class) = object.strip_suffix(".prototype") {
        (walk.place, walk.owner) = (Place::Type, Some(class));
        return if is_function(value) { function(walk, property, value) } else { walk.define(Kind::Field, property) };
    }
    // What CommonJS exports is only known once it has run.
    if walk.text(left).trim_start_matches("module.").starts_with("exports") {
        walk.define_wildcard();
    }
    match (walk.text(left), object) {
        ("module.exports", _) if value.kind() == "object" => {
            for entry in children(value) {
                match entry.kind() {
                    "shorthand_property_identifier" => walk.define(Kind::Import, [entry]),
                    "pair" if entry.child_by_field_name("value").is_some_and(|value| value.kind() == "identifier") => {
                        walk.define(Kind::Alias, entry.child_by_field_name("key"));
                    }
                    _ => walk.visit([entry]),
                }
            }
        }
        ("module.exports", _) if is_function(value) => {
            if let Some(name) = value.child_by_field_name("name") {
                function(walk, Some(name), value);
            }
        }
        (_, "exports" | "module.exports") if is_function(value) => function(walk, property, value),
        (_, "exports" | "module.exports") => {
            walk.define(Kind::Alias, property);
            walk.visit([value]);
        }
        _ => walk.visit([value]),
    }
}

fn fields_of_this(walk: &mut Walk) {
    match walk.node.kind() {
        "assignment_expression" => {
            let is_on_this = |left: &Node| left.child_by_field_name("object").is_some_and(|on| on.kind() == "this");
            let left = walk.field("left").filter(is_on_this);
            walk.define(Kind::Field, left.and_then(|left| left.child_by_field_name("property")));
            walk.amend(|field| field.value = Expr::Unknown);
        }
        "statement_block" | "expression_statement" | "if_statement" | "else_clause" | "try_statement" => walk.descend(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn typescript_declarations() {
        let source = "export const load = async ({ url, retries = MAX }: Options) => { const local = { key: 1 } };
            export default defineConfig({ test: { globals: true } });
            interface Options { url?: string; close(): void }
            enum Level { Low, High = 2 }
            namespace Net { export function ping(options: { ttl: number }) {} }
            class Pool<T> { #size = 1; constructor(private limit: number) { this.idle = [] } get full() { return 1 } }
            export { a as b } from './a'; export * as all from './a';";
        assert_eq!(
            outline("a.ts", source),
            "Function load, Parameter load.url, Parameter load.retries, Import default, Key test, Key test.globals, \
             Type Options, Field Options.url, Method Options.close, Type Level, Variant Level.Low, \
             Variant Level.High, Module Net, Function Net.ping, Parameter ping.options, Field ping.ttl, Type Pool, \
             Field Pool.size, Method Pool.constructor, Parameter Pool.limit, Field Pool.limit, Field Pool.idle, \
             Field Pool.full, Alias b, Alias all"
        );
    }

    #[test]
    fn commonjs_exports_but_not_its_imports() {
        let source = "const { join } = require('path'); let count = 0;
            for (let i = 0; ; ) { var inner = 1 }
            Queue.prototype.push = function (item) {};
            exports.limit = 1;
            module.exports = { count, total: count, reset() {} };";
        assert_eq!(
            outline("a.cjs", source),
            "Variable count, Method Queue.push, Parameter push.item, Wildcard *, Alias limit, Wildcard *, Import count, \
             Alias total, Method reset"
        );
    }

    #[test]
    fn components() {
        let source = "export function App({ title }: Props) { return <h1>{title}</h1> }";
        assert_eq!(outline("a.tsx", source), "Function App, Parameter App.title");
    }
}
