//! The arguments of Rust's macros, which its grammar leaves as bare tokens.

use super::Source;
use super::grammar::Tree;
use crate::text::Span;

impl Source {
    /// The tree of the text with each `name!(…)` and `name![…]` written as the call `name_(…)`, so that no offset moves.
    pub(super) fn tree_of_macros(&self) -> Option<&Tree> {
        let parse = || {
            let (language, tree) = (self.language.filter(|language| language.name == "rust")?, self.tree()?);
            let mut text = self.text.body.clone();
            for arguments in tree.code.root().dfs().filter(|node| node.kind() == "token_tree") {
                let Span { start, end } = arguments.range();
                let follows_name =
                    text[..start].strip_suffix('!').is_some_and(|it| it.ends_with(char::is_alphanumeric));
                let inside = &text[start..end];
                if follows_name && inside.starts_with(['(', '[']) && inside.ends_with([')', ']']) {
                    text.replace_range(start - 1..=start, "_(");
                    text.replace_range(end - 1..end, ")");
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
