//! One entry for each generator of sites.

mod antora;
mod docusaurus;
mod hugo;
mod jekyll;
mod mdbook;
mod mintlify;
mod mkdocs;
mod sphinx;
mod starlight;
mod vitepress;
mod zola;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Config, Mount, Site};
use crate::documents::slug::Slugs;
use crate::documents::{Format, Include};
use crate::index::Index;
use crate::languages::Values;
use crate::text::path::{self, file_name, parent};

pub(super) struct Generator {
    pub name: &'static str,
    /// The paths that its config may have, from the site's root.
    configs: &'static [&'static str],
    /// Fills a site in from its config. It leaves one that is another tool's without mounts.
    pub read: fn(&mut Site, &Config),
    /// Whether it makes a page of a file of this name.
    pub reads: fn(&str) -> bool,
    /// `None` for a file that is left out.
    pub serve: fn(&Page) -> Option<Served>,
    /// Whether it serves the file at this path in a folder of assets.
    pub copies: fn(&str) -> bool,
    pub reads_front_matter: bool,
    /// `None` where its rule is not published, or has not been held against its output.
    pub slugs: Option<Slugs>,
    /// Those that it adds to a format's own.
    pub includes: &'static [Include],
    pub links_by_route: bool,
    pub adds_base: bool,
}

const DEFAULT: Generator = Generator {
    name: "",
    configs: &[],
    read: |_, _| {},
    reads: is_markdown,
    serve: |page| Some(page.at(page.name)),
    copies: |_| true,
    reads_front_matter: false,
    slugs: None,
    includes: &[],
    links_by_route: true,
    adds_base: false,
};

static GENERATORS: [Generator; 11] = [
    antora::GENERATOR,
    docusaurus::GENERATOR,
    hugo::GENERATOR,
    jekyll::GENERATOR,
    mdbook::GENERATOR,
    mintlify::GENERATOR,
    mkdocs::GENERATOR,
    sphinx::GENERATOR,
    starlight::GENERATOR,
    vitepress::GENERATOR,
    zola::GENERATOR,
];

/// The generators whose config `path` may be, each with the root of the site.
pub(super) fn of_config(path: &str) -> impl Iterator<Item = (&'static Generator, &str)> {
    // This runs on every path of the tree, and one look-up rules nearly all of them out.
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| GENERATORS.iter().flat_map(|generator| generator.configs).map(|it| file_name(it)).collect());
    let is_likely = NAMES.contains(file_name(path));
    GENERATORS[..if is_likely { GENERATORS.len() } else { 0 }].iter().filter_map(move |generator| {
        let config = generator.configs.iter().find(|config| path::ends_with(path, config))?;
        Some((generator, path[..path.len() - config.len()].trim_end_matches('/')))
    })
}

/// A file that may be a page.
pub(super) struct Page<'a> {
    pub site: &'a Site,
    pub index: &'a Index,
    pub mount: &'a Mount,
    /// From its mount, with its extension and without.
    pub path: &'a str,
    pub name: &'a str,
    /// Its front matter and its text. Both are empty while only paths are asked about.
    pub settings: Values,
    pub source: &'a str,
}

#[derive(Default)]
pub(super) struct Served {
    pub route: String,
    /// The other routes that show it, and those that lead to it.
    pub copies: Vec<String>,
    pub redirects: Vec<String>,
    /// What a sidebar calls it.
    pub id: Option<String>,
}

impl Page<'_> {
    /// Served at a route below its mount's.
    fn at(&self, route: &str) -> Served {
        Served { route: path::join(&self.mount.route, route).unwrap_or_default(), ..Served::default() }
    }

    /// Whether a pattern that names a file or a folder covers it.
    fn is_excluded_by(&self, pattern: &str) -> bool {
        !pattern.starts_with('*') && path::is_within(self.path, pattern.trim_end_matches(['*', '/']))
    }

    /// Whether its name, or that of a folder above it, starts with an underscore.
    fn is_partial(&self) -> bool {
        self.path.split('/').any(|part| part.starts_with('_'))
    }
}

fn is_markdown(path: &str) -> bool {
    matches!(Format::of(path), Some(Format::Markdown | Format::Mdx))
}

/// A folder's README is its index.
fn readme_as_index(name: &str) -> &str {
    if file_name(name).eq_ignore_ascii_case("readme") { parent(name) } else { name }
}

/// Each part of a path as a slug.
fn slugs_of(name: &str, slug: impl Fn(&str) -> String) -> String {
    name.split('/').map(slug).collect::<Vec<_>>().join("/")
}

/// A permalink's pattern with its placeholders replaced, in this order.
fn filled(pattern: &str, placeholders: &[(&str, &str)]) -> String {
    placeholders.iter().fold(pattern.to_owned(), |route, (name, value)| route.replace(name, value))
}

/// The year, the month, the day and the rest of `2024-03-05-title`.
fn dated(name: &str) -> Option<[&str; 4]> {
    let mut parts = name.splitn(4, '-');
    let date = [parts.next()?, parts.next()?, parts.next()?];
    date.iter().all(|part| part.parse::<u16>().is_ok()).then(|| [date[0], date[1], date[2], parts.next().unwrap_or("")])
}
