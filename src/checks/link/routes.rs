//! Links as a site reads them: from a page, from its navigation, or by its address.

use crate::documents::is_readable;
use crate::index::classify::Area;
use crate::index::site::{Routed, Site, is_config, route_key};
use crate::index::{Index, Located};
use crate::text::path::{self, file_name, is_within, parent};
use crate::text::spelling::{self, Among};
use crate::text::word::is_among;

/// A host that keeps several versions serves the present one under one of these.
const PRESENT_VERSIONS: &str = "latest stable dev main master prerelease";

/// The file that is served at `route`. A redirect's is the site's config.
fn served(index: &Index, site: &Site, route: &str) -> Option<String> {
    site.find(index, route).map(|found| if let Routed::File(file) = found { file } else { site.config.clone() })
}

fn below_base<'a>(site: &Site, route: &'a str) -> Option<&'a str> {
    let route = route.trim_start_matches('/');
    is_within(route, &site.base).then(|| route[site.base.len()..].trim_start_matches('/'))
}

/// The routes that a link in the page at `from` may stand for.
fn meant(index: &Index, site: &Site, from: &str, target: &str) -> Vec<String> {
    let target = if is_readable(target) { target.rsplit_once('.').map_or(target, |(name, _)| name) } else { target };
    if target.starts_with('/') {
        return below_base(site, target)
            .into_iter()
            .chain([target])
            .filter_map(|route| path::join("", route))
            .collect();
    }
    // Whether a page's address ends in a slash is often up to the host.
    let own = site.route_of(index, from);
    own.iter().flat_map(|own| [parent(own), own]).map(|start| path::join_within(start, target)).collect()
}

/// The file that a link in the page at `from` leads to.
pub fn in_page(index: &Index, site: &Site, from: &str, target: &str) -> Option<String> {
    let mount = &site.mount_of(from)?.folder;
    let source = match (target.strip_prefix("@site/"), target.strip_prefix("@/")) {
        (Some(path), _) => Some(site.place(path)),
        (_, Some(path)) => path::join(mount, path),
        _ if target.starts_with('/') || site.name() == "Docusaurus" && !target.starts_with('.') => [mount, &site.root]
            .into_iter()
            .filter_map(|start| path::join(start, target))
            .find(|it| is_readable(it) && index.file(it).is_some()),
        _ => None,
    };
    source.filter(|source| index.has_path(source) == Some(true)).or_else(|| {
        let routes =
            if is_readable(target) && !site.links_by_route() { Vec::new() } else { meant(index, site, from, target) };
        routes.iter().find_map(|route| served(index, site, route))
    })
}

/// Whether every route beside the one that a link names is known. A host may serve anything beside the top ones.
pub fn is_listed(index: &Index, site: &Site, from: &str, target: &str) -> bool {
    let is_inside = !target.starts_with('/') || site.adds_base() || below_base(site, target).is_some();
    let is_in_section =
        |route: &String| Some(parent(route_key(route))).is_some_and(|it| !it.is_empty() && site.has_section(index, it));
    !site.has_hidden_pages && is_inside && meant(index, site, from, target).iter().any(is_in_section)
}

/// The sites that an address may be on, each with the route below its base and version.
fn addressed<'a>(index: &'a Index, host: &'a str, path: &'a str) -> impl Iterator<Item = (&'a Site, &'a str)> {
    let is_at_host = move |site: &&Site| site.host.as_deref() == Some(host) && Area::of(&site.config) <= Area::Site;
    index.sites().iter().filter(is_at_host).filter_map(move |site| {
        let route = below_base(site, path)?;
        let (version, rest) = route.trim_start_matches("en/").split_once('/').unwrap_or((route, ""));
        Some((
            site,
            if is_among(version, PRESENT_VERSIONS) && !site.has_section(index, version) { rest } else { route },
        ))
    })
}

/// `None` for an address that is on none of the repository's sites.
pub fn on_the_web(index: &Index, host: &str, path: &str) -> Option<Located> {
    let file = addressed(index, host, path).find_map(|(site, route)| served(index, site, route));
    let missing = || addressed(index, host, path).next().map(|(site, route)| Located::Missing(site.place(route)));
    file.map(Located::File).or_else(missing)
}

/// `None` where the config at `from` is no site's.
pub fn in_navigation(index: &Index, from: &str, target: &str) -> Option<Located> {
    let site = index.site_around(from).filter(|site| site.config == from || !is_config(from))?;
    let place = path::join(&site.mounts.first()?.folder, target)?;
    if index.file(&place).is_some() {
        return Some(Located::File(place));
    }
    let bases = site.navigation_bases.iter().map(String::as_str).chain([""]);
    let name = target.strip_suffix(".md").filter(|_| site.links_by_route()).unwrap_or(target);
    let by_route = || bases.filter_map(|base| path::join(base, name)).find_map(|route| served(index, site, &route));
    let found = if site.name() == "Docusaurus" { site.find_id(index, target) } else { by_route() };
    Some(found.map_or(Located::Missing(place), Located::File))
}

pub fn is_navigation_listed(index: &Index, from: &str, target: &str) -> bool {
    index.site_around(from).is_some_and(|site| match target.starts_with('/') {
        true => is_listed(index, site, from, target),
        // VitePress reads it from a base that may be computed.
        false => !site.has_hidden_pages && site.name() != "VitePress",
    })
}

/// The last part of a route that is one slip from the one that a link names.
pub fn nearest(index: &Index, from: &str, target: &str) -> Option<String> {
    let site = index.site_of(from)?;
    let in_section = |route: &String| {
        let (section, name) = (parent(route_key(route)), file_name(route_key(route)));
        // Versions are a digit apart.
        let others = site.routes_in(index, section).filter(|_| !name.contains(|c: char| c.is_ascii_digit()));
        others
            .filter(|other| {
                *other != name && spelling::distance(name, other, Among::Names).is_some_and(|edits| edits <= 1)
            })
            .min()
            .map(str::to_owned)
    };
    meant(index, site, from, target).iter().find_map(in_section)
}
