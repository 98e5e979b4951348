//! Ruby.

use super::Kind;
use super::syntax::children;
use super::walk::{Place, Walk};

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "class" => container(walk, Kind::Type),
        "module" => container(walk, Kind::Module),
        "method" | "singleton_method" => {
            walk.define_function();
            if walk.place != Place::Module {
                walk.place = Place::Body;
                walk.visit(walk.field("body"));
            }
        }
        "alias" => walk.define_named(Kind::Alias),
        "assignment" | "operator_assignment" => assignment(walk),
        "call" if walk.place == Place::Type => class_macro(walk),
        "call" | "string" => {}
        "pair" if walk.place != Place::Body => {
            let is_name =
                |key: &tree_sitter::Node| matches!(key.kind(), "hash_key_symbol" | "simple_symbol" | "string");
            walk.define(Kind::Key, walk.field("key").filter(is_name));
            walk.visit(walk.field("value"));
        }
        _ => walk.descend(),
    }
}

fn container(walk: &mut Walk, kind: Kind) {
    let Some(written) = walk.field("name") else { return };
    let name = written.child_by_field_name("name").unwrap_or(written);
    walk.own(written.child_by_field_name("scope"));
    walk.define(kind, [name]);
    walk.enter(Place::Type, Some(name));
    walk.field("superclass")
        .and_then(|clause| clause.named_child(0))
        .into_iter()
        .for_each(|base| walk.define_base(base));
}

fn assignment(walk: &mut Walk) {
    let Some(left) = walk.field("left") else { return };
    match left.kind() {
        "instance_variable" | "class_variable" => walk.define(Kind::Field, [left]),
        "constant" => {
            walk.define(Kind::Constant, [left]);
            walk.own(Some(left));
            // `{ … }.freeze` is the usual way to write a table.
            walk.visit(walk.field("right").map(|value| value.child_by_field_name("receiver").unwrap_or(value)));
        }
        _ => {}
    }
}

/// Calls in a class's body that define what their symbols name.
fn class_macro(walk: &mut Walk) {
    let arguments = walk.field("arguments").map(children).unwrap_or_default();
    let symbols = arguments.iter().copied().filter(|argument| argument.kind() == "simple_symbol");
    match walk.field_text("method") {
        "attr_reader" | "attr_writer" | "attr_accessor" => walk.define(Kind::Field, symbols),
        "include" | "extend" | "prepend" => arguments.iter().for_each(|&module| walk.define_base(module)),
        "define_method" => walk.define(Kind::Method, symbols.take(1)),
        "alias_method" => walk.define(Kind::Alias, symbols.take(1)),
        // As in `private def helper`, or `included do … end`.
        _ => {
            walk.visit(arguments.into_iter().filter(|argument| argument.kind() == "method").chain(walk.field("block")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn classes_methods_and_attributes() {
        let source = "module Shop
  class Cart < Base
    LIMITS = { soft: 1 }.freeze
    attr_reader :items
    def add(item, count: DEFAULT, &block)
      local = { key: 1 }
      @total ||= 0
    end
    def self.build; end
    private def empty?; end
    alias push add
  end
end
";
        assert_eq!(
            outline("cart.rb", source),
            "Module Shop, Type Shop.Cart, Base Cart.Base, Constant Cart.LIMITS, Key LIMITS.soft, Field Cart.items, Method Cart.add, \
             Parameter add.item, Parameter add.count, Parameter add.block, Field Cart.total, Method Cart.build, \
             Method Cart.empty?, Alias Cart.push"
        );
    }
}
