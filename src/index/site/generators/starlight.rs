//! Starlight, and the Astro site around it.

use super::{Config, DEFAULT, Generator, Page, Served, Site, is_markdown, slugs_of};
use crate::documents::Include;
use crate::documents::slug::Slugs;

pub const GENERATOR: Generator = Generator {
    name: "Starlight",
    configs: &["astro.config.mjs", "astro.config.ts", "astro.config.js", "astro.config.mts"],
    read,
    reads: |path| is_markdown(path) || path.ends_with(".astro") || path.ends_with(".mdoc"),
    serve,
    reads_front_matter: true,
    slugs: Some(Slugs::Astro),
    includes: &[Include::Module, Include::Directive],
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let (values, docs) = (config.values, "src/content/docs");
    if !config.index.is_folder(&site.place(docs)) {
        return;
    }
    site.mount(docs, "");
    site.mount("src/pages", "");
    site.add_assets("public", "");
    site.set_address(values.get("site"));
    site.set_base(values.get("base"));
    values.iter().filter(|value| value.is_under("redirects")).for_each(|moved| site.redirect(moved.key()));
    site.records = values.all("versions.slug").map(|version| site.place(&format!("{docs}/{version}"))).collect();
    // A page that is not translated is served in every language all the same.
    site.navigation_bases.extend(values.get("defaultLocale").map(str::to_owned));
    site.has_hidden_pages = values.iter().any(|value| value.is_under("plugins") || value.is_under("locales"))
        || config.index.under(&site.place("src/pages")).any(|file| file.path.contains('['));
    // A plugin may read `{#id}`, or make ids in its own way.
    if ["remarkPlugins", "rehypePlugins"].iter().any(|key| config.source.contains(key)) {
        site.slugs.clear();
    }
}

fn serve(page: &Page) -> Option<Served> {
    let route = || slugs_of(page.name, |part| Slugs::GitHub.of_title(part));
    (!page.is_partial()).then(|| page.at(&page.settings.top("slug").map_or_else(route, str::to_owned)))
}
