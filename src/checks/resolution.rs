//! What a check answers with.

use crate::index::{Certainty, Declared};
use crate::model::rule::Rule;

#[derive(Clone)]
pub enum Resolution {
    Found(Target),
    /// Its scope does not have it.
    Absent(Problem),
    /// It is there, but not as the doc states.
    Mismatch(Problem),
    Unknown(Reason),
}

/// What a reference resolves to.
#[derive(Clone)]
pub struct Target {
    /// The rule that its loss raises.
    pub rule: &'static Rule,
    /// Empty for what is in no file.
    pub path: String,
    pub line: Option<u32>,
    pub fit: Fit,
    pub declared: Option<Declared>,
    /// What is wrong with the reference by the rules that are known, where only a guess finds this.
    pub doubt: Option<Box<Problem>>,
}

/// How surely a doc means what was found, from the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    /// It lies beyond where the doc points, as the end of a longer path or a test's helper does.
    Distant,
    /// It is a member of something that the doc does not name.
    Member,
    /// The match may be chance: a common file name, a parameter of some function, another package's private name.
    Chance,
}

#[derive(Clone)]
pub struct Problem {
    pub rule: &'static Rule,
    /// The name or the path that does not hold.
    pub subject: String,
    /// One whole sentence, without its full stop.
    pub message: String,
    pub binding: Binding,
    /// Why not everything in its scope can be listed. `None` for a closed scope.
    pub open: Option<Reason>,
}

/// What the way in which a reference is written says of whose it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    /// Its syntax says that it is this repository's.
    Bound,
    /// A call, a path or a command that is this repository's if the text is about it.
    Bare,
    /// A name that is this repository's if those beside it are.
    Plain,
    /// It could be anyone's.
    Loose,
}

/// Why nothing is known of a reference, or why its scope is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    NoReference,
    External,
    Foreign,
    DefinedInDoc,
    Outside,
    Unreadable,
    CommonWord,
    UnknownFolder,
    HiddenAnchors,
    UnlistedCommands,
    Mentioned,
    Used,
    DeclaredElsewhere,
    ForeignBase,
    Wildcard,
    BuiltBySource,
    SiteRoute,
    GitIgnored,
}

impl Reason {
    /// Its id, and what that means.
    pub fn described(self) -> (&'static str, &'static str) {
        match self {
            Self::NoReference => ("no-reference", "it does not look like anything that is checked"),
            Self::External => ("external", "it does not lead to a file of a repository, or to its site"),
            Self::Foreign => ("foreign", "it belongs to a dependency, another tool or another repository"),
            Self::DefinedInDoc => ("defined-in-doc", "the doc defines it, or tells the reader to create it"),
            Self::Outside => {
                ("outside", "it leads out of the repository, into a submodule, or past what this clone has")
            }
            Self::Unreadable => ("unreadable", "the file that would decide it cannot be read"),
            Self::CommonWord => ("common-word", "it is one plain word, which could mean anything"),
            Self::UnknownFolder => ("unknown-folder", "it does not name a file in one of the repository's folders"),
            Self::HiddenAnchors => ("hidden-anchors", "a site may give the page anchors that its source does not show"),
            Self::UnlistedCommands => {
                ("unlisted-commands", "the program's flags, commands or tasks are not listed here")
            }
            Self::Mentioned => ("mentioned", "a comment, a string, an example or a data file has the word"),
            Self::Used => ("used", "the code uses it, so something that was not read declares it"),
            Self::DeclaredElsewhere => {
                ("declared-elsewhere", "something that the doc is less likely to mean has this name")
            }
            Self::ForeignBase => ("foreign-base", "its type inherits from one that is not in the repository"),
            Self::Wildcard => ("wildcard", "an include, a pattern or a wildcard import may provide it"),
            Self::BuiltBySource => ("built-by-source", "the source spells it out, or builds it from parts"),
            Self::SiteRoute => ("site-route", "it may be a route or a redirect of the docs site"),
            Self::GitIgnored => ("git-ignored", "git ignores it, so it may be made by a build or by each user"),
        }
    }

    /// Whether this could still provide something that is known to have been removed.
    pub fn can_supply(self) -> bool {
        use Reason::{BuiltBySource, DeclaredElsewhere, ForeignBase, GitIgnored, SiteRoute, Used, Wildcard};
        matches!(self, Used | DeclaredElsewhere | ForeignBase | Wildcard | BuiltBySource | SiteRoute | GitIgnored)
    }
}

/// Something that could provide a reference that does not resolve.
#[derive(Clone, Debug, PartialEq)]
pub struct Supplier {
    pub reason: Reason,
    /// The file, and the word in it, where it is one place in the source.
    pub place: Option<(String, String)>,
}

impl Supplier {
    /// The file at `path`, which spells `word` out.
    pub fn spelt(path: String, word: String) -> Self {
        Self { reason: Reason::BuiltBySource, place: Some((path, word)) }
    }
}

impl From<Reason> for Supplier {
    fn from(reason: Reason) -> Self {
        Self { reason, place: None }
    }
}

#[derive(Clone, Debug)]
pub struct Successor {
    /// A replacement for the whole reference.
    pub text: String,
    pub certainty: Certainty,
}

impl Problem {
    /// Whether it is surely about a scope of the repository's, all of which is known.
    pub fn is_closed(&self) -> bool {
        self.binding == Binding::Bound && self.open.is_none()
    }
}

impl Target {
    pub fn file(rule: &'static Rule, path: &str, fit: Fit) -> Self {
        Self { rule, path: path.to_owned(), line: None, fit, declared: None, doubt: None }
    }

    pub fn line(rule: &'static Rule, path: &str, line: u32) -> Self {
        Self { line: Some(line), ..Self::file(rule, path, Fit::Exact) }
    }

    pub fn declaration(rule: &'static Rule, declared: Declared, fit: Fit) -> Self {
        Self {
            rule,
            path: declared.path.clone(),
            line: Some(declared.line),
            fit,
            declared: Some(declared),
            doubt: None,
        }
    }

    pub fn doubted(self, problem: Problem) -> Self {
        Self { fit: Fit::Distant, doubt: Some(Box::new(problem)), ..self }
    }
}
