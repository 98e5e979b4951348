//! Our routes and ids, against those that the real generators gave the sites beside this file.
//!
//! It runs among the unit tests of `src/index/site`, since no command lists a page's ids.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use percent_encoding::percent_decode_str;

use super::{Routed, route_key};
use crate::documents::anchor::is_numbered;
use crate::documents::ids::IdSettings;
use crate::documents::slug::Slugs;
use crate::git::{Repo, Snapshot};
use crate::index::Index;

/// What a generator built.
#[derive(Default)]
struct Built {
    routes: BTreeSet<(String, String)>,
    ids: BTreeMap<String, BTreeSet<String>>,
}

const REDIRECT: &str = "(redirect)";

fn built(folder: &Path) -> Built {
    let (mut built, mut page) = (Built::default(), String::new());
    for line in std::fs::read_to_string(folder.join("expected.txt")).unwrap().lines().skip(1) {
        let words: Vec<_> =
            line.split_whitespace().map(|word| percent_decode_str(word).decode_utf8().unwrap()).collect();
        match &words[..] {
            [kind, source, route] => {
                built.routes.insert((route_key(route).to_owned(), source.to_string()));
                if kind == "page" {
                    page = source.to_string();
                    built.ids.entry(page.clone()).or_default();
                }
            }
            [_, route] => _ = built.routes.insert((route_key(route).to_owned(), REDIRECT.to_owned())),
            [id] => {
                built.ids.get_mut(&page).unwrap().extend([id[1..].to_owned()].into_iter().filter(|id| is_listed(id)))
            }
            _ => panic!("{line}"),
        }
    }
    built
}

/// An empty id is none, and those that a renderer numbers for itself are accepted without being listed.
fn is_listed(id: &str) -> bool {
    !id.is_empty() && !is_numbered(id)
}

fn check(name: &str) {
    let (source, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/sites").join(name), tempfile::tempdir().unwrap());
    for entry in
        walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        let copy = folder.path().join(entry.path().strip_prefix(&source).unwrap());
        std::fs::create_dir_all(copy.parent().unwrap()).unwrap();
        std::fs::copy(entry.path(), copy).unwrap();
    }
    std::fs::remove_file(folder.path().join("expected.txt")).unwrap();
    let git = Command::new("git").args(["init", "--quiet"]).env_remove("GIT_DIR").current_dir(&folder).status();
    assert!(git.unwrap().success());
    let index = Index::of(Arc::new(Snapshot::current(&Repo::containing(folder.path()).unwrap().unwrap()).unwrap()));
    let (built, site) = (built(&source), index.sites().first());

    let mut differences = Vec::new();
    let mut compare = |subject: &str, ours: BTreeSet<String>, real: BTreeSet<String>| {
        differences.extend(ours.difference(&real).map(|extra| format!("{subject}: only we have {extra}")));
        differences.extend(real.difference(&ours).map(|lacking| format!("{subject}: we lack {lacking}")));
    };
    let (rules, settings) =
        site.map_or((vec![Slugs::AsciiDoc], IdSettings::default()), |site| (site.slugs.clone(), site.ids.clone()));
    for (page, real) in built.ids {
        let rules = rules.iter().filter(|rule| rule.applies_to(&page));
        let ours = rules.flat_map(|&rule| index.gather(&page).unwrap().ids(rule, &settings)).map(|(id, _)| id);
        compare(&page, ours.filter(|id| is_listed(id)).collect(), real);
    }
    // Asciidoctor alone has no config, and writes each page beside its source.
    assert_eq!(site.is_none(), name == "asciidoctor");
    if let Some(site) = site {
        let describe = |(route, source): (&String, &str)| format!("/{route} from {source}");
        let ours = site.all_routes(&index).all.iter().map(|(route, routed)| match routed {
            Routed::File(file) => (route, file.as_str()),
            Routed::Redirect => (route, REDIRECT),
        });
        let real = built.routes.iter().map(|(route, source)| (route, source.as_str()));
        // Sphinx adds pages that have no source, and copies images to a folder to which nobody links.
        let has_source = |(route, _): &(&String, &str)| {
            name != "sphinx" || !route.starts_with("_images/") && !route.ends_with("index") && *route != "search"
        };
        compare(
            "routes",
            ours.filter(has_source).map(describe).collect(),
            real.filter(has_source).map(describe).collect(),
        );
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

macro_rules! sites {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            check(&stringify!($name).replace('_', "-"));
        })*
    };
}

sites!(antora, asciidoctor, docusaurus, hugo, jekyll, mdbook, mkdocs, mkdocs_unicode, sphinx, starlight, vitepress);
