//! `validate-coverage`: whether enough could be read, or is said, for a verdict to mean anything.

use std::sync::Arc;

use anyhow::{Result, ensure};
use unicode_segmentation::UnicodeSegmentation;

use super::host::Host;
use super::load_change::{CHANGE, Loaded};
use super::parse_input::{PARSED, Parsed};
use crate::checks::Page;
use crate::documents::Document;
use crate::git::{Kind, Unreadable};
use crate::index::sigmap;
use crate::runtime::{Class, Contract, Field, Skill, Step};

pub const COVERAGE: Field<f64> = Field::new("coverage");

const MIN_COVERAGE: f64 = 0.7;
/// The shortest sentence: three words, or two and a full stop.
const SENTENCE_LENGTH: usize = 3;

pub struct ValidateCoverage;

impl Skill for ValidateCoverage {
    fn contract(&self) -> Contract {
        Contract::new("validate-coverage", Class::Deterministic)
            .does("measures the share of the files that could be read, or whether a text says enough to judge")
            .does_not("judge what is said")
            .reads(PARSED)
            .may_read(CHANGE)
            .writes(COVERAGE)
            .asserts("coverage is at least 0.70", |step| {
                let coverage = *step.get(COVERAGE)?;
                let cause = match step.find(CHANGE)? {
                    Some(_) => "too many files could not be read",
                    None => "the text has no full sentence and no reference to judge",
                };
                ensure!(coverage >= MIN_COVERAGE, "coverage {coverage:.2} is below {MIN_COVERAGE:.2}: {cause}");
                Ok(())
            })
    }

    fn run(&self, step: &mut Step) -> Result<()> {
        let parsed = step.get(PARSED)?;
        let coverage = match step.find(CHANGE)? {
            Some(loaded) => share_read(step, &loaded, &parsed)?,
            None => parsed.docs.iter().map(|parsed| substance(&parsed.doc)).fold(0.0, f64::max),
        };
        step.summary(format!("coverage {coverage:.2}"));
        step.set(COVERAGE, coverage)
    }
}

fn share_read(step: &Step, loaded: &Loaded, parsed: &Parsed) -> Result<f64> {
    let (mut read, mut unread) = (parsed.docs.len(), parsed.unread);
    if let (Some(_), Some(change)) = (&loaded.workspace, step.service::<Host>()?.change()) {
        let is_counted = |path: &str| loaded.docs.binary_search_by(|doc| doc.path.as_str().cmp(path)).is_ok();
        for file in change.own_files().filter(|file| !is_counted(file.path())) {
            let mut blobs = file.versions().filter(|version| version.kind == Kind::File).peekable();
            if blobs.peek().is_none() {
                continue;
            }
            match blobs.try_for_each(|version| change.head.repo.probe(version.id)) {
                Ok(()) => read += 1,
                // Like git, take a huge file for a binary. Adding one must not block a commit.
                Err(Unreadable::Binary | Unreadable::TooLarge) => {}
                Err(why) => {
                    unread += 1;
                    step.notice(format!("{} was not read: {why}", file.path()));
                }
            }
        }
    }
    Ok(if unread == 0 { 1.0 } else { read as f64 / (read + unread) as f64 })
}

/// From 0 for a bare title to 1 for a sentence or a reference.
fn substance(doc: &Arc<Document>) -> f64 {
    if sigmap::is_only_header(&doc.text.body) {
        return 0.0;
    }
    let length = |text: &str| {
        let words = text.unicode_words().take(SENTENCE_LENGTH).count();
        words + usize::from(words > 0 && text.trim_end().ends_with(['.', '!', '?', '。']))
    };
    let said: usize = doc.body().map(|block| length(&doc.text.body[block.span.clone()])).sum();
    if said >= SENTENCE_LENGTH || Page::of_answer(Arc::clone(doc)).authored_claims().next().is_some() {
        1.0
    } else {
        said as f64 / SENTENCE_LENGTH as f64
    }
}
