//! The files that a doc takes in: by a generator's directive, by Antora's resource id, or by an agent's import.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Index;
use crate::documents::{AnchorKind, Document, Format, Include, Resource, TokenKind, imports, is_readable};
use crate::text::Text;
use crate::text::path::{self, ancestors, extension, file_name, parent};

/// Claude Code follows imports no further.
const MAX_HOPS: usize = 4;

/// Where a reference to a file leads.
#[derive(Debug, PartialEq)]
pub enum Located {
    /// To a file or a folder.
    File(String),
    /// To none by the rules that are known, but it may mean this one.
    Guess(String),
    /// To no file, though it should be at this place.
    Missing(String),
    /// Out of the repository, or wherever a variable says.
    Outside,
}

impl Index {
    /// The first of `places` that is there. `None` stands for one that lies outside the repository.
    pub fn first_of(&self, places: impl IntoIterator<Item = Option<String>>) -> Located {
        let mut first = None;
        for place in places {
            match place.map(|place| (self.has_path(&place), place)) {
                Some((Some(true), place)) => return Located::File(place),
                Some((Some(false), place)) => _ = first.get_or_insert(Located::Missing(place)),
                Some((None, _)) => first = Some(Located::Outside),
                None => _ = first.get_or_insert(Located::Outside),
            }
        }
        first.unwrap_or(Located::Outside)
    }

    /// The file that the doc at `from` includes as `target`.
    pub fn included(&self, from: &str, syntax: Include, target: &str) -> Located {
        if syntax == Include::AsciiDoc {
            return self.resource(from, None, target);
        }
        let site = self.site_of(from);
        let aliased = ["@site/", "@/"].iter().find_map(|alias| target.strip_prefix(alias));
        let is_package = syntax == Include::Module && aliased.is_none() && !target.starts_with(['.', '/']);
        if is_package
            || target.contains(['{', '$', '*', ':', '<', '~', '|'])
            || extension(target).is_empty() && syntax == Include::Template
        {
            return Located::Outside;
        }
        let mut folders: Vec<_> = site
            .into_iter()
            .flat_map(|site| site.include_folders.iter().chain([&site.root]))
            .map(String::as_str)
            .collect();
        // With no config to say otherwise, a snippet is read from where the build runs.
        folders.extend((site.is_none() && syntax == Include::Snippet).then_some(""));
        if aliased.is_none() && !target.starts_with('/') {
            folders.insert(if syntax == Include::Snippet { folders.len() } else { 0 }, parent(from));
        }
        let within = |folder: &str| path::join(folder, aliased.unwrap_or(target));
        // A file that is itself included is read from the folder of the page.
        self.first_of(folders.into_iter().map(within)).or_guess(|| self.first_of(ancestors(from).map(within)))
    }

    /// The docs that include the one at `path`.
    pub fn includers(&self, path: &str) -> &[String] {
        let find = || {
            let docs: Vec<_> = self.under("").filter(|file| is_readable(file.path)).collect();
            let mut includers = FxHashMap::<_, Vec<_>>::default();
            for doc in docs {
                for (anchor, _) in self.outline(doc, Format::Markdown).iter().flat_map(|outline| &outline.anchors) {
                    if let AnchorKind::Include(syntax) = anchor.kind
                        && let Some((target, _)) = anchor.name.split_once('#')
                        && let Located::File(file) | Located::Guess(file) = self.included(doc.path, syntax, target)
                    {
                        includers.entry(file).or_default().push(doc.path.to_owned());
                    }
                }
            }
            includers
        };
        self.includers.get_or_init(find).get(path).map_or(&[], Vec::as_slice)
    }

    /// What an AsciiDoc macro names. An include has no `family` of its own.
    pub fn resource(&self, from: &str, family: Option<Resource>, id: &str) -> Located {
        let id = match extension(id) {
            _ if id.contains(['{', '@', '*']) || id.contains("://") => return Located::Outside,
            "" if family == Some(Resource::Page) && !id.contains('$') => &format!("{id}.adoc"),
            _ => id,
        };
        let Some(site) = self.site_of(from).filter(|site| site.component.is_some()) else {
            let within = |folder: &str| path::join(folder, id);
            return match self.first_of([within(parent(from))]).or_guess(|| self.first_of(ancestors(from).map(within))) {
                _ if id.contains([':', '$']) || id.starts_with('/') => Located::Outside,
                // The folder of images may be set by the file that includes this one.
                Located::Missing(place) if family == Some(Resource::Image) => self
                    .ending_in(id)
                    .first()
                    .map_or(Located::Missing(place), |&found| Located::Guess(found.to_owned())),
                located => located,
            };
        };
        let own_module = from[site.place("modules").len()..].split('/').nth(1).unwrap_or_default();
        let (site, module, rest) = match id.split(':').collect::<Vec<_>>()[..] {
            [rest] if family.is_none() && !rest.contains('$') => {
                return self.first_of([path::join(parent(from), rest)]);
            }
            [rest] => (Some(site), own_module, rest),
            [module, rest] => (Some(site), module, rest),
            [name, module, rest] => {
                (self.sites().iter().find(|site| site.component.as_deref() == Some(name)), module, rest)
            }
            _ => return Located::Outside,
        };
        let usual = if family == Some(Resource::Image) { "image" } else { "page" };
        let (family, relative) = rest.split_once('$').unwrap_or((usual, rest));
        // A component can have modules in other repositories.
        let module =
            site.map(|site| site.place(&format!("modules/{}", if module.is_empty() { "ROOT" } else { module })));
        let Some(module) = module.filter(|module| self.is_folder(module)) else { return Located::Outside };
        let topic =
            from.strip_prefix(&module).and_then(|own| own.splitn(3, '/').nth(2)).filter(|_| relative.starts_with("./"));
        // Antora climbs no higher than the family's folder, however many `..` there are.
        let relative = path::join_within(parent(topic.unwrap_or_default()), relative);
        self.first_of([Some(format!("{module}/{family}s/{relative}"))])
    }

    /// Whether Claude Code reads the doc at `path` as instructions, and so follows its imports.
    pub fn is_read_by_claude(&self, path: &str) -> bool {
        let is_start = |path: &str| matches!(file_name(path), "CLAUDE.md" | "CLAUDE.local.md");
        let find = || {
            let mut reached: Vec<_> =
                self.under("").filter(|file| is_start(file.path)).map(|file| file.path.to_owned()).collect();
            let mut all = FxHashSet::default();
            for _ in 1..MAX_HOPS {
                reached =
                    reached.iter().flat_map(|doc| self.imports_of(doc)).filter(|doc| all.insert(doc.clone())).collect();
            }
            all
        };
        is_start(path) || self.imported.get_or_init(find).contains(path)
    }

    fn imports_of(&self, path: &str) -> Vec<String> {
        let document = Document::parse(Text::new(path, self.text(path).unwrap_or_default()));
        let prose = document.tokens.iter().filter(|token| matches!(token.kind, TokenKind::Text));
        let imports = prose.flat_map(|token| imports::of_claude(document.slice(&token.span)));
        imports.filter(|import| is_readable(import)).filter_map(|import| path::join(parent(path), import)).collect()
    }
}

impl Located {
    /// Where it leads to no file, what `guess` finds.
    pub fn or_guess(self, guess: impl FnOnce() -> Self) -> Self {
        match self {
            Self::File(_) | Self::Guess(_) => self,
            _ => match guess() {
                Self::File(place) | Self::Guess(place) => Self::Guess(place),
                _ => self,
            },
        }
    }
}
