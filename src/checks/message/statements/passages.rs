//! The parts of a message that its author wrote as prose.
//!
//! This goes by lines and not through a Markdown parser, since git's comments, scissors and trailers do.

use super::lines::{Line, SCISSORS, is_full_id, lines, list_item};
use super::trailers::key_and_value;
use super::vocabulary::{self, Section};
use crate::text::Span;

/// The characters from which `core.commentChar=auto` chooses.
const AUTOMATIC_COMMENTS: &str = "#;@!$%^&|:";

#[derive(Debug)]
pub struct Passage {
    pub span: Span,
    pub form: Form,
    pub section: Section,
    /// One step of a squashed branch, which a later step may have undone.
    pub is_step: bool,
    /// Whether a heading, or a line that ends in a colon, says what the list that it is in holds.
    pub is_introduced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Title,
    Paragraph,
    /// Of a list, or a table's row.
    Item,
    /// An item whose box is ticked. Its words may be a template's.
    Ticked,
    /// A fenced block among the notes on testing.
    Commands,
}

pub fn of(body: &str, comment: Option<&str>) -> Vec<Passage> {
    let comment = comment.map(|configured| comment_prefix(body, configured));
    let mut passages: Vec<Passage> = Vec::new();
    let mut section = Section::Plain;
    let (mut is_step, mut in_list, mut skipping) = (false, false, false);
    let mut previous_end = None;
    let (mut after_blank, mut is_introduced) = (true, false);
    for Line { span, is_fence } in lines(body) {
        if is_fence {
            let is_run = section == Section::Testing && !passages.is_empty();
            passages.extend(is_run.then_some(Passage { span, form: Form::Commands, section, is_step, is_introduced }));
            continue;
        }
        let line = &body[span.clone()];
        let content = line.trim_start();
        let item = list_item(content);
        let continues = previous_end.take().is_some_and(|end| body[end..span.start].trim().is_empty());
        let was_after_blank = std::mem::replace(&mut after_blank, content.is_empty());
        if content.is_empty() {
            skipping = false;
            continue;
        }
        if let Some(heading) = heading(content, comment) {
            (section, is_introduced) = (vocabulary::section(heading), true);
            continue;
        }
        let is_stripped = comment.is_some_and(|prefix| line.starts_with(prefix));
        // A comment that git left in, or code like `#[test]`.
        let is_hashed = line.starts_with('#') || content.starts_with('#') && !continues;
        let after_issue = after_issue_number(content);
        if is_stripped || is_hashed && after_issue.is_none() || is_rule(content) {
            continue;
        }
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        in_list = item.is_some() || in_list && (continues || line.len() > content.len());
        skipping = match item {
            Some(item) => item.starts_with("[ ]") || item.starts_with("[]"),
            None => skipping || is_log(content) || is_indented && !in_list || !passages.is_empty() && is_metadata(line),
        };
        if skipping {
            continue;
        }
        is_step |= was_after_blank && line.starts_with("* ") && is_squash(body, passages.first());
        is_step |= !passages.is_empty() && opens_a_commit(content);
        let is_title = passages.is_empty();
        match passages.last_mut() {
            // Some authors leave no blank line below the title.
            Some(open)
                if continues
                    && !(open.form == Form::Title && content.starts_with(char::is_uppercase))
                    && item.is_none()
                    && !content.starts_with('|') =>
            {
                open.span.end = span.end
            }
            _ => {
                let is_item = item.is_some() || content.starts_with('|');
                if !is_item && matches!(section, Section::List(_) | Section::Changes | Section::New) {
                    section = Section::Plain;
                }
                let ticked = item.and_then(|item| item.strip_prefix("[x]").or(item.strip_prefix("[X]")));
                let (form, section) = match ticked {
                    // What is ticked is done, under whichever heading.
                    Some(_) if section == Section::Elsewhere => (Form::Ticked, Section::Plain),
                    Some(_) => (Form::Ticked, section),
                    None if is_title => (Form::Title, section),
                    None if is_item => (Form::Item, section),
                    None => (Form::Paragraph, section),
                };
                // In a title the number is a label. In the body, "#12 removed it" tells of another change.
                let words = ticked.or(item).or(after_issue.filter(|_| is_title)).unwrap_or(content);
                passages.push(Passage {
                    span: span.end - words.len()..span.end,
                    form,
                    section,
                    is_step,
                    is_introduced,
                });
            }
        }
        is_introduced = content.ends_with(':') || is_introduced && in_list;
        previous_end = Some(span.end);
    }
    // The notes of a release tell of earlier commits.
    if passages.first().is_some_and(|title| names_a_release(&body[title.span.clone()])) {
        passages[1..].iter_mut().for_each(|passage| passage.section = Section::Elsewhere);
    }
    passages
}

/// As "chore: release 1.2.0" does.
fn names_a_release(title: &str) -> bool {
    let is_version = |word: &str| {
        word.trim_start_matches('v').split(['.', '-']).take_while(|it| it.parse::<u32>().is_ok()).count() == 3
    };
    let words: Vec<_> = title.split([' ', '(', ')', ':']).filter(|word| !word.is_empty()).collect();
    words.windows(2).any(|pair| pair[0].eq_ignore_ascii_case("release") && is_version(pair[1]))
}

/// A trailer, as opposed to a line like `parser: add …` that only looks like one.
fn is_metadata(line: &str) -> bool {
    const KEYS: [&str; 10] = ["fixes", "closes", "resolves", "refs", "ref", "see", "link", "related", "cc", "bug"];
    key_and_value(line).is_some_and(|(key, _)| key.contains('-') || KEYS.contains(&key.to_lowercase().as_str()))
}

fn comment_prefix<'a>(body: &'a str, configured: &'a str) -> &'a str {
    if configured != "auto" {
        return configured;
    }
    // Git's own comment comes last, so it shows what git chose.
    let last = body.lines().find(|line| line.ends_with(SCISSORS)).or(body.trim_end().lines().last());
    last.and_then(|line| line.get(..1)).filter(|first| AUTOMATIC_COMMENTS.contains(first)).unwrap_or("#")
}

/// What follows an opening `#12` or `#SHOP-12:`.
fn after_issue_number(line: &str) -> Option<&str> {
    let marked = line.strip_prefix('#')?;
    let rest = marked.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
    let is_number = marked[..marked.len() - rest.len()].ends_with(|c: char| c.is_ascii_digit());
    is_number.then(|| rest.trim_start_matches([':', '-', ' ']))
}

/// The words of `## Testing`, `**Testing**` or `Testing:`.
fn heading<'a>(line: &'a str, comment: Option<&str>) -> Option<&'a str> {
    let marked = line.strip_prefix('#').map(|rest| rest.trim_start_matches('#')).filter(|rest| rest.starts_with(' '));
    let emphasised = line.strip_prefix("**").and_then(|rest| rest.trim_end_matches(':').strip_suffix("**"));
    // One `#` also starts git's comments, which are sentences.
    let may_be_comment = comment == Some("#") && !line.starts_with("##");
    let marked = marked.filter(|words| !may_be_comment || words.split_whitespace().count() <= 2);
    let label = emphasised.or(line.strip_suffix(':'));
    let is_label = |words: &&str| {
        words.split(' ').count() <= 4
            && words.starts_with(char::is_uppercase)
            && words.chars().all(|c| c.is_alphabetic() || " -:".contains(c))
    };
    marked.or(label.filter(is_label))
}

fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=_*|: ".contains(c))
}

/// The first line of output that was pasted without a fence.
fn is_log(line: &str) -> bool {
    const OPENINGS: [&str; 14] = [
        "$ ",
        "Traceback (",
        "File \"",
        "error[",
        "error: ",
        "warning: ",
        "panic: ",
        "thread '",
        "FAIL",
        "--- ",
        "diff --git",
        "npm ERR",
        "Caused by: ",
        "Exception in ",
    ];
    let first = line.split(' ').next().unwrap_or_default();
    let is_frame = line.starts_with("at ") && line.ends_with(')') && line.contains(':');
    let is_diagnostic = first.ends_with(':') && first.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok());
    OPENINGS.iter().any(|opening| line.starts_with(opening))
        || first.ends_with("Error:")
        || first.ends_with("Exception:")
        || is_frame
        || is_diagnostic
}

/// As Copybara's `ID by NAME:` and git's `commit ID` do, above each message that they squash.
fn opens_a_commit(line: &str) -> bool {
    let named = line.trim_start_matches("commit ");
    let (id, rest) = named.split_once(' ').unwrap_or((named, ""));
    is_full_id(id) && (rest.starts_with("by ") || line.starts_with("commit "))
}

/// GitHub titles a squash with its number, and lists the branch's commits as starred paragraphs.
fn is_squash(body: &str, title: Option<&Passage>) -> bool {
    let is_numbered = title
        .is_some_and(|title| body[title.span.clone()].rsplit(' ').next().is_some_and(|last| last.starts_with("(#")));
    is_numbered || body.matches("\n\n* ").chain(body.matches("\n\r\n* ")).nth(1).is_some()
}
