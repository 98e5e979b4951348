//! mdBook.

use super::{Config, DEFAULT, Generator, Page, Served, Site, readme_as_index};
use crate::documents::slug::Slugs;
use crate::documents::{Document, Include, Pointer, TokenKind};
use crate::text::Text;
use crate::text::word::is_among;

pub const GENERATOR: Generator = Generator {
    name: "mdBook",
    configs: &["book.toml"],
    read,
    serve,
    slugs: Some(Slugs::MdBook),
    includes: &[Include::MdBook],
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    let source = values.get("book.src").unwrap_or("src");
    site.mount(source, "");
    site.add_assets(source, "");
    site.set_base(values.get("site-url"));
    site.host = values.get("cname").map(str::to_owned);
    values.iter().filter(|value| value.is_under("redirect")).for_each(|moved| site.redirect(moved.key()));
    site.has_hidden_pages =
        values.names("preprocessor").any(|name| !is_among(name, "links index toc mermaid admonish katex"));
    site.has_hidden_labels = site.has_hidden_pages;
    // Only what the summary lists is a chapter.
    let summary = config.index.text(&site.place(&format!("{source}/SUMMARY.md"))).unwrap_or_default();
    let summary = Document::parse(Text::new("SUMMARY.md", summary));
    let links = summary.tokens.iter().filter(|token| matches!(token.kind, TokenKind::Target(Pointer::Url)));
    site.patterns =
        links.map(|link| (summary.value(link).trim_start_matches("./").replace("%20", " "), String::new())).collect();
}

fn serve(page: &Page) -> Option<Served> {
    let position = page.site.patterns.iter().position(|(chapter, _)| chapter == page.path)?;
    Some(Served { copies: Vec::from_iter((position == 0).then(String::new)), ..page.at(readme_as_index(page.name)) })
}
