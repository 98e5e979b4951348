//! What a code example uses, with each name followed back to the import or the constructor that it comes from.

mod arguments;
mod bindings;
mod recent;

use tree_sitter::Node;

pub use self::arguments::{Slot, Step};
pub use self::bindings::Bindings;
pub(super) use self::bindings::{Assignment, is_assignment};
pub use self::recent::RecentExamples;
use super::expression::{Shape, is_name};
use super::imports::{self, Import};
use super::syntax::children;
use super::{Ecosystem, Expr, Language};
use crate::text::Span;

/// In an expression here, a `Name` is one that the doc's examples never bind.
#[derive(Clone, Debug)]
pub enum Usage {
    /// A module is imported.
    Module,
    /// A name is imported from a module, or from a type in it.
    Import {
        from: Expr,
    },
    Member {
        of: Expr,
    },
    /// A keyword or a key, which is the last step to its slot.
    Key(Slot),
    /// A string is given.
    Literal(Slot),
    /// A call that shows all its arguments.
    Call {
        callee: Expr,
        positional: usize,
        keywords: Vec<String>,
    },
}

#[derive(Clone, Default)]
pub struct Example {
    pub usages: Vec<(Span, Usage)>,
    /// Each import statement, and what it imports.
    pub imports: Vec<(Span, Vec<Import>)>,
    /// The names that it gives to members of other people's types.
    pub added_members: Vec<Span>,
}

enum Visit<'a> {
    Enter(Node<'a>),
    /// An assignment binds its name only after its value has been read.
    Bind(Node<'a>),
    /// A function's parameters end with it.
    Leave(usize),
}

struct Reader<'a> {
    source: &'a str,
    ecosystem: Ecosystem,
    bindings: &'a mut Bindings,
    found: Example,
}

impl Language {
    /// Reads one example. `bindings` come from the examples before it, and go on to those after it.
    pub fn example(&self, source: &str, bindings: &mut Bindings) -> Example {
        let (language, source) = self.for_examples(source);
        let Some(tree) = language.and_then(|language| language.tree(&source)) else { return Example::default() };
        let mut reader = Reader { source: &source, ecosystem: self.ecosystem, bindings, found: Example::default() };
        let mut pending = vec![Visit::Enter(tree.root_node())];
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Enter(node) => reader.enter(node, &mut pending),
                Visit::Bind(node) => reader.bindings.assign(node, &source),
                Visit::Leave(outer) => reader.bindings.leave(outer),
            }
        }
        reader.bindings.end_example();
        reader.found
    }

    /// A language with no grammar of its own borrows that of its nearest relative.
    fn for_examples<'a>(&self, source: &'a str) -> (Option<&Self>, std::borrow::Cow<'a, str>) {
        match self.name {
            "component" => (Self::of_fence("tsx"), scripts_of(source).into()),
            "groovy" | "scala" => (Self::of_fence("kotlin"), source.into()),
            _ => (Some(self).filter(|_| self.ecosystem != Ecosystem::Other), source.into()),
        }
    }
}

/// A component with spaces for all but its scripts.
fn scripts_of(source: &str) -> String {
    let mut is_script = !source.contains("<script") && !source.starts_with("---");
    let line = |line: &str| {
        let is_edge = line.contains("<script") || line.contains("</script") || line.trim_end() == "---";
        is_script ^= is_edge && !(line.contains("<script") && line.contains("</script"));
        if is_script && !is_edge { line.to_owned() } else { " ".repeat(line.len() - 1) + "\n" }
    };
    source.split_inclusive('\n').map(line).collect()
}

impl Reader<'_> {
    fn enter<'t>(&mut self, node: Node<'t>, pending: &mut Vec<Visit<'t>>) {
        if let Some(imports) = imports::read(node, self.source) {
            return self.import(node, imports);
        }
        if node.is_extra() && !node.is_error() || matches!(node.kind(), "package_header" | "package_declaration") {
            return;
        }
        pending.extend(self.bindings.enter(node, self.source, self.ecosystem).map(Visit::Leave));
        if bindings::is_assignment(node) {
            pending.push(Visit::Bind(node));
            self.assigned_value(node);
        }
        match Shape::of(node) {
            Shape::Member { object, name } => self.member(object, name),
            Shape::Call { callee, method, arguments } => {
                method.into_iter().for_each(|method| self.member(callee, method));
                self.call(node, callee, method, arguments);
            }
            Shape::Typed { written, value } if node.kind() != "as_expression" => self.typed_value(written, value),
            _ => {}
        }
        self.note_added_member(node);
        // A lone word has been dealt with by what it is part of.
        pending.extend(children(node).into_iter().rev().filter(|it| it.child_count() > 0).map(Visit::Enter));
    }

    fn import(&mut self, statement: Node, mut imports: Vec<Import>) {
        // A statement that the grammar had to mend may have swallowed the next one.
        let is_sound = |name: &Span| !self.source[name.clone()].contains([' ', '\n', '<']) && !name.is_empty();
        imports.retain(|import| import.names.iter().chain([&import.module]).all(is_sound));
        for (position, import) in imports.iter().enumerate() {
            let earlier = position.checked_sub(1).map(|before| &imports[before]);
            if earlier.is_none_or(|earlier| earlier.module != import.module) {
                self.found.usages.push((import.module.clone(), Usage::Module));
            }
            let mut from = Expr::Module(self.source[import.module.clone()].to_owned());
            for name in &import.names {
                if earlier.is_none_or(|earlier| !earlier.names.contains(name)) {
                    self.found.usages.push((name.clone(), Usage::Import { from: from.clone() }));
                }
                from = from.member(&self.source[name.clone()]);
            }
            if let Some(local) = &import.local {
                self.bindings.bind(&self.source[local.clone()], import.target(self.source));
            }
        }
        self.found.imports.push((statement.byte_range(), imports));
    }

    fn member(&mut self, object: Node, name: Node) {
        let of = self.meaning(object);
        // The grammar may have skipped words to join the two.
        let is_joined = !object.next_sibling().is_some_and(|next| next.is_error());
        if of != Expr::Unknown && !name.is_missing() && is_joined {
            self.found.usages.push((name.byte_range(), Usage::Member { of }));
        }
    }

    fn note_added_member(&mut self, node: Node) {
        let is_dynamic = matches!(self.ecosystem, Ecosystem::Python | Ecosystem::JavaScript);
        let name = match (node.kind(), node.child_by_field_name("left").map(Shape::of)) {
            ("assignment" | "assignment_expression", Some(Shape::Member { name, .. })) if is_dynamic => Some(name),
            ("property_signature" | "method_signature", _) => node.child_by_field_name("name"),
            _ => None,
        };
        self.found.added_members.extend(name.filter(|&name| is_name(name)).map(|name| name.byte_range()));
    }

    fn meaning(&self, node: Node) -> Expr {
        self.bindings.meaning(&Expr::read(node, self.source))
    }
}
