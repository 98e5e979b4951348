//! Which file a link leads to.

use super::{Form, Link, routes, source};
use crate::checks::path::places;
use crate::checks::{Context, Reason};
use crate::documents::is_readable;
use crate::index::Located;
use crate::index::classify::{Area, Audience, is_agent_file};
use crate::text::path::{self, extension, file_name, is_within, parent, stem};
use crate::text::word::is_among;

/// A link to a tag or a commit cannot go stale.
const MOVING_BRANCHES: &str = "main master head trunk";
/// How a docs site finds the source of a page.
pub const PAGE_ENDINGS: &[&str] =
    &[".md", ".mdx", "/index.md", "/index.mdx", "/_index.md", "/README.md", ".rst", ".adoc", ".ipynb", ".html"];

impl Link {
    /// Where it leads, or why that is nobody's business here.
    pub(super) fn locate(&self, context: &Context) -> Result<Located, Reason> {
        let (index, target) = (context.index, self.target.as_str());
        Ok(match &self.form {
            Form::Relative | Form::Source if target.is_empty() => Located::File(context.path.to_owned()),
            // A template's links are read on the page of an issue or a pull request.
            Form::Relative
                if context.path.starts_with(".github") && context.path.to_lowercase().contains("_template") =>
            {
                return Err(Reason::Foreign);
            }
            Form::Relative => self.relative(context),
            Form::Forge { repository, branch } => {
                if !is_among(branch, MOVING_BRANCHES) || !index.project().is_own_repository(repository) {
                    return Err(Reason::Foreign);
                }
                index.first_of([path::join("", target)])
            }
            Form::Web { host } => routes::on_the_web(index, host, target).ok_or(Reason::External)?,
            Form::Navigation => routes::in_navigation(index, context.path, target).ok_or(Reason::External)?,
            Form::Import if target.starts_with(['/', '~']) => Located::Outside,
            // Other agents publish no rule, and leave it to the model to find the file.
            Form::Import if is_agent_file(context.path) && !file_name(context.path).starts_with("CLAUDE") => {
                index.first_of(places(context, target).into_iter().map(Some))
            }
            Form::Import if index.is_read_by_claude(context.path) => {
                index.first_of([path::join(context.folder(), target)])
            }
            Form::Import => return Err(Reason::External),
            Form::FromProject => index.first_of(places(context, target).into_iter().rev().map(Some)),
            Form::Include(syntax) => index.included(context.path, *syntax, target),
            Form::Resource(family) => index.resource(context.path, Some(*family), target),
            Form::Source => source::locate(context, target),
        })
    }

    fn relative(&self, context: &Context) -> Located {
        let index = context.index;
        let place = path::join(if self.target.starts_with('/') { "" } else { context.folder() }, &self.target);
        if let Some(place) = place.as_ref().filter(|place| index.file(place).is_some()) {
            return Located::File(place.clone());
        }
        let site = index.site_of(context.path);
        if let Some(file) = site.and_then(|site| routes::in_page(index, site, context.path, &self.target)) {
            return Located::File(file);
        }
        let Some(place) = place else { return Located::Outside };
        match index.first_of(self.guesses(context, place.clone()).into_iter().map(Some)) {
            Located::File(found) if site.is_some_and(|site| !site.has_hidden_pages) && !is_within(&found, &place) => {
                Located::Guess(found)
            }
            Located::Missing(_) => Located::Missing(place),
            located => located,
        }
    }

    /// The paths that a link may mean where no site says, likeliest first.
    fn guesses(&self, context: &Context, place: String) -> Vec<String> {
        let (target, mut starts) = (self.target.as_str(), vec![place]);
        let (is_rooted, is_page) = (target.starts_with('/'), !is_readable(target));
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
            let endings = PAGE_ENDINGS.iter().filter(|_| is_page);
            endings
                .map(|ending| format!("{}{ending}", place.trim_end_matches(".html")))
                .chain([place.clone()])
                .collect()
        };
        // Several generators serve a folder's README as its index.
        let indexes = starts.iter().filter(|place| stem(place) == "index" && context.audience() != Audience::Everyone);
        let readmes =
            indexes.filter_map(|place| path::join(parent(place), "README.md")).filter(|readme| readme != "README.md");
        starts.iter().flat_map(pages).chain(readmes).collect()
    }

    /// Whether it is written as a site's route, and not as a file's path.
    pub(super) fn may_be_route(&self, context: &Context) -> bool {
        let (target, ending) = (self.target.as_str(), extension(&self.target));
        let names_a_file = (1..=10).contains(&ending.len()) && !ending.contains(char::is_uppercase) && ending != "html";
        let is_on_site = context.audience() == Audience::Users || Area::of_folder(context.folder()) == Area::Site;
        let is_word = !target.contains('/') && (target.contains('.') || !target.contains(char::is_uppercase));
        match target.starts_with('/') {
            true => is_on_site || !names_a_file && !context.is_for_insiders(),
            false => !names_a_file && (is_on_site || is_word),
        }
    }
}
