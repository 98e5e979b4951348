//! Files and folders that a doc names, with or without a line, and globs.

mod extract;
mod glob;
mod hints;
mod owner;

pub use self::extract::names_a_file;
pub use self::hints::{certainty_of_move, likely_meant, spelt_by_source, spelt_in};
use self::owner::{cites_our_files, may_be_the_readers};
use super::{Binding, Check, Context, Fit, Problem, Reason, Reference, Resolution, Site, Successor, Supplier, Target};
use crate::index::classify::{Area, Audience, is_file_name};
use crate::index::{Earlier, Fact};
use crate::languages::is_code;
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::count;
use crate::text::path::{self, extension, file_name, is_within, parent};
use crate::text::spelling::Slip;

pub const CHECK: Check =
    Check { kind: "path", rules: &[&MISSING_PATH, &MISSING_LINE, &glob::EMPTY_GLOB], extract: extract::extract };

const MISSING_PATH: Rule = Rule {
    id: "missing-path",
    severity: Severity::Error,
    summary: "A file or a folder is not in the repository: not from the doc's folder, from one above it, or as the end of a longer path.",
    before: "Refunds live in `src/pay.rs`.",
    after: "Refunds live in `src/billing/pay.rs`.",
};

const MISSING_LINE: Rule = Rule {
    id: "missing-line",
    severity: Severity::Error,
    summary: "A reference points past the end of its file.",
    before: "See `src/pay.rs:900`.",
    after: "See `src/pay.rs:42`.",
};

#[derive(Debug)]
struct Path {
    /// In a drawing of a tree, this joins the entries above the one that is written.
    path: String,
    line: Option<u32>,
    role: Role,
}

/// What a path is doing in its text.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    /// The reader is sent to it.
    PointedTo,
    Named,
    /// An entry in a drawing of a tree.
    Drawn,
    /// A command's argument or a word in passing, which need not exist.
    Argument,
}

/// The paths that `relative` may mean, from the doc's folder outwards.
pub fn places(context: &Context, relative: &str) -> Vec<String> {
    context.folders().filter_map(|folder| path::join(folder, relative)).collect()
}

/// The file of `target`, unless it is shorter than `line`.
pub fn with_line(context: &Context, target: Target, line: Option<u32>, binding: Binding) -> Resolution {
    let length = line.and_then(|_| context.index.length(&target.path));
    match line.zip(length) {
        Some((line, length)) if line as usize > length => Resolution::Mismatch(Problem {
            rule: &MISSING_LINE,
            message: format!("`{}` has no line {line}, as it has only {}", target.path, count(length, "line")),
            subject: target.path,
            binding,
            open: None,
        }),
        _ => Resolution::Found(Target { line, ..target }),
    }
}

impl Path {
    /// The path without a final slash, or without a start that stands for where the reader is: the folder of a clone or,
    /// in a drawing, the doc's own.
    fn wanted(&self, context: &Context) -> &str {
        let path = self.path.trim_end_matches('/');
        let exists = |path: &str| places(context, path).iter().any(|place| context.index.has_path(place) == Some(true));
        let in_clone = path.split_once('/').filter(|&(top, rest)| {
            context.index.project().is_named(top)
                && if self.role == Role::Drawn {
                    !exists(top)
                } else {
                    context.claim.site == Site::Fence && !exists(path) && exists(rest)
                }
        });
        let in_own_folder = || {
            let own = format!("{}/", file_name(context.folder()));
            let end =
                path.find(&own).filter(|&at| own.len() > 1 && (at == 0 || path[..at].ends_with('/')))? + own.len();
            (self.role == Role::Drawn && !exists(&path[..end - 1])).then(|| &path[end..])
        };
        in_clone.map(|(_, rest)| rest).or_else(in_own_folder).unwrap_or(path)
    }

    /// The folder of the repository that it would be in.
    fn home(&self, context: &Context, wanted: &str) -> Option<String> {
        let (index, folder) = (context.index, parent(wanted.trim_start_matches("./")));
        let root = index.project().root_of(context.path);
        let starts = [context.folder(), root, ""].into_iter().filter_map(|start| path::join(start, folder));
        let mut homes = starts.filter(|home| !folder.is_empty() && !home.is_empty() && index.is_folder(home));
        homes
            .next()
            .or_else(|| index.ending_in(folder).first().filter(|_| folder.contains('/')).map(|&home| home.to_owned()))
    }

    fn absent(&self, context: &Context, wanted: &str) -> Resolution {
        let plain = wanted.trim_start_matches("./");
        let home = self.home(context, wanted);
        let is_typed = extension(wanted).starts_with(char::is_alphabetic) || self.path.ends_with('/');
        let has_top =
            || plain.split_once('/').is_some_and(|(top, _)| self.home(context, &format!("{top}/_")).is_some());
        let is_deep = || plain.matches('/').count() > 2 && self.home(context, parent(plain)).is_some();
        let is_closed = match context.audience() {
            Audience::Asker => is_typed || has_top(),
            Audience::Contributors => is_typed && (home.is_some() || is_code(plain) && has_top() || is_deep()),
            _ => is_typed && home.is_some(),
        };
        let is_about_ours = || context.audience() > Audience::Users || cites_our_files(context);
        let binding = match self.role {
            Role::Argument => Binding::Loose,
            _ if may_be_the_readers(context, plain, home.as_deref().unwrap_or_default()) => Binding::Loose,
            _ if context.claim.site == Site::Fence => Binding::Bare,
            Role::PointedTo if is_closed => Binding::Bound,
            _ if is_closed && home.is_some() && plain.matches('/').count() > 1 && is_about_ours() => Binding::Bound,
            _ => Binding::Bare,
        };
        let message = format!("`{wanted}` is not in the repository");
        let open = (!is_closed).then_some(Reason::UnknownFolder);
        Resolution::Absent(Problem { rule: &MISSING_PATH, subject: wanted.to_owned(), message, binding, open })
    }
}

impl Reference for Path {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        let name = file_name(self.path.trim_end_matches('/'));
        // An import writes `.js` for a TypeScript file.
        [Fact::File(name.strip_suffix(".js").unwrap_or(name))]
            .into_iter()
            .chain(self.line.map(|_| Fact::Lines(name)))
            .collect()
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (index, wanted) = (context.index, self.wanted(context));
        let plain = wanted.trim_start_matches("./");
        let binding = if context.claim.site == Site::Fence { Binding::Loose } else { Binding::Bound };
        let found =
            |place: &str, is_exact| Target::file(&MISSING_PATH, place, self.fit(context, plain, place, is_exact));
        let places = places(context, wanted);
        for place in &places {
            match index.has_path(place) {
                Some(true) => return with_line(context, found(place, true), self.line, binding),
                Some(false) => {}
                None => return Resolution::Unknown(Reason::Outside),
            }
        }
        if places.is_empty() {
            return Resolution::Unknown(Reason::Outside);
        }
        if context.page.shown.paths.contains(plain) {
            return Resolution::Unknown(Reason::DefinedInDoc);
        }
        if let Some(manifest) = super::module::offering_subpath(index, plain) {
            return Resolution::Found(Target::file(&MISSING_PATH, manifest, Fit::Exact));
        }
        let suffix = plain.trim_start_matches("../");
        let bare = suffix.strip_suffix(".js").or(extension(suffix).is_empty().then_some(suffix));
        // As in `src/oven.fire`, a module's path may go on to something in it.
        let is_member = || !is_file_name(suffix) && !index.uses(extension(suffix)).is_empty();
        let bare = bare.or_else(|| Some(suffix.rsplit_once('.')?.0).filter(|_| is_member()));
        let mut namesakes = index.ending_in(suffix);
        if let Some(bare) = bare.filter(|_| namesakes.is_empty()) {
            namesakes = index.named(file_name(bare));
            namesakes.retain(|found| found.rsplit_once('.').is_some_and(|(module, _)| path::ends_with(module, bare)));
        }
        // A fixture stands for no file of the reader's or of ours, though it shows that the name is not a slip.
        let is_only_fixtures = !namesakes.is_empty();
        namesakes.retain(|found| {
            Area::of(found) != Area::Fixtures
                || is_within(found, context.folder()) && !context.folder().is_empty()
                || suffix.contains('/')
        });
        match namesakes.iter().map(|place| found(place, false)).min_by_key(|target| target.fit) {
            Some(target) if namesakes.len() == 1 => with_line(context, target, self.line, binding),
            // A name that many folders have is a convention, which the reader's project follows too.
            Some(target) if !plain.contains('/') && context.audience() == Audience::Users => {
                Resolution::Found(Target { fit: Fit::Chance, ..target })
            }
            Some(target) => Resolution::Found(target),
            None => match self.absent(context, wanted) {
                Resolution::Absent(problem) if is_only_fixtures => {
                    Resolution::Absent(Problem { open: Some(Reason::Mentioned), ..problem })
                }
                absent => absent,
            },
        }
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let wanted = self.wanted(context);
        let may_be_folder = self.path.ends_with('/') || extension(wanted).is_empty();
        let is_ignored = places(context, wanted).iter().any(|place| context.index.is_ignored(place, may_be_folder));
        let spelt = if context.audience() == Audience::Asker { Vec::new() } else { spelt_by_source(context, wanted) };
        is_ignored.then(|| Reason::GitIgnored.into()).into_iter().chain(spelt).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let wanted = self.wanted(context);
        let (plain, places) = (wanted.trim_start_matches("./"), places(context, wanted));
        let miscased = context
            .index
            .named(file_name(plain))
            .into_iter()
            .find(|found| places.iter().any(|place| place.eq_ignore_ascii_case(found)));
        match miscased
            .and_then(|found| found.get(found.len().checked_sub(plain.len())?..))
            .filter(|&right| right != plain)
        {
            Some(right) => {
                let is_misspelling = self.role != Role::Argument && (plain.contains('/') || context.is_for_insiders());
                Some(Slip { meant: context.rewritten(plain, right)?, is_misspelling })
            }
            None => match self.home(context, wanted) {
                Some(home) => likely_meant(context, plain, &home, str::to_owned),
                None => hints::under_misspelt_folder(context, plain).filter(|_| self.role != Role::Argument),
            },
        }
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let (wanted, place) = (self.wanted(context), target.path.as_str());
        let plain = wanted.trim_start_matches("./");
        let now = earlier.moved(place).unwrap_or_else(|| place.to_owned());
        context.index.has_path(&now)?.then_some(())?;
        // An entry of a drawing can only change its name, and a path that leaves its extension off is an import's.
        let text = if !context.text().contains(plain) {
            (parent(place) == parent(&now)).then(|| context.rewritten(file_name(place), file_name(&now)))??
        } else if wanted.starts_with("../") {
            context.rewritten(plain, &path::relative_to(context.folder(), &now))?
        } else {
            let folder = place.strip_suffix(plain)?;
            let is_bare = !plain.contains('/') && !folder.is_empty() && file_name(&now) != plain;
            let least = if is_bare { file_name(&now) } else { now.strip_prefix(folder).unwrap_or(&now) };
            context.rewritten(plain, hints::telling_end(context, &now, least))?
        };
        // A path that only a fixture ends in is as likely one of the reader's own project, which the fixture copies.
        let is_readers =
            Area::of_folder(parent(place)) == Area::Fixtures && !places(context, wanted).iter().any(|it| it == place);
        let certainty = certainty_of_move(context, earlier, place, &now).unless(is_readers);
        (text != context.text()).then_some(Successor { text, certainty })
    }
}
