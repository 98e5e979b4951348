//! Shell scripts, and the commands in one.

use tree_sitter::Node;

use super::Language;
use super::syntax::{children, fields};
use super::walk::{Walk, constant_or_variable};
use crate::text::{Span, logical_lines, span_in};

pub fn visit(walk: &mut Walk) {
    match walk.node.kind() {
        "function_definition" => walk.define_function(),
        "variable_assignment" => {
            let name = walk.field("name").filter(|name| name.kind() == "variable_name");
            walk.define(constant_or_variable(walk.field_text("name")), name);
        }
        // In `LANG=C sort`, the variable belongs to the command.
        "command" | "subshell" => {}
        _ => walk.descend(),
    }
}

/// One program with its arguments.
pub struct Simple {
    /// There is at least one. A word that is all in quotes is what is inside them.
    pub words: Vec<Span>,
    /// The file that its output goes to.
    pub output: Option<Span>,
    /// Where the shell or subshell that runs it ends.
    pub shell_end: usize,
}

/// In the order of the text.
pub fn simple_commands(script: &str) -> Vec<Simple> {
    let parse = |text: &str| Language::of_fence("shell")?.tree(text);
    let mut found = Vec::new();
    match parse(script) {
        Some(tree) if !tree.root_node().has_error() || script.lines().count() == 1 => {
            collect(tree.root_node(), 0, &mut found)
        }
        // One line of output or prose must not take those after it along.
        _ => logical_lines(script).for_each(|line| {
            parse(line).into_iter().for_each(|tree| collect(tree.root_node(), span_in(script, line).start, &mut found));
        }),
    }
    found
}

fn collect(root: Node, offset: usize, found: &mut Vec<Simple>) {
    let span = |node: Node| {
        let is_quoted =
            matches!(node.kind(), "string" | "raw_string") && !node.has_error() && node.byte_range().len() >= 2;
        node.start_byte() + offset + usize::from(is_quoted)..node.end_byte() + offset - usize::from(is_quoted)
    };
    let mut pending = vec![(root, usize::MAX, None)];
    while let Some((node, mut shell_end, mut output)) = pending.pop() {
        match node.kind() {
            "subshell" | "command_substitution" => shell_end = node.end_byte() + offset,
            "redirected_statement" => {
                let writes = |it: &Node| it.child(0).is_some_and(|sign| matches!(sign.kind(), ">" | ">>"));
                output = fields(node, "redirect")
                    .into_iter()
                    .find(writes)
                    .and_then(|it| it.child_by_field_name("destination"));
            }
            "command" => {
                let name = node.child_by_field_name("name").filter(|name| !name.byte_range().is_empty());
                let words: Vec<_> = name.into_iter().chain(fields(node, "argument")).map(span).collect();
                found.extend(name.map(|_| Simple { words, output: output.take().map(span), shell_end }));
            }
            _ => {}
        }
        pending.extend(children(node).into_iter().rev().map(|child| (child, shell_end, output)));
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline;

    #[test]
    fn functions_and_global_variables() {
        let source = "export PREFIX=/usr\nif true; then jobs=2; fi\nLANG=C sort\nbuild_all() { local step=1; }\n";
        assert_eq!(outline("build.sh", source), "Constant PREFIX, Variable jobs, Function build_all");
    }
}
