//! Python and its stub files.

use super::Kind;
use super::syntax::{bound_names, child, children, fields};
use super::walk::{Place, Walk, constant_or_variable};

pub fn visit(walk: &mut Walk) {
    let name = walk.field_text("name");
    walk.is_private |= name.starts_with('_') && !name.ends_with("__");
    match (walk.node.kind(), walk.place) {
        ("assignment", Place::Body) => attributes_of_self(walk),
        ("function_definition" | "class_definition" | "import_from_statement", Place::Body) => {}
        ("function_definition", _) => function(walk),
        ("class_definition", _) => class(walk),
        ("assignment" | "augmented_assignment", Place::Module) if walk.field_text("left") == "__all__" => {
            let listed = walk.field("right").map(children).unwrap_or_default();
            walk.define(Kind::Import, listed.into_iter().filter(|item| item.kind() == "string"));
        }
        ("assignment", _) => assignment(walk),
        ("type_alias_statement", Place::Module) => {
            let first_leaf = std::iter::successors(walk.field("left"), |node| node.named_child(0)).last();
            walk.define(Kind::Type, first_leaf);
        }
        ("import_from_statement" | "import_statement", Place::Module) => imports(walk),
        ("dictionary", Place::Module | Place::Type) => walk.descend(),
        ("pair", _) => {
            walk.define(Kind::Key, walk.field("key").filter(|key| key.kind() == "string"));
            walk.visit(walk.field("value"));
        }
        ("module" | "block" | "decorated_definition" | "ERROR", _) => walk.descend(),
        (kind, _) if kind.ends_with("_statement") || kind.ends_with("_clause") => walk.descend(),
        _ => {}
    }
}

fn function(walk: &mut Walk) {
    let is_property = |decorator| {
        let written = walk.text(decorator);
        written.ends_with("property") || written.ends_with(".setter")
    };
    let decorators = std::iter::successors(walk.node.prev_named_sibling(), |node| node.prev_named_sibling());
    if decorators.take_while(|node| node.kind() == "decorator").any(is_property) {
        walk.define_named(Kind::Field);
    } else {
        walk.define_function();
    }
    if walk.place != Place::Module {
        walk.place = Place::Body;
        walk.visit(walk.field("body"));
    }
}

fn class(walk: &mut Walk) {
    let bases = walk.field("superclasses").map(children).unwrap_or_default();
    let is_enum = bases.iter().any(|&base| walk.text(base).ends_with("Enum") || walk.text(base).ends_with("Flag"));
    walk.define_named(Kind::Type);
    walk.enter(if is_enum { Place::Enum } else { Place::Type }, walk.field("name"));
    for base in bases {
        // A metaclass can add members as a base can.
        walk.define_base(base.child_by_field_name("value").unwrap_or(base));
    }
}

fn assignment(walk: &mut Walk) {
    let names = walk.field("left").map(bound_names).unwrap_or_default();
    for &name in &names {
        let kind = match walk.place {
            Place::Module => constant_or_variable(walk.text(name)),
            Place::Enum => Kind::Variant,
            _ => Kind::Field,
        };
        walk.define(kind, [name]);
    }
    let value = walk.field("right");
    if value.is_some_and(|value| value.kind() == "dictionary") {
        walk.own(names.first().copied());
    }
    walk.visit(value);
}

fn attributes_of_self(walk: &mut Walk) {
    let Some(left) = walk.field("left") else { return };
    for target in if left.kind() == "attribute" { vec![left] } else { children(left) } {
        if target.child_by_field_name("object").is_some_and(|object| matches!(walk.text(object), "self" | "cls")) {
            walk.define(Kind::Field, target.child_by_field_name("attribute"));
        }
    }
    walk.visit(walk.field("right"));
}

/// Whatever a module imports can be imported from it.
fn imports(walk: &mut Walk) {
    walk.define(Kind::Wildcard, child(walk.node, "wildcard_import").and(walk.field("module_name")));
    for imported in fields(walk.node, "name") {
        let (name, alias) = (imported.child_by_field_name("name"), imported.child_by_field_name("alias"));
        let is_renamed = alias.zip(name).is_some_and(|(alias, name)| walk.text(alias) != walk.text(name));
        if is_renamed {
            walk.define(Kind::Alias, alias);
        } else {
            walk.define_import(alias.or(Some(imported)), walk.field_text("module_name"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn classes_functions_and_module_variables() {
        let source = "
LIMITS = {'soft': 1}
a, b = 1, 2
type Pair[T] = tuple[T, T]
class Color(enum.Enum):
    RED = 1
class Cart:
    total: int = 0
    def add(self, item: Item, count=DEFAULT, *rest, **options):
        local = 1
        if item:
            self.last, other.field = item, 1
        def inner(): pass
    @property
    def empty(self): ...
if WINDOWS:
    async def run(): pass
";
        assert_eq!(
            outline("a.py", source),
            "Constant LIMITS, Key LIMITS.soft, Variable a, Variable b, Type Pair, Type Color, Base Color.Enum, Variant Color.RED, \
             Type Cart, Field Cart.total, Method Cart.add, Parameter add.item, Parameter add.count, \
             Parameter add.rest, Parameter add.options, Field Cart.last, Field Cart.empty, Function run"
        );
    }

    #[test]
    fn imports_are_told_from_declarations() {
        let source = "from .a import b as c, d as d\nfrom .e import *\nimport f\n__all__ = ['g']\n";
        assert_eq!(outline("__init__.py", source), "Alias c, Import d, Wildcard .e, Import f, Import g");
    }
}
