//! C and C++, whose grammars share their names.

use tree_sitter::Node;

use super::Kind;
use super::syntax::{child, children, fields};
use super::walk::{Place, Walk};

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "preproc_def" | "preproc_function_def" => walk.define_named(Kind::Macro),
        "namespace_definition" => walk.define_namespace(),
        // Without a body, `struct stat` only names a type.
        "struct_specifier" | "union_specifier" | "enum_specifier" | "class_specifier" => {
            if walk.field("body").is_some() {
                walk.define(Kind::Type, walk.field("name").map(|name| Declarator::read(name).name));
                walk.enter(Place::Type, walk.field("name"));
                let bases = child(walk.node, "base_class_clause").map(children).unwrap_or_default();
                bases.into_iter().for_each(|base| walk.define_base(base));
            }
        }
        "enumerator" => walk.define_named(Kind::Variant),
        "alias_declaration" | "concept_definition" => walk.define_named(Kind::Type),
        "type_definition" => {
            let names: Vec<_> = declarators(walk).map(|declarator| declarator.name).collect();
            walk.define(Kind::Type, names.iter().copied());
            if walk.field("type").is_some_and(|aliased| aliased.child_by_field_name("name").is_none()) {
                walk.own(names.first().copied());
            }
            walk.visit(walk.field("type"));
        }
        "function_definition" if is_class_behind_macro(walk) => {
            walk.define(Kind::Type, walk.field("declarator"));
            walk.own(walk.field("declarator"));
            walk.place = Place::Type;
            walk.visit(walk.field("body").map(children).unwrap_or_default());
        }
        "function_definition" | "declaration" | "field_declaration" => declaration(walk),
        "compound_statement" | "friend_declaration" | "template_parameter_list" | "expression_statement" => {}
        _ => walk.descend(),
    }
}

/// The grammar takes `class EXPORT Name { … }` for a function that has no parameters.
fn is_class_behind_macro(walk: &Walk) -> bool {
    walk.field("type").is_some_and(|returned| matches!(returned.kind(), "class_specifier" | "struct_specifier"))
        && walk.field("declarator").is_some_and(|declarator| declarator.kind() == "identifier")
}

fn declaration(walk: &mut Walk) {
    walk.visit(walk.field("type"));
    for Declarator { name, scope, parameters } in declarators(walk) {
        if scope.is_some() {
            walk.own(scope);
            walk.place = Place::Type;
        }
        if !name.kind().ends_with("identifier") {
            // Operators and destructors have no name of their own.
        } else if parameters.is_some() && walk.place == Place::Type && walk.owner == Some(walk.text(name)) {
            walk.define_constructor(parameters);
        } else if parameters.is_some() {
            walk.define_callable(Some(name), parameters);
        } else if walk.has_modifier("constexpr") || walk.place == Place::Module && walk.has_modifier("const") {
            walk.define(Kind::Constant, [name]);
        } else {
            walk.define(walk.member_or(Kind::Field, Kind::Variable), [name]);
        }
    }
}

fn declarators<'a>(walk: &Walk<'a>) -> impl Iterator<Item = Declarator<'a>> + use<'a> {
    fields(walk.node, "declarator").into_iter().map(Declarator::read)
}

/// What is found inside the stars, brackets and scopes of `*Cache::get(int key)`.
struct Declarator<'a> {
    name: Node<'a>,
    scope: Option<Node<'a>>,
    /// Those of a function, but not of a pointer to one.
    parameters: Option<Node<'a>>,
}

impl<'a> Declarator<'a> {
    fn read(outermost: Node<'a>) -> Self {
        let mut found = Self { name: outermost, scope: None, parameters: None };
        loop {
            let node = found.name;
            let inner = match node.kind() {
                "qualified_identifier" | "template_function" | "template_type" => node.child_by_field_name("name"),
                "parenthesized_declarator" | "reference_declarator" => children(node).pop(),
                _ => node.child_by_field_name("declarator"),
            };
            match node.kind() {
                "function_declarator" => found.parameters = node.child_by_field_name("parameters"),
                "pointer_declarator" => found.parameters = None,
                "qualified_identifier" => found.scope = node.child_by_field_name("scope"),
                _ => {}
            }
            match inner {
                Some(inner) => found.name = inner,
                None => return found,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn c_declarations() {
        let source = "#define MAX 1
            typedef struct { int size, *data; void (*on_free)(void *p); } buffer_t;
            enum mode { FAST };
            static const int limit = 1; int count;
            struct stat *find(const char **path) { int local; }";
        assert_eq!(
            outline("a.c", source),
            "Macro MAX, Field buffer_t.size, Field buffer_t.data, Field buffer_t.on_free, Type buffer_t, Type mode, \
             Variant mode.FAST, Constant limit, Variable count, Function find, Parameter find.path"
        );
    }

    #[test]
    fn cpp_classes_and_namespaces() {
        let source = "namespace net::http {
              template <class T> class Pool { Pool(int size = 1); ~Pool(); T &take(); int idle = 0; };
              using Id = int;
            }
            template <class T> void net::Pool<T>::give(T &item) {}
            class API Socket { void close(); };";
        assert_eq!(
            outline("a.h", source),
            "Module net, Module net.http, Type http.Pool, Constructor Pool.Pool, Parameter Pool.size, Method Pool.take, Field Pool.idle, \
             Type http.Id, Method Pool.give, Parameter give.item, Type Socket, Method Socket.close"
        );
    }
}
