//! Looking a name up among the declarations, from the doc outwards. Symbols, flags, variables and keys share this.

use rustc_hash::FxHashSet;

use super::{Context, Fit, Reason, Site, Successor, Supplier, Target};
use crate::index::classify::{self, Area, Audience, Content};
use crate::index::{Declared, Earlier, Use};
use crate::languages::Kind;
use crate::model::rule::Rule;
use crate::text::path::{file_name, is_within};
use crate::text::word::{is_among, is_compound, is_screaming};

/// A shorter name is one slip away from too many others.
pub const TELLING_LENGTH: usize = 8;

/// The declaration of `name` that the doc most likely means, of those to which `fit` gives a fit.
pub fn find(
    context: &Context,
    rule: &'static Rule,
    name: &str,
    fit: impl Fn(&Declared) -> Option<Fit>,
) -> Option<Target> {
    find_in(context, rule, name, |_| true, fit)
}

/// The same, in the files that `is_wanted`.
pub fn find_in(
    context: &Context,
    rule: &'static Rule,
    name: &str,
    is_wanted: impl Fn(&str) -> bool,
    fit: impl Fn(&Declared) -> Option<Fit>,
) -> Option<Target> {
    let mut best: Option<Target> = None;
    let is_searched =
        |found: &Use| is_wanted(found.file.path) && reach(context, found.file.path, found.seen.area).is_some();
    for declared in context.index.declarations(name, is_searched) {
        let Some(reach) = reach(context, &declared.path, Area::of(&declared.path))
            .filter(|&reach| reach == Fit::Exact || declared.kind.is_item())
        else {
            continue;
        };
        let Some(fit) = fit(&declared) else { continue };
        let fit = if is_hidden(context, &declared) { Fit::Chance } else { fit.max(reach) };
        if best.as_ref().is_none_or(|best| fit < best.fit) {
            best = Some(Target::declaration(rule, declared, fit));
        }
        if fit == Fit::Exact {
            break;
        }
    }
    best
}

/// The best fit that a declaration in the file at `path` can have. Tests and examples speak only for the docs among them
/// and, more faintly, for contributors.
fn reach(context: &Context, path: &str, area: Area) -> Option<Fit> {
    let is_beside = || {
        let is_apart = |own: Area| !own.is_own() && (own != Area::Site || context.audience() > Audience::Users);
        is_within(path, context.folder()) && is_apart(Area::of_folder(context.folder()))
    };
    match area {
        _ if area.is_own() || is_beside() => Some(Fit::Exact),
        Area::Fixtures => None,
        _ => context.is_for_insiders().then_some(Fit::Distant),
    }
}

/// Whether a name is private to a package other than the doc's own, to a file that the example is not about, or to a
/// script of the build that a guide does not name.
fn is_hidden(context: &Context, declared: &Declared) -> bool {
    let is_out_of_reach =
        || context.claim.site == Site::Fence && declared.kind == Kind::Function && !mentions_file(context, declared);
    let is_in_other_package = || {
        let project = context.index.project();
        let own = project.root_of(context.path);
        !own.is_empty() && !is_within(&declared.path, own) && !project.root_of(&declared.path).is_empty()
    };
    let is_backstage = || {
        context.audience() == Audience::Users
            && Area::of(&declared.path) == Area::Tooling
            && !mentions_file(context, declared)
    };
    declared.is_private && (is_in_other_package() || is_out_of_reach()) || is_backstage()
}

/// How well a field, a parameter, a key or a string fits a name that is written without its owner.
pub fn member_fit(context: &Context, name: &str, declared: &Declared) -> Option<Fit> {
    let (is_exact, has_digit) = (declared.name == name, name.contains(|c: char| c.is_ascii_digit()));
    let fit = match declared.kind {
        // A field lends its name in another convention, unless its file spells that name out.
        kind if kind.is_field() && !is_exact => {
            let is_spelt_out = declared.facts.named(name).iter().any(|other| other.kind == Kind::Literal);
            if is_spelt_out || kind == Kind::Parameter || declared.name.starts_with('_') {
                Fit::Chance
            } else {
                Fit::Member
            }
        }
        _ if !is_exact => return None,
        // The platform goes on reading it, so only a rename tells that the doc meant the project's use of it.
        _ if is_platform_variable(context, name) => Fit::Chance,
        Kind::Parameter if is_named_by_doc(context, declared) => Fit::Exact,
        // With a digit, a string is more likely the id of a model or a version than a name of the project's.
        Kind::Literal if has_digit => Fit::Chance,
        Kind::Key | Kind::Setting if has_digit && name.contains('-') => Fit::Chance,
        Kind::Parameter | Kind::String | Kind::Guess => Fit::Chance,
        Kind::Setting if !classify::is_settings(&declared.path) => return None,
        Kind::Field | Kind::Key | Kind::Variant | Kind::Literal | Kind::Setting => {
            if is_named_by_doc(context, declared) { Fit::Exact } else { Fit::Member }
        }
        _ => return None,
    };
    Some(fit)
}

/// Whether a platform reads this variable whether or not the project does.
pub fn is_platform_variable(context: &Context, name: &str) -> bool {
    const PREFIXES: &str =
        "node npm rust cargo python pip uv java gradle git github http https no xdg ld aws ssl docker lc cgo";
    let prefix = name.split('_').next().unwrap_or_default();
    is_screaming(name) && is_among(prefix, PREFIXES) && !context.index.project().is_named(prefix)
}

pub fn mentions_file(context: &Context, declared: &Declared) -> bool {
    context.page.document.text.body.contains(file_name(&declared.path))
}

/// Whether the doc names a member's owner, or another member beside it.
pub fn is_named_by_doc(context: &Context, declared: &Declared) -> bool {
    let is_sibling = |other: &&crate::languages::Declaration| {
        other.kind == declared.kind
            && other.owner == declared.owner
            && other.name != declared.name
            && is_compound(&other.name)
    };
    declared.owner.as_ref().is_some_and(|owner| context.page.names(owner))
        || declared.facts.all().iter().filter(is_sibling).any(|other| context.page.names(&other.name))
}

/// Whether code that must build and run uses this very word. An example may be as stale as the doc.
pub fn is_used(found: &Use) -> bool {
    found.is_exact && found.is_in_code() && matches!(found.seen.area, Area::Product | Area::Tooling | Area::Tests)
}

/// Why the repository as a whole is an open scope for `name`, where that is quickly told.
pub fn openness(context: &Context, name: &str) -> Option<Reason> {
    let uses = context.index.uses(name);
    if uses.iter().any(is_used) {
        Some(Reason::Used)
    } else {
        uses.iter().any(|found| found.is_exact).then_some(Reason::Mentioned)
    }
}

/// The places that use `name` or declare it beyond the doc's reach, among the files that `is_wanted`.
pub fn suppliers(context: &Context, name: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<Supplier> {
    let supplier = |found: &Use| {
        let declares = || {
            let is_example = matches!(found.seen.area, Area::Examples | Area::Site);
            is_example
                && context.index.declarations_in(found.file, name).iter().any(|it| it.kind.is_item() && it.name == name)
        };
        let is_source = Content::of(found.file.path).language().is_some();
        let reason = match found.is_exact {
            true if is_used(found) => Reason::Used,
            true if is_source && found.seen.in_code && declares() => Reason::DeclaredElsewhere,
            true => Reason::Mentioned,
            false => return None,
        };
        Some(Supplier { reason, place: Some((found.file.path.to_owned(), name.to_owned())) })
    };
    context.index.uses(name).iter().filter(|found| is_wanted(found.file.path)).filter_map(supplier).collect()
}

/// The same, among the files that name `owner`.
pub fn suppliers_beside(context: &Context, name: &str, owner: &str) -> Vec<Supplier> {
    let uses = context.index.uses(owner);
    let beside: FxHashSet<_> = uses.iter().filter(|it| it.is_exact).map(|it| it.file.path).collect();
    suppliers(context, name, |path| beside.contains(path))
}

/// The reference with `written` replaced by the new name of a declaration. `restyle` writes that as the doc would.
pub fn successor(
    context: &Context,
    earlier: &Earlier,
    declared: &Declared,
    written: &str,
    restyle: impl Fn(&str) -> String,
) -> Option<Successor> {
    let rename = earlier.renamed(declared)?;
    let is_declared = |name: &str| {
        let mut current = context.index.declarations(name, |found| found.seen.area != Area::Fixtures);
        current.any(|found| found.name == name && found.kind == declared.kind)
    };
    let text = context.rewritten(written, &restyle(&rename.name)).filter(|text| text != context.text())?;
    // In an audit, the new name may have gone too. What is still declared has more likely moved.
    let is_likely = (earlier.moment.is_none() || is_declared(&rename.name))
        && (rename.certainty.is_rename() || !is_declared(&declared.name));
    // What was made private is nothing to send a reader to, and a string may live on in a file that no grammar reads.
    let is_withdrawn =
        rename.name.starts_with('_') && !declared.name.starts_with('_') && declared.kind != Kind::Parameter;
    let is_spelt = |found: &Use| found.is_exact && found.seen.area.is_own() && !found.seen.is_only_in_comments();
    let lives_on = matches!(declared.kind, Kind::Literal | Kind::String)
        && context.index.uses(&declared.name).iter().any(is_spelt);
    is_likely.then_some(Successor { text, certainty: rename.certainty.unless(is_withdrawn || lives_on) })
}
