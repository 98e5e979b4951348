//! What a commit message or a pull request's description says about its change.

mod grammar;
mod passages;
mod subject;
mod trailers;
mod vocabulary;
mod words;

pub use subject::{Shape, Subject};
pub use trailers::trailers;

use crate::text::{Span, Text};

/// A paragraph of more bytes than this is pasted data.
pub const LONGEST_PASSAGE: usize = 8000;

/// One thing that a message says of one file or name.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub action: Action,
    pub subject: Subject,
    pub force: Force,
    /// A title is about the change itself, while a body also tells of its background.
    pub in_title: bool,
}

/// How surely the words mean what the statement says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// Negated, supposed, or said of another time. It is never a fault.
    Aside,
    /// Open to another reading, so at most a warning.
    Loose,
    Firm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Add,
    Remove,
    Edit,
    /// Where something was mended: "fix the crash in `a.rs`".
    Locate,
    /// Used or handled, which other people's things can be too.
    Affect,
    /// Nothing is said but that it exists.
    Cite,
}

/// The statements in the author's own words. `comment` starts the lines that git is yet to strip, if any.
pub fn statements(message: &Text, comment: Option<&str>) -> Vec<Statement> {
    let body = &message.body;
    readable(body, comment).flat_map(|passage| grammar::statements(body, &passage)).collect()
}

/// The passages that `statements` reads, but for the steps of a squashed branch, which later ones may have undone.
pub fn prose(message: &Text, comment: Option<&str>) -> Vec<Span> {
    readable(&message.body, comment).filter(|passage| !passage.is_step).map(|passage| passage.span).collect()
}

/// The passages that are not read, for their length.
pub fn too_long(message: &Text, comment: Option<&str>) -> Vec<Span> {
    let spans = about_the_change(&message.body, comment).into_iter().map(|passage| passage.span);
    spans.filter(|span| span.len() > LONGEST_PASSAGE).collect()
}

fn readable(body: &str, comment: Option<&str>) -> impl Iterator<Item = passages::Passage> {
    about_the_change(body, comment).into_iter().filter(|passage| passage.span.len() <= LONGEST_PASSAGE)
}

fn about_the_change(body: &str, comment: Option<&str>) -> Vec<passages::Passage> {
    let passages = passages::of(body, comment);
    let Some(title) = passages.first().map(|first| &body[first.span.clone()]) else { return Vec::new() };
    if is_about_other_commits(title) || is_from_dependency_bot(body) {
        return Vec::new();
    }
    passages
}

/// Whether a message is worth the making of its diff.
pub fn says_anything(message: &Text) -> bool {
    !statements(message, None).is_empty() || !too_long(message, None).is_empty()
}

/// The first line that git would keep.
pub fn title<'a>(body: &'a str, comment: Option<&str>) -> Option<&'a str> {
    passages::of(body, comment).first().map(|first| &body[first.span.clone()])
}

/// Merges, reverts and fixups repeat the words of commits whose changes are not theirs.
fn is_about_other_commits(title: &str) -> bool {
    const OPENINGS: [&str; 12] = [
        "merge branch",
        "merge pull request",
        "merge remote-tracking",
        "merge tag",
        "merge commit",
        "merged pr",
        "revert",
        "reapply",
        "fixup!",
        "squash!",
        "amend!",
        "squashed ",
    ];
    let title = title.to_lowercase();
    OPENINGS.iter().any(|opening| title.starts_with(opening)) || title.contains("revert \"")
}

/// Their messages quote the release notes of other projects.
fn is_from_dependency_bot(body: &str) -> bool {
    const MARKS: [&str; 5] = [
        "updated-dependencies:",
        "Bumps [",
        "@dependabot rebase",
        "This PR contains the following updates",
        "<!--renovate",
    ];
    MARKS.iter().any(|mark| body.contains(mark))
}
