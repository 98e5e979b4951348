//! Commit ids. Other hashes look the same, so the sentence must call it one.

use super::{Binding, Check, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Target};
use crate::documents::TokenKind;
use crate::index::Fact;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::word::{is_among, is_object_id};

pub const CHECK: Check = Check { kind: "commit", rules: &[&MISSING_COMMIT], extract };

const MISSING_COMMIT: Rule = Rule {
    id: "missing-commit",
    severity: Severity::Warning,
    summary: "No commit has this id. A doc may mean another repository's, so this is an error only in an answer given with `--input`.",
    before: "Fixed in commit `0f3c9a1`.",
    after: "Fixed in commit `5d41e07`.",
};

#[derive(Debug)]
struct Commit(String);

fn extract(passage: &Passage, claims: &mut Claims) {
    let mut add = |id: &str| {
        if is_object_id(id) {
            claims.add(passage.span_of(id), Commit(id.to_owned()));
        }
    };
    if passage.is_code_span() && passage.neighbours().iter().any(|word| is_among(word, "commit commits")) {
        add(passage.text);
    }
    if matches!(passage.kind, TokenKind::Text) {
        for (at, cue) in passage.text.match_indices("ommit ") {
            add(passage.text[at + cue.len()..].split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default());
        }
    }
}

impl Reference for Commit {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        Vec::new()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let repo = &context.index.sources.repo;
        if repo.has_object(&self.0) {
            return Resolution::Found(Target::file(&MISSING_COMMIT, "", Fit::Exact));
        }
        Resolution::Absent(Problem {
            rule: &MISSING_COMMIT,
            subject: self.0.clone(),
            message: format!("this clone has no commit `{}`", self.0),
            binding: Binding::Bare,
            open: repo.is_shallow().then_some(Reason::Outside),
        })
    }
}
