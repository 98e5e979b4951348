//! What in a syntax tree has a meaning, as opposed to what a formatter may add, drop or respell.

use tree_sitter::Node;

use super::Source;
use super::grammar::CLOSERS;
use super::parts::is_string;
use crate::languages::syntax::children;
use crate::text::word::{is_identifier, is_listed};

/// The nodes whose parentheses say nothing that the tree's shape does not.
const GROUPS: &str =
    "parenthesized_expression parenthesized_type tuple tuple_pattern with_clause import_from_statement";

impl Source {
    /// A declaration, given the nodes `around` it, with its `export`, its decorators and its like.
    pub(super) fn whole_declaration<'a>(&self, mut around: Vec<Node<'a>>) -> Vec<Node<'a>> {
        let Some(mut own) = around.pop() else { return Vec::new() };
        if let Some(spec) = around.pop_if(|outer| outer.kind() == "const_spec") {
            own = spec;
        }
        // In Go, a constant with no value of its own, or with `iota`, has one by its place.
        let is_counted = own.kind() == "const_spec"
            && own.child_by_field_name("value").is_none_or(|it| self.text_of(it).contains("iota"));
        let holds_only_it = |outer: &mut Node, own: Node| {
            ["declaration", "statement", "definition"].iter().any(|ending| outer.kind().ends_with(ending))
                && children(*outer).iter().all(|&it| it == own || it.is_extra() || it.kind() == "decorator")
        };
        while let Some(outer) =
            around.pop_if(|outer| is_counted && outer.kind() == "const_declaration" || holds_only_it(outer, own))
        {
            own = outer;
        }
        let before = std::iter::successors(own.prev_named_sibling(), Node::prev_named_sibling);
        let before = before.filter(|&node| !self.is_idle_comment(node));
        let marks = before.take_while(|node| {
            matches!(node.kind(), "attribute_item" | "decorator") || self.text_of(*node).starts_with("//go:")
        });
        let heredoc = own.next_named_sibling().filter(|next| next.kind() == "heredoc_body");
        marks.chain([own]).chain(heredoc).collect()
    }

    /// Any but a directive to Go's compiler or to the system.
    fn is_idle_comment(&self, node: Node) -> bool {
        self.is_comment(node) && !["//go:", "#!"].iter().any(|mark| self.text_of(node).starts_with(mark))
    }

    pub(super) fn meaningful_parts<'a>(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let is_empty_call = |part: &Node| node.kind() == "new_expression" && self.text_of(*part) == "()";
        let is_blank = |part: &Node| part.kind() == "line_continuation" || self.text_of(*part).trim().is_empty();
        let mut parts: Vec<_> = node.children(&mut node.walk()).collect();
        parts.retain(|part| !self.is_idle_comment(*part) && !is_blank(part) && !is_empty_call(part));
        let named: Vec<_> = parts.iter().filter(|part| part.is_named()).map(Node::kind).collect();
        let is_rust = self.language.is_some_and(|language| language.name == "rust");
        let wraps_one =
            |holders: &str| named.len() == 1 && node.parent().is_some_and(|it| is_listed(it.kind(), holders));
        let is_wrapper = match node.kind() {
            "formal_parameters" => wraps_one("arrow_function"),
            "block" => is_rust && wraps_one("match_arm closure_expression"),
            kind => is_listed(kind, GROUPS) && !named.is_empty(),
        };
        // Its comma is what makes a tuple of one.
        let is_single =
            node.kind().contains("tuple") && named.len() == 1 || node.kind() == "subscript" && named.len() == 2;
        // In Rust a last `;` changes what a block gives, unless that is nothing either way.
        let ends_nothing =
            !is_rust || matches!(named[..], ["return_expression" | "break_expression" | "continue_expression"]);
        let is_optional = |at: usize| match parts[at].kind() {
            "(" | ")" | "{" | "}" => is_wrapper,
            "," if matches!(node.kind(), "object_type" | "interface_body") => true,
            "," => !is_single && parts.get(at + 1).is_none_or(|next| CLOSERS.contains(&next.kind())),
            ";" => ends_nothing && !node.kind().starts_with("for_"),
            "|" => at == 0 && node.kind() == "union_type",
            _ => false,
        };
        (0..parts.len()).filter(|&at| !is_optional(at)).map(|at| parts[at]).collect()
    }

    /// A string or a number, spelt one way. Python and JavaScript mean the same by both kinds of quote.
    pub(super) fn usual_literal(&self, node: Node) -> Option<String> {
        let text = self.text_of(node);
        if node.is_named() && matches!(node.kind(), "number" | "integer" | "float") {
            return Some(text.to_lowercase());
        }
        let string = is_string(node).then(|| text.replace("\r\n", "\n"))?;
        let is_key = node.parent().is_some_and(|pair| pair.kind() == "pair" && pair.child(0) == Some(node));
        let bare = string.trim_matches(['\'', '"']);
        Some(match self.language?.name {
            "javascript" | "typescript" | "tsx" if is_key && is_identifier(bare) => bare.to_owned(),
            "javascript" | "typescript" | "tsx" | "python" => string.replace('\'', "\"").replace("\\\"", "\""),
            _ => string,
        })
    }
}
