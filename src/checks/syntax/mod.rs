//! Examples that do not parse.

use super::{Binding, Check, Claims, Context, Passage, Problem, Reason, Reference, Resolution};
use crate::documents::Listing;
use crate::index::Fact;
use crate::index::classify::Audience;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::span_in;

pub const CHECK: Check = Check { kind: "syntax", rules: &[&INVALID_EXAMPLE], extract };

const INVALID_EXAMPLE: Rule = Rule {
    id: "invalid-example",
    severity: Severity::Warning,
    summary: "A block of JSON, YAML, TOML or Python does not parse, even with its elisions, placeholders and comments allowed for.",
    before: "```json\n{\n  \"tills\": 2\n  \"open\": true\n}\n```",
    after: "```json\n{\n  \"tills\": 2,\n  \"open\": true\n}\n```",
};

/// What is wrong with the line.
#[derive(Debug)]
struct Invalid(String);

fn extract(passage: &Passage, claims: &mut Claims) {
    let Some(language) = passage.language() else { return };
    let listing = Listing::of(&passage.document.text.body, &passage.span, Some(language));
    let Some((name, fault)) = language.fault(&listing.text) else { return };
    // A fault at the end is shown on the last line that has anything.
    let end =
        listing.text.match_indices('\n').map(|(at, _)| at).find(|&at| at >= fault.at).unwrap_or(listing.text.len());
    let line = listing.text[..end].trim_end().rsplit('\n').next().unwrap_or_default().trim_start();
    let invalid = Invalid(format!("this block is not valid {name}: {}", fault.message));
    claims.add_over(listing.place(&span_in(&listing.text, line)), invalid);
}

impl Reference for Invalid {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        Vec::new()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        // It says nothing false of the repository, which is all that an answer is held to.
        if context.audience() == Audience::Asker {
            return Resolution::Unknown(Reason::NoReference);
        }
        let (subject, message) = (String::new(), self.0.clone());
        Resolution::Mismatch(Problem { rule: &INVALID_EXAMPLE, subject, message, binding: Binding::Bound, open: None })
    }
}
