//! What the host of a site adds: its domain, and its redirects.

use super::Site;
use crate::index::Index;
use crate::languages::Language;
use crate::text::path::{self, file_name};

pub fn is_in(path: &str) -> bool {
    matches!(file_name(path), "_redirects" | "vercel.json" | "netlify.toml" | "CNAME")
}

impl Site {
    pub(super) fn read_hosting(&mut self, index: &Index) {
        let served = self.mounts.iter().chain(&self.assets).map(|mount| mount.folder.clone());
        let mut folders: Vec<_> = served.chain([self.root.clone(), String::new()]).collect();
        folders.sort_unstable();
        folders.dedup();
        for folder in folders {
            let text = |name: &str| index.text(&path::join(&folder, name)?);
            for line in text("_redirects").iter().flat_map(|text| text.lines()).filter(|line| line.starts_with('/')) {
                self.redirect(line.split_whitespace().next().unwrap_or(line));
            }
            for (name, key) in [("vercel.json", "source"), ("netlify.toml", "redirects.from")] {
                let values = text(name).and_then(|text| Language::of_path(name)?.values(&text)).unwrap_or_default();
                let sources = values.iter().filter(|value| value.is_at(key) && !value.is_under("headers"));
                sources.filter_map(|value| value.text.as_deref()).for_each(|source| self.redirect(source));
            }
            self.host = self.host.take().or_else(|| Some(text("CNAME")?.trim().to_lowercase()));
        }
    }

    /// Each host has its own way to write a pattern, and all start one with a sign that no route has.
    pub(super) fn redirect(&mut self, source: &str) {
        let route = match source.find(['*', ':', '(', '[']) {
            Some(at) => format!("{}*", source[..at].trim_start_matches('/')),
            None => super::route_key(source).to_owned(),
        };
        // A rule for every route is a page for those that are not found.
        self.redirects.extend((route != "*").then_some(route));
    }
}
