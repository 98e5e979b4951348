//! Antora. Each component is one site.

use super::{Config, DEFAULT, Generator, Page, Served, Site};
use crate::documents::slug::Slugs;
use crate::documents::{Format, front_matter};
use crate::languages::Language;
use crate::text::path::{self, ancestors};

pub const GENERATOR: Generator = Generator {
    name: "Antora",
    configs: &["antora.yml"],
    read,
    reads: |path| Format::of(path) == Some(Format::AsciiDoc),
    serve,
    reads_front_matter: true,
    slugs: Some(Slugs::AsciiDoc),
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let (values, index) = (config.values, config.index);
    let (name, version) = (values.top("name").unwrap_or_default(), values.top("version").unwrap_or_default());
    site.component = Some(name.to_owned());
    let route = path::join(if name == "ROOT" { "" } else { name }, if version == "true" { "" } else { version });
    let route = route.unwrap_or_default();
    site.mount("modules", &route);
    for module in index.entries(&site.place("modules")).iter() {
        for family in ["images", "attachments"] {
            let served = path::join(&module_route(&route, module), &format!("_{family}")).unwrap_or_default();
            site.add_assets(&format!("modules/{module}/{family}"), &served);
        }
    }
    let playbook = ancestors(&site.config).find_map(|folder| index.text(&path::join(folder, "antora-playbook.yml")?));
    let playbook = playbook.and_then(|text| Language::of_extension("yml")?.values(&text)).unwrap_or_default();
    site.set_address(playbook.get("site.url"));
    playbook.all("site.start_page").for_each(|_| site.redirect(""));
    for attribute in playbook.iter().chain(values.iter()).filter(|value| value.is_under("attributes")) {
        let value = attribute.text.as_deref().unwrap_or_default().trim_end_matches('@');
        site.ids.attributes.insert(attribute.key().to_owned(), value.to_owned());
    }
    // An extension may bring files in from a build.
    site.has_hidden_pages = values.iter().any(|value| value.is_under("ext"));
}

fn module_route(component: &str, module: &str) -> String {
    if module == "ROOT" { component.to_owned() } else { format!("{component}/{module}") }
}

fn serve(page: &Page) -> Option<Served> {
    let (module, name) = page.name.split_once("/pages/")?;
    let route =
        |module, name: &str| format!("{}/{}", module_route(&page.mount.route, module), name.trim_end_matches(".adoc"));
    let alias =
        |alias| str::rsplit_once(alias, ':').map_or_else(|| route(module, alias), |(module, name)| route(module, name));
    let aliases = front_matter::attribute(page.source, "page-aliases").into_iter().flat_map(|all| all.split(','));
    Some(Served {
        route: route(module, name),
        redirects: aliases.map(str::trim).map(alias).collect(),
        ..Served::default()
    })
}
