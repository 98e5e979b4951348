//! The docs sites of a repository: which files are their pages, where each is served, and how its anchors are made.
//!
//! A generator is found from its config, which is read as data and never run.

mod generators;
mod redirects;
mod routes;

use std::sync::OnceLock;

use self::generators::Generator;
use self::routes::Routes;
pub use self::routes::{Routed, route_key};
use super::Index;
use crate::documents::Include;
use crate::documents::ids::IdSettings;
use crate::documents::slug::Slugs;
use crate::languages::{Language, Values};
use crate::text::path::{self, is_within};

pub struct Site {
    generator: &'static Generator,
    /// The path of its config, and the folder that the paths in it start from.
    pub config: String,
    pub root: String,
    /// Whether its config could be read. If not, the rest are the generator's defaults.
    pub is_read: bool,
    /// The folders of its pages.
    pub mounts: Vec<Mount>,
    /// The folders whose files are served as they are.
    pub assets: Vec<Mount>,
    /// Its name under Antora.
    pub component: Option<String>,
    /// Its address, without the scheme.
    pub host: Option<String>,
    /// The path below the host at which it is served, without slashes around it.
    pub base: String,
    /// Empty where the config has a rule of its own.
    pub slugs: Vec<Slugs>,
    pub ids: IdSettings,
    /// The includes that it reads, and where it seeks them beside the page's folder.
    includes: Vec<Include>,
    pub include_folders: Vec<String>,
    /// The folders of past versions and of blogs.
    records: Vec<String>,
    /// Routes that lead to another. One that ends in `*` stands for all that start so.
    redirects: Vec<String>,
    /// Hugo's and Jekyll's permalinks by section, or VitePress's rewrites. With nothing beside it, a path is one that
    /// Sphinx or VitePress excludes, or a chapter of mdBook.
    patterns: Vec<(String, String)>,
    /// What the entries of its navigation may be relative to.
    pub navigation_bases: Vec<String>,
    /// Whether a plugin, or a setting that is computed, may add pages.
    pub has_hidden_pages: bool,
    /// Whether labels and links' definitions may come from outside a page's own source.
    pub has_hidden_labels: bool,
    /// The routes that paths alone give, and those that reading every page gives.
    likely_routes: OnceLock<Routes>,
    all_routes: OnceLock<Routes>,
}

/// A folder, and the route at which its contents start.
#[derive(Clone)]
pub struct Mount {
    pub folder: String,
    pub route: String,
}

/// A site's config, with the index that it is read from.
struct Config<'a> {
    values: &'a Values,
    source: String,
    index: &'a Index,
}

impl Site {
    fn read(index: &Index, generator: &'static Generator, config: &str, root: &str) -> Option<Self> {
        let source = index.text(config);
        let parse = || Language::of_path(config)?.values(source.as_ref()?);
        let values = index.configs.get(index.file(&index.follow(config)?)?.id, parse);
        let (values, none) = (Option::as_ref(&values), Values::default());
        let mut site = Self {
            generator,
            config: config.to_owned(),
            root: root.to_owned(),
            is_read: values.is_some(),
            mounts: Vec::new(),
            assets: Vec::new(),
            component: None,
            host: None,
            base: String::new(),
            slugs: Vec::from_iter(generator.slugs),
            ids: IdSettings::default(),
            includes: generator.includes.to_vec(),
            include_folders: Vec::new(),
            records: Vec::new(),
            redirects: Vec::new(),
            patterns: Vec::new(),
            navigation_bases: Vec::new(),
            has_hidden_pages: false,
            has_hidden_labels: false,
            likely_routes: OnceLock::new(),
            all_routes: OnceLock::new(),
        };
        let is_whole = values.is_some_and(|values| !values.is_partial());
        (generator.read)(
            &mut site,
            &Config { values: values.unwrap_or(&none), source: source.unwrap_or_default(), index },
        );
        if !is_whole {
            (site.has_hidden_pages, site.has_hidden_labels, site.slugs) = (true, true, Vec::new());
        }
        // Other tools name their configs alike, and have no pages.
        if !site.mounts.iter().any(|mount| index.is_folder(&mount.folder)) {
            return None;
        }
        site.read_hosting(index);
        Some(site)
    }

    /// The place of a path in its config.
    pub fn place(&self, relative: &str) -> String {
        path::join(&self.root, relative).unwrap_or_else(|| self.root.clone())
    }

    fn mount(&mut self, folder: &str, route: &str) {
        self.mounts.push(Mount { folder: self.place(folder), route: route.trim_matches('/').to_owned() });
    }

    fn add_assets(&mut self, folder: &str, route: &str) {
        self.assets.push(Mount { folder: self.place(folder), route: route.to_owned() });
    }

    fn set_address(&mut self, url: Option<&str>) {
        if let Some((_, address)) = url.and_then(|url| url.split_once("://")) {
            let (host, base) = address.split_once('/').unwrap_or((address, ""));
            self.host = Some(host.trim_start_matches("www.").to_lowercase());
            self.set_base(Some(base).filter(|base| !base.is_empty()));
        }
    }

    fn set_base(&mut self, base: Option<&str>) {
        base.into_iter().for_each(|base| self.base = base.trim_matches('/').to_owned());
    }

    /// The innermost mount that holds `path`.
    pub fn mount_of(&self, path: &str) -> Option<&Mount> {
        self.mounts.iter().filter(|mount| is_within(path, &mount.folder)).max_by_key(|mount| mount.folder.len())
    }

    pub fn reads(&self, syntax: Include) -> bool {
        self.is_read && self.includes.contains(&syntax)
    }

    /// Whether it finds the target of a link to `page.md` among its routes, and not among its files.
    pub fn links_by_route(&self) -> bool {
        self.generator.links_by_route
    }

    /// Whether a link that starts with a slash starts at the site's base, and not at the host's root.
    pub fn adds_base(&self) -> bool {
        self.generator.adds_base
    }

    pub fn name(&self) -> &'static str {
        self.generator.name
    }
}

/// Whether the file at `path` may be a site's config, or its host's.
pub fn is_config(path: &str) -> bool {
    generators::of_config(path).next().is_some() || redirects::is_in(path)
}

impl Index {
    pub fn sites(&self) -> &[Site] {
        self.sites.get_or_init(|| {
            let configs =
                self.under("").flat_map(|file| generators::of_config(file.path).map(move |it| (file.path, it)));
            configs.filter_map(|(config, (generator, root))| Site::read(self, generator, config, root)).collect()
        })
    }

    /// The site that the file at `path` is a page of.
    pub fn site_of(&self, path: &str) -> Option<&Site> {
        let depth =
            |site: &Site| Some((site.mount_of(path)?.folder.len(), site.root.len(), usize::MAX - site.config.len()));
        self.sites()
            .iter()
            .filter(|site| (site.generator.reads)(path) && depth(site).is_some())
            .max_by_key(|site| depth(site))
    }

    /// The site whose config lies nearest above `path`.
    pub fn site_around(&self, path: &str) -> Option<&Site> {
        self.sites()
            .iter()
            .filter(|site| is_within(path, &site.root))
            .max_by_key(|site| (site.config == path, site.root.len()))
    }

    /// Whether the doc at `path` is in a site's blog, or in a version of its docs that is not the latest.
    pub fn is_frozen(&self, path: &str) -> bool {
        let version =
            |name: &str| name.strip_prefix('v')?.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>();
        let is_superseded = |folder: &str| {
            let own = version(path::file_name(folder));
            own.is_some() && self.entries(path::parent(folder)).iter().any(|other| version(other) > own)
        };
        let mount = self.site_of(path).and_then(|site| site.mount_of(path));
        self.sites().iter().flat_map(|site| &site.records).any(|folder| is_within(path, folder))
            || mount.is_some_and(|mount| {
                path::ancestors(path).take_while(|it| it.len() > mount.folder.len()).any(is_superseded)
            })
    }

    /// The configs that this run needed and could not read.
    pub fn unread_sites(&self) -> impl Iterator<Item = &Site> {
        self.sites.get().into_iter().flatten().filter(|site| !site.is_read)
    }
}

#[cfg(test)]
#[path = "../../../tests/sites/compare.rs"]
mod tests;
