//! Links to files, routes and headings, and the files that a doc or an agent's instructions take in.

mod anchor;
mod extract;
mod files;
mod forge;
mod hints;
mod label;
mod routes;
mod source;
mod successor;

use super::path::{likely_meant, names_a_file};
use super::{Binding, Check, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::documents::anchor::keys;
use crate::documents::{Include, Resource, is_readable};
use crate::index::site::route_key;
use crate::index::{Earlier, Fact, Located};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{self, extension, file_name, parent, stem};
use crate::text::spelling::Slip;

pub const CHECK: Check = Check {
    kind: "link",
    rules: &[&BROKEN_LINK, &anchor::BROKEN_ANCHOR, &label::UNDEFINED_LINK, &MISSING_INCLUDE],
    extract: extract::extract,
};

const BROKEN_LINK: Rule = Rule {
    id: "broken-link",
    severity: Severity::Error,
    summary: "A link, an image or an entry of a site's navigation leads to no file and no page. A full URL to the \
              repository's own main branch, or to its own site, counts too.",
    before: "See [the guide](docs/setup.md).",
    after: "See [the guide](docs/install.md).",
};

const MISSING_INCLUDE: Rule = Rule {
    id: "missing-include",
    severity: Severity::Error,
    summary: "An include in a doc, or an import in an agent's instruction file, names no file, so nobody reads it.",
    before: "Follow @docs/style.md.",
    after: "Follow @docs/code-style.md.",
};

#[derive(Debug)]
struct Link {
    /// Decoded. It is empty for an anchor in the same doc.
    target: String,
    anchor: Option<String>,
    form: Form,
}

#[derive(Clone, Debug, PartialEq)]
enum Form {
    /// From the doc's folder or, after a `/`, from a root.
    Relative,
    /// A file on a forge. `repository` is `host/owner/name`.
    Forge {
        repository: String,
        branch: String,
    },
    /// Any other address, which may be the project's own site's.
    Web {
        host: String,
    },
    Navigation,
    /// `@path` in an agent's instruction file.
    Import,
    /// Kiro's `#[[file:path]]` and Cursor's `mdc:path`.
    FromProject,
    Include(Include),
    Source,
    Resource(Resource),
}

impl Link {
    /// From a target that is no URL, and so has no escapes.
    fn to(written: &str, form: Form) -> Self {
        let (target, anchor) = written.split_once('#').unwrap_or((written, ""));
        Self { target: target.to_owned(), anchor: (!anchor.is_empty()).then(|| anchor.to_owned()), form }
    }

    fn rule(&self) -> &'static Rule {
        if matches!(self.form, Form::Import | Form::Include(_)) { &MISSING_INCLUDE } else { &BROKEN_LINK }
    }

    /// The part of the target that is a path. Antora puts a module and a family before it, and others an alias for a root.
    fn path(&self) -> &str {
        let path = self.target.rsplit([':', '$']).next().unwrap_or_default().trim_end_matches('/');
        let rooted = ["@site", "@"].iter().find_map(|alias| path.strip_prefix(alias).filter(|it| it.starts_with('/')));
        rooted.unwrap_or(path)
    }

    fn problem(&self, open: Option<Reason>) -> Problem {
        let is_route = match self.form {
            Form::Relative | Form::Navigation => {
                extension(route_key(&self.target)).is_empty() && self.target.starts_with('/')
            }
            ref form => matches!(form, Form::Web { .. }),
        };
        // `@scope/package` and `@someone` are imports only if there is such a file.
        let is_loose = self.form == Form::Import && !names_a_file(&self.target);
        Problem {
            rule: self.rule(),
            subject: self.target.clone(),
            message: match (&self.form, is_route) {
                (Form::Import | Form::Include(_), _) => format!("the included file `{}` does not exist", self.target),
                (_, true) => format!("the site has no page at `{}`", self.target),
                (_, false) => format!("the linked file `{}` does not exist", self.target),
            },
            binding: if is_loose { Binding::Loose } else { Binding::Bound },
            open,
        }
    }
}

impl Reference for Link {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        let name = file_name(self.path());
        let mut facts = vec![Fact::File(name.trim_end_matches(".html"))];
        facts.extend(is_readable(name).then(|| Fact::File(stem(name))));
        if stem(name) == "index" {
            facts.push(Fact::File("README"));
        }
        let is_plain_path =
            self.form == Form::Relative && !self.target.starts_with('/') && !extension(route_key(name)).is_empty();
        let is_sited = !is_plain_path && !matches!(self.form, Form::Forge { .. } | Form::Import | Form::FromProject);
        facts.extend((is_sited || self.anchor.is_some()).then_some(Fact::Site));
        // Such a route does not spell the name of its file.
        facts.extend((is_sited && matches!(name, "." | "..")).then_some(Fact::AnyFile));
        if let Some(anchor) = &self.anchor {
            facts.extend(keys(anchor).into_iter().map(Fact::Heading).chain([Fact::AnyHeading]));
            facts.extend(anchor::line(anchor).map(|_| Fact::Lines(name)));
        }
        facts
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let file = |place: &str| Target::file(self.rule(), place, Fit::Exact);
        match self.locate(context) {
            Ok(Located::File(place)) => anchor::resolve(context, file(&place), self.anchor.as_deref()),
            Ok(Located::Guess(place)) => {
                anchor::resolve(context, file(&place).doubted(self.problem(None)), self.anchor.as_deref())
            }
            Ok(Located::Missing(place)) => Resolution::Absent(self.problem(self.openness(context, &place))),
            Ok(Located::Outside) => Resolution::Unknown(Reason::Outside),
            Err(reason) => Resolution::Unknown(reason),
        }
    }

    fn is_followed(&self) -> bool {
        true
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        self.other_sources(context)
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let on_site = || {
            let name = routes::nearest(context.index, context.path, &self.target)?;
            Some(Slip::near(context.rewritten(file_name(route_key(&self.target)), &name)?))
        };
        match (self.locate(context).ok()?, &self.form) {
            (Located::File(place) | Located::Guess(place), _) => {
                anchor::nearest(context, &place, self.anchor.as_deref()?)
            }
            (_, Form::Relative) if self.may_be_route(context) => on_site(),
            (_, Form::Import) if let Some(file) = self.file_above(context) => {
                Some(Slip::near(path::relative_to(context.folder(), &file)))
            }
            (Located::Missing(place), Form::Relative | Form::Import) => {
                likely_meant(context, &self.target, parent(&place), |found| path::relative_to(context.folder(), found))
                    .filter(|_| self.openness(context, &place).is_none())
            }
            _ => None,
        }
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        self.rewritten(context, target, earlier)
    }
}
