//! What the checks of members and of arguments share: the expression that a claim starts from.

use std::sync::Arc;

use super::{Binding, Context, Reason, Site};
use crate::index::Fact;
use crate::index::api::{Lookup, Open, Value};
use crate::languages::example::Step;
use crate::languages::{Ecosystem, Expr};
use crate::text::spelling::{self, Among, Slip};
use crate::text::word::is_compound;

/// No scope has this name, so looking it up tells whether the scope is closed.
pub const NO_NAME: &str = "?";
/// In an open scope, a shorter name is one slip from a real one by chance.
const SLIP_LENGTH: usize = 6;

/// A receiver or a callee, followed back to an import or to a name that the doc does not bind.
#[derive(Clone, Debug)]
pub struct Subject {
    pub expr: Expr,
    pub ecosystem: Option<Ecosystem>,
}

impl Subject {
    /// Nothing is known of what starts from a name that the doc's own examples define.
    fn known<'a>(&'a self, context: &Context) -> &'a Expr {
        match self.expr.root() {
            Expr::Name(name) if context.claim.site == Site::Fence && context.page.defines(name) => &Expr::Unknown,
            _ => &self.expr,
        }
    }

    pub fn value(&self, context: &Context) -> Arc<Value> {
        context.index.value_of(self.known(context), self.ecosystem)
    }

    pub fn member(&self, context: &Context, name: &str) -> Arc<Lookup> {
        context.index.member_of(self.known(context), self.ecosystem, name)
    }

    pub fn slot(&self, context: &Context, steps: &[Step]) -> Arc<Lookup> {
        context.index.slot_of(self.known(context), self.ecosystem, steps)
    }

    pub fn is_imported(&self) -> bool {
        matches!(self.expr.root(), Expr::Module(_))
    }

    /// How surely the doc means the project's own thing, and not another of the same name.
    pub fn binding(&self, context: &Context) -> Binding {
        let is_fence = context.claim.site == Site::Fence;
        let is_value = || self.expr.parts().any(|part| matches!(part, Expr::Call(_) | Expr::Instance(_)));
        let Expr::Name(root) = self.expr.root() else {
            // Prose may use a snippet's variable for any value of its kind.
            return if !is_fence && is_value() { Binding::Plain } else { Binding::Bound };
        };
        match () {
            () if context.page.defines(root) || context.index.borrows(root) => Binding::Loose,
            () if !is_fence => Binding::Bare,
            // An example often calls its variable what the package is called.
            () if context.index.project().is_named(root) && root.starts_with(char::is_lowercase) => Binding::Loose,
            () if is_compound(root) => Binding::Bound,
            () if root.starts_with(char::is_uppercase) => Binding::Plain,
            () => Binding::Loose,
        }
    }

    pub fn depends_on(&self) -> impl Iterator<Item = Fact<'_>> {
        let facts = self.expr.parts().flat_map(|part| match part {
            Expr::Module(module) => module.rsplit(['.', '/']).map(Fact::File).collect(),
            Expr::Name(name) | Expr::Member(_, name) => vec![Fact::Name(name)],
            _ => Vec::new(),
        });
        facts.chain([Fact::Inheritance])
    }
}

pub fn reason(open: Open) -> Reason {
    match open {
        Open::Unlisted | Open::Dynamic => Reason::Wildcard,
        Open::ForeignBase => Reason::ForeignBase,
        Open::Unread => Reason::Unreadable,
    }
}

/// The one of `known` that `written` is a slip for. An open scope may well have both, so there it must be a close one.
pub fn slip<'a>(
    context: &Context,
    written: &str,
    known: impl Iterator<Item = &'a str>,
    is_closed: bool,
) -> Option<Slip> {
    let near = known
        .filter(|&real| real != written)
        .filter_map(|real| Some((spelling::distance(written, real, Among::Names)?, real)));
    let (edits, meant) = near.min()?;
    let is_close = written.len() >= SLIP_LENGTH
        && (edits == 0 || edits == 1 && context.index.uses(written).iter().all(|it| !it.is_exact));
    (is_closed || is_close).then_some(Slip::near(context.rewritten(written, meant)?))
}
