//! The routes of a site.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Site;
use super::generators::{Page, Served};
use crate::documents::front_matter;
use crate::git::Kind;
use crate::index::Index;
use crate::text::path::{self, parent};

#[derive(Clone, Debug, PartialEq)]
pub enum Routed {
    File(String),
    Redirect,
}

#[derive(Default)]
pub(super) struct Routes {
    pub all: FxHashMap<String, Routed>,
    /// The file of each id by which a sidebar names a page.
    ids: FxHashMap<String, String>,
    /// The routes that have others directly below them.
    parents: FxHashSet<String>,
}

/// A route as it is compared: `/a/`, `/a.html` and `/a/index.html` are all `a`.
pub fn route_key(route: &str) -> &str {
    let route = route.trim_matches('/');
    let route = route.strip_suffix(".html").unwrap_or(route);
    if route == "index" { "" } else { route.strip_suffix("/index").unwrap_or(route) }
}

impl Site {
    /// What is served at `route`, which starts at the site's base.
    pub fn find(&self, index: &Index, route: &str) -> Option<Routed> {
        let route = route_key(route);
        // Most pages are served where their paths say, and then the others need not be read.
        if self.generator.reads_front_matter
            && let Some(Routed::File(file)) =
                self.likely_routes.get_or_init(|| self.routes(index, false)).all.get(route)
            && self.route_of(index, file).is_none_or(|real| real == route)
        {
            return Some(Routed::File(file.clone()));
        }
        let matches =
            |source: &String| source.strip_suffix('*').is_some_and(|start| format!("{route}/").starts_with(start));
        self.all_routes(index)
            .all
            .get(route)
            .cloned()
            .or_else(|| self.redirects.iter().any(matches).then_some(Routed::Redirect))
    }

    /// The page that a sidebar calls `id`.
    pub fn find_id(&self, index: &Index, id: &str) -> Option<String> {
        self.all_routes(index).ids.get(id).cloned()
    }

    /// Whether it has pages directly below `route`.
    pub fn has_section(&self, index: &Index, route: &str) -> bool {
        self.all_routes(index).parents.contains(route)
    }

    /// The last parts of the routes directly below `section`.
    pub fn routes_in<'a>(&'a self, index: &Index, section: &'a str) -> impl Iterator<Item = &'a str> {
        self.all_routes(index)
            .all
            .keys()
            .filter(move |route| parent(route) == section)
            .map(|route| path::file_name(route))
    }

    pub fn route_of(&self, index: &Index, file: &str) -> Option<String> {
        Some(route_key(&self.served(index, file, true)?.route).to_owned())
    }

    pub(super) fn all_routes(&self, index: &Index) -> &Routes {
        self.all_routes.get_or_init(|| self.routes(index, true))
    }

    fn served(&self, index: &Index, file: &str, reads_page: bool) -> Option<Served> {
        let mount = self.mount_of(file).filter(|_| (self.generator.reads)(file))?;
        let source =
            (reads_page && self.generator.reads_front_matter).then(|| index.text(file)).flatten().unwrap_or_default();
        let path = file[mount.folder.len()..].trim_start_matches('/');
        let name = &path[..path.rfind('.').unwrap_or(path.len())];
        let page =
            Page { site: self, index, mount, path, name, settings: front_matter::values(&source), source: &source };
        (self.generator.serve)(&page)
    }

    fn routes(&self, index: &Index, reads_pages: bool) -> Routes {
        let mut routes = Routes::default();
        routes.all.extend(
            self.redirects.iter().filter(|route| !route.ends_with('*')).map(|route| (route.clone(), Routed::Redirect)),
        );
        let files =
            |folder: &str| index.under(folder).filter(|file| file.kind != Kind::Submodule).map(|file| file.path);
        for mount in &self.assets {
            let is_asset = |file: &&str| !(self.generator.reads)(file) || self.mount_of(file).is_none();
            let is_copied = |file: &&str| (self.generator.copies)(file[mount.folder.len()..].trim_start_matches('/'));
            for file in files(&mount.folder).filter(is_asset).filter(is_copied) {
                let route = path::join(&mount.route, &file[mount.folder.len()..]).unwrap_or_default();
                routes.parents.insert(parent(&route).to_owned());
                routes.all.insert(route_key(&route).to_owned(), Routed::File(file.to_owned()));
            }
        }
        for file in self.mounts.iter().flat_map(|mount| files(&mount.folder)) {
            let Some(Served { route, copies, redirects, id }) = self.served(index, file, reads_pages) else { continue };
            for redirect in redirects {
                routes.all.entry(route_key(&redirect).to_owned()).or_insert(Routed::Redirect);
            }
            routes.parents.insert(parent(route_key(&route)).to_owned());
            for route in copies.iter().chain([&route]) {
                routes.all.insert(route_key(route).to_owned(), Routed::File(file.to_owned()));
            }
            routes.ids.extend(id.map(|id| (id, file.to_owned())));
        }
        routes
    }
}
