//! Whether a place in a source lies in a comment, in a string or in tests.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tree_sitter::Node;

use super::Source;
use crate::languages::lexer::Context;
use crate::languages::syntax::children;
use crate::text::Span;

/// What a check can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Comments,
    Strings,
    Tests,
}

impl Source {
    /// Whether all of `span` lies in such a part. Tests that only a file's path tells are the caller's to know.
    pub fn is_in(&self, part: Part, span: &Span) -> bool {
        let (body, found) = (&self.text.body, &self.text.body[span.clone()]);
        let span = &if found.trim().is_empty() { span.clone() } else { crate::text::span_in(body, found.trim()) };
        let Some(tree) = self.tree() else {
            let all = self.enclosures();
            let last = all[..all.partition_point(|(around, _)| around.start <= span.start)].last();
            let context = last.filter(|(around, _)| span.end <= around.end).map(|&(_, context)| context);
            return matches!(
                (part, context),
                (Part::Comments, Some(Context::Comment)) | (Part::Strings, Some(Context::String))
            );
        };
        let around = tree.nodes_around(span);
        match part {
            Part::Comments => around.iter().any(|&node| self.is_comment(node)),
            Part::Strings => {
                let is_code = |kind: &str| kind.contains("interpolation") || kind.ends_with("substitution");
                around.iter().rev().take_while(|node| !is_code(node.kind())).any(|&node| is_string(node))
            }
            Part::Tests => around.iter().any(|&node| self.is_test(node)),
        }
    }

    /// Whether Rust's `mod NAME;` stands here for tests alone.
    pub fn declares_test_module(&self, name: &str) -> bool {
        let is_it = |item: &Node| {
            item.kind() == "mod_item" && item.child_by_field_name("name").is_some_and(|it| self.text_of(it) == name)
        };
        let items = self.text.body.contains(name).then(|| self.tree()).flatten().map(|tree| children(tree.root()));
        items.into_iter().flatten().filter(is_it).any(|item| self.is_test(item))
    }

    pub(super) fn text_of(&self, node: Node) -> &str {
        self.text.body.get(node.byte_range()).unwrap_or_default()
    }

    /// Python's docstrings are comments too.
    pub(super) fn is_comment(&self, node: Node) -> bool {
        let is_docstring = || {
            self.language.is_some_and(|language| language.name == "python")
                && node.child_count() == 1
                && node.child(0).is_some_and(|only| only.kind() == "string")
        };
        node.kind().ends_with("comment") || node.kind() == "expression_statement" && is_docstring()
    }

    /// Rust and Vitest keep tests in the file that they test.
    fn is_test(&self, node: Node) -> bool {
        let mut inner = children(node).into_iter().filter(|child| child.kind() == "inner_attribute_item");
        let condition = node.child_by_field_name("condition").map(|condition| self.text_of(condition));
        condition.is_some_and(|condition| condition.trim_matches(['(', ')', ' ']) == "import.meta.vitest")
            || attributes_of(node).any(|attribute| marks_test(self.text_of(attribute)))
            || self.language.is_some_and(|language| language.name == "rust")
                && inner.any(|attribute| marks_test(self.text_of(attribute)))
    }
}

pub(super) fn is_string(node: Node) -> bool {
    let kind = node.kind();
    node.is_named()
        && (kind.contains("string") && kind != "concatenated_string" || kind.contains("heredoc") || kind == "nowdoc")
}

/// Rust's attributes stand before their item, and not in it. The nearest comes first.
fn attributes_of(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let before = std::iter::successors(item.prev_named_sibling(), Node::prev_named_sibling);
    before.filter(|node| !node.is_extra()).take_while(|node| node.kind() == "attribute_item")
}

/// `#[test]`, `#[tokio::test]` and `#[cfg(all(test, unix))]`, but not `#[cfg(not(test))]` or `#[cfg(any(test, unix))]`.
fn marks_test(attribute: &str) -> bool {
    let attribute: String = attribute.split_whitespace().collect();
    let inside = attribute.trim_start_matches(['#', '!', '[']).trim_end_matches(']');
    let (name, arguments) = inside.split_once('(').unwrap_or((inside, ""));
    if name != "cfg" {
        return matches!(name.rsplit(':').next(), Some("test" | "rstest" | "test_case" | "bench"));
    }
    let mut depth = 0_usize;
    let mut conditions = arguments.strip_prefix("all(").unwrap_or(arguments).split(',');
    conditions.any(|condition| {
        let is_outermost = depth == 0;
        depth = (depth + condition.matches('(').count()).saturating_sub(condition.matches(')').count());
        is_outermost && condition.trim_end_matches(')') == "test"
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    /// Which of the words `one` to `four` lie in the part.
    fn within(part: Part, path: &str, text: &str) -> String {
        let source = Source::new(Text::new(path, text));
        let is_within = |word: &&str| text.find(word).is_some_and(|at| source.is_in(part, &(at..at + word.len())));
        Vec::from_iter(["one", "two", "three", "four"].into_iter().filter(is_within)).join(" ")
    }

    #[test]
    fn code_inside_a_string_is_code() {
        assert_eq!(within(Part::Strings, "a.ts", "let a: string = `one ${two('three')}` // four"), "one three");
        assert_eq!(within(Part::Strings, "a.py", "a = f'one {two}'"), "one");
        assert_eq!(within(Part::Strings, "a.sh", "echo \"one $(two)\""), "one");
        assert_eq!(within(Part::Strings, "a.jsx", "<p>It's {one} and that's {'two'}</p>"), "two");
    }

    #[test]
    fn comments_are_known_with_a_grammar_and_without() {
        assert_eq!(within(Part::Comments, "a.py", "def f():\n    'one'\n    g('two')  # three"), "one three");
        assert_eq!(within(Part::Comments, "a.php", "<?php one(); # two"), "two");
        assert_eq!(within(Part::Comments, "a.swift", "one(\"// two\") /* three */ four"), "three");
    }

    #[test]
    fn tests_are_what_only_a_test_build_has() {
        let rust = "#[cfg(all(unix, test))]\n// Note\nmod a { fn one() {} }\n#[cfg(not(test))] fn two() {}\n\
                    #[tokio::test(flavor = \"x\")] #[ignore] fn a() { three() }\n\
                    #[cfg(all(unix, any(x, test, y)))] fn four() {}";
        assert_eq!(within(Part::Tests, "a.rs", rust), "one three");
        assert_eq!(within(Part::Tests, "a.rs", "#![cfg(test)]\nfn one() {}"), "one");
        assert_eq!(within(Part::Tests, "a.ts", "one()\nif (import.meta.vitest) { two() }"), "two");
    }
}
