//! The walk over a syntax tree. It keeps its own stack, and goes only where a language's visitor sends it.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::syntax::{bare_name, bound_names, children, fields, lists_bases};
use super::{Declaration, Kind};

pub type Visitor = fn(&mut Walk);

/// What a node lies in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Module,
    Type,
    /// An enumeration whose variants look like any other member.
    Enum,
    /// A function's body, in the languages where that can define a field.
    Body,
}

/// The walk, standing at one node.
pub struct Walk<'a> {
    pub node: Node<'a>,
    pub place: Place,
    /// The owner of what is defined from here on.
    pub owner: Option<&'a str>,
    /// Whether what is defined from here on is kept from other packages.
    pub is_private: bool,
    source: &'a str,
    pending: Vec<(Node<'a>, Place, Option<&'a str>, bool)>,
    found: Vec<Declaration>,
}

pub fn declarations<'a>(source: &'a str, root: Node<'a>, visit: Visitor) -> Vec<Declaration> {
    let (pending, found) = (Vec::new(), Vec::new());
    let mut walk = Walk { node: root, place: Place::Module, owner: None, is_private: false, source, pending, found };
    visit(&mut walk);
    while let Some(next) = walk.pending.pop() {
        (walk.node, walk.place, walk.owner, walk.is_private) = next;
        visit(&mut walk);
    }
    walk.found.sort_by_key(|found| found.at);
    publish_exports(&mut walk.found);
    walk.found
}

/// An item may be exported by a list, far from where it is declared.
fn publish_exports(found: &mut [Declaration]) {
    let is_export = |found: &&Declaration| found.kind == Kind::Import && !found.is_private;
    let exported: FxHashSet<String> = found.iter().filter(is_export).map(|found| found.name.clone()).collect();
    for found in found.iter_mut().filter(|found| found.kind != Kind::Import) {
        found.is_private &= !exported.contains(found.owner.as_ref().unwrap_or(&found.name));
    }
}

impl<'a> Walk<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        self.source.get(node.byte_range()).unwrap_or_default()
    }

    pub fn field(&self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    pub fn field_text(&self, name: &str) -> &'a str {
        self.field(name).map_or("", |node| self.text(node))
    }

    /// Whether the item has this keyword among its modifiers.
    pub fn has_modifier(&self, keyword: &str) -> bool {
        let is_modifier = |node: &Node| node.kind().contains("modifier") || node.kind() == "type_qualifier";
        let mut modifiers = children(self.node).into_iter().filter(is_modifier);
        modifiers.any(|node| self.text(node).split_whitespace().any(|word| word == keyword))
    }

    /// `member` inside a type, else `free`.
    pub fn member_or(&self, member: Kind, free: Kind) -> Kind {
        if self.place == Place::Module { free } else { member }
    }

    /// Goes on to these nodes, with the present place and owner.
    pub fn visit(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) {
        self.pending.extend(nodes.into_iter().map(|node| (node, self.place, self.owner, self.is_private)));
    }

    pub fn descend(&mut self) {
        self.visit(children(self.node));
    }

    /// Goes on to the children, as members of the type or namespace that `name` spells.
    pub fn enter(&mut self, place: Place, name: Option<Node>) {
        self.own(name);
        self.place = place;
        self.descend();
    }

    /// Makes the type or namespace that `name` spells the owner.
    pub fn own(&mut self, name: Option<Node>) {
        self.owner = name.map(|name| bare_name(self.text(name))).filter(|name| !name.is_empty()).or(self.owner);
    }

    /// Records the present item under each of `names`.
    pub fn define(&mut self, kind: Kind, names: impl IntoIterator<Item = Node<'a>>) {
        for name in names {
            self.record(kind, self.name(name), name, self.node, self.owner);
        }
    }

    /// Records a name that is imported from `module`, whose package is then its owner.
    pub fn define_import(&mut self, name: Option<Node<'a>>, module: &'a str) {
        let package = module.trim_matches(['"', '\'']).split(['.', ':']).next().filter(|package| !package.is_empty());
        if let Some(name) = name {
            self.record(Kind::Import, self.name(name), name, self.node, package);
        }
    }

    /// Records the present item under what its `name` fields say.
    pub fn define_named(&mut self, kind: Kind) {
        self.define(kind, fields(self.node, "name"));
    }

    /// Records a named type, and goes on to its members.
    pub fn define_type(&mut self) {
        self.define_named(Kind::Type);
        self.enter(Place::Type, self.field("name"));
        let mut pending: Vec<_> = children(self.node).into_iter().filter(|&child| lists_bases(child)).collect();
        while let Some(node) = pending.pop() {
            if lists_bases(node) { pending.extend(children(node)) } else { self.define_base(node) }
        }
    }

    /// Records that the owner inherits from the type that `written` spells.
    pub fn define_base(&mut self, written: Node) {
        let name = bare_name(self.text(written).split('(').next().unwrap_or_default());
        if !matches!(written.kind(), "type_arguments" | "access_specifier" | "comment") {
            self.record(Kind::Base, name, written, written, self.owner);
        }
    }

    /// Records each part of a name like `a.b` as a module, and goes on to its members.
    pub fn define_namespace(&mut self) {
        let mut parts = Vec::from_iter(self.field("name"));
        while let Some(part) = parts.pop() {
            if part.named_child_count() == 0 {
                self.define(Kind::Module, [part]);
                self.own(Some(part));
            }
            parts.extend(children(part).into_iter().rev());
        }
        self.place = Place::Module;
        self.visit(self.field("body"));
    }

    /// Records a function or method from its `name` and `parameters` fields.
    pub fn define_function(&mut self) {
        self.define_callable(self.field("name"), self.field("parameters"));
    }

    pub fn define_callable(&mut self, name: Option<Node<'a>>, parameters: Option<Node<'a>>) {
        self.define(self.member_or(Kind::Method, Kind::Function), name);
        let name = name.map(|name| self.name(name));
        let is_constructor = name.is_some_and(super::is_constructor);
        self.define_parameters(if is_constructor { self.owner.or(name) } else { name }, parameters);
    }

    pub fn define_parameters(&mut self, function: Option<&'a str>, parameters: Option<Node<'a>>) {
        for name in parameters.map(bound_names).unwrap_or_default() {
            if !matches!(self.text(name), "self" | "cls") {
                self.record(Kind::Parameter, self.name(name), name, name, function);
            }
        }
    }

    /// A name without the quotes or the sigil that its language writes around it.
    fn name(&self, node: Node) -> &'a str {
        let name = self.text(node).trim_matches(['"', '\'']).trim_start_matches([':', '@', '#']);
        name.strip_prefix("r#").unwrap_or(name)
    }

    fn record(&mut self, kind: Kind, name: &str, at: Node, item: Node, owner: Option<&str>) {
        if !matches!(name, "" | "_") {
            let start = at.start_byte() + self.text(at).find(name).unwrap_or(0);
            self.found.push(Declaration {
                owner: owner.map(str::to_owned),
                is_private: self.is_private,
                span: item.byte_range(),
                ..Declaration::new(kind, name, at.start_position().row as u32 + 1, start)
            });
        }
    }
}

/// For languages whose constants are only a convention of capitals.
pub fn constant_or_variable(name: &str) -> Kind {
    if name.chars().any(char::is_lowercase) { Kind::Variable } else { Kind::Constant }
}
