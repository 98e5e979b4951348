//! What could stand in the place of a target that a change took away.

use std::cell::LazyCell;

use crate::checks::{Context, Problem, Reason, Supplier, Target};
use crate::documents::is_readable;
use crate::index::classify::Area;
use crate::index::{Declared, Earlier, Use};
use crate::languages::{Kind, is_code};

/// `before` is the claim in the `earlier` index, and `problem` what is wrong with it now. For the change under test, mostly
/// only what that change adds will do.
pub fn remaining(
    context: &Context,
    before: &Context,
    earlier: &Earlier,
    target: &Target,
    problem: Option<&Problem>,
    is_renamed: bool,
) -> Vec<Reason> {
    let (reference, is_closed) = (&context.claim.reference, problem.is_some_and(Problem::is_closed));
    let old_suppliers = LazyCell::new(|| before.claim.reference.suppliers(before));
    let is_one_of_many = !is_renamed && may_be_one_of_many(context, target, is_closed);
    let counts = |supplier: &Supplier| match &supplier.place {
        // A command that the change opens to any flag may pass this one on.
        None if supplier.reason == Reason::UnlistedCommands => {
            earlier.moment.is_none() && !old_suppliers.contains(supplier)
        }
        _ if !supplier.reason.can_supply() => false,
        // A scope that was as open before does not keep a name that was renamed in it.
        _ if earlier.moment.is_some() => !is_renamed || supplier.place.is_some() || !old_suppliers.contains(supplier),
        // A rename is surer than a line that uses the old name, which may be another's or have been left behind.
        Some(_) if is_renamed && supplier.reason == Reason::Used => false,
        Some((path, _)) if is_one_of_many && Area::of(path) == Area::Product => true,
        Some((path, word)) => earlier.adds(path, word),
        None => !old_suppliers.contains(supplier),
    };
    let open =
        problem.and_then(|problem| problem.open).filter(|&reason| earlier.moment.is_some() && counts(&reason.into()));
    let spelt = (!is_closed && is_still_spelt(context, target)).then_some(Reason::BuiltBySource);
    let suppliers = reference.suppliers(context).into_iter().filter(counts).map(|supplier| supplier.reason);
    suppliers.chain(open).chain(spelt).collect()
}

/// Code reads a key, opens a module or makes a file of data without declaring it, so what went may have been one mention
/// of several.
fn may_be_one_of_many(context: &Context, target: &Target, is_closed: bool) -> bool {
    match &target.declared {
        Some(declared) => !is_closed && (!declared.kind.is_item() || declared.kind == Kind::Module),
        None => !is_code(&target.path) && !is_readable(&target.path) && !context.claim.reference.is_followed(),
    }
}

/// A declaration only lends its name to a key in another convention, or to the end of a dotted one. A string that spells
/// the whole key out says more.
fn is_still_spelt(context: &Context, target: &Target) -> bool {
    let (index, text) = (context.index, context.text());
    let is_dotted = text.contains('.') && text.starts_with(char::is_lowercase);
    let spells_it = |found: &Use| {
        let is_whole =
            |source: String| ['"', '\''].iter().any(|quote| source.contains(&format!("{quote}{text}{quote}")));
        found.is_in_product_string() && (!is_dotted || index.sources.text(found.file).is_some_and(is_whole))
    };
    let is_lent = |it: &Declared| is_dotted || context.claim.kind == "key" && it.kind.is_field() && it.name != text;
    target.declared.as_ref().is_some_and(is_lent)
        && index.uses(text.rsplit('.').next().unwrap_or_default()).iter().any(spells_it)
}
