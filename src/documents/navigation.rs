//! The pages that a site's config lists in its navigation and its sidebars.

use super::Pointer;
use super::builder::Builder;
use crate::languages::{Language, Value};
use crate::text::path::{extension, file_name, parent, stem};
use crate::text::word::is_among;

/// Tells the values that name a page from the others.
type IsEntry = fn(&Value) -> bool;

fn entries_of(path: &str) -> Option<IsEntry> {
    let is_script = || is_among(extension(path), "js mjs cjs ts mts");
    Some(match stem(path) {
        "mkdocs" if is_among(extension(path), "yml yaml") => |value| value.keys.first().is_some_and(|key| key == "nav"),
        "sidebars" if is_script() || extension(path) == "json" => |value| {
            (value.is_item || value.key() == "id") && !value.is_under("keywords") && !value.is_under("customProps")
        },
        "config" if is_script() && file_name(parent(path)) == ".vitepress" => |value| value.key() == "link",
        "astro.config" if is_script() => {
            |value| value.is_under("sidebar") && (value.is_item || matches!(value.key(), "slug" | "link"))
        }
        "docs" | "mint" if extension(path) == "json" => |value| value.is_item && value.key() == "pages",
        _ => return None,
    })
}

/// Whether the file at `path` may list a site's pages.
pub fn is_in(path: &str) -> bool {
    // This runs on every path of the tree, and the letters before the extension rule nearly all of them out.
    let stem = &path.as_bytes()[..path.bytes().rposition(|byte| byte == b'.').unwrap_or(0)];
    matches!(stem.last_chunk(), Some(b"docs" | b"bars" | b"nfig" | b"mint")) && entries_of(path).is_some()
}

pub(super) fn read(builder: &mut Builder, path: &str) {
    let values = Language::of_path(path).and_then(|language| language.values(builder.body)).unwrap_or_default();
    let Some(is_entry) = entries_of(path) else { return };
    for span in values.iter().filter(|value| is_entry(value)).filter_map(|value| value.span.clone()) {
        let written = &builder.body[span];
        builder.aside(written);
        builder.target(Pointer::Navigation, written);
    }
}
