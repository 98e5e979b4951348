//! A key by itself, which any field of the project may stand behind.

use crate::checks::names::{self, TELLING_LENGTH};
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::index::{Declared, Earlier, Fact, classify};
use crate::languages::Kind;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::spelling::Slip;
use crate::text::word::in_style_of;

pub const MISSING_KEY: Rule = Rule {
    id: "missing-key",
    severity: Severity::Warning,
    summary: "The source no longer has the field behind a key of configuration, or has one a slip away from it.",
    before: "```yaml\nmax_refund: 500\n```",
    after: "```yaml\nmax_refund_cents: 50000\n```",
};

#[derive(Debug)]
pub struct Key(pub String);

impl Reference for Key {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Name(&self.0)]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let name = self.0.as_str();
        // A builder's method may stand behind a key as a field does.
        let fit = |declared: &Declared| {
            names::member_fit(context, name, declared).or(declared.kind.is_item().then_some(Fit::Chance))
        };
        names::find(context, &MISSING_KEY, name, fit).map_or_else(
            || {
                Resolution::Absent(Problem {
                    rule: &MISSING_KEY,
                    subject: name.to_owned(),
                    message: format!("nothing in the source has the key `{name}`"),
                    binding: Binding::Loose,
                    open: names::openness(context, name).or(Some(Reason::Foreign)),
                })
            },
            Resolution::Found,
        )
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let mut suppliers = names::suppliers(context, &self.0, |_| true);
        let mut uses = context.index.uses(&self.0).into_iter();
        let is_derived = uses.any(|found| !found.is_exact && found.is_in_code() && found.seen.area.is_own());
        suppliers.extend(is_derived.then(|| Reason::BuiltBySource.into()));
        suppliers
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let name = self.0.as_str();
        let is_telling = name.len() >= TELLING_LENGTH && !name.contains(|c: char| c.is_ascii_digit());
        let slip = (is_telling && context.index.uses(name).is_empty())
            .then(|| context.index.near_miss(name, |_, _| true))??;
        // Values are written like keys, and one string is often a letter from another.
        let is_key = |it: Declared| it.kind.is_field() || it.kind == Kind::Setting && classify::is_settings(&it.path);
        let is_misspelling =
            slip.is_misspelling && context.index.declarations(&slip.meant, |it| it.seen.area.is_own()).any(is_key);
        Some(Slip { meant: in_style_of(name, "", &slip.meant), is_misspelling })
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let declared = target.declared.as_ref()?;
        names::successor(context, earlier, declared, &self.0, |new| in_style_of(&self.0, &declared.name, new))
    }
}
