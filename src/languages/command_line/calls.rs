//! Follows the calls and the variables with which a file builds its parser, for every family alike.

use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::{Note, Ref, Writer};
use crate::languages::Expr;
use crate::languages::example::{Assignment, is_assignment};
use crate::languages::expression::{Shape, is_name, string_contents};
use crate::languages::syntax::{bound_names, children};

pub struct Family {
    /// Acts on a node before what is in it. It may give what the first parameter of a function stands for.
    pub enter: fn(&mut Walk, Node) -> Option<Ref>,
    /// Acts on a call, and gives what its result stands for if that is part of the parser.
    pub call: fn(&mut Walk, &Call) -> Option<Ref>,
    /// The same for any other node, after what is in it.
    pub leave: fn(&mut Walk, Node) -> Option<Ref>,
}

pub struct Call<'t> {
    pub node: Node<'t>,
    /// The name that is called, and the text before its dot.
    pub method: &'t str,
    pub qualifier: &'t str,
    pub receiver: Ref,
    pub arguments: Vec<Node<'t>>,
}

pub struct Walk<'a, 'w> {
    pub out: &'w mut Writer<'a>,
    /// What each node that has been left stands for.
    results: FxHashMap<usize, Ref>,
    /// Each with the depth of functions at which it was bound.
    variables: Vec<(&'a str, Ref, usize)>,
    /// What was last assigned to each name.
    assigned: FxHashMap<&'a str, Node<'a>>,
    /// The name of each open function.
    functions: Vec<&'a str>,
}

pub fn read<'a>(out: &mut Writer<'a>, root: Node<'a>, family: &Family) {
    let (results, variables, assigned, functions) = Default::default();
    let mut walk = Walk { out, results, variables, assigned, functions };
    let mut pending = vec![(root, false)];
    while let Some((node, is_done)) = pending.pop() {
        if is_done {
            walk.leave(node, family);
        } else {
            let first = (family.enter)(&mut walk, node);
            walk.enter_function(node, first);
            pending.push((node, true));
            pending.extend(children(node).into_iter().rev().map(|child| (child, false)));
        }
    }
}

fn parameters(node: Node) -> Option<Node> {
    node.child_by_field_name("body")
        .and(node.child_by_field_name("parameters").or(node.child_by_field_name("parameter")))
}

impl<'a> Walk<'a, '_> {
    pub fn text(&self, node: Node) -> &'a str {
        &self.out.source[node.byte_range()]
    }

    /// A string's contents, and where they start.
    pub fn string(&self, node: Node) -> Option<(&'a str, usize)> {
        string_contents(node).map(|contents| (self.text(contents), contents.start_byte()))
    }

    /// Every string in a node, as in a list of aliases.
    pub fn strings(&self, node: Node) -> Vec<(&'a str, usize)> {
        let (mut found, mut pending) = (Vec::new(), vec![node]);
        while let Some(node) = pending.pop() {
            match self.string(node) {
                Some(string) => found.push(string),
                None => pending.extend(children(node).into_iter().rev()),
            }
        }
        found
    }

    /// The value of a keyword among arguments, or of a key among a literal's entries.
    pub fn keyed<'t>(&self, entries: &[Node<'t>], key: &str) -> Option<Node<'t>> {
        let is_it = |entry: &&Node| {
            entry.named_child_count() > 1
                && matches!(entry.kind(), "keyword_argument" | "pair" | "keyed_element")
                && entry.named_child(0).is_some_and(|name| self.text(name).trim_matches(['"', '\'']) == key)
        };
        let value = children(*entries.iter().find(is_it)?).pop()?;
        if value.kind() == "literal_element" { value.named_child(0) } else { Some(value) }
    }

    /// Gives the flag that was added last its default.
    pub fn default(&mut self, value: Option<Node>) {
        self.out.default(value.map(|value| Expr::read(value, self.out.source)));
    }

    /// The value that a variable was last given.
    pub fn value_of(&self, variable: Node) -> Option<Node<'a>> {
        self.assigned.get(self.text(variable)).copied()
    }

    pub fn meaning(&self, node: Node) -> Ref {
        let text = self.text(node);
        let is_path = || text.len() < 80 && text.chars().all(|c| c.is_alphanumeric() || "_.:".contains(c));
        match self.results.get(&node.id()) {
            Some(result) => result.clone(),
            None if is_path() => {
                let variable = self.variables.iter().rev().find(|(name, ..)| *name == text);
                variable.map_or_else(|| Ref::Named(text.to_owned()), |(_, meaning, _)| meaning.clone())
            }
            None => Ref::Unknown,
        }
    }

    /// Gives a name to other files too, unless it is local to a function.
    pub fn bind(&mut self, name: &'a str, meaning: Ref) {
        // A field outlives the method that sets it.
        let depth = if name.contains('.') { 0 } else { self.functions.len() };
        if depth == 0 && matches!(meaning, Ref::Here(_)) {
            self.out.line.names.push((name.to_owned(), meaning.clone()));
        }
        self.variables.push((name, meaning, depth));
    }

    fn enter_function(&mut self, node: Node, mut first: Option<Ref>) {
        let Some(list) = parameters(node) else { return };
        let variable = || node.parent().filter(|it| it.kind() == "variable_declarator");
        let name = node.child_by_field_name("name").or_else(|| variable()?.child_by_field_name("name"));
        self.functions.push(name.map_or("", |name| self.text(name)));
        for parameter in bound_names(list) {
            self.bind(self.text(parameter), first.take().unwrap_or_default());
        }
    }

    fn leave(&mut self, node: Node<'a>, family: &Family) {
        let result = match Shape::of(node) {
            Shape::Call { callee, arguments, .. } => self.call(node, callee, arguments, family),
            _ => (family.leave)(self, node).or_else(|| self.passed_on(node)),
        };
        self.results.extend(result.map(|result| (node.id(), result)));
        if is_assignment(node)
            && let Assignment { target: Some(target), value: Some(value), .. } = Assignment::of(node)
        {
            self.bind(self.text(target), self.meaning(value));
            self.assigned.insert(self.text(target), value);
        }
        let returned = match node.kind() {
            "return_statement" | "return_expression" => node.named_child(0),
            // Rust's last expression, or an arrow function's only one.
            _ => parameters(node).and(node.child_by_field_name("body")).and_then(|body| match body.kind() {
                "block" => children(body).pop().filter(|last| !last.kind().ends_with("statement")),
                _ => Some(body),
            }),
        };
        if let Some((&function, meaning @ Ref::Here(_))) =
            self.functions.last().zip(returned.map(|it| self.meaning(it)))
        {
            self.out.line.names.push((function.to_owned(), meaning));
        }
        if parameters(node).is_some() {
            self.functions.pop();
            let depth = self.functions.len();
            self.variables.retain(|&(.., own)| own <= depth);
        }
    }

    /// What a node stands for that only wraps another.
    fn passed_on(&self, node: Node) -> Option<Ref> {
        let wraps =
            ["unary_expression", "expression_list", "parenthesized_expression", "await_expression", "as_expression"];
        let inner = node.named_child(0).filter(|_| wraps.contains(&node.kind()))?;
        Some(self.meaning(inner)).filter(|meaning| *meaning != Ref::Unknown)
    }

    fn call(&mut self, node: Node<'a>, callee: Node<'a>, arguments: Option<Node<'a>>, family: &Family) -> Option<Ref> {
        let (object, name) = match Shape::of(callee) {
            Shape::Member { object, name } => (Some(object), name),
            _ => (None, Some(callee).filter(|&callee| is_name(callee))?),
        };
        let arguments: Vec<_> =
            arguments.map(children).unwrap_or_default().into_iter().filter(|it| !it.is_extra()).collect();
        let (qualifier, receiver) =
            object.map_or(("", Ref::Unknown), |object| (self.text(object), self.meaning(object)));
        let call = Call { node, method: self.text(name), qualifier, receiver, arguments };
        (family.call)(self, &call).or_else(|| {
            let given: Vec<_> = call.arguments.iter().map(|&argument| self.meaning(argument)).collect();
            for parser in given.iter().filter(|it| matches!(it, Ref::Here(_))) {
                self.out.note(parser, Note::GivenTo(call.method.to_owned()));
            }
            // A function that builds a command is known by its name.
            Some(self.meaning(callee)).filter(|meaning| matches!(meaning, Ref::Named(_)))
        })
    }
}
