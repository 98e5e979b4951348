//! One thing that a text says exists.

use super::stance::Stance;
use crate::model::runner::Runner;
use crate::text::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The reference as written.
    pub span: Span,
    pub subject: Subject,
    pub site: Site,
    pub stance: Stance,
    /// Under a `skillweave: ignore` comment.
    pub exempt: bool,
}

/// Where a reference stands, which tells how deliberate it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// In a code span, or a link's target.
    Span,
    /// In a fenced block.
    Fence,
    /// In running text, with no markup.
    Prose,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// A file or a folder. In a drawing of a tree, `path` joins the entries above the one that is written.
    Path {
        path: String,
        line: Option<u32>,
    },
    Glob(String),
    /// A link's target, decoded. It is empty for an anchor in the same doc.
    Link {
        target: String,
        anchor: Option<String>,
    },
    /// A file on a forge: `repository` is `host/owner/name`, and `path` starts with the branch.
    Url {
        repository: String,
        path: String,
        anchor: Option<String>,
    },
    /// `@path` in an agent's instruction file.
    Include(String),
    Symbol(Symbol),
    /// A module that a snippet imports.
    Module(String),
    /// `is_certain` is false where the word could also be a program, as in `pnpm lint`.
    Script {
        runner: Runner,
        name: String,
        is_certain: bool,
        runs_elsewhere: bool,
    },
    /// `name` has its dashes. `command` is the program that it is passed to, where the text shows one.
    Flag {
        name: String,
        command: Option<String>,
    },
    Subcommand {
        name: String,
        command: String,
    },
    Variable(String),
    /// A key of a configuration file.
    Key(String),
    Commit(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Symbol {
    pub name: String,
    /// What stands before the name, as `a` and `b` do in `a.b.name`.
    pub qualifiers: Vec<String>,
    /// Written with parentheses, or introduced as a function, a class or the like.
    pub is_explicit: bool,
    /// The module from which the doc imports the name or its first qualifier.
    pub origin: Option<String>,
    /// The file that the sentence says it is in.
    pub file: Option<String>,
}

impl Subject {
    /// The word whose presence in the source decides this claim, for the kinds that have one.
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Symbol(Symbol { name, .. })
            | Self::Script { name, .. }
            | Self::Flag { name, .. }
            | Self::Subcommand { name, .. }
            | Self::Variable(name)
            | Self::Key(name) => Some(name),
            _ => None,
        }
    }
}
