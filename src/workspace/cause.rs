//! The one rename or removal that explains a finding, in words and as an id.

use crate::checks::{Context, Problem, Successor, Target};
use crate::index::{Declared, Earlier};
use crate::languages::Kind;
use crate::text::edit::difference;
use crate::text::path::{ancestors, file_name};

#[derive(Clone)]
pub struct Cause {
    /// The file, the folder, the declaration or the heading that went.
    pub id: String,
    pub message: String,
    pub note: Option<String>,
}

/// What is known of a reference that a change broke.
pub struct Loss<'a> {
    pub context: &'a Context<'a>,
    pub earlier: &'a Earlier,
    /// Where its doc was before.
    pub origin: &'a str,
    /// What it resolved to, and whether the change took that away.
    pub target: &'a Target,
    pub is_gone: bool,
    /// What is wrong with it now, where that says more than that it is gone.
    pub problem: Option<&'a Problem>,
    pub successor: Option<&'a Successor>,
}

impl Loss<'_> {
    pub fn cause(&self) -> Cause {
        let Self { context, target, origin, .. } = *self;
        let renamed = self.successor.filter(|successor| successor.certainty.is_sure()).map(|successor| {
            let [old, new] = difference(context.text(), &successor.text);
            let is_insertion = old.is_empty() || new.is_empty();
            if is_insertion { [context.text(), &successor.text] } else { [&context.text()[old], &successor.text[new]] }
        });
        let cause = match (&target.declared, renamed, self.problem) {
            (None, ..) if let Some(cause) = self.of_heading() => cause,
            (None, ..) if self.is_gone => self.of_path(&target.path),
            (None, _, Some(problem)) if origin != context.path && context.claim.kind == "link" => {
                let message = format!("{}; the same link worked in `{origin}`", problem.message);
                Cause { id: self.of_path(origin).id, message, note: None }
            }
            // A pattern's files may only have moved further down.
            (None, _, Some(problem)) if context.claim.kind == "path" => return self.of_problem(problem),
            (_, Some(names), _) => self.of_rename(names),
            (_, None, Some(problem)) => return self.of_problem(problem),
            (_, None, None) => self.of_removal(),
        };
        match self.commit() {
            Some(commit) => Cause { message: format!("{} in commit {commit}", cause.message), ..cause },
            None => cause,
        }
    }

    /// `None` for the change under test.
    fn commit(&self) -> Option<String> {
        let (history, moment) = self.earlier.moment.as_ref()?;
        Some(history.commit(*moment)?.short())
    }

    fn of_heading(&self) -> Option<Cause> {
        let Self { context, earlier, target, .. } = *self;
        let (line, anchor) = (target.line?, context.text().rsplit('#').next()?);
        let heading = earlier.moved_heading(&target.path, line).filter(|_| context.claim.kind == "link")?;
        let is_in_its_doc = heading.path == earlier.moved(&target.path).unwrap_or_else(|| target.path.clone());
        let [old, new] = heading.titles.each_ref().map(|title| title.trim());
        let message = match (heading.certainty.is_sure(), is_in_its_doc) {
            (false, _) => return None,
            (true, false) => format!("the section `{old}` was moved to `{}`", heading.path),
            (true, true) if old == new => format!("the heading `{old}` no longer has the anchor `#{anchor}`"),
            (true, true) => format!("the heading `{old}` was renamed to `{new}`"),
        };
        let note = Some(format!("the heading is at {}:{}", heading.path, heading.line));
        Some(Cause { id: format!("{}:{line}", target.path), message, note })
    }

    /// The outermost folder that went the same way as `path`, or else that itself.
    fn of_path(&self, path: &str) -> Cause {
        let (index, earlier) = (self.context.index, self.earlier);
        let moved = |path: &str| earlier.moved(path).filter(|now| earlier.went_only_to(path, now));
        let now = moved(path);
        let went_alike = |folder: &&str| match &now {
            Some(now) => moved(folder).is_some_and(|new| now.strip_prefix(&new) == Some(&path[folder.len()..])),
            None => earlier.moved(folder).is_none(),
        };
        // In history only some of a commit's files are put back, and a file may be all that its folder had.
        let has_more = |folder: &&str| earlier.moment.is_none() && earlier.index.under(folder).nth(1).is_some();
        let vacated = ancestors(path).take_while(|folder| !index.is_folder(folder));
        let old = vacated.take_while(went_alike).filter(has_more).last().unwrap_or(path);
        let slash = if earlier.index.file(old).is_some() { "" } else { "/" };
        let message = match moved(old) {
            Some(new) if file_name(&new) == file_name(old) => format!("`{old}{slash}` was moved to `{new}{slash}`"),
            Some(new) => format!("`{old}{slash}` was renamed to `{new}{slash}`"),
            None => format!("`{old}{slash}` was removed"),
        };
        Cause { id: old.to_owned(), message, note: None }
    }

    /// The names are as the doc spells them.
    fn of_rename(&self, [old, new]: [&str; 2]) -> Cause {
        let declared = self.target.declared.as_ref();
        let owner = declared.and_then(|it| self.earlier.lost_owner(it)).filter(|owner| owner.name == old);
        let lost = owner.as_ref().or(declared);
        let note = lost.and_then(|lost| {
            let name = self.earlier.renamed(lost)?.name;
            let path = self.earlier.moved(&lost.path).unwrap_or_else(|| lost.path.clone());
            let index = self.context.index;
            let is_it = |it: &Declared| it.name == name && it.kind == lost.kind;
            let namesakes = index.declarations_in(index.file(&path)?, &name).into_iter().filter(is_it);
            namesakes.min_by_key(|it| it.owner != lost.owner).map(|it| place_of(&it))
        });
        let id = match lost.filter(|_| self.is_gone) {
            Some(lost) => id_of(lost),
            None => format!("{}#{old}", self.target.path),
        };
        Cause { id, message: format!("`{old}` was renamed to `{new}`"), note: note.or_else(|| self.scope()) }
    }

    fn of_problem(&self, problem: &Problem) -> Cause {
        let Target { path, line, declared, .. } = self.target;
        let place = declared.as_ref().map_or_else(|| format!("{path}:{}", line.unwrap_or(0)), id_of);
        let is_other = declared.as_ref().is_none_or(|it| it.name != problem.subject) && !problem.subject.is_empty();
        let when = self.commit().map_or("after this change".to_owned(), |commit| format!("since commit {commit}"));
        Cause {
            id: if is_other { format!("{place}:{}", problem.subject) } else { place },
            message: format!("{} {when}", problem.message),
            note: self.scope().or_else(|| declared.as_ref().map(|it| self.former_place_of(it))),
        }
    }

    fn of_removal(&self) -> Cause {
        let text = self.context.text();
        let name = text.split('(').next().filter(|name| !name.is_empty()).unwrap_or(text);
        let message = format!("`{name}` was removed");
        let Some(declared) = &self.target.declared else {
            return Cause { id: self.target.path.clone(), message, note: None };
        };
        let note = Some(self.former_place_of(declared));
        match self.earlier.lost_owner(declared).filter(|owner| self.earlier.renamed(owner).is_none()) {
            _ if self.earlier.is_deleted(&declared.path) => {
                let id = self.of_path(&declared.path).id;
                Cause { message: format!("{message} with `{id}`"), id, note }
            }
            Some(owner) => Cause { id: id_of(&owner), message: format!("{message} with `{}`", owner.name), note },
            None if let Some(function) =
                declared.owner.as_ref().filter(|it| declared.kind == Kind::Parameter && !name.contains(*it)) =>
            {
                Cause { id: id_of(declared), message: format!("{message} from `{function}`"), note }
            }
            None => Cause { id: id_of(declared), message, note },
        }
    }

    fn scope(&self) -> Option<String> {
        self.context.claim.reference.scope(self.context).as_ref().map(place_of)
    }

    fn former_place_of(&self, declared: &Declared) -> String {
        let when = self.commit().map(|commit| format!(" before commit {commit}")).unwrap_or_default();
        format!("`{}` was {} at {}:{}{when}", declared.name, verb(declared), declared.path, declared.line)
    }
}

/// A note that points at a declaration.
pub fn place_of(declared: &Declared) -> String {
    format!("`{}` is {} at {}:{}", declared.name, verb(declared), declared.path, declared.line)
}

/// Code only names an environment variable or a key, in a string.
fn verb(declared: &Declared) -> &'static str {
    if matches!(declared.kind, Kind::Literal | Kind::String) { "named" } else { "declared" }
}

fn id_of(declared: &Declared) -> String {
    let owner = declared.owner.as_ref().map(|owner| format!("{owner}.")).unwrap_or_default();
    format!("{}#{owner}{}", declared.path, declared.name)
}
