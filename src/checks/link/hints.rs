//! What may still answer to a link that does not resolve.

use super::{Form, Link, anchor, routes};
use crate::checks::path::{names_a_file, places, spelt_by_source, spelt_in};
use crate::checks::{Context, Reason, Reference, Resolution, Supplier};
use crate::documents::{Include, is_readable};
use crate::index::Located;
use crate::index::classify::{Area, is_translation};
use crate::languages::{Language, Runner, is_code};
use crate::text::path::{self, extension, is_within, parent};

impl Link {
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
            // The agent imports nothing, but its model may still find the file.
            Form::Import => return self.file_above(context).map(|_| Reason::DeclaredElsewhere),
            Form::Forge { .. } | Form::FromProject => false,
        };
        is_open.then_some(Reason::SiteRoute)
    }

    /// The file that it would name from a folder above the doc's.
    pub(super) fn file_above(&self, context: &Context) -> Option<String> {
        places(context, &self.target).into_iter().find(|place| context.index.file(place).is_some())
    }

    pub(super) fn other_sources(&self, context: &Context) -> Vec<Supplier> {
        let index = context.index;
        // A change that takes a site's config away, or spoils it, leaves the site to a renderer that is not known.
        let has_no_site = |path: &str| index.site_of(path).is_none_or(|site| !site.is_read);
        let is_route = self.form == Form::Relative && self.may_be_route(context) && has_no_site(context.path);
        let mut reasons = Vec::from_iter((is_route && !self.target.is_empty()).then_some(Reason::SiteRoute));
        let mut builders = Vec::new();
        match (self.locate(context), &self.anchor) {
            (Ok(Located::Missing(_)), _) if let Form::Web { host } = &self.form => return new_addresses(context, host),
            (Ok(Located::Missing(place)), _) => {
                reasons.extend(self.is_ignored(context, &place).then_some(Reason::GitIgnored));
                builders = self.builders(context, &place);
                builders.extend(copiers(context, &place));
                reasons.extend(self.is_untranslated(context).then_some(Reason::SiteRoute));
            }
            (Ok(Located::File(place)), Some(anchor)) => {
                // What may be a route does resolve, so only its anchor is in question.
                reasons.clear();
                reasons.extend(anchor::is_open(context, &place).then_some(Reason::Wildcard));
                reasons.extend(
                    (has_no_site(&place) && anchor::is_loose(context, &place, anchor)).then_some(Reason::SiteRoute),
                );
            }
            _ => {}
        }
        reasons.extend(self.works_where_included(context).then_some(Reason::SiteRoute));
        reasons.into_iter().map(Supplier::from).chain(builders).collect()
    }

    /// A doc that is pasted into a page has its links read from there.
    fn works_where_included(&self, context: &Context) -> bool {
        let works = |path: &String| matches!(self.resolve(&Context { path, ..*context }), Resolution::Found(_));
        self.form == Form::Relative && context.index.includers(context.path).iter().any(works)
    }

    /// Whether git ignores the file that it would lead to.
    fn is_ignored(&self, context: &Context, place: &str) -> bool {
        let index = context.index;
        let site = index.site_of(context.path).filter(|_| self.target.starts_with('/'));
        let folders = site.into_iter().flat_map(|site| site.mounts.iter().chain(&site.assets));
        let on_site = folders.filter_map(|mount| path::join(&mount.folder, place.strip_prefix(&mount.route)?));
        let may_be_page = self.target.ends_with('/') || extension(place).is_empty();
        on_site.chain([place.to_owned()]).any(|place| {
            let is_page_ignored = |ending: &&str| index.is_ignored(&format!("{place}{ending}"), false);
            index.is_ignored(&place, may_be_page) || may_be_page && [".md", ".rst"].iter().any(is_page_ignored)
        })
    }

    /// On a site whose plugins add files, the config and the scripts that name this one.
    fn builders(&self, context: &Context, place: &str) -> Vec<Supplier> {
        let site = context.index.site_of(context.path).filter(|site| site.has_hidden_pages && !site.links_by_route());
        let Some(site) = site.filter(|_| self.form == Form::Relative && !extension(place).is_empty()) else {
            return Vec::new();
        };
        let name = path::file_name(place);
        let config = context.index.text(&site.config).filter(|config| config.contains(name));
        let config = config.map(|_| Supplier::spelt(site.config.clone(), name.to_owned()));
        spelt_by_source(context, name).into_iter().chain(config).collect()
    }

    /// A site falls back on the original of a page that is not translated.
    fn is_untranslated(&self, context: &Context) -> bool {
        let originals = || context.index.ending_in(self.target.trim_start_matches(['.', '/']));
        self.form == Form::Relative && is_translation(context.path) && originals().iter().any(|it| !is_translation(it))
    }
}

/// The scripts and workflows that name a page of a site by its whole path, as one does that copies a README there.
fn copiers(context: &Context, place: &str) -> Vec<Supplier> {
    let is_on_site = place.contains('/') && !extension(place).is_empty() && context.index.site_of(place).is_some();
    let is_script = |path: &str| {
        Runner::of(path).is_some()
            || is_within(path, ".github/workflows")
            || Language::of_path(path).is_some_and(Language::has_commands)
            || is_code(path) && !matches!(Area::of(path), Area::Product | Area::Tests | Area::Fixtures)
    };
    if is_on_site { spelt_in(context, place, |found| is_script(found.file.path)) } else { Vec::new() }
}

/// A site that is given another address may still answer at the old one.
fn new_addresses(context: &Context, host: &str) -> Vec<Supplier> {
    let sites = context.index.sites().iter().filter(|site| site.host.as_deref() == Some(host));
    sites
        .map(|site| Supplier { reason: Reason::SiteRoute, place: Some((site.config.clone(), host.to_owned())) })
        .collect()
}
