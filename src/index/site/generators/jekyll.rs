//! Jekyll.

use super::{Config, DEFAULT, Generator, Page, Served, Site, dated, filled};
use crate::documents::slug::Slugs;
use crate::text::path::file_name;

pub const GENERATOR: Generator = Generator {
    name: "Jekyll",
    configs: &["_config.yml", "_config.yaml"],
    read,
    serve,
    copies: |path| !path.starts_with(['_', '.']),
    reads_front_matter: true,
    slugs: Some(Slugs::Kramdown),
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    let source = values.top("source").unwrap_or("");
    site.mount(source, "");
    site.add_assets(source, "");
    site.include_folders.push(site.place(&format!("{source}/_includes")));
    site.records.push(site.place(&format!("{source}/_posts")));
    site.set_address(values.top("url"));
    site.set_base(values.top("baseurl"));
    let mut collections: Vec<_> = values.names("collections").collect();
    collections.dedup();
    for name in collections {
        let pattern = values.get(&format!("{name}.permalink")).unwrap_or("/:collection/:path");
        site.patterns.push((name.to_owned(), pattern.to_owned()));
    }
    let posts = values.top("permalink").filter(|style| style.contains(':'));
    site.patterns.push(("posts".to_owned(), posts.unwrap_or("/:categories/:year/:month/:day/:title").to_owned()));
    // GitHub Pages adds plugins that the config does not name, and a theme adds pages.
    site.has_hidden_pages = true;
}

fn serve(page: &Page) -> Option<Served> {
    let redirects = page.settings.all("redirect_from").map(str::to_owned).collect();
    let route = match page.name.strip_prefix('_').and_then(|name| name.split_once('/')) {
        _ if page.settings.top("permalink").is_some() => page.settings.top("permalink")?.to_owned(),
        None => page.name.to_owned(),
        Some((collection, path)) => {
            let (_, pattern) = page.site.patterns.iter().find(|(name, _)| name == collection)?;
            let [year, month, day, title] = dated(file_name(path)).unwrap_or(["", "", "", file_name(path)]);
            let categories = page.settings.all("categories").collect::<Vec<_>>().join("/").to_lowercase();
            let parts = [
                (":collection", collection),
                (":categories", &categories),
                (":path", path),
                (":year", year),
                (":month", month),
                (":day", day),
                (":title", title),
                (":name", title),
                (":output_ext", ""),
            ];
            filled(pattern, &parts)
        }
    };
    Some(Served { redirects, ..page.at(&route) })
}
