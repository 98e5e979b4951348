//! What a package offers to those who build or install it: cargo's features, examples and binaries, and Python's extras.

mod extract;

use super::{Binding, Check, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Target};
use crate::git::File;
use crate::index::{Declared, Earlier, Fact};
use crate::languages::{Kind, Runner};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{self, is_within, parent};
use crate::text::spelling::{self, Slip};
use crate::text::word::Key;

pub const CHECK: Check = Check { kind: "feature", rules: &[&MISSING_FEATURE], extract: extract::extract };

const MISSING_FEATURE: Rule = Rule {
    id: "missing-feature",
    severity: Severity::Warning,
    summary: "One of the project's packages has no such cargo feature, example or binary, or no such Python extra.",
    before: "```sh\npip install 'shop[cards]'\n```",
    after: "```sh\npip install 'shop[stripe]'\n```",
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Offer {
    Feature,
    Extra,
    Example,
    Binary,
}

#[derive(Debug)]
struct Feature {
    offer: Offer,
    name: String,
    /// The name of its package. Without one, it is the package in which the command runs.
    package: Option<String>,
}

impl Feature {
    fn manifests<'a>(&self, context: &Context<'a>) -> Vec<File<'a>> {
        let runner = if self.offer == Offer::Extra { Runner::Pip } else { Runner::Cargo };
        let homes = self.package.as_ref().map(|package| context.index.project().installed_as(package));
        let is_its = |file: &File| homes.is_none_or(|homes| homes.iter().any(|home| parent(home) == parent(file.path)));
        let mut files: Vec<_> = context.index.task_files(runner).filter(is_its).collect();
        files.sort_by_key(|file| !is_within(context.path, parent(file.path)));
        files
    }

    fn offered(&self, context: &Context, manifest: File) -> Vec<Declared> {
        let (kind, owner) = match self.offer {
            Offer::Feature | Offer::Extra => (Kind::Feature, None),
            Offer::Example => (Kind::Task, Some("example")),
            Offer::Binary => (Kind::Task, Some("bin")),
        };
        context.index.offered(manifest, kind).into_iter().filter(|it| it.owner.as_deref() == owner).collect()
    }

    /// The file that cargo takes for a target without being told.
    fn file(&self, context: &Context, manifest: File) -> Option<String> {
        let folder = match self.offer {
            Offer::Example => "examples",
            Offer::Binary if context.index.project().is_own_program(&self.name) => {
                return Some(manifest.path.to_owned());
            }
            Offer::Binary => "src/bin",
            _ => return None,
        };
        let files = [".rs", "/main.rs"]
            .map(|ending| path::join(parent(manifest.path), &format!("{folder}/{}{ending}", self.name)));
        files.into_iter().flatten().find(|file| context.index.file(file).is_some())
    }
}

impl Reference for Feature {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        vec![Fact::Task(&self.name), Fact::File(&self.name)]
    }

    fn resolve(&self, context: &Context) -> Resolution {
        let (index, manifests) = (context.index, self.manifests(context));
        // Python's installers ignore case and separators.
        let is_it = |it: &Declared| {
            it.name == self.name || self.offer == Offer::Extra && Key::of(&it.name) == Key::of(&self.name)
        };
        for &manifest in &manifests {
            let declared = self.offered(context, manifest).into_iter().find(is_it);
            let file = || Some(Target::file(&MISSING_FEATURE, &self.file(context, manifest)?, Fit::Exact));
            if let Some(target) = declared.map(|it| Target::declaration(&MISSING_FEATURE, it, Fit::Exact)).or_else(file)
            {
                return Resolution::Found(target);
            }
        }
        let is_package =
            self.offer == Offer::Binary && !index.ending_in(&format!("{}/Cargo.toml", self.name)).is_empty();
        if manifests.is_empty() || is_package || self.offer == Offer::Feature && self.name == "default" {
            return Resolution::Unknown(Reason::Foreign);
        }
        let noun = format!("{:?}", self.offer).to_lowercase();
        let is_open = manifests.iter().any(|&file| index.offered(file, Kind::Wildcard).iter().any(|it| it.name == "*"));
        Resolution::Absent(Problem {
            rule: &MISSING_FEATURE,
            subject: self.name.clone(),
            message: match &self.package {
                Some(package) => format!("`{package}` has no {noun} `{}`", self.name),
                None => format!("no package has the {noun} `{}`", self.name),
            },
            binding: if self.package.is_some() { Binding::Bound } else { Binding::Bare },
            open: is_open.then_some(Reason::UnlistedCommands),
        })
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        let known: Vec<_> = self.manifests(context).into_iter().flat_map(|file| self.offered(context, file)).collect();
        let meant = spelling::nearest(&self.name, known.iter().map(|it| it.name.as_str()))?;
        Some(Slip::near(meant.to_owned()))
    }

    fn successor(&self, _: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        let rename = earlier.renamed(target.declared.as_ref()?)?;
        Some(Successor { text: rename.name, certainty: rename.certainty })
    }
}
