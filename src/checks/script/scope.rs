//! The task files that a command would read, wherever the reader is likely to run it.

use crate::checks::{Context, path};
use crate::git::File;
use crate::languages::Runner;
use crate::text::path::{ancestors, file_name, is_within, join, parent};
use crate::text::word::Key;

/// What a command line says of where to look.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub folder: Option<String>,
    pub file: Option<String>,
    /// A package of the workspace, by its name, its folder or a pattern.
    pub package: Option<String>,
}

/// The files in a scope, the likeliest first.
pub struct Reach<'a> {
    pub files: Vec<File<'a>>,
    /// Whether the command names them, so that no other could be meant.
    pub is_named: bool,
}

impl Scope {
    pub fn enter(&mut self, folder: &str) {
        self.folder = Some(self.folder.as_ref().map_or(folder.to_owned(), |outer| format!("{outer}/{folder}")));
    }

    /// `None` where the command goes to a place that the repository does not have.
    pub fn reach<'a>(&self, context: &Context<'a>, runner: Runner) -> Option<Reach<'a>> {
        let index = context.index;
        let folder = self.folder.as_deref().unwrap_or_default();
        let named = |files: Vec<File<'a>>| (!files.is_empty()).then_some(Reach { files, is_named: true });
        if let Some(file) = &self.file {
            return named(
                path::places(context, &format!("{folder}/{file}")).iter().filter_map(|it| index.file(it)).collect(),
            );
        }
        let all: Vec<_> = index.task_files(runner).filter(|file| runner.finds(file_name(file.path))).collect();
        // Any file of these builds adds to one list.
        if matches!(runner, Runner::CMake | Runner::Gradle | Runner::Rake) {
            return Some(Reach { files: all, is_named: false });
        }
        if let Some(package) = &self.package {
            return if package.contains(['*', '[', '{', '!', '<', '$']) || package.contains("...") {
                Some(Reach { files: all, is_named: false })
            } else {
                named(all.into_iter().filter(|manifest| is_package(context, manifest.path, package)).collect())
            };
        }
        let starts = self.starts(context)?;
        let is_moved =
            self.folder.as_deref().is_some_and(|folder| starts.iter().any(|it| !it.is_empty()) && folder != ".");
        // make reads the file of its own folder alone, and the others climb until they find one.
        let is_read_from = |start: &str, file: &File| {
            let home = if runner == Runner::Mise { mise_home(file.path) } else { parent(file.path) };
            if runner == Runner::Make { home == start } else { is_within(start, home) }
        };
        let mut files: Vec<_> =
            all.into_iter().filter(|file| starts.iter().any(|start| is_read_from(start, file))).collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.path.matches('/').count()));
        if is_moved && runner != Runner::Mise {
            files.truncate(starts.len());
        }
        Some(Reach { files, is_named: is_moved })
    }

    /// The folders in which the command may run.
    fn starts(&self, context: &Context) -> Option<Vec<String>> {
        let Some(folder) = &self.folder else { return Some(context.folders().map(str::to_owned).collect()) };
        let (top, inside) = folder.split_once('/').unwrap_or((folder, ""));
        let mut starts = path::places(context, folder);
        starts.retain(|start| context.index.is_folder(start));
        if starts.is_empty() && context.index.project().is_named(top) {
            starts.extend(join("", inside).filter(|start| context.index.is_folder(start)));
        }
        (!starts.is_empty()).then_some(starts)
    }
}

/// The folder that a file of mise's is for, which may keep it in `mise`, `.mise` or `.config`.
fn mise_home(file: &str) -> &str {
    let is_its_own = |folder: &&str| matches!(file_name(folder), "mise" | ".mise" | ".config");
    ancestors(file).find(|folder| !is_its_own(folder)).unwrap_or_default()
}

/// Whether the manifest at `path` is that of the package which a filter names.
fn is_package(context: &Context, path: &str, filter: &str) -> bool {
    context.index.project().installed_as(filter).iter().any(|manifest| manifest == path)
        || join("", filter).is_some_and(|folder| folder == parent(path))
        || Key::of(file_name(parent(path))) == Key::of(file_name(filter))
            && context.index.project().installed_as(filter).is_empty()
}
