//! Whether a call gives all that its function requires.

use crate::checks::api::Subject;
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Target};
use crate::index::classify::Audience;
use crate::index::{Declared, Fact};
use crate::model::finding::Severity;
use crate::model::rule::Rule;

pub const MISSING_ARGUMENT: Rule = Rule {
    id: "missing-argument",
    severity: Severity::Warning,
    summary: "A call leaves out an argument that its function requires. Examples often cut calls short, so in a doc this is \
              reported only for the change that adds the parameter.",
    before: "```python\nfrom shop import refund\n\nrefund(attempts=5)\n```",
    after: "```python\nfrom shop import refund\n\nrefund(42, attempts=5)\n```",
};

#[derive(Debug)]
pub struct Call {
    pub callee: Subject,
    pub positional: usize,
    pub keywords: Vec<String>,
}

impl Reference for Call {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        self.callee.depends_on().collect()
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        Vec::new()
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        self.callee.value(context).declaration().cloned()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let callee = self.callee.value(context);
        let binding = callee.declaration().map(|_| self.callee.binding(context));
        let signatures = context.index.api().signatures(&callee).filter(|_| binding != Some(Binding::Loose));
        let Some((signatures, declared)) = signatures.zip(callee.declaration()) else {
            return Resolution::Unknown(Reason::NoReference);
        };
        let unfilled: Option<Vec<_>> =
            signatures.iter().map(|it| it.unfilled(self.positional, &self.keywords)).collect();
        // A keyword that the function no longer has is the fault then, and is reported by itself.
        let takes = |keyword: &String| signatures.iter().any(|it| it.parameters.iter().any(|it| it.name == *keyword));
        match unfilled.as_ref().and_then(|all| all.first()) {
            None => Resolution::Found(Target::declaration(&MISSING_ARGUMENT, declared.clone(), Fit::Exact)),
            Some(_) if !self.keywords.iter().all(takes) => Resolution::Unknown(Reason::NoReference),
            Some(parameter) => Resolution::Mismatch(Problem {
                rule: &MISSING_ARGUMENT,
                subject: parameter.name.clone(),
                message: format!("`{}` requires the argument `{}`", declared.name, parameter.name),
                binding: if context.audience() == Audience::Asker { Binding::Bare } else { Binding::Loose },
                open: None,
            }),
        }
    }
}
