//! Mintlify.

use super::{Config, DEFAULT, Generator, Site};
use crate::documents::Include;

pub const GENERATOR: Generator = Generator {
    name: "Mintlify",
    configs: &["docs.json", "mint.json"],
    read,
    includes: &[Include::Module],
    adds_base: true,
    ..DEFAULT
};

fn read(site: &mut Site, config: &Config) {
    let values = config.values;
    if !config.source.contains("\"navigation\"") {
        return;
    }
    site.mount("", "");
    site.add_assets("", "");
    values.all("redirects.source").for_each(|source| site.redirect(source));
    site.has_hidden_pages =
        values.iter().any(|value| value.is_under("openapi") || value.is_under("asyncapi") || value.is_under("$ref"));
}
