//! Whether a change took a claim's target away.

use rustc_hash::FxHashSet;

use super::cause::{Cause, Loss};
use super::side::Origin;
use super::suppliers;
use crate::checks::{Binding, Context, Fit, Problem, Reason, Resolution, Successor, Target};
use crate::decide::{self, Signal};
use crate::index::classify::{Area, Audience};
use crate::index::{Declared, Earlier, Moment, Use, manifest};
use crate::languages::{Kind, Runner};
use crate::model::rule::Rule;
use crate::model::settings::DocSettings;
use crate::text::path::{ancestors, parent};
use crate::text::word::is_compound;

/// A claim resolved before some change, and that change took its target away.
#[derive(Clone)]
pub struct Removed {
    pub rule: &'static Rule,
    pub target: Target,
    pub cause: Cause,
    pub successor: Option<Successor>,
    /// What may provide it all the same. For the change under test, only what that change adds.
    pub suppliers: Vec<Reason>,
    /// Whether nothing but the name says that the doc meant it.
    pub is_namesake: bool,
    /// Whether it is a folder that went with the last of the notes in it.
    pub held_only_records: bool,
    /// Whether its whole package went, which as often moves to a repository of its own and keeps its docs here.
    pub has_left: bool,
    pub is_bound: bool,
    /// Whether it is a file, and was not moved.
    pub is_deleted: bool,
    /// Whether all that its scope has now is known, so that no dependency can have taken it over.
    pub is_closed: bool,
    /// Its place in history, unless it is the change under test.
    pub moment: Option<Moment>,
}

/// What a change did to a claim that stood at `origin` before it, and resolves as `now` after it.
pub fn removed(context: &Context, now: &Resolution, earlier: &Earlier, origin: &str) -> Option<Removed> {
    removed_since(&Context { index: &earlier.index, path: origin, ..*context }, context, now, earlier)
}

/// The same for a keyword or a member whose callee or type the doc has only now renamed. It stood before as one of
/// `origins`, but equal words are no proof of that, so it takes a certain successor.
pub fn renamed_within<'a>(
    context: &Context,
    now: &Resolution,
    earlier: &Earlier,
    origins: impl Iterator<Item = Origin<'a>>,
) -> Option<Removed> {
    let is_closed = matches!(now, Resolution::Absent(problem) | Resolution::Mismatch(problem) if problem.is_closed());
    let is_part = matches!(context.claim.kind, "symbol" | "argument");
    let mut seen = FxHashSet::from_iter([format!("{:?}", context.claim.reference)]);
    let mut others = origins
        .take_while(|_| is_closed && is_part)
        .filter(|it| it.is_same_doc && it.claim.kind == context.claim.kind)
        .filter(|it| seen.insert(format!("{:?}", it.claim.reference)));
    others.find_map(|Origin { page, claim, .. }| {
        let before = Context::new(&earlier.index, page, claim);
        let removed = removed_since(&before, context, now, earlier)?;
        let owner = context.claim.reference.scope(context)?;
        let was_owner = |it: Declared| earlier.new_name(&it).as_ref() == Some(&owner.name);
        let is_same = claim.reference.scope(&before).is_some_and(|it| it.name == owner.name || was_owner(it));
        (is_same && removed.successor.as_ref()?.certainty.is_sure()).then_some(removed)
    })
}

/// Whether the section in which a claim stood at `origin` was moved to the doc that now has it.
pub fn came_with_its_section(context: &Context, earlier: &Earlier, Origin { page, claim, .. }: Origin) -> bool {
    let document = &page.document;
    let heading = document.block_of(claim.token).heading;
    let line = heading.map(|heading| document.text.line_of(document.blocks[heading].span.start) as u32);
    let moved = line.and_then(|line| earlier.moved_heading(page.path(), line));
    moved.is_some_and(|it| it.certainty.is_sure() && it.path == context.path)
}

fn removed_since(before: &Context, context: &Context, now: &Resolution, earlier: &Earlier) -> Option<Removed> {
    let (reference, origin) = (&context.claim.reference, before.path);
    let Resolution::Found(target) = before.claim.reference.resolve(before) else { return None };
    // A keyword is as right as it was where only its callee has a new name, which is a finding of its own.
    let is_as_it_was =
        |it: &Declared| earlier.hides(it) || context.claim.kind == "argument" && earlier.keeps_under_new_owner(it);
    if target.declared.as_ref().is_some_and(is_as_it_was) {
        return None;
    }
    let is_gone = match &target.declared {
        Some(declared) => !earlier.keeps(declared),
        None => context.index.has_path(&target.path) == Some(false),
    };
    let successor = || reference.successor(context, &target, earlier);
    let is_renamed = || successor().is_some_and(|successor| successor.certainty.is_rename());
    let is_example =
        || target.declared.as_ref().is_some_and(|it| it.kind != Kind::Task && !Area::of(&it.path).is_own());
    // Where it still resolves, but less surely than it did, that may be to something else.
    let (problem, namesake) = match now {
        // A doc that moves away from an example does not lose that example's names.
        Resolution::Absent(problem)
            if !is_gone && origin != context.path && problem.binding != Binding::Bound && is_example() =>
        {
            return None;
        }
        // It was only found by its name, and is where it was. The change has just made its scope known.
        Resolution::Absent(_) if !is_gone && target.fit == Fit::Member && context.claim.kind == "symbol" => {
            return None;
        }
        Resolution::Absent(problem) | Resolution::Mismatch(problem) => (Some(problem), None),
        // It matched by the rules that are known, and now only a guess finds it.
        Resolution::Found(Target { doubt: Some(doubt), .. }) if target.doubt.is_none() && earlier.moment.is_none() => {
            (Some(&**doubt), None)
        }
        Resolution::Found(Target { doubt: Some(_), .. }) => return None,
        Resolution::Found(other) if !is_gone || other.fit <= target.fit => return None,
        // A string that arrives with the rename keeps the old name working, as in a module's `__getattr__`.
        Resolution::Found(other) if is_shim(other, &target, earlier) => (None, Some(Reason::BuiltBySource)),
        // A guide may give a path from where the package is installed.
        Resolution::Found(other)
            if context.audience() == Audience::Users
                && other.declared.is_none()
                && earlier.moved(&target.path).as_ref() == Some(&other.path) =>
        {
            return None;
        }
        Resolution::Found(_) if is_renamed() => (None, None),
        Resolution::Found(_) if target.fit != Fit::Exact => return None,
        Resolution::Found(other) if other.fit == Fit::Distant => (None, None),
        Resolution::Found(other) if other.fit == Fit::Chance => (None, Some(Reason::DeclaredElsewhere)),
        Resolution::Found(_) | Resolution::Unknown(_) => return None,
    };
    let successor = successor();
    let is_renamed = successor.as_ref().is_some_and(|successor| successor.certainty.is_rename());
    let suppliers = suppliers::remaining(context, before, earlier, &target, problem, is_renamed);
    let has_other_name =
        target.declared.as_ref().is_some_and(|declared| declared.kind != Kind::Parameter) && is_renamed;
    let is_bound = problem.is_none_or(|problem| problem.binding == Binding::Bound);
    let is_borrowed = || {
        !is_bound
            && target.declared.as_ref().is_some_and(|it| it.kind != Kind::Parameter && context.index.borrows(&it.name))
    };
    Some(Removed {
        rule: problem.map_or(target.rule, |problem| problem.rule),
        cause: Loss {
            context,
            earlier,
            origin,
            target: &target,
            is_gone,
            problem: problem.filter(|_| !is_gone || matches!(now, Resolution::Mismatch(_))),
            successor: successor.as_ref(),
        }
        .cause(),
        is_namesake: (target.fit == Fit::Chance || is_borrowed() || !is_bound && lives_on_as_a_word(context, &target))
            && !has_other_name
            || went_with_its_project(context, &target, earlier),
        has_left: target.declared.is_some()
            && context.audience() == Audience::Users
            && has_left(context, &target, earlier),
        held_only_records: is_gone && target.declared.is_none() && held_only_records(&target.path, earlier),
        is_bound,
        is_deleted: target.declared.is_none() && earlier.is_deleted(&target.path),
        is_closed: problem.is_some_and(Problem::is_closed),
        moment: earlier.moment.as_ref().map(|&(_, moment)| moment),
        target,
        successor,
        suppliers: suppliers.into_iter().chain(namesake).collect(),
    })
}

/// A type such as `Scheduler` is also the name of what it does, which the source may go on speaking of without it.
fn lives_on_as_a_word(context: &Context, target: &Target) -> bool {
    target.declared.as_ref().is_some_and(|it| {
        it.kind == Kind::Type
            && it.name == context.text()
            && !is_compound(&it.name)
            && context.index.uses(&it.name).iter().any(Use::is_in_product_string)
    })
}

fn is_shim(now: &Target, before: &Target, earlier: &Earlier) -> bool {
    let string = now.declared.as_ref().filter(|found| matches!(found.kind, Kind::Literal | Kind::String));
    string
        .zip(before.declared.as_ref())
        .is_some_and(|(string, old)| string.name == old.name && earlier.adds(&string.path, &old.name))
}

/// A whole subproject takes many fields and keys with it, and a doc elsewhere seldom meant one of them.
fn went_with_its_project(context: &Context, target: &Target, earlier: &Earlier) -> bool {
    let folder =
        match target.declared.as_ref().filter(|declared| !declared.kind.is_item() && declared.kind != Kind::Task) {
            None => return false,
            Some(_) if target.fit == Fit::Member => parent(&target.path),
            Some(_) => target.path.split_once('/').map_or("", |(top, _)| top),
        };
    !context.index.is_folder(folder) && earlier.is_deleted(&target.path)
}

fn held_only_records(folder: &str, earlier: &Earlier) -> bool {
    let is_record = |path: &str| decide::of_path(path, &DocSettings::default(), false) == Some(Signal::Record);
    let mut files = earlier.index.under(folder).peekable();
    files.peek().is_some() && files.all(|file| is_record(file.path) && earlier.is_deleted(file.path))
}

fn has_left(context: &Context, target: &Target, earlier: &Earlier) -> bool {
    let is_build_file =
        |name: &String| manifest::has_contents(name) || Runner::of(name).is_some() || name.ends_with("proj");
    let mut gone = ancestors(&target.path).take_while(|folder| !context.index.is_folder(folder));
    Area::of(&target.path) == Area::Product
        && earlier.is_deleted(&target.path)
        && gone.any(|folder| earlier.index.entries(folder).iter().any(is_build_file))
}
