//! MkDocs.

use super::{Config, DEFAULT, Generator, Site, readme_as_index};
use crate::documents::Include;
use crate::documents::slug::Slugs;
use crate::text::path;
use crate::text::word::is_among;

pub const GENERATOR: Generator = Generator {
    name: "MkDocs",
    configs: &["mkdocs.yml", "mkdocs.yaml"],
    read,
    serve: |page| Some(page.at(readme_as_index(page.name))),
    slugs: Some(Slugs::PythonMarkdown),
    links_by_route: false,
    ..DEFAULT
};

/// Plugins that add no page.
const PLAIN_PLUGINS: &str = "search redirects mkdocstrings autorefs include-markdown social minify glightbox mike exclude \
    offline privacy optimize typeset meta macros section-index git-authors git-committers open-in-new-tab table-reader";

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    let docs = values.top("docs_dir").unwrap_or("docs");
    site.mount(docs, "");
    site.add_assets(docs, "");
    values.all("theme.custom_dir").for_each(|theme| site.add_assets(theme, ""));
    site.set_address(values.top("site_url"));
    let folders = || values.all("base_path").chain(values.all("include_dir")).chain(["."]);
    // Extensions read these from where the build runs, which for a config in a folder is often the root.
    let from_root = folders().filter_map(|folder| path::join("", folder));
    site.include_folders = folders().chain([docs]).map(|it| site.place(it)).chain(from_root).collect();
    for moved in values.iter().filter(|value| value.is_under("redirect_maps")) {
        site.redirect(readme_as_index(moved.key().trim_end_matches(".md")));
    }
    let plugins: Vec<_> = values.names("plugins").collect();
    let has_snippets =
        values.names("markdown_extensions").any(|name| name.contains("snippets") || name.contains("include"));
    site.includes.extend(has_snippets.then_some(Include::Snippet));
    site.includes
        .extend(plugins.iter().any(|name| is_among(name, "macros include-markdown")).then_some(Include::Template));
    let inherits = values.find("INHERIT").is_some();
    site.has_hidden_pages = inherits
        || values.find("hooks").is_some()
        || plugins.iter().any(|name| !is_among(name, PLAIN_PLUGINS) && !name.starts_with("git-revision"));
    site.has_hidden_labels = inherits
        || values.find("auto_append").is_some()
        || plugins.iter().any(|name| is_among(name, "autorefs mkdocstrings"));
    if plugins.contains(&"blog") {
        site.records.push(site.place(&format!("{docs}/{}", values.get("blog_dir").unwrap_or("blog"))));
    }
    let sets_slugs = |extension| values.iter().any(|value| value.is_under(extension) && value.is_under("slugify"));
    site.ids.names_tabs = sets_slugs("pymdownx.tabbed");
    site.ids.names_sections_of_tabs = values.get("combine_header_slug") == Some("true");
    if sets_slugs("toc") || values.find("toc.separator").is_some() || inherits {
        site.slugs = Vec::from_iter((config.source.contains("pymdownx.slugs") && !inherits).then_some(Slugs::Pymdown));
    }
}
