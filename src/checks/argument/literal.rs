//! A string that is given where only certain strings are taken.

use super::Place;
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Target, api};
use crate::index::api::{Found, Lookup, Value};
use crate::index::classify::Audience;
use crate::index::{Certainty, Declared, Earlier, Fact};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;

pub const UNKNOWN_VALUE: Rule = Rule {
    id: "unknown-value",
    severity: Severity::Warning,
    summary: "An example passes a string that is none of the literal values of its parameter or key. In a doc this is \
              reported where the value was once taken, or is one slip from one that is.",
    before: "```python\nfrom shop import refund\n\nrefund(42, speed=\"Fast\")\n```",
    after: "```python\nfrom shop import refund\n\nrefund(42, speed=\"fast\")\n```",
};

#[derive(Debug)]
pub struct Literal {
    pub place: Place,
    pub text: String,
}

/// The strings that a parameter or a key lists.
struct Choices {
    declared: Declared,
    texts: Vec<String>,
    /// Whether it takes other strings too.
    is_open: bool,
}

impl Literal {
    fn choices(&self, context: &Context) -> Option<Choices> {
        let lookup = self.place.look_up(context);
        let Lookup::Found(Found { declared: Some(declared), value }) = &*lookup else { return None };
        let texts =
            value.options().iter().filter_map(|it| if let Value::Text(text) = it { Some(text.clone()) } else { None });
        let is_no_string = |it: &Value| {
            matches!(it, Value::Text(_) | Value::Scalar | Value::ListOf(_) | Value::Object { .. } | Value::Returning(_))
        };
        let choices = Choices {
            declared: declared.clone(),
            texts: texts.collect(),
            is_open: !value.options().iter().all(is_no_string),
        };
        (!choices.texts.is_empty()).then_some(choices)
    }
}

impl Reference for Literal {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        [Fact::Name(&self.text)].into_iter().chain(self.place.depends_on()).collect()
    }

    fn subjects(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.text)]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        match self.choices(context) {
            Some(choices) if choices.texts.contains(&self.text) => {
                Resolution::Found(Target::declaration(&UNKNOWN_VALUE, choices.declared, Fit::Exact))
            }
            Some(Choices { declared, is_open: false, .. }) => Resolution::Mismatch(Problem {
                rule: &UNKNOWN_VALUE,
                subject: self.text.clone(),
                message: format!("`{}` does not take the value `{}`", declared.name, self.text),
                // Code often takes more than its annotation lists.
                binding: match context.audience() == Audience::Asker || self.nearest(context).is_some() {
                    true => self.place.start.binding(context),
                    false => Binding::Loose,
                },
                open: None,
            }),
            _ => Resolution::Unknown(Reason::NoReference),
        }
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        api::slip(context, &self.text, self.choices(context)?.texts.iter().map(String::as_str), true)
    }

    fn scope(&self, context: &Context) -> Option<Declared> {
        Some(self.choices(context)?.declared)
    }

    /// The value that stands where this one stood, if no other has changed.
    fn successor(&self, context: &Context, _: &Target, earlier: &Earlier) -> Option<Successor> {
        let (old, new) =
            (self.choices(&Context { index: &earlier.index, ..*context })?.texts, self.choices(context)?.texts);
        let changed: Vec<_> = old.iter().zip(&new).filter(|(old, new)| old != new).collect();
        let [(_, text)] = changed[..] else { return None };
        (old.len() == new.len()).then(|| Successor { text: text.clone(), certainty: Certainty::Sure })
    }
}
