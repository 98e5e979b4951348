//! VitePress.

use super::{Config, DEFAULT, Generator, Page, Served, Site};
use crate::documents::Include;
use crate::documents::slug::Slugs;

pub const GENERATOR: Generator = Generator {
    name: "VitePress",
    configs: &[
        ".vitepress/config.ts",
        ".vitepress/config.mts",
        ".vitepress/config.js",
        ".vitepress/config.mjs",
        ".vitepress/config/index.ts",
    ],
    read,
    serve,
    slugs: Some(Slugs::VitePress),
    includes: &[Include::VitePress],
    adds_base: true,
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    let source = values.get("srcDir").unwrap_or("");
    site.mount(source, "");
    site.add_assets(&format!("{source}/public"), "");
    site.include_folders.push(site.place(source));
    site.set_address(values.get("sitemap.hostname"));
    for base in values.iter().filter(|value| value.key() == "base") {
        if base.is_under("themeConfig") || base.keys.iter().any(|key| key.to_lowercase().contains("sidebar")) {
            site.navigation_bases.extend(base.text.clone());
        } else {
            site.set_base(base.text.as_deref());
        }
    }
    // An excluded page is rewritten to nothing.
    site.patterns.extend(values.all("srcExclude").map(|pattern| (pattern.to_owned(), String::new())));
    for rewrite in values.iter().filter(|value| value.is_under("rewrites")) {
        site.patterns.extend(rewrite.text.clone().map(|to| (rewrite.key().to_owned(), to)));
        site.has_hidden_pages |= rewrite.text.is_none();
    }
    site.has_hidden_pages |= config.index.under(&site.mounts[0].folder).any(|file| file.path.contains("].paths."));
    site.has_hidden_pages |= values.find("srcDir").is_some_and(|folder| folder.text.is_none());
    if config.source.contains("slugify") {
        site.slugs.clear();
    }
}

fn serve(page: &Page) -> Option<Served> {
    for (pattern, to) in &page.site.patterns {
        if to.is_empty() && page.is_excluded_by(pattern) {
            return None;
        }
        if let Some(path) = rewritten(page.path, pattern, to).filter(|_| !to.is_empty()) {
            return Some(page.at(path.trim_end_matches(".md")));
        }
    }
    Some(page.at(page.name))
}

/// `:name` stands for one part of a path, and `:name*` for the rest of it.
fn rewritten(path: &str, pattern: &str, to: &str) -> Option<String> {
    let (mut rest, mut to) = (path, to.to_owned());
    for part in pattern.split('/') {
        let takes_rest = part.starts_with(':') && part.ends_with(['*', ')']);
        let own;
        (own, rest) = rest.split_once('/').filter(|_| !takes_rest).unwrap_or((rest, ""));
        if part.starts_with(':') {
            let name = part.trim_end_matches("(.*)").trim_end_matches('*');
            to = to.replace(part, own).replace(&format!("{name}*"), own).replace(name, own);
        } else if part != own {
            return None;
        }
    }
    rest.is_empty().then_some(to)
}
