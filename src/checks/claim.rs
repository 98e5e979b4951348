//! One thing that a text says exists, and what its check may consult.

use super::{Page, Resolution, Successor, Supplier, Target};
use crate::index::classify::Audience;
use crate::index::{Declared, Earlier, Fact, Index};
use crate::text::Span;
use crate::text::path::{ancestors, parent};
use crate::text::spelling::Slip;

#[derive(Debug)]
pub struct Claim {
    pub kind: &'static str,
    /// The reference as written.
    pub span: Span,
    /// Its position among its document's tokens.
    pub token: usize,
    pub site: Site,
    pub reference: Box<dyn Reference>,
}

/// Where a reference stands, which tells how deliberate it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Site {
    /// In a code span, or a link's target.
    Span,
    /// In a fenced block.
    Fence,
    /// In running text, with no markup.
    Prose,
}

/// What a claim refers to. Two that print alike must resolve alike.
pub trait Reference: std::fmt::Debug + Send + Sync {
    /// The facts whose loss could make it stop resolving. The hook reads a doc only when a change takes one away.
    fn depends_on(&self) -> Vec<Fact<'_>>;

    /// Those of them whose loss an audit looks for in history. Each costs a search, so they are the ones that it is about.
    fn subjects(&self) -> Vec<Fact<'_>> {
        self.depends_on()
    }

    fn resolve(&self, context: &Context) -> Resolution;

    /// Whether a reader or an agent follows it whatever the sentence around it says, as with a link.
    fn is_followed(&self) -> bool {
        false
    }

    /// Whether it counts only when a change takes its target away. An audit and a new text then pass over it.
    fn is_in_passing(&self) -> bool {
        false
    }

    /// What could provide it although it does not resolve. This may be costly, and is asked only before a finding.
    fn suppliers(&self, _: &Context) -> Vec<Supplier> {
        Vec::new()
    }

    /// The whole reference as it was probably meant, if it is one slip from something real.
    fn nearest(&self, _: &Context) -> Option<Slip> {
        None
    }

    /// The declaration that it was held against and does not agree with, such as the type that lacks a member.
    fn scope(&self, _: &Context) -> Option<Declared> {
        None
    }

    /// The whole reference as it must be written now, given that it resolved to `target` in `earlier`.
    fn successor(&self, _: &Context, _target: &Target, _earlier: &Earlier) -> Option<Successor> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub index: &'a Index,
    pub page: &'a Page,
    pub claim: &'a Claim,
    /// Where the doc's relative paths start from. Before a change, this is where the doc was then.
    pub path: &'a str,
}

impl<'a> Context<'a> {
    /// For a claim whose doc lies where its page says.
    pub fn new(index: &'a Index, page: &'a Page, claim: &'a Claim) -> Self {
        Self { index, page, claim, path: page.path() }
    }

    /// The reference as written.
    pub fn text(&self) -> &'a str {
        self.page.document.slice(&self.claim.span)
    }

    pub fn audience(&self) -> Audience {
        self.page.audience
    }

    /// Whether the text is for people who have this repository before them.
    pub fn is_for_insiders(&self) -> bool {
        self.audience() >= Audience::Contributors
    }

    pub fn folder(&self) -> &'a str {
        parent(self.path)
    }

    /// The doc's folder and those above it, from which a reader would try a relative path.
    pub fn folders(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        ancestors(self.path)
    }

    /// The reference with its last `old` replaced.
    pub fn rewritten(&self, old: &str, new: &str) -> Option<String> {
        let (before, after) = self.text().rsplit_once(old)?;
        Some(format!("{before}{new}{after}"))
    }
}
