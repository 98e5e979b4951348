//! Sphinx.

use super::{Config, DEFAULT, Generator, Page, Served, Site};
use crate::documents::Format;
use crate::documents::slug::Slugs;

pub const GENERATOR: Generator = Generator {
    name: "Sphinx",
    configs: &["conf.py"],
    read,
    reads: |path| matches!(Format::of(path), Some(Format::ReStructuredText | Format::Markdown | Format::Unread)),
    serve,
    slugs: Some(Slugs::Docutils),
    links_by_route: false,
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    let is_sphinx = ["project", "extensions", "html_theme"].iter().any(|key| config.source.contains(key));
    if !is_sphinx || !config.index.under(&site.root).any(|file| (GENERATOR.reads)(file.path)) {
        return;
    }
    site.mount("", "");
    values.all("html_static_path").for_each(|folder| site.add_assets(folder, "_static"));
    values.all("html_extra_path").for_each(|folder| site.add_assets(folder, ""));
    site.set_address(values.get("html_baseurl"));
    site.patterns.extend(values.all("exclude_patterns").map(|pattern| (pattern.to_owned(), String::new())));
    ["genindex", "modindex", "py-modindex", "search"].into_iter().for_each(|page| site.redirect(page));
    let moved = values.iter().filter(|value| value.is_under("redirects") || value.is_under("rediraffe_redirects"));
    moved.for_each(|moved| site.redirect(moved.key().trim_end_matches(".rst").trim_end_matches(".md")));
    let names = |words: &[&str]| words.iter().any(|word| config.source.contains(word));
    site.has_hidden_pages = names(&[
        "autosummary",
        "autoapi",
        "apidoc",
        "gallery",
        "exhale",
        "intersphinx_disabled_reftypes",
        "def setup(",
    ]);
    site.has_hidden_labels =
        site.has_hidden_pages || names(&["intersphinx", "autosectionlabel", "rst_epilog", "rst_prolog"]);
    site.slugs.extend(values.get("myst_heading_anchors").and_then(|depth| depth.parse().ok()).map(Slugs::Myst));
}

fn serve(page: &Page) -> Option<Served> {
    let is_excluded = page.site.patterns.iter().any(|(pattern, _)| page.is_excluded_by(pattern));
    (!is_excluded).then(|| page.at(page.name))
}
