//! Python and its stub files.

use super::Kind;
use super::syntax::{bound_names, children, fields};
use super::walk::{Place, Walk, constant_or_variable};
use crate::text::path;

pub fn visit(walk: &mut Walk) {
    match (walk.node.kind(), walk.place) {
        ("assignment", Place::Body) => attributes_of_self(walk),
        ("function_definition" | "class_definition" | "import_from_statement", Place::Body) => {}
        ("function_definition", _) => function(walk),
        ("class_definition", _) => class(walk),
        ("assignment" | "augmented_assignment", Place::Module) if walk.field_text("left") == "__all__" => {
            let listed = walk.field("right").map(children).unwrap_or_default();
            walk.define(Kind::Export, listed.into_iter().filter(|item| item.kind() == "string"));
        }
        ("assignment", _) => assignment(walk),
        ("type_alias_statement", Place::Module) => {
            let first_leaf = std::iter::successors(walk.field("left"), |node| node.named_child(0)).last();
            walk.define(Kind::Type, first_leaf);
        }
        ("import_from_statement", Place::Module) => reexports(walk),
        ("dictionary", Place::Module | Place::Type) => walk.descend(),
        ("pair", _) => {
            walk.define(Kind::Key, walk.field("key").filter(|key| key.kind() == "string"));
            walk.visit(walk.field("value"));
        }
        ("block" | "decorated_definition" | "ERROR", _) => walk.descend(),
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
    let is_enum = bases.into_iter().any(|base| walk.text(base).ends_with("Enum") || walk.text(base).ends_with("Flag"));
    walk.define_named(Kind::Type);
    walk.enter(if is_enum { Place::Enum } else { Place::Type }, walk.field("name"));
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

/// A package exports what its `__init__` imports, and any module what it imports as `x as x`.
fn reexports(walk: &mut Walk) {
    let is_package = path::stem(walk.path) == "__init__" && is_own_module(walk);
    for imported in fields(walk.node, "name") {
        let alias = imported.child_by_field_name("alias");
        let is_marked =
            alias.zip(imported.child_by_field_name("name")).is_some_and(|(a, b)| walk.text(a) == walk.text(b));
        if is_package || is_marked {
            walk.define(Kind::Export, alias.or(Some(imported)));
        }
    }
}

/// Whether an import is relative, or starts at a package that holds this file: `typing` exports nothing of ours.
fn is_own_module(walk: &Walk) -> bool {
    let top = walk.field_text("module_name").split('.').next().unwrap_or_default();
    top.is_empty() || walk.path.split('/').any(|folder| folder == top)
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
            "Constant LIMITS, Key LIMITS.soft, Variable a, Variable b, Type Pair, Type Color, Variant Color.RED, \
             Type Cart, Field Cart.total, Method Cart.add, Parameter add.item, Parameter add.count, \
             Parameter add.rest, Parameter add.options, Field Cart.last, Field Cart.empty, Function run"
        );
    }

    #[test]
    fn a_package_exports_what_it_imports_from_itself() {
        let source = "from typing import Any\nfrom .a import b as c\nfrom shop.d import e\n__all__ = ['f']\n";
        assert_eq!(outline("src/shop/__init__.py", source), "Export c, Export e, Export f");
        assert_eq!(outline("src/shop/cart.pyi", "from .a import b, c as c\n"), "Export c");
    }
}
