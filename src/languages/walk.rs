//! The walk over a syntax tree. It keeps its own stack, and goes only where a language's visitor sends it.

use rustc_hash::FxHashSet;
use tree_sitter::Node;

use super::syntax::{bare_name, bound_names, child, children, fields, lists_bases};
use super::{Declaration, Expr, Kind, Mark, details, imports};
use crate::text::Span;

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

/// A node that waits for its turn, with its place, its owner, its parent and whether it is private.
type Pending<'a> = (Node<'a>, Place, Option<&'a str>, Option<usize>, bool);

/// The walk, standing at one node.
pub struct Walk<'a> {
    pub node: Node<'a>,
    pub place: Place,
    /// The owner of what is defined from here on.
    pub owner: Option<&'a str>,
    /// Whether what is defined from here on is kept from other packages.
    pub is_private: bool,
    /// Where that owner is declared, or the brace of a type that has no name.
    pub parent: Option<usize>,
    /// The part of the node that gives the type and the value of what is defined next.
    pub declarator: Node<'a>,
    pub source: &'a str,
    pending: Vec<Pending<'a>>,
    found: Vec<Declaration>,
}

pub fn declarations<'a>(source: &'a str, root: Node<'a>, visit: Visitor) -> Vec<Declaration> {
    let (owner, parent, is_private, pending, found) = Default::default();
    let (node, place) = (root, Place::Module);
    let mut walk = Walk { node, place, owner, is_private, parent, declarator: node, source, pending, found };
    visit(&mut walk);
    while let Some(next) = walk.pending.pop() {
        (walk.node, walk.place, walk.owner, walk.parent, walk.is_private) = next;
        walk.declarator = walk.node;
        walk.define_type_parameters();
        visit(&mut walk);
    }
    walk.found.sort_by_key(|found| found.at);
    publish_exports(&mut walk.found);
    walk.found
}

/// An item may be exported by a list, far from where it is declared.
fn publish_exports(found: &mut [Declaration]) {
    let is_export = |found: &&Declaration| found.kind == Kind::Import && !found.is_private && found.owner.is_none();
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
        details::has_modifier(self.node, keyword, self.source)
    }

    /// `member` inside a type, else `free`.
    pub fn member_or(&self, member: Kind, free: Kind) -> Kind {
        if self.place == Place::Module { free } else { member }
    }

    /// Goes on to these nodes, with the present place and owner.
    pub fn visit(&mut self, nodes: impl IntoIterator<Item = Node<'a>>) {
        self.pending.extend(nodes.into_iter().map(|node| (node, self.place, self.owner, self.parent, self.is_private)));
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
        self.parent = name.map(|name| self.start_of(self.name(name), name)).or(self.parent);
    }

    /// Records the present item under each of `names`.
    pub fn define(&mut self, kind: Kind, names: impl IntoIterator<Item = Node<'a>>) {
        for name in names {
            let (nodes, source) = ([self.declarator, self.node], self.source);
            if let Some(declaration) = self.record(kind, self.name(name), name, self.node, self.owner) {
                details::describe(declaration, nodes, source);
            }
        }
    }

    /// The declaration that was recorded last, for a visitor to say more of it.
    pub fn amend(&mut self, amend: impl FnOnce(&mut Declaration)) {
        let span = self.node.byte_range();
        self.found.last_mut().filter(|last| last.span == span).map(amend);
    }

    /// Records that the present scope has more in it than is listed.
    pub fn define_wildcard(&mut self) {
        self.record(Kind::Wildcard, "*", self.node, self.node, self.owner);
    }

    /// Records what the present node imports, if it is an import. The package that each comes from is its owner.
    pub fn define_imports(&mut self) {
        let source = self.source;
        for import in imports::read(self.node, source).unwrap_or_default() {
            let module = &source[import.module.clone()];
            let package = module.split(['.', ':']).next().filter(|package| !package.is_empty());
            let (kind, name, owner) = match &import.local {
                _ if import.is_wildcard => (Kind::Wildcard, import.module.clone(), None),
                Some(local) if import.is_renamed(source) && !self.is_private => (Kind::Alias, local.clone(), None),
                Some(local) => (Kind::Import, local.clone(), package),
                None => continue,
            };
            let line =
                self.node.start_position().row + source[self.node.start_byte()..name.start].matches('\n').count();
            let declaration = self.declaration(kind, &source[name.clone()], line, name.start, self.node.byte_range());
            self.found.push(Declaration {
                owner: owner.map(str::to_owned),
                value: import.target(source),
                ..declaration
            });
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
            let value = match Expr::read(written, self.source) {
                // Kotlin calls its base's constructor.
                Expr::Call(base) if written.kind() == "delegation_specifier" => Expr::clone(&base),
                base => base,
            };
            self.record(Kind::Base, name, written, written, self.owner)
                .into_iter()
                .for_each(|it| it.value = value.clone());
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

    /// One may hide a type of the same name. A single letter hardly does, and is left out.
    fn define_type_parameters(&mut self) {
        let parameters = self.field("type_parameters").map(children).unwrap_or_default();
        for name in parameters.into_iter().filter_map(|parameter| parameter.child_by_field_name("name")) {
            if self.text(name).len() > 1 {
                self.record(Kind::TypeParameter, self.text(name), name, self.node, None);
            }
        }
    }

    /// Records the package that the file belongs to.
    pub fn define_package(&mut self, name: Option<Node<'a>>) {
        name.map(|name| self.record(Kind::Package, self.text(name), name, self.node, None));
    }

    /// Records a function or method from its `name` and `parameters` fields.
    pub fn define_function(&mut self) {
        self.define_callable(self.field("name"), self.field("parameters"));
    }

    pub fn define_callable(&mut self, name: Option<Node<'a>>, parameters: Option<Node<'a>>) {
        self.define(self.member_or(Kind::Method, Kind::Function), name);
        let Some(name) = name else { return };
        let function = self.name(name);
        let owner = if super::is_constructor(function) { self.owner.unwrap_or(function) } else { function };
        self.define_parameters(owner, self.start_of(function, name), parameters);
    }

    /// Records a constructor that has the name of its type.
    pub fn define_constructor(&mut self, parameters: Option<Node<'a>>) {
        let Some((owner, list)) = self.owner.zip(parameters) else { return };
        let line = list.start_position().row;
        self.found.push(self.declaration(Kind::Constructor, owner, line, list.start_byte(), self.node.byte_range()));
        self.define_parameters(owner, list.start_byte(), parameters);
    }

    fn define_parameters(&mut self, function: &str, parent: usize, list: Option<Node<'a>>) {
        let Some(list) = list else { return };
        let listed = if list.named_child_count() == 0 { vec![list] } else { children(list) };
        let (mut position, mut is_keyword_only) = (0, false);
        for (index, &parameter) in listed.iter().enumerate() {
            let (text, source) = (self.text(parameter), self.source);
            let pattern = parameter.child_by_field_name("pattern").unwrap_or(parameter);
            let is_pattern = matches!(pattern.kind(), "object_pattern" | "array_pattern" | "tuple_pattern");
            let is_rest = text.starts_with(['*', '.'])
                || child(parameter, "...").is_some()
                || ["params ", "vararg "].iter().any(|word| text.starts_with(word))
                || index > 0 && self.text(listed[index - 1]) == "vararg";
            // Kotlin's default stands beside its parameter.
            let default =
                parameter.next_sibling().filter(|next| next.kind() == "=").and(listed.get(index + 1).copied());
            let is_default = parameter.prev_sibling().is_some_and(|previous| previous.kind() == "=");
            // The receiver of an extension is not among its arguments.
            let mut names = if is_default || text.starts_with("this ") { Vec::new() } else { bound_names(parameter) };
            let may_be_receiver = index == 0 && self.place == Place::Type;
            names.retain(|&name| !(may_be_receiver && matches!(self.text(name), "self" | "cls")));
            for &name in &names {
                let takes_keywords =
                    text.starts_with("**") && (text.contains("Unpack") || !super::python::drops(self, self.text(name)));
                if let Some(found) = self.record(Kind::Parameter, self.name(name), name, name, Some(function)) {
                    details::describe(found, [parameter; 2], source);
                    (found.parent, found.position) = (Some(parent), position);
                    let own_default = name.next_sibling().filter(|_| is_pattern).and_then(|it| it.next_named_sibling());
                    let own_default = own_default.filter(|_| name.next_sibling().is_some_and(|it| it.kind() == "="));
                    default.or(own_default).into_iter().for_each(|value| found.value = Expr::read(value, source));
                    // In a list that does not parse, nothing is known to be required.
                    found.marks.set(Mark::Optional, default.is_some() || list.has_error());
                    found.marks.set(if takes_keywords { Mark::AnyKeyword } else { Mark::Rest }, is_rest);
                    found.marks.set(Mark::KeywordOnly, is_keyword_only);
                    found.marks.set(Mark::Destructured, is_pattern);
                }
                position = position.saturating_add(u16::from(!is_pattern));
            }
            position = position.saturating_add(u16::from(is_pattern));
            is_keyword_only |= text.starts_with('*');
        }
    }

    /// A name without the quotes or the sigil that its language writes around it.
    fn name(&self, node: Node) -> &'a str {
        let name = self.text(node).trim_matches(['"', '\'']).trim_start_matches([':', '@', '#']);
        name.strip_prefix("r#").unwrap_or(name)
    }

    fn start_of(&self, name: &str, node: Node) -> usize {
        node.start_byte() + self.text(node).find(name).unwrap_or(0)
    }

    fn declaration(&self, kind: Kind, name: &str, row: usize, at: usize, span: Span) -> Declaration {
        let (owner, is_private, parent) = (self.owner.map(str::to_owned), self.is_private, self.parent);
        Declaration { owner, is_private, span, parent, ..Declaration::new(kind, name, row as u32 + 1, at) }
    }

    fn record(
        &mut self,
        kind: Kind,
        name: &str,
        at: Node,
        item: Node,
        owner: Option<&str>,
    ) -> Option<&mut Declaration> {
        if matches!(name, "" | "_") {
            return None;
        }
        let found = self.declaration(kind, name, at.start_position().row, self.start_of(name, at), item.byte_range());
        self.found.push(Declaration { owner: owner.map(str::to_owned), ..found });
        self.found.last_mut()
    }
}

/// For languages whose constants are only a convention of capitals.
pub fn constant_or_variable(name: &str) -> Kind {
    if name.chars().any(char::is_lowercase) { Kind::Variable } else { Kind::Constant }
}
