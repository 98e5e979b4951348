//! What each name of a doc's examples stands for so far.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use crate::languages::expression::{Shape, is_name};
use crate::languages::syntax::{bound_names, child, children, fields};
use crate::languages::{Ecosystem, Expr, details};
use crate::text::word::is_listed;

/// `x = x.next()` in a loop of examples would otherwise grow without end.
const MAX_PARTS: usize = 128;
const MAX_MEANINGS: usize = 4;

/// The names of one language on one page.
#[derive(Clone, Default, PartialEq)]
pub struct Bindings {
    names: FxHashMap<String, Expr>,
    /// What the earlier examples left each name as.
    earlier: FxHashMap<String, Vec<Expr>>,
    /// The names that the present example binds.
    rebound: Vec<String>,
    /// What the parameters of the open functions hide.
    hidden: Vec<(String, Option<Expr>)>,
}

impl Bindings {
    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.names.get(name)
    }

    /// `written`, with each bound name replaced.
    pub fn meaning(&self, written: &Expr) -> Expr {
        let is_own_object = |name: &str| matches!(name, "self" | "cls" | "this" | "Self" | "super" | "crate" | "it");
        let meaning =
            written.with_names(&|name| self.get(name).cloned().or(is_own_object(name).then_some(Expr::Unknown)));
        if meaning.parts().nth(MAX_PARTS).is_some() { Expr::Unknown } else { meaning }
    }

    pub fn bind(&mut self, name: &str, meaning: Expr) {
        self.names.insert(name.to_owned(), meaning);
        self.rebound.push(name.to_owned());
    }

    /// Where examples are alternatives, a later one may go on from any of them. So a variable then has all its meanings.
    pub(super) fn end_example(&mut self) {
        for name in std::mem::take(&mut self.rebound) {
            let Some(own @ (Expr::Call(_) | Expr::Instance(_) | Expr::Unwrapped(_))) = self.names.get(&name).cloned()
            else {
                continue;
            };
            let all = self.earlier.entry(name.clone()).or_default();
            all.retain(|meaning| *meaning != own);
            // After Go's `client := client.New()`, the next example means the package again.
            let is_hidden = |root: &&Expr| root.words().any(|word| word.rsplit('/').next() == Some(&name));
            let package = Some(own.root()).filter(is_hidden).filter(|root| !all.contains(root)).cloned();
            all.splice(0..0, [own].into_iter().chain(package));
            all.truncate(MAX_MEANINGS);
            if all.len() > 1 {
                self.names.insert(name, Expr::AnyOf(all.clone()));
            }
        }
    }

    /// Binds what a node defines for the code inside it. If that is a function, gives what to [leave](Self::leave).
    pub(super) fn enter(&mut self, node: Node, source: &str, ecosystem: Ecosystem) -> Option<usize> {
        let kind = node.kind();
        let defines = ["_definition", "_declaration", "_item", "type_spec", "type_alias"];
        let is_member =
            || ["method", "field", "property", "parameter", "constructor"].iter().any(|it| kind.contains(it));
        if defines.iter().any(|end| kind.ends_with(end)) && !is_member() {
            self.forget(node.child_by_field_name("name"), source);
        }
        match kind {
            // A name that the grammar could not place may have been assigned.
            "ERROR" => self.forget(children(node).into_iter().filter(|it| is_assigned(*it)), source),
            "for_in_clause" | "range_clause" | "for_in_statement" | "foreach_statement" | "for_statement" => {
                self.forget(node.child_by_field_name("left").or(child(node, "variable_declaration")), source);
            }
            "for_expression" | "let_condition" | "match_arm" => {
                self.forget(node.child_by_field_name("pattern"), source)
            }
            "catch_clause" => self.forget(node.child_by_field_name("parameter"), source),
            // The loop's variable is written after its use.
            _ if kind.ends_with("comprehension") || kind == "generator_expression" => {
                self.forget(children(node).into_iter().filter_map(|it| it.child_by_field_name("left")), source);
            }
            "enhanced_for_statement" | "instanceof_expression" | "declaration_pattern" | "declaration_expression" => {
                self.forget(node.child_by_field_name("name"), source);
            }
            _ => {}
        }
        self.enter_function(node, source, ecosystem)
    }

    fn enter_function(&mut self, node: Node, source: &str, ecosystem: Ecosystem) -> Option<usize> {
        let named = node.child_by_field_name("parameters").or(node.child_by_field_name("parameter"));
        // Kotlin's grammar gives its lists no field. Every node comes here, so the others are spared the search.
        let unnamed = || child(node, "function_value_parameters").or_else(|| child(node, "lambda_parameters"));
        let list = named.or_else(|| (ecosystem == Ecosystem::Java).then(unnamed)?)?;
        let outer = self.hidden.len();
        let listed = if list.named_child_count() == 0 { vec![list] } else { children(list) };
        for parameter in
            listed.into_iter().chain(node.child_by_field_name("receiver").map(children).unwrap_or_default())
        {
            let names = if parameter.child_count() == 0 { vec![parameter] } else { bound_names(parameter) };
            let is_whole = names.len() == 1 && !source[parameter.byte_range()].starts_with(['{', '[', '(', '*', '.']);
            let declared = details::written_type(parameter).filter(|_| is_whole);
            let meaning =
                declared.map_or(Expr::Unknown, |it| self.meaning(&Expr::read(it, source)).inside(Expr::Instance));
            for name in names.into_iter().map(|name| &source[name.byte_range()]) {
                self.hidden.push((name.to_owned(), self.names.insert(name.to_owned(), meaning.clone())));
            }
        }
        Some(outer)
    }

    pub(super) fn leave(&mut self, outer: usize) {
        for (name, meaning) in self.hidden.split_off(outer).into_iter().rev() {
            match meaning {
                Some(meaning) => self.names.insert(name, meaning),
                None => self.names.remove(&name),
            };
        }
    }

    pub(super) fn assign(&mut self, node: Node, source: &str) {
        let Assignment { target, declared, value } = Assignment::of(node);
        let meaning = |node: Option<Node>| node.map_or(Expr::Unknown, |it| self.meaning(&Expr::read(it, source)));
        let declared = declared.filter(|&it| !matches!(&source[it.byte_range()], "var" | "def" | "auto"));
        let whole = match (meaning(declared), meaning(value)) {
            // `with x as y`, or `except E as y`
            (_, value) if node.kind() == "as_pattern" => {
                let is_async = source[..node.start_byte()].trim_end().ends_with("async with");
                value.member(if is_async { "__aenter__" } else { "__enter__" }).inside(Expr::Call)
            }
            (Expr::Unknown, value) => value,
            // Python does not hold a name to its declared type.
            (_, value @ Expr::Call(_)) if node.kind() == "assignment" => value,
            (declared, _) => declared.inside(Expr::Instance),
        };
        let Some(target) = target else { return };
        self.forget([target], source);
        // Of Go's several results, the first is the one that counts.
        let is_list = matches!(target.kind(), "expression_list" | "as_pattern_target" | "variable_declaration");
        let name = if is_list { target.named_child(0).unwrap_or(target) } else { target };
        if is_name(name) {
            self.bind(&source[name.byte_range()], whole);
        } else if name.kind() == "object_pattern" {
            let keys = children(name).into_iter().filter(|key| key.kind() == "shorthand_property_identifier_pattern");
            keys.map(|key| &source[key.byte_range()]).for_each(|key| self.bind(key, whole.clone().member(key)));
        }
    }

    /// Every name in these patterns now stands for something unknown.
    fn forget<'a>(&mut self, patterns: impl IntoIterator<Item = Node<'a>>, source: &str) {
        let mut pending = Vec::from_iter(patterns);
        while let Some(node) = pending.pop() {
            let text = &source[node.byte_range()];
            let is_type =
                node.kind().ends_with("_type") || node.kind().contains("subscript") || node.kind().contains("index");
            if is_name(node) || node.kind() == "shorthand_property_identifier_pattern" {
                self.bind(text, Expr::Unknown);
            } else if !is_type && matches!(Shape::of(node), Shape::Other) {
                // In Rust's `Some(x)`, only `x` is bound.
                let variant = node.child_by_field_name("type");
                pending.extend(children(node).into_iter().filter(|&it| Some(it) != variant));
            }
        }
    }
}

fn is_assigned(node: Node) -> bool {
    node.next_sibling().is_some_and(|next| matches!(next.kind(), "=" | ":="))
}

pub fn is_assignment(node: Node) -> bool {
    const KINDS: &str = "assignment assignment_expression assignment_statement named_expression as_pattern \
        variable_declarator short_var_declaration var_spec let_declaration property_declaration resource";
    // Neither a member's initial value, nor a key of C#'s `new T { Key = … }`.
    let is_key = || node.parent().is_some_and(|parent| parent.kind() == "initializer_expression");
    is_listed(node.kind(), KINDS) && !is_key()
}

pub struct Assignment<'a> {
    pub target: Option<Node<'a>>,
    pub declared: Option<Node<'a>>,
    pub value: Option<Node<'a>>,
}

impl<'a> Assignment<'a> {
    pub fn of(node: Node<'a>) -> Self {
        let named =
            ["left", "name", "pattern", "alias"].into_iter().find_map(|name| fields(node, name).first().copied());
        // Java and C# write the type once, before a list of names.
        let shared = || node.parent().filter(|_| node.kind() == "variable_declarator")?.child_by_field_name("type");
        Self {
            target: named.or(child(node, "variable_declaration")).or(child(node, "multi_variable_declaration")),
            declared: details::written_type(node).or_else(shared),
            value: if node.kind() == "as_pattern" { node.named_child(0) } else { details::value(node) },
        }
    }
}
