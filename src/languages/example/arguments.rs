//! The keywords, keys and strings that an example gives to a call or puts in a value of a known type.

use tree_sitter::Node;

use super::bindings::Assignment;
use super::{Reader, Usage};
use crate::languages::Expr;
use crate::languages::expression::{Shape, is_name, string_contents};
use crate::languages::syntax::{child, children};
use crate::text::word::is_identifier;

/// No options lie deeper.
const MAX_STEPS: usize = 16;

/// A place for a value: an argument of `root`, or a part of `root` or of such an argument.
#[derive(Clone, Debug)]
pub struct Slot {
    pub root: Expr,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Position(usize),
    Keyword(String),
    Key(String),
    /// An item of a list.
    Item,
}

impl Step {
    pub fn name(&self) -> Option<&str> {
        if let Self::Keyword(name) | Self::Key(name) = self { Some(name) } else { None }
    }
}

impl Slot {
    fn of(root: Expr) -> Option<Self> {
        (root != Expr::Unknown).then_some(Self { root, steps: Vec::new() })
    }

    fn then(&self, step: Step) -> Self {
        Self { root: self.root.clone(), steps: self.steps.iter().cloned().chain([step]).collect() }
    }
}

impl Reader<'_> {
    pub(super) fn call(&mut self, call: Node, callee: Node, method: Option<Node>, arguments: Option<Node>) {
        let source = self.source;
        let function =
            method.into_iter().fold(self.meaning(callee), |object, it| object.member(&source[it.byte_range()]));
        let Some(slot) = Slot::of(function) else { return self.call_of_unknown(callee, arguments) };
        if let Some(keys) = call.child_by_field_name("initializer") {
            self.value(&Slot { root: slot.root.clone().inside(Expr::Call), steps: Vec::new() }, keys);
        }
        let Some(list) = arguments.filter(|list| list.kind().contains("argument")) else { return };
        let (mut positional, mut keywords, mut is_whole) = (0, Vec::new(), !list.has_error());
        for argument in children(list) {
            if argument.is_extra() || source[argument.byte_range()].starts_with(['*', '.', '…']) {
                is_whole = false;
            } else if let Some((name, value)) = keyword(argument) {
                keywords.push(source[name.byte_range()].to_owned());
                // No parameter is recorded under the name `_`.
                // In `size: int = 1`, which is no call, the grammar takes the type for a keyword.
                if &source[name.byte_range()] != "_" && !source[..name.start_byte()].ends_with(": ") {
                    self.key(&slot, Step::Keyword, name, Some(value));
                }
            } else {
                if is_whole {
                    self.value(&slot.then(Step::Position(positional)), argument);
                }
                positional += 1;
            }
        }
        let name = method.unwrap_or(if let Shape::Member { name, .. } = Shape::of(callee) { name } else { callee });
        // Kotlin's last argument may stand after the parentheses, and Python's comments are not in the tree.
        let has_more = source[call.end_byte()..].trim_start_matches(' ').starts_with('{');
        if is_whole && is_name(name) && !has_more && !source[list.byte_range()].contains("...") {
            self.found.usages.push((name.byte_range(), Usage::Call { callee: slot.root, positional, keywords }));
        }
    }

    /// Of a method whose receiver is not known, the name still tells whose its keywords may be.
    fn call_of_unknown(&mut self, callee: Node, arguments: Option<Node>) {
        let Shape::Member { name, .. } = Shape::of(callee) else { return };
        let root = Expr::Member(Expr::Unknown.into(), self.source[name.byte_range()].to_owned());
        let slot = Slot { root, steps: Vec::new() };
        for (name, _) in arguments.into_iter().flat_map(children).filter_map(keyword) {
            self.key(&slot, Step::Keyword, name, None);
        }
    }

    /// `const options: Options = { … }`
    pub(super) fn assigned_value(&mut self, assignment: Node) {
        if let Assignment { declared: Some(declared), value: Some(value), .. } = Assignment::of(assignment) {
            self.typed_value(declared, value);
        }
    }

    pub(super) fn typed_value(&mut self, written: Node, value: Node) {
        Slot::of(self.meaning(written).inside(Expr::Instance)).into_iter().for_each(|slot| self.value(&slot, value));
    }

    fn key(&mut self, slot: &Slot, step: fn(String) -> Step, name: Node, value: Option<Node>) {
        let name = string_contents(name).or(Some(name).filter(|&name| is_name(name)));
        let Some(name) = name.map(|name| name.byte_range()) else { return };
        let slot = slot.then(step(self.source[name.clone()].to_owned()));
        value.into_iter().for_each(|value| self.value(&slot, value));
        self.found.usages.push((name, Usage::Key(slot)));
    }

    fn value(&mut self, slot: &Slot, node: Node) {
        if slot.steps.len() > MAX_STEPS {
            return;
        }
        match node.kind() {
            "argument" | "value_argument" | "literal_element" => {
                children(node).pop().into_iter().for_each(|inner| self.value(slot, inner));
            }
            "implicit_object_creation_expression" => {
                child(node, "initializer_expression").into_iter().for_each(|keys| self.value(slot, keys));
            }
            "object"
            | "dictionary"
            | "literal_value"
            | "field_initializer_list"
            | "initializer_expression"
            | "array"
            | "list" => {
                // After a fault, the grammar may put a key at the wrong depth.
                let entries = children(node).into_iter().take_while(|entry| !entry.has_error() || is_entry(*entry));
                let mut is_sound = true;
                for entry in entries {
                    if std::mem::replace(&mut is_sound, !entry.has_error()) {
                        self.entry(slot, entry);
                    } else {
                        break;
                    }
                }
            }
            _ => {
                let text = string_contents(node).map(|contents| contents.byte_range());
                let is_word = |text: &str| text.split('-').all(is_identifier);
                let text = text.filter(|text| is_word(&self.source[text.clone()]));
                self.found.usages.extend(text.map(|text| (text, Usage::Literal(slot.clone()))));
            }
        }
    }

    fn entry(&mut self, slot: &Slot, entry: Node) {
        let parts = children(entry);
        match (entry.kind(), parts.first()) {
            (_, Some(&key)) if is_entry(entry) => {
                let key = if key.kind() == "literal_element" { key.named_child(0).unwrap_or(key) } else { key };
                // In Python a bare key is a variable.
                if entry.kind() != "pair" || key.kind() != "identifier" {
                    self.key(slot, Step::Key, key, parts.last().copied().filter(|_| parts.len() > 1));
                }
            }
            ("shorthand_property_identifier", _) => self.key(slot, Step::Key, entry, None),
            _ => self.value(&slot.then(Step::Item), entry),
        }
    }
}

fn is_entry(node: Node) -> bool {
    matches!(
        node.kind(),
        "pair"
            | "keyed_element"
            | "field_initializer"
            | "shorthand_field_initializer"
            | "assignment_expression"
            | "method_definition"
    ) && node.child(0).is_some_and(|first| first.is_named())
}

/// The name and the value of `name=value`, or of C#'s `name: value`.
fn keyword(argument: Node) -> Option<(Node, Node)> {
    let is_named = matches!(argument.kind(), "keyword_argument" | "value_argument" | "argument");
    let parts = children(Some(argument).filter(|_| is_named)?);
    if let [name, .., value] = parts[..] { Some((name, value)) } else { None }
}
