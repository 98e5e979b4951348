//! `extract-highlights`, the probabilistic boundary, and the judge that is inserted after it.

use std::sync::Arc;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::host::Host;
use super::load_change::CHANGE;
use super::load_context::CONTEXT;
use super::parse_input::{PARSED, map_docs};
use super::state::MESSAGE;
use crate::cards::censor::Censor;
use crate::checks::message::statements::Voice;
use crate::checks::{Page, message};
use crate::documents::Document;
use crate::index::sigmap::{self, Listing};
use crate::judge;
use crate::runtime::{Anchor, Class, Contract, Field, Judge, Judgement, Skill, Step, Value};
use crate::text::{Span, Text, count};

pub const HIGHLIGHTS: Field<Highlights> = Field::new("highlights");

const NAME: &str = "extract-highlights";
const INVENTIONS_SHOWN: usize = 5;

/// What is worth checking. Each highlight is a span of its text, so none can say what the author did not.
#[derive(Default)]
pub struct Highlights {
    /// Each parsed text, with the references in it.
    pub references: Vec<Page>,
    /// The key sentences of the input.
    pub statements: Vec<Span>,
    /// The message, with the claims in its prose. Only a provider reads those.
    pub description: Option<(Arc<Text>, Vec<Span>)>,
    /// What a model picked although the text does not say it. It counts against the attempt, and is never checked.
    invented: Vec<String>,
    /// The files that SigMap's CONTEXT lists, where it is the input.
    pub listings: Vec<Listing>,
    /// The paths of the confidential cards among the texts.
    pub sensitive: Vec<String>,
    censor: Option<Arc<Censor>>,
}

impl Highlights {
    pub fn count(&self) -> usize {
        self.spans().count()
    }

    /// The text that `statements` and `listings` point into.
    pub fn input(&self) -> Option<&Document> {
        self.references.first().map(|page| &*page.document)
    }

    fn spans(&self) -> impl Iterator<Item = (&Text, &Span)> {
        let references = self
            .references
            .iter()
            .flat_map(|page| page.authored_claims().map(|claim| (&page.document.text, &claim.span)));
        let of_input = self.statements.iter().chain(self.listings.iter().map(|listing| &listing.path));
        let described = self.description.iter().flat_map(|(text, claims)| claims.iter().map(|span| (&**text, span)));
        references.chain(of_input.filter_map(|span| Some((&self.input()?.text, span)))).chain(described)
    }

    /// The claims among `sentences`: by rules, refined by a provider's model where the user turned one on.
    fn claims(&mut self, step: &mut Step, text: &Text, sentences: &[Span]) -> Result<Vec<Span>> {
        let statements = judge::statements(&text.body, sentences.to_vec());
        let Some(picks) = step.service::<Host>()?.judge.pick_claims(step, text, sentences)? else {
            return Ok(statements);
        };
        step.confidence(picks.confidence);
        self.invented.clone_from(&picks.invented);
        Ok(picks.refine(&text.body, sentences, &statements))
    }
}

impl Value for Highlights {
    fn to_json(&self) -> Json {
        let mut tests = FxHashMap::default();
        let shown = self.spans().filter(|&(text, span)| {
            let test =
                tests.entry(&text.name).or_insert_with(|| self.censor.as_ref().map(|censor| censor.test_for(text)));
            !self.sensitive.contains(&text.name) && test.iter().all(|is_shown| is_shown(span))
        });
        shown
            .map(|(text, span)| {
                json!({ "path": text.name, "line": text.line_of(span.start), "text": text.body.get(span.clone()) })
            })
            .collect()
    }

    fn checkpoint(&self) -> Json {
        let references =
            self.references.iter().map(|page| (page.document.text.name.clone(), json!(page.authored_claims().count())));
        let statements = self.statements.iter().map(|span| json!([span.start, span.end]));
        json!({
            "references": references.collect::<Json>(),
            "statements": statements.collect::<Json>(),
            "listings": self.listings.len(),
        })
    }
}

pub struct ExtractHighlights;

impl Skill for ExtractHighlights {
    fn contract(&self) -> Contract {
        let anchor = |input: &str, picked: &[&str]| Anchor {
            input: json!({ "input": input }),
            output: json!({ "highlights": picked.iter().map(|text| json!({ "text": text })).collect::<Json>() }),
        };
        Contract::new(NAME, Class::Probabilistic)
            .does("picks the references and the key sentences that are worth checking")
            .does_not("reword them, or decide whether they are true")
            .reads(PARSED)
            .may_read(CHANGE)
            .may_read(CONTEXT)
            .may_read(MESSAGE)
            .writes(HIGHLIGHTS)
            .anchor(anchor(
                "Refunds are issued in `src/pay.rs`.",
                &["src/pay.rs", "Refunds are issued in `src/pay.rs`."],
            ))
            .anchor(anchor(
                "# Limits\n\nA refund expires after 30 days. Any questions?",
                &["A refund expires after 30 days."],
            ))
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let parsed = step.get(PARSED)?;
        let sensitive = parsed.docs.iter().filter(|parsed| parsed.sensitive).map(|parsed| parsed.doc.text.name.clone());
        let host = step.service::<Host>()?;
        let censor = Some(Arc::clone(&host.censor));
        let mut highlights = Highlights { sensitive: sensitive.collect(), censor, ..Highlights::default() };
        if let Some(query) = step.find(CONTEXT)?.as_ref().and_then(|context| context.input()) {
            highlights.listings = sigmap::listings(&query.body);
        }
        // SigMap's signatures are digests and not code, so only the listings of its file are claims.
        let is_listing = !highlights.listings.is_empty();
        let read = if step.find(CHANGE)?.is_some() { Page::of_doc } else { Page::of_answer };
        highlights.references = map_docs(&parsed.docs, |parsed| {
            let mut page = read(Arc::clone(&parsed.doc));
            page.claims.retain(|_| !is_listing);
            page
        });
        step.confidence(1.0);
        if let (Some(message), Some(change)) = (
            step.find(MESSAGE)?,
            host.change().filter(|_| host.judge.has_provider() && host.voice == Voice::Description),
        ) {
            let sentences = sentences(&message, message::read(&message, change, Voice::Description).prose);
            let claims = highlights.claims(step, &message, &sentences)?;
            highlights.description = Some((message, claims));
        } else if let Some(input) = parsed.docs.first().filter(|_| !is_listing)
            && step.find(CHANGE)?.is_none()
        {
            let (text, body) = (&input.doc.text, input.doc.body());
            highlights.statements =
                highlights.claims(step, text, &sentences(text, body.map(|block| block.span.clone())))?;
        }
        step.summary(count(highlights.count(), "highlight"));
        step.set(HIGHLIGHTS, highlights)
    }
}

fn sentences(text: &Text, passages: impl IntoIterator<Item = Span>) -> Vec<Span> {
    passages.into_iter().flat_map(|passage| crate::text::sentence::sentences(&text.body, passage)).collect()
}

/// Confirms that the input really says each highlight, and leaves other skills to the judge that it wraps.
pub struct BoundaryJudge(pub Arc<dyn Judge>);

impl Judge for BoundaryJudge {
    fn judge(&self, step: &Step) -> Result<Judgement> {
        if step.contract().name != NAME {
            return self.0.judge(step);
        }
        let highlights = step.get(HIGHLIGHTS)?;
        let all = highlights.count() + highlights.invented.len();
        let said = highlights.spans().filter(|(text, span)| says(text, span)).count();
        let score = if said == all { 1.0 } else { said as f64 / all as f64 };
        let invented =
            highlights.invented.iter().take(INVENTIONS_SHOWN).map(|claim| format!("; it does not say \"{claim}\""));
        let reason = format!("the input says {said} of {}{}", count(all, "highlight"), invented.collect::<String>());
        Ok(Judgement { score, reason })
    }
}

fn says(text: &Text, span: &Span) -> bool {
    text.body.get(span.clone()).is_some_and(|text| !text.trim().is_empty())
}
