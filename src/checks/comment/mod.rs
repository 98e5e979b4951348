//! What a comment says of the declaration that it stands at: its parameters and, in Go, its name.

use super::{
    Binding, Check, Claims, Context, Fit, Passage, Problem, Reason, Reference, Resolution, Successor, Target, names,
};
use crate::documents::{Pointer, TokenKind};
use crate::index::{Certainty, Declared, Earlier, Fact};
use crate::languages::{Kind, is_constructor};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::{self, Slip};
use crate::text::word::{is_compound, pieces};

pub const CHECK: Check = Check { kind: "comment", rules: &[&UNKNOWN_PARAMETER, &MISNAMED_COMMENT], extract };

const UNKNOWN_PARAMETER: Rule = Rule {
    id: "unknown-parameter",
    severity: Severity::Warning,
    summary: "A doc comment or a docstring lists a parameter that its function does not take.",
    before: "/** @param reason Why. */\nfunction refund(note) {}",
    after: "/** @param note Why. */\nfunction refund(note) {}",
};

const MISNAMED_COMMENT: Rule = Rule {
    id: "misnamed-comment",
    severity: Severity::Warning,
    summary: "A Go doc comment starts with a name that is not that of the declaration below it.",
    before: "// IssueRefund pays back.\nfunc SendRefund() {}",
    after: "// SendRefund pays back.\nfunc SendRefund() {}",
};

#[derive(Debug)]
struct Parameter {
    name: String,
    function: String,
    is_in_signature: bool,
    takes_others: bool,
}

#[derive(Debug)]
struct Subject {
    word: String,
    declared: String,
}

fn extract(passage: &Passage, claims: &mut Claims) {
    let texts = || (passage.text.to_owned(), passage.value().to_owned());
    match passage.kind {
        TokenKind::Target(Pointer::Parameter { is_in_signature, takes_others }) => {
            let (name, function) = texts();
            claims.add(passage.span.clone(), Parameter { name, function, is_in_signature, takes_others });
        }
        TokenKind::Target(Pointer::Subject) => {
            let (word, declared) = texts();
            claims.add(passage.span.clone(), Subject { word, declared });
        }
        _ => {}
    }
}

/// What the comment's own file declares under exactly this name.
fn declared_here(context: &Context, name: &str) -> Vec<Declared> {
    let all = context.index.file(context.path).map(|file| context.index.declarations_in(file, name));
    all.into_iter().flatten().filter(|found| found.name == name).collect()
}

fn here(context: &Context, rule: &'static Rule) -> Resolution {
    let line = context.page.document.text.line_of(context.claim.span.start) as u32;
    Resolution::Found(Target::line(rule, context.path, line))
}

impl Parameter {
    fn is_own(&self, context: &Context, found: &Declared) -> bool {
        let is_type = |owner: &str| declared_here(context, owner).iter().any(|it| it.kind == Kind::Type);
        matches!(found.kind, Kind::Parameter | Kind::Field)
            && found
                .owner
                .as_deref()
                .is_some_and(|owner| owner == self.function || is_constructor(&self.function) && is_type(owner))
    }
}

impl Reference for Parameter {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        Vec::from_iter((!self.is_in_signature).then_some(Fact::Name(&self.name)))
    }

    fn resolve(&self, context: &Context) -> Resolution {
        // Most are told from the text, so that the file need not be parsed.
        if self.is_in_signature {
            return here(context, &UNKNOWN_PARAMETER);
        }
        if self.takes_others {
            return Resolution::Unknown(Reason::Wildcard);
        }
        if let Some(found) = declared_here(context, &self.name).into_iter().find(|found| self.is_own(context, found)) {
            return Resolution::Found(Target::declaration(&UNKNOWN_PARAMETER, found, Fit::Exact));
        }
        let is_function = |found: &Declared| matches!(found.kind, Kind::Function | Kind::Method | Kind::Type);
        Resolution::Absent(Problem {
            rule: &UNKNOWN_PARAMETER,
            subject: self.name.clone(),
            message: format!("`{}` takes no parameter `{}`", self.function, self.name),
            binding: Binding::Bound,
            open: (!declared_here(context, &self.function).iter().any(is_function)).then_some(Reason::Unreadable),
        })
    }

    fn is_followed(&self) -> bool {
        true
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let facts = context.index.facts(context.index.file(context.path)?);
        let own = facts.of_kind(Kind::Parameter).filter(|found| found.owner.as_ref() == Some(&self.function));
        let meant = spelling::nearest(&self.name, own.map(|found| found.name.as_str()))?;
        Some(Slip::near(meant.to_owned()))
    }

    fn successor(&self, _: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let rename = earlier.renamed(target.declared.as_ref()?)?;
        Some(Successor { text: rename.name, certainty: rename.certainty })
    }
}

impl Reference for Subject {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        Vec::from_iter((self.word != self.declared).then_some(Fact::Name(&self.word)))
    }

    fn resolve(&self, context: &Context) -> Resolution {
        if self.word == self.declared {
            return here(context, &MISNAMED_COMMENT);
        }
        if let Some(found) = declared_here(context, &self.word).into_iter().find(|found| found.kind.is_item()) {
            return Resolution::Found(Target::declaration(&MISNAMED_COMMENT, found, Fit::Exact));
        }
        // A sentence may start with any word, and with the name of something else.
        let (written, real) = (pieces(&self.word), pieces(&self.declared));
        let is_alike = written.iter().any(|piece| real.iter().any(|other| piece.eq_ignore_ascii_case(other)));
        Resolution::Absent(Problem {
            rule: &MISNAMED_COMMENT,
            subject: self.word.clone(),
            message: format!("the doc comment of `{}` calls it `{}`", self.declared, self.word),
            binding: if is_compound(&self.word) && is_alike { Binding::Bound } else { Binding::Loose },
            open: names::openness(context, &self.word).filter(|&reason| reason == Reason::Used),
        })
    }

    fn is_followed(&self) -> bool {
        true
    }

    fn successor(&self, _: &Context, _: &Target, _: &Earlier) -> Option<Successor> {
        Some(Successor { text: self.declared.clone(), certainty: Certainty::Sure })
    }
}
