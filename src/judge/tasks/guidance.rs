//! A change, against the prose of a card that applies to it.

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::Task;
use super::evidence::Evidence;
use crate::decide;
use crate::judge::caller::Caller;
use crate::judge::patch::Patch;
use crate::judge::reading::quote;
use crate::model::finding::{Finding, Severity};
use crate::model::rule::Rule;
use crate::text::{Span, Text, one_line};

pub const AGAINST_CARD: Rule = Rule {
    id: "against-card",
    severity: Severity::Warning,
    summary: "A provider's model finds that a changed line goes against the prose of a card that applies, \
              such as \"Amounts are integer cents\". It is an error where the card says `binding: true`.",
    before: "let fee = total as f64 * 0.03;",
    after: "let fee = total * 3 / 100;",
};

const TEMPLATE: &str = include_str!("prompts/guidance.jinja");
pub(super) const ANCHORS: &str = include_str!("prompts/guidance.anchors.yaml");

/// A vendored folder or a generated file must not turn into hundreds of calls.
const MAX_CALLS: usize = 8;

/// What the judge needs to know of a card.
pub struct Guidance<'a> {
    pub id: &'a str,
    pub text: &'a str,
    pub is_binding: bool,
    pub covers: &'a dyn Fn(&str) -> bool,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Reply {
    breaches: Vec<Breach>,
}

#[derive(Deserialize, JsonSchema)]
struct Breach {
    rule: String,
    source: String,
    quote: String,
    reason: String,
}

pub fn review(caller: &Caller, card: &Guidance, patch: &Patch) -> Result<Vec<Finding>> {
    let task = Task::<Reply>::new(caller, TEMPLATE, ANCHORS)?;
    let files = patch.diffs.iter().zip(&patch.files);
    let in_scope = files.filter(|(_, file)| file.paths.iter().any(|path| (card.covers)(path))).map(|(diff, _)| diff);
    let (prose, room) = (Text::new(card.id, card.text), task.room(&json!({"guidance": "", "diff": []}))?);
    let pieces = Evidence::parts([&prose], room / 2);
    let parts = Evidence::parts(in_scope, room - prose.body.len().min(room / 2));
    let calls = pieces.len() * parts.len();
    if calls > 1 {
        let read = if calls > MAX_CALLS { format!("only the first {MAX_CALLS} were") } else { "each was".to_owned() };
        caller.step.notice(format!(
            "{} and its diff are too long for the model; they were split into {calls} parts, and {read} judged",
            card.id
        ));
    }
    let pieces = pieces.iter().flat_map(Evidence::excerpts).map(|(_, span)| &prose.body[span]);
    let mut findings = Vec::new();
    for (piece, part) in pieces.flat_map(|piece| parts.iter().map(move |part| (piece, part))).take(MAX_CALLS) {
        let asked = task.ask(&json!({"guidance": piece, "diff": part.to_json()}))?;
        let placed: Vec<_> = asked.reply.breaches.iter().filter_map(|b| b.finding(card, part, patch)).collect();
        if placed.len() == asked.reply.breaches.len() {
            asked.keep();
        } else {
            let fault = "its quotes are not those of the card and a changed line";
            caller.step.notice(format!("the model saw a breach of {}, which was set aside: {fault}", card.id));
        }
        findings.extend(placed);
    }
    Ok(findings)
}

impl Breach {
    /// Only what the change adds or removes can be blamed on it.
    fn finding(&self, card: &Guidance, part: &Evidence, patch: &Patch) -> Option<Finding> {
        let rule = quote::find(card.text, 0..card.text.len(), &self.rule)?;
        let mut excerpts = part.excerpts().filter(|(diff, _)| diff.name == self.source);
        let (diff, line) = excerpts.find_map(|(diff, span)| Some((diff, changed_line(diff, span, &self.quote)?)))?;
        let written = &diff.body[diff.line_span(line)];
        let added = written.strip_prefix('+');
        let text = added.or(written.strip_prefix('-')).unwrap_or(written).trim();
        let indentation = added.map_or(0, |line| line.chars().take_while(|c| c.is_whitespace()).count() as u32);
        let message = format!("this change goes against the card `{}`: {}", card.id, one_line(&self.reason));
        let start = (patch.line_in_file(&diff.name, line) as u32, indentation + 1);
        Some(Finding {
            severity: decide::against_card(&AGAINST_CARD, card.is_binding),
            excerpt: added.map(str::to_owned),
            note: Some(format!("the card says: {}", one_line(&card.text[rule]))),
            card: Some(card.id.to_owned()),
            ..Finding::new(&AGAINST_CARD, &diff.name, message).at(start, text)
        })
    }
}

/// The first line of the diff that the quote touches and that is no mere context.
fn changed_line(diff: &Text, mut within: Span, quote: &str) -> Option<usize> {
    loop {
        let found = quote::find(&diff.body, within.clone(), quote)?;
        let mut lines = diff.lines_of(&found);
        if let Some(line) = lines.find(|&line| !diff.body[diff.line_span(line)].starts_with([' ', '@'])) {
            return Some(line);
        }
        within.start = found.end;
    }
}
