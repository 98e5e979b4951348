//! The source of a page or an image, as Sphinx, Hugo and Jekyll name it: with or without its extension.

use super::files::PAGE_ENDINGS;
use crate::checks::Context;
use crate::documents::is_readable;
use crate::index::Located;
use crate::text::path::{self, file_name};
use crate::text::word::is_among;

/// Sphinx makes these itself.
const BUILT_IN: &str = "self genindex modindex py-modindex search";

pub fn locate(context: &Context, target: &str) -> Located {
    if target.contains(['*', '{', '?', '|']) || is_among(target, BUILT_IN) {
        return Located::Outside;
    }
    let index = context.index;
    let root = index.site_of(context.path).and_then(|site| site.mount_of(context.path)).map(|mount| &*mount.folder);
    let with_endings = |place: Option<String>| {
        let endings = PAGE_ENDINGS.iter().chain(&[".txt"]).filter(|_| !is_readable(target)).chain(&[""]);
        endings.map(move |ending| Some(format!("{}{ending}", place.as_ref()?)))
    };
    let starts = (!target.starts_with('/')).then_some(context.folder()).into_iter().chain(root);
    let places: Vec<_> = starts.map(|start| path::join(start, target)).collect();
    let located = match index.first_of(places.iter().cloned().flat_map(with_endings)) {
        Located::Missing(_) => places.into_iter().flatten().next().map_or(Located::Outside, Located::Missing),
        located => located,
    };
    // Sphinx climbs no higher than the site's folder, and reads a file that is included from the folder of its page.
    let within_site =
        root.map(|root| path::join(root, &path::join_within(context.folder().strip_prefix(root)?, target)));
    let guesses = within_site.into_iter().chain(context.folders().map(|folder| path::join(folder, target)));
    located
        .or_guess(|| index.first_of(guesses.flat_map(with_endings)))
        .or_guess(|| by_name(context, target, root.is_some()))
}

/// Hugo takes a name that only one page has, and a doc outside every site may be included in any.
fn by_name(context: &Context, target: &str, is_on_site: bool) -> Located {
    let (index, suffix) = (context.index, target.trim_start_matches(['.', '/']).trim_end_matches('/'));
    let is_meant = |found: &&str| {
        let without_extension = found.rsplit_once('.').map_or(*found, |(name, _)| name);
        [found, without_extension].iter().any(|name| path::ends_with(name, suffix))
            && index.site_of(found).is_some_and(|site| !is_on_site || site.name() == "Hugo")
    };
    index.first_of(index.named(file_name(suffix)).into_iter().filter(is_meant).map(|found| Some(found.to_owned())))
}
