//! Docusaurus.

use super::{Config, DEFAULT, Generator, Page, Served, Site, dated, is_markdown, slugs_of};
use crate::documents::Include;
use crate::documents::slug::Slugs;
use crate::languages::{Language, is_code};
use crate::text::path::{self, file_name, parent};

pub const GENERATOR: Generator = Generator {
    name: "Docusaurus",
    configs: &["docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs", "docusaurus.config.cjs"],
    read,
    reads: |path| is_markdown(path) || is_code(path) && path.contains("src/pages/"),
    serve,
    reads_front_matter: true,
    slugs: Some(Slugs::Docusaurus),
    includes: &[Include::Module],
    links_by_route: false,
    adds_base: true,
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    let (docs, route) = (values.get("docs.path").unwrap_or("docs"), values.get("docs.routeBasePath").unwrap_or("docs"));
    let versions = config.index.text(&site.place("versions.json"));
    let versions = versions.and_then(|text| Language::of_extension("json")?.values(&text)).unwrap_or_default();
    let versions: Vec<_> = versions.iter().filter_map(|version| version.text.as_deref()).collect();
    let last = values.get("lastVersion").or(versions.first().copied()).unwrap_or("current");
    for version in ["current"].into_iter().chain(versions) {
        let is_current = version == "current";
        let own = values.iter().find(|value| value.is_under(version) && value.key() == "path");
        let usual = if version == last {
            ""
        } else if is_current {
            "next"
        } else {
            version
        };
        let folder = if is_current { docs.to_owned() } else { format!("versioned_docs/version-{version}") };
        site.mount(&folder, &format!("{route}/{}", own.and_then(|own| own.text.as_deref()).unwrap_or(usual)));
    }
    let blog = values.get("blog.path").unwrap_or("blog");
    site.mount(blog, values.get("blog.routeBasePath").unwrap_or("blog"));
    site.mount("src/pages", "");
    site.records = vec![site.place(blog), site.place("versioned_docs")];
    values.all("staticDirectories").chain(["static"]).for_each(|folder| site.add_assets(folder, ""));
    site.set_address(values.get("url"));
    site.set_base(values.get("baseUrl"));
    values.all("redirects.from").for_each(|source| site.redirect(source));
    // A sidebar can give a category a page of its own.
    site.redirect(&format!("{}/category/*", site.mounts[0].route));
    site.has_hidden_pages = values.iter().any(|value| {
        value.is_under("plugins") || value.is_under("docs") && value.text.is_none() && value.is_at("path")
    });
}

fn serve(page: &Page) -> Option<Served> {
    if page.is_partial() {
        return None;
    }
    let slug = page.settings.top("slug");
    if page.mount.folder.ends_with("src/pages") {
        return Some(page.at(page.name));
    }
    if page.site.records.first() == Some(&page.mount.folder) {
        return Some(page.at(slug.unwrap_or(&dated(page.name).map_or(page.name.to_owned(), |parts| parts.join("/")))));
    }
    let name = slugs_of(page.name, |part| without_number(part).to_owned());
    let (folder, stem) = (parent(&name), file_name(&name));
    let id = path::join(folder, page.settings.top("id").unwrap_or(stem))?;
    let is_index = ["index", "readme", file_name(folder)].iter().any(|index| stem.eq_ignore_ascii_case(index));
    let route = match slug {
        Some(slug) => path::join(if slug.starts_with('/') { "" } else { folder }, slug)?,
        None if is_index => folder.to_owned(),
        None => id.clone(),
    };
    let is_current = page.mount.folder == page.site.mounts[0].folder;
    Some(Served { id: is_current.then_some(id), ..page.at(&route) })
}

/// `02-setup` is `setup`, but a version or a date stays whole.
fn without_number(name: &str) -> &str {
    let after = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after.trim_start_matches(['-', '_', '.', ' ']);
    if after != name && rest != after && rest.starts_with(|c: char| !c.is_ascii_digit()) { rest } else { name }
}
