//! What an example gives to the project's functions and types: keywords, keys of options, strings, and enough of them.

mod call;
mod key;
mod keyword;
mod literal;

use std::sync::Arc;

use super::api::Subject;
use super::{Check, Claims, Context, Passage, symbol};
use crate::index::Fact;
use crate::index::api::{Lookup, Value};
use crate::languages::Expr;
use crate::languages::example::{Slot, Step, Usage};

pub const CHECK: Check = Check { kind: "argument", rules: &[&key::UNKNOWN_ARGUMENT, &literal::UNKNOWN_VALUE], extract };

pub use self::call::{Call, MISSING_ARGUMENT};

/// A place for a value, and the way to it.
#[derive(Debug)]
struct Place {
    start: Subject,
    steps: Vec<Step>,
}

fn extract(passage: &Passage, claims: &mut Claims) {
    let Some(snippet) = passage.snippet else { return };
    let place = |slot: &Slot| Place {
        start: Subject { expr: slot.root.clone(), ecosystem: snippet.ecosystem },
        steps: slot.steps.clone(),
    };
    for (span, usage) in &snippet.usages {
        let text = passage.document.slice(span).to_owned();
        match usage {
            Usage::Key(slot) => {
                let by_name = symbol::of_key(passage, span, slot);
                // A page of reference lists a type's methods without their receiver.
                let may_be_method = matches!(slot.root, Expr::Member(..))
                    || passage.is_code_span() && passage.leads_entry() && matches!(slot.root, Expr::Name(_));
                if by_name.is_none() && may_be_method && matches!(slot.steps[..], [Step::Keyword(_)]) {
                    claims.add(span.clone(), keyword::Keyword { place: place(slot), name: text.clone() });
                }
                claims.add(span.clone(), key::Key { place: place(slot), name: text, by_name });
            }
            Usage::Literal(slot) => claims.add(span.clone(), literal::Literal { place: place(slot), text }),
            _ => {}
        }
    }
}

impl Place {
    /// What the last step starts from, with the name that a message gives that.
    fn scope(&self, context: &Context) -> (Value, String) {
        let mut value = Value::clone(&self.start.value(context));
        let mut name = value.name().unwrap_or(self.start.expr.last_name()).to_owned();
        for end in 1..self.steps.len() {
            value = Lookup::clone(&self.start.slot(context, &self.steps[..end])).value();
            name = value.name().or(self.steps[end - 1].name()).map_or(name, str::to_owned);
        }
        (value, name)
    }

    fn look_up(&self, context: &Context) -> Arc<Lookup> {
        self.start.slot(context, &self.steps)
    }

    fn depends_on(&self) -> impl Iterator<Item = Fact<'_>> {
        self.steps.iter().rev().filter_map(Step::name).map(Fact::Name).chain(self.start.depends_on())
    }
}
