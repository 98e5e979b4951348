//! Patterns that are said to match files.

use super::{Role, places};
use crate::checks::{Binding, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::index::{Certainty, Earlier, Fact, Index};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::model::settings::Pattern;
use crate::text::path::{file_name, parent};

pub const EMPTY_GLOB: Rule = Rule {
    id: "empty-glob",
    severity: Severity::Error,
    summary: "A pattern over one of the repository's folders matches no file.",
    before: "Migrations are `db/*.sql`.",
    after: "Migrations are `db/migrations/*.sql`.",
};

#[derive(Debug)]
pub struct Glob {
    pub pattern: String,
    pub role: Role,
}

impl Glob {
    /// The folder that it starts from, and the pattern below that.
    fn split(&self) -> (&str, &str) {
        let pattern = self.pattern.trim_start_matches("./").trim_end_matches('/');
        let folder = parent(&pattern[..pattern.find(['*', '{']).unwrap_or(0)]);
        (folder, pattern[folder.len()..].trim_start_matches('/'))
    }

    fn matches_under(&self, index: &Index, home: &str) -> bool {
        let matches = |pattern: Pattern| index.under(home).any(|file| pattern.matches(&file.path[home.len() + 1..]));
        self.split().1.parse().is_ok_and(matches)
    }
}

impl Reference for Glob {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::AnyFile, Fact::File(file_name(self.split().0))]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (index, (folder, rest)) = (context.index, self.split());
        let places = places(context, folder);
        // With no folder to start from, a pattern is a rule for files that may come, not a claim that any exist.
        if folder.is_empty() || rest.parse::<Pattern>().is_err() {
            return Resolution::Unknown(Reason::UnknownFolder);
        }
        let mut homes = index.ending_in(folder);
        homes.sort_by_key(|home| !places.iter().any(|place| place == home));
        if let Some(home) = homes.into_iter().find(|home| self.matches_under(index, home)) {
            let is_ours =
                places.iter().any(|place| place == home) && (self.role != Role::Argument || context.is_for_insiders());
            return Resolution::Found(Target::file(
                &EMPTY_GLOB,
                home,
                if is_ours { Fit::Distant } else { Fit::Chance },
            ));
        }
        if places.iter().any(|place| index.has_path(place).is_none()) {
            return Resolution::Unknown(Reason::Outside);
        }
        Resolution::Absent(Problem {
            rule: &EMPTY_GLOB,
            subject: self.pattern.clone(),
            message: format!("`{}` matches no file", self.pattern),
            binding: if context.is_for_insiders() && self.role != Role::Argument {
                Binding::Bare
            } else {
                Binding::Loose
            },
            open: (!places.iter().any(|place| index.is_folder(place))).then_some(Reason::UnknownFolder),
        })
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let (folder, rest) = self.split();
        let is_ignored =
            |place: &String| context.index.is_ignored(&format!("{place}/{}", rest.replace('*', "x")), true);
        let ignored = places(context, folder).iter().any(is_ignored).then(|| Reason::GitIgnored.into());
        ignored.into_iter().chain(super::spelt_by_source(context, &self.pattern)).collect()
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let folder = self.split().0;
        let now = earlier
            .moved(&target.path)
            .filter(|now| target.path == folder && self.matches_under(context.index, now))?;
        Some(Successor {
            text: context.text().replacen(folder, &now, 1),
            certainty: Certainty::of(true, earlier.went_only_to(folder, &now)),
        })
    }
}
