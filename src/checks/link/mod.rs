//! Links to files and headings, and the files that an agent's instructions take in.

mod anchor;
mod extract;

use super::path::{likely_meant, places};
use super::{Binding, Check, Context, Fit, Problem, Reason, Reference, Resolution, Successor, Supplier, Target};
use crate::documents::{self, anchor::keys};
use crate::index::classify::{Area, Audience, is_translation};
use crate::index::{Earlier, Fact};
use crate::model::finding::Severity;
use crate::model::rule::Rule;
use crate::text::path::{self, extension, file_name, parent, stem};
use crate::text::spelling::Slip;
use crate::text::word::is_among;

pub const CHECK: Check =
    Check { kind: "link", rules: &[&BROKEN_LINK, &anchor::BROKEN_ANCHOR, &MISSING_INCLUDE], extract: extract::extract };

const BROKEN_LINK: Rule = Rule {
    id: "broken-link",
    severity: Severity::Error,
    summary: "A link or an image points to a file that is not in the repository. A full URL to the repository's own main branch counts too.",
    before: "See [the guide](docs/setup.md).",
    after: "See [the guide](docs/install.md).",
};

const MISSING_INCLUDE: Rule = Rule {
    id: "missing-include",
    severity: Severity::Error,
    summary: "An `@path` import in an agent's instruction file names no file, so the agent never reads it.",
    before: "Follow @docs/style.md.",
    after: "Follow @docs/code-style.md.",
};

/// A link to a tag or a commit cannot go stale.
const MOVING_BRANCHES: &str = "main master head trunk";
/// How a docs site finds the source of a page.
const PAGE_ENDINGS: &[&str] = &[".md", ".mdx", "/index.md", "/index.mdx", "/README.md", ".rst", ".html"];

#[derive(Debug)]
struct Link {
    /// Decoded. It is empty for an anchor in the same doc.
    target: String,
    anchor: Option<String>,
    form: Form,
}

#[derive(Debug, PartialEq)]
enum Form {
    /// From the doc's folder or, after a `/`, from a root.
    Relative,
    /// A file on a forge. `repository` is `host/owner/name`.
    Url { repository: String, branch: String },
    /// `@path` in an agent's instruction file.
    Include,
}

impl Link {
    fn rule(&self) -> &'static Rule {
        if self.form == Form::Include { &MISSING_INCLUDE } else { &BROKEN_LINK }
    }

    /// The place that the target names as it is written.
    fn place(&self, context: &Context) -> Option<String> {
        let is_rooted = self.target.starts_with('/') || matches!(self.form, Form::Url { .. });
        path::join(if is_rooted { "" } else { context.folder() }, &self.target)
    }

    /// The paths that it may mean, likeliest first.
    fn candidates(&self, context: &Context) -> Vec<String> {
        let target = self.target.as_str();
        let Some(place) = self.place(context) else { return Vec::new() };
        let mut starts = match self.form {
            Form::Relative if target.is_empty() => return vec![context.path.to_owned()],
            Form::Relative => vec![place],
            Form::Url { .. } => return vec![place],
            Form::Include => return places(context, target),
        };
        let (is_rooted, is_page) = (target.starts_with('/'), !documents::is_readable(target));
        if is_rooted || context.is_for_insiders() {
            // A site's root is some folder above the doc, and an agent reads a path from the repository's.
            starts.extend(
                ["", "public/", "static/"].iter().flat_map(|assets| places(context, &format!("{assets}{target}"))),
            );
        }
        if is_page && !is_rooted && context.audience() == Audience::Users {
            // A site that serves `a/b.md` as `a/b/` starts a relative link one folder deeper.
            starts.extend(path::join(&format!("{}/page", context.folder()), target));
        }
        let pages = |place: &String| -> Vec<String> {
            let bare = place.trim_end_matches(".html");
            PAGE_ENDINGS
                .iter()
                .filter(|_| is_page)
                .map(|ending| format!("{bare}{ending}"))
                .chain([place.clone()])
                .collect()
        };
        // mdBook serves a folder's README as its index.
        let indexes = starts.iter().filter(|place| stem(place) == "index" && context.audience() != Audience::Everyone);
        let readmes =
            indexes.filter_map(|place| path::join(parent(place), "README.md")).filter(|readme| readme != "README.md");
        starts.iter().flat_map(pages).chain(readmes).collect()
    }

    /// The first candidate that is there, or why that cannot be told.
    fn find(&self, context: &Context) -> Result<Option<String>, Reason> {
        let is_foreign = match &self.form {
            Form::Url { repository, branch } => {
                !is_among(branch, MOVING_BRANCHES) || !context.index.project().is_own_repository(repository)
            }
            // A template's links are read on the page of an issue or a pull request.
            _ => {
                !self.target.is_empty()
                    && context.path.starts_with(".github")
                    && context.path.to_lowercase().contains("_template")
            }
        };
        let candidates = if is_foreign { return Err(Reason::Foreign) } else { self.candidates(context) };
        let mut is_unseen = candidates.is_empty();
        for place in candidates {
            match context.index.has_path(&place) {
                Some(true) => return Ok(Some(place)),
                found => is_unseen |= found.is_none(),
            }
        }
        if is_unseen { Err(Reason::Outside) } else { Ok(None) }
    }

    /// Whether a site may serve it although no file answers to it.
    fn may_be_route(&self, context: &Context) -> bool {
        let (target, ending) = (self.target.as_str(), extension(&self.target));
        let names_a_file = (1..=10).contains(&ending.len()) && !ending.contains(char::is_uppercase) && ending != "html";
        let is_on_site = context.audience() == Audience::Users || Area::of_folder(context.folder()) == Area::Site;
        let is_word = !target.contains('/') && (target.contains('.') || !target.contains(char::is_uppercase));
        self.form == Form::Relative
            && match target.starts_with('/') {
                true => is_on_site || !names_a_file && !context.is_for_insiders(),
                false => !names_a_file && (is_on_site || is_word),
            }
    }

    /// The link with another path, in the style of the one that it has.
    fn respelt(&self, context: &Context, new: &str) -> Option<String> {
        let old = self.target.as_str();
        let dot = if old.starts_with("./") && !new.starts_with("../") { "./" } else { "" };
        let slash = if old.ends_with('/') { "/" } else { "" };
        let encoded = |path: &str| path.replace('%', "%25").replace(' ', "%20").replace('(', "%28").replace(')', "%29");
        let new = encoded(&format!("{dot}{new}{slash}"));
        context.rewritten(old, &new).or_else(|| context.rewritten(&encoded(old), &new))
    }
}

impl Reference for Link {
    fn depends_on(&self) -> Vec<Fact<'_>> {
        let name = file_name(self.target.trim_end_matches('/'));
        let mut facts = vec![Fact::File(name.trim_end_matches(".html"))];
        facts.extend((stem(name) == "index").then_some(Fact::File("README")));
        if let Some(anchor) = &self.anchor {
            facts.extend(
                keys(anchor).into_iter().map(Fact::Heading).chain(anchor::line(anchor).map(|_| Fact::Lines(name))),
            );
        }
        facts
    }

    fn resolve(&self, context: &Context) -> Resolution {
        match self.find(context) {
            Ok(Some(place)) => {
                anchor::resolve(context, Target::file(self.rule(), &place, Fit::Exact), self.anchor.as_deref())
            }
            Err(reason) => Resolution::Unknown(reason),
            Ok(None) => Resolution::Absent(Problem {
                rule: self.rule(),
                subject: self.target.clone(),
                message: format!("`{}` leads to no file", self.target),
                binding: Binding::Bound,
                open: self.may_be_route(context).then_some(Reason::SiteRoute),
            }),
        }
    }

    fn is_followed(&self) -> bool {
        true
    }

    fn suppliers(&self, context: &Context) -> Vec<Supplier> {
        let Some(place) = self.place(context).filter(|_| self.find(context) == Ok(None)) else { return Vec::new() };
        let may_be_folder = self.target.ends_with('/') || extension(&place).is_empty();
        let is_ignored = context.index.is_ignored(&place, may_be_folder)
            || may_be_folder && context.index.is_ignored(&format!("{place}.md"), false);
        // A site falls back on the original of a page that is not translated.
        let originals = context.index.ending_in(self.target.trim_start_matches(['.', '/']));
        let is_untranslated = self.form == Form::Relative
            && is_translation(context.path)
            && originals.iter().any(|page| !is_translation(page));
        let reasons = [is_ignored.then_some(Reason::GitIgnored), is_untranslated.then_some(Reason::SiteRoute)];
        reasons.into_iter().flatten().map(Supplier::from).collect()
    }

    fn nearest(&self, context: &Context) -> Option<Slip> {
        match self.find(context).ok()? {
            Some(place) => anchor::nearest(context, &place, self.anchor.as_deref()?),
            None if matches!(self.form, Form::Url { .. }) || self.may_be_route(context) => None,
            None => likely_meant(context, &self.target, parent(&self.place(context)?), |found| {
                path::relative_to(context.folder(), found)
            }),
        }
    }

    fn successor(&self, context: &Context, target: &Target, earlier: &Earlier) -> Option<Successor> {
        if let Ok(Some(place)) = self.find(context) {
            return anchor::nearest(context, &place, self.anchor.as_deref()?)
                .map(|slip| Successor { text: slip.meant, is_certain: false });
        }
        let (written, place) = (self.target.trim_end_matches('/'), target.path.as_str());
        let now = earlier.moved(place).unwrap_or_else(|| place.to_owned());
        // A route is not spelt as its file is.
        (file_name(place) == file_name(written) && context.index.has_path(&now)?).then_some(())?;
        let is_from_root = matches!(self.form, Form::Url { .. })
            || written == place && now != place && self.place(context).as_deref() != Some(place);
        let new = match written.strip_prefix('/') {
            Some(rooted) => format!("/{}", now.strip_prefix(place.strip_suffix(rooted)?)?),
            None if is_from_root => now,
            None => path::relative_to(context.folder(), &now),
        };
        Some(Successor { text: self.respelt(context, &new)?, is_certain: true })
    }
}
