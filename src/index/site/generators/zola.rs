//! Zola.

use super::{Config, DEFAULT, Generator, Page, Served, Site, dated};
use crate::text::path::{self, file_name, parent};

pub const GENERATOR: Generator = Generator {
    name: "Zola",
    configs: &["config.toml", "zola.toml"],
    read,
    serve,
    reads_front_matter: true,
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    if let Some(address) = config.values.top("base_url") {
        site.mount("content", "");
        site.add_assets("content", "");
        site.add_assets("static", "");
        site.set_address(Some(address));
        site.has_hidden_pages =
            config.values.iter().any(|value| value.is_under("languages") || value.is_under("taxonomies"));
    }
}

fn serve(page: &Page) -> Option<Served> {
    let name = if file_name(page.name) == "index" { parent(page.name) } else { page.name };
    let own = file_name(name);
    let words = page.settings.top("slug").unwrap_or(dated(own).map_or(own, |[.., title]| title)).to_lowercase();
    let slug: Vec<_> = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let route = path::join(parent(name), &if own == "_index" { String::new() } else { slug.join("-") })?;
    let redirects = page.settings.all("aliases").map(str::to_owned).collect();
    Some(Served { redirects, ..page.at(page.settings.top("path").unwrap_or(&route)) })
}
