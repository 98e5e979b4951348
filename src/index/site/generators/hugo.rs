//! Hugo.

use super::{Config, DEFAULT, Generator, Page, Served, Site, dated, filled};
use crate::documents::slug::Slugs;
use crate::text::path::{self, file_name, parent};

pub const GENERATOR: Generator = Generator {
    name: "Hugo",
    configs: &[
        "config/_default/hugo.toml",
        "config/_default/hugo.yaml",
        "config/_default/config.toml",
        "hugo.toml",
        "hugo.yaml",
        "hugo.yml",
        "hugo.json",
        "config.toml",
        "config.yaml",
    ],
    read,
    serve,
    reads_front_matter: true,
    slugs: Some(Slugs::Hugo),
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    let address = values.top("baseURL").or(values.top("baseurl"));
    if address.is_none() && !file_name(&site.config).starts_with("hugo") {
        return;
    }
    let content = values.get("contentDir").unwrap_or("content");
    site.mount(content, "");
    site.add_assets(content, "");
    site.add_assets("static", "");
    site.set_address(address);
    let permalinks = values.iter().filter(|value| value.is_under("permalinks") && !value.is_under("section"));
    site.patterns = permalinks.map(|value| (value.key().to_owned(), value.text.clone().unwrap_or_default())).collect();
    site.has_hidden_pages = values.iter().any(|value| value.is_under("mounts") || value.is_under("languages"));
    if values.find("autoHeadingIDType").is_some() {
        site.slugs.clear();
    }
}

fn serve(page: &Page) -> Option<Served> {
    let (folder, stem) = (parent(page.name), file_name(page.name));
    let is_index = matches!(stem, "index" | "_index");
    // The other files of a leaf bundle are its resources.
    if !is_index && !folder.is_empty() && page.index.file(&format!("{}/{folder}/index.md", page.mount.folder)).is_some()
    {
        return None;
    }
    let name = if is_index { folder } else { page.name };
    let slug = page.settings.top("slug");
    let usual = path::join(parent(name), slug.unwrap_or(file_name(name)))?;
    let permalink = page.site.patterns.iter().find(|(section, _)| stem != "_index" && path::is_within(name, section));
    let route = permalink.map_or(usual, |(section, pattern)| {
        let title = page.settings.top("title").unwrap_or_default();
        let [year, month, day, _] =
            page.settings.top("date").and_then(|date| dated(date.get(..10)?)).unwrap_or_default();
        let parts = [
            (":year", year),
            (":month", month),
            (":day", day),
            (":sections", parent(name)),
            (":section", section),
            (":slugorfilename", slug.unwrap_or(file_name(name))),
            (":slug", slug.unwrap_or(title)),
            (":title", title),
            (":filename", file_name(name)),
            (":contentbasename", file_name(name)),
        ];
        filled(pattern, &parts)
    });
    let route =
        route.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"/._-+~@".contains(c), "");
    let alias = |alias: &str| path::join(if alias.starts_with('/') { "" } else { parent(name) }, alias);
    let redirects = page.settings.all("aliases").filter_map(alias).collect();
    Some(Served { redirects, ..page.at(page.settings.top("url").unwrap_or(&route)) })
}
