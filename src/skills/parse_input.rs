//! `parse-input`: texts to Markdown blocks with positions.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};

use super::host::Host;
use super::load_change::CHANGE;
use super::load_context::CONTEXT;
use super::state::INPUT;
use crate::cards::{self, censor::Censor};
use crate::documents::{BlockKind, Document, Origin};
use crate::git::{Repo, Unreadable, Version};
use crate::model::finding::{Finding, Severity};
use crate::model::parallel;
use crate::model::rule::Rule;
use crate::runtime::{Class, Contract, Field, Skill, Step, Value, halt};
use crate::text::{Text, count};

pub const PARSED: Field<Parsed> = Field::new("parsed");
const UNREAD: Field<Vec<Finding>> = Field::new("unread");

pub const UNREADABLE_DOC: Rule = Rule {
    id: "unreadable-doc",
    severity: Severity::Warning,
    summary: "A doc or a card could not be read, so nothing in it was checked. It lowers the run's coverage, and a \
              run halts below 70%.",
    before: "# docs/dump.md is larger than 16 MiB\ndocs:\n  exclude: []",
    after: "docs:\n  exclude: [docs/dump.md]",
};

/// Below this many docs, starting threads costs more than it saves.
const PARALLEL_FROM: usize = 16;

pub struct Parsed {
    pub docs: Vec<ParsedDoc>,
    /// How many docs could not be read.
    pub unread: usize,
    censor: Arc<Censor>,
}

pub struct ParsedDoc {
    pub doc: Arc<Document>,
    /// A confidential card, whose words go no further than the checks.
    pub sensitive: bool,
}

impl Value for Parsed {
    fn to_json(&self) -> Json {
        let describe = |ParsedDoc { doc, .. }: &ParsedDoc| {
            let is_shown = self.censor.test_for(&doc.text);
            let blocks =
                doc.blocks.iter().filter(|block| block.origin == Origin::Author && block.kind != BlockKind::Definition);
            let blocks = blocks.filter(|block| is_shown(&block.span));
            let blocks = blocks
                .map(|block| json!({ "line": doc.text.line_of(block.span.start), "text": doc.slice(&block.span) }));
            json!({ "path": doc.text.name, "blocks": blocks.collect::<Json>() })
        };
        self.docs.iter().filter(|parsed| !parsed.sensitive).map(describe).collect()
    }

    fn checkpoint(&self) -> Json {
        self.docs
            .iter()
            .map(|ParsedDoc { doc, .. }| json!({ "path": doc.text.name, "blocks": doc.blocks.len() }))
            .collect()
    }
}

pub struct ParseInput;

impl Skill for ParseInput {
    fn contract(&self) -> Contract {
        Contract::new("parse-input", Class::Deterministic)
            .does("splits the docs, or the input, into blocks with positions")
            .does_not("decide what is worth checking")
            .may_read(CHANGE)
            .may_read(INPUT)
            .may_read(CONTEXT)
            .writes(PARSED)
            .writes_findings(UNREAD)
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let host = step.service::<Host>()?;
        let (mut docs, mut unread) = (Vec::new(), Vec::new());
        if let (Some(loaded), Some(repo)) = (step.find(CHANGE)?, &host.repo) {
            for (version, parsed) in loaded.docs.iter().zip(map_docs(&loaded.docs, |doc| parse(repo, doc, host))) {
                match parsed {
                    Ok(parsed) => docs.push(parsed),
                    Err(why) => unread.push(Finding::new(
                        &UNREADABLE_DOC,
                        &version.path,
                        format!("`{}` was not checked: {why}", version.path),
                    )),
                }
            }
        } else {
            let (input, context) = (step.find(INPUT)?, step.find(CONTEXT)?);
            let text = input.as_deref().or_else(|| context.as_ref()?.input());
            let text = text.ok_or_else(|| halt("there is no input; name one with --input FILE"))?;
            let sensitive = cards::is_sensitive(text, &host.settings.cards);
            docs.push(ParsedDoc { doc: Arc::new(Document::parse(text.clone())), sensitive });
        }
        let blocks = docs.iter().map(|parsed| parsed.doc.blocks.len()).sum();
        let parsed = Parsed { docs, unread: unread.len(), censor: Arc::clone(&host.censor) };
        let unread: Vec<_> = unread.into_iter().filter_map(|finding| host.settings.levelled(finding)).collect();
        step.summary(format!("{} in {}", count(blocks, "block"), count(parsed.docs.len(), "text")));
        step.set(UNREAD, unread)?;
        step.set(PARSED, parsed)
    }
}

fn parse(repo: &Repo, version: &Version, host: &Host) -> Result<ParsedDoc, Unreadable> {
    let text = Text::new(&version.path, repo.text(version.id)?);
    let sensitive = cards::is_sensitive(&text, &host.settings.cards);
    Ok(ParsedDoc { doc: Arc::new(Document::of_file(text)), sensitive })
}

/// Maps docs in order, on every core where there are many.
pub fn map_docs<T: Sync, U: Send>(docs: &[T], work: impl Fn(&T) -> U + Send + Sync) -> Vec<U> {
    parallel::map(docs, PARALLEL_FROM, work)
}
