//! Which file a link leads to.

use super::{Form, Link, routes};
use crate::checks::path::{names_a_file, places};
use crate::checks::{Context, Reason};
use crate::documents::{Include, is_readable};
use crate::index::Located;
use crate::index::classify::{Area, Audience, is_agent_file};
use crate::text::path::{self, extension, file_name, is_within, parent, stem};
use crate::text::word::is_among;

/// A link to a tag or a commit cannot go stale.
const MOVING_BRANCHES: &str = "main master head trunk";
/// How a docs site finds the source of a page.
const PAGE_ENDINGS: &[&str] =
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
            Form::Source => self.source(context),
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

    /// The source of a page or an image, which may leave its extension out.
    fn source(&self, context: &Context) -> Located {
        let (index, target) = (context.index, self.target.as_str());
        if target.contains(['*', '{', '?', '|'])
            || matches!(target, "self" | "genindex" | "modindex" | "py-modindex" | "search")
        {
            return Located::Outside;
        }
        let sources = |folder: &str| {
            let place = path::join(folder, target);
            let endings =
                PAGE_ENDINGS.iter().chain(&[".txt", ""]).filter(|ending| ending.is_empty() || !is_readable(target));
            endings.map(|ending| Some(format!("{}{ending}", place.as_ref()?))).collect::<Vec<_>>()
        };
        let root =
            index.site_of(context.path).and_then(|site| site.mount_of(context.path)).map(|it| it.folder.as_str());
        let starts = (!target.starts_with('/')).then_some(context.folder()).into_iter().chain(root);
        // A file that is included is read from its page's folder, and Hugo takes a name that only one page has.
        let anywhere = || {
            let suffix = target.trim_start_matches(['.', '/']).trim_end_matches('/');
            let is_meant = |found: &&str| {
                path::ends_with(found, suffix)
                    || found.rsplit_once('.').is_some_and(|(name, _)| path::ends_with(name, suffix))
            };
            let is_page =
                |found: &&str| index.site_of(found).is_some_and(|site| root.is_none() || site.name() == "Hugo");
            index.first_of(
                index
                    .named(file_name(suffix))
                    .into_iter()
                    .filter(is_meant)
                    .filter(is_page)
                    .map(|it| Some(it.to_owned())),
            )
        };
        let located = match index.first_of(starts.flat_map(sources)) {
            Located::Missing(first) => Located::Missing(
                first.strip_suffix(PAGE_ENDINGS[0]).filter(|_| !is_readable(target)).unwrap_or(&first).to_owned(),
            ),
            located => located,
        };
        // Sphinx climbs no higher than the site's folder to find a page.
        let within_site = root.filter(|_| target.starts_with("..")).map(|root| {
            format!("{root}/{}", path::join_within(context.folder()[root.len()..].trim_start_matches('/'), target))
        });
        let pages = within_site
            .iter()
            .flat_map(|page| PAGE_ENDINGS.iter().map(move |ending| path::join("", &format!("{page}{ending}"))));
        located.or_guess(|| index.first_of(pages.chain(context.folders().flat_map(sources)))).or_guess(anywhere)
    }

    /// Why something may answer to it although no file does. `place` is where that file would be.
    pub(super) fn openness(&self, context: &Context, place: &str) -> Option<Reason> {
        let (index, site) = (context.index, context.index.site_of(context.path));
        let may_be_built =
            site.is_some_and(|site| site.has_hidden_pages && !site.links_by_route()) && !index.is_folder(parent(place));
        let is_name = !self.target.contains('/') && !names_a_file(&self.target);
        let is_open = match self.form {
            // MyST takes what is no file for the name of a label or of an object.
            Form::Relative if site.is_some_and(|site| site.name() == "Sphinx") && is_name => true,
            Form::Relative if self.may_be_route(context) => {
                !site.is_some_and(|site| routes::is_listed(index, site, context.path, &self.target))
            }
            Form::Relative => may_be_built && is_readable(place),
            Form::Web { .. } => true,
            Form::Navigation => !routes::is_navigation_listed(index, context.path, &self.target),
            Form::Include(syntax) => {
                let is_native = matches!(syntax, Include::Sphinx | Include::AsciiDoc);
                let is_built = site.is_some_and(|site| site.component.is_some() && site.has_hidden_pages)
                    && !index.is_folder(parent(place));
                return (is_built || !is_native && !site.is_some_and(|site| site.reads(syntax)))
                    .then_some(Reason::Wildcard);
            }
            Form::Source => may_be_built || site.is_none() && !names_a_file(&self.target),
            Form::Resource(_) => site.is_some_and(|site| site.has_hidden_pages) && !index.is_folder(parent(place)),
            Form::Forge { .. } | Form::Import | Form::FromProject => false,
        };
        is_open.then_some(Reason::SiteRoute)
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
