//! Python and its stub files.

use tree_sitter::Node;

use super::expression::Shape;
use super::lexer::has_word;
use super::syntax::{bound_names, children};
use super::walk::{Place, Walk, constant_or_variable};
use super::{Expr, Kind, Mark, details};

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
        // Whatever a module imports can be imported from it.
        ("import_from_statement" | "import_statement", Place::Module) => walk.define_imports(),
        ("module", _) => {
            if ["globals()", "sys.modules[", "vars()", "exec("].iter().any(|sign| walk.source.contains(sign)) {
                walk.define_wildcard();
            }
            walk.descend();
        }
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
    if walk.place == Place::Module && walk.field_text("name") == "__getattr__" && !refuses_other_names(walk) {
        walk.define_wildcard();
    }
    if walk.place != Place::Module {
        walk.place = Place::Body;
        walk.visit(walk.field("body"));
    }
}

/// Whether a constructor never reads this parameter, and so drops what it is given as `**kwargs`.
pub fn drops(walk: &Walk, parameter: &str) -> bool {
    let body = walk.field_text("body");
    walk.field_text("name") == "__init__"
        && body.contains("self.")
        && !has_word(body, parameter)
        && !body.contains("locals(")
}

/// Whether a module's `__getattr__` ends with the names that it knows, and asks no other object for the name first.
fn refuses_other_names(walk: &Walk) -> bool {
    let last = walk.field("body").and_then(|body| children(body).pop());
    let asks_another = ["hasattr(", "try:", "dir("].iter().any(|sign| walk.field_text("body").contains(sign));
    last.is_some_and(|last| matches!(last.kind(), "raise_statement" | "if_statement")) && !asks_another
}

fn class(walk: &mut Walk) {
    let bases = walk.field("superclasses").map(children).unwrap_or_default();
    let is_enum = bases.iter().any(|&base| walk.text(base).ends_with("Enum") || walk.text(base).ends_with("Flag"));
    walk.define_named(Kind::Type);
    let text = walk.text(walk.node);
    let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    walk.amend(|class| {
        let allows_extras = text.contains("extra") && has(&["\"allow\"", "'allow'", ".allow"]);
        let sets_by_name = has(&["setattr(", "__setattr__(", "__dict__", "vars(self)", "def __getattr"]);
        class.marks.set(Mark::Dynamic, sets_by_name || allows_extras);
        // A validator that runs first may take any key.
        let validates_first = has(&["\"before\"", "'before'", "pre=True", "\"wrap\"", "'wrap'"]);
        class.marks.set(Mark::OtherKeys, has(&["alias"]) || allows_extras || validates_first);
    });
    walk.enter(if is_enum { Place::Enum } else { Place::Type }, walk.field("name"));
    for base in bases {
        // A metaclass can add members as a base can.
        if base.child_by_field_name("name").is_some_and(|keyword| walk.text(keyword) != "metaclass") {
            continue;
        }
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
        let default = walk.field("right").and_then(|value| field_default(walk, value)).filter(|_| kind == Kind::Field);
        walk.amend(|found| match default {
            _ if names.len() > 1 => found.value = Expr::Unknown,
            Some(default) => found.value = default,
            None => {}
        });
    }
    let value = walk.field("right");
    if value.is_some_and(|value| value.kind() == "dictionary") {
        walk.own(names.first().copied());
    }
    walk.visit(value);
}

/// The default in `field(default=3)` or `Field(3)`.
fn field_default(walk: &Walk, value: Node) -> Option<Expr> {
    let Shape::Call { callee, arguments, .. } = Shape::of(value) else { return None };
    let arguments = children(arguments.filter(|_| walk.text(callee).to_lowercase().ends_with("field"))?);
    let is_default =
        |argument: &&Node| argument.child_by_field_name("name").is_some_and(|it| walk.text(it) == "default");
    let named = arguments.iter().find(is_default).and_then(|argument| argument.child_by_field_name("value"));
    Some(Expr::read(named.or(arguments.first().copied())?, walk.source))
}

fn attributes_of_self(walk: &mut Walk) {
    let Some(left) = walk.field("left") else { return };
    for target in if left.kind() == "attribute" { vec![left] } else { children(left) } {
        if target.child_by_field_name("object").is_some_and(|object| matches!(walk.text(object), "self" | "cls")) {
            walk.define(Kind::Field, target.child_by_field_name("attribute"));
            // Its value is written in a method's own names, of which only a class's is known outside.
            walk.amend(|field| {
                if let (Expr::Call(callee), Expr::Unknown) = (std::mem::take(&mut field.value), &field.written_type) {
                    field.written_type = details::constructed(Expr::clone(&callee)).unwrap_or_default();
                }
            });
        }
    }
    walk.visit(walk.field("right"));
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
        assert_eq!(outline("__init__.py", source), "Alias c, Import d, Wildcard .e, Import f.f, Import g");
    }
}
