//! The arguments of Rust's macros, which its grammar leaves as bare tokens.

use super::Source;
use super::grammar::Tree;
use crate::text::Span;

impl Source {
    /// The tree of the text with each `name!(…)` and `name![…]` written as the call `name_(…)`, and each `name! {…}` as
    /// a block. No offset moves.
    pub(super) fn tree_of_macros(&self) -> Option<&Tree> {
        let parse = || {
            let (language, tree) = (self.language.filter(|language| language.name == "rust")?, self.tree()?);
            let mut text = self.text.body.clone();
            for arguments in tree.code.root().dfs().filter(|node| node.kind() == "token_tree") {
                let Span { start, end } = arguments.range();
                let Some(name) =
                    text[..start].trim_end().strip_suffix('!').filter(|it| it.ends_with(char::is_alphanumeric))
                else {
                    continue;
                };
                let (mark, inside) = (name.len(), &text[start..end]);
                if inside.starts_with(['(', '[']) && inside.ends_with([')', ']']) {
                    text.replace_range(mark..=mark, "_");
                    text.replace_range(start..=start, "(");
                    text.replace_range(end - 1..end, ")");
                } else if inside.starts_with('{') {
                    text.replace_range(mark..=mark, ";");
                }
            }
            (text != self.text.body).then(|| Tree::of(language, &text))?
        };
        self.tree_of_macros.get_or_init(parse).as_ref()
    }

    /// Whether `span` is among the arguments of a macro that is called, and not in one that is defined.
    pub(super) fn is_in_macro_call(&self, span: &Span) -> bool {
        let around = self.tree().map(|tree| tree.nodes_around(span)).unwrap_or_default();
        around.windows(2).any(|pair| [pair[0].kind(), pair[1].kind()] == ["macro_invocation", "token_tree"])
    }
}
